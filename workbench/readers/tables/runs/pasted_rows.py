"""Rows of one table that show the same execution."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any

from workbench.base.formatting import listing
from workbench.model.evidence.table import FieldType, TableKind
from workbench.readers.tables.as_logged import MARKS
from workbench.readers.tables.body import Body
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.runs.executions import executions_of
from workbench.readers.tables.times import Precision, precision_of
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import TRIALS

_ALSO_ALIKE = ("case_id", "bundle_digest", *MARKS)
_TO_THE_SECOND = re.compile(r"\d:\d\d:(?!00(?![.,]))\d\d")
"""A time that was rounded to the minute or the day ends in two zeros."""


def find_pasted(rows: Rows, unread: Callable[[int], Any]) -> tuple[list[int], list[int]]:
    """Give the rows that are copies of an earlier one, and those that may be.

    `unread` gives a row's other cells, among which the tool's own id for it may be.
    """
    if not (rows.has("started_at") or rows.has("latency_s") or None in rows["trial"]):
        return [], []
    # Most rows differ in these already, which is quicker to see.
    outlines = list(rows.each("case_id", "started_at", "latency_s"))
    times = Counter(outlines)
    is_suspect = [times[outline] > 1 for outline in outlines]
    suspects, groups = rows.where(is_suspect), defaultdict(list)
    sayings = zip(executions_of(suspects), suspects.each(*_ALSO_ALIKE), strict=True)
    for row, said in zip(compress(range(len(rows)), is_suspect), sayings, strict=True):
        groups[said].append(row)
    checks, trials = rows["record_correct"], rows["trial"]
    starts, latencies = rows["started_at"], rows["latency_s"]
    fields = [rows[field.name] for field in TRIALS.fields if rows.has(field.name)]

    def whole(row: int) -> tuple[Any, ...]:
        return unread(row), *(column[row] for column in fields)

    copies: list[int] = []
    doubtful: list[int] = []
    for group in groups.values():
        if len(group) == 1:
            continue
        # The row that is kept is the one whose check says the worst, or says anything.
        group.sort(key=lambda row: (False, True, None).index(checks[row]))
        started, latency = starts[group[0]], latencies[group[0]]
        precision = precision_of(started) if started else Precision.DAY
        is_fine = precision is Precision.FRACTION or bool(latency and latency % 1)
        if precision is Precision.DAY:
            unnumbered = (row for row in group if trials[row] is None)
            doubtful += _repeated(unnumbered, unread if is_fine else whole)
            continue
        alike = _repeated(group, unread)
        is_certain = precision is Precision.FRACTION or (
            latency is not None and (precision is Precision.SECOND or is_fine)
        )
        (copies if is_certain else doubtful).extend(alike)
        if is_fine:
            doubtful += set(group[1:]) - set(alike)
    return sorted(copies), sorted(doubtful)


def drop_pasted_results(kind: TableKind, layout: Layout, body: Body) -> None:
    """Drop an added method's results that repeat an earlier row in every cell, and have a time."""
    times = (field.name for field in kind.fields if field.type is FieldType.TIME)
    place = next((layout.places[name] for name in times if name in layout.places), None)
    if place is None or not kind.outcomes or layout.places.keys().isdisjoint(kind.ids):
        return
    timed = (n for n, cell in enumerate(body.column(place)) if _TO_THE_SECOND.search(str(cell)))
    if copies := set(_repeated(timed, lambda row: tuple(body.rows[row]))):
        numbers = listing(str(body.numbers[row]) for row in sorted(copies))
        body.notes.append(f"Row {numbers} is a copy of another row, and counts once.")
        body.keep([row not in copies for row in range(len(body.rows))])


def _repeated(group: Iterable[int], key: Callable[[int], Any]) -> list[int]:
    first: dict[Any, int] = {}
    return [row for row in group if first.setdefault(key(row), row) != row]
