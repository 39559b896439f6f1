"""A folder or a ZIP as one read-only tree of files. Links are never followed."""

import lzma
import os
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO

from workbench.base.errors import Refusal
from workbench.base.files import sha256_stream
from workbench.base.limits import MAX_DOCUMENT_BYTES, MAX_UNPACKED_BYTES

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
    OverflowError,
)


class UnreadableFile(Refusal):
    """One file of a tree cannot be read. `cause` reads on from the file's name."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"{path}: {cause}.")
        self.path = path
        self.cause = cause


class Tree:
    """Files by their relative path, with forward slashes."""

    def __init__(self, location: Path) -> None:
        self.location = location
        self.sizes: dict[str, int] = {}
        self.refused: dict[str, str] = {}
        """Entries that are not plain files inside the tree, each with the reason."""
        self._hashes: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.sizes

    def _open(self, path: str) -> IO[bytes]:
        raise NotImplementedError

    def close(self) -> None:
        """Release what the tree holds open."""

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        try:
            stream = self._open(path)
        except OSError as error:
            raise UnreadableFile(path, f"it cannot be opened ({error.strerror})") from error
        except _DAMAGE as error:
            raise UnreadableFile(path, f"the archive cannot give it ({error})") from error
        try:
            with stream:
                yield stream
        except _DAMAGE as error:
            raise UnreadableFile(path, f"it is damaged in the archive ({error})") from error

    @contextmanager
    def _reading(self, path: str) -> Iterator[IO[bytes]]:
        """Where nothing is being written, an error of the system is this one file's."""
        try:
            with self.open(path) as stream:
                yield stream
        except OSError as error:
            raise UnreadableFile(path, f"it cannot be read ({error.strerror or error})") from error

    def read(self, path: str) -> bytes:
        if self.sizes[path] > MAX_DOCUMENT_BYTES:
            raise UnreadableFile(path, f"it is larger than {MAX_DOCUMENT_BYTES >> 20} MiB")
        with self._reading(path) as stream:
            return stream.read(MAX_DOCUMENT_BYTES + 1)

    def sha256(self, path: str) -> str:
        if path not in self._hashes:
            with self._reading(path) as stream:
                self._hashes[path] = sha256_stream(stream)
        return self._hashes[path]


class FolderTree(Tree):
    def __init__(self, location: Path, only: Callable[[str], bool] | None = None) -> None:
        """`only` chooses among the folder's own entries; what it chooses is taken whole."""
        super().__init__(location)
        self._root = os.fspath(location) + os.sep
        pending = [""]
        while pending:
            prefix = pending.pop()
            for entry in self._entries(prefix):
                if prefix or only is None or only(entry.name):
                    self._add(entry, prefix + entry.name, pending)
        self.sizes = dict(sorted(self.sizes.items()))

    def _entries(self, prefix: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self._root + prefix) as entries:
                return list(entries)
        except OSError as error:
            if not prefix:
                raise Refusal(f"{self.location}: {error.strerror}.") from error
            self.refused[prefix] = f"the folder cannot be read ({error.strerror})"
            return []

    def _add(self, entry: os.DirEntry[str], path: str, pending: list[str]) -> None:
        if not _is_unicode(path):
            self.refused[path.encode(errors="replace").decode()] = "its name is not valid text"
        elif entry.is_symlink():
            self.refused[path] = "it is a link, and links are never followed"
        elif entry.is_dir():
            pending.append(path + "/")
        elif entry.is_file():
            self.sizes[path] = entry.stat().st_size
        else:
            self.refused[path] = "it is not a plain file"

    def _open(self, path: str) -> IO[bytes]:
        return open(self._root + path, "rb")  # noqa: PTH123  A Path a file is slow at this count.


class ZipTree(Tree):
    def __init__(self, location: Path) -> None:
        super().__init__(location)
        try:
            self._archive = zipfile.ZipFile(location)
        except OSError as error:
            raise Refusal(f"{location}: {error.strerror or error}.") from error
        except _DAMAGE as error:
            raise Refusal(f"{location}: it is cut short, or is not a ZIP file.") from error
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in sorted(self._archive.infolist(), key=lambda info: info.filename):
            self._add(member)
        if sum(self.sizes.values()) > MAX_UNPACKED_BYTES:
            self.close()
            raise Refusal(f"{location}: it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB.")

    def _add(self, member: zipfile.ZipInfo) -> None:
        name = member.filename.replace("\\", "/")
        path = "/".join(part for part in name.split("/") if part not in ("", "."))
        if not path or name.endswith("/"):
            return
        if leaves_its_folder(name):
            self.refused[name] = "it points outside the archive"
        elif stat.S_ISLNK(member.external_attr >> 16):
            self.refused[path] = "it is a link, and links are never followed"
        elif member.flag_bits & 1:
            self.refused[path] = "it needs the archive's password; unpack the archive first"
        elif path in self._members:
            self.refused[path] = "the archive holds this name twice"
        else:
            self._members[path] = member
            self.sizes[path] = member.file_size

    def _open(self, path: str) -> IO[bytes]:
        return self._archive.open(self._members[path])

    def close(self) -> None:
        self._archive.close()


def leaves_its_folder(path: str) -> bool:
    windows = PureWindowsPath(path)
    return bool(windows.anchor) or ".." in windows.parts


def _is_unicode(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True
