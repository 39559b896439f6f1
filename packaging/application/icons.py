"""The application's icon in the forms that Windows and macOS want, drawn from its SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIDE = 1024


def write_icon(drawing: Path, out: Path) -> Path:
    """`out` ends in .ico or .icns. Each holds the picture in several sizes."""
    _drawn(drawing, _SIDE).save(out)
    return out


def write_installer_picture(drawing: Path, out: Path) -> None:
    """The side of the installer's first and last pages, at twice the size for dense screens."""
    picture = Image.new("RGB", (328, 628), "#e8f0fa")
    icon = _drawn(drawing, 176)
    picture.paste(icon, (76, 76), icon)
    picture.save(out)


def _drawn(drawing: Path, side: int) -> Image.Image:
    canvas = QImage(side, side, QImage.Format.Format_RGBA8888)
    canvas.fill(0)
    with QPainter(canvas) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    return Image.frombytes("RGBA", (side, side), bytes(canvas.constBits()))
