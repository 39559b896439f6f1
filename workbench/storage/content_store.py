"""Imported files, kept byte for byte and once each, under their SHA-256."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.base.cross_platform import long_path, retry_if_locked
from workbench.base.errors import Refusal
from workbench.base.files import move_over, sha256_bytes, sync_folder, write_atomically
from workbench.base.progress import Progress
from workbench.jobs.bulk_files import FileWork
from workbench.jobs.copier import FileJob, place_in
from workbench.model.evidence.batch import FileRole, StoredFile

_SHA256 = re.compile(r"[0-9a-f]{64}")
_REPAIR_SUFFIX = ".partial"


class ContentStore:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._root = str(root)

    def place(self, sha256: str) -> str:
        """A stored file's path as a string, since a Path for each of many files is slow."""
        if not _SHA256.fullmatch(sha256):
            raise Refusal(f"{self.root}: a record names a file by something that is no hash.")
        return place_in(self._root, sha256)

    def path(self, sha256: str) -> Path:
        return Path(self.place(sha256))

    def read(self, sha256: str) -> bytes:
        place = self.place(sha256)
        try:
            with open(long_path(place), "rb", buffering=0) as stream:  # noqa: PTH123
                content = stream.readall()
        except OSError as error:
            raise Refusal(f"{place}: this evidence file is gone ({error.strerror}).") from error
        if sha256_bytes(content) != sha256:
            raise Refusal(f"{place}: this evidence file has changed since it was imported.")
        return content

    def put(self, content: bytes) -> str:
        sha256 = sha256_bytes(content)
        _write(self.path(sha256), content)
        return sha256

    def not_intact(self, sizes: Mapping[str, int], progress: Progress) -> list[str]:
        """Hash these files again, and give those that are gone or have changed."""
        jobs = [FileJob(self.place(sha256), size) for sha256, size in sizes.items()]
        failed = []
        with FileWork(jobs, progress) as work:
            for sha256, found in zip(sizes, work.outcomes("Checking the evidence"), strict=True):
                if isinstance(found, ChildProcessError):
                    raise found
                if found != sha256:
                    failed.append(sha256)
        return failed

    def refuse_if_changed(self, files: Sequence[StoredFile], progress: Progress) -> None:
        """Refuse if a stored file is gone or has changed. Call it before anything is signed."""
        failed = set(self.not_intact({file.sha256: file.size for file in files}, progress))
        if failed:
            raise self.changed(next(file for file in files if file.sha256 in failed))

    def changed(self, file: StoredFile) -> Refusal:
        """Make the refusal for a stored file that is gone or has changed."""
        verb = "Attach" if file.role is FileRole.ATTACHMENT else "Import"
        return Refusal(
            f"The project's copy of {file.path} ({self.place(file.sha256)}) is gone or has changed "
            f"since it was {verb.lower()}ed. Nothing was signed. {verb} the original again to "
            "restore it."
        )

    def hashes(self) -> set[str]:
        """Every hash that has a file in the store, whether or not it is intact."""
        return {
            name
            for subfolder in self.root.glob("[0-9a-f][0-9a-f]/")
            for name in os.listdir(long_path(subfolder))  # noqa: PTH208
            if _SHA256.fullmatch(name)
        }

    def among(self, hashes: Collection[str]) -> set[str]:
        """Select the hashes that have a file in the store, whether or not it is intact."""
        present: set[str] = set()
        for subfolder in {sha256[:2] for sha256 in hashes}:
            with suppress(FileNotFoundError):
                present.update(os.listdir(long_path(self.root / subfolder)))  # noqa: PTH208
        return present.intersection(hashes)

    @contextmanager
    def adding(self) -> Iterator["Addition"]:
        """Add many files. On an error, the ones that were new are taken out again."""
        addition = Addition(self)
        try:
            yield addition
        except BaseException:
            addition.undo()
            raise


class Addition:
    """The files being added by one import, which can be taken out again."""

    def __init__(self, store: ContentStore, written: Iterable[str] = ()) -> None:
        """`written` has the hashes of files that were added already."""
        self._store = store
        self.made = list(map(store.place, written))

    def targets(self, sizes: Mapping[str, int], progress: Progress) -> dict[str, str]:
        """Where to write each of these files that the store lacks or holds wrong.

        A new one goes straight under its name, which nothing refers to until it is whole.
        """
        store = self._store
        present = store.among(sizes)
        targets = {sha256: store.place(sha256) for sha256 in sizes if sha256 not in present}
        for sha256 in store.not_intact({sha256: sizes[sha256] for sha256 in present}, progress):
            targets[sha256] = store.place(sha256) + _REPAIR_SUFFIX
            _remove(targets[sha256])
        self.made += targets.values()
        return targets

    def settle(self) -> None:
        """Once the targets are written, put the mended copies in place of the wrong ones."""
        for target in self.made:
            if target.endswith(_REPAIR_SUFFIX):
                move_over(Path(target), Path(target.removesuffix(_REPAIR_SUFFIX)))
        for subfolder in self._subfolders():
            sync_folder(subfolder)

    def put(self, content: bytes) -> str:
        sha256 = sha256_bytes(content)
        path = self._store.path(sha256)
        if not path.exists():
            self.made.append(str(path))
        _write(path, content)
        return sha256

    def undo(self) -> None:
        for target in self.made:
            _remove(target)
        for subfolder in self._subfolders():
            with suppress(OSError):  # It still holds files of earlier imports.
                subfolder.rmdir()

    def _subfolders(self) -> list[Path]:
        return list(map(Path, {target.rpartition(os.sep)[0] for target in self.made}))


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)


def _remove(place: str) -> None:
    with suppress(OSError):
        retry_if_locked(os.unlink, long_path(place))
