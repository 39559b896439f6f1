"""Hashing and copying one file, and the job that does so for many."""

import hashlib
import os
import sys
from contextlib import suppress
from io import FileIO
from typing import Any, NamedTuple

from workbench.base.cross_platform import long_path
from workbench.base.files import CHUNK
from workbench.base.progress import Progress

_NICENESS = 5

Outcome = str | OSError
"""The SHA-256 of what was read. An error's `filename` tells the source from the target."""


class FileJob(NamedTuple):
    source: str
    size: int = 0
    """As far as it is known. It serves only to share the work out."""
    target: str = ""
    """A file that does not exist yet. With none, the source is only hashed."""
    store: str = ""
    """In place of a target: the store in which to copy it under its hash, unless it is there."""


def create(target: str) -> FileIO:
    """Open a new file, and make its folder if need be."""
    try:
        return FileIO(long_path(target), "x")
    except FileNotFoundError:
        os.makedirs(long_path(os.path.dirname(target)), exist_ok=True)  # noqa: PTH103, PTH120
        return FileIO(long_path(target), "x")


def place_in(store: str, sha256: str) -> str:
    return f"{store}{os.sep}{sha256[:2]}{os.sep}{sha256}"


class Copier:
    def __init__(self) -> None:
        self._buffer = memoryview(bytearray(CHUNK))
        self._touched = ""

    def do(self, job: FileJob) -> Outcome:
        try:
            self._touched = job.source
            with FileIO(long_path(job.source)) as source:
                if job.store:
                    return self._store(job.store, source.readall())
                if not job.target:
                    return self._pour(job, source, None)
                self._touched = job.target
                with create(job.target) as target:
                    return self._pour(job, source, target)
        except OSError as error:
            return OSError(error.errno, error.strerror, self._touched)

    def _store(self, store: str, content: bytes) -> str:
        sha256 = hashlib.sha256(content).hexdigest()
        self._touched = place_in(store, sha256)
        rest = memoryview(content)
        with suppress(FileExistsError), create(self._touched) as target:
            while rest:
                rest = rest[target.write(rest) :]
        return sha256

    def _pour(self, job: FileJob, source: FileIO, target: FileIO | None) -> str:
        digest = hashlib.sha256()
        self._touched = job.source
        while length := source.readinto(self._buffer):
            rest = self._buffer[:length]
            digest.update(rest)
            self._touched = job.target
            while target and rest:
                rest = rest[target.write(rest) :]
            self._touched = job.source
        self._touched = job.target
        return digest.hexdigest()


def copy_files(jobs: list[tuple[Any, ...]], progress: Progress) -> list[Outcome]:
    """The jobs come as plain tuples, which pickle several times as fast."""
    # It gives way to the caller, whose reading cannot be shared out and so sets the pace.
    if sys.platform != "win32":
        with suppress(PermissionError):  # It gives way even more already.
            os.setpriority(os.PRIO_PROCESS, 0, _NICENESS)
    return list(map(Copier().do, map(FileJob._make, jobs)))
