"""The table of every page: sort, filter, edit many rows at once, copy and paste."""

from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Generic

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QPushButton, QSizePolicy, QWidget

from workbench.base.errors import Refusal
from workbench.base.formatting import count, shorten
from workbench.base.progress import Progress
from workbench.document.blocks import cell
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import ROWS_MOVED, Context
from workbench.gui.edit_worker import Declined, follow
from workbench.gui.tasks import AFTER_PAINTING_MS, DebouncedTask
from workbench.gui.widgets import values
from workbench.gui.widgets.basic import Holder, Text, button, column, named, row
from workbench.gui.widgets.table.clipboard import as_copied, copied_rows
from workbench.gui.widgets.table.delegate import CellDelegate, typed_in
from workbench.gui.widgets.table.model import R, RowsModel, TableColumn
from workbench.gui.widgets.table.view import RowsView
from workbench.model.keys import Key, slot_at

_FEW_ROWS = 20
_READ_AT_ONCE = 300
Contents = tuple[Sequence[R], Sequence[TableColumn[R]]]


class RowTable(Holder, Generic[R]):
    activated = Signal(object, int)
    """A row and its column, on Enter or a double click in a cell that cannot be edited."""
    selection_changed = Signal()

    def __init__(
        self,
        context: Context,
        name: str,
        columns: Sequence[TableColumn[R]],
        identify: Callable[[R], str] | None = None,
        *,
        empty: str = "",
        row_height: int = 44,
        fit_rows: int = 0,
    ) -> None:
        """Without `identify`, a row's id is its position.

        With `fit_rows`, the table is as tall as its rows, up to so many, and has no filter.
        """
        super().__init__()
        self.context = context
        self._name = name
        self._empty = empty
        self._fit_rows = fit_rows
        self.mark = ""
        """A warning, such as RAW, that is copied as a last row under whatever is copied."""
        self._actions: list[tuple[QPushButton, Callable[[list[R]], bool]]] = []
        self.model = RowsModel(columns, identify)
        self.model.setParent(self)
        self.model.editable = not context.read_only
        self._items = 0
        """How many things the rows stand for, where one row sums up many."""
        self._to_select: Collection[str] = ()
        self._preparing = DebouncedTask(self)
        self._preparing.succeeded.connect(self._prepared)
        self._arranging = DebouncedTask(self, AFTER_PAINTING_MS)
        self._arranging.succeeded.connect(self._show)
        self._copying = DebouncedTask(self)
        self._copying.succeeded.connect(self._copy_ready)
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
        self._count = Text(role="small", wrap=False)
        self._count.hide()
        self.bar = row(None, self._count, self._widen, self.filter, gap=6)
        self.setLayout(column(self.bar, self.view, self.error, gap=6))
        if fit_rows:
            self.filter.hide()
            self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setFocusProxy(self.view)
        context.flushing.connect(self._finish_editing)

    def _make_view(self, row_height: int) -> RowsView:
        view = named(RowsView(self.model, row_height), self._name)
        view.most_rows = self._fit_rows
        view.setItemDelegate(self._delegate)
        view.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        view.opened.connect(self._activate)
        view.selectionModel().selectionChanged.connect(self._selection_changed)
        view.add_command("Copy", QKeySequence.StandardKey.Copy, self.copy)
        view.add_command("Copy the whole table", "Ctrl+Shift+C", lambda: self.copy(whole=True))
        view.add_command("Sort by this column", "Ctrl+Shift+S", view.sort_by_current)
        if any(col.key for col in self.model.columns) and self.model.editable:
            view.add_command("Paste", QKeySequence.StandardKey.Paste, self.paste)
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
        """Add a button that acts on the selected rows, enabled while `when` holds of them.

        A refusal shows under the table, so `act` must return any change that it queues.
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

    def add_button(self, label: str, act: Callable[[], object], *, edits: bool = True) -> None:
        """Add a button that needs no selection."""
        self.add_action(label, lambda _: act(), lambda _: True, edits=edits)

    def _act(self, act: Callable[[list[R]], object]) -> None:
        self._finish_editing()
        if not self._delegate.draft:
            self.error.show_text("")
        follow(self, lambda: act(self.selected()), None, self._show_refusal)

    def _show_refusal(self, refusal: Refusal) -> None:
        if not isinstance(refusal, Declined):
            self.error.show_text(values.explain(refusal))

    def _act_and_advance(self, made: QPushButton) -> None:
        places = self.view.selected_places()
        if not made.isHidden():
            made.click()
        if places and places[-1] + 1 < len(self.model.shown):
            self.select([self.model.shown_ids[places[-1] + 1]])

    def present(self, rows: Sequence[R], columns: Sequence[TableColumn[R]] | None = None) -> None:
        self.model.take(rows, columns)
        self._rearrange()
        if self._arranging.is_busy:
            self._show(self.model.as_before())

    def prepare(self, items: int, contents: Callable[[], Contents[R]]) -> None:
        """Present rows and columns that are worked out from so many items, on any thread."""
        self._items = items
        self._preparing.work_out(contents, at_once=items <= _READ_AT_ONCE)
        if self._preparing.is_busy and not self.model.every:
            self._placeholder.show_text("Working…")

    def _prepared(self, contents: Contents[R]) -> None:
        self.present(*contents)
        if ids := self._to_select:
            self._to_select = ()
            self._rearrange(at_once=True)
            self.select(ids)

    @property
    def is_busy(self) -> bool:
        """Many rows are prepared, filtered, sorted and copied in the background."""
        return any(task.is_busy for task in (self._preparing, self._arranging, self._copying))

    def _rearrange(self, *, at_once: bool = False) -> None:
        model = self.model
        is_short = max(len(model.every), self._items) <= _READ_AT_ONCE
        if at_once or is_short or not model.reads_every_row:
            self._arranging.stop()
            self._show(model.arranging()(Progress()))
        else:
            self._arranging.start(model.arranging())
            self._count.show_text("Working…")

    def _show(self, places: Sequence[int]) -> None:
        model, current, editor = self.model, self.view.currentIndex(), self._editor
        key = model.key_at(current.row(), current.column()) if editor else None
        typed, had_focus = typed_in(editor), editor is not None and editor.hasFocus()
        if self.view.show_rows(places):
            if had_focus:
                self.view.setFocus()
            # The rows moved, and Qt has thrown the open editor away.
            if key and typed is not None:
                self._delegate.draft = (key, typed)
                self._resume_editing()
        why_empty = "No row matches." if model.every else self._empty
        if self._preparing.is_busy:
            why_empty = "Working…"
        self._placeholder.show_text("" if model.shown else why_empty)
        if not self._arranging.is_busy:
            self._count.show_text(self._how_many())
        self._widen.setHidden(model.only is None)
        self._widen.setText(f"Show all {len(model.every):,}")
        self._selection_changed()

    def _how_many(self) -> str:
        shown, every = len(self.model.shown), len(self.model.every)
        if self.model.words:
            return f"{shown:,} of {every:,}"
        return count(shown, "row") if shown > max(_FEW_ROWS, self._fit_rows) else ""

    def _filter(self, text: str) -> None:
        self.model.words = text.casefold().split()
        self._rearrange()

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        is_descending = order is Qt.SortOrder.DescendingOrder
        self.model.order = (section, is_descending) if section >= 0 else None
        self._rearrange()

    def narrow_to(self, ids: Collection[str] | None) -> None:
        self.model.only = None if ids is None else set(ids)
        self.filter.clear()
        self._rearrange(at_once=True)

    def selected(self) -> list[R]:
        return [self.model.shown[place] for place in self.view.selected_places()]

    def select(self, ids: Collection[str]) -> None:
        if self._preparing.is_busy:
            self._to_select = ids
        elif self.view.select_ids(ids):
            self.view.scrollTo(self.view.currentIndex())

    def _selection_changed(self) -> None:
        chosen = self.selected()
        for made, when in self._actions:
            made.setEnabled(when(chosen))
        self.selection_changed.emit()

    def _activate(self, index: QModelIndex) -> None:
        if index.isValid() and not self.model.key_at(index.row(), index.column()):
            self.activated.emit(self.model.shown[index.row()], index.column())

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

    def _keep_draft(self, key: Key, text: str) -> None:
        self._delegate.draft = (key, text)
        self.context.unsaved_changed.emit()
        QTimer.singleShot(0, self, self._resume_editing)

    def forget_place(self) -> None:
        """Drop the selection when ids come to mean other rows. Typing is kept, for no cell."""
        editor, draft = self._editor, self._delegate.draft
        typed = typed_in(editor) or (draft[1] if draft else "")
        if editor:
            self._delegate.closeEditor.emit(editor)
        self.view.clearSelection()
        if typed:
            self.error.show_text(f"‘{shorten(typed, 200)}’: {ROWS_MOVED}")
            self._keep_draft((), typed)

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
            self._delegate.closeEditor.emit(editor)

    def _commit(self, place: int, section: int, text: str) -> None:
        """An edit in one of several selected rows is made in all of them."""
        chosen, key = self.view.selected_places(), self.model.key_at(place, section)
        places = chosen if place in chosen else [place]
        cells = [(self.model.key_at(each, section), section, text) for each in places]
        item = self.model.shown[place]

        def keep() -> None:
            # If the row has gone or moved, its key may now be another row's.
            self._keep_draft(key if key and item in self.model.every else (), text)

        self.apply(cells, keep)

    def apply(
        self,
        cells: Sequence[tuple[Key | None, int, str]],
        if_refused: Callable[[], object] = lambda: None,
    ) -> None:
        """Set each key from its text: all of them, or where one is wrong, none."""
        about = ""

        def edit() -> object:
            nonlocal about
            changes = {}
            for key, section, text in cells:
                if key:
                    about = f"{self.model.columns[section].title} ‘{shorten(text, 200)}’: "
                    changes[key] = values.from_text(slot_at(key), text)
            about = about if len(changes) == 1 else ""
            self.drop_draft()
            return self.context.edit(self._name, changes)

        def refused(refusal: Refusal) -> None:
            if not isinstance(refusal, Declined):
                self.error.show_text(about + values.explain(refusal))
                if_refused()

        follow(self, edit, None, refused)

    def copy(self, whole: bool = False) -> None:
        if self._arranging.is_busy:
            self._rearrange(at_once=True)
        columns = [col for col in self.model.columns if not col.picture]
        titles = [[col.title for col in columns]] if whole else []
        items = self.model.shown if whole else self.selected()
        mark = [[self.mark]] if self.mark else []

        def read(progress: Progress) -> str:
            tracked = progress.track("Copying", items)
            rows = ([_copied(col, item) for col in columns] for item in tracked)
            return as_copied(chain(titles, rows, mark))

        if len(items) <= _READ_AT_ONCE:
            self._copying.stop()
            self._copy_ready(read(Progress()))
        else:
            self._copying.start(read)
            self._count.show_text("Copying…")

    def _copy_ready(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._count.show_text(self._how_many())

    def pasted(self, *, blanks: bool = False) -> list[list[str]]:
        try:
            return [line for line in copied_rows() if blanks or any(line)]
        except Refusal as refusal:
            self.error.show_text(str(refusal))
            return []

    def places_for(self, rows: int) -> Sequence[int]:
        """The selected rows if they are as many, else those from the first of them on."""
        chosen, current = self.view.selected_places(), self.view.currentIndex()
        if len(chosen) == rows or not current.isValid():
            return chosen
        return range(chosen[0] if chosen else current.row(), len(self.model.shown))[:rows]

    def paste(self) -> None:
        """Paste from the current column on. One value fills that column of every selected row."""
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
        cells = []
        for place, line in zip(places, grid, strict=True):
            for section, text in enumerate(line, start=left):
                cells.append((model.key_at(place, section), section, text))
        self.apply(cells)


def _copied(col: TableColumn[R], item: R) -> str:
    """An editable cell's value alone, and never its prompt, so that it can be pasted back."""
    shown = cell(col.read(item))
    if not col.key:
        return str(shown)
    return "" if shown.tone is Tone.INFO else shown.text
