"""Hashing or copying tens of thousands of files while the caller gets on with other work.

Threads would spend that time passing Python's lock around, so child processes do it.
"""

import errno
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from io import FileIO
from typing import Self

from workbench.base.cross_platform import long_path, retry_if_locked
from workbench.base.files import sync_file
from workbench.base.progress import Progress
from workbench.jobs.children import COPY_FILES, start_child
from workbench.jobs.copier import Copier, FileJob, Outcome

FEW_FILES = 2_000
FEW_BYTES = 256 * 2**20
"""Up to these, starting the children would cost more than they save."""
_CHILDREN = min(4, max(2, os.cpu_count() or 2))
_FILES_IN_A_SHARE = 500
_BYTES_IN_A_SHARE = 64 * 2**20
_POLL_SECONDS = 0.1
_SYNC_EVERY_SECONDS = 0.5


class FileWork:
    """Starts on its jobs at once, if they are many. After `close`, nothing more is written."""

    def __init__(self, jobs: Sequence[FileJob], progress: Progress) -> None:
        self._jobs = jobs
        self._progress = progress
        self._copier = Copier()
        self._children: list[subprocess.Popen[bytes]] = []
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._pool = ThreadPoolExecutor(_CHILDREN)
        self._shares: list[Future[list[Outcome]]] = []
        self._finished: list[Outcome] = []
        if len(jobs) > FEW_FILES or sum(job.size for job in jobs) > FEW_BYTES:
            try:
                self._share_out()
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.kill()
        self._pool.shutdown()
        while self._children:
            with suppress(OSError), self._children.pop():
                pass  # Leaving the block closes its pipes and waits for its end.

    def outcome(self, index: int) -> Outcome:
        """Ask once for each job."""
        if not self._children:
            self._progress.check()
            return self._copier.do(self._jobs[index])
        while index >= len(self._finished):
            self._progress.check()
            if wait(self._shares[:1], _POLL_SECONDS).done:
                self._finished += self._shares.pop(0).result()
        return self._finished[index]

    def outcomes(self, stage: str) -> Iterator[Outcome]:
        return map(self.outcome, self._progress.track(stage, range(len(self._jobs))))

    def _share_out(self) -> None:
        for _ in range(_CHILDREN):
            self._children.append(start_child(COPY_FILES))
            self._idle.put(self._children[-1])
        self._shares = [self._pool.submit(self._ask_a_child, jobs) for jobs in _shares(self._jobs)]

    def _ask_a_child(self, jobs: list[FileJob]) -> list[Outcome]:
        child = self._idle.get()
        try:
            assert child.stdin and child.stdout
            child.stdin.write(pickle.dumps([tuple(job) for job in jobs]))
            child.stdin.flush()
            outcomes: list[Outcome] = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return [ChildProcessError(errno.ECHILD, "A helper process stopped")] * len(jobs)
        finally:
            self._idle.put(child)
        return outcomes


def _shares(jobs: Iterable[FileJob]) -> Iterator[list[FileJob]]:
    share: list[FileJob] = []
    size = 0
    for job in jobs:
        share.append(job)
        size += job.size
        if len(share) >= _FILES_IN_A_SHARE or size >= _BYTES_IN_A_SHARE:
            yield share
            share, size = [], 0
    if share:
        yield share


@contextmanager
def made_durable(paths: Sequence[str]) -> Iterator[None]:
    """The files, which the block writes, are on the disk when it ends."""
    # Only Linux waits for a flush of everything, which is far quicker than one of each file.
    if sys.platform == "linux" and len(paths) > FEW_FILES:
        with _syncing_meanwhile():
            yield
            os.sync()
        return
    yield
    for path in paths:
        with retry_if_locked(FileIO, long_path(path), "r+") as stream:
            sync_file(stream)


@contextmanager
def _syncing_meanwhile() -> Iterator[None]:
    """So that the disk works while the files are copied, and not only afterwards."""
    finished = threading.Event()

    def keep_syncing() -> None:
        while not finished.wait(_SYNC_EVERY_SECONDS):
            os.sync()

    threading.Thread(target=keep_syncing, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
