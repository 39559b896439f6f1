"""`project.json` and its two spare copies, and which of them to believe.

A save writes the next copy, then the journal, then `project.json`, and last renames the next copy
to the last good one. So wherever it stops, a whole copy agrees with the journal.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json_file, readable
from workbench.base.limits import read_document
from workbench.base.records import Record, refusing_invalid
from workbench.model.migrations import NewerFormat, refuse_if_newer
from workbench.model.project.project import Project

PROJECT_FILE = "project.json"
NEXT = "project.next.json"
LAST_GOOD = "project.last-good.json"
NAMES = (PROJECT_FILE, NEXT, LAST_GOOD)


class SaveStamp(Record):
    """What `project.json` holds beside the project."""

    journal_head: str = ""
    """The hash of the last journal entry that this relies on. A closed project has none."""
    revision: int = 0
    """Counts the saves."""


@dataclass(frozen=True)
class SavedCopy:
    project: Project
    head: str
    """The hash of the last journal entry that it relies on."""
    revision: int
    """How many saves led to it."""
    content: bytes

    @classmethod
    def of(cls, project: Project, head: str, revision: int) -> "SavedCopy":
        stamp = SaveStamp(journal_head=head, revision=revision)
        content = readable(project.dump_non_defaults() | stamp.model_dump())
        return cls(project, head, revision, content)


def content_of(path: Path) -> bytes | None:
    """Read a file, or give None if it cannot be read."""
    try:
        return read_document(path)
    except (OSError, Refusal):
        return None


def read_copy(path: Path) -> SavedCopy:
    try:
        content = read_document(path)
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}.") from error
    data = parse_json_file(content, path)
    version = data.get("format_version") if isinstance(data, dict) else None
    if not isinstance(version, int):
        raise Refusal(f"{path}: it has no format_version, so it is not a workbench project.")
    refuse_if_newer(version, path)
    with refusing_invalid(path):
        stamp = SaveStamp(**{key: data.pop(key) for key in SaveStamp.model_fields if key in data})
        return SavedCopy(Project.model_validate(data), stamp.journal_head, stamp.revision, content)


class SavedCopies:
    """The whole copies in a folder. With none, it refuses as `project.json` does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._whole: dict[str, SavedCopy] = {}
        self._damage = ""
        for name in NAMES:
            main = self._whole.get(PROJECT_FILE)
            if main and content_of(folder / name) in (None, main.content):
                continue
            try:
                self._whole[name] = read_copy(folder / name)
            except NewerFormat:
                raise
            except Refusal as damage:
                if name == PROJECT_FILE:
                    self._damage = str(damage)
        if not self._whole:
            raise Refusal(self._damage)

    def newest(self, journal: Collection[str]) -> tuple[SavedCopy, str]:
        """Choose the latest copy that the journal bears out, with what to tell the user."""
        usable = {name: copy for name, copy in self._whole.items() if copy.head in journal}
        if not usable or (PROJECT_FILE in self._whole and PROJECT_FILE not in usable):
            raise Refusal(
                f"{self._folder / 'journal.jsonl'} lacks entries that {PROJECT_FILE} relies on. "
                "If the folder is being copied or synced, wait until that has finished."
            )
        name = max(usable, key=lambda name: usable[name].revision)
        was_being_made = name == NEXT and usable[name].revision == 1
        if self._damage and not was_being_made:
            return usable[name], f"{self._damage} The last good copy was opened instead."
        if name == LAST_GOOD:
            return usable[name], (
                f"{self._folder / PROJECT_FILE} was replaced by an older version. The last good "
                f"copy was opened instead. To use the older one, delete {LAST_GOOD}."
            )
        return usable[name], ""


def backup_name(folder: Path, why: str) -> Path:
    """A free name for a version that is no longer the project, and may hold someone's work."""
    stem = f"project.{why}-{clock.now():%Y%m%d-%H%M%S}"
    names = (folder / (f"{stem}-{n}.json" if n > 1 else f"{stem}.json") for n in count(1))
    return next(name for name in names if not name.exists())
