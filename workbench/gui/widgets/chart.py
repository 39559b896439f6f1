"""A chart, drawn off the GUI thread. A drawing that a newer one has overtaken is dropped."""

import atexit
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import fields
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.base.progress import Progress
from workbench.document.blocks import Figure
from workbench.document.charts import Chart, height_in_inches
from workbench.gui import theme
from workbench.gui.widgets.basic import Text, column, plain_tip
from workbench.gui.widgets.picture import Picture
from workbench.jobs.runner import Job, Worker
from workbench.report.chart_job import draw_png
from workbench.report.colours import Colours

_PIXELS_AN_INCH = 100
_POLL_MS = 30
_HEIGHT_WHEN_EMPTY = 160
_WORKER = Worker(gives_way=True)
atexit.register(_WORKER.close)
_PAINTER = ThreadPoolExecutor(1, thread_name_prefix="workbench charts")


class _Canvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.picture = QPixmap()
        self._drawn: tuple[Chart, QSize] | None = None
        self._drawing: Future[bytes] | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._advance)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def is_current(self) -> bool:
        return not self._timer.isActive()

    def redraw(self) -> None:
        self._timer.start()

    def _advance(self) -> None:
        if self._drawing:
            if not self._drawing.done():
                return
            drawing, self._drawing = self._drawing, None
            self.picture.loadFromData(drawing.result())
            self.update()
        if self.chart and self.isVisible() and (self.chart, self.size()) != self._drawn:
            self._drawn = (self.chart, self.size())
            self._drawing = _PAINTER.submit(_WORKER.run, self._job(self.chart), Progress())
        else:
            self._timer.stop()

    def _job(self, chart: Chart) -> Job[bytes]:
        # As plain colours, because the child does not load Qt.
        colours = Colours(**{f.name: getattr(theme.current(), f.name) for f in fields(Colours)})
        width, height = self.width() / _PIXELS_AN_INCH, self.height() / _PIXELS_AN_INCH
        dpi = _PIXELS_AN_INCH * self.devicePixelRatioF()
        return partial(draw_png, chart, colours, width, height, dpi)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self.picture)
            if self.picture.isNull():
                painter.setPen(QColor(theme.current().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing the chart…")


class ChartView(QWidget):
    def __init__(self, height: int = 0) -> None:
        super().__init__()
        self._height = height
        self.canvas = _Canvas()
        self._caption = Text(role="small")
        self._awaited = Picture("No chart yet")
        self._awaited.setFixedHeight(height or _HEIGHT_WHEN_EMPTY)
        self.setLayout(column(self.canvas, self._awaited, self._caption, None, gap=2))

    def present(
        self, figure: Figure | None, otherwise: str = "", *, caption: bool = True
    ) -> "ChartView":
        self.canvas.setHidden(figure is None)
        self._awaited.setHidden(figure is not None)
        self._awaited.present(None, otherwise)
        self._caption.show_text(figure.caption if figure and caption else "")
        self.canvas.chart = figure.chart if figure else None
        if figure:
            self.canvas.setAccessibleName(figure.caption)
            self.canvas.setToolTip("" if caption else plain_tip(figure.caption))
            natural = round(height_in_inches(figure.chart) * _PIXELS_AN_INCH)
            self.canvas.setFixedHeight(self._height or natural)
            self.canvas.redraw()
        return self
