"""Screenshots: burning boxes into a fresh copy, and finding frames that look alike."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.base.errors import Refusal
from workbench.base.limits import MAX_PIXELS, OverLimit
from workbench.model.project.scrubbing import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF")
_GRID = 32
_EDGE = 2
"""Neighbouring cells that differ by more grey levels than this have an edge between them."""
_MOST_UNLIKE = 0.2


@contextmanager
def opened(content: bytes, formats: Sequence[str] = _FORMATS) -> Iterator["Image"]:
    """Open a picture, checking its size before any pixel is read. Damage is refused too."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            source = Image.open(io.BytesIO(content), formats=list(formats))
        if source.width * source.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        yield source
    except Image.DecompressionBombError:
        raise OverLimit(f"The picture has more than {MAX_PIXELS // 10**6} megapixels.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise Refusal("The picture is damaged, or of a kind that cannot be read.") from error


def decode(content: bytes) -> "Image":
    """Decode only the pixels that a viewer shows: no metadata, later frame or transparent part."""
    from PIL import Image

    with opened(content) as source:
        flat = Image.new("RGB", source.size, "white")
        if source.has_transparency_data:
            layer = source.convert("RGBA")
            flat.paste(layer, mask=layer)
        else:
            flat.paste(source.convert("RGB"))
    return flat


def burn(content: bytes, boxes: Sequence[Box] = ()) -> bytes:
    picture = decode(content)
    for box in boxes:
        right, bottom = box.x + box.width, box.y + box.height
        if box.x < picture.width and box.y < picture.height:
            corners = (box.x, box.y, min(right, picture.width), min(bottom, picture.height))
            picture.paste((0, 0, 0), corners)
    encoded = io.BytesIO()
    picture.save(encoded, "PNG")
    return encoded.getvalue()


@dataclass(frozen=True)
class Likeness:
    """A picture's size and its difference hash: where the edges of its layout are."""

    size: tuple[int, int]
    edges: int

    def resembles(self, other: "Likeness") -> bool:
        # Most of a screen is blank, so only the cells with an edge in either picture count.
        differing, either = self.edges ^ other.edges, self.edges | other.edges
        alike = differing.bit_count() <= _MOST_UNLIKE * either.bit_count()
        return self.size == other.size and alike


def likeness(content: bytes) -> Likeness:
    from PIL.Image import Resampling

    picture = decode(content)
    width = _GRID + 1
    cells = picture.convert("L").resize((width, width), Resampling.BOX).tobytes()
    edges = 0
    for at in (row * width + column for row in range(_GRID) for column in range(_GRID)):
        for neighbour in (at + 1, at + width):
            edges = edges << 1 | (abs(cells[at] - cells[neighbour]) > _EDGE)
    return Likeness(picture.size, edges)
