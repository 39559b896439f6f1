"""A project whose raw evidence was deleted, and which shows the facts of its scrubbed pack.

close-out/          from the moment that it exists, the project is closed
  pack, pack.zip    the scrubbed pack
  facts.json        what the project shows
  assessment.json   the result that it was closed with
  journal.jsonl     the old journal's chain, without its details
  pending/          the signed record, until all that it names is gone
  record/           the signed record from then on
"""

from pathlib import Path

from workbench.base.cross_platform import is_link, retry_if_locked
from workbench.base.errors import refusing_os_errors
from workbench.base.files import sync_folder, write_atomically
from workbench.base.jsonio import readable
from workbench.base.limits import read_document
from workbench.base.records import refusing_invalid
from workbench.model.facts import Facts
from workbench.storage import own_files
from workbench.storage.journal_file import Journal
from workbench.storage.project_folder import PROJECT_FILE, ProjectFolder

FOLDER = "close-out"
FACTS = "facts.json"
RESULT = "assessment.json"
PACK_FOLDER = "pack"
PACK_ZIP = "pack.zip"
JOURNAL = "journal.jsonl"
PENDING = "pending"
RECORD = "record"

_KEPT = (FOLDER, PROJECT_FILE, JOURNAL, ".lock")


def is_closed(path: Path) -> bool:
    return (path / FOLDER / FACTS).is_file()


def is_unfinished(path: Path) -> bool:
    return (path / FOLDER / PENDING).is_dir()


def explain(path: Path) -> str:
    """Say why the project is read-only, in words that follow "it cannot be changed:"."""
    if is_unfinished(path):
        return (
            "its close-out was interrupted, and raw evidence may remain. "
            "Run `workbench close-out` again to finish it"
        )
    return f"it was closed out. Its raw evidence is deleted, and {path / FOLDER} holds its pack"


def foreign_files(path: Path) -> list[str]:
    """What lies anywhere in the project's folder and is not the workbench's to delete."""
    others = own_files.other_files(path)
    return [name for name in others if name not in _KEPT or is_link(path / name)]


def _facts(path: Path) -> Facts:
    kept = path / FOLDER / FACTS
    with refusing_os_errors("read the closed project"), refusing_invalid(kept):
        return Facts.model_validate_json(read_document(kept))


def load(folder: ProjectFolder) -> Facts:
    """Load a closed project's facts. Its journal is left empty, so it lists no imports."""
    folder.journal = Journal(folder.path / FOLDER / "no-journal")
    folder.recovered = ""
    return _facts(folder.path)


def finish(path: Path) -> None:
    """Delete all that holds raw text. Safe to repeat after a crash at any point."""
    home = path / FOLDER
    project = _facts(path).project
    with refusing_os_errors(f"finish closing out {path}"):
        write_atomically(path / PROJECT_FILE, readable(project.dump_non_defaults()))
        write_atomically(path / JOURNAL, (home / JOURNAL).read_bytes())
        own_files.delete_own(path)
        sync_folder(path)
        retry_if_locked((home / PENDING).rename, home / RECORD)
        sync_folder(home)
