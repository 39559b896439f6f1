"""Attaching by a drop on a run, a step or a finding, and moving attachments elsewhere."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from workbench.actions.importing.attaching import target_changes
from workbench.actions.importing.import_preview import ImportRequest
from workbench.base.formatting import count, shorten
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog, attempt
from workbench.gui.dialogs.import_preview import show_preview
from workbench.gui.edit_worker import Change
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.readers.file_types import PACKAGES
from workbench.readers.results.formats import RESULT_SUFFIXES
from workbench.readers.tables.files import TABLE_SUFFIXES

_MAY_BE_READ = (*TABLE_SUFFIXES, *RESULT_SUFFIXES, *PACKAGES, ".txt", ".xaml", ".bpmn2", ".zip")
_KINDS = (("The project", ""), ("A run", "run"), ("A step", "step"), ("A finding", "finding"))


def are_documents(paths: Sequence[Path]) -> bool:
    """Whether none of them could be evidence, which a drop must not take for an attachment."""
    return all(path.is_file() and path.suffix.lower() not in _MAY_BE_READ for path in paths)


def attach_files(
    parent: QWidget, context: Context, paths: Sequence[Path], target: str = ""
) -> None:
    context.session.refuse_if_read_only()
    context.flush()
    show_preview(parent, context, ImportRequest(paths, FileRole.ATTACHMENT.value, target=target))


class AttachOnDrop(QObject):
    """Attaches whatever files are dropped on a dialog to what it shows."""

    def __init__(self, dialog: QWidget, context: Context, target: Callable[[], str]) -> None:
        super().__init__(dialog)
        self._dialog, self._context, self._target = dialog, context, target
        dialog.setAcceptDrops(not context.read_only)
        dialog.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)  # Never a move: the source must stay.
        event.setAccepted(bool(paths))
        if paths and event.type() is QEvent.Type.Drop:
            target = self._target()

            def attach() -> None:
                attach_files(self._dialog, self._context, paths, target)

            # Later, so that the file manager is not kept waiting on our dialogs.
            QTimer.singleShot(0, self, lambda: attempt(self._dialog, attach))
        return True


def move_attachments(parent: QWidget, context: Context, files: Sequence[KeptFile]) -> None:
    what = shorten(files[0].name, 60) if len(files) == 1 else count(len(files), "attachment")
    dialog = FormDialog(parent, f"What does {what} belong to?", confirm="Save", width=560)
    kind = dialog.choice("It belongs to", _KINDS)
    run = dialog.line("Run", hint="Its id, such as R-0007, or its reference")
    step = dialog.choice("Step", ((name, name) for name in context.sprint.step_by_id))
    titles = {finding.code: finding.title for finding in context.assessment.findings}
    finding = dialog.choice("Finding", ((title, code) for code, title in titles.items()))

    def follow_kind() -> None:
        for name, editor in (("run", run), ("step", step), ("finding", finding)):
            dialog.form.show_row(editor, kind.value == name)

    def save() -> Change:
        names = {"run": run.text(), "step": step.value, "finding": finding.value}
        target = f"{kind.value}:{names[kind.value] or ''}" if kind.value else ""
        changes = target_changes(context.assessment, [file.id for file in files], target)
        return context.edit("Move attachments", changes)

    if stated := context.project.attachments.get(files[0].id):
        kind.choose(stated.target.partition(":")[0])
        run.setText(stated.run)
        step.choose(stated.step)
        finding.choose(stated.finding)
    kind.currentIndexChanged.connect(follow_kind)
    follow_kind()
    dialog.ask(save)
