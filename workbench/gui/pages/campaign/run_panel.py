"""Starting, watching and stopping work that calls something: a campaign, or collecting."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from workbench.actions.running.import_pending import RecordingWork
from workbench.actions.running.left_fault import confirm_fault_removed, is_fault_left
from workbench.actions.running.pending_results import TRIALS, left_over
from workbench.actions.running.work import Work, WorkStep
from workbench.base.errors import Refusal
from workbench.base.formatting import joined
from workbench.base.progress import Progress
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.tasks import ProgressLine, Task
from workbench.gui.widgets.basic import Banner, Text, button, column, named

_MOST_PROBLEMS = 3


def ask_agreement(parent: QWidget, work: Work, then: Callable[[], None]) -> None:
    changed = (
        "This has changed since you last agreed to it. " if work.disclosure.has_changed else ""
    )
    intro = (
        f"{changed}{work.summary} What is listed here will run with your rights on this "
        "computer, and may change the systems that it names."
    )
    dialog = FormDialog(parent, "Agree to run this?", intro, "Agree and run", 860)
    listed = named(QPlainTextEdit(readOnly=True), "What will run")
    listed.setPlainText(work.disclosure.text())
    listed.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    listed.setMinimumHeight(360)
    dialog.include(listed, 1)
    dialog.accepted.connect(then)
    dialog.ask(work.disclosure.agree)
    # Agreeing takes a choice: Enter, pressed once too often, must not do it.
    dialog.confirm.setDefault(False)
    dialog.cancel.setFocus()


class WorkPanel(QWidget):
    """Starts, follows and stops the work. The rest of the window stays in use meanwhile."""

    stepped = Signal()

    def __init__(self, context: Context, verb: str, make: Callable[[], Work], place: str) -> None:
        """`place` is where, under the project's running folder, this work is kept."""
        super().__init__()
        self._place = place
        self.context = context
        self.step: WorkStep | None = None
        """The one under way."""
        self._make = make
        self._work: Work | None = None
        self._steps: Iterator[tuple[int, WorkStep]] = iter(())
        self._task: Task | None = None
        self._is_performed = self._is_stopping = False
        self._last = ""

        self.banner = Banner("strong")
        self._start = button(verb, self._ask, primary=True)
        self._cancel = button("Cancel", self._stop)
        self._as_is = button("Record as it is…", self._ask_to_record)
        self._fault_removed = button("The fault is removed…", self._ask_about_fault)
        self.banner.line.addWidget(self._fault_removed)
        self.banner.line.addWidget(self._as_is)
        self.banner.line.addWidget(self._start)
        self.banner.line.addWidget(self._cancel)
        self._progress = ProgressLine()
        self._problems = Text(role="error").selectable()
        self._problems.hide()
        self.setLayout(column(self.banner, self._progress, self._problems))
        context.changed.connect(self._refresh)
        context.flushing.connect(self._record)

    @property
    def is_running(self) -> bool:
        return self._work is not None

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._start.setHidden(self.is_running)
        can_record = not (self.is_running or self.context.read_only)
        self._as_is.setVisible(can_record and self._place in left_over(self.context.session))
        has_fault = self._place == TRIALS and is_fault_left(self.context.session)
        self._fault_removed.setVisible(can_record and has_fault)
        self._cancel.setHidden(not self.is_running)
        self._cancel.setEnabled(not self._is_stopping)
        self._progress.setHidden(not self.is_running)
        if self.is_running:
            title = "Stopping" if self._is_stopping else "Running"
            self.banner.present(Tone.INFO, title, self._last)
            return
        try:
            work = self._make()
        except Refusal as refusal:
            self._start.setEnabled(False)
            self.banner.present(Tone.WARN, "Not ready to run", str(refusal))
        else:
            self._start.setEnabled(bool(work.total))
            tone = Tone.INFO if work.total else Tone.MUTED
            self.banner.present(tone, work.summary, self._last)

    def _ask(self) -> None:
        self.context.flush()
        try:
            work = self._make()
        except Refusal:
            self._refresh()
            return
        if work.disclosure.is_agreed:
            self._begin(work)
        else:
            ask_agreement(self, work, lambda: self._begin(work))

    def _ask_to_record(self) -> None:
        intro = (
            "Nothing is run or called. What the unfinished run left becomes evidence, and this "
            "cannot be undone. An interrupted trial then needs a person's record check, and an "
            "unfinished set of results leaves a gap until a whole one follows."
        )
        dialog = FormDialog(self, "Record the unfinished run?", intro, "Put on record")
        dialog.ask(lambda: self._begin(RecordingWork(self.context.session, self._place)))

    def _ask_about_fault(self) -> None:
        intro = (
            "A run left an injected fault in place. Confirm only if you have taken it away "
            "yourself: a trial that meets it would be counted against the workflow."
        )
        dialog = FormDialog(self, "Is the fault removed?", intro, "It is removed")
        dialog.accepted.connect(lambda: self._problems.show_text(""))
        dialog.accepted.connect(self._refresh)
        dialog.ask(lambda: self.context.change(confirm_fault_removed))

    def _begin(self, work: Work) -> None:
        self._work, self._last, self._is_stopping = work, "", False
        self._problems.show_text("")
        try:
            self._steps = enumerate(work.steps())
        except Refusal as refusal:
            self._fail(str(refusal))
        self._refresh()
        self._advance()

    def _advance(self) -> None:
        """Fetch the next step on the edit worker, since that may change the project."""
        steps = self._steps
        if self._is_stopping:
            self._take((0, None))
        else:
            change = self.context.change_unasked(lambda _: next(steps, (0, None)))
            change.then(self, self._take, self._give_up)

    def _give_up(self, refusal: Refusal) -> None:
        self._note(refusal)
        self._take((0, None))

    def _note(self, refusal: Refusal) -> None:
        self._is_stopping = True
        if self._work:
            self._work.problems.append(str(refusal))

    def _take(self, numbered: tuple[int, WorkStep | None]) -> None:
        work, (done, step) = self._work, numbered
        if work is None:
            return
        self.step = None if self._is_stopping else step
        if self.step:
            self._progress.show_progress(self.step.label, done, work.total)
            self._task = Task(self._perform)
            self._task.refused.connect(self._fail)
            self._task.ended.connect(self._ended)
            self._task.start()
        else:
            self._work = None
            self._show_problems(work.problems)
            self.context.changed.emit()  # What waits to be imported is no edit, yet it is shown.
        self._refresh()
        self.stepped.emit()

    def _perform(self, progress: Progress) -> None:
        """Perform the current step. This runs on the task's thread."""
        assert self.step
        try:
            self.step.perform(progress)
            self._is_performed = True
            progress.check()
        except BaseException:
            self._is_stopping = True
            raise

    def _record(self) -> None:
        """Record the step that has ended. Closing the project calls this too, so none is lost."""
        step = self.step
        if step and self._is_performed:
            self._is_performed = False
            change = self.context.change_unasked(lambda _: step.record())
            change.then(self, self._recorded, self._note)

    def _recorded(self, line: str) -> None:
        self._last = line or self._last

    def _ended(self) -> None:
        self._task = None
        if self.context.read_only:  # The project was closed meanwhile.
            return
        self._record()
        # The next step waits to hear whether this one could be recorded.
        self.context.change(lambda _: None).then(self, lambda _: self._advance())

    def _fail(self, message: str) -> None:
        self._problems.show_text(joined(self._problems.text(), message, by="\n"))
        self._is_stopping = True

    def _show_problems(self, problems: list[str]) -> None:
        for problem in problems[:_MOST_PROBLEMS]:
            self._fail(problem)
        if len(problems) > _MOST_PROBLEMS:
            self._fail(f"And {len(problems) - _MOST_PROBLEMS} more.")

    def _stop(self) -> None:
        self._is_stopping = True
        if self._task:
            self._task.cancel()
        self._refresh()
