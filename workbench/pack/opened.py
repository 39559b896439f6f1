"""A pack as a folder or ZIP, opened for reading. Nothing in it is run, fetched or unpacked."""

import zipfile
from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.files import Closable, read_start
from workbench.base.progress import Progress
from workbench.pack import format as names
from workbench.pack.browsing_files import left_by_browsing
from workbench.pack.plain_zip import zip_problems
from workbench.report.signature_field import CERTIFICATION_FIELD
from workbench.storage.file_tree import FolderTree, Tree, ZipTree

_TELLTALES = (names.DECLARATION, names.MANIFEST, names.TAG_MANIFEST, names.SIGNATURE)
_FIRST_NAME_AT = 30


def looks_like_pack(path: Path) -> bool:
    if path.is_dir():
        return any((path / name).exists() for name in _TELLTALES)
    try:
        with zipfile.ZipFile(path) as archive:
            tops = (name.split("/")[:2] for name in archive.namelist())
            return any(names.SIGNATURE in parts for parts in tops)
    except (OSError, zipfile.BadZipFile, ValueError, NotImplementedError):
        return _begins_like_pack(path)


def looks_like_report(path: Path) -> bool:
    """Whether a file is a PDF with the signature field of a report, and so no customer's own."""
    if path.suffix.lower() != ".pdf":
        return False
    try:
        with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
            return content.find(f"/T ({CERTIFICATION_FIELD})".encode()) >= 0
    except (OSError, ValueError):
        return False


def _begins_like_pack(path: Path) -> bool:
    """Whether its first entry is a pack's.

    A download that was cut short has lost its list of files, but not its first entry.
    """
    try:
        start = read_start(path, _FIRST_NAME_AT + len(names.ASSESSMENT))
    except OSError:
        return False
    return start.startswith(b"PK") and start[_FIRST_NAME_AT:] == names.ASSESSMENT.encode()


@dataclass(frozen=True)
class Unlisted:
    """The files that no manifest lists."""

    added: list[str]
    beside: list[str]
    """In the archive, outside the pack's folder."""
    from_browsing: list[str]
    """Left by Finder or Explorer."""


class OpenedPack(Closable):
    def __init__(self, path: Path) -> None:
        if path.is_dir() and not looks_like_pack(path):
            raise Refusal(f"{path} is not an evidence pack: it has no {names.MANIFEST}.")
        self._tree: Tree = FolderTree(path) if path.is_dir() else ZipTree(path)
        # A pack zipped by hand lies in one folder of the archive.
        entries = list(self._tree.sizes)
        marked = [e for e in entries if e.count("/") <= 1 and e.rpartition("/")[2] in _TELLTALES]
        if not marked:
            self._tree.close()
            raise Refusal(f"{path} is not an evidence pack: it has no {names.MANIFEST}.")
        folder = min(marked, key=lambda entry: entry.count("/")).rpartition("/")[0]
        self._prefix = folder + "/" if folder else ""
        inside = (entry for entry in entries if entry.startswith(self._prefix))
        self.paths = {entry.removeprefix(self._prefix) for entry in inside}
        self._beside = {entry for entry in entries if not entry.startswith(self._prefix)}

    def close(self) -> None:
        self._tree.close()

    def refused_entries(self) -> list[str]:
        """Describe what is no plain file inside the pack, such as a link."""
        return [f"{path}: {why}." for path, why in self._tree.refused.items()]

    def archive_problems(self, progress: Progress) -> list[str]:
        """Describe what tools could unpack in different ways. A folder has no such problem."""
        is_zip = isinstance(self._tree, ZipTree)
        return zip_problems(self._tree.location, progress) if is_zip else []

    def unlisted(self, listed: Collection[str]) -> Unlisted:
        """Sort the files other than these, in the pack and beside it."""
        inside = {self._prefix + path for path in self.paths.difference(listed)}
        browsing = left_by_browsing(self._tree, inside | self._beside)
        return Unlisted(
            added=sorted(path.removeprefix(self._prefix) for path in inside - browsing),
            beside=sorted(self._beside - browsing),
            from_browsing=sorted(path.removeprefix(self._prefix) for path in browsing),
        )

    def read(self, path: str) -> bytes:
        if path not in self.paths:
            raise Refusal(f"{path}: it is missing.")
        return self._tree.read(self._prefix + path)

    def hashing_ahead(self, progress: Progress) -> AbstractContextManager[None]:
        return self._tree.hashing_ahead(self._tree.sizes, progress)

    def sha256(self, path: str) -> str:
        return self._tree.sha256(self._prefix + path)
