"""The files and rules that are being tried, and their preview. None of it is on record."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.actions.reconciling.reconcile import (
    FileDescription,
    Preview,
    describe_files,
    preview,
)
from workbench.actions.reconciling.sources import Source
from workbench.actions.snapshot import session_job
from workbench.gui.context import Context
from workbench.gui.tasks import DebouncedTask, worker_of
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.evidence.reconciliation import ComparedFile, FileForm, MatchingRules

_WAIT_MS = 150
_NO_KEY = "Under Files and rules, choose the columns that say which item a row is."


class Draft(QObject):
    """Reads the files and previews the result in a child process, again after each change."""

    changed = Signal()
    described = Signal()
    """The columns or the rules were replaced, other than by `set_rules`."""

    def __init__(self, parent: QObject, context: Context) -> None:
        super().__init__(parent)
        self._context = context
        self.expected: Source | None = None
        """None stands for the log's own columns."""
        self.records: Source | None = None
        self.form = FileForm()
        self.rules = MatchingRules()
        self.description: FileDescription | None = None
        self.preview: Preview | None = None
        self.refusal = ""
        self.is_open = False
        """Whether it is being tried, and so is shown in place of the result on record."""
        self.is_edited = False
        """Whether the rules were changed by hand since they were proposed or recorded."""
        self._seen: object = None
        self._worker = worker_of(self)
        self._timer = QTimer(self, singleShot=True, interval=_WAIT_MS)
        self._timer.timeout.connect(self._work)
        self._task = DebouncedTask(self)
        self._task.succeeded.connect(self._take)
        self._task.refused.connect(self.refuse)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive() or self._task.is_busy

    def follow_project(self) -> None:
        """Catch up with new evidence or another bundle, which outdate a preview."""
        sprint = self._context.sprint
        chosen = sprint.binding.chosen
        seen = (len(sprint.facts.evidence.imports), chosen.bundle.contract if chosen else "")
        if seen != self._seen:
            self._seen = seen
            if self.is_open and (self.records or isinstance(self.expected, Path)):
                self._read_again()
            else:
                self.reset()

    def reset(self) -> None:
        """Go back to the files and rules on record, or with none to the newest kept files."""
        sprint = self._context.sprint
        reconciled, evidence = sprint.run_results.reconciled, sprint.facts.evidence
        lists, exports = evidence.kept_as(FileRole.EXPECTED), evidence.kept_as(FileRole.RECORDS)
        if last := reconciled.held or next(reversed(reconciled.standing), None):
            self.expected = _among(lists, last.expected)
            self.records = _among(exports, last.records)
        else:
            self.expected = lists[-1] if lists else None
            self.records = exports[-1] if exports else None
        self.rules = last.rules if last else MatchingRules()
        self.form = self.rules.form
        self.is_open, self.is_edited = last is None or last.is_held, False
        self._read_again()

    def choose(self, role: FileRole, source: Source | None) -> None:
        if role is FileRole.EXPECTED:
            self.expected = source
            self.form = self.form.model_copy(update={"expected_sheet": ""})
        else:
            self.records = source
            self.form = self.form.model_copy(update={"records_sheet": ""})
        self.open()

    def set_form(self, form: FileForm) -> None:
        if form != self.form:
            self.form = form
            self.open()

    def set_rules(self, rules: MatchingRules) -> None:
        if rules != self.rules or self.refusal:
            self.rules, self.is_open = rules, True
            self.is_edited = not self.description or rules != self.description.proposed
            self._start()

    def take_proposal(self) -> None:
        if self.description:
            self.set_rules(self.description.proposed)
            self.described.emit()

    def open(self) -> None:
        self.is_open = True
        self._read_again()

    def describe(self) -> None:
        """Read the columns, which a result on record does not need until its rules are shown."""
        if self.records and not (self.description or self.is_busy or self.refusal):
            self._timer.start()

    def refuse(self, message: str) -> None:
        self._timer.stop()
        self._task.stop()
        self.refusal, self.preview, self.is_open = message, None, True
        self.changed.emit()

    def _read_again(self) -> None:
        self.description = self.preview = None
        self.described.emit()
        self._start()

    def _start(self) -> None:
        self._task.stop()
        self._timer.stop()
        self.refusal = ""
        if self.is_open and self.records:
            self._timer.start()
        self.changed.emit()

    def _work(self) -> None:
        files = {"records": self.records, "expected": self.expected}
        if self.description is None:
            self._run(describe_files, **files, form=self.form)
        elif self.rules.keys:
            self._run(preview, **files, rules=self.rules.model_copy(update={"form": self.form}))
        else:
            self.refuse(" ".join((_NO_KEY, *self.description.notes)))

    def _run(self, action: Callable[..., object], **arguments: object) -> None:
        self._context.flush()
        job = session_job(self._context.session, partial(action, **arguments))
        self._task.start(partial(self._worker.run, job))

    def _take(self, result: FileDescription | Preview) -> None:
        if isinstance(result, Preview):
            self.preview = result
        else:
            self.description = result
            if self.is_open and not _fits(self.rules, result):
                self.rules, self.is_edited = result.proposed, False
            self.described.emit()
            if self.is_open:
                self._work()
        self.changed.emit()


def _among(kept: Sequence[KeptFile], compared: ComparedFile | None) -> KeptFile | None:
    same = (file for file in reversed(kept) if compared and file.sha256 == compared.sha256)
    return next(same, None)


def _fits(rules: MatchingRules, files: FileDescription) -> bool:
    """Whether the files have every column that the rules name, as a newer export will."""
    pairs = (*rules.keys, *rules.fields)
    expected = {pair.expected for pair in pairs}
    if rules.decline:
        expected.add(rules.decline.column)
    records = {pair.record for pair in pairs}
    filters = *rules.where, rules.period, rules.reversal_mark, rules.negative_mark
    records |= {rule.column for rule in filters if rule}
    if rules.document:
        records.add(rules.document)
    return (
        bool(rules.keys)
        and expected <= {column.name for column in files.expected}
        and records <= {column.name for column in files.records}
    )
