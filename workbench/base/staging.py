"""Building a pack, project or file out of sight, and clearing up after a process that was killed.

What is half built may hold raw evidence, and may lie anywhere. So each has a note in the user's
data folder, which is locked for as long as its process lives.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from workbench.base.cross_platform import (
    is_link,
    refuse_reserved,
    remove_tree,
    remove_vacant,
    retry_if_locked,
)
from workbench.base.files import is_partial, move_over, partial_name, sync_folder, write_durably
from workbench.base.paths import user_data


@contextmanager
def staging(target: Path) -> Iterator[Path]:
    """A free, hidden name beside `target`. Whatever is still there afterwards is deleted."""
    refuse_reserved(target)
    clear_abandoned()
    partial = partial_name(target.absolute())
    lock = _notes() / f"{partial.suffixes[-2][1:]}.lock"
    with ExitStack() as held:
        held.callback(_drop_note, lock)
        with suppress(OSError):  # The work matters more than the note.
            lock.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(filelock.FileLock(lock))
            lock.with_suffix(".path").write_bytes(os.fsencode(partial))
        held.callback(_clear, lock, partial)
        yield partial


def put_in_place(partial: Path, target: Path) -> None:
    """Move finished work to `target`, which is absent or an empty folder."""
    if target.is_dir():
        remove_vacant(target)
    retry_if_locked(partial.rename, target)
    sync_folder(target.parent)


def write_staged(target: Path, content: bytes) -> None:
    """Write a file atomically outside the project, where no later writer tidies up."""
    with staging(target) as partial:
        write_durably(partial, content)
        move_over(partial, target)
    sync_folder(target.parent)


def clear_abandoned() -> None:
    """Delete what this user's killed processes were building."""
    with suppress(OSError):
        for lock in list(_notes().glob("*.lock")):
            with suppress(OSError):  # As when its process is alive, and holds the lock.
                with filelock.FileLock(lock, timeout=0):
                    _clear_noted(lock)
                _drop_note(lock)


def delete(path: Path) -> None:
    """Delete a file, or a folder with all that it holds. A link is not followed."""
    if path.is_dir() and not is_link(path):
        remove_tree(path)
    else:
        retry_if_locked(path.unlink)


def _notes() -> Path:
    return user_data() / "unfinished"


def _clear_noted(lock: Path) -> None:
    note = lock.with_suffix(".path")
    if not note.exists():
        return
    partial = Path(os.fsdecode(note.read_bytes()))
    if not is_partial(partial):
        note.unlink()  # It was cut short, so nothing had been built yet.
    elif partial.parent.is_dir():  # Otherwise its drive may be plugged in again.
        _clear(lock, partial)


def _clear(lock: Path, partial: Path) -> None:
    with suppress(OSError):  # The note then stays, for another try.
        if os.path.lexists(partial):
            delete(partial)
        lock.with_suffix(".path").unlink()


def _drop_note(lock: Path) -> None:
    with suppress(OSError):
        if not lock.with_suffix(".path").exists():
            lock.unlink()
