"""An open project. Every edit goes through `Session.edit`, which saves, journals and can undo."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from workbench.actions.edit_checks import check_edit, with_fingerprints, with_general_reasons
from workbench.actions.journal_events import events_for
from workbench.actions.signed_results import SignedResults, as_closed
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.files import Closable
from workbench.base.paths import login_name
from workbench.decision.assessment import Assessment, assess
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts
from workbench.model.history import history_of
from workbench.model.journal import Entry, Event
from workbench.model.keys import Key, changed, to_key
from workbench.model.project.project import UNASSESSED, Kind, Project
from workbench.storage import closed_project
from workbench.storage.project_folder import ProjectFolder

Events = Sequence[tuple[Event, dict[str, Any]]]
_UNDO_DEPTH = 200


@dataclass(frozen=True)
class UndoStep:
    label: str
    keys: tuple[Key, ...]
    before: Project
    after: Project


class Session(Closable):
    def __init__(
        self, folder: ProjectFolder, read_only: str, *, assess_later: bool = False
    ) -> None:
        self.folder = folder
        self.read_only = read_only
        """Why nothing can be changed; empty for the one writer."""
        self.signed_results = SignedResults(folder.store)
        self._assessment: Assessment | None = None
        if closed_project.is_closed(folder.path):
            self._assessment = as_closed(assess(closed_project.load(folder)), folder.path)
            self.facts = self._assessment.facts
            self.read_only = closed_project.explain(folder.path)
            self.notice = f"This project is read-only: {self.read_only}."
        else:
            project = folder.load()
            self.notice = folder.recovered
            history = history_of(folder.journal.entries)
            self.facts = Facts(project=project, evidence=folder.evidence(), history=history)
            if not assess_later:
                self._assessment = self.assessment
        self._undo: list[UndoStep] = []
        self._redo: list[UndoStep] = []
        self.writer: threading.Thread | None = None
        """The only thread that may change the project, where the window has set one."""
        self.before_saving: Callable[[Assessment, Assessment], None] | None = None
        """Is given the assessments before and after each change, and may refuse it."""

    @classmethod
    def open(cls, path: Path, *, write: bool = True, assess_later: bool = False) -> Self:
        """Open a project. A second writer gets it read-only.

        With `assess_later`, it is assessed on first use, which a change may come before.
        """
        folder = ProjectFolder(path)
        folder.refuse_unless_readable()
        read_only = folder.lock() if write else "it was opened for reading"
        try:
            return cls(folder, read_only, assess_later=assess_later)
        except BaseException:
            folder.unlock()
            raise

    @classmethod
    def create(cls, path: Path, kind: Kind = Kind.WORKFLOW, *, synthetic: bool = False) -> Self:
        ProjectFolder.create(path, kind, login_name(), synthetic=synthetic)
        return cls.open(path)

    def close(self) -> None:
        self.read_only = "it was closed"
        self.folder.unlock()

    @property
    def assessment(self) -> Assessment:
        if self._assessment is None:
            self._assessment = self.signed_results.shown_for(assess(self.facts))
        return self._assessment

    def forget_assessment(self) -> None:
        """Free the trials of a project that is not closed out, until they are next needed."""
        self._assessment = None

    @property
    def project(self) -> Project:
        return self.facts.project

    @property
    def evidence(self) -> Evidence:
        return self.facts.evidence

    @property
    def user(self) -> str:
        """The name that goes on what is done in this session."""
        return self.project.identification.consultant.strip() or login_name()

    def refuse_if_read_only(self) -> None:
        if self.read_only:
            raise Refusal(f"{self.folder.path} cannot be changed: {self.read_only}.")

    def edit(self, label: str, changes: Mapping[Any, Any], *, typing: bool = False) -> None:
        """Set each key to its value, all or none.

        With `typing`, a change to the same keys as the last one joins it as one step of undo.
        """
        self.refuse_if_read_only()
        keyed = with_general_reasons({to_key(key): value for key, value in changes.items()})
        before = self.project
        after = changed(before, with_fingerprints(keyed, self.assessment))
        if after == before:
            return
        check_edit(self.assessment, after)
        if {key[0] for key in keyed} - UNASSESSED:
            after = after.model_copy(update={"as_of": clock.today()})
        self._save(after, events_for(before, after, self.user))
        joins = typing and self._undo and not self._redo and self._undo[-1].keys == tuple(keyed)
        if joins:
            before = self._undo.pop().before
        self._remember(UndoStep(label, tuple(keyed), before, after))

    def foresee(
        self, changes: Mapping[Any, Any], events: Events = (), evidence: Evidence | None = None
    ) -> Assessment:
        """Assess the project as it would be after this edit or record. Nothing is saved."""
        keyed = with_general_reasons({to_key(key): value for key, value in changes.items()})
        after = changed(self.project, with_fingerprints(keyed, self.assessment))
        check_edit(self.assessment, after)
        events = [*events, *events_for(self.project, after, self.user)]
        return self._assess(after, self.folder.journal.following(events), evidence or self.evidence)

    def _remember(self, change: UndoStep) -> None:
        self._undo = [*self._undo[-_UNDO_DEPTH:], change]
        self._redo.clear()

    @property
    def undoable(self) -> UndoStep | None:
        return self._undo[-1] if self._undo else None

    @property
    def redoable(self) -> UndoStep | None:
        return self._redo[-1] if self._redo else None

    def undo(self) -> UndoStep | None:
        """Take back the last edit, if any, and return it.

        Evidence, checks, freezes and acceptances are on record, and are never undone.
        """
        if step := self.undoable:
            self._restore(step.before)
            self._redo.append(self._undo.pop())
        return step

    def redo(self) -> UndoStep | None:
        if step := self.redoable:
            self._restore(step.after)
            self._undo.append(self._redo.pop())
        return step

    def _restore(self, project: Project) -> None:
        self.refuse_if_read_only()
        now = self.project
        project = project.model_copy(update={"acceptances": now.acceptances, "as_of": now.as_of})
        assessed = Project.model_fields.keys() - UNASSESSED
        if any(getattr(project, name) != getattr(now, name) for name in assessed):
            project = project.model_copy(update={"as_of": clock.today()})
        self._save(project, events_for(self.project, project, self.user))

    def record(
        self, events: Events, evidence: Evidence | None = None, project: Project | None = None
    ) -> None:
        """Put something on record that cannot be undone, with the evidence that it adds."""
        self.refuse_if_read_only()
        project = project or self.project
        if evidence is not None:
            project = project.model_copy(update={"as_of": clock.today()})
        self._save(project, events, evidence)

    def record_and_edit(
        self,
        events: Events,
        evidence: Evidence,
        label: str,
        changes_for: Callable[[Assessment], Mapping[Key, Any]],
    ) -> None:
        """Add evidence and say something about it in one save, so that a kill cannot part them.

        `changes_for` is given the assessment as it would be with the evidence alone.
        """
        self.refuse_if_read_only()
        before = self.project.model_copy(update={"as_of": clock.today()})
        foreseen = self._assess(before, self.folder.journal.following(events), evidence)
        changes = changes_for(foreseen)
        after = changed(before, with_fingerprints(changes, foreseen))
        check_edit(foreseen, after)
        said = events_for(before, after, self.user)
        events = [(event, detail | {"with_statements": bool(said)}) for event, detail in events]
        self._save(after, [*events, *said], evidence)
        if after != before:
            self._remember(UndoStep(label, tuple(changes), before, after))

    def _save(self, project: Project, events: Events, evidence: Evidence | None = None) -> None:
        if self.writer not in (None, threading.current_thread()):
            raise RuntimeError("Only the window's worker may change this project.")
        # Assessed first: what cannot be assessed must not be saved, or the project would not open.
        entries = self.folder.journal.following(events)
        assessment = self._assess(project, entries, evidence or self.evidence)
        if self.before_saving:
            self.before_saving(self.assessment, assessment)
        self.folder.save_with(project, entries)
        self.facts, self._assessment = assessment.facts, assessment

    def _assess(self, project: Project, entries: Sequence[Entry], evidence: Evidence) -> Assessment:
        """Assess the project as it would be with these entries added to the journal."""
        history = self.facts.history
        if entries:
            history = history_of([*self.folder.journal.entries, *entries])
        facts = Facts(project=project, evidence=evidence, history=history)
        return self.signed_results.shown_for(assess(facts, earlier=self._assessment))
