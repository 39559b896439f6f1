"""A PDF held in memory, page after page."""

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QMargins
from PySide6.QtGui import QColor, QPalette
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView

from workbench.gui import theme


class PdfView(QPdfView):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pages of the report")
        self.setPageMode(QPdfView.PageMode.MultiPage)
        self.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self.setDocumentMargins(QMargins(8, 8, 8, 8))
        self.setPageSpacing(8)
        self.setFrameShape(QPdfView.Shape.NoFrame)
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Dark, QColor(theme.current().line))
        self.setPalette(palette)
        self._document = QPdfDocument(self)
        self._buffer = QBuffer(self)
        self.setDocument(self._document)

    @property
    def pages(self) -> int:
        return self._document.pageCount()

    def present(self, content: bytes) -> None:
        position = self.verticalScrollBar().value()
        self._document.close()
        self._buffer.close()
        self._buffer.setData(QByteArray(content))
        self._buffer.open(QIODevice.OpenModeFlag.ReadOnly)
        self._document.load(self._buffer)
        self.verticalScrollBar().setValue(position)
