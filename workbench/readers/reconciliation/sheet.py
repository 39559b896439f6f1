"""A work list or an export as columns of cells, whatever stands above or below its table."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.model.evidence.table import FieldType, TableField, TableKind
from workbench.readers.comparison import moments_in, number_in
from workbench.readers.tables.body import Body, find_body
from workbench.readers.tables.files import read_grids
from workbench.readers.tables.grid import BrokenCell, Grid, cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.readers.text import ASSUMED_NOTE, is_utf8

_HEADER_WITHIN = 100
_TOTAL = re.compile(r"(?i)\W*(grand ?total|totals?|sum|(gesamt)?summe|gesamt)\W*(\d.*)?")


@dataclass
class Sheet:
    name: str
    """What messages call it."""
    columns: dict[str, Sequence[Any]]
    numbers: Sequence[int]
    """Each row's number in the file."""
    title: str = ""
    """Its name in its workbook."""
    counts_from_1904: bool = False
    notes: list[str] = field(default_factory=list)
    is_encoding_assumed: bool = False
    _checked: dict[str, Sequence[Any]] = field(default_factory=dict, init=False, repr=False)

    def label(self, wanted: str) -> str:
        """Give a column's name as the file spells it. An absent column is refused."""
        if wanted in self.columns:
            return wanted
        for name in self.columns:
            if fold(name) == fold(wanted):
                return name
        # A key inside a JSON cell, such as Specific Data.Amount, goes by its last part too.
        nested = [name for name in self.columns if fold(name.rpartition(".")[2]) == fold(wanted)]
        if len(nested) == 1:
            return nested[0]
        known = listing((f"‘{name}’" for name in self.columns), 40) or "none"
        raise Refusal(f"{self.name} has no column ‘{wanted}’. Its columns are: {known}.")

    def cells(self, wanted: str) -> Sequence[Any]:
        """Give the cells of a column that a result will rest on."""
        label = self.label(wanted)
        if label not in self._checked:
            self._checked[label] = self._check(self.columns[label], wanted)
        return self._checked[label]

    def _check(self, cells: Sequence[Any], wanted: str) -> Sequence[Any]:
        types = set(map(type, cells))
        if BrokenCell in types:
            number, cell = next(
                pair
                for pair in zip(self.numbers, cells, strict=True)
                if type(pair[1]) is BrokenCell
            )
            raise Refusal(f"{self.name}, row {number}, {wanted}: ‘{cell.shown}’ {cell.cause}.")
        if bool in types:  # As keys of a dictionary, True and 1 are one.
            return [cell_text(cell) if type(cell) is bool else cell for cell in cells]
        return cells


def read_sheet(
    name: str, content: bytes, wanted: Collection[str] = (), title: str = "", encoding: str = ""
) -> Sheet:
    """Read the table in a file. The `wanted` columns help to find its sheet and its header."""
    # One encoding is given for both files, and is meant for the one that needs it.
    mapping = Mapping(encoding="utf-8" if encoding and is_utf8(content) else encoding)
    try:
        grids = read_grids(name, content, mapping, any_list=True, is_named=True)
    except Refusal as refusal:
        raise Refusal(f"{name}: {str(refusal).removesuffix('.')}.") from refusal
    names = set(map(fold, wanted))
    layouts = [_layout(grid, names) for grid in _candidates(name, grids, title)]
    fitting = [each for each in layouts if names and names <= set(map(fold, each.labels))]
    if len(fitting) > 1:
        sheets = listing(f"‘{each.grid.name}’" for each in fitting)
        raise Refusal(f"{name}: the sheets {sheets} all have these columns. Say which to read.")
    layout = max(fitting or layouts, key=lambda each: len(each.grid.rows))
    body = find_body(layout, mapping)
    if body.errors:
        raise Refusal(f"{name}, row {body.errors[0].row}: {body.errors[0].cause}.")
    _drop_ruled_lines(body)
    _drop_totals(body)
    page = layout.grid.page
    if page and (page.has_next or page.total > page.rows):
        raise Refusal(f"{name} is one page of a longer export. Export all of it as one file.")
    columns: dict[str, Sequence[Any]] = {
        label: body.column(place) for label, place in layout.places.items()
    }
    notes = [f"{name}: {note}" for note in (*layout.grid.notes, *body.notes)]
    if not body.rows:
        notes.append(f"{name} has no rows under its header.")
    grid = layout.grid
    is_assumed = ASSUMED_NOTE in grid.notes
    return Sheet(name, columns, body.numbers, grid.name, grid.counts_from_1904, notes, is_assumed)


def sheet_titles(name: str, content: bytes) -> list[str]:
    grids = read_grids(name, content, Mapping(), any_list=True, is_named=True)
    return [grid.name for grid in grids]


def _candidates(name: str, grids: list[Grid], title: str) -> list[Grid]:
    filled = [grid for grid in grids if any(map(any, grid.rows))]
    if not filled:
        raise Refusal(f"{name}: it holds no table.")
    if not title:
        return [grid for grid in filled if not grid.hidden] or filled
    named = [grid for grid in filled if fold(grid.name) == fold(title)]
    if not named:
        known = listing((f"‘{grid.name}’" for grid in filled if grid.name), 20) or "none"
        raise Refusal(f"{name} has no sheet ‘{title}’. Its sheets are: {known}.")
    return named


def _layout(grid: Grid, wanted: set[str]) -> Layout:
    index = 0 if grid.has_fixed_header else _header_index(grid, wanted)
    names = [" ".join(cell_text(cell).split()) for cell in grid.rows[index]]
    labels = Layout(grid, index, names, None, {}, []).labels
    places = {label: place for place, label in enumerate(labels) if names[place]}
    # With a kind of its own, the table reader guards it against swallowed rows as it does any.
    fields = tuple(TableField(label, FieldType.TEXT, "") for label in places)
    return Layout(grid, index, names, TableKind("records", "a record", fields), places, [])


def _header_index(grid: Grid, wanted: set[str]) -> int:
    """Find the first row that names the wanted columns, or else the first that is full of words."""
    filled = ((index, row) for index, row in enumerate(grid.rows) if any(row))
    rows = {
        index: [text for cell in row if (text := cell_text(cell).strip())]
        for index, row in islice(filled, _HEADER_WITHIN)
    }
    widest = max(map(len, rows.values()))
    wide = [index for index, texts in rows.items() if 2 * len(texts) > widest]
    for index in (*wide, *rows):
        if wanted and wanted <= set(map(fold, rows[index])):
            return index
    worded = (i for i in wide if not any(number_in(t) or moments_in(t) for t in rows[i]))
    return next(worded, wide[0] if wide else 0)


def _drop_ruled_lines(body: Body) -> None:
    """Drop the rows of dashes and the like with which a printed list is ruled."""

    def has_words(row: list[Any]) -> bool:
        return any(sign.isalnum() for cell in row for sign in cell_text(cell))

    body.keep([type(r[0]) is not str or r[0][:1].isalnum() or has_words(r) for r in body.rows])


def _drop_totals(body: Body) -> None:
    """Drop the last rows where they begin with a word for a total, and are blank elsewhere."""
    while body.rows:
        texts = [text for cell in body.rows[-1] if (text := cell_text(cell).strip())]
        if not (_TOTAL.fullmatch(texts[0]) and len(texts) < len(body.rows[-1])):
            return
        body.rows.pop()
        body.notes.append(f"Row {body.numbers.pop()} holds totals, and was passed over.")
