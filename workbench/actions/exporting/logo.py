"""The firm's logo."""

import io
from pathlib import Path

from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.limits import MAX_PIXELS, OverLimit, read_document
from workbench.scrub.screenshots.pictures import opened

_LARGEST = (1200, 400)


def set_logo(session: Session, path: Path) -> None:
    """Store the logo as a fresh PNG, so that none of the file's metadata reaches a report."""
    from PIL import ImageOps

    session.refuse_if_read_only()
    with refusing_os_errors("read the logo"):
        content = read_document(path)
    try:
        with opened(content, ("PNG", "JPEG")) as source:
            picture = ImageOps.exif_transpose(source).convert("RGBA")
    except OverLimit as error:
        raise OverLimit(f"{path} has more than {MAX_PIXELS // 10**6} megapixels.") from error
    except Refusal as error:
        raise Refusal(f"{path} is not a whole PNG or JPEG picture.") from error
    picture.thumbnail(_LARGEST)
    picture.info.clear()
    encoded = io.BytesIO()
    picture.save(encoded, "PNG")
    with session.folder.storing_file(encoded.getvalue()) as sha256:
        session.edit("Choose the logo", {"branding.logo": sha256})
