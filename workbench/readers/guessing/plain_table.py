"""A table of no known kind: its columns, the words in their names, and their values."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter
from typing import Any

from workbench.readers.tables.body import find_body
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold

_HEADER_WITHIN = 30
_FULL_ENOUGH = 0.6
_SAMPLE = 500
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![^\W\d_A-Z])")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def words_in(name: str) -> set[str]:
    """Split a name such as ‘StartTime (UTC)’ into its words, in lower case."""
    return {word.casefold() for word in _WORD.findall(name)}


def names_any(name: str, words: Collection[str]) -> bool:
    """Whether a name is one of these words, or holds one as a word of its own."""
    return fold(name) in words or not words_in(name).isdisjoint(words)


@dataclass(frozen=True)
class PlainTable:
    layout: Layout
    rows: list[list[Any]]
    sheets: tuple[str, ...]
    """The sheets that its rows are from. The layout is that of the first."""

    @classmethod
    def of(cls, grid: Grid, header_row: int | None = None) -> "PlainTable":
        index = header_row - 1 if header_row and not grid.has_fixed_header else _header_index(grid)
        header = grid.rows[index] if index < len(grid.rows) else []
        names = [" ".join(cell_text(cell).split()) for cell in header]
        return cls.under(Layout(grid, index, names, None, {}, []))

    @classmethod
    def under(cls, layout: Layout) -> "PlainTable":
        return cls(
            layout, find_body(replace(layout, kind=None), Mapping()).rows, (layout.grid.name,)
        )

    @property
    def labels(self) -> list[str]:
        named = zip(self.layout.labels, self.layout.names, strict=True)
        return [label for label, name in named if name]

    def named(self, words: Collection[str]) -> list[str]:
        """List the columns that have one of these words in their name, exact names first."""
        found = [label for label in self.labels if names_any(label, words)]
        return sorted(found, key=lambda label: fold(label) not in words)

    def cells(self, label: str, most: int | None = None) -> list[Any]:
        place = self.layout.place_of(label)
        return [] if place is None else list(map(itemgetter(place), self.rows[:most]))

    def texts(self, label: str, most: int | None = None) -> list[str]:
        return list(map(str.strip, map(cell_text, self.cells(label, most))))

    def sample(self, label: str) -> list[Any]:
        """The first cells of a column that are not blank."""
        return [cell for cell in self.cells(label, _SAMPLE) if cell_text(cell).strip()]

    def totals(self, label: str) -> Counter[str]:
        return Counter(self.texts(label))

    def distinct_share(self, label: str) -> float:
        """The share of the first rows that have a value of their own in this column."""
        return len(set(self.sample(label))) / max(1, min(len(self.rows), _SAMPLE))


def tables_in(grids: Iterable[Grid]) -> list[PlainTable]:
    """List the visible sheets that have two columns and a row. Like sheets make one table."""
    alike: dict[tuple[str, ...], PlainTable] = {}
    for table in (PlainTable.of(grid) for grid in grids if not grid.hidden):
        if len(table.labels) < 2 or not table.rows:
            continue
        if first := alike.get(tuple(table.layout.names)):
            table = PlainTable(first.layout, first.rows + table.rows, first.sheets + table.sheets)
        alike[tuple(table.layout.names)] = table
    return list(alike.values())


def _header_index(grid: Grid) -> int:
    """Find the first row that is nearly as full as any, which a title is not."""
    if grid.has_fixed_header:
        return 0
    sizes = (sum(bool(cell_text(cell).strip()) for cell in row) for row in grid.rows)
    top = list(islice(((index, size) for index, size in enumerate(sizes) if size), _HEADER_WITHIN))
    fullest = max((size for _, size in top), default=0)
    return next((index for index, size in top if size > _FULL_ENOUGH * fullest), 0)
