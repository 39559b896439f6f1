"""What every page is given: the assessment to show, and the one way to change it."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from workbench.actions.running.pending_results import left_over, left_over_notice
from workbench.actions.session import Session
from workbench.actions.signed_results import expired_on
from workbench.base.errors import Refusal
from workbench.decision.assessment import Assessment
from workbench.gui.edit_worker import Change, EditWorker
from workbench.gui.preferences import Preferences
from workbench.model.keys import Key, to_key, value_at
from workbench.model.project.decision import Recommendation
from workbench.model.project.project import Project
from workbench.rules.sprint.sprint import Sprint

if TYPE_CHECKING:
    from workbench.actions.exporting.export import ExportOptions
    from workbench.actions.rounds.compare import Side

P = ParamSpec("P")
ROWS_MOVED = "Rows were added or removed in the meantime, so this was not saved."


class Context(QObject):
    """Read-only by itself. `ProjectContext` adds a session to change."""

    changed = Signal()
    flushing = Signal()
    """Fields save what is still being typed."""
    unsaved_changed = Signal()
    """Something typed was refused, or no longer is."""
    go_to = Signal(object, object)
    """A topic or None, and references to reveal."""
    widget_wanted = Signal(QObject)
    """A widget to bring into view, on whichever page it is."""
    import_wanted = Signal()
    reopen_wanted = Signal()
    round_started = Signal(object, object)
    """The new round's session, and what to do with its context once it is in view."""

    assessment: Assessment
    """The one in view. A session's own may be ahead while changes are queued."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.worker = EditWorker(self)
        self._unseen: list[Project] = []
        """The project after each change that is made and not shown yet."""
        self.compared: Side | None = None
        """The project or pack that the user chose to compare this one with."""
        self.export_options: ExportOptions | None = None
        """As last chosen. Kept here because a change of theme makes the pages anew."""

    @property
    def read_only(self) -> str:
        return "a pack is only reviewed"

    @property
    def status_override(self) -> tuple[str, str] | None:
        """What to show in place of the recommendation, where that must not be relied on."""
        return None

    @property
    def unfinished(self) -> str:
        """What a run has left that is not assessed yet, and what to do about it."""
        return ""

    @property
    def session(self) -> Session:
        """For reading. Changing it other than through `change` or `edit` is an error."""
        raise Refusal("A pack cannot be changed.")

    def image(self, sha256: str) -> bytes | None:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError

    @property
    def project(self) -> Project:
        return self.assessment.project

    @property
    def sprint(self) -> Sprint:
        return self.assessment.sprint

    def flush(self) -> bool:
        """Save what is being typed and wait for every queued change. False if one failed."""
        self.flushing.emit()
        return self.worker.wait()

    def change(
        self, action: Callable[Concatenate[Session, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> Change:
        """Queue `action(session, *args, **kwargs)` for the worker. It must touch no widget."""
        session = self.session

        def work() -> object:
            try:
                return action(session, *args, **kwargs)
            finally:
                self._unseen.append(session.project)

        session.refuse_if_read_only()
        return self.worker.submit(work)

    def edit(self, label: str, changes: Mapping[Any, Any], *, typing: bool = False) -> Change:
        """Queue `Session.edit`. It is refused if an earlier change moves a row that it names."""

        def edit_as_seen(session: Session) -> None:
            parents = {key[:end] for key in map(to_key, changes) for end in range(1, len(key))}
            for before, after in pairwise([self.project, *self._unseen]):
                if any(_has_moved(key, before, after) for key in parents):
                    raise Refusal(ROWS_MOVED)
            session.edit(label, changes, typing=typing)

        return self.change(edit_as_seen)


class ProjectContext(Context):
    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(preferences)
        self._session = session
        self.assessment = session.assessment
        self.worker.drained.connect(self._catch_up)
        session.writer = self.worker.start()

    @property
    def read_only(self) -> str:
        return self._session.read_only

    @property
    def status_override(self) -> tuple[str, str] | None:
        if expired_on(self.assessment):
            return ("Expired", "It no longer holds")
        recommendation = self.assessment.recommendation
        is_go = recommendation in (Recommendation.GO, Recommendation.GO_WITH_CONDITIONS)
        if is_go and left_over(self._session):
            return ("Run unfinished", "Some results are not assessed yet")
        return None

    @property
    def unfinished(self) -> str:
        return left_over_notice(self._session)

    @property
    def session(self) -> Session:
        return self._session

    def image(self, sha256: str) -> bytes | None:
        try:
            return self._session.folder.store.read(sha256) if sha256 else None
        except Refusal:
            return None

    def _catch_up(self) -> None:
        self._unseen.clear()
        if self.assessment is not self._session.assessment:
            self.assessment = self._session.assessment
            self.changed.emit()

    def close(self) -> None:
        self.flush()
        self.worker.close()
        self._session.close()


def _has_moved(key: Key, before: Project, after: Project) -> bool:
    """Whether the entry at this key has gone, or the list there has another length."""
    old, new = value_at(before, key), value_at(after, key)
    if new is None:
        return old is not None
    return isinstance(old, tuple) and len(old) != len(new)
