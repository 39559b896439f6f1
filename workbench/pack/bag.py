"""Writing a BagIt 1.0 bag, as a folder or a ZIP, that appears whole or not at all."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Protocol

from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sha256_bytes
from workbench.base.staging import put_in_place, staging
from workbench.pack import format as names
from workbench.pack.format import About
from workbench.pack.payload import PayloadFile

DECLARATION = b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
_ALREADY_COMPRESSED = (".png", ".pdf", ".zip", ".xlsx")


def manifest_of(hashes: Mapping[str, str]) -> bytes:
    return "".join(f"{sha256}  {path}\n" for path, sha256 in sorted(hashes.items())).encode()


def tag_manifest_of(tag_files: Mapping[str, bytes]) -> bytes:
    return manifest_of({name: sha256_bytes(content) for name, content in tag_files.items()})


def bag_info(about: About, files: Sequence[PayloadFile]) -> bytes:
    kind = "Raw" if about.raw else "Scrubbed"
    return (
        f"Bag-Software-Agent: {about.made_with}\n"
        f"Bagging-Date: {about.created:%Y-%m-%d}\n"
        f"External-Description: {kind} qualification evidence pack; see {names.INSTRUCTIONS}\n"
        f"Payload-Oxum: {sum(file.size for file in files)}.{len(files)}\n"
    ).encode()


class Writer(Protocol):
    def open(self, path: str) -> IO[bytes]: ...


class _FolderWriter:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._made: set[Path] = set()

    def open(self, path: str) -> IO[bytes]:
        target = self._root / path
        if target.parent not in self._made:
            target.parent.mkdir(parents=True, exist_ok=True)
            self._made.add(target.parent)
        return target.open("xb")


class _ZipWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._time = clock.now().timetuple()[:6]

    def open(self, path: str) -> IO[bytes]:
        member = zipfile.ZipInfo(path, self._time)
        member.external_attr = 0o100644 << 16
        if not path.endswith(_ALREADY_COMPRESSED):
            member.compress_type = zipfile.ZIP_DEFLATED
        return self._archive.open(member, "w", force_zip64=path.startswith("data/bundle/"))


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def refuse_if_taken(path: Path) -> None:
    with refusing_os_errors(f"write {path}"):
        is_empty_folder = path.is_dir() and not is_zip(path) and not any(path.iterdir())
        if path.is_symlink() or (path.exists() and not is_empty_folder):
            raise Refusal(
                f"{path} already exists, and an export never overwrites. Choose a new name."
            )


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Build under a hidden name beside `path`, and move it there when it is complete."""
    path = path.absolute()
    refuse_if_taken(path)
    with refusing_os_errors(f"write {path}"), staging(path) as partial:
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_zip(path):
            with zipfile.ZipFile(partial, "x") as archive:
                yield _ZipWriter(archive)
        else:
            yield _FolderWriter(partial)
        refuse_if_taken(path)
        put_in_place(partial, path)
