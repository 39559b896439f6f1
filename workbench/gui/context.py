"""What every page is given: the assessment to show, and the one way to change it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from workbench.actions.expiry import expired_on
from workbench.actions.running.pending_results import left_over, left_over_notice
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.decision.assessment import Assessment
from workbench.gui.preferences import Preferences
from workbench.model.project.decision import Recommendation
from workbench.model.project.project import Project
from workbench.rules.sprint.sprint import Sprint

if TYPE_CHECKING:
    from workbench.actions.exporting.export import ExportOptions
    from workbench.actions.rounds.compare import Side


class Context(QObject):
    """Read-only by itself. `ProjectContext` adds editing."""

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

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.compared: Side | None = None
        """The project or pack that the user chose to compare this one with."""
        self.export_options: ExportOptions | None = None
        """As last chosen. Kept here because a change of theme makes the pages anew."""

    @property
    def assessment(self) -> Assessment:
        raise NotImplementedError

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

    def flush(self) -> None:
        self.flushing.emit()

    def edit(self, label: str, changes: Mapping[Any, Any], *, typing: bool = False) -> None:
        self.session.edit(label, changes, typing=typing)


class ProjectContext(Context):
    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(preferences)
        self._session = session
        session.subscribe(self.changed.emit)

    @property
    def assessment(self) -> Assessment:
        return self._session.assessment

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

    def close(self) -> None:
        self.flush()
        self._session.close()
