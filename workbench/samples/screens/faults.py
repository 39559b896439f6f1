"""What a fault puts over the page, or in its place."""

import io

from PIL import Image

from workbench.samples.screens.canvas import SCREEN, Box, Canvas, wrapped
from workbench.samples.screens.frames import BAR, draw_title_bar
from workbench.samples.screens.model import Application, Screen, ScreenFault
from workbench.samples.screens.pages import button_box, draw_button
from workbench.samples.screens.theme import WHITE, Theme

_SESSION = SCREEN.below(BAR)
_BLACK = "#000000"


def draw_fault(canvas: Canvas, theme: Theme, app: Application, screen: Screen) -> None:
    """Draw the screen's fault. Its words are a heading, and on a second line the rest."""
    heading, _, words = screen.filled(screen.says).partition("\n")
    match screen.fault:
        case ScreenFault.DIALOG:
            canvas.shade(_SESSION, _BLACK, 0.4 if theme.radius else 0.1)
            _dialog(canvas, theme, heading, words, ("Not now", "Continue"))
        case ScreenFault.BUSY:
            canvas.shade(_SESSION, theme.page, 0.6)
            _progress(canvas, theme, heading)
        case ScreenFault.DISCONNECTED:
            canvas.shade(_SESSION, "#14171b", 0.75)
            _dialog(canvas, theme, heading, words, ("Close", "Reconnect"))
        case ScreenFault.OTHER_WINDOW:
            _other_window(canvas, heading, words)
        case ScreenFault.REDESIGN:
            _redesign(canvas, theme, app, heading, words)
        case ScreenFault.COMPRESSED:
            _compress(canvas)


def _shadow(canvas: Canvas, box: Box) -> None:
    for spread in (2, 5, 9):
        around = box._replace(y=box.y + 3).inset(-spread, -spread)
        canvas.shade(around, _BLACK, 0.06, radius=spread + 4)


def _paragraph(canvas: Canvas, room: Box, words: str, ink: str) -> None:
    for number, line in enumerate(wrapped(words, room.width)):
        canvas.text(room.x, room.y + 9 + 20 * number, line, ink)


def _dialog(
    canvas: Canvas, theme: Theme, heading: str, words: str, buttons: tuple[str, ...]
) -> None:
    box = _SESSION.centred(420, 170)
    _shadow(canvas, box)
    canvas.box(box, theme.panel, theme.edge, theme.radius)
    if theme.radius:
        canvas.text(box.x + 20, box.y + 30, heading, theme.ink, 16, bold=True)
    else:
        draw_title_bar(canvas, box, heading, theme.accent)
    _paragraph(canvas, box.inset(20, 52), words, theme.ink)
    right = box.right - 20
    for label in reversed(buttons):
        button = button_box(label, right, box.bottom - 48)
        draw_button(canvas, theme, button, label, is_default=label == buttons[-1])
        right = button.x - 8


def _progress(canvas: Canvas, theme: Theme, heading: str) -> None:
    box = _SESSION.centred(320, 84)
    _shadow(canvas, box)
    canvas.box(box, theme.panel, theme.line, theme.radius)
    canvas.text(box.centre, box.y + 28, heading, theme.ink, 14, align=0.5)
    track = Box(box.x + 30, box.y + 52, box.width - 60, 6)
    canvas.box(track, theme.line, radius=3)
    canvas.box(track._replace(width=170), theme.accent, radius=3)


def _other_window(canvas: Canvas, heading: str, words: str) -> None:
    window = Box(500, 250, 400, 230)
    _shadow(canvas, window)
    canvas.box(window.inset(-1, -1), WHITE, "#3b3f63")
    room = draw_title_bar(canvas, window, heading, "#4b508f").inset(16, 16)
    bubble = room._replace(height=66)
    canvas.box(bubble, "#eeeff8", radius=8)
    _paragraph(canvas, bubble.inset(14, 13), words, "#1d2633")
    reply = room.below(room.height - 32)
    canvas.box(reply, WHITE, "#4b508f", radius=4, thickness=2)
    canvas.box(Box(reply.x + 10, reply.y + 8, 1, 16), _BLACK)
    canvas.text(reply.x + 14, reply.middle, "Type a reply", "#8a90a0")


def _redesign(canvas: Canvas, theme: Theme, app: Application, heading: str, words: str) -> None:
    canvas.box(_SESSION, theme.page)
    hero = _SESSION._replace(height=170)
    canvas.box(hero, theme.accent)
    canvas.text(hero.centre, hero.y + 68, heading, WHITE, 26, bold=True, align=0.5)
    canvas.text(hero.centre, hero.y + 106, words, WHITE, 14, align=0.5)
    for index, entry in enumerate(app.menu[:6]):
        tile = Box(90 + 266 * (index % 3), hero.bottom + 44 + 150 * (index // 3), 248, 132)
        canvas.box(tile, theme.panel, theme.line, radius=12)
        icon = Box(tile.x + 20, tile.y + 20, 40, 40)
        canvas.box(icon, theme.tint(theme.link, 0.16), radius=20)
        canvas.text(icon.centre, icon.middle, entry[0], theme.link, 18, bold=True, align=0.5)
        canvas.text(icon.x, tile.y + 84, entry, theme.ink, 15, bold=True)
        canvas.text(icon.x, tile.y + 106, "Open workspace", theme.muted, 12)


def _compress(canvas: Canvas) -> None:
    session = canvas.image.crop(_SESSION.corners)
    squeezed = io.BytesIO()
    session.reduce(2).save(squeezed, "JPEG", quality=14)
    with Image.open(squeezed) as coarse:
        canvas.image.paste(coarse.resize(session.size, Image.Resampling.BILINEAR), _SESSION.corners)
