"""Screenshots of an application, as PNG files."""

import io
from collections.abc import Mapping, Sequence

from PIL import Image

from workbench.samples.screens.canvas import Box, Canvas
from workbench.samples.screens.faults import draw_fault
from workbench.samples.screens.frames import draw_frame, draw_synthetic_mark
from workbench.samples.screens.model import Application, Screen, ScreenFault
from workbench.samples.screens.pages import PagePainter
from workbench.samples.screens.theme import WHITE, theme_of

_POINTER = ((0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12))
_MARGIN = 6


class Camera:
    def __init__(self, application: Application, records: Sequence[Mapping[str, str]]) -> None:
        self._application = application
        self._records = records
        self._taken: dict[Screen, bytes] = {}

    def shoot(self, screen: Screen) -> bytes:
        if screen not in self._taken:
            canvas, controls = self._draw(screen)
            if screen.pointer and screen.fault in (None, ScreenFault.WITHDRAWN):
                target = controls[screen.pointer]
                x, y = target.x + target.width * 3 // 4, max(target.middle, target.bottom - 13)
                canvas.stroke([(x + dx, y + dy) for dx, dy in _POINTER], "#000000", WHITE)
            self._taken[screen] = _png(canvas.image)
        return self._taken[screen]

    def crop(self, screen: Screen, label: str) -> tuple[bytes, Box]:
        """The picture of one control, and where it is."""
        canvas, controls = self._draw(screen)
        region = controls[label].inset(-_MARGIN, -_MARGIN)
        return _png(canvas.image.crop(region.corners)), region

    def _draw(self, screen: Screen) -> tuple[Canvas, dict[str, Box]]:
        app, canvas = self._application, Canvas()
        theme, page = theme_of(app, screen.dark), app.pages[screen.page]
        painter = PagePainter(canvas, theme, screen, self._records)
        painter.draw(app, page, draw_frame(canvas, theme, app, page, screen.filled(page.path)))
        draw_fault(canvas, theme, app, screen)
        draw_synthetic_mark(canvas)
        return canvas, painter.controls


def _png(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=3)
    return content.getvalue()
