"""The very pages that an export would sign, kept up to date while they are in view."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.actions.exporting.export import ExportOptions
from workbench.actions.exporting.export_jobs import ExportPreview, preview_export
from workbench.actions.snapshot import ProjectSnapshot
from workbench.base.formatting import count
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.field_labels import with_labels
from workbench.gui.tasks import DebouncedTask, ProgressLine, worker_of
from workbench.gui.widgets.basic import Banner, Stretch, Text, column, holding, row
from workbench.gui.widgets.pdf_view import PdfView
from workbench.vault import secrets

_SETTLE_MS = 500


class ReportPreview(QWidget):
    settled = Signal()
    """The preview is ready, or was refused."""

    def __init__(self, context: Context, options: Callable[[], ExportOptions]) -> None:
        super().__init__()
        self._context = context
        self._options = options
        self._work = DebouncedTask(self, _SETTLE_MS)
        self.worker = worker_of(self)
        """It holds the pack whose pages are shown."""
        self.prepared: ExportPreview | None = None
        self._made_from: object = None
        self.refusal = ""
        self._progress = ProgressLine()
        self._refused, self._caption = Banner("strong"), Text(role="small")
        self.view = PdfView()
        self._progress.hide()
        self._refused.hide()
        notes = column(self._progress, self._caption, gap=0)
        top = row(Stretch(holding(notes)), self.view.zoom_buttons())
        self.setLayout(column(top, self._refused, Stretch(self.view), gap=6))
        self._work.progressed.connect(self._progress.show_progress)
        self._work.succeeded.connect(self._ready)
        self._work.refused.connect(self._failed)
        context.changed.connect(self._free_if_outdated)

    @property
    def current(self) -> ExportPreview | None:
        """What is shown, unless the project or the options have moved on since."""
        return self.prepared if self.prepared and self._made_from == self._inputs() else None

    def _inputs(self) -> object:
        session = self._context.session
        head = session.folder.journal.entries[-1].hash
        return session.project, head, self._options(), secrets.revision()

    def _free_if_outdated(self) -> None:
        if self.prepared and not self.isVisible() and not self.current:
            self.prepared = None
            self.worker.close_in_background()

    @property
    def is_busy(self) -> bool:
        return self._work.is_busy

    def renew(self, *, anyway: bool = False) -> None:
        if self.current and not anyway:
            return
        self.prepared, self.refusal = None, ""
        self._refused.hide()
        self._caption.hide()
        self._progress.show_progress("Preparing the preview", 0, 0)
        self._progress.show()
        self._made_from = self._inputs()
        job = partial(preview_export, ProjectSnapshot.of(self._context.session), self._options())
        self._work.start(partial(self.worker.run, job))

    def stop(self) -> None:
        self._work.stop()

    def _ready(self, prepared: ExportPreview) -> None:
        self._progress.hide()
        self.prepared = prepared
        self.view.present(prepared.pdf)
        self._caption.show_text(f"The {count(self.view.pages, 'page')} that will be signed.")
        self.settled.emit()

    def _failed(self, message: str) -> None:
        self._progress.hide()
        self.refusal = message
        self.view.present(b"")
        self._refused.present(Tone.BAD, "The report cannot be made", with_labels(message)).show()
        self.settled.emit()
