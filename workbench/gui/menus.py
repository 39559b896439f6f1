"""The menu bar and its shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench import __version__
from workbench.base.paths import licence_notice
from workbench.gui.dialogs.form import tell
from workbench.gui.widgets.help import glossary
from workbench.gui.window import MainWindow

_Keys = QKeySequence.StandardKey
_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._when_open: list[QAction] = []
        self._when_editable: list[QAction] = []
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        edit = bar.addMenu("&Edit")
        self.undo = self._add(edit, "&Undo", lambda: window.turn_back(undo=True), _Keys.Undo)
        self.redo = self._add(edit, "&Redo", lambda: window.turn_back(undo=False), _Keys.Redo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))
        window.project_changed.connect(self._update)
        self._update()

    def _add(
        self,
        menu: QMenu,
        label: str,
        act: Callable[[], object],
        keys: str | QKeySequence.StandardKey = "",
    ) -> QAction:
        action = menu.addAction(label)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
        return action

    def _file(self, menu: QMenu) -> None:
        window = self._window
        self._add(menu, "&New project…", window.ask_new, _Keys.New)
        self._add(menu, "&Open a project…", window.ask_open, _Keys.Open)
        self._add(menu, "&Verify a pack…", window.ask_verify, "Ctrl+Shift+O")
        menu.addSeparator()
        self._when_editable += [
            self._add(menu, "&Import evidence…", window.ask_import, "Ctrl+I"),
            self._add(menu, "&Export…", window.ask_export, "Ctrl+E"),
            self._add(menu, "Save a &working file…", self._save_output),
        ]
        menu.addSeparator()
        self._when_open += [
            self._add(menu, "Start a new &round…", self._start_round),
            self._add(menu, "Co&mpare with…", self.compare),
        ]
        menu.addSeparator()
        self._add(menu, "&Secrets…", lambda: window.once_loaded(self._manage_secrets))
        menu.addSeparator()
        self._when_open.append(self._add(menu, "&Close", window.show_start, "Ctrl+W"))
        self._add(menu, "&Quit", window.close, "Ctrl+Q")

    def _save_output(self) -> None:
        from workbench.gui.dialogs.working_files import save_output

        if self._window.context:
            save_output(self._window, self._window.context)

    def _start_round(self) -> None:
        from workbench.gui.dialogs.rounds import new_round

        if self._window.context:
            new_round(self._window, self._window.context)

    def compare(self) -> None:
        from workbench.gui.dialogs.rounds import choose_other

        if self._window.context:
            choose_other(self._window, self._window.context)

    def _manage_secrets(self) -> None:
        from workbench.gui.dialogs.secrets import SecretsDialog

        SecretsDialog(self._window).inform()

    def _view(self, menu: QMenu) -> None:
        window = self._window
        self._when_open += [
            self._add(menu, "&Next step", lambda: window.step_by(1), "Ctrl+PgDown"),
            self._add(menu, "&Previous step", lambda: window.step_by(-1), "Ctrl+PgUp"),
            self._add(menu, "&Filter the table", window.focus_filter, _Keys.Find),
            self._add(menu, "Show or hide the f&indings", window.toggle_findings, "F9"),
        ]
        for number in range(1, 10):
            jump = QAction(f"Step {number}", window, shortcut=QKeySequence(f"Ctrl+{number}"))
            jump.triggered.connect(lambda _=False, place=number - 1: window.step_to(place))
            window.addAction(jump)
        menu.addSeparator()
        themes = QActionGroup(menu)
        for choice, label in _THEMES.items():
            action = self._add(menu, label, partial(window.choose_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == window.preferences.text("theme", "system"))
            themes.addAction(action)

    def _help(self, menu: QMenu) -> None:
        window = self._window
        entries = sorted(f"{entry['term']}\n{entry['text']}" for entry in glossary().values())
        terms = "\n\n".join(entries)
        about = (
            f"Version {__version__}. It uses Qt through PySide6 under the LGPL, the Noto fonts "
            "under the Open Font License, and the Lucide icons under the ISC licence."
        )
        self._add(menu, "&Terms", lambda: tell(window, "Terms", terms), "F1")
        self._add(menu, "Save the &practice files…", lambda: window.once_loaded(self._practise))
        if notice := licence_notice():
            address = QUrl.fromLocalFile(notice)
            self._add(menu, "Third-party &licences", lambda: QDesktopServices.openUrl(address))
        self._add(menu, "&About", lambda: tell(window, "Qualification Workbench", about))

    def _practise(self) -> None:
        from workbench.gui.dialogs.practice_files import save_practice_files

        save_practice_files(self._window, self._window.preferences)

    def _update(self) -> None:
        context = self._window.context
        editable = context is not None and not context.read_only
        for action in self._when_open:
            action.setEnabled(context is not None)
        for action in self._when_editable:
            action.setEnabled(editable)
        session = context.session if context and editable else None
        undoable, redoable = (session.undoable, session.redoable) if session else (None, None)
        for action, verb, change in (self.undo, "&Undo", undoable), (self.redo, "&Redo", redoable):
            action.setText(f"{verb}: {change.label.replace('&', '&&')}" if change else verb)
            # Undo stays on with nothing to undo, since what is being typed may not be saved yet.
            action.setEnabled(bool(change) or (editable and action is self.undo))
