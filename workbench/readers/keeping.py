"""Keeping a file whole, as expected records, an export of the system of record or an attachment."""

from workbench.base.errors import Refusal
from workbench.base.limits import naming
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.readers.flow.kept_report import unread_report
from workbench.readers.source import Source, is_key_file, name_of
from workbench.readers.tables.files import read_grids
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.length import read_within_limits
from workbench.readers.tables.mapping import Mapping
from workbench.storage.file_tree import UnreadableFile

_PICTURE_STARTS = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a")
_PICTURE_SUFFIXES = (".bmp", ".webp", ".tif", ".tiff")
"""Formats whose first bytes are too few to tell them by."""


def keep(source: Source, path: str, role: FileRole, mapping: Mapping, *, is_table: bool) -> None:
    """Take a file into the reading. With `is_table`, it need not be read again to find out."""
    shown = source.shown(path)
    if is_key_file(path):
        raise Refusal(f"{shown}: a key is never imported.")
    if not source.tree.sizes[path]:
        raise Refusal(f"{shown}: it is empty.")
    is_unchecked = role is not FileRole.ATTACHMENT and not is_table
    if is_unchecked and not any(g.rows for g in grids_of(source, path, mapping)):
        raise Refusal(f"{shown}: it holds no table. Keep it as an attachment, or leave it out.")
    sha256 = source.tree.sha256(path)
    source.take(path, role, f"{role.value}-{sha256}", name_of(path))
    source.reading.unread += unread_report(source, path, role)
    source.reading.kept.append(
        KeptFile(
            role=role,
            path=shown,
            sha256=sha256,
            size=source.tree.sizes[path],
            is_picture=is_picture(source, path),
        )
    )


def grids_of(source: Source, path: str, mapping: Mapping) -> list[Grid]:
    """Read a file's sheets, whatever their columns."""
    try:
        if _start_of(source, path).startswith((b"%PDF", *_PICTURE_STARTS)):
            return []
        if parsed := source.grids_parsed(path, mapping):
            return parsed
        content = read_within_limits(source.tree, path, mapping)
        return read_grids(path, content, mapping, any_list=True)
    except UnreadableFile as error:
        raise naming(source.shown(path), Refusal(error.cause)) from error
    except Refusal as error:
        raise naming(source.shown(path), error) from error


def _start_of(source: Source, path: str) -> bytes:
    with source.tree.open(path) as stream:
        return stream.read(8)


def is_picture(source: Source, path: str) -> bool:
    start = _start_of(source, path)
    return start.startswith(_PICTURE_STARTS) or path.lower().endswith(_PICTURE_SUFFIXES)
