"""A project on disk.

project.json     what people stated; replaced atomically, with the last good one kept beside it
journal.jsonl    what happened; an import exists from the moment that its entry is written
evidence/        imported files and the records read from them, each under its hash
"""

import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import filelock
from pydantic import TypeAdapter, ValidationError

from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import write_atomically
from workbench.base.jsonio import parse_json, readable
from workbench.base.records import describe_invalid
from workbench.evidence.batch import Batch, Evidence, Import, StoredFile
from workbench.evidence.store import Store
from workbench.project.journal import Event, Journal
from workbench.project.model import FORMAT_VERSION, Kind, Project

PROJECT_FILE = "project.json"
_LAST_GOOD = "project.last-good.json"
_FILE_LIST = TypeAdapter(list[StoredFile])


class NewerFormat(Refusal):
    pass


def is_project(path: Path) -> bool:
    return (path / "journal.jsonl").is_file() and (
        (path / PROJECT_FILE).is_file() or (path / _LAST_GOOD).is_file()
    )


def refuse_if_occupied(path: Path) -> None:
    with refusing_os_errors(f"make the project {path}"):
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise Refusal(f"{path} already exists and is not empty. Choose a new folder.")


def file_list(files: Iterable[StoredFile]) -> bytes:
    return _FILE_LIST.dump_json(list(files), exclude_defaults=True)


class ProjectFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = Store(path / "evidence")
        self.recovered = ""
        """Says what happened, where the last good copy had to be used."""
        self._lock = filelock.FileLock(path / ".lock", thread_local=False)
        self.journal: Journal

    @classmethod
    def create(cls, path: Path, kind: Kind, by: str, *, synthetic: bool = False) -> "ProjectFolder":
        refuse_if_occupied(path)
        folder = cls(path)
        project = Project(
            format_version=FORMAT_VERSION,
            id=secrets.token_hex(8),
            kind=kind,
            synthetic=synthetic,
            as_of=clock.today(),
        )
        with refusing_os_errors(f"make the project {path}"):
            folder.store.root.mkdir(parents=True)
            folder.journal = Journal(path / "journal.jsonl")
        # The salt hides withheld files in a scrubbed pack. It never leaves the project.
        folder.save(project, [(Event.CREATED, {"by": by, "salt": secrets.token_hex(32)})])
        return folder

    def lock(self) -> str:
        """Become the one writer. Returns why that is not possible, or nothing."""
        try:
            self._lock.acquire(timeout=0)
        except filelock.Timeout:
            return "it is open in another window or command"
        except OSError as error:
            return f"its folder cannot be written ({error.strerror})"
        return ""

    def unlock(self) -> None:
        self._lock.release(force=True)

    def refuse_unless_project(self) -> None:
        if not self.path.exists():
            raise Refusal(f"{self.path} does not exist.")
        if not (self.path / PROJECT_FILE).is_file() and not is_project(self.path):
            raise Refusal(f"{self.path} is not a project: it has no {PROJECT_FILE}.")

    def refuse_unless_readable(self) -> None:
        """For use before `lock`, which would leave its file in a folder that is not ours."""
        self.refuse_unless_project()
        self._read_newest()

    def _read_newest(self) -> tuple[Project, Any]:
        self.recovered = ""
        try:
            return self._read(PROJECT_FILE)
        except NewerFormat:
            raise
        except Refusal as damage:
            try:
                last_good = self._read(_LAST_GOOD)
            except NewerFormat:
                raise
            except Refusal:
                raise damage from None
            self.recovered = f"{damage} The last good copy was opened instead."
            return last_good

    def load(self) -> Project:
        self.refuse_unless_project()
        project, head = self._read_newest()
        with refusing_os_errors("read the journal"):
            self.journal = Journal(self.path / "journal.jsonl")
        if not any(entry.hash == head for entry in self.journal.entries):
            raise Refusal(
                f"{self.path / 'journal.jsonl'} lacks entries that {PROJECT_FILE} relies on. "
                "If the folder is being copied or synced, wait until that has finished."
            )
        return project

    def _read(self, name: str) -> tuple[Project, Any]:
        path = self.path / name
        try:
            data = parse_json(path.read_bytes())
        except OSError as error:
            raise Refusal(f"{path}: {error.strerror}.") from error
        except Refusal as error:
            raise Refusal(f"{path}: {error}.") from error
        version = data.get("format_version") if isinstance(data, dict) else None
        if not isinstance(version, int):
            raise Refusal(f"{path}: it has no format_version, so it is not a workbench project.")
        if version > FORMAT_VERSION:
            raise NewerFormat(
                f"{path} has format version {version}, and this workbench reads up to "
                f"{FORMAT_VERSION}. Open it with a newer workbench. Nothing was changed."
            )
        head = data.pop("journal_head", None)
        try:
            return Project.model_validate(data), head
        except ValidationError as error:
            raise Refusal(f"{path}: {describe_invalid(error)}.") from error

    def save(self, project: Project, events: Sequence[tuple[Event, dict[str, Any]]] = ()) -> None:
        """Journal the events and save the project: both, or on an error neither."""
        before = len(self.journal.entries)
        content = b""
        with refusing_os_errors(f"save the project {self.path}"):
            try:
                for event, detail in events:
                    self.journal.append(event, detail)
                head = {"journal_head": self.journal.entries[-1].hash}
                content = readable(project.stated() | head)
                self._keep_damaged_file()
                write_atomically(self.path / PROJECT_FILE, content)
            except OSError:
                # Once the file is in place it relies on the new entries, and the save stands.
                if not self._holds(content):
                    self.journal.take_back(before)
                    raise
        try:
            write_atomically(self.path / _LAST_GOOD, content)
        except OSError:
            return  # The project itself is saved, and the older spare copy is still whole.

    def _holds(self, content: bytes) -> bool:
        try:
            return bool(content) and (self.path / PROJECT_FILE).read_bytes() == content
        except OSError:
            return False

    def _keep_damaged_file(self) -> None:
        """It may hold a person's edit by hand, so it is set aside rather than overwritten."""
        damaged = self.path / PROJECT_FILE
        if self.recovered and damaged.exists():
            damaged.replace(self.path / f"project.damaged-{clock.now():%Y%m%d-%H%M%S}.json")
        self.recovered = ""

    def evidence(self, entries: int | None = None) -> Evidence:
        """All of it, or as it was when the journal had that many entries."""
        evidence = Evidence()
        for entry in self.journal.entries[:entries]:
            if entry.event is Event.IMPORT:
                batch = Batch.model_validate_json(self.store.read(entry.get("records")))
                evidence = evidence.plus(batch, [Import.model_validate(entry.get("import"))])
            elif entry.event is Event.CHECK:
                evidence = evidence.plus(Batch.model_validate(entry.get("records")))
        return evidence

    def files(self) -> list[StoredFile]:
        """Every imported file with its original path, in order of import."""
        lists = [e.get("files") for e in self.journal.entries if e.event is Event.IMPORT]
        return [file for name in lists for file in _FILE_LIST.validate_json(self.store.read(name))]
