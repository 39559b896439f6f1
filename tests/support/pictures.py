"""Pictures as phones, scanners and editors save them. Each shows a red top and a blue bottom."""

import io

from PIL import Image, ImageCms

RED, BLUE = (220, 30, 30), (30, 30, 220)
CAMERA = "Odile's phone at 48.8584 N"
_ORIENTATION, _MAKE = 0x0112, 0x010F


def saved(picture, kind, **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def upright(width=60, height=90):
    picture = Image.new("RGB", (width, height), BLUE)
    picture.paste(RED, (0, 0, width, height // 2))
    return picture


def held_sideways(width=60, height=90, kind="JPEG"):
    """The sensor's pixels lie on their side, and EXIF says how to turn them."""
    exif = Image.Exif()
    exif[_ORIENTATION], exif[_MAKE] = 6, CAMERA
    return saved(upright(width, height).rotate(90, expand=True), kind, exif=exif)


def _with_profile(profile):
    return saved(upright(), "JPEG", icc_profile=profile)


AS_SAVED = {
    "sideways.jpg": held_sideways,
    "sideways.webp": lambda: held_sideways(kind="WEBP"),
    "sideways.tif": lambda: held_sideways(kind="TIFF"),
    "large.jpg": lambda: held_sideways(2200, 3300),
    "cmyk.jpg": lambda: saved(upright().convert("CMYK"), "JPEG"),
    "alpha.png": lambda: saved(upright().convert("RGBA"), "PNG"),
    "palette.gif": lambda: saved(upright(), "GIF"),
    "profile.jpg": lambda: _with_profile(
        ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    ),
    "broken-profile.jpg": lambda: _with_profile(b"no profile"),
    "broken-exif.jpg": lambda: saved(upright(), "JPEG", exif=b"Exif\0\0MM\0*\xff\xff"),
}


def top_and_bottom(content):
    picture = Image.open(io.BytesIO(content)).convert("RGB")
    return [picture.getpixel((picture.width // 2, picture.height * n // 4)) for n in (1, 3)]


def is_near(colour, wanted):
    return all(abs(a - b) < 16 for a, b in zip(colour, wanted, strict=True))


def is_upright(content):
    width, height = Image.open(io.BytesIO(content)).size
    top, bottom = top_and_bottom(content)
    return height > width and is_near(top, RED) and is_near(bottom, BLUE)
