"""The rows under a header that hold data, with everything that was passed over accounted for."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter
from typing import Any

from workbench.base.wording import count, listing
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import RowError
from workbench.readers.tables.spelling import fold

_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt")


@dataclass
class Body:
    rows: list[list[Any]]
    numbers: list[int]
    errors: list[RowError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: int = 0

    def column(self, place: int) -> list[Any]:
        return list(map(itemgetter(place), self.rows))

    def keep(self, wanted: list[bool]) -> None:
        if not all(wanted):
            self.rows = list(compress(self.rows, wanted))
            self.numbers = list(compress(self.numbers, wanted))


def find_body(layout: Layout, mapping: Mapping) -> Body:
    start = layout.header_index + 1
    body = Body(layout.grid.rows[start:], layout.grid.row_numbers()[start:])
    body.keep(list(map(_is_filled, body.rows)))
    if not body.rows:
        return body
    _drop_repeated_headers(body, layout.grid.rows[layout.header_index])
    _even_out(body, layout)
    _drop_totals(body)
    for label, values in mapping.skip.items():
        _skip(body, layout, label, values)
    return body


def _is_filled(row: list[Any]) -> bool:
    for cell in row:  # noqa: SIM110  A generator for each row is slow at this count.
        if type(cell) is not str or (cell and not cell.isspace()):
            return True
    return False


def _drop_repeated_headers(body: Body, header: list[Any]) -> None:
    wanted = [row != header for row in body.rows]
    if repeats := [str(n) for n, kept in zip(body.numbers, wanted, strict=True) if not kept]:
        body.notes.append(f"The header comes again in row {listing(repeats)}, and was passed over.")
        body.keep(wanted)


def _even_out(body: Body, layout: Layout) -> None:
    width = len(layout.names)
    if set(map(len, body.rows)) <= {width}:
        return
    named_width = max((n + 1 for n, name in enumerate(layout.names) if name), default=0)
    short, wanted = [], []
    for index, (number, row) in enumerate(zip(body.numbers, body.rows, strict=True)):
        overflows = _is_filled(row[width:])
        wanted.append(not overflows)
        if overflows:
            cause = (
                f"it has {len(row)} cells, and the header has {width}. "
                "A value that holds the separator needs quotation marks"
            )
            body.errors.append(RowError(number, "", cause))
        elif len(row) < width:
            short += [str(number)] * (len(row) < named_width)
            body.rows[index] = row + [""] * (width - len(row))
    body.keep(wanted)
    if short:
        body.notes.append(
            f"Row {listing(short)} has fewer cells than the header. The last ones were taken as "
            "blank; check that the file is whole."
        )


def _drop_totals(body: Body) -> None:
    last = (
        [text for cell in body.rows[-1] if (text := cell_text(cell).strip())] if body.rows else []
    )
    if last and fold(last[0]) in _TOTALS and all(any(map(str.isdigit, c)) for c in last[1:]):
        body.notes.append(f"Row {body.numbers.pop()} holds totals, and was passed over.")
        body.rows.pop()


def _skip(body: Body, layout: Layout, label: str, values: tuple[str, ...]) -> None:
    place = layout.place_of(label)
    if place is None:
        body.notes.append(f"The mapping leaves rows out by ‘{label}’, and there is no such column.")
        return
    cells, marks = body.column(place), set(map(fold, values))
    skipped = {c: n for c, n in Counter(cells).items() if fold(cell_text(c)) in marks}
    if skipped:
        body.keep([cell not in skipped for cell in cells])
        body.left_out += sum(skipped.values())
        each = listing((f"{cell_text(c) or 'blank'} ({n:,})" for c, n in skipped.items()), 10)
        total = count(sum(skipped.values()), "row")
        body.notes.append(f"The mapping leaves out {total} by {label}: {each}.")
