"""The grid of a table: its columns' widths, its keys, and a selection that follows the rows."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, groupby
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QTableView

from workbench.gui.widgets.table.cell_painting import height_for
from workbench.gui.widgets.table.model import Index, RowsModel

_Flag = QItemSelectionModel.SelectionFlag
_FEW_ROWS = 30
_HEIGHT_WHEN_EMPTY = 58


def _spans(places: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each unbroken stretch."""
    for _, stretch in groupby(enumerate(places), lambda pair: pair[1] - pair[0]):
        pairs = list(stretch)
        yield pairs[0][1], pairs[-1][1]


class RowsView(QTableView):
    opened = Signal(QModelIndex)
    """By Enter or a double click."""

    def __init__(self, model: RowsModel[Any], row_height: int) -> None:
        super().__init__(showGrid=False)
        self.narrowest = 56
        self.whole: Collection[str] = ()
        """The titles of the columns that are never cut off: their rows grow instead."""
        self.most_rows = 0
        """If set, the view is as tall as its rows, up to so many."""
        self._rows = model
        self.setModel(model)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height)
        header = self.horizontalHeader()
        # Sharing the table's, it would ask after every selected row each time it is painted.
        header.setSelectionModel(QItemSelectionModel(model, header))
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._follow_sort)
        self.doubleClicked.connect(self.opened)
        self.verticalScrollBar().valueChanged.connect(self._fit_rows)

    def add_command(
        self, label: str, keys: str | QKeySequence.StandardKey, act: Callable[[], None]
    ) -> None:
        action = QAction(label, self, shortcut=QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: act())
        self.addAction(action)

    def show_rows(self, places: Sequence[int]) -> bool:
        """Show these rows, and return whether any moved. The selection follows them."""
        model, scroll, current = self._rows, self.verticalScrollBar(), self.currentIndex()
        chosen = [model.shown_ids[place] for place in self.selected_places()]
        current_id = model.shown_ids[current.row()] if current.isValid() else None
        section, position = current.column(), scroll.value()
        if not model.show(places):
            self._fit_rows()
            return False
        self.select_ids(chosen)
        if current_id is not None and current_id in model.shown_ids:
            index = model.index(model.shown_ids.index(current_id), section)
            self.selectionModel().setCurrentIndex(index, _Flag.NoUpdate)
        scroll.setValue(position)
        self._share_width()
        return True

    def selected_places(self) -> list[int]:
        places: set[int] = set()
        for span in self.selectionModel().selection().toList():
            places.update(range(span.top(), span.bottom() + 1))
        return sorted(places)

    def select_ids(self, ids: Collection[str]) -> bool:
        """Select these rows. If none is in view, keep the selection and return False."""
        model = self._rows
        is_wanted = map(set(ids).__contains__, model.shown_ids if ids else ())
        places = list(compress(range(len(model.shown)), is_wanted))
        if not places:
            return False
        selection = QItemSelection()
        for first, last in _spans(places):
            selection.select(model.index(first, 0), model.index(last, len(model.columns) - 1))
        self.selectionModel().setCurrentIndex(model.index(places[0], 0), _Flag.NoUpdate)
        self.selectionModel().select(selection, _Flag.ClearAndSelect)
        return True

    def sort_by_current(self) -> None:
        """Sort by the current column as clicks on its header do: up, down, then not at all."""
        header, order = self.horizontalHeader(), Qt.SortOrder
        section = max(self.currentIndex().column(), 0)
        if header.sortIndicatorSection() != section:
            header.setSortIndicator(section, order.AscendingOrder)
        elif header.sortIndicatorOrder() is order.AscendingOrder:
            header.setSortIndicator(section, order.DescendingOrder)
        else:
            header.setSortIndicator(-1, order.AscendingOrder)

    def _follow_sort(self, section: int) -> None:
        self.horizontalHeader().setSortIndicatorShown(section >= 0)

    def _share_width(self) -> None:
        """Share the width among the columns, never exceeding it while they can fit.
        Otherwise the two scroll bars could call each other up and away for ever.
        """
        weights = [col.width for col in self._rows.columns]
        room, total = self.viewport().width(), sum(weights)
        for place in sorted(range(len(weights)), key=weights.__getitem__):
            width = max(self.narrowest, int(room * weights[place] / total))
            self.setColumnWidth(place, width)
            room, total = room - width, max(total - weights[place], 1e-9)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Rows grow to show their text. A long table measures only `whole` columns in view."""
        if not self.isVisible():
            return
        model, rows = self._rows, self.verticalHeader()
        is_short = len(model.shown) <= _FEW_ROWS
        measured = {
            section: col.title in self.whole or bool(self.most_rows)
            for section, col in enumerate(model.columns)
            if is_short or col.title in self.whole
        }
        in_view = max(self.most_rows, self.height() // rows.defaultSectionSize() + 2)
        first, most = (0, _FEW_ROWS) if is_short else (max(self.rowAt(0), 0), in_view)
        for row in range(first, min(len(model.shown), first + most) if measured else 0):
            heights = (
                height_for(
                    model.cell_at(model.index(row, section)),
                    self.columnWidth(section),
                    whole_detail=whole_detail,
                )
                for section, whole_detail in measured.items()
            )
            rows.resizeSection(row, max(rows.defaultSectionSize(), *heights))
        if self.most_rows:
            self._fit_height()

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        super().scrollTo(index, hint)
        super().scrollTo(index, hint)  # The rows that came into view above it may have grown.

    def _fit_height(self) -> None:
        total, policy = len(self._rows.shown), Qt.ScrollBarPolicy
        scrolls = total > self.most_rows
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if scrolls else policy.ScrollBarAlwaysOff
        )
        body = sum(map(self.rowHeight, range(min(total, self.most_rows)))) or _HEIGHT_WHEN_EMPTY
        self.setFixedHeight(body + self.horizontalHeader().sizeHint().height() + 3)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_rows()  # Only within the window is the header styled, and its height known.

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Of the viewport, so a scroll bar that comes or goes counts too."""
        self._share_width()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif index.isValid() and self.state() != self.State.EditingState:
            if self._rows.key_at(index.row(), index.column()):
                self.edit(index)
            self.opened.emit(index)
