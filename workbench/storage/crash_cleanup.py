"""What a writer that was killed leaves in a project. Only the next writer may clear it."""

import os
import platform
import re
from collections.abc import Iterable
from pathlib import Path

from workbench.base.cross_platform import is_link
from workbench.base.files import sha256_bytes
from workbench.base.staging import delete
from workbench.model.journal import Entry, Event, to_lines
from workbench.storage.content_store import ContentStore
from workbench.storage.own_files import is_own

IMPORTING = ".importing"
"""Lies in the project while the store may hold files that no journal entry names."""

# An export by another process may be under way in the same folder, under another name.
_OWN_PARTIAL = re.compile(r"\.(project\.[\w.-]*json|journal\.jsonl|close-out|opened)\.\w+\.partial")
_SHA256 = re.compile(rb"[0-9a-f]{64}")


def import_marker(project: Path) -> bytes:
    """The import marker's content, which tells this folder on this machine from any copy."""
    return sha256_bytes(os.fsencode(f"{platform.node()}\0{project.resolve()}")).encode()


def is_own_partial(path: Path) -> bool:
    return bool(_OWN_PARTIAL.fullmatch(path.name))


def clear_partials(project: Path) -> None:
    for path in list(project.iterdir()):
        if is_own_partial(path):
            delete(path)


def clear_unrecorded(store: ContentStore, entries: Iterable[Entry], stated: bytes) -> None:
    """Delete the stored files that nothing names. They are raw evidence that nobody knows of."""
    if is_link(store.root):
        return
    named = _hashes_named(store, list(entries), stated)
    for subfolder in list(store.root.glob("[0-9a-f][0-9a-f]")):
        if is_link(subfolder) or not subfolder.is_dir():
            continue
        for path in list(subfolder.iterdir()):
            name = path.name.encode(errors="replace")
            if name not in named and is_own(f"evidence/{subfolder.name}/{path.name}", path):
                delete(path)
        if not any(subfolder.iterdir()):
            subfolder.rmdir()
    for path in list(store.root.glob("*.partial")):
        if is_own(f"evidence/{path.name}", path):
            delete(path)


def _hashes_named(store: ContentStore, entries: list[Entry], stated: bytes) -> set[bytes]:
    """Find every hash in use. Any text like one counts, so no new record can lose its file."""
    named = {*_SHA256.findall(stated), *_SHA256.findall(to_lines(entries))}
    for entry in entries:
        if entry.event is Event.IMPORT:
            for part in ("records", "files"):
                named.update(_SHA256.findall(store.read(entry.get(part))))
    return named
