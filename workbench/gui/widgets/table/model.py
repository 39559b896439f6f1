"""Rows of any kind, shown through columns that say how to read and write them."""

import heapq
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from workbench.base.progress import Progress
from workbench.document.blocks import Cell, cell
from workbench.gui.widgets.basic import plain_tip
from workbench.model.keys import Key

R = TypeVar("R")
Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_DIGITS = re.compile(r"\d{1,18}")
_SORTED_AT_ONCE = 5_000


@dataclass(frozen=True)
class TableColumn(Generic[R]):
    title: str
    read: Callable[[R], Cell | str]
    width: float = 1
    """Relative to the other columns."""
    numeric: bool = False
    key: Callable[[R], Key | None] | None = None
    """Where an edit of this cell goes; None for a cell that cannot be edited."""
    picture: Callable[[R], bytes | None] | None = None
    filled: bool = False
    """Paint the whole cell in its tone, as in a heat map."""
    tip: str = ""
    sort_key: Callable[[R], Any] | None = None
    """What the rows are sorted by, where not by the cell's text. None comes first."""
    unseen: Callable[[R], Iterable[str]] = lambda _row: ()
    """What the filter also finds, where the cell has room for only some of it."""

    def rank(self, row: R) -> Any:
        if self.sort_key is None:
            return _natural(cell(self.read(row)).text)
        value = self.sort_key(row)
        return (value is not None, value)


def number_column(
    title: str,
    value: Callable[[R], float | None],
    width: float,
    write: Callable[[float | None], str] = "{:,}".format,
    tip: str = "",
) -> TableColumn[R]:
    """Make a column that is sorted by its numbers, and not by how they are written."""
    return TableColumn(title, lambda row: write(value(row)), width, True, tip=tip, sort_key=value)


def _natural(text: str) -> str:
    """Make a sort key that puts trial 9 before trial 10."""
    return _DIGITS.sub(lambda number: "\0" + number[0].zfill(18), text.casefold())


def sorted_in_pieces(items: Sequence[R], key: Callable[[R], Any], reverse: bool) -> list[R]:
    """As `sorted`, but other threads get their turn. One long sort would let none run."""
    starts = range(0, len(items), _SORTED_AT_ONCE)
    pieces = [sorted(items[at : at + _SORTED_AT_ONCE], key=key, reverse=reverse) for at in starts]
    return list(heapq.merge(*pieces, key=key, reverse=reverse))


class RowsModel(QAbstractTableModel, Generic[R]):
    """A cell is read only when it is painted, filtered or sorted."""

    def __init__(
        self, columns: Sequence[TableColumn[R]], identify: Callable[[R], str] | None
    ) -> None:
        super().__init__()
        self.columns = columns
        self.identify = identify
        self.editable = True
        self.every: Sequence[R] = ()
        self.ids: list[str] = []
        self.shown: list[R] = []
        self.shown_ids: list[str] = []
        self.words: list[str] = []
        self.only: Collection[str] | None = None
        """The ids to which the rows are narrowed."""
        self.order: tuple[int, bool] | None = None
        """The column to sort by, and whether descending."""
        self._next_columns = columns
        self._cells: dict[tuple[int, int], Cell] = {}
        # By place in `every`, so that each letter typed need not read the cells again.
        self._texts: dict[int, str] = {}

    def take(self, rows: Sequence[R], columns: Sequence[TableColumn[R]] | None) -> None:
        """Store new rows and columns. They are in view only after `show`."""
        if rows is not self.every or len(rows) != len(self.ids):
            ids = map(self.identify, rows) if self.identify else map(str, range(len(rows)))
            self.every, self.ids = rows, list(ids)
        self._next_columns = columns or self.columns
        self._texts = {}

    @property
    def reads_every_row(self) -> bool:
        return bool(self.words or self.order)

    def arranging(self) -> Callable[[Progress], Sequence[int]]:
        """Return work, for any thread, that lists the places in `every` of the rows to show."""
        rows, ids, columns, texts = self.every, self.ids, self._next_columns, self._texts
        only, words, order = self.only, self.words, self.order
        if not words:
            self._texts = {}

        def has_words(place: int) -> bool:
            if place not in texts:
                cells = (str(column.read(rows[place])) for column in columns)
                unseen = (text for column in columns for text in column.unseen(rows[place]))
                texts[place] = " ".join([*cells, *unseen]).casefold()
            return all(word in texts[place] for word in words)

        def arrange(progress: Progress) -> Sequence[int]:
            places: Sequence[int] = range(len(rows))
            if only is not None:
                places = [place for place in places if ids[place] in only]
            if words:
                places = list(filter(has_words, progress.track("Filtering", places)))
            if order and order[0] < len(columns):
                by, descending = columns[order[0]], order[1]
                ranks = {p: by.rank(rows[p]) for p in progress.track("Sorting", places)}
                places = sorted_in_pieces(places, ranks.__getitem__, descending)
            return places

        return arrange

    def as_before(self) -> list[int]:
        """The places in `every` of the rows in view, so that they are current meanwhile."""
        place_of = dict(zip(self.ids, range(len(self.ids)), strict=True))
        return [place_of[row_id] for row_id in self.shown_ids if row_id in place_of]

    def show(self, places: Sequence[int]) -> bool:
        """Show the rows at these places. Return whether any row moved."""
        if places == range(len(self.every)):
            rows, ids = list(self.every), self.ids
        else:
            rows, ids = [self.every[p] for p in places], [self.ids[p] for p in places]
        moved = ids != self.shown_ids or len(self._next_columns) != len(self.columns)
        if moved:
            self.beginResetModel()
        self.shown, self.shown_ids, self.columns, self._cells = rows, ids, self._next_columns, {}
        if moved:
            self.endResetModel()
        elif rows:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(rows) - 1, len(self.columns) - 1)
            )
        return moved

    def cell_at(self, index: Index) -> Cell:
        place = (index.row(), index.column())
        if place not in self._cells:
            self._cells[place] = cell(self.columns[place[1]].read(self.shown[place[0]]))
        return self._cells[place]

    def key_at(self, row: int, column: int) -> Key | None:
        key_of = self.columns[column].key
        return key_of(self.shown[row]) if key_of and self.editable else None

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.cell_at(index).text
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return str(self.cell_at(index))
        if role == Qt.ItemDataRole.ToolTipRole:
            shown = self.cell_at(index)
            return plain_tip(f"{shown.text}\n{shown.detail}".strip())
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation is not Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Qt.ItemDataRole.DisplayRole:
            return column.title
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(column.tip or column.title)
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignRight if column.numeric else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.isValid() and self.key_at(index.row(), index.column()):
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags
