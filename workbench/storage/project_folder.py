"""A project on disk.

project.json     what people stated; replaced atomically, with spare copies beside it
journal.jsonl    what happened; an import exists from the moment that its entry is written
evidence/        imported files and the records read from them, each under its hash
"""

import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import filelock

from workbench.base import clock
from workbench.base.cross_platform import is_clutter, refuse_reserved
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import move_over, write_atomically
from workbench.base.formatting import listing
from workbench.base.staging import clear_abandoned
from workbench.model.evidence.batch import Batch, Evidence, Import, StoredFile
from workbench.model.journal import Entry, Event
from workbench.model.migrations import FORMAT_VERSION, NewerFormat
from workbench.model.project.project import Kind, Project
from workbench.storage import crash_cleanup, recovery
from workbench.storage.attachments import attached_files, move_format_1_documents
from workbench.storage.content_store import ContentStore
from workbench.storage.early_copies import EarlyCopies
from workbench.storage.journal_file import Journal
from workbench.storage.journal_replay import STATED_EVENTS, replayed
from workbench.storage.record_files import batch_from_lines, files_from_lines
from workbench.storage.recovery import LAST_GOOD, NEXT, SavedCopies, SavedCopy, content_of

PROJECT_FILE = recovery.PROJECT_FILE
JOURNAL = "journal.jsonl"
_TRIES_TO_READ = 20


def is_project(path: Path) -> bool:
    if not (path / JOURNAL).is_file():
        return False
    if (path / PROJECT_FILE).is_file() or (path / LAST_GOOD).is_file():
        return True
    return (path / NEXT).is_file() and not _is_leftover(path / JOURNAL)


def refuse_if_occupied(path: Path) -> None:
    refuse_reserved(path)
    with refusing_os_errors(f"make the project {path}"):
        if path.exists() and not (path.is_dir() and all(map(_is_leftover, path.iterdir()))):
            raise Refusal(f"{path} already exists and is not empty. Choose a new folder.")


def _is_leftover(entry: Path) -> bool:
    """Whether it is clutter, or what an interrupted `create` left before its first entry."""
    if not entry.is_file():
        return False
    if entry.name == JOURNAL:
        return entry.with_name(NEXT).exists() and b"\n" not in (content_of(entry) or b"")
    return entry.name == NEXT or crash_cleanup.is_own_partial(entry) or is_clutter(entry.name)


class ProjectFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.store = ContentStore(path / "evidence")
        self.recovered = ""
        """Says what happened, where the last good copy had to be used."""
        self._saved: SavedCopy | None = None
        self._project: Project | None = None
        """As it was last loaded or saved."""
        self._own_versions: set[int] = set()
        """Hashes of each `project.json` that was found here on opening, or written since."""
        self._unrecorded_imports = 0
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
            path.mkdir(parents=True, exist_ok=True)
            (path / JOURNAL).unlink(missing_ok=True)
            folder.journal = Journal(path / JOURNAL)
        # The salt hides withheld files in a scrubbed pack. It never leaves the project.
        folder.save(project, [(Event.CREATED, {"by": by, "salt": secrets.token_hex(32)})])
        with suppress(OSError):  # The first import makes it otherwise.
            folder.store.root.mkdir()
        return folder

    def lock(self) -> str:
        """Become the one writer. Returns why that is not possible, or nothing."""
        try:
            self._lock.acquire(timeout=0)
        except filelock.Timeout:
            return "it is open in another window or command"
        except OSError as error:
            return f"its folder cannot be written ({error.strerror})"
        if not os.access(self.path, os.W_OK):  # Though the lock's own file can be.
            self._lock.release()
            return "its folder cannot be written (Permission denied)"
        return ""

    def unlock(self) -> None:
        if self._lock.is_locked and self._unrecorded_imports:
            self._clean_up_after_crash()
        self._lock.release(force=True)

    def refuse_unless_project(self) -> None:
        if not self.path.exists():
            raise Refusal(f"{self.path} does not exist.")
        if not (self.path / PROJECT_FILE).is_file() and not is_project(self.path):
            raise Refusal(f"{self.path} is not a project: it has no {PROJECT_FILE}.")

    def refuse_unless_readable(self) -> None:
        """Refuse what is no readable project. Call it before `lock`, which leaves a file."""
        self.refuse_unless_project()
        SavedCopies(self.path)

    def load(self) -> Project:
        """Read the project, and replay any journal entries that its saved copy lacks."""
        self.refuse_unless_project()
        self._saved, self.recovered = self._read_consistently()
        self._own_versions.add(hash(self._saved.content))
        if self._lock.is_locked:
            self._clean_up_after_crash()
            with suppress(
                OSError
            ):  # The next opening tries again, and nothing is signed meanwhile.
                move_format_1_documents(self.path, self.store)
        self._project = self._caught_up(self._saved)
        return self._project

    def _caught_up(self, saved: SavedCopy) -> Project:
        entries = self.journal.entries
        known = [entry.hash for entry in entries].index(saved.head) + 1
        lacking = [entry for entry in entries[known:] if entry.event in STATED_EVENTS]
        if not lacking:
            return saved.project
        events = listing(dict.fromkeys(entry.event.label.lower() for entry in lacking))
        self.recovered = (
            f"{self.recovered} {self.path / PROJECT_FILE} is older than the journal, whose last "
            f"entries it lacks: {events}. The plan, rulings and acceptances are as the journal has "
            "them. Other later edits are missing, so no sign-off counts. If the folder is being "
            "copied or synced, close it and wait."
        ).strip()
        return replayed(saved.project, lacking)

    def _read_consistently(self) -> tuple[SavedCopy, str]:
        """Read the journal and the project, and again if the writer saved between the two."""
        for _ in range(_TRIES_TO_READ):
            before = content_of(self.path / PROJECT_FILE)
            with refusing_os_errors("read the journal"):
                self.journal = Journal(self.path / JOURNAL)
            found = SavedCopies(self.path)
            if content_of(self.path / PROJECT_FILE) == before:
                break
        self._own_versions.add(hash(before))
        return found.newest({entry.hash for entry in self.journal.entries})

    def _clean_up_after_crash(self) -> None:
        """Clear what a crash left. What cannot go now is harmless, and is tried again later."""
        clear_abandoned()
        with suppress(OSError, Refusal):
            crash_cleanup.clear_partials(self.path)
            marker = self.path / crash_cleanup.IMPORTING
            # One that was synced from elsewhere may be of an import that is still arriving.
            is_ours = marker.exists() and crash_cleanup.import_marker(self.path).startswith(
                marker.read_bytes()
            )
            if self._saved and is_ours and not self.journal.was_changed_externally():
                # After Ctrl-C, the file may be one save ahead of what this process knows.
                stated = self._saved.content + (content_of(self.path / PROJECT_FILE) or b"")
                crash_cleanup.clear_unrecorded(self.store, self.journal.entries, stated)
                marker.unlink()
                self._unrecorded_imports = 0
        with suppress(OSError):
            self._finish_last_save()

    def _finish_last_save(self) -> None:
        """Finish an interrupted save if the journal got its entries, and otherwise drop it."""
        main, following, last_good = (self.path / name for name in recovery.NAMES)
        if not following.exists():
            return
        if self._saved is None or content_of(following) != self._saved.content:
            following.unlink()
            return
        if content_of(main) == content_of(last_good):
            write_atomically(main, self._saved.content)
        move_over(following, last_good)

    def save(self, project: Project, events: Sequence[tuple[Event, dict[str, Any]]] = ()) -> None:
        self.save_with(project, self.journal.following(events))

    def save_with(self, project: Project, entries: Sequence[Entry]) -> None:
        """Journal the entries and save the project. An error or a crash leaves both or neither."""
        head = (entries or self.journal.entries)[-1].hash
        new = SavedCopy.of(project, head, self._saved.revision + 1 if self._saved else 1)
        with refusing_os_errors(f"save the project {self.path}"):
            self._protect_external_changes()
            self._finish_last_save()
            self._write(new, entries)
        self._saved, self._project, self.recovered = new, project, ""
        self._own_versions.add(hash(new.content))
        with suppress(OSError):  # It is saved, and the next save finishes this.
            move_over(self.path / NEXT, self.path / LAST_GOOD)
        if any(map(_names_new_files, entries)):
            self._import_ended()

    def _write(self, new: SavedCopy, entries: Sequence[Entry]) -> None:
        def stands() -> bool:
            return content_of(self.path / PROJECT_FILE) == new.content

        try:
            write_atomically(self.path / NEXT, new.content)
            with self.journal.adding(entries, stands):
                write_atomically(self.path / PROJECT_FILE, new.content)
        except BaseException as error:
            if not stands():
                (self.path / NEXT).unlink(missing_ok=True)
                raise
            if not isinstance(error, OSError):
                raise

    def _protect_external_changes(self) -> None:
        """Keep a save from overwriting what another program wrote."""
        # The lock does not stop an editor, or a sync client with another laptop's version.
        main, saved = self.path / PROJECT_FILE, self._saved
        if saved is None:
            return
        if not self.path.is_dir():
            raise Refusal(f"{self.path} is gone. Put it back, or open the project where it is now.")
        if self.journal.was_changed_externally():
            self._refuse_to_overwrite(JOURNAL, saved)
        if not main.exists() or content_of(main) == saved.content:
            return
        try:
            is_older = recovery.read_copy(main).revision < saved.revision
        except NewerFormat:
            raise
        except Refusal:
            move_over(main, recovery.backup_name(self.path, "damaged"))
            return
        if not is_older:
            self._refuse_to_overwrite(PROJECT_FILE, saved)
        if hash(content_of(main)) not in self._own_versions:
            self._refuse_after_setting_aside(saved)
        if content_of(main) != content_of(self.path / LAST_GOOD):
            move_over(main, recovery.backup_name(self.path, "set-aside"))

    def _refuse_after_setting_aside(self, saved: SavedCopy) -> NoReturn:
        """Set aside a foreign version and refuse. It has had fewer saves, but may hold edits."""
        kept = recovery.backup_name(self.path, "set-aside")
        write_atomically(kept, (self.path / PROJECT_FILE).read_bytes())
        self._write(saved, [])
        move_over(self.path / NEXT, self.path / LAST_GOOD)
        raise Refusal(
            f"Another program, perhaps a sync client, put another version of {PROJECT_FILE} here. "
            f"That is kept as {kept.name}, and yours is back in its place. Repeat your last step."
        )

    def _refuse_to_overwrite(self, name: str, saved: SavedCopy) -> NoReturn:
        earlier = self.path.glob("project.set-aside-*.json")
        kept = next((path for path in earlier if content_of(path) == saved.content), None)
        if kept is None:
            kept = recovery.backup_name(self.path, "set-aside")
            write_atomically(kept, saved.content)
        raise Refusal(
            f"Another program, perhaps a sync client, changed {self.path / name}. Close the "
            f"project and open it again. What was last saved from here is kept as {kept.name}."
        )

    @contextmanager
    def storing_import(self) -> Iterator[None]:
        """Copy files into the store within this, and on an error take them out again.

        Until the entry of an import, an export or a sign-off names them, a marker tells the next
        writer to clear them away.
        """
        self._unrecorded_imports += 1
        try:
            (self.path / crash_cleanup.IMPORTING).write_bytes(
                crash_cleanup.import_marker(self.path)
            )
            yield
        except BaseException:
            self._import_ended()
            raise

    @contextmanager
    def storing_file(self, content: bytes) -> Iterator[str]:
        """Store a file and give its hash, for an edit within the block to name.

        If the block fails the marker stays, and the file goes on closing unless something names it.
        """
        with refusing_os_errors(f"save to {self.path}"), self.storing_import():
            sha256 = self.store.put(content)
        yield sha256
        self._import_ended()

    @contextmanager
    def copying_early(self) -> Iterator[EarlyCopies]:
        """Keep the marker from the first early copy until the import that follows has its own."""
        copies = EarlyCopies(self.store)
        with self.storing_import():
            try:
                yield copies
            except BaseException:
                copies.undo()
                raise
        self._import_ended()

    def _import_ended(self) -> None:
        if self._unrecorded_imports == 1:
            with suppress(OSError):
                (self.path / crash_cleanup.IMPORTING).unlink()
        self._unrecorded_imports = max(0, self._unrecorded_imports - 1)

    def evidence(self, entries: int | None = None) -> Evidence:
        """Load all the evidence, or what there was when the journal had that many entries."""
        evidence = Evidence()
        for entry in self.journal.entries[:entries]:
            if entry.event is Event.IMPORT:
                batch = batch_from_lines(self.store.read(entry.get("records")))
                evidence = evidence.plus(batch, [Import.model_validate(entry.get("import"))])
            elif entry.event in (Event.CHECK, Event.SPLIT):
                evidence = evidence.plus(Batch.model_validate(entry.get("records")))
        return evidence

    def refuse_if_records_changed(self, table_rows: Iterable[str]) -> None:
        """Refuse if the stored records, or the rows with these hashes, are gone or have changed."""
        # They were checked on opening, but what is signed without them would not open again.
        names = [e.get("records") for e in self.journal.entries if e.event is Event.IMPORT]
        for name in filter(None, [*names, *table_rows]):
            self.store.read(name)

    def files(self) -> list[StoredFile]:
        """Every imported file with its original path, in order of import, then those attached."""
        lists = [e.get("files") for e in self.journal.entries if e.event is Event.IMPORT]
        imported = [file for name in lists for file in files_from_lines(self.store.read(name))]
        return imported + (attached_files(self._project, self.store) if self._project else [])


def _names_new_files(entry: Entry) -> bool:
    if entry.event is Event.SIGN_OFF:
        return bool(entry.get("sign_off"))
    return entry.event is Event.IMPORT or (entry.event is Event.EXPORT and bool(entry.get("key")))
