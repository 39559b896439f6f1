"""Reading the plain tables that the pilot's tools take, and placing the files that they write."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sha256_bytes
from workbench.base.formatting import listing
from workbench.base.staging import write_staged
from workbench.readers.tables import mapping
from workbench.readers.tables.files import read_grids
from workbench.readers.tables.grid import cell_text

_LARGEST = 512 << 20
_HEADER_WITHIN = 10


@dataclass(frozen=True)
class PlainTable:
    rows: dict[int, dict[str, str]]
    """By their number in the file. Column names are in lower case, with underscores."""
    sha256: str


def read_plain(path: Path, needed: Sequence[str]) -> PlainTable:
    """The first sheet that has the needed columns, as text."""
    with refusing_os_errors(f"read {path}"):
        if path.stat().st_size > _LARGEST:
            raise Refusal(f"{path}: it is larger than {_LARGEST >> 20} MiB.")
        content = path.read_bytes()
    try:
        grids = read_grids(path.name, content, mapping.Mapping(), any_list=True)
    except Refusal as refusal:
        raise Refusal(f"{path}: {str(refusal).rstrip('.')}.") from refusal
    for grid in grids:
        for top, cells in enumerate(grid.rows[:_HEADER_WITHIN]):
            names = ["_".join(cell_text(cell).lower().split()) for cell in cells]
            if set(needed) <= set(names):
                body = list(zip(grid.row_numbers(), grid.rows, strict=True))[top + 1 :]
                texts = ((number, [cell_text(c).strip() for c in row]) for number, row in body)
                rows = {n: dict(zip(names, row, strict=False)) for n, row in texts if any(row)}
                return PlainTable(rows, sha256_bytes(content))
    raise Refusal(f"{path}: it needs the columns {listing(needed)}.")


def shuffled(names: Iterable[str], *seed: object) -> list[str]:
    """An order that depends on the seed and the names alone, on any machine and in any release."""
    prefix = "".join(f"{part}\n" for part in seed)
    return sorted(
        names, key=lambda name: hashlib.sha256((prefix + name).encode(errors="replace")).digest()
    )


def distinct_names(names: Iterable[str], what: str) -> list[str]:
    found = [name.strip() for name in names if name.strip()]
    if not found:
        raise Refusal(f"Name at least one {what}.")
    if len({name.casefold() for name in found}) < len(found):
        raise Refusal(f"Each {what} needs a name of their own.")
    return found


def write_new(session: Session, files: Mapping[Path, bytes]) -> list[Path]:
    """Write all files or none, and never over another: a filled sheet is someone's work."""
    written: list[Path] = []
    with refusing_os_errors("write the pilot's files"):
        for path in files:
            if path.resolve().is_relative_to(session.folder.store.root.resolve()):
                raise Refusal(f"{path} lies in the project's evidence store. Choose another place.")
            if path.exists() or path.is_symlink():
                raise Refusal(f"{path} already exists. Choose another place.")
        try:
            for path, content in files.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_staged(path, content)
                written.append(path)
        except OSError:
            for path in written:
                path.unlink(missing_ok=True)
            raise
    return written
