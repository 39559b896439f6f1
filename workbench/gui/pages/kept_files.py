"""The files that are kept whole, where attachments are opened, captioned and moved."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from workbench.actions.importing.attaching import copy_to_open
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.attachments import attach_files, move_attachments
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.tasks import run_task
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.attachments import target_label
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.keys import Key
from workbench.model.project.attachments import AttachmentStatement
from workbench.readers.file_types import DOCUMENTS, PICTURES

_SAFE_TO_OPEN = (*DOCUMENTS, *PICTURES, ".csv", ".tsv", ".txt", ".xlsx")


class KeptFilesTable(RowTable[KeptFile]):
    def __init__(self, context: Context) -> None:
        columns = [
            TableColumn[KeptFile]("File", lambda file: Cell(file.name, detail=_kept_as(file)), 3),
            TableColumn("Belongs to", self._target, 2.2),
            TableColumn("Caption", self._caption, 3.5, key=_caption_key),
        ]
        empty = "Drop a document or a picture on a run, a step, a finding, or anywhere else."
        super().__init__(context, "Kept files", columns, lambda file: file.id, empty=empty)
        self.add_button("Attach files…", self._attach)
        self.add_action("Open", lambda files: self._open(files[0]), lambda files: len(files) == 1)
        self.add_action(
            "Move to…",
            lambda files: move_attachments(self, context, files),
            lambda files: bool(files) and all(f.role is FileRole.ATTACHMENT for f in files),
        )
        if not context.read_only:
            self.activated.connect(self._open)

    def _stated(self, file: KeptFile) -> AttachmentStatement:
        return self.context.project.attachments.get(file.id) or AttachmentStatement()

    def _target(self, file: KeptFile) -> Cell:
        stated = self._stated(file)
        if trial := self.context.sprint.trial_by_id.get(stated.run):
            return Cell(target_label(stated.target), detail=trial.run.reference)
        if not stated.finding:
            return Cell(target_label(stated.target))
        titles = (f.title for f in self.context.assessment.findings if f.code == stated.finding)
        return Cell("A finding", detail=next(titles, f"{stated.finding}, no longer raised"))

    def _caption(self, file: KeptFile) -> Cell:
        caption = self._stated(file).caption
        if caption or self.context.read_only or file.role is not FileRole.ATTACHMENT:
            return Cell(caption)
        return Cell("Add a caption", Tone.INFO)

    def _attach(self) -> None:
        chosen = partial(attach_files, self, self.context)
        ask_paths(self, self.context.preferences, "Attach", chosen, kinds="Any file (*)", many=True)

    def _open(self, file: KeptFile) -> None:
        def show(copy: Path) -> None:
            # To open a program would be to run it, so its folder is shown instead.
            shown = copy if copy.suffix.lower() in _SAFE_TO_OPEN else copy.parent
            QDesktopServices.openUrl(QUrl.fromLocalFile(shown))

        run_task(self, "Opening", lambda _: copy_to_open(self.context.session, file), show)


def _kept_as(file: KeptFile) -> str:
    return f"{file.id}, {'picture' if file.is_picture else file.role.label.lower()}"


def _caption_key(file: KeptFile) -> Key | None:
    return ("attachments", file.id, "caption") if file.role is FileRole.ATTACHMENT else None
