"""A folder or a ZIP as one read-only tree of files. Links are never followed."""

import os
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BufferedWriter
from pathlib import Path, PureWindowsPath
from typing import IO

from workbench.base.cross_platform import is_link, long_path
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes, sha256_stream, valid_text
from workbench.base.limits import MAX_DOCUMENT_BYTES, MAX_UNPACKED_BYTES, TOO_LARGE, OverLimit
from workbench.base.progress import Progress
from workbench.jobs.bulk_files import FileWork
from workbench.jobs.copier import FileJob, create

Hashing = Callable[[Sequence[FileJob], Progress], AbstractContextManager[FileWork]]

COPYING = "Copying evidence"
_NAME_IS_UTF8 = 0x800
ZIP_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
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
    """A read-only set of files, known by their relative paths with forward slashes."""

    def __init__(self, location: Path) -> None:
        self.location = location
        self.sizes: dict[str, int] = {}
        self.refused: dict[str, str] = {}
        """Entries that are not plain files inside the tree, each with the reason."""
        self._hashes: dict[str, str] = {}

    def __contains__(self, path: str) -> bool:
        return path in self.sizes

    def spelled(self, folder: str, listed: str) -> str:
        """Find the path of a file that a list names, as Windows or macOS may have spelt it."""
        name = listed.replace("\\", "/")
        if name.isascii():
            return folder + name
        forms = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
        return folder + next((form for form in forms if folder + form in self), name)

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
        except ZIP_DAMAGE as error:
            raise UnreadableFile(path, f"the archive cannot give it ({error})") from error
        try:
            with stream:
                yield stream
        except ZIP_DAMAGE as error:
            raise UnreadableFile(path, f"it is damaged in the archive ({error})") from error

    @contextmanager
    def _reading(self, path: str) -> Iterator[IO[bytes]]:
        """Open a file only to read it, so that any error of the system is this file's."""
        try:
            with self.open(path) as stream:
                yield stream
        except OSError as error:
            raise UnreadableFile(path, f"it cannot be read ({error.strerror or error})") from error

    def read(self, path: str) -> bytes:
        """Read a file. The bytes are those that `sha256` hashed, or else it is refused."""
        if self.sizes[path] > MAX_DOCUMENT_BYTES:
            raise OverLimit(f"{self.location / path}: {TOO_LARGE}.")
        with self._reading(path) as stream:
            content = stream.read(self.sizes[path] + 1)
        sha256 = sha256_bytes(content)
        if len(content) > self.sizes[path] or self._hashes.setdefault(path, sha256) != sha256:
            raise UnreadableFile(path, "it changed while it was being read")
        return content

    def sha256(self, path: str) -> str:
        if path not in self._hashes:
            self._hashes[path] = self._hash(path)
        return self._hashes[path]

    def _hash(self, path: str) -> str:
        with self._reading(path) as stream:
            return sha256_stream(stream)

    @contextmanager
    def hashing_ahead(
        self, paths: Iterable[str], progress: Progress, hashing: Hashing = FileWork
    ) -> Iterator[None]:
        """Start hashing files whose hashes the block will ask for, in about this order."""
        yield

    def copy_out(self, copies: Sequence[tuple[str, str]], progress: Progress) -> list[str]:
        """Copy each path to its new file, and give the hashes of what was written."""
        hashes = []
        for path, target in progress.track(COPYING, copies):
            with self.open(path) as source, BufferedWriter(create(target)) as written:
                hashes.append(sha256_stream(source, written))
        return hashes


