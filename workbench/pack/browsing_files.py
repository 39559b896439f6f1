"""Telling what Finder and Explorer leave in a pack from files that only have such a name."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from workbench.base.cross_platform import is_clutter
from workbench.base.errors import Refusal
from workbench.storage.file_tree import Tree

_MACOS_FOLDER = "__MACOSX"
_APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00"
_MOST_BYTES = {".ds_store": 1 << 20, "thumbs.db": 16 << 20, "desktop.ini": 4 << 10}
_MOST_APPLE_DOUBLE_BYTES = 64 << 10
# The last is the attribute in which macOS can keep a file's whole content.
_DOCUMENT = re.compile(rb"%PDF-|PK\x03\x04.\x00|(?i:<html|<!doctype)|\{\\rtf|com\.apple\.decmpfs")


def left_by_browsing(tree: Tree, unlisted: Collection[str]) -> set[str]:
    """Select the unlisted files that a file manager left in the pack's own folders."""
    named = {path for path in unlisted if is_clutter(path.rpartition("/")[2])}
    if not named:
        return set()
    files = {PurePosixPath(path) for path in tree.sizes if path not in unlisted}
    folders = {folder for file in files for folder in file.parents}
    places = files | folders | set(map(PurePosixPath, named))
    found = set()
    for name in named:
        path = PurePosixPath(name)
        if path.name.startswith("._"):
            is_in_place = _subject_of(path) in places
            most, start = _MOST_APPLE_DOUBLE_BYTES, _APPLE_DOUBLE
        else:
            is_in_place = path.parent in folders
            most, start = _MOST_BYTES.get(path.name.lower(), 0), b""
        if is_in_place and tree.sizes[name] <= most and _is_harmless(tree, name, start):
            found.add(name)
    return found


def _subject_of(apple_double: PurePosixPath) -> PurePosixPath:
    """The file or folder whose attributes an AppleDouble file holds."""
    folders = [part for part in apple_double.parent.parts if part != _MACOS_FOLDER]
    return PurePosixPath(*folders, apple_double.name.removeprefix("._"))


def _is_harmless(tree: Tree, path: str, start: bytes) -> bool:
    try:
        content = tree.read(path)
    except Refusal:
        return False
    return content.startswith(start) and not _DOCUMENT.search(content)
