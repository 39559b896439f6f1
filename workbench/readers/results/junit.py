"""JUnit XML, as Surefire, TestNG, pytest and Playwright write it."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from workbench.base.formatting import listing
from workbench.base.jsonio import digest_of
from workbench.readers.results.model import SKIPPED_FAILURE, Result, Results, Status, amount, brief
from workbench.readers.tables.numbers import read_number

ROOTS = ("testsuites", "testsuite")

_FAILINGS = dict.fromkeys(("error", "errored", "exception"), Status.ERROR) | dict.fromkeys(
    ("failure", "failed", "fail"), Status.FAILED
)
_ENDINGS = _FAILINGS | {"skipped": Status.SKIPPED}
_OUTPUT = ("system-out", "system-err", "property", "attachments", "attachment")
_PROPERTIES = "properties"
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
        return tag not in _OUTPUT
    if parent == _PROPERTIES:
        return tag == "property"
    return tag in ("testcase", *ROOTS, *_FAILINGS) and parent in ROOTS


def read_junit(root: Element) -> Results:
    placed = list(_cases(root, root))
    hosts = {suite.get("hostname", "") for suite, _ in placed}
    records = [_record(suite, case, by_host=len(hosts) > 1) for suite, case in placed]
    suites = [suite for tag in ROOTS for suite in root.iter(tag)]
    crashes = [crash for suite in suites if (crash := _crash(suite, root))]
    # Nothing names an execution, so it is known by all that it says.
    said = []
    for record, (suite, _) in zip(records, placed, strict=True):
        started = suite.get("timestamp") or root.get("timestamp")
        record.batch_started = started or ""
        said.append((record.case, record.status, record.seconds, started))
    stamps = [] if said else [(crash.batch_started, crash.seconds) for crash in crashes]
    execution, seen = digest_of(sorted(map(repr, said or stamps)))[:16], Counter[str]()
    for record in (*records, *crashes):
        seen[record.case] += 1
        record.identity = f"{execution}/{record.case}/{seen[record.case]}"
    results = Results("junit", _tests(placed, records), crashes=crashes)
    results.compare({name: _declared_total(root, attribute) for name, attribute in _TOTALS.items()})
    if crashes:
        results.notes.append(
            f"Failed outside any test: {listing(crash.case for crash in crashes)}. Each is a "
            "failed run with no case, until you give it one or exclude it."
        )
    return results


def _tests(placed: list[tuple[Element, Element]], records: list[Result]) -> list[Result]:
    """Keep the records that are tests.

    pytest writes an empty element for each attempt that it ran again, and one with no name when
    it is interrupted. Neither is a pass.
    """
    sizes = Counter(suite for suite, _ in placed)
    last = {(suite, r.case): r for (suite, _), r in zip(placed, records, strict=True)}
    tests = []
    for (suite, case), record in zip(placed, records, strict=True):
        is_bare = record.status is Status.PASSED and all(c.tag == _PROPERTIES for c in case)
        if is_bare and not case.get("name"):
            continue
        stated, final = amount(suite.get("tests")), last[suite, record.case]
        has_attempts = stated < sizes[suite] if stated else False
        if is_bare and final is not record and (has_attempts or suite.get("name") == "pytest"):
            final.retries += 1
        else:
            tests.append(record)
    return tests


def _crash(suite: Element, root: Element) -> Result | None:
    """Give a suite's own failure: an element outside its tests, or a total that no test bears."""
    own = next((child for child in suite if child.tag in _FAILINGS), None)
    if own is None:
        is_shown = any(e.tag in _FAILINGS or e.tag in _ATTEMPTS for e in suite.iter()) or any(
            _stated_status(case) is not Status.PASSED for case in suite.iter("testcase")
        )
        inner = (child for tag in ROOTS for child in suite.iter(tag) if child is not suite)
        if is_shown or not _states_failures(suite) or any(map(_states_failures, inner)):
            return None
    reason = "" if own is None else own.get("message") or own.text
    return Result(
        "",
        f"suite {suite.get('name', '')}".strip(),
        Status.ERROR,
        reason=brief(f"The suite failed outside any test. {reason or ''}"),
        seconds=_seconds(suite.get("time", "")),
        batch_started=suite.get("timestamp") or root.get("timestamp") or "",
    )


def _states_failures(suite: Element) -> bool:
    return any(amount(suite.get(total)) for total in ("errors", "failures"))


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
    status = _stated_status(case)
    if status is Status.PASSED and any(c.tag not in (*_ATTEMPTS, _PROPERTIES) for c in case):
        status = Status.UNSCORED  # An element that is not known may well be a failure.
    if any(child.tag in _RERUNS for child in case):  # Only a test that never passed has these.
        status = Status.FAILED
    reason, why = "", ""
    for tag, meant in _ENDINGS.items():
        if (ending := case.find(tag)) is not None:
            status, reason = meant, brief(ending.get("message") or ending.text)
            why = f"{ending.get('type', '')} {reason}"
            break
    attempts = sum(child.tag in _ATTEMPTS for child in case)
    seconds = _seconds(case.get("time", ""))
    record = Result("", full_name, status, reason=reason, seconds=seconds, retries=attempts)
    if status is Status.SKIPPED and "[NOTRUN]" not in why:
        record.failed_anyway = bool(attempts or SKIPPED_FAILURE.search(why))
    elif status is Status.PASSED and case.find("properties/property[@name='fail']") is not None:
        # Playwright passes a test that is marked to fail only if it does fail.
        record.failed_anyway, record.reason = True, "It failed, as it was marked to"
    return record


def _stated_status(case: Element) -> Status:
    status = _BY_ATTRIBUTE.get(case.get("status", "").lower(), Status.UNSCORED)
    if status is Status.PASSED:  # GoogleTest says that it ran, and apart from that how it ended.
        return _BY_ATTRIBUTE.get(case.get("result", "").lower(), Status.UNSCORED)
    return status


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
