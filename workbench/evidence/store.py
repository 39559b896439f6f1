"""Imported files, kept byte for byte and once each, under their SHA-256."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes, sha256_stream, write_atomically

_SHA256 = re.compile(r"[0-9a-f]{64}")
# Past this many files, one flush of everything is quicker than a flush of each.
_SYNC_EACH_UP_TO = 2_000


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, sha256: str) -> Path:
        if not _SHA256.fullmatch(sha256):
            raise Refusal(f"{self.root}: a record names a file by something that is no hash.")
        return self.root / sha256[:2] / sha256

    def read(self, sha256: str) -> bytes:
        path = self.path(sha256)
        try:
            content = path.read_bytes()
        except OSError as error:
            raise Refusal(f"{path}: this evidence file is gone ({error.strerror}).") from error
        if sha256_bytes(content) != sha256:
            raise Refusal(f"{path}: this evidence file has changed since it was imported.")
        return content

    def put(self, content: bytes) -> str:
        sha256 = sha256_bytes(content)
        path = self.path(sha256)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        return sha256

    def holds(self, sha256: str) -> bool:
        """True only where the stored copy is still right, so that importing again mends it."""
        try:
            with self.path(sha256).open("rb", buffering=0) as stream:
                return sha256_stream(stream) == sha256
        except OSError:
            return False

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
    def __init__(self, store: Store) -> None:
        self._store = store
        self._written: list[Path] = []
        self._new: list[Path] = []
        self._folders: set[Path] = set()

    def copy(self, source: IO[bytes], sha256: str) -> bool:
        """False where the content no longer has that hash."""
        path = self._store.path(sha256)
        if path.parent not in self._folders:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._folders.add(path.parent)
        partial = path.with_suffix(".partial")
        try:
            with partial.open("wb") as target:
                matches = sha256_stream(source, target) == sha256
            if matches:
                if not path.exists():
                    self._new.append(path)
                partial.replace(path)
                self._written.append(path)
                return True
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
        partial.unlink()
        return False

    def put(self, content: bytes) -> str:
        path = self._store.path(sha256_bytes(content))
        self._folders.add(path.parent)
        if not path.exists():
            self._new.append(path)
        return self._store.put(content)

    def flush(self) -> None:
        """Put everything on the disk, before the journal says that it is there."""
        if len(self._written) > _SYNC_EACH_UP_TO and hasattr(os, "sync"):
            os.sync()
            return
        for path in self._written:
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())

    def undo(self) -> None:
        for path in self._new:
            path.unlink(missing_ok=True)
        for folder in self._folders:
            with suppress(OSError):  # It still holds files of earlier imports.
                folder.rmdir()
