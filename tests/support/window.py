"""Drives the real window as a person does: by clicks and keys, finding things by their names."""

from contextlib import ExitStack

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTabBar,
    QTableView,
    QWidget,
)

from support.jobs import jobs_in_this_process
from workbench.gui.context import ProjectContext
from workbench.gui.menus import Menus
from workbench.gui.tasks import DebouncedTask, ProgressDialog, stop_all_tasks
from workbench.gui.widgets.basic import Card
from workbench.gui.widgets.picture import Picture
from workbench.gui.widgets.table.row_table import RowTable
from workbench.gui.window import MainWindow

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 180_000


class User:
    """Use it as a context manager, or call `quit`."""

    def __init__(self, qtbot, *, real_children=False):
        self._patches = ExitStack()
        if not real_children:
            self._patches.enter_context(jobs_in_this_process())
        self.qtbot = qtbot
        self.window = MainWindow()
        self.menus = Menus(self.window)
        self.window.resize(1366, 730)
        self.window.show()
        qtbot.waitExposed(self.window)
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.quit()

    def quit(self):
        self.window.close()
        stop_all_tasks(wait_for_readers=True)
        self._patches.close()
        self.window.deleteLater()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def assessment(self):
        return self.window.context.assessment

    @property
    def page(self):
        return self.window.workspace.page

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def front(self):
        return self.dialog or self.window

    def settle(self):
        """Wait out any progress dialog, queued change and picture that is being decoded."""
        for _ in range(3):
            QApplication.processEvents()
            self.qtbot.waitUntil(lambda: not self._is_busy(), timeout=PATIENCE_MS)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not self.front.isActiveWindow():
            self.front.activateWindow()
            QApplication.processEvents()

    def _is_busy(self):
        context = self.window.context
        return (
            isinstance(self.dialog, ProgressDialog)
            or (self.window.workspace and self.window.workspace.is_opening)
            or (isinstance(context, ProjectContext) and context.worker.is_busy)
            or (hasattr(self.dialog, "looking") and self.dialog.looking.is_busy)
            or (self.window.workspace and hasattr(self.page, "draft") and self.page.draft.is_busy)
            or self._is_loading()
        )

    def _is_loading(self):
        def any_busy(kind):
            return any(part.is_busy for part in self.window.findChildren(kind))

        # Each search goes through the whole window, and mostly the first one is enough.
        return any_busy(DebouncedTask) and (any_busy(RowTable) or any_busy(Picture))

    def edit(self, label, changes):
        """Change the project behind the scenes, as another part of the window would."""
        change = self.window.context.change_unasked(lambda session: session.edit(label, changes))
        self.settle()
        change.future.result()

    def wait_for(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        QApplication.processEvents()  # Qt shows new widgets on its next turn.

    def find(self, name, *kinds):
        """The one widget in view with this label or accessible name; else one that starts so."""
        seen = [
            w for w in self.front.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible()
        ]

        def names(widget):
            label = widget.text() if isinstance(widget, QAbstractButton) else ""
            return [widget.accessibleName(), label.replace("&", "").strip().rstrip("…")]

        found = [w for w in seen if name in names(w)]
        found = found or [w for w in seen if any(text.startswith(name) for text in names(w))]
        assert found, f"nothing called {name!r} is in view among {[names(w) for w in seen]}"
        parent = found[0].parentWidget()
        while parent:
            if isinstance(parent, QScrollArea):
                parent.ensureWidgetVisible(found[0])
            parent = parent.parentWidget()
        return found[0]

    def click(self, name):
        widget = self.find(name, QAbstractButton, Card)
        assert widget.isEnabled(), f"{name!r} is disabled"
        spot = widget.rect().center()
        if isinstance(widget, QCheckBox):
            spot.setX(8)
        QTest.mouseClick(widget, LEFT, pos=spot)
        self.settle()

    def type(self, name, text):
        """Replace what the field holds, then move on with Tab."""
        editor = self.find(name, QLineEdit, QPlainTextEdit)
        editor.setFocus()
        QTest.keySequence(editor, QKeySequence.StandardKey.SelectAll)
        QTest.keyClick(editor, Qt.Key.Key_Delete)
        if text.isascii() and text.isprintable() and len(text) < 200:
            QTest.keyClicks(editor, text)
        else:
            QApplication.clipboard().setText(text)
            QTest.keySequence(editor, QKeySequence.StandardKey.Paste)
        if isinstance(editor, QLineEdit) and editor.completer():
            editor.completer().popup().hide()
        QTest.keyClick(editor, Qt.Key.Key_Tab)
        self.settle()
        return editor

    def choose(self, name, start):
        combo = self.find(name, QComboBox)
        labels = [combo.itemText(place) for place in range(combo.count())]
        wanted = next((n for n, label in enumerate(labels) if label.startswith(start)), None)
        assert wanted is not None and combo.isEnabled(), f"{start!r} is not offered: {labels}"
        while combo.currentIndex() != wanted:
            before = combo.currentIndex()
            QTest.keyClick(combo, Qt.Key.Key_Down if before < wanted else Qt.Key.Key_Up)
            assert combo.currentIndex() != before, f"{name!r} does not move"
        self.settle()

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.front, QKeySequence(keys))
        self.settle()

    def step(self, label):
        steps = self.window.workspace.steps
        (item,) = steps.findItems(label, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(steps.viewport(), LEFT, pos=steps.visualItemRect(item).center())
        self.settle()

    def tab(self, label):
        for bar in self.front.findChildren(QTabBar):
            for place in range(bar.count()):
                if (
                    bar.isVisible()
                    and bar.isTabVisible(place)
                    and bar.tabText(place).startswith(label)
                ):
                    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
                    self.settle()
                    return
        raise AssertionError(f"no tab {label!r} is in view")

    def table(self, name):
        table = self.find(name, QTableView).parentWidget()
        assert isinstance(table, RowTable)
        return table

    def rows(self, name):
        """What a table shows: the text of each cell, with its second line."""
        model = self.table(name).model
        across = range(model.columnCount())
        return [
            [str(model.cell_at(model.index(r, c))) for c in across] for r in range(model.rowCount())
        ]

    def select(self, name, *texts, column=0):
        """Click the first row that holds each text, with Ctrl held after the first."""
        view, rows = self.table(name).view, self.rows(name)
        for number, text in enumerate(texts):
            place = next((n for n, cells in enumerate(rows) if text in " | ".join(cells)), None)
            assert place is not None, f"no row holds {text!r}: {rows}"
            index = view.model().index(place, column)
            view.scrollTo(index)
            held = Qt.KeyboardModifier.ControlModifier if number else Qt.KeyboardModifier.NoModifier
            QTest.mouseClick(view.viewport(), LEFT, held, view.visualRect(index).center())
        view.setFocus()
        self.settle()

    def text(self):
        """All the labels in view."""
        labels = self.front.findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    def pick_path(self, path):
        """Answer the file dialog that is open."""
        entry = self.dialog.findChild(QLineEdit, "fileNameEdit")
        entry.setFocus()
        entry.clear()
        entry.insert(str(path))  # Pasted. Typed, it would select each folder on its way.
        entry.completer().popup().hide()
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def drop(self, *paths, on=None, at=None):
        """Drop files on the window, or `on` a widget: at its middle, or `at` a point of it."""
        on = on or self.window
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        spot, copy = (
            QPointF(on.mapTo(on.window(), at or on.rect().center())),
            Qt.DropAction.CopyAction,
        )
        none = Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(on.window(), QDragEnterEvent(spot, copy, data, LEFT, none))
        QApplication.sendEvent(on.window(), QDropEvent(spot, copy, data, LEFT, none))
        self.settle()

    def new_project(self, folder, name="project"):
        self.click("New project")
        self.type("Project name", name)
        self.type("Keep it in", str(folder))
        self.type("Your name", "Test consultant")
        self.click("Create")
        assert self.dialog is None
        return folder / name

    def open(self, path):
        self.window.open_path(path)
        self.settle()

    def import_(self, *paths):
        self.drop(*paths)
        self.click("Import")
        assert self.dialog is None, self.text()
