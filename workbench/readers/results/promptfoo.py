"""promptfoo's JSON output, versions 2 and 3."""

from collections import Counter
from typing import Any

from workbench.base.formatting import count, shorten
from workbench.base.jsonio import digest_of
from workbench.readers.results.model import (
    Result,
    Results,
    Status,
    amount,
    brief,
    items,
    part,
    refuse_if_too_many,
)

_ASSERTION, _ERROR = 1, 2


def is_promptfoo(document: Any) -> bool:
    inner = part(document, "results")
    return isinstance(inner.get("results"), list) and ("stats" in inner or "version" in inner)


def read_promptfoo(document: dict[str, Any]) -> Results:
    rows = items(document["results"], "results")
    refuse_if_too_many(rows)
    execution = str(document.get("evalId") or digest_of(rows)[:16])
    began = document["results"].get("timestamp") or digest_of(rows)
    tests = [_test_of(row) for row in rows]
    names, seen = _case_names(rows, tests), Counter[tuple[str, str]]()
    records = []
    for row, test in zip(rows, tests, strict=True):
        system, milliseconds = _system_of(row), amount(row.get("latencyMs"))
        seen[system, test] += 1
        records.append(
            Result(
                f"{execution}/{system}/{test}/{seen[system, test]}",
                names[test],
                _status(row),
                trial=seen[system, test],
                reason=brief(row.get("error") or part(row, "gradingResult").get("reason")),
                seconds=None if milliseconds is None else milliseconds / 1000,
                cost=amount(row.get("cost")),
                input_id=digest_of(row["vars"]) if row.get("vars") else "",
                cached=part(row, "response").get("cached") is True,
                system=system,
                failed_otherwise=_is_overruled(row),
                execution_id=digest_of([system, test, _own_id(row) or [began, row]])[:32],
            )
        )
    results = Results("promptfoo", records)
    stats, found = part(document, "results", "stats"), results.totals()
    if "errors" not in stats:  # Older versions count errors among the failures.
        found["failed"] += found["errors"]
    stated = {"passed": "successes", "failed": "failures", "errors": "errors"}
    results.compare({name: stats.get(key) for name, key in stated.items()}, found)
    results.expect_failures([stats.get("failures"), stats.get("errors")])
    results.notes += _warnings(rows)
    return results


def _own_id(row: dict[str, Any]) -> Any:
    """The id of the result, or else of the provider's reply. A new evalId changes neither."""
    return (
        row.get("id") or part(row, "response", "raw").get("id") or part(row, "response").get("id")
    )


def _test_of(row: dict[str, Any]) -> str:
    """Identify a test by its content, since a repeated test has a new index each time."""
    test = part(row, "testCase")
    return digest_of([row.get("vars"), test.get("assert") or [], test.get("description")])[:8]


def _case_names(rows: list[dict[str, Any]], tests: list[str]) -> dict[str, str]:
    described = {
        test: brief(part(row, "testCase").get("description") or row.get("description"))
        for row, test in zip(rows, tests, strict=True)
    }
    times = Counter(described.values())
    return {
        test: text if text and times[text] == 1 else f"{text or 'test'}-{test}"
        for test, text in described.items()
    }


def _system_of(row: dict[str, Any]) -> str:
    """Name the row's provider and prompt. `promptId` will not do, since providers share it."""
    provider, prompt = part(row, "provider"), part(row, "prompt")
    label = prompt.get("label") or prompt.get("display") or ""
    column = row.get("promptIdx")
    place = f"prompt {column + 1}" if isinstance(column, int) else digest_of(label)[:8]
    words = (provider.get("label") or provider.get("id"), shorten(brief(label), 40), place)
    return ", ".join(str(word) for word in words if word)


def _status(row: dict[str, Any]) -> Status:
    success, reason = row.get("success"), row.get("failureReason")
    if reason == _ERROR:
        return Status.ERROR
    if not isinstance(success, bool):
        return Status.UNSCORED
    if success:
        return Status.PASSED
    # `error` is filled for a failed assertion too. With no grading, nothing was asserted.
    was_graded = reason == _ASSERTION or part(row, "gradingResult")
    return Status.ERROR if row.get("error") and not was_graded else Status.FAILED


def _is_a_persons(grade: dict[str, Any]) -> bool:
    return part(grade, "assertion").get("type") == "human"


def _is_overruled(row: dict[str, Any]) -> bool:
    """Whether a person has set the result of a test that had failed an assertion."""
    grades = items(part(row, "gradingResult"), "componentResults")
    return any(map(_is_a_persons, grades)) and any(each.get("pass") is False for each in grades)


def _warnings(rows: list[dict[str, Any]]) -> list[str]:
    unasserted = by_hand = 0
    for row in rows:
        grading = part(row, "gradingResult")
        if row.get("success") is True:
            unasserted += not grading or grading.get("reason") == "No assertions"
        by_hand += any(map(_is_a_persons, items(grading, "componentResults")))
    notes = []
    if unasserted:
        notes.append(f"{count(unasserted, 'record')} passed with no assertion to fail.")
    if by_hand:
        notes.append(f"A person set the result of {count(by_hand, 'record')} by hand.")
    return notes
