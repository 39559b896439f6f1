"""What every page is given: the assessment to show, and the one way to change it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from traceback import clear_frames
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from PySide6.QtCore import QObject, Signal

from workbench.actions.running.pending_results import left_over, left_over_notice
from workbench.actions.session import Session
from workbench.actions.signed_results import expired_on
from workbench.base.errors import Refusal
from workbench.decision.assessment import Assessment
from workbench.decision.ruling_cost import RulingCost, binding_answers, ruling_cost
from workbench.gui.edit_worker import Change, Declined, EditWorker
from workbench.gui.preferences import Preferences
from workbench.gui.turns import in_next_turn
from workbench.model.keys import Key, to_key, value_at
from workbench.model.project.decision import Recommendation
from workbench.model.project.project import Project
from workbench.rules.sprint.sprint import Sprint

if TYPE_CHECKING:
    from workbench.actions.exporting.export import ExportOptions
    from workbench.actions.rounds.compare import Side

P = ParamSpec("P")
FEW_TRIALS = 2_000
ROWS_MOVED = "Rows were added or removed in the meantime, so this was not saved."


Action = Callable[[Session], object]


@dataclass(frozen=True)
class HeldRuling:
    """A change that waits, unsaved, until the user has seen its cost. Call one of the two."""

    cost: RulingCost
    make: Callable[[], None]
    leave: Callable[[], None]


class _CostNotAgreed(Refusal):
    def __init__(self, cost: RulingCost) -> None:
        super().__init__(cost.headline)
        self.cost = cost


def _refuse_cost(agreed: RulingCost | None, before: Assessment, after: Assessment) -> None:
    if (cost := ruling_cost(before, after)) and cost != agreed:
        raise _CostNotAgreed(cost)


class Context(QObject):
    """Read-only by itself. `ProjectContext` adds a session to change."""

    changed = Signal()
    flushing = Signal()
    """Fields save what is still being typed."""
    unsaved_changed = Signal()
    """Something typed was refused, or no longer is."""
    finding_chosen = Signal(object)
    go_to = Signal(object, object)
    """A topic or None, and references to reveal."""
    widget_wanted = Signal(QObject)
    """A widget to bring into view, on whichever page it is."""
    ruling_held = Signal(object)
    """A `HeldRuling` to ask about. The next one comes only once it is answered."""
    answer_bound = Signal(str)
    """Says that a first answer is on record, and that changing it would be a ruling."""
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
        self._held: list[HeldRuling] = []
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

    @property
    def path(self) -> Path:
        """Of the project or the pack."""
        return self.session.folder.path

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

    @property
    def is_small(self) -> bool:
        """Whether a page can go through all the trials while it refreshes."""
        return len(self.sprint.trials) <= FEW_TRIALS

    def flush(self) -> bool:
        """Save what is being typed and wait for every queued change. False if one failed."""
        self.flushing.emit()
        return self.worker.wait()

    def change(
        self, action: Callable[Concatenate[Session, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> Change:
        """Queue `action(session, *args, **kwargs)` for the worker. It must touch no widget.

        If it turns out to be a ruling with a cost, it is stopped before it saves. The user is
        asked, and it is then run again or refused as `Declined`.
        """
        return self.change_at_cost(None, lambda session: action(session, *args, **kwargs))

    def change_unasked(self, action: Action) -> Change:
        """Queue an action that is no new ruling, such as undoing or recording a trial."""
        return self._queue(action, None)

    def change_at_cost(
        self, agreed: RulingCost | None, action: Action, again: Change | None = None
    ) -> Change:
        """As `change`, where the user has seen this cost already."""
        change = self._queue(action, partial(_refuse_cost, agreed), again)
        change.holds = partial(self._hold, action, change)
        return change

    def _queue(
        self,
        action: Action,
        before_saving: Callable[[Assessment, Assessment], None] | None,
        again: Change | None = None,
    ) -> Change:
        session = self.session

        def work() -> object:
            session.before_saving = before_saving
            try:
                return action(session)
            except Refusal as refusal:
                clear_frames(refusal.__traceback__)  # They hold a whole assessment.
                raise
            finally:
                session.before_saving = None
                self._unseen.append(session.project)

        session.refuse_if_read_only()
        return self.worker.submit(work, again)

    def _hold(self, action: Action, change: Change, error: BaseException) -> bool:
        if not isinstance(error, _CostNotAgreed):
            return False
        cost = error.cost

        def answer(make: bool) -> None:
            if make and not self.read_only:
                self.change_at_cost(cost, action, change)
            else:
                change.refuse(Declined())
            del self._held[0]
            if self._held:
                self.ruling_held.emit(self._held[0])

        self._held.append(HeldRuling(cost, partial(answer, True), partial(answer, False)))
        if len(self._held) == 1:
            self.ruling_held.emit(self._held[0])
        return True

    def edit(
        self, label: str, changes: Mapping[Any, Any], *, typing: bool = False, ask: bool = True
    ) -> Change:
        """Queue `Session.edit`. It is refused if an earlier change moves a row that it names.

        Without `ask`, a ruling with a cost is `Declined` at once.
        """
        seen = self.project

        def edit_as_seen(session: Session) -> None:
            parents = {key[:end] for key in map(to_key, changes) for end in range(1, len(key))}
            for before, after in pairwise([seen, self.project, *self._unseen]):
                if any(_has_moved(key, before, after) for key in parents):
                    raise Refusal(ROWS_MOVED)
            session.edit(label, changes, typing=typing)

        def decline(error: BaseException) -> bool:
            return isinstance(error, _CostNotAgreed) and change.refuse(Declined())

        change = self.change(edit_as_seen)
        if not ask:
            change.holds = decline
        return change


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
            before, self.assessment = self.assessment, self._session.assessment
            in_next_turn(self, [before].clear)  # Freeing its trials takes as long as a refresh.
            self.changed.emit()
            if notices := binding_answers(before, self.assessment):
                self.answer_bound.emit(" ".join(notices))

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
