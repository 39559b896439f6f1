"""The rows under a header that hold data, with everything that was passed over accounted for."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter
from string import digits
from typing import Any

from workbench.base.formatting import count, listing
from workbench.base.limits import MAX_RUNS, MAX_TRIALS, TOO_MANY_RUNS, TOO_MANY_TRIALS, OverLimit
from workbench.readers.tables.cells import words_of
from workbench.readers.tables.grid import cell_text, refuse_if_too_many_cells
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import RowError
from workbench.readers.tables.row_classifier import (
    folded_names,
    is_data,
    is_header,
    is_remark,
    is_total,
)
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, TRIALS

_TOO_WIDE_FOR_CHANCE = 5
_OTHER_HEADER = "it is the header of another table. Give each table a sheet or a file of its own"


@dataclass
class Body:
    rows: list[list[Any]]
    numbers: list[int]
    errors: list[RowError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: set[int] = field(default_factory=set)
    """The numbers of the rows that the mapping leaves out. They are among `rows` still."""
    _columns: dict[int, list[Any]] = field(default_factory=dict, init=False, repr=False)

    def column(self, place: int) -> list[Any]:
        # Rows are only ever dropped, so a column that still has their length is up to date.
        if place not in self._columns or len(self._columns[place]) != len(self.rows):
            self._columns[place] = list(map(itemgetter(place), self.rows))
        return self._columns[place].copy()

    def drop_skipped(self) -> None:
        self.keep([number not in self.skipped for number in self.numbers])

    def keep(self, wanted: list[bool]) -> None:
        if not all(wanted):
            self.rows = list(compress(self.rows, wanted))
            self.numbers = list(compress(self.numbers, wanted))


def find_body(layout: Layout, mapping: Mapping) -> Body:
    start = layout.header_index + 1
    body = Body(layout.grid.rows[start:], layout.grid.row_numbers()[start:])
    body.keep(list(map(_is_filled, body.rows)))
    if layout.is_recognised and layout.grid.has_line_breaks:
        _refuse_swallowed_rows(body, layout, mapping)
    if layout.is_recognised and not layout.grid.has_fixed_header:
        _account_for_rows_above(body, layout, mapping)
    if not body.rows:
        return body
    if not layout.grid.has_fixed_header:
        _drop_footnotes(body, layout)
        _drop_further_headers(body, layout)
    _even_out(body, layout)
    if body.rows and is_total(body.rows[-1], layout, mapping):
        body.notes.append(f"Row {body.numbers.pop()} holds totals, and was passed over.")
        body.rows.pop()
    for label, values in mapping.skip.items():
        _skip(body, layout, label, values)
    if layout.kind is TRIALS and layout.is_recognised:
        if layout.grid.has_fixed_header and len(body.rows) > MAX_RUNS:
            raise OverLimit(TOO_MANY_RUNS)
        if len(body.rows) > MAX_TRIALS:
            raise OverLimit(TOO_MANY_TRIALS)
    return body


def _is_filled(row: list[Any]) -> bool:
    for cell in row:  # noqa: SIM110  A generator for each row is slow at this count.
        if type(cell) is not str or (cell and not cell.isspace()):
            return True
    return False


def _refuse_swallowed_rows(body: Body, layout: Layout, mapping: Mapping) -> None:
    """Report each row that a pair of stray quotation marks has made out of several."""
    delimiter, width, wanted = layout.grid.delimiter, len(layout.names), []
    for number, row in zip(body.numbers, body.rows, strict=True):
        if len(delimiter.join(map(str, row)).splitlines()) == 1:
            wanted.append(True)
            continue
        text = delimiter.join(map(cell_text, row))
        lines = [line.split(delimiter) for line in text.splitlines() if line.strip()]
        is_several = len(lines) > 1 and (
            (width >= _TOO_WIDE_FOR_CHANCE and all(len(line) == width for line in lines))
            or sum(is_data(line, layout, mapping) for line in lines if len(line) > 1) > 1
        )
        wanted.append(not is_several)
        if is_several:
            cause = (
                f"a quotation mark opens in it and closes {count(len(lines) - 1, 'line')} later, "
                "around what reads as further rows. Remove both marks, or save it as .xlsx if "
                "that is one cell"
            )
            body.errors.append(RowError(number, "", cause))
    body.keep(wanted)


def _account_for_rows_above(body: Body, layout: Layout, mapping: Mapping) -> None:
    """Report data that stands above the header. A title may stand there, but evidence may not."""
    numbers = layout.grid.row_numbers()
    below = f"it reads as data, yet stands above the header in row {numbers[layout.header_index]}"
    above = zip(numbers, layout.grid.rows[: layout.header_index], strict=False)
    filled = [(number, row) for number, row in above if _is_filled(row)]
    errors = []
    for number, row in filled:
        if is_header(row, layout):
            # With no row of its own, it only labels the header under it.
            if number != filled[-1][0]:
                errors.append(RowError(number, "", _OTHER_HEADER))
        elif is_data(row, layout, mapping):
            errors.append(RowError(number, "", below))
    # Naming a header row must not pass over a whole table of results.
    is_of_results = layout.kind in (TRIALS, RECORD_CHECKS) or (layout.kind and layout.kind.outcomes)
    holds_results = is_of_results and len({e.cause for e in errors}) > 1
    if mapping.header_row and _has_an_outcome_for_a_header(layout, mapping):
        cause = "it was named as the header, yet it says how a run ended"
        body.errors.append(RowError(numbers[layout.header_index], "", cause))
    elif errors and mapping.header_row and not holds_results:
        rows = listing(str(error.row) for error in errors)
        body.notes.append(f"Row {rows} stands above the header that was named, and was not read.")
    else:
        body.errors += errors


def _has_an_outcome_for_a_header(layout: Layout, mapping: Mapping) -> bool:
    """Whether the outcome column's title is a word for an outcome."""
    place = layout.places.get("outcome") if layout.kind is TRIALS else None
    if place is None:
        return False
    field = next(field for field in TRIALS.fields if field.name == "outcome")
    words = {*words_of(field), *map(fold, mapping.values.get("outcome", ()))}
    return fold(layout.names[place]) in words


