"""Giving a job in a child process the project as it is now, whatever is edited meanwhile."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar
from weakref import WeakValueDictionary

from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.jobs.runner import Job
from workbench.model.journal import Entry
from workbench.model.project.project import Project
from workbench.storage.journal_file import Journal
from workbench.storage.project_folder import ProjectFolder

T = TypeVar("T")
_still_open: WeakValueDictionary[tuple[Path, str, str], Session] = WeakValueDictionary()


@dataclass(frozen=True)
class ProjectSnapshot:
    """One revision of a project. The evidence is not in it: the journal names that by hash."""

    path: Path
    project: Project
    journal: Journal
    read_only: str

    @classmethod
    def of(cls, session: Session) -> "ProjectSnapshot":
        journal = copy.copy(session.folder.journal)
        journal.entries = list(journal.entries)
        return cls(session.folder.path, session.project, journal, session.read_only)

    def open(self) -> Session:
        """If an earlier job has left this very revision open, it is not read a second time."""
        key = (self.path, self.journal.entries[-1].hash, self.read_only)
        session = _still_open.get(key)
        if session is None or session.project != self.project:
            session = _still_open[key] = Session(_FolderAtSnapshot(self), self.read_only)
        return session


class _FolderAtSnapshot(ProjectFolder):
    def __init__(self, snapshot: ProjectSnapshot) -> None:
        super().__init__(snapshot.path)
        self._project: Project
        self.journal, self._project = snapshot.journal, snapshot.project

    def load(self) -> Project:
        return self._project

    def save_with(self, project: Project, entries: Sequence[Entry]) -> NoReturn:
        raise RuntimeError("Only the session that holds the project's lock saves it.")


def session_job(session: Session, action: Callable[..., T]) -> Job[T]:
    """A job that calls `action(session, progress=...)` on a snapshot, which is taken now."""
    return partial(_act, ProjectSnapshot.of(session), action)


def _act(snapshot: ProjectSnapshot, action: Callable[..., T], progress: Progress) -> T:
    progress.report("Reading the project")
    return action(snapshot.open(), progress=progress)
