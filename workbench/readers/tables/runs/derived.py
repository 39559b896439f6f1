"""What rows of trials imply: a latency from start and end, and the mark of a business exception."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import compress
from typing import Any

from workbench.base.formatting import listing
from workbench.model.evidence.table import TableField
from workbench.readers.tables.as_logged import AS_LOGGED, DECLINED
from workbench.readers.tables.body import Body
from workbench.readers.tables.cells import Column
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.times import Precision, from_serial, precision_of
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import BUSINESS_EXCEPTION, TRIALS

OUTCOME = next(field for field in TRIALS.fields if field.name == "outcome")
_REASON = next(field for field in TRIALS.fields if field.name == "halt_reason")
_SAYS_DECLINED = frozenset(map(fold, ("business", *BUSINESS_EXCEPTION)))
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)?(\s*[ap]\.?m\.?)?", re.IGNORECASE)
_MIDNIGHT = re.compile(r"[T ]0?0:00(:00)?$")
_DECLINED_OUTCOME = replace(
    OUTCOME, choices=(DECLINED,), synonyms=dict.fromkeys(BUSINESS_EXCEPTION, DECLINED)
)


def mark_declined(columns: dict[str, list[Any]], outcomes: Sequence[Any], mapping: Mapping) -> None:
    """Mark the halts whose cell among `outcomes` calls them a business exception."""
    words = Column(_DECLINED_OUTCOME, outcomes, mapping).values(None)[0]
    if DECLINED in words:
        columns[DECLINED] = [
            True if (word, outcome) == (DECLINED, "halt") else None
            for word, outcome in zip(words, columns["outcome"], strict=True)
        ]


def mark_reworded_exceptions(
    columns: dict[str, list[Any]], layout: Layout, body: Body, mapping: Mapping
) -> None:
    """Keep on record each business exception that the mapping made of a halt, or gave a reason."""
    if DECLINED not in columns:
        return
    literal, size = mapping.model_copy(update={"values": {}}), len(body.rows)
    declined = list(compress(range(size), columns[DECLINED]))

    def own(field: TableField) -> list[Any]:
        place = layout.places.get(field.name)
        cells = ["" if place is None else body.rows[row][place] for row in declined]
        return Column(field, cells, literal).values(None)[0]

    mapped = Rows(columns)["halt_reason"]
    for row, outcome, reason in zip(declined, own(OUTCOME), own(_REASON), strict=True):
        is_plain_halt = outcome in ("halt", "refusal") and _SAYS_DECLINED.isdisjoint(
            fold(cell_text(cell)) for cell in body.rows[row]
        )
        if is_plain_halt or mapped[row] != reason:
            logged = columns.setdefault(AS_LOGGED, [None] * size)
            logged[row] = logged[row] or "halt"


def is_time_of_day(cell: Any) -> bool:
    if type(cell) is float:  # A spreadsheet's time with no format is a part of a day.
        return 0 <= cell < 1
    return bool(_TIME_OF_DAY.fullmatch(cell_text(cell).strip()))


def on_their_days(times: Sequence[Any], days: Sequence[Any]) -> list[Any]:
    """Put the row's date before each time of day. Any other cell stays as it is."""

    def dated(time: Any, day: Any) -> str:
        clock = timedelta(seconds=round(time * 86_400)) if type(time) is float else time
        return f"{_day_text(day)} {cell_text(clock).strip()}"

    pairs = zip(times, days, strict=True)
    return [dated(time, day) if is_time_of_day(time) else time for time, day in pairs]


def _day_text(cell: Any) -> str:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    text = cell_text(cell).strip()
    with suppress(ValueError):
        return from_serial(float(text), UTC)[:10]
    return _MIDNIGHT.sub("", text)


def fill_latencies(columns: dict[str, list[Any]], numbers: Sequence[int]) -> list[str]:
    """Give each row that has no latency the time from its start to its end. Returns notes."""
    rows = Rows(columns)
    if not rows.has("ended_at"):
        return []
    latencies, backwards = list(rows["latency_s"]), []
    for row, (start, end) in enumerate(rows.each("started_at", "ended_at")):
        if latencies[row] is not None or not (start and end):
            continue
        if precision_of(start) is precision_of(end) is Precision.DAY:
            continue  # Two dates do not say how long it took.
        seconds = (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()
        if seconds < 0:
            backwards.append(str(numbers[row]))
        else:
            latencies[row] = seconds
    columns["latency_s"] = latencies
    if backwards:
        return [f"Row {listing(backwards)} ends before it starts, and has no latency."]
    return []
