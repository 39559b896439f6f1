"""Rows of any kind, shown through columns that say how to read and write them."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from workbench.document.blocks import Cell, cell
from workbench.gui.widgets.basic import plain_tip
from workbench.project.keys import Key

R = TypeVar("R")
Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_LEADING_NUMBER = re.compile(r"[−-]?\d[\d,]*\.?\d*")


@dataclass(frozen=True)
class Col(Generic[R]):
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


def _natural(text: str) -> list[tuple[int, str]]:
    """Trial 9 before trial 10."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [(int(part), "") if place % 2 else (-1, part) for place, part in enumerate(parts)]


def _numeric(text: str) -> float:
    match = _LEADING_NUMBER.search(text)
    return float(match[0].replace(",", "").replace("−", "-")) if match else float("-inf")


class RowsModel(QAbstractTableModel, Generic[R]):
    def __init__(self, columns: Sequence[Col[R]], identify: Callable[[R], str]) -> None:
        super().__init__()
        self.columns = columns
        self.identify = identify
        self.editable = True
        self.every: Sequence[R] = ()
        self.shown: list[R] = []
        self.words: list[str] = []
        self.only: Collection[str] | None = None
        """The ids to which the rows are narrowed."""
        self._order: tuple[int, bool] | None = None
        self._cells: dict[tuple[int, int], Cell] = {}

    def rearrange(self, columns: Sequence[Col[R]] | None = None) -> bool:
        """Filter and sort again. False where the same rows stand in the same places."""
        rows = [row for row in self.every if self._passes(row)]
        if self._order and self._order[0] < len(columns or self.columns):
            by = (columns or self.columns)[self._order[0]]
            order: Callable[[str], Any] = _numeric if by.numeric else _natural
            rows.sort(key=lambda row: order(cell(by.read(row)).text), reverse=self._order[1])
        moved = list(map(self.identify, rows)) != list(map(self.identify, self.shown))
        moved |= columns is not None and len(columns) != len(self.columns)
        if moved:
            self.beginResetModel()
        self.shown, self.columns, self._cells = rows, columns or self.columns, {}
        if moved:
            self.endResetModel()
        elif rows:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(rows) - 1, len(self.columns) - 1)
            )
        return moved

    def _passes(self, row: R) -> bool:
        if self.only is not None and self.identify(row) not in self.only:
            return False
        if not self.words:
            return True
        text = " ".join(str(column.read(row)) for column in self.columns).casefold()
        return all(word in text for word in self.words)

    def order_by(self, column: int, descending: bool) -> None:
        self._order = (column, descending) if column >= 0 else None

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
