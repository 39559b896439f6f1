"""Which of a tool's records are trials, and of which case.

Where only the user can tell, the records become runs with no case. Those count for nothing,
and keep the sprint incomplete until the question is answered.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, tzinfo
from zoneinfo import ZoneInfo

from workbench.base.formatting import count, listing
from workbench.model.evidence.vocabulary import NotCounted
from workbench.readers.results.model import Result, Results, Status, Undecided
from workbench.readers.tables.as_logged import AS_LOGGED, LEFT_OUT, UNFINISHED
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import Choice, Question
from workbench.readers.tables.runs.executions import BATCH_STARTED, EXECUTION_ID, MAY_BE_COPY
from workbench.readers.tables.table import Table
from workbench.readers.tables.times import read_time
from workbench.rules.sprint.table_kinds import TRIALS

IDENTITY = "identity"
TEST_NAME = "test"
MODEL = "model"

_REPEATS = (
    Choice("trials", "the same test, run again"),
    Choice("cases", "different tests, such as sets of parameters"),
    Choice("retries", "attempts, of which the last stands"),
)
_UNTIL_THEN = "Until then they are runs with no case."


def trials_of(results: Results, mapping: Mapping) -> Table:
    """Turn a tool's records into a trials table, with a question for each open choice."""
    table = Table(TRIALS, {}, [], notes=list(results.notes), page=results.page)
    records = _executions(results.records, table)
    others, unplaced = _of_other_systems(records, results, mapping, table)
    lookalikes = _lookalikes(records) if mapping.repeats in ("trials", "cases") else set()
    records, repeated = _settle_repeats(records, mapping, table)
    records = [*records, *results.crashes]
    unplaced |= repeated | {crash.identity for crash in results.crashes}
    if retried := sum(r.retries > 0 and r.status is Status.PASSED for r in records):
        table.notes.append(f"{count(retried, 'test')} passed only after a retry.")
    if not records:
        table.notes.append("It gives no trial.")
    zone = ZoneInfo(mapping.time_zone) if mapping.time_zone else UTC
    table.left_out = len(results.records) + len(results.crashes) - len(records) + len(others)
    table.numbers = list(range(1, len(records) + 1))
    table.columns = {
        IDENTITY: [r.identity for r in records],
        EXECUTION_ID: [r.execution_id or None for r in records],
        TEST_NAME: [", ".join(filter(None, (r.case, r.system))) for r in records],
        "case_id": [None if r.identity in unplaced else r.case or None for r in records],
        "trial": [str(r.trial or 1) for r in records],
        "outcome": ["success" if r.has_passed else "failure" for r in records],
        "halt_reason": list(map(_reason, records)),
        "model_calls": [r.model_calls for r in records],
        "latency_s": [r.seconds for r in records],
        "input_id": [r.input_id or None for r in records],
        "started_at": [_instant(r.started, zone) for r in records],
        "cost": [r.cost for r in records],
        "retries": [r.retries or None for r in records],
        BATCH_STARTED: [r.batch_started or None for r in records],
        MODEL: [results.model or None] * len(records),
        LEFT_OUT: [r.identity in others or None for r in records],
        MAY_BE_COPY: [r.identity in lookalikes or None for r in records],
        UNFINISHED: [r.status is Status.UNSCORED or None for r in records],
        AS_LOGGED: [
            "failure" if r.failed_otherwise and r.status is Status.PASSED else None for r in records
        ],
    }
    return table


def _reason(record: Result) -> str | None:
    if record.status is Status.UNSCORED:
        return "The file gives no verdict"
    return None if record.has_passed else record.reason or None


def _instant(text: str, zone: tzinfo) -> str | None:
    with suppress(ValueError):
        return read if text and isinstance(read := read_time(text, zone, None), str) else None
    return None


def _executions(records: list[Result], table: Table) -> list[Result]:
    """Keep the records of what ran. One with no verdict becomes an unfinished run."""
    executions, why = [], Counter[str]()
    for record in records:
        if record.status is Status.SKIPPED and not record.failed_anyway:
            why["skipped"] += 1
        elif record.cached:
            why["cached"] += 1
            table.not_counted[NotCounted.CACHED] += 1
        else:
            executions.append(record)
            if record.status is Status.UNSCORED:
                why["unscored"] += 1
    if why:
        table.notes.append(f"Not trials: {listing(f'{n:,} {word}' for word, n in why.items())}.")
    if failed := sum(record.failed_anyway for record in executions):
        table.notes.append(f"Excused by the tool, and counted as failed: {count(failed, 'test')}.")
    return executions


def systems_named(wanted: str, choices: tuple[Choice, ...]) -> list[str]:
    """Find the systems that an answer means: by number, by name, or by a part of the name."""
    wanted = wanted.casefold()
    exact = [c.label for c in choices if wanted in (c.value, c.label.casefold())]
    if exact or wanted.isdigit():
        return exact
    return [choice.label for choice in choices if wanted in choice.label.casefold()]


def _of_other_systems(
    records: list[Result], results: Results, mapping: Mapping, table: Table
) -> tuple[set[str], set[str]]:
    """Give the identities of the records of other systems, and of those that await an answer."""
    systems = sorted({record.system for record in results.records})
    if len(systems) <= 1 or not records:
        return set(), set()
    choices = tuple(Choice(str(n), system) for n, system in enumerate(systems, start=1))
    text = f"It compares {len(systems)} pairs of a prompt and a provider. Which is under test?"
    if not mapping.system:
        table.questions.append(Question("system", f"{text} {_UNTIL_THEN}", choices))
        return set(), {record.identity for record in records}
    chosen = systems_named(mapping.system, choices)
    if len(chosen) != 1:
        raise Undecided(
            Question("system", f"‘{mapping.system}’ names no one pair. {text}", choices)
        )
    table.notes.append(f"Of its {len(systems)} pairs, the one under test is: {chosen[0]}.")
    return {record.identity for record in records if record.system != chosen[0]}, set()


def _lookalikes(records: list[Result]) -> set[str]:
    """Give the identities of the unnumbered records that say just what an earlier one does."""
    first: dict[tuple[object, ...], Result] = {}
    return {
        r.identity
        for r in records
        if r.trial is None
        and first.setdefault((r.case, r.status, r.seconds, r.started, r.batch_started), r) is not r
    }


def _settle_repeats(
    records: list[Result], mapping: Mapping, table: Table
) -> tuple[list[Result], set[str]]:
    by_name = defaultdict(list)
    for record in records:
        if record.trial is None:
            by_name[record.case].append(record)
    repeated = {name: group for name, group in by_name.items() if len(group) > 1}
    if not repeated:
        return records, set()
    total = sum(map(len, repeated.values()))
    what = f"{total:,} records share {count(len(repeated), 'name')} ({listing(repeated, 4)})"
    if mapping.repeats in (None, "copies"):
        text = f"{what}. What are they? {_UNTIL_THEN}"
        table.questions.append(Question("repeats", text, _REPEATS))
        return records, {record.identity for group in repeated.values() for record in group}
    table.notes.append(f"{what}, and were taken as {mapping.repeats}.")
    settled = [record for record in records if record.case not in repeated]
    for name, group in repeated.items():
        if mapping.repeats == "retries":
            attempts = sum(record.retries + 1 for record in group)
            settled.append(replace(group[-1], retries=attempts - 1))
        elif mapping.repeats == "trials":
            settled += [replace(record, trial=n) for n, record in enumerate(group, start=1)]
        else:
            settled += [replace(r, case=f"{name} #{n}") for n, r in enumerate(group, start=1)]
    return settled, set()
