"""Telling the files that the workbench puts in a project from a user's own, before any deletion."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from workbench.base.cross_platform import is_clutter, is_link
from workbench.base.staging import delete

_PARTIAL = r"\.[^/]*\.[0-9a-f]{8}\.partial"
_TRIAL = r"running/trials/\d{8}-\d{6}-[0-9a-f]{8}"
_OF_A_TRIAL = r"trial\.json|output\.txt"
_OF_A_COLLECTION = r"\d{7}-[0-9a-f]{8}\.json|exchanges\.ndjson|(?P=method)-[a-z]+\.jsonl"

_FILE = re.compile(
    r"\.importing|project\.(next|last-good|(damaged|set-aside)-[\d-]+)\.json"
    r"|evidence/(?P<start>[0-9a-f]{2})/(?P=start)[0-9a-f]{62}(\.partial)?"
    rf"|{_TRIAL}/({_OF_A_TRIAL})"
    r"|running/fault/fault\.json"
    rf"|running/(?P<method>[a-z]+)/({_OF_A_COLLECTION})"
)
_WHOLE = re.compile(rf"(.*/)?{_PARTIAL}|{_TRIAL}/run")
"""What is the workbench's with all that it holds."""
_SHARED_FOLDER = re.compile(rf"evidence(/[0-9a-f]{{2}})?|running(/[a-z]+)?|{_TRIAL}")
"""The workbench's folders, in which a user may have put something too."""


def is_own(path: str, entry: Path | os.DirEntry[str]) -> bool:
    """Whether the workbench put it there. `path` is its place in the project, with slashes."""
    if is_link(entry):
        return False
    if _FILE.fullmatch(path) or is_clutter(entry.name):
        return entry.is_file()
    return bool(_WHOLE.fullmatch(path))


def other_files(project: Path) -> list[str]:
    """List what `delete_own` would leave, but for the folders that lead to it."""
    return sorted(path for path, is_ours in _walk(project, "") if not is_ours)


def delete_own(project: Path) -> None:
    """Delete the evidence, the work under way and the spare copies, and nothing else."""
    for path, is_ours in list(_walk(project, "")):
        if is_ours and not (_SHARED_FOLDER.fullmatch(path) and any((project / path).iterdir())):
            delete(project / path)


def _walk(project: Path, folder: str) -> Iterator[tuple[str, bool]]:
    """Give each path and whether it is the workbench's. A folder comes after its contents."""
    with os.scandir(project / folder) as scanned:
        entries = sorted(scanned, key=lambda entry: entry.name)
    for entry in entries:
        path = folder + entry.name
        if _SHARED_FOLDER.fullmatch(path) and entry.is_dir() and not is_link(entry):
            yield from _walk(project, path + "/")
            yield path, True
        else:
            yield path, is_own(path, entry)
