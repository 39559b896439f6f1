"""Hashing and writing files so that a crash leaves the old content or the new, never a mix."""

import hashlib
import os
import re
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from workbench.base.cross_platform import long_path, refuse_reserved, retry_if_locked
from workbench.base.errors import refusing_os_errors

CHUNK = 1 << 20


class Closable:
    """Something that a `with` block closes at its end."""

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def sha256_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def sha256_stream(source: IO[bytes], copy_to: IO[bytes] | None = None) -> str:
    """Hash what is left in `source`, and write it to `copy_to` on the way."""
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK):
        digest.update(chunk)
        if copy_to is not None:
            copy_to.write(chunk)
    return digest.hexdigest()


def partial_name(path: Path) -> Path:
    """A hidden sibling of `path` to build in before renaming."""
    return path.with_name(f".{path.name[:60]}.{secrets.token_hex(4)}.partial")


def is_partial(path: Path) -> bool:
    return bool(re.fullmatch(r"\..*\.[0-9a-f]{8}\.partial", path.name, re.DOTALL))


def write_durably(path: Path, content: bytes, *, private: bool = False) -> None:
    """Make the file, and wait until it is on the disk."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with os.fdopen(os.open(long_path(path), flags, 0o600 if private else 0o666), "wb") as target:
        target.write(content)
        sync_file(target)


def sync_file(stream: IO[bytes]) -> None:
    stream.flush()
    if sys.platform == "darwin":  # Its fsync stops at the drive's cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(stream, fcntl.F_FULLFSYNC)
            return
    os.fsync(stream.fileno())


def move_over(source: Path, target: Path) -> None:
    retry_if_locked(Path(long_path(source)).replace, long_path(target))


def write_atomically(path: Path, content: bytes, *, private: bool = False) -> None:
    refuse_reserved(path)
    partial = partial_name(path)
    try:
        write_durably(partial, content, private=private)
        move_over(partial, path)
    except BaseException:
        with suppress(OSError):
            retry_if_locked(os.unlink, long_path(partial))
        raise
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Make a rename durable. Windows cannot open a folder, and needs no such step."""
    if os.name == "nt":
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError:
        pass  # Some network file systems cannot sync a folder; the rename still happened.
    finally:
        os.close(descriptor)


def read_start(path: Path, length: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(length)


def save_file(doing: str, path: Path, content: bytes, *, private: bool = False) -> None:
    """Write a file atomically, making its folder if need be. A refusal says what it was `doing`."""
    with refusing_os_errors(doing):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content, private=private)


def valid_text(name: str) -> str:
    """Replace with ? each part of a file's name that is not valid Unicode."""
    return name.encode(errors="replace").decode()
