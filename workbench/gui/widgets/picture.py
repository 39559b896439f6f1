"""Showing a picture from the evidence, which may be damaged or enormous."""

from functools import lru_cache

from PySide6.QtCore import QBuffer, QByteArray, QRectF, Qt
from PySide6.QtGui import QImageReader, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy

from workbench.base.limits import MAX_PIXELS
from workbench.gui.widgets.basic import Text


@lru_cache(maxsize=32)
def decode(content: bytes | None) -> QPixmap:
    """A null picture unless it is a whole PNG or JPEG. SVG could refer to other files."""
    if not content:
        return QPixmap()
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer, b"png" if content.startswith(b"\x89PNG") else b"jpeg")
    reader.setAutoDetectImageFormat(False)
    size = reader.size()
    if size.width() * size.height() > MAX_PIXELS:
        return QPixmap()
    return QPixmap.fromImage(reader.read())


class Picture(Text):
    """Scaled to fit, or a line of text where there is no picture."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("picture")
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(120)
        self.shown = QPixmap()

    def present(self, content: bytes | None, otherwise: str) -> None:
        self.shown = decode(content)
        self.setText(otherwise if self.shown.isNull() else "")
        self.update()

    def frame(self) -> QRectF:
        """Where the picture is drawn."""
        room = QRectF(self.rect().adjusted(4, 4, -4, -4))
        size = self.shown.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(0, 0, size.width(), size.height())
        place.moveCenter(room.center())
        return place

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.shown.isNull():
            return
        place = self.frame()
        pixels = (place.size() * self.devicePixelRatioF()).toSize()
        keep, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        with QPainter(self) as painter:
            painter.drawPixmap(place.toRect(), self.shown.scaled(pixels, keep, smooth))