class FolderTree(Tree):
    def __init__(self, location: Path, only: Callable[[str], bool] | None = None) -> None:
        """List the folder. `only` filters its own entries; a chosen subfolder is taken whole."""
        super().__init__(location)
        self._root = long_path(location, always=True) + os.sep
        self._ahead: tuple[FileWork, dict[str, int]] | None = None
        pending = [""]
        while pending:
            prefix = pending.pop()
            for entry in self._entries(prefix):
                if prefix or only is None or only(entry.name):
                    self._add(entry, prefix + entry.name, pending)
        self.sizes = {path: self.sizes[path] for path in sorted(self.sizes)}

    def _entries(self, prefix: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self._root + prefix.replace("/", os.sep)) as entries:
                return list(entries)
        except OSError as error:
            if not prefix:
                raise Refusal(f"{self.location}: {error.strerror}.") from error
            self.refused[prefix] = f"the folder cannot be read ({error.strerror})"
            return []

    def _add(self, entry: os.DirEntry[str], path: str, pending: list[str]) -> None:
        if not path.isascii() and valid_text(path) != path:
            self.refused[valid_text(path)] = "its name is not valid text"
        elif is_link(entry):
            self.refused[path] = "it is a link, and links are never followed"
        elif entry.is_file():
            self.sizes[path] = entry.stat().st_size
        elif entry.is_dir():
            pending.append(path + "/")
        else:
            self.refused[path] = "it is not a plain file"

    def _place(self, path: str) -> str:
        return self._root + path.replace("/", os.sep)

    def _open(self, path: str) -> IO[bytes]:
        return open(self._place(path), "rb")  # noqa: PTH123  A Path a file is slow at this count.

    @contextmanager
    def hashing_ahead(
        self, paths: Iterable[str], progress: Progress, hashing: Hashing = FileWork
    ) -> Iterator[None]:
        places = {path: place for place, path in enumerate(dict.fromkeys(paths))}
        jobs = [FileJob(self._place(path), self.sizes[path]) for path in places]
        with hashing(jobs, progress) as work:
            self._ahead = (work, places)
            try:
                yield
            finally:
                self._ahead = None

    def _hash(self, path: str) -> str:
        if self._ahead and path in self._ahead[1]:
            work, places = self._ahead
            if isinstance(outcome := work.outcome(places[path]), str):
                return outcome
        return super()._hash(path)

    def copy_out(self, copies: Sequence[tuple[str, str]], progress: Progress) -> list[str]:
        jobs = [FileJob(self._place(path), self.sizes[path], target) for path, target in copies]
        hashes = []
        with FileWork(jobs, progress) as work:
            for (path, _), outcome in zip(copies, work.outcomes(COPYING), strict=True):
                if isinstance(outcome, str):
                    hashes.append(outcome)
                elif outcome.filename == self._place(path):
                    raise UnreadableFile(path, f"it cannot be read ({outcome.strerror})")
                else:
                    raise outcome
        return hashes


class ZipTree(Tree):
    def __init__(self, location: Path, content: IO[bytes] | None = None) -> None:
        """`content` is for an archive that is no file on disk. Such a tree cannot leave a job."""
        super().__init__(location)
        try:
            self._archive: zipfile.ZipFile | None = zipfile.ZipFile(content or location)
        except OSError as error:
            raise Refusal(f"{location}: {error.strerror or error}.") from error
        except ZIP_DAMAGE as error:
            raise Refusal(f"{location}: it is cut short, or is not a ZIP file.") from error
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in sorted(self._archive.infolist(), key=lambda info: info.filename):
            self._add(member)
        if sum(self.sizes.values()) > MAX_UNPACKED_BYTES:
            self.close()
            raise OverLimit(f"{location}: it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB.")

    def _add(self, member: zipfile.ZipInfo) -> None:
        name = name_of(member).replace("\\", "/")
        path = "/".join(part for part in name.split("/") if part not in ("", "."))
        if not path or name.endswith("/"):
            return
        if leaves_its_folder(name):
            self.refused[name] = "it points outside the archive"
        elif stat.S_ISLNK(member.external_attr >> 16):
            self.refused[path] = "it is a link, and links are never followed"
        elif member.flag_bits & 1:
            self.refused[path] = "it needs the archive's password; unpack the archive first"
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without any bound on memory.
            self.refused[path] = "it is not packed by the usual method; unpack the archive first"
        elif path in self._members:
            self.refused[path] = "the archive holds this name twice"
        else:
            self._members[path] = member
            self.sizes[path] = member.file_size

    def _open(self, path: str) -> IO[bytes]:
        self._archive = self._archive or zipfile.ZipFile(self.location)
        return self._archive.open(self._members[path])

    def close(self) -> None:
        if self._archive:
            self._archive.close()
        self._archive = None

    def __getstate__(self) -> dict[str, object]:
        """An open file cannot leave a job, so the copy opens the archive again."""
        return vars(self) | {"_archive": None}


def name_of(member: zipfile.ZipInfo) -> str:
    """Decode a member's name. macOS writes names in UTF-8 and does not say so."""
    if not (member.flag_bits & _NAME_IS_UTF8 or member.filename.isascii()):
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def leaves_its_folder(path: str) -> bool:
    if not (".." in path or ":" in path or path.startswith(("/", "\\"))):
        return False
    windows = PureWindowsPath(path)
    return bool(windows.anchor) or ".." in windows.parts
