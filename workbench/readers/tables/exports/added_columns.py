"""Columns that a mapping names and a sheet has otherwise: nested, or under other spellings."""

from dataclasses import replace
from functools import reduce
from typing import Any

from workbench.readers.tables.exports.nested import cell_of, object_in, value_at
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold

_ABSENT = object()


class _Sheet:
    def __init__(self, grid: Grid, header_index: int) -> None:
        self.header = [cell_text(cell) for cell in grid.rows[header_index]]
        self.body = grid.rows[header_index + 1 :]
        self._places = {fold(name): n for n, name in reversed(list(enumerate(self.header)))}
        self._objects: dict[int, list[Any]] = {}

    def has(self, name: str) -> bool:
        return fold(name) in self._places

    def cells(self, name: str) -> list[Any] | None:
        """Give a column, or a key within its cells. None where the sheet has neither."""
        if self.has(name):
            return self._column(self._places[fold(name)])
        outer, _, path = name.partition(".")
        if not (path and self.has(outer)):
            return None
        place = self._places[fold(outer)]
        if place not in self._objects:
            self._objects[place] = list(map(object_in, self._column(place)))
        values = [value_at(each, path, _ABSENT) for each in self._objects[place]]
        if all(value is _ABSENT for value in values):
            return None
        return ["" if value is _ABSENT else cell_of(value) for value in values]

    def _column(self, place: int) -> list[Any]:
        return [row[place] if place < len(row) else "" for row in self.body]


def with_mapped_columns(
    grid: Grid, header_index: int, labels: list[str], mapping: Mapping
) -> tuple[Grid, dict[str, str]]:
    """Add a column for each label that is nested, or that several columns fill between them.

    Also gives the name under which each label is found.
    """
    sheet, spelled, added = _Sheet(grid, header_index), {}, {}
    for label in dict.fromkeys(labels):
        names = {fold(name): name for name in mapping.spellings_of(label)}.values()
        present = [name for name in names if sheet.has(name) or sheet.has(name.partition(".")[0])]
        if len(present) == 1 and sheet.has(present[0]):
            spelled[label] = present[0]
            continue
        found = {}
        for name in present:
            if (cells := sheet.cells(name)) is not None:
                found[name] = cells
                if len(found) == 1 and "" not in cells:
                    break
        if not found:
            continue
        filled = reduce(_with_blanks_filled, found.values())
        name = next((name for name, cells in found.items() if cells == filled), " or ".join(found))
        spelled[label] = name
        if not sheet.has(name):
            added[name] = filled
    if not added:
        return grid, spelled
    width, rows = len(sheet.header), [[*sheet.header, *added]]
    for row, *cells in zip(sheet.body, *added.values(), strict=True):
        rows.append([*row[:width], *[""] * (width - len(row)), *cells, *row[width:]])
    return replace(grid, rows=grid.rows[:header_index] + rows), spelled


def _with_blanks_filled(cells: list[Any], others: list[Any]) -> list[Any]:
    return [other if cell == "" else cell for cell, other in zip(cells, others, strict=True)]
