"""Giving a job in a child process the project as it is now, whatever is edited meanwhile."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn, TypeVar

from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.jobs.runner import Job
from workbench.model.journal import Entry
from workbench.model.project.project import Project
from workbench.storage.journal_file import Journal
from workbench.storage.project_folder import ProjectFolder

T = TypeVar("T")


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

    def folder(self) -> ProjectFolder:
        return _FolderAtSnapshot(self)

    def open(self, progress: Progress) -> Session:
        progress.report("Reading the project")
        return Session(self.folder(), self.read_only)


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
    return action(snapshot.open(progress), progress=progress)
