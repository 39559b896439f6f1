"""Pictures: a fresh copy with boxes burnt in, a copy to print, and frames that look alike."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.base.errors import Refusal
from workbench.base.limits import MAX_PIXELS, OverLimit
from workbench.model.project.scrubbing import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")
_LONGEST_PHOTO = 2400
_LONGEST_PRINTED = 1800
"""Pixels: 260 to the inch across a page."""
_LARGEST_PRINTED_PNG = 400_000
"""Bytes. A larger one is a photograph, and is printed as a JPEG."""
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
    """Decode only the pixels that a viewer shows: no metadata, later frame or transparent part.

    It is upright and in sRGB. A camera's JPEG is made smaller, which a screenshot never is.
    """
    from PIL import Image, ImageFile, ImageOps

    ImageFile.LOAD_TRUNCATED_IMAGES = False  # WeasyPrint turns it on for its whole process.
    with opened(content) as source:
        if source.format in ("JPEG", "MPO"):
            source.thumbnail((_LONGEST_PHOTO, _LONGEST_PHOTO))
        source.load()
        with suppress(Exception):  # Cameras write EXIF that is broken in every way.
            ImageOps.exif_transpose(source, in_place=True)
        flat = Image.new("RGB", source.size, "white")
        alpha = source.convert("RGBA") if source.has_transparency_data else None
        flat.paste(_in_srgb(source), mask=alpha)
    return flat


def _in_srgb(source: "Image") -> "Image":
    from PIL import ImageCms

    if source.mode.startswith("I;16"):  # Pillow would clip its greys to white.
        return source.convert("I").point(lambda grey: grey / 256).convert("RGB")
    colours = source.convert("CMYK" if source.mode == "CMYK" else "RGB")
    if profile := source.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # A viewer ignores a broken profile too.
            srgb = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                colours, io.BytesIO(profile), srgb, outputMode="RGB"
            )
            return converted or colours
    return colours.convert("RGB")


def _with_boxes(content: bytes, boxes: Sequence[Box]) -> "Image":
    picture = decode(content)
    for box in boxes:
        right, bottom = box.x + box.width, box.y + box.height
        if box.x < picture.width and box.y < picture.height:
            corners = (box.x, box.y, min(right, picture.width), min(bottom, picture.height))
            picture.paste((0, 0, 0), corners)
    return picture


def _encoded(picture: "Image", kind: str, **options: int) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, kind, **options)
    return encoded.getvalue()


def burn(content: bytes, boxes: Sequence[Box] = ()) -> bytes:
    return _encoded(_with_boxes(content, boxes), "PNG")


def for_print(content: bytes, boxes: Sequence[Box] = ()) -> tuple[bytes, tuple[int, int]]:
    """Give a copy for a page, and its size. The boxes are burnt in before it is made smaller."""
    picture = _with_boxes(content, boxes)
    picture.thumbnail((_LONGEST_PRINTED, _LONGEST_PRINTED))
    encoded = b"" if content.startswith(b"\xff\xd8") else _encoded(picture, "PNG")
    if not encoded or len(encoded) > _LARGEST_PRINTED_PNG:
        encoded = _encoded(picture, "JPEG", quality=88)
    return encoded, picture.size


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
