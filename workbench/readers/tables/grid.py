"""The cells of one sheet, before anything is known about what they mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any, TypeVar

from workbench.base.errors import Refusal
from workbench.base.limits import MAX_CELLS, MAX_ROWS, TOO_MANY_CELLS, TOO_MANY_ROWS, OverLimit
from workbench.readers.tables.pages import Page

T = TypeVar("T")
_EXACT_WHOLE_NUMBERS = 1e15
_FIRST_CELLS = 5_000


class NotATable(Refusal):
    """The file is sound, and holds something else. The message reads on from its name."""


@dataclass(frozen=True, slots=True)
class BrokenCell:
    """A cell that holds a spreadsheet's error in place of a value."""

    shown: str
    cause: str


@dataclass
class Grid:
    rows: list[list[Any]]
    """An empty cell is an empty string."""
    name: str = ""
    first_number: int = 1
    """The number by which the user knows the first row."""
    numbers: list[int] | None = None
    """Each row's number, where they do not follow on."""
    delimiter: str = ""
    has_fixed_header: bool = False
    """The first row is the header, as with the keys of JSON objects."""
    hidden: bool = False
    counts_from_1904: bool = False
    """Its workbook counts days from 1904, as early spreadsheets on the Mac did."""
    has_line_breaks: bool = False
    """In delimited text, a quoted cell runs over several lines."""
    page: Page | None = None
    notes: list[str] = field(default_factory=list)

    def row_numbers(self) -> list[int]:
        return self.numbers or list(range(self.first_number, self.first_number + len(self.rows)))


def refuse_if_too_long(rows: int) -> None:
    """Refuse too many rows. One more is allowed for the header."""
    if rows > MAX_ROWS + 1:
        raise OverLimit(TOO_MANY_ROWS)


def refuse_if_too_many_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        raise OverLimit(TOO_MANY_CELLS)


def often_repeat(cells: Sequence[Any]) -> bool:
    """Where few cells come twice, reading them again is quicker than looking each one up."""
    first = cells[:_FIRST_CELLS]
    return 10 * len(set(first)) < 9 * len(first)


def each_cell(read: Callable[[Any], T], cells: Sequence[Any]) -> list[T]:
    """Read a column, each distinct cell once."""
    if not often_repeat(cells):
        return list(map(read, cells))
    known = {cell: read(cell) for cell in dict.fromkeys(cells)}
    return list(map(known.__getitem__, cells))


def cell_text(cell: Any) -> str:
    """Give a cell's text as the user saw it: a spreadsheet holds the number 7 as 7.0."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_WHOLE_NUMBERS:
        return str(int(cell))
    if isinstance(cell, datetime | date | time):
        return cell.isoformat()
    return cell.shown if isinstance(cell, BrokenCell) else str(cell)
