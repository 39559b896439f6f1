"""A picture with smooth text and boxes. Both are cached, as most repeat in every frame."""

from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from workbench.base.paths import shipped

WIDTH, HEIGHT = 960, 600
_SMOOTHING = 4


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def centre(self) -> int:
        return self.x + self.width // 2

    @property
    def middle(self) -> int:
        return self.y + self.height // 2

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.right, self.bottom

    def inset(self, across: int, down: int) -> "Box":
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def below(self, height: int) -> "Box":
        """What is left under a strip of this height."""
        return self._replace(y=self.y + height, height=self.height - height)

    def beside(self, width: int) -> "Box":
        """What is left to the right of a strip of this width."""
        return self._replace(x=self.x + width, width=self.width - width)

    def centred(self, width: int, height: int) -> "Box":
        return Box(self.centre - width // 2, self.middle - height // 2, width, height)


SCREEN = Box(0, 0, WIDTH, HEIGHT)


class Canvas:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT))

    def box(self, box: Box, fill: str, edge: str = "", radius: int = 0, thickness: int = 1) -> None:
        if edge:
            self.box(box, edge, radius=radius)
            box, radius = box.inset(thickness, thickness), max(0, radius - thickness)
        self.image.paste(fill, box.inset(0, radius).corners)
        if radius:
            # Blending is slow, so only the strips that hold the corners go through a mask.
            ends = _rounded(box.width, 2 * radius, radius)
            self.image.paste(fill, (box.x, box.y), ends.crop((0, 0, box.width, radius)))
            lower = ends.crop((0, radius, box.width, 2 * radius))
            self.image.paste(fill, (box.x, box.bottom - radius), lower)

    def rule(self, x: int, y: int, width: int, colour: str) -> None:
        self.box(Box(x, y, width, 1), colour)

    def shade(self, box: Box, colour: str, opacity: float, radius: int = 1) -> None:
        mask = _rounded(box.width, box.height, radius).point(lambda level: int(level * opacity))
        self.image.paste(colour, box.corners, mask)

    def text(
        self,
        x: int,
        middle: int,
        text: str,
        colour: str,
        size: int = 13,
        *,
        bold: bool = False,
        align: float = 0,
    ) -> int:
        """Draw text and return its right edge. `align` is 0 for left, up to 1 for right."""
        mask = _lettering(text, size, bold)
        left = x - round(mask.width * align)
        self.image.paste(colour, (left, middle - size), mask)
        return left + mask.width

    def stroke(self, points: list[tuple[int, int]], colour: str, fill: str = "") -> None:
        """Draw a smooth line through the points or, with `fill`, an outlined shape."""
        left, top = (min(values) - 2 for values in zip(*points, strict=True))
        right, bottom = (max(values) + 2 for values in zip(*points, strict=True))
        layer = Image.new("RGBA", ((right - left) * _SMOOTHING, (bottom - top) * _SMOOTHING))
        path = [((x - left) * _SMOOTHING, (y - top) * _SMOOTHING) for x, y in points]
        if fill:
            ImageDraw.Draw(layer).polygon(path, fill, colour, _SMOOTHING)
        else:
            ImageDraw.Draw(layer).line(path, colour, _SMOOTHING * 3 // 2, "curve")
        layer = layer.reduce(_SMOOTHING)
        self.image.paste(layer, (left, top), layer)


def text_width(text: str, size: int = 13, bold: bool = False) -> int:
    return sum(_glyph(letter, size, bold)[1] for letter in text) // _SMOOTHING + 2


def wrapped(text: str, width: int, size: int = 13) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    path = shipped("resources", "fonts", f"NotoSans-{'Bold' if bold else 'Regular'}.ttf")
    # The basic layout is in every build of Pillow, so text falls alike on every machine.
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=1024)
def _glyph(letter: str, size: int, bold: bool) -> tuple[Image.Image, int]:
    """An enlarged letter and its advance. At true size, letters space unevenly."""
    font = _font(size * _SMOOTHING, bold)
    mask = Image.new("L", (2 * size * _SMOOTHING, 2 * size * _SMOOTHING))
    baseline = round(size * 1.38) * _SMOOTHING
    ImageDraw.Draw(mask).text((_SMOOTHING, baseline), letter, 255, font, "ls")
    return mask, round(font.getlength(letter))


@lru_cache(maxsize=1024)
def _lettering(text: str, size: int, bold: bool) -> Image.Image:
    mask = Image.new("L", (text_width(text, size, bold) * _SMOOTHING, 2 * size * _SMOOTHING))
    x = 0
    for letter in text:
        glyph, advance = _glyph(letter, size, bold)
        mask.paste(255, (x, 0), glyph)
        x += advance
    return mask.reduce(_SMOOTHING)


@lru_cache(maxsize=128)
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    span = 2 * radius * _SMOOTHING
    disc = Image.new("L", (span, span))
    ImageDraw.Draw(disc).ellipse((0, 0, span - 1, span - 1), 255)
    disc = disc.reduce(_SMOOTHING)
    mask = Image.new("L", (width, height), 255)
    for from_x, to_x in ((0, 0), (radius, width - radius)):
        for from_y, to_y in ((0, 0), (radius, height - radius)):
            mask.paste(disc.crop((from_x, from_y, from_x + radius, from_y + radius)), (to_x, to_y))
    return mask
