"""The firm's logo."""

import io
from pathlib import Path

from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.limits import MAX_PIXELS

_LARGEST = (1200, 400)


def set_logo(session: Session, path: Path) -> None:
    """Stored as a fresh PNG, so that none of the file's metadata reaches a report."""
    from PIL import Image, ImageOps

    session.refuse_if_read_only()
    with refusing_os_errors("read the logo"):
        content = path.read_bytes()
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise Refusal(f"{path} has more than {MAX_PIXELS // 10**6} megapixels.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(f"{path} is not a whole PNG or JPEG picture.") from error
    picture.thumbnail(_LARGEST)
    picture.info.clear()
    encoded = io.BytesIO()
    picture.save(encoded, "PNG")
    with refusing_os_errors("store the logo"):
        sha256 = session.folder.store.put(encoded.getvalue())
    session.edit("Choose the logo", {"branding.logo": sha256})
