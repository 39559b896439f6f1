"""The bridge from long work to Qt's signals, with progress and Cancel.

A task's thread mostly waits: for a job in a child process, for the disk, or for the network.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QProgressBar, QWidget

from workbench.base.errors import Cancelled, Refusal, describe_os_error
from workbench.base.progress import Progress
from workbench.gui.dialogs.form import tell
from workbench.gui.field_labels import with_labels
from workbench.gui.widgets.basic import Text, button, column, named, row
from workbench.jobs.runner import Job, Worker, run_job

T = TypeVar("T")
AFTER_PAINTING_MS = 50
_working_out = threading.Lock()


class Task(QObject):
    """`work` runs on a thread of its own and must not touch a widget. Signals arrive on ours."""

    progressed = Signal(str, int, int)
    succeeded = Signal(object)
    refused = Signal(str)
    ended = Signal()
    """Always emitted, before either of the above."""
    _returned = Signal(object, object)

    def __init__(self, work: Callable[[Progress], Any], *, only_reads: bool = False) -> None:
        """Work that `only_reads` need not have stopped before its project is closed."""
        # Owned by the application, so that it outlives whichever widget started it.
        super().__init__(QApplication.instance())
        self.work = work
        self.only_reads = only_reads
        self._progress = Progress(self.progressed.emit)
        self._thread = threading.Thread(target=self._run, name="workbench task")
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        self._thread.start()

    def cancel(self) -> None:
        self._progress.cancel()

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        try:
            self._returned.emit(self.work(self._progress), None)
        except Exception as error:
            self._returned.emit(None, error)

    def _deliver(self, result: Any, error: Exception | None) -> None:
        self.wait()
        self.ended.emit()
        self.deleteLater()
        if error is None:
            self.succeeded.emit(result)
        elif isinstance(error, Refusal):
            self.refused.emit(str(error))
        elif isinstance(error, OSError):
            self.refused.emit(describe_os_error(error))
        elif not (isinstance(error, Cancelled) or self._is_abandoned):
            raise error

    @property
    def _is_abandoned(self) -> bool:
        """Nobody waits for it, and what it reads may have been closed beneath it."""
        return self.only_reads and self._progress.is_cancelled


def _running() -> list[Task]:
    app = QApplication.instance()
    return list(app.findChildren(Task)) if app else []


def is_any_running() -> bool:
    return bool(_running())


def stop_all_tasks(*, wait_for_readers: bool = False) -> None:
    tasks = _running()
    for task in tasks:
        task.cancel()
    for task in tasks:
        if wait_for_readers or not task.only_reads:
            task.wait()


class ProgressLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._stage = Text("Starting", "muted")
        self._bar = named(QProgressBar(textVisible=False, maximum=0), "Progress")
        self.setLayout(column(self._stage, self._bar))

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self._stage.setText(f"{stage}: {done:,} of {total:,}" if total else stage)
        self._bar.setRange(0, total)
        self._bar.setValue(done)


class ProgressDialog(QDialog):
    """Stays until the work has really stopped, so that nothing changes beneath it."""

    def __init__(self, parent: QWidget, title: str, task: Task) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(420)
        self._task = task
        line = ProgressLine()
        self._cancel = button("Cancel", self.reject)
        self.setLayout(
            column(Text(title, "heading"), line, row(None, self._cancel), margin=20, gap=14)
        )
        task.progressed.connect(line.show_progress)
        task.ended.connect(self.accept)
        task.ended.connect(self.deleteLater)

    def reject(self) -> None:
        self._task.cancel()
        self._cancel.setEnabled(False)
        self._cancel.setText("Stopping")


def run_task(
    parent: QWidget, title: str, work: Callable[[Progress], T], done: Callable[[T], object]
) -> Task:
    """Run `work` behind a progress dialog. A refusal, from it or from `done`, is shown."""
    window = parent.window()
    task = Task(work)

    def refused(message: str) -> None:
        tell(window, f"{title} did not finish", with_labels(message))

    def succeeded(result: T) -> None:
        try:
            done(result)
        except Refusal as refusal:
            refused(str(refusal))

    task.succeeded.connect(succeeded)
    task.refused.connect(refused)
    for background in window.findChildren(DebouncedTask):
        background.give_way_to(task)
    ProgressDialog(window, title, task).open()
    task.start()
    return task


def run_in_child(parent: QWidget, title: str, job: Job[T], done: Callable[[T], object]) -> Task:
    """As `run_task`, for a job."""
    return run_task(parent, title, partial(run_job, job), done)


def worker_of(owner: QObject) -> Worker:
    """A worker whose child ends when its owner is deleted."""
    worker = Worker(gives_way=True)
    owner.destroyed.connect(lambda: worker.close_in_background())
    return worker


def _in_turn(result: Callable[[], T], progress: Progress) -> T:
    """Busy threads share Python's lock evenly, so each further one would slow the window."""
    with _working_out:
        progress.check()
        return result()


class DebouncedTask(QObject):
    """Background work of which only the newest result matters, such as a preview.

    Newer work waits until the older has stopped, so that quick edits never pile up threads.
    """

    progressed = Signal(str, int, int)
    succeeded = Signal(object)
    refused = Signal(str)

    def __init__(self, parent: QObject, delay_ms: int = 0) -> None:
        """With a delay, work starts only once no newer has come for that long."""
        super().__init__(parent)
        self._waiting: Callable[[Progress], Any] | None = None
        self._task: Task | None = None
        self._is_wanted = False
        self._tasks_ahead = 0
        self._timer = QTimer(self, singleShot=True, interval=delay_ms)
        self._timer.timeout.connect(self._start_if_free)

    @property
    def is_busy(self) -> bool:
        return self._is_wanted or self._waiting is not None

    def start(self, work: Callable[[Progress], Any]) -> None:
        self.stop()
        self._waiting = work
        self._timer.start()

    def work_out(self, result: Callable[[], object], *, at_once: bool) -> None:
        """Deliver a result that is quick for a small project, and would freeze a large one."""
        if at_once:
            self.stop()
            self.succeeded.emit(result())
        else:
            self._timer.setInterval(AFTER_PAINTING_MS)
            self.start(partial(_in_turn, result))

    def stop(self) -> None:
        self._waiting = None
        if self._task and self._is_wanted:
            self._task.cancel()
            for signal in (self._task.progressed, self._task.succeeded, self._task.refused):
                signal.disconnect()
        self._is_wanted = False

    def give_way_to(self, task: Task) -> None:
        """Start any work afresh once `task` has ended. Two jobs would need twice the memory."""
        if self._task and self._is_wanted:
            self.start(self._task.work)
        if self.is_busy:
            self._tasks_ahead += 1
            task.ended.connect(self._carry_on)

    def _carry_on(self) -> None:
        self._tasks_ahead -= 1
        self._timer.start()

    def _start_if_free(self) -> None:
        if self._task or self._tasks_ahead or self._waiting is None or self._timer.isActive():
            return
        self._task = Task(self._waiting, only_reads=True)
        self._waiting, self._is_wanted = None, True
        self._task.progressed.connect(self.progressed)
        self._task.succeeded.connect(self.succeeded)
        self._task.refused.connect(self.refused)
        self._task.ended.connect(self._ended)
        self._task.start()

    def _ended(self) -> None:
        self._task, self._is_wanted = None, False
        self._start_if_free()
