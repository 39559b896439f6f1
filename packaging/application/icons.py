"""The application's icon in the forms that Windows and macOS want, drawn from its SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIDE = 1024


def write_icon(drawing: Path, out: Path) -> Path:
    """`out` ends in .ico or .icns. Each holds the picture in several sizes."""
    canvas = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(canvas.constBits())).save(out)
    return out
