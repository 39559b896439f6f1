"""The main window: the start page, or one open project or pack.

The start page shows before the rules are loaded, so whatever needs them is imported where used.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow

from workbench.base.file_names import unused
from workbench.base.paths import user_data
from workbench.base.progress import Progress
from workbench.gui import theme
from workbench.gui.dialogs.files import ask_pack, ask_paths
from workbench.gui.dialogs.form import attempt, tell
from workbench.gui.dialogs.unsaved import once_saved
from workbench.gui.preferences import Preferences
from workbench.gui.preloading import import_everything, is_everything_imported, warm_up_widgets
from workbench.gui.start_page import start_page
from workbench.gui.tasks import Task, is_any_running, run_task, stop_all_tasks
from workbench.gui.turns import in_next_turn
from workbench.gui.widgets.basic import unsaved_in
from workbench.jobs.runner import run_job

if TYPE_CHECKING:
    from workbench.actions.session import Session, UndoStep
    from workbench.gui.context import Context
    from workbench.gui.workspace import Workspace

_TITLE = "Qualification Workbench"
_OPENING = "Opening the project"
_FIRST_SIZE = QSize(1400, 860)
_FRAME = QSize(40, 60)
_RETRY_THEME_MS = 300
_AFTER_FIRST_PAINT_MS = 100


def _local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class MainWindow(QMainWindow):
    project_changed = Signal()
    """Another project or pack is open, or none, or the open one has changed."""
    busy_changed = Signal()
    """The edit worker has started, or has nothing left to do."""
    first_loaded = Signal()
    """A project or a pack has been read while none is open, and has no page yet."""
    closed = Signal(object)
    """A workspace has been replaced, and its context is closed."""

    def __init__(self) -> None:
        self.preferences = Preferences()
        theme.load_fonts()
        super().__init__()
        theme.apply_theme(self, self.preferences.text("theme", "system"))
        self.context: Context | None = None
        self.workspace: Workspace | None = None
        self._works_ahead = False
        self.setAcceptDrops(True)
        self._is_placed = self.restoreGeometry(self.preferences.state("geometry"))
        self._theme_timer = QTimer(self, singleShot=True, interval=_RETRY_THEME_MS)
        self._theme_timer.timeout.connect(self._follow_theme)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._lay_out()

    def show_on_screen(self) -> None:
        """The frame is not known before the window shows, so a small screen is filled instead."""
        if not self._is_placed:
            self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def work_ahead(self) -> None:
        """Use idle time to import the rules, and to build each project's pages."""
        self._works_ahead = True
        QTimer.singleShot(_AFTER_FIRST_PAINT_MS, self, self._preload)

    def _preload(self) -> None:
        task = Task(import_everything, only_reads=True)
        task.succeeded.connect(lambda: warm_up_widgets(self.preferences))
        task.start()

    def _lay_out(self, page: str = "") -> None:
        if self.context:
            from workbench.gui.workspace import Workspace

            self.workspace = Workspace(self.context, page)
            self.setCentralWidget(self.workspace)
            if self._works_ahead:
                self.workspace.build_pages_ahead()
        else:
            self.workspace = None
            start = start_page(
                self.preferences.recent(),
                new=self.ask_new,
                browse=self.ask_open,
                verify=self.ask_verify,
                open_path=self.open_path,
                open_sample=self.open_sample,
            )
            self.setCentralWidget(start)
        self._follow_project()

    def _follow_project(self) -> None:
        name = self.context.sprint.identified["workflow_name"] if self.context else ""
        self.setWindowTitle(f"{name[:80]} – {_TITLE}" if name else _TITLE)
        self.project_changed.emit()

    def choose_theme(self, choice: str) -> None:
        self.preferences.put("theme", choice)
        self._follow_theme()
        if self.workspace and self._theme_timer.isActive():
            self.workspace.status.setText("The colours will change once the work in hand is done.")

    def _follow_theme(self) -> None:
        """New colours make every page anew, so they wait for whatever depends on a page."""
        workspace = self.workspace
        if self._is_in_use():
            self._theme_timer.start()
        elif theme.apply_theme(self, self.preferences.text("theme", "system")):
            self._remember()
            tab = workspace.page.tabs.currentIndex() if workspace else 0
            self._lay_out(workspace.topic if workspace else "")
            if self.workspace:
                self.workspace.page.tabs.setCurrentIndex(tab)

    def _is_in_use(self) -> bool:
        if is_any_running() or QApplication.activeModalWidget() or unsaved_in(self):
            return True
        if self.context:
            self.context.flush()
        return bool(unsaved_in(self))

    def once_loaded(self, act: Callable[[], object]) -> None:
        """Act once the rules are imported. The first time, that would freeze the window."""
        if is_everything_imported():
            act()
        else:
            run_task(self, "Starting", import_everything, lambda _: act())

    def _once_saved(self, leave: Callable[[], object]) -> None:
        once_saved(self, self.context, leave)

    def _once_closed(self, load: Callable[[], object]) -> None:
        """Close what is open first, since two large projects would take twice the memory."""

        def close_and_load() -> None:
            if self.context:
                self.show_context(None)
                in_next_turn(self, load)
            else:
                load()

        self._once_saved(close_and_load)

    def show_context(self, context: Context | None, page: str = "") -> None:
        if self.context is None:
            self.first_loaded.emit()
        left = self.workspace
        self._leave()
        self.context = context
        if context:
            context.changed.connect(self._follow_project)
            context.worker.started.connect(self.busy_changed)
            context.worker.drained.connect(self.busy_changed)
            context.import_wanted.connect(self.ask_import)
            context.round_started.connect(self._open_round, Qt.ConnectionType.QueuedConnection)
            context.reopen_wanted.connect(self._reopen, Qt.ConnectionType.QueuedConnection)
        self._lay_out(page)
        if left:
            self.closed.emit(left)
        self._remember()

    def show_start(self) -> None:
        self._once_saved(lambda: self.show_context(None))

    def _remember(self) -> None:
        context, workspace = self.context, self.workspace
        if context and workspace:
            from workbench.gui.context import ProjectContext

            context.flush()
            self.preferences.put("panes", workspace.saveState())
            if isinstance(context, ProjectContext):
                self.preferences.remember(
                    context.session.folder.path, context.assessment, workspace.topic
                )

    def _leave(self) -> None:
        if self.context:
            self._remember()
            stop_all_tasks()
            self.context.close()
            self.context = None

    def open_session(self, session: Session) -> None:
        from workbench.actions.exporting.retention import retention_warnings
        from workbench.gui.context import ProjectContext

        path = str(session.folder.path)
        page = next((entry.page for entry in self.preferences.recent() if entry.path == path), "")
        if not session.project.synthetic:  # Or one customer's pack is offered another's folder.
            self.preferences.put("saving_folder", str(session.folder.path.parent))
        self.show_context(ProjectContext(session, self.preferences), page)
        if notices := [*filter(None, [session.notice]), *retention_warnings(session)]:
            tell(self, "About this project", "\n\n".join(notices))

    def _open_round(self, session: Session, then: Callable[[QMainWindow, Context], None]) -> None:
        self.open_session(session)
        if self.context:
            then(self, self.context)

    def _reopen(self) -> None:
        if self.context:
            path = self.context.session.folder.path
            self.show_context(None)
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        self.once_loaded(lambda: self._open(path.absolute()))

    def _open(self, path: Path) -> None:
        from workbench.actions.session import Session
        from workbench.gui.context import ProjectContext
        from workbench.storage.project_folder import PROJECT_FILE, ProjectFolder

        path = path.parent if path.name == PROJECT_FILE else path
        if isinstance(self.context, ProjectContext) and self.context.session.folder.path == path:
            return
        if _is_pack(path):
            self._review(path)
            return
        if not path.exists():
            self.preferences.forget(path)

        def load(_: Progress) -> Session:
            session = Session.open(path)
            session.assessment.inputs_digest  # noqa: B018  Slow the first time, so not left to the window.
            return session

        def check(_: Progress) -> None:
            ProjectFolder(path).refuse_unless_readable()

        def open_instead(_: None) -> None:
            self._once_closed(lambda: run_task(self, _OPENING, load, self.open_session))

        run_task(self, _OPENING, check, open_instead)  # A wrong folder must close nothing.

    def _review(self, path: Path) -> None:
        from workbench.gui.review import check_report, review_pack

        if path.suffix.lower() == ".pdf":
            check_report(self, self.preferences, path, self.context)
        else:
            self._once_closed(lambda: review_pack(self, self.preferences, path, self.show_context))

    def open_sample(self, name: str) -> None:
        """Each opening makes a fresh copy, so that a sample can be changed freely."""
        path = unused(user_data() / "samples" / name)

        def make(progress: Progress) -> Session:
            import_everything(progress)
            from workbench.actions.session import Session
            from workbench.samples.build import create_sample

            run_job(partial(create_sample, name, path), progress)
            return Session.open(path)

        run_task(self, "Making a copy of the sample", make, self.open_session)

    def ask_new(self) -> None:
        self.once_loaded(lambda: self._once_saved(lambda: self._new(self.open_session)))

    def _new(self, made: Callable[[Session], object]) -> None:
        from workbench.gui.dialogs.project import new_project

        new_project(self, self.preferences, made)

    def ask_open(self) -> None:
        ask_paths(
            self, self.preferences, "Choose a project's folder", lambda p: self.open_path(p[0])
        )

    def ask_verify(self) -> None:
        self.once_loaded(lambda: ask_pack(self, self.preferences, "Choose a pack", self._review))

    def ask_import(self) -> None:
        from workbench.gui.dialogs.importing import choose_evidence

        if self.context:
            choose_evidence(self, self.context)

    def ask_export(self) -> None:
        from workbench.gui.pages.report.page import ReportPage
        from workbench.rules.finding import Topic

        if self.workspace:
            self.workspace.go_to(Topic.REPORT)
            if isinstance(self.workspace.page, ReportPage):
                self.workspace.page.ask_where()

    def step_by(self, steps: int) -> None:
        if self.workspace:
            self.workspace.step_by(steps)

    def toggle_findings(self) -> None:
        if self.workspace:
            self.workspace.toggle_findings()

    def step_to(self, place: int) -> None:
        if self.workspace and place < len(self.workspace.topics):
            self.workspace.steps.setCurrentRow(place)

    def focus_filter(self) -> None:
        edits = self.workspace.page.findChildren(QLineEdit) if self.workspace else []
        for edit in edits:
            if edit.isVisible() and edit.placeholderText() == "Filter":
                edit.setFocus()
                return

    def turn_back(self, *, undo: bool) -> None:
        """Undo or redo, and show the page on which it happened."""
        context, workspace = self.context, self.workspace
        if context is None or workspace is None:
            return

        def show(step: UndoStep | None) -> None:
            from workbench.gui.pages.catalog import topic_of_key

            if step:
                key = step.keys[0]
                workspace.go_to(topic_of_key(".".join(key)))
                workspace.page.show_key(key)
                workspace.status.setText(f"{'Undone' if undo else 'Redone'}: {step.label}")

        context.flushing.emit()
        change = context.change_unasked(lambda session: session.undo() if undo else session.redo())
        change.then(workspace, show)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _local_paths(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # Never a move: the source must stay.
        event.accept()
        target = ""
        if self.workspace:
            from workbench.gui.drop_targets import target_at

            target = target_at(self, self.workspace.page, event.position().toPoint())

        def take() -> None:
            attempt(self, lambda: self._take_dropped(paths, target))

        # Later, so that the file manager is not kept waiting on our dialogs.
        QTimer.singleShot(0, self, lambda: self.once_loaded(take))

    def _take_dropped(self, paths: Sequence[Path], target: str = "") -> None:
        from workbench.gui.dialogs.attachments import are_documents, attach_files
        from workbench.gui.dialogs.importing import start_import
        from workbench.pack.opened import looks_like_pack, looks_like_report
        from workbench.storage.project_folder import PROJECT_FILE, is_project

        folder = paths[0].parent if paths[0].name == PROJECT_FILE else paths[0]
        is_ours = is_project(folder) or looks_like_pack(paths[0]) or looks_like_report(paths[0])
        if len(paths) == 1 and is_ours:
            self.open_path(paths[0])
        elif self.context and target and are_documents(paths):
            attach_files(self, self.context, paths, target)
        elif self.context:
            self.context.session.refuse_if_read_only()
            start_import(self, self.context, paths, target=target)
        else:

            def import_into(session: Session) -> None:
                self.open_session(session)
                QTimer.singleShot(0, self, lambda: self._take_dropped(paths))

            self._new(import_into)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.context and (not self.context.flush() or unsaved_in(self)):
            event.ignore()
            if unsaved_in(self):
                self._once_saved(self._close_anyway)
            return
        self.preferences.put("geometry", self.saveGeometry())
        self._theme_timer.stop()
        self.hide()  # At once: work in hand may take a moment to stop.
        self._leave()
        stop_all_tasks()

    def _close_anyway(self) -> None:
        self._leave()
        self.close()


def _is_pack(path: Path) -> bool:
    from workbench.pack.opened import looks_like_pack

    return path.suffix.lower() == ".pdf" or looks_like_pack(path)
