"""A PDF held in memory, page after page."""

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QMargins, Qt
from PySide6.QtGui import QColor, QKeySequence, QPalette, QShortcut, QWheelEvent
from PySide6.QtPdf import QPdfDocument
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtWidgets import QHBoxLayout

from workbench.gui import theme
from workbench.gui.widgets.basic import button, named, row

_STEP = 1.25
_SMALLEST, _LARGEST = 0.25, 4.0
_POINTS_AN_INCH = 72
_WHEEL_NOTCH = 120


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

    @property
    def zoom(self) -> float:
        """The scale at which the pages are drawn. Qt does not tell it while they are fitted."""
        if self.zoomMode() is QPdfView.ZoomMode.Custom or not self.pages:
            return self.zoomFactor()
        width = self._document.pagePointSize(0).width() / _POINTS_AN_INCH
        margins = self.documentMargins()
        room = self.viewport().width() - margins.left() - margins.right()
        return room / (width * self.screen().logicalDotsPerInch())

    def zoom_by(self, steps: float) -> None:
        self._rescale(QPdfView.ZoomMode.Custom, self.zoom * _STEP**steps)

    def fit_width(self) -> None:
        self._rescale(QPdfView.ZoomMode.FitToWidth, 1)

    def _rescale(self, mode: QPdfView.ZoomMode, zoom: float) -> None:
        """What is in the middle of the view stays there."""
        bars = (self.horizontalScrollBar(), self.verticalScrollBar())
        middles = [(b.value() + b.pageStep() / 2) / (b.maximum() + b.pageStep() or 1) for b in bars]
        self.setZoomFactor(min(max(zoom, _SMALLEST), _LARGEST))
        self.setZoomMode(mode)
        for bar, middle in zip(bars, middles, strict=True):
            bar.setValue(round(middle * (bar.maximum() + bar.pageStep()) - bar.pageStep() / 2))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if Qt.KeyboardModifier.ControlModifier in event.modifiers():
            self.zoom_by(event.angleDelta().y() / _WHEEL_NOTCH)
        else:
            super().wheelEvent(event)

    def zoom_buttons(self) -> QHBoxLayout:
        """Buttons for its owner to place. Their keys work whenever they are in view."""
        buttons = row(gap=4)
        for label, name, keys, act in (
            ("−", "Zoom out", ["Ctrl+-"], lambda: self.zoom_by(-1)),
            ("+", "Zoom in", ["Ctrl++", "Ctrl+="], lambda: self.zoom_by(1)),
            ("Fit", "Fit the width", ["Ctrl+0"], self.fit_width),
        ):
            made = named(button(label, act), name)
            made.setToolTip(f"{name} ({keys[0]})")
            for each in keys:
                QShortcut(QKeySequence(each), made, made.click)
            buttons.addWidget(made)
        return buttons

    def present(self, content: bytes) -> None:
        position = self.verticalScrollBar().value()
        self._document.close()
        self._buffer.close()
        self._buffer.setData(QByteArray(content))
        self._buffer.open(QIODevice.OpenModeFlag.ReadOnly)
        self._document.load(self._buffer)
        self.verticalScrollBar().setValue(position)
