"""JUnit XML, as Surefire, TestNG, pytest and Playwright write it."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from workbench.base.jsonio import digest_of
from workbench.readers.results.model import Result, Results, Status, amount, brief
from workbench.readers.tables.numbers import read_number

ROOTS = ("testsuites", "testsuite")

_ENDINGS = {"error": Status.ERROR, "failure": Status.FAILED, "skipped": Status.SKIPPED}
_RERUNS = ("rerunFailure", "rerunError")
_ATTEMPTS = ("flakyFailure", "flakyError", *_RERUNS)
_BY_ATTRIBUTE = (
    dict.fromkeys(("", "run", "pass", "passed", "ok", "completed"), Status.PASSED)
    | dict.fromkeys(("success", "successful", "succeeded"), Status.PASSED)
    | dict.fromkeys(
        ("notrun", "disabled", "skip", "skipped", "ignored", "suppressed"), Status.SKIPPED
    )
    | dict.fromkeys(("fail", "failed", "failure"), Status.FAILED)
    | {"error": Status.ERROR}
)
_BROWSERS = ("chromium", "firefox", "webkit")
_TOTALS = {"records": "tests", "failed": "failures", "errors": "errors", "skipped": "skipped"}


def keeps(parent: str, tag: str) -> bool:
    """Whether the XML parser should keep this element."""
    if parent == "testcase":
        return tag in _ENDINGS or tag in _ATTEMPTS
    return tag in ("testcase", *ROOTS, "error", "failure") and parent in ROOTS


def read_junit(root: Element) -> Results:
    placed = list(_cases(root, root))
    hosts = {suite.get("hostname", "") for suite, _ in placed}
    records = [_record(suite, case, by_host=len(hosts) > 1) for suite, case in placed]
    # Nothing names an execution, so it is known by all that it says.
    said = [
        (r.case, r.status, r.seconds, suite.get("timestamp") or root.get("timestamp"))
        for r, (suite, _) in zip(records, placed, strict=True)
    ]
    execution, seen = digest_of(sorted(map(repr, said)))[:16], Counter[str]()
    for record in records:
        seen[record.case] += 1
        record.identity = f"{execution}/{record.case}/{seen[record.case]}"
    results = Results("junit", records)
    results.compare({name: _declared_total(root, attribute) for name, attribute in _TOTALS.items()})
    suites = (suite for tag in ROOTS for suite in root.iter(tag))
    if any(child.tag in _ENDINGS for suite in suites for child in suite):
        results.notes.append("A suite reports a failure of its own, outside any test.")
    return results


def _cases(element: Element, suite: Element) -> Iterator[tuple[Element, Element]]:
    for child in element:
        if child.tag == "testcase":
            yield suite, child
        elif child.tag in ROOTS:
            yield from _cases(child, child)


def _record(suite: Element, case: Element, *, by_host: bool) -> Result:
    group, name = case.get("classname") or suite.get("name", ""), case.get("name", "")
    full_name = ".".join(dict.fromkeys(filter(None, (group.strip(), name.strip()))))
    # Playwright puts the browser where other tools put the machine.
    if (host := suite.get("hostname", "")) and (by_host or host in _BROWSERS):
        full_name += f" [{host}]"
    status = _BY_ATTRIBUTE.get(case.get("status", "").lower(), Status.UNSCORED)
    if status is Status.PASSED:  # GoogleTest says that it ran, and apart from that how it ended.
        status = _BY_ATTRIBUTE.get(case.get("result", "").lower(), Status.UNSCORED)
    if any(child.tag in _RERUNS for child in case):  # Only a test that never passed has these.
        status = Status.FAILED
    reason = ""
    for tag, meant in _ENDINGS.items():
        if (ending := case.find(tag)) is not None:
            status, reason = meant, brief(ending.get("message") or ending.text)
            break
    attempts = sum(child.tag in _ATTEMPTS for child in case)
    seconds = _seconds(case.get("time", ""))
    return Result("", full_name, status, reason=reason, seconds=seconds, retries=attempts)


def _seconds(text: str) -> float | None:
    """Parse a duration. Surefire writes 1,234.5, and some tools write a decimal comma."""
    if (plain := amount(text)) is not None:
        return plain
    try:
        readings = set(read_number(text.strip()).by_mark.values())
    except ValueError:
        return None
    return amount(float(readings.pop())) if len(readings) == 1 else None


def _declared_total(suite: Element, attribute: str) -> float | None:
    """A total as the suite declares it, or else the sum of those of the suites inside it."""
    if (own := amount(suite.get(attribute))) is not None:
        return own
    inner = [_declared_total(child, attribute) for child in suite if child.tag in ROOTS]
    return sum(filter(None, inner)) if inner and None not in inner else None
