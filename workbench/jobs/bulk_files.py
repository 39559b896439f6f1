"""Hashing or copying tens of thousands of files while the caller gets on with other work.

Threads would spend that time passing Python's lock around, so child processes do it.
"""

import errno
import os
import queue
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from functools import partial
from io import FileIO
from typing import Self

from workbench.base.cross_platform import long_path, retry_if_locked
from workbench.base.files import sync_file
from workbench.base.progress import Progress
from workbench.jobs.child import JobFailed
from workbench.jobs.copier import Copier, FileJob, Outcome, copy_files
from workbench.jobs.runner import Worker

FEW_FILES = 2_000
FEW_BYTES = 256 * 2**20
"""Up to these, starting the children would cost more than they save."""
_CHILDREN = min(4, (os.cpu_count() or 1) + 1)
"""One more than there are cores, since each waits for the busy caller between two shares."""
_FILES_IN_A_SHARE = 1_500
_BYTES_IN_A_SHARE = 64 * 2**20
_POLL_SECONDS = 0.1
_SYNC_EVERY_SECONDS = 0.5
_SYNCS_AT_ONCE = 8


def are_many(jobs: Sequence[FileJob]) -> bool:
    return len(jobs) > FEW_FILES or sum(job.size for job in jobs) > FEW_BYTES


class FileWork:
    """Starts on its jobs at once, if they are many. After `close`, nothing more is written."""

    def __init__(self, jobs: Sequence[FileJob], progress: Progress) -> None:
        self._jobs = jobs
        self._progress = progress
        self._copier = Copier()
        self._workers: list[Worker] = []
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._stop = Progress()
        self._pool = ThreadPoolExecutor(_CHILDREN)
        self._shares: list[Future[list[Outcome]]] = []
        self._finished: list[Outcome] = []
        if are_many(jobs):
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
        self._stop.cancel()
        self._pool.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def outcome(self, index: int) -> Outcome:
        """Where the jobs are few, each is done when it is asked for, so ask once."""
        if not self._workers:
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
        self._workers = [Worker(grace_s=0) for _ in range(_CHILDREN)]
        for worker in self._workers:
            self._idle.put(worker)
        self._shares = [self._pool.submit(self._ask_a_child, jobs) for jobs in _shares(self._jobs)]

    def _ask_a_child(self, jobs: list[FileJob]) -> list[Outcome]:
        worker = self._idle.get()
        try:
            return worker.run(partial(copy_files, list(map(tuple, jobs))), self._stop)
        except JobFailed:
            return [ChildProcessError(errno.ECHILD, "A helper process stopped")] * len(jobs)
        finally:
            self._idle.put(worker)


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
    with syncing_meanwhile() if len(paths) > FEW_FILES else nullcontext():
        yield
    make_durable(paths)


def make_durable(paths: Sequence[str]) -> None:
    # Only Linux waits for a flush of everything, which is far quicker than one of each file.
    if sys.platform == "linux" and len(paths) > FEW_FILES:
        os.sync()
        return
    # A file system serves the requests that wait together with one write to the disk.
    with ThreadPoolExecutor(_SYNCS_AT_ONCE) as pool:
        list(pool.map(_sync, paths))


def _sync(path: str) -> None:
    with retry_if_locked(FileIO, long_path(path), "r+") as stream:
        sync_file(stream)


@contextmanager
def syncing_meanwhile() -> Iterator[None]:
    """So that the disk works while the files are copied, and not only afterwards."""
    finished = threading.Event()

    def keep_syncing() -> None:
        while not finished.wait(_SYNC_EVERY_SECONDS):
            os.sync()

    if sys.platform == "linux":
        threading.Thread(target=keep_syncing, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
