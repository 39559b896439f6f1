"""The table of every page: sort, filter, edit many rows at once, copy and paste."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Generic

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QTableView,
    QWidget,
)

from workbench.base.errors import Refusal
from workbench.base.wording import count, shorten
from workbench.document.blocks import cell
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.unsaved import Holder
from workbench.gui.widgets import values
from workbench.gui.widgets.basic import Text, button, column, named, row
from workbench.gui.widgets.clipboard import copied_rows, copy_rows
from workbench.gui.widgets.table_delegate import CellDelegate, typed_in
from workbench.gui.widgets.table_model import Col, R, RowsModel
from workbench.project.keys import Key, slot_at


class RowTable(Holder, Generic[R]):
    activated = Signal(object, int)
    """A row and its column, on Enter or a double click in a cell that cannot be edited."""
    selection_changed = Signal()

    def __init__(
        self,
        context: Context,
        name: str,
        columns: Sequence[Col[R]],
        identify: Callable[[R], str],
        *,
        empty: str = "",
        row_height: int = 44,
        fit_rows: int = 0,
    ) -> None:
        """With `fit_rows`, it is as tall as its rows, up to so many, and has no filter."""
        super().__init__()
        self.context = context
        self._name = name
        self._empty = empty
        self._fit_rows = fit_rows
        self.narrowest = 56
        self._actions: list[tuple[QPushButton, Callable[[list[R]], bool]]] = []
        self.model = RowsModel(columns, identify)
        self.model.setParent(self)
        self.model.editable = not context.read_only
        self._is_committing = False
        self._delegate = CellDelegate(context, self.model, self._commit)
        self._delegate.closeEditor.connect(self._editor_closed)
        self.view = self._make_view(row_height)
        self._placeholder = Text(role="muted")
        self._placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.view.viewport().setLayout(column(self._placeholder, margin=10))
        self.error = Text(role="error").selectable()
        self.error.hide()

        self.filter = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.filter.setAccessibleName(f"Filter {name.lower()}")
        self.filter.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.filter.setFixedWidth(150)
        self.filter.textChanged.connect(self._filter)
        self._widen = button("Show all", lambda: self.narrow_to(None))
        self._widen.hide()
        self.bar = row(None, self._widen, self.filter, gap=6)
        self.setLayout(column(self.bar, self.view, self.error, gap=6))
        if fit_rows:
            self.filter.hide()
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setFocusProxy(self.view)
        context.flushing.connect(self._finish_editing)

    def _make_view(self, row_height: int) -> QTableView:
        view = named(QTableView(showGrid=False), self._name)
        view.setTabKeyNavigation(False)
        view.setModel(self.model)
        view.setItemDelegate(self._delegate)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.verticalHeader().hide()
        view.verticalHeader().setDefaultSectionSize(row_height)
        header = view.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        view.doubleClicked.connect(self._activate)
        view.selectionModel().selectionChanged.connect(self._selection_changed)
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        commands: list[tuple[str, Any, Callable[[], None]]] = [
            ("Copy", QKeySequence.StandardKey.Copy, self.copy),
            ("Copy the whole table", "Ctrl+Shift+C", lambda: self.copy(whole=True)),
            ("Sort by this column", "Ctrl+Shift+S", self._sort_by_current),
        ]
        if any(col.key for col in self.model.columns) and self.model.editable:
            commands.append(("Paste", QKeySequence.StandardKey.Paste, self.paste))
        for label, keys, command in commands:
            action = QAction(label, view, shortcut=QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda _=False, run=command: run())
            view.addAction(action)
        return view

    def add_action(
        self,
        label: str,
        act: Callable[[list[R]], object],
        when: Callable[[list[R]], bool] = bool,
        *,
        edits: bool = True,
        key: str = "",
    ) -> QPushButton:
        """A button that acts on the selected rows, enabled while `when` holds of them.

        Its `key`, pressed in the table, does the same and moves on to the next row.
        """
        made = button(f"{label} ({key})" if key else label, lambda: self._act(act))
        if key:
            shortcut = QShortcut(QKeySequence(key), self.view, lambda: self._act_and_advance(made))
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.bar.insertWidget(len(self._actions), made)
        made.setHidden(edits and bool(self.context.read_only))
        self._actions.append((made, when))
        made.setEnabled(when([]))
        return made

    def _act(self, act: Callable[[list[R]], object]) -> None:
        self._finish_editing()
        if not self._delegate.draft:
            self.error.show_text("")
        try:
            act(self.selected())
        except Refusal as refusal:
            self.error.show_text(values.explain(refusal))

    def _act_and_advance(self, made: QPushButton) -> None:
        places = self._selected_places()
        if not made.isHidden():
            made.click()
        if places and places[-1] + 1 < len(self.model.shown):
            self.select([self.model.identify(self.model.shown[places[-1] + 1])])

    def present(self, rows: Sequence[R], columns: Sequence[Col[R]] | None = None) -> None:
        self.model.every = rows
        self._rearrange(columns)

    def _rearrange(self, columns: Sequence[Col[R]] | None = None) -> None:
        model, scroll = self.model, self.view.verticalScrollBar()
        chosen, position = {model.identify(item) for item in self.selected()}, scroll.value()
        current, editor = self.view.currentIndex(), self._editor
        current_id = model.identify(model.shown[current.row()]) if current.isValid() else None
        key = model.key_at(current.row(), current.column()) if editor else None
        typed, section = typed_in(editor), current.column()
        had_focus = editor is not None and editor.hasFocus()
        if model.rearrange(columns):
            self.select(chosen, scroll=False)
            self._make_current(current_id, section)
            scroll.setValue(position)
            self._share_width()
            if had_focus:
                self.view.setFocus()
            # The rows moved, and Qt has thrown the open editor away.
            if key and typed is not None and not self._is_committing:
                self._delegate.draft = (key, typed)
                self._resume_editing()
        self._placeholder.show_text(
            "" if model.shown else "No row matches." if model.every else self._empty
        )
        self._widen.setHidden(model.only is None)
        self._widen.setText(f"Show all {len(model.every):,}")
        if self._fit_rows:
            rows = min(len(model.shown), self._fit_rows)
            body = rows * self.view.verticalHeader().defaultSectionSize() or 58
            self.view.setFixedHeight(body + self.view.horizontalHeader().sizeHint().height() + 3)
        self._selection_changed()

    def _make_current(self, row_id: str | None, section: int) -> None:
        ids = [] if row_id is None else list(map(self.model.identify, self.model.shown))
        if row_id in ids:
            self.view.selectionModel().setCurrentIndex(
                self.model.index(ids.index(row_id), section),
                QItemSelectionModel.SelectionFlag.NoUpdate,
            )

    def _sort_by_current(self) -> None:
        """Up, down, then as it was: what clicks on the header do."""
        header, order = self.view.horizontalHeader(), Qt.SortOrder
        section = max(self.view.currentIndex().column(), 0)
        if header.sortIndicatorSection() != section:
            header.setSortIndicator(section, order.AscendingOrder)
        elif header.sortIndicatorOrder() is order.AscendingOrder:
            header.setSortIndicator(section, order.DescendingOrder)
        else:
            header.setSortIndicator(-1, order.AscendingOrder)

    def _filter(self, text: str) -> None:
        self.model.words = text.casefold().split()
        self._rearrange()

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        self.view.horizontalHeader().setSortIndicatorShown(section >= 0)
        self.model.order_by(section, order is Qt.SortOrder.DescendingOrder)
        self._rearrange()

    def narrow_to(self, ids: Collection[str] | None) -> None:
        self.model.only = None if ids is None else set(ids)
        self.filter.clear()
        self._rearrange()

    def selected(self) -> list[R]:
        return [self.model.shown[place] for place in self._selected_places()]

    def _selected_places(self) -> list[int]:
        spans = self.view.selectionModel().selection()
        return sorted({p for span in spans.toList() for p in range(span.top(), span.bottom() + 1)})

    def select(self, ids: Collection[str], *, scroll: bool = True) -> None:
        model, wanted = self.model, set(ids)
        places = [place for place, item in enumerate(model.shown) if model.identify(item) in wanted]
        if not places:
            return
        selection = QItemSelection()
        for place in places:
            selection.select(model.index(place, 0), model.index(place, len(model.columns) - 1))
        flag = QItemSelectionModel.SelectionFlag
        self.view.selectionModel().setCurrentIndex(model.index(places[0], 0), flag.NoUpdate)
        self.view.selectionModel().select(selection, flag.ClearAndSelect)
        if scroll:
            self.view.scrollTo(model.index(places[0], 0))

    def _selection_changed(self) -> None:
        chosen = self.selected()
        for made, when in self._actions:
            made.setEnabled(when(chosen))
        self.selection_changed.emit()

    def _activate(self, index: QModelIndex) -> None:
        if index.isValid() and not self.model.key_at(index.row(), index.column()):
            self.activated.emit(self.model.shown[index.row()], index.column())

    def _share_width(self) -> None:
        """Never wider than the view while the columns can fit. Otherwise the two scroll bars
        could call each other up and away for ever.
        """
        weights = [col.width for col in self.model.columns]
        room, total = self.view.viewport().width(), sum(weights)
        for place in sorted(range(len(weights)), key=weights.__getitem__):
            width = max(self.narrowest, int(room * weights[place] / total))
            self.view.setColumnWidth(place, width)
            room, total = room - width, max(total - weights[place], 1e-9)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not isinstance(watched, QTableView):
            self._share_width()
        is_press = event.type() == QEvent.Type.KeyPress and isinstance(watched, QTableView)
        enter = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_press and isinstance(event, QKeyEvent) and event.key() in enter:
            index = self.view.currentIndex()
            if self.view.state() == QAbstractItemView.State.EditingState or not index.isValid():
                return True
            if self.model.key_at(index.row(), index.column()):
                self.view.edit(index)
            self._activate(index)
            return True
        return False

    @property
    def _editor(self) -> QWidget | None:
        return self.view.indexWidget(self.view.currentIndex())

    @property
    def unsaved(self) -> str:
        draft = self._delegate.draft
        return f"{self._name}: {self.error.text() or shorten(draft[1], 200)}" if draft else ""

    def drop_draft(self) -> None:
        self.error.show_text("")
        if self._delegate.draft:
            self._delegate.draft = None
            self.context.unsaved_changed.emit()

    def _editor_closed(self, _editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint is QAbstractItemDelegate.EndEditHint.RevertModelCache:
            self.drop_draft()
        elif self._delegate.draft:
            QTimer.singleShot(0, self, self._resume_editing)

    def _resume_editing(self) -> None:
        index, draft = self.view.currentIndex(), self._delegate.draft
        is_there = draft and index.isValid() and self.view.hasFocus()
        if draft and is_there and self.model.key_at(index.row(), index.column()) == draft[0]:
            self.view.edit(index)
            if isinstance(editor := self._editor, QLineEdit):
                editor.end(False)

    def _finish_editing(self) -> None:
        if editor := self._editor:
            self._delegate.commitData.emit(editor)
        if editor := self._editor:  # Gone already, if the edit moved its row.
            self._delegate.closeEditor.emit(editor)

    def _commit(self, place: int, section: int, text: str) -> None:
        """An edit in one of several selected rows is made in all of them."""
        chosen, key = self._selected_places(), self.model.key_at(place, section)
        places = chosen if place in chosen else [place]
        self._is_committing = True
        try:
            self.apply([(self.model.key_at(each, section), section, text) for each in places])
        finally:
            self._is_committing = False
        if key and self.error.text():
            self._delegate.draft = (key, text)
            self.context.unsaved_changed.emit()

    def apply(self, cells: Sequence[tuple[Key | None, int, str]]) -> None:
        """Set each key from its text: all of them, or where one is wrong, none."""
        changes = {}
        about = ""
        try:
            for key, section, text in cells:
                if key:
                    about = f"{self.model.columns[section].title} ‘{shorten(text, 200)}’: "
                    changes[key] = values.from_text(slot_at(key), text)
            about = about if len(changes) == 1 else ""
            self.context.edit(self._name, changes)
        except Refusal as refusal:
            self.error.show_text(about + values.explain(refusal))
        else:
            self.drop_draft()

    def copy(self, whole: bool = False) -> None:
        columns = [col for col in self.model.columns if not col.picture]
        rows = [[col.title for col in columns]] if whole else []
        for item in self.model.shown if whole else self.selected():
            rows.append([_copied(col, item) for col in columns])
        copy_rows(rows)

    def pasted(self, *, blanks: bool = False) -> list[list[str]]:
        try:
            return [line for line in copied_rows() if blanks or any(line)]
        except Refusal as refusal:
            self.error.show_text(str(refusal))
            return []

    def places_for(self, rows: int) -> Sequence[int]:
        """The selected rows if they are as many, else those from the first of them on."""
        chosen, current = self._selected_places(), self.view.currentIndex()
        if len(chosen) == rows or not current.isValid():
            return chosen
        return range(chosen[0] if chosen else current.row(), len(self.model.shown))[:rows]

    def paste(self) -> None:
        """From the current column on. One value goes into that column of every selected row."""
        grid, start, model = self.pasted(blanks=True), self.view.currentIndex(), self.model
        if not grid or not start.isValid():
            return
        if len(grid) == 1 == len(grid[0]):
            self._commit(start.row(), start.column(), grid[0][0])
            return
        places, across = self.places_for(len(grid)), max(map(len, grid))
        left = 0 if across == len(model.columns) else start.column()
        if len(grid) > len(places) or left + across > len(model.columns):
            size = f"{count(len(grid), 'row')} of {count(across, 'column')}"
            self.error.show_text(f"There is no room here for {size}. Nothing was pasted.")
            return
        self.apply(
            [
                (model.key_at(place, section), section, text)
                for place, line in zip(places, grid, strict=True)
                for section, text in enumerate(line, start=left)
            ]
        )


def _copied(col: Col[R], item: R) -> str:
    """An editable cell's value alone, and never its prompt, so that it can be pasted back."""
    shown = cell(col.read(item))
    if not col.key:
        return str(shown)
    return "" if shown.tone is Tone.INFO else shown.text
