"""Showing a picture from the evidence, which may be damaged or enormous."""

from functools import lru_cache

from PySide6.QtCore import QBuffer, QByteArray, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy

from workbench.base.limits import MAX_PIXELS
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Text

_LONGEST_SIDE = 4096
_DECODED_AT_ONCE = 500_000
"""Pixels. More are left to a worker."""
_DAMAGED = "This picture is damaged."
_TOO_LARGE = "This picture is too large to show."


def _reader(buffer: QBuffer, content: bytes) -> QImageReader:
    """Make a reader for PNG or JPEG alone. SVG could refer to other files."""
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer, b"png" if content.startswith(b"\x89PNG") else b"jpeg")
    reader.setAutoDetectImageFormat(False)
    return reader


def _size_of(content: bytes) -> QSize:
    buffer = QBuffer()
    return _reader(buffer, content).size()


def _pixels(size: QSize) -> int:
    return size.width() * size.height()


def _decode(content: bytes, longest: int = _LONGEST_SIDE) -> QImage:
    """Decode a picture, on any thread. A damaged or oversized one gives a null image."""
    buffer = QBuffer()
    reader = _reader(buffer, content)
    size = reader.size()
    if _pixels(size) > MAX_PIXELS:
        return QImage()
    if max(size.width(), size.height()) > longest:
        fitted = size.scaled(longest, longest, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitted.expandedTo(QSize(1, 1)))
    return reader.read()


@lru_cache(maxsize=64)
def thumbnail(content: bytes | None) -> QPixmap:
    return QPixmap.fromImage(_decode(content, 320)) if content else QPixmap()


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
        self.true_size = QSize(0, 0)
        """What is shown may have fewer pixels."""
        self._content: bytes | None = None
        self._fitted = QPixmap()
        self._decoding = DebouncedTask(self)
        self._decoding.succeeded.connect(self._show)
        self.destroyed.connect(vars(self).clear)  # Its cycles may not be collected for hours.

    @property
    def is_busy(self) -> bool:
        return self._decoding.is_busy

    def present(self, content: bytes | None, otherwise: str) -> None:
        self.update()
        if content and content == self._content:
            return
        self._decoding.stop()
        self._content, self.shown, self._fitted = content, QPixmap(), QPixmap()
        self.true_size = _size_of(content).expandedTo(QSize(0, 0)) if content else QSize(0, 0)
        self.setText("" if content else otherwise)
        if content and _pixels(self.true_size) > _DECODED_AT_ONCE:
            self._decoding.start(lambda _: _decode(content))
        elif content:
            self._show(_decode(content))

    def _show(self, image: QImage) -> None:
        self.shown = QPixmap.fromImage(image)
        if image.isNull():
            megabytes = _pixels(self.true_size) * 4 / 2**20
            self.setText(_TOO_LARGE if megabytes > QImageReader.allocationLimit() else _DAMAGED)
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
        keep = Qt.AspectRatioMode.KeepAspectRatio
        smooth = Qt.TransformationMode.SmoothTransformation
        if self._fitted.size() != self.shown.size().scaled(pixels, keep):
            self._fitted = self.shown.scaled(pixels, keep, smooth)
        with QPainter(self) as painter:
            painter.drawPixmap(place.toRect(), self._fitted)
