"""Robot Framework's output, as XML of any version or as JSON."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element

from workbench.readers.results.dry_run import refuse_dry_json
from workbench.readers.results.model import (
    SKIPPED_FAILURE,
    Result,
    Results,
    Status,
    amount,
    brief,
    items,
    part,
    refuse_if_too_many,
)

ROOT = "robot"

_KEPT = {
    "robot": ("suite", "statistics"),
    "suite": ("suite", "test", "kw"),
    "test": ("status",),
    "kw": ("status",),
    "statistics": ("total",),
    "total": ("stat",),
}
_STATUSES = {
    "PASS": Status.PASSED,
    "FAIL": Status.FAILED,
    "SKIP": Status.SKIPPED,
    "NOT RUN": Status.SKIPPED,
}
_RETRIED = re.compile(r"\[RETRY\] \w+ on (\d{1,6})\. retry")
_OLD_TIME = re.compile(r"(\d{4})(\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d+)")


def keeps(parent: str, tag: str) -> bool:
    """Whether the XML parser should keep this element."""
    return tag in _KEPT.get(parent, ())


def is_robot_json(document: Any) -> bool:
    generator = part(document).get("generator")
    return isinstance(generator, str) and generator.startswith(("Robot", "Rebot"))


def read_robot_xml(root: Element) -> Results:
    stats = root.findall("statistics/total/stat")
    total = next((s.attrib for s in stats if (s.text or "").strip().startswith("All")), {})
    suites = [_suite_of(suite) for suite in root.findall("suite")]
    return _read(suites, root.get("generator", ""), total)


def read_robot_json(document: dict[str, Any]) -> Results:
    refuse_dry_json(document)
    total = part(document, "statistics", "total")
    return _read([part(document, "suite")], document["generator"], total)


def _suite_of(suite: Element) -> dict[str, Any]:
    """Convert a suite from XML to the shape that the JSON output has."""
    teardowns = (kw for kw in suite.findall("kw") if kw.get("type", "").upper() == "TEARDOWN")
    return {
        "name": suite.get("name", ""),
        "suites": [_suite_of(inner) for inner in suite.findall("suite")],
        "tests": [_ending_of(test) for test in suite.findall("test")],
        "teardown": next(map(_ending_of, teardowns), {}),
    }


def _ending_of(element: Element) -> dict[str, Any]:
    status = element.find("status")
    if status is None:
        return {"name": element.get("name", "")}
    start, end = (_old_time(status.get(name, "")) for name in ("starttime", "endtime"))
    return {
        "name": element.get("name", ""),
        "status": status.get("status"),
        "message": status.text,
        "start_time": start.isoformat("T", "microseconds") if start else status.get("start"),
        "elapsed_time": (end - start).total_seconds() if start and end else status.get("elapsed"),
    }


def _old_time(text: str) -> datetime | None:
    parts = _OLD_TIME.fullmatch(text)
    try:
        return datetime.fromisoformat("{}-{}-{}T{}".format(*parts.groups())) if parts else None
    except ValueError:
        return None


def _read(suites: list[dict[str, Any]], generator: str, total: dict[str, Any]) -> Results:
    # Rebot has applied failed teardowns already, and may have merged a later pass over one.
    applied = generator.startswith("Rebot")
    records = [record for suite in suites for record in _tests(suite, "", applied)]
    refuse_if_too_many(records)
    seen = Counter[str]()
    for record in records:
        # To the millisecond, which is all that the older form of the same output holds.
        name = f"{record.case}/{record.started[:23] or record.seconds}"
        seen[name] += 1
        record.identity = f"{name}/{seen[name]}"
    results = Results("robot", records)
    results.compare(
        {"passed": total.get("pass"), "failed": total.get("fail"), "skipped": total.get("skip")}
    )
    results.expect_failures([total.get("fail")])
    return results


def _tests(suite: dict[str, Any], above: str, applied: bool) -> Iterator[Result]:
    name = f"{above}{suite.get('name', '')}."
    teardown = {} if applied else part(suite, "teardown")
    records = [_record(test, name) for test in items(suite, "tests")]
    records += [r for inner in items(suite, "suites") for r in _tests(inner, name, applied)]
    for record in records:
        if teardown.get("status") == "FAIL" and record.status is Status.PASSED:
            record.status = Status.FAILED
            record.reason = brief(f"Suite teardown failed. {teardown.get('message') or ''}")
        elif teardown.get("status") == "SKIP":
            record.failed_anyway |= record.status is Status.FAILED
            record.status = Status.SKIPPED
        yield record


def _record(test: dict[str, Any], suite_name: str) -> Result:
    message = str(test.get("message") or "")
    status = _STATUSES.get(str(test.get("status")).strip().upper(), Status.UNSCORED)
    return Result(
        "",
        f"{suite_name}{test.get('name', '')}",
        status,
        failed_anyway=status is Status.SKIPPED and bool(SKIPPED_FAILURE.search(message)),
        reason=brief(message),
        seconds=amount(test.get("elapsed_time")),
        started=str(test.get("start_time") or ""),
        retries=_retries(message),
    )


def _retries(message: str) -> int:
    """A merged rerun and the RetryFailed listener keep only a message of the earlier tries."""
    return message.count("Old status:") + max(map(int, _RETRIED.findall(message)), default=0)
