"""Copying files into the store while they are hashed, for an import that shows no preview."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from workbench.base.progress import Progress
from workbench.jobs.bulk_files import FileWork, are_many, make_durable, syncing_meanwhile
from workbench.jobs.copier import FileJob
from workbench.storage.content_store import Addition, ContentStore
from workbench.storage.file_tree import COPYING

_LARGEST = 16 * 2**20
"""A file is held in memory until its hash gives it a name. A larger one is copied later."""


class EarlyCopies:
    """Files that are in the store before anything says that they belong there."""

    def __init__(self, store: ContentStore) -> None:
        self._store = store
        self._whole: set[str] = set()
        """The hashes of the copies."""

    @contextmanager
    def hashing(self, jobs: Sequence[FileJob], progress: Progress) -> Iterator[FileWork]:
        """Hash these files while the block runs, and copy them too if that saves time.

        If one fails, all are taken out again. The usual copying then says what is wrong.
        """
        root = self._store.root
        if (
            not are_many(jobs)
            or sum(job.size for job in jobs) > shutil.disk_usage(root.parent).free
        ):
            with FileWork(jobs, progress) as work:
                yield work
            return
        place = str(root)
        jobs = [FileJob(j.source, j.size, store=place) if j.size <= _LARGEST else j for j in jobs]
        before = self._store.hashes()
        stored = None
        try:
            with syncing_meanwhile(), FileWork(jobs, progress) as work:
                yield work
                hashes = [each for each in work.outcomes(COPYING) if isinstance(each, str)]
                if len(hashes) == len(jobs):
                    stored = {each for job, each in zip(jobs, hashes, strict=True) if job.store}
        finally:
            if stored is None:
                # A child that was stopped cannot say what it wrote.
                Addition(self._store, self._store.hashes() - before).undo()
            else:
                self._whole |= stored - before

    def undo(self) -> None:
        Addition(self._store, self._whole).undo()

    def keep_only(self, wanted: Collection[str]) -> set[str]:
        """Take the other copies out again, and give the hashes of those that stay."""
        Addition(self._store, self._whole.difference(wanted)).undo()
        self._whole.intersection_update(wanted)
        return self._whole

    def make_durable(self) -> None:
        kept = Addition(self._store, self._whole)
        make_durable(kept.made)
        kept.settle()
