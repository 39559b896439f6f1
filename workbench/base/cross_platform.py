"""Files and folders, where Windows and macOS differ from Linux."""

import ctypes
import os
import re
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from workbench.base.errors import Refusal

T = TypeVar("T")

WINDOWS = os.name == "nt"

_WAITS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
# Access denied, sharing violation, lock violation, and a folder whose files are still going.
_HELD_BY_ANOTHER = (5, 32, 33, 145)
# Windows stops at 260 characters for a file, and at 248 for a folder.
_LONGEST_PLAIN_PATH = 247
_JUNCTION_TAG = 0xA0000003
_CLUTTER = re.compile(r"\.DS_Store|\._.+|(?i:thumbs\.db|desktop\.ini)")
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]|[. ]\Z')


def short_path(path: Path) -> Path:
    """On Windows, its name in the old 8.3 form, which is ASCII, if the disk keeps such names."""
    if sys.platform == "win32":
        short = ctypes.create_unicode_buffer(32768)
        ctypes.windll.kernel32.GetShortPathNameW(str(path), short, len(short))
        return Path(short.value or path)
    return path


def ascii_temp() -> Path:
    """A folder for temporary files. On Windows its path is ASCII, though %TEMP% names the user."""
    temp = short_path(Path(tempfile.gettempdir()))
    # Every user may make a folder in ProgramData.
    return Path(os.environ["PROGRAMDATA"]) if WINDOWS and not str(temp).isascii() else temp


def retry_if_locked(step: Callable[..., T], *arguments: object) -> T:
    """Call a step, and again while its file is locked.

    Windows cannot rename or delete a file while a virus scanner or a sync client reads it.
    """
    for wait in _WAITS_S:
        try:
            return step(*arguments)
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD_BY_ANOTHER:
                raise
        time.sleep(wait)
    return step(*arguments)


def long_path(path: str | os.PathLike[str], *, always: bool = False) -> str:
    """A name by which the system opens `path` however deep it lies. Not for showing or comparing.

    `always` is for a folder that is to be walked, whose files may lie deeper than it does.
    """
    if not WINDOWS:
        return os.fspath(path)
    whole = os.path.abspath(path)  # noqa: PTH100  It also turns the slashes, which \\?\ needs.
    if whole.startswith("\\\\?\\") or (len(whole) <= _LONGEST_PLAIN_PATH and not always):
        return whole
    return "\\\\?\\UNC\\" + whole[2:] if whole.startswith("\\\\") else "\\\\?\\" + whole


def is_link(entry: Path | os.DirEntry[str]) -> bool:
    """A symbolic link, or a Windows junction, which leads elsewhere too but passes for a folder."""
    if entry.is_symlink():
        return True
    if WINDOWS:
        with suppress(OSError):
            return getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0) == _JUNCTION_TAG
    return False


def remove_file(path: Path) -> None:
    """Delete a file, even one that is marked read-only, which Windows would refuse."""
    if WINDOWS and not os.access(path, os.W_OK):
        path.chmod(stat.S_IWRITE)
    retry_if_locked(path.unlink)


def remove_tree(folder: Path, *, ignore_errors: bool = False) -> None:
    """Delete a folder, also where files are read-only, briefly locked, or very deep."""

    def again(step: Callable[[str], object], path: str, failure: tuple[object, ...]) -> None:
        try:
            if step not in (os.unlink, os.rmdir):
                raise failure[1]  # type: ignore[misc]
            # Windows goes by the entry's own mode, and the others by its folder's.
            guard = Path(path) if WINDOWS else Path(path).parent
            if guard.is_relative_to(top) and not is_link(guard):
                guard.chmod(stat.S_IRWXU)
            retry_if_locked(step, path)
        except OSError:
            if not ignore_errors:
                raise

    top = long_path(folder, always=True)
    shutil.rmtree(top, onerror=again)


def is_clutter(name: str) -> bool:
    """Whether it is a file that Finder or Explorer leaves in any folder that someone looks at."""
    return _CLUTTER.fullmatch(name) is not None


def is_vacant(folder: Path) -> bool:
    """Whether a person would call it an empty folder."""
    return folder.is_dir() and all(
        is_clutter(entry.name) and entry.is_file() for entry in folder.iterdir()
    )


def remove_vacant(folder: Path) -> None:
    """Delete a folder that holds only clutter. Like `rmdir`, it fails on any other."""
    if is_vacant(folder):
        for entry in list(folder.iterdir()):
            if is_clutter(entry.name):
                remove_file(entry)
    retry_if_locked(folder.rmdir)


def is_reserved(name: str) -> bool:
    """Whether Windows refuses the name, changes it, or takes it for a device or a hidden stream."""
    return name not in (".", "..") and bool(_DEVICE.fullmatch(name) or _FORBIDDEN.search(name))


def refuse_reserved(path: Path) -> None:
    """Refuse a path that Windows reserves.

    Windows would accept some of these names, and keep nothing of what is written to them.
    """
    for name in path.parts[bool(path.anchor) :] if WINDOWS else ():
        if is_reserved(name):
            raise Refusal(f"{path}: Windows does not allow the name ‘{name}’. Choose another.")