def _drop_footnotes(body: Body, layout: Layout) -> None:
    """Drop lines of prose at the end, which an empty row sets apart from the table."""
    first = len(body.rows) if len(layout.places) > 1 else 0
    while first > 1 and is_remark(body.rows[first - 1]):
        first -= 1
    while 0 < first < len(body.rows) and body.numbers[first] == body.numbers[first - 1] + 1:
        first += 1
    if 0 < first < len(body.rows):
        rows = listing(map(str, body.numbers[first:]))
        body.notes.append(f"Row {rows} is a remark under the table, and was passed over.")
        del body.rows[first:], body.numbers[first:]


def _drop_further_headers(body: Body, layout: Layout) -> None:
    """Drop the headers that files bring along when joined end to end, not always alike."""
    header = folded_names(layout.names)
    place = min(layout.places.values(), default=0)
    cells = [row[place] if place < len(row) else "" for row in body.rows]
    names = set(filter(None, header))
    # Most ids end in a digit that no name ends in, and need not be folded.
    of_ids = tuple(set(digits) - {name[-1] for name in names})
    words = {cell for cell in cells if type(cell) is str and not cell.endswith(of_ids)}
    if not (suspects := {cell for cell in words if fold(cell) in names}):
        return
    repeats, wanted = [], [True] * len(cells)
    for index in compress(range(len(cells)), map(suspects.__contains__, cells)):
        row, number = body.rows[index], body.numbers[index]
        if folded_names(row) == header:
            repeats.append(str(number))
            wanted[index] = False
        elif is_header(row, layout):
            body.errors.append(RowError(number, "", _OTHER_HEADER))
            wanted[index] = False
    if repeats:
        body.notes.append(f"The header comes again in row {listing(repeats)}, and was passed over.")
    body.keep(wanted)


def _even_out(body: Body, layout: Layout) -> None:
    width = len(layout.names)
    if set(map(len, body.rows)) <= {width}:
        return
    refuse_if_too_many_cells(width * len(body.rows))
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
            if len(row) < named_width:
                short.append(str(number))
            body.rows[index] = row + [""] * (width - len(row))
    body.keep(wanted)
    if short:
        body.notes.append(
            f"Row {listing(short)} has fewer cells than the header. The last ones were taken as "
            "blank; check that the file is whole."
        )


def _skip(body: Body, layout: Layout, label: str, values: tuple[str, ...]) -> None:
    place = layout.place_of(label)
    if place is None:
        body.notes.append(f"The mapping leaves rows out by ‘{label}’, and there is no such column.")
        return
    cells, marks = body.column(place), set(map(fold, values))
    skipped = {c: n for c, n in Counter(cells).items() if fold(cell_text(c)) in marks}
    if skipped:
        body.skipped.update(compress(body.numbers, (cell in skipped for cell in cells)))
        each = listing((f"{cell_text(c) or 'blank'} ({n:,})" for c, n in skipped.items()), 10)
        total = count(sum(skipped.values()), "row")
        body.notes.append(f"The mapping leaves out {total} by {label}: {each}.")
