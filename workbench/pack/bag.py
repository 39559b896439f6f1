"""Writing a BagIt 1.0 bag, as a folder or a ZIP, that appears whole or not at all."""

import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from io import BufferedWriter, FileIO
from pathlib import Path
from typing import IO

from workbench.base import clock
from workbench.base.cross_platform import is_vacant, long_path, refuse_reserved
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sha256_bytes, sha256_stream
from workbench.base.progress import Progress
from workbench.base.staging import put_in_place, staging
from workbench.jobs.bulk_files import FileWork, made_durable
from workbench.jobs.copier import FileJob, create
from workbench.pack import format as names
from workbench.pack.format import PackInfo
from workbench.pack.payload import PayloadFile
from workbench.report.edition import edition_name
from workbench.storage.file_tree import COPYING

DECLARATION = b"BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
_ALREADY_COMPRESSED = (".png", ".pdf", ".zip", ".xlsx")


def manifest_of(hashes: Mapping[str, str]) -> bytes:
    return b"".join(f"{hashes[path]}  {path}\n".encode() for path in sorted(hashes))


def tag_manifest_of(tag_files: Mapping[str, bytes]) -> bytes:
    return manifest_of({name: sha256_bytes(content) for name, content in tag_files.items()})


def bag_info(about: PackInfo, files: Sequence[PayloadFile]) -> bytes:
    kind = f"Qualification evidence pack, {edition_name(about.raw)}"
    return (
        f"Bag-Software-Agent: {about.made_with}\n"
        f"Bagging-Date: {about.created:%Y-%m-%d}\n"
        f"External-Description: {kind}; see {names.INSTRUCTIONS}\n"
        f"Payload-Oxum: {sum(file.size for file in files)}.{len(files)}\n"
    ).encode()


class _FolderWriter:
    def __init__(self, root: Path) -> None:
        self._root = os.fspath(root) + os.sep

    def place(self, path: str) -> str:
        return self._root + path.replace("/", os.sep)

    def open(self, path: str, size: int) -> IO[bytes]:
        return BufferedWriter(create(self.place(path)))

    def copy(self, copies: Sequence[FileJob], progress: Progress) -> list[str]:
        """Copy files to paths in the bag. Give their hashes, empty for a source that is gone."""
        jobs = [FileJob(job.source, job.size, self.place(job.target)) for job in copies]
        hashes = []
        with FileWork(jobs, progress) as work:
            for job, outcome in zip(jobs, work.outcomes(COPYING), strict=True):
                if isinstance(outcome, OSError) and outcome.filename != job.source:
                    raise outcome
                hashes.append(outcome if isinstance(outcome, str) else "")
        return hashes


class _ZipWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._time = clock.now().timetuple()[:6]

    def open(self, path: str, size: int) -> IO[bytes]:
        member = zipfile.ZipInfo(path, self._time)
        member.external_attr = 0o100644 << 16
        member.file_size = size  # From this, zipfile knows whether it needs 64-bit sizes.
        if not path.endswith(_ALREADY_COMPRESSED):
            member.compress_type = zipfile.ZIP_DEFLATED
        return self._archive.open(member, "w")

    def copy(self, copies: Sequence[FileJob], progress: Progress) -> list[str]:
        return [self._copy(job) for job in progress.track(COPYING, copies)]

    def _copy(self, job: FileJob) -> str:
        try:
            source = FileIO(long_path(job.source))
        except OSError:
            return ""
        with source, self.open(job.target, job.size) as target:
            return sha256_stream(source, target)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def refuse_if_taken(path: Path) -> None:
    refuse_reserved(path)
    with refusing_os_errors(f"write {path}"):
        is_empty_folder = not is_zip(path) and is_vacant(path)
        if path.is_symlink() or (path.exists() and not is_empty_folder):
            raise Refusal(
                f"{path} already exists, and an export never overwrites. Choose a new name."
            )


@contextmanager
def writing(path: Path, contents: Iterable[str]) -> Iterator[_FolderWriter | _ZipWriter]:
    """Build under a hidden name beside `path`, and move it there when it is on the disk.

    `contents` are the paths in the bag that the block will write.
    """
    path = path.absolute()
    refuse_if_taken(path)
    with refusing_os_errors(f"write {path}"), staging(path) as partial:
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_zip(path):
            with made_durable([os.fspath(partial)]), zipfile.ZipFile(partial, "x") as archive:
                yield _ZipWriter(archive)
        else:
            writer = _FolderWriter(partial)
            with made_durable(list(map(writer.place, contents))):
                yield writer
        refuse_if_taken(path)
        put_in_place(partial, path)
