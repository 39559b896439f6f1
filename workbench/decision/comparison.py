"""What differs between two qualifications."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from workbench.base.formatting import Labelled
from workbench.base.records import Record
from workbench.decision.assessment import Assessment
from workbench.decision.outline import may_read_as, outline_of
from workbench.decision.triggers import FiredTrigger, differences
from workbench.model.project.plan import Plan
from workbench.model.project.rounds import (
    CaseOutline,
    CaseResult,
    Figure,
    FindingSummary,
    Outline,
    StepOutline,
)
from workbench.rules.sprint.amendments import plan_changes
from workbench.rules.trials.fault_classes import BUILT_IN

T = TypeVar("T", bound=Record)

COVERAGE = ("risk", "identity", "effect", "strength", "idempotency")
_ECONOMICS = "economics."
_DIGITS = 12


class Status(Labelled):
    """How an item has changed. The gravest is first, which is the order of every list."""

    NEWLY_FAILING = "newly-failing"
    STILL_FAILING = "still-failing"
    NEW = "new"
    OPEN = "open", "Still open"
    PENDING = "pending", "Not settled yet"
    REMOVED = "removed"
    ADDED = "added"
    CHANGED = "changed"
    COVERAGE_CHANGED = "coverage-changed"
    MENDED = "mended"
    NOW_PASSING = "now-passing"
    CLOSED = "closed"
    SAME = "same", "No change"


@dataclass(frozen=True)
class Change(Generic[T]):
    status: Status
    old: T | None
    new: T | None

    @property
    def latest(self) -> T:
        found = self.new or self.old
        assert found is not None
        return found


@dataclass(frozen=True)
class Comparison:
    old: Outline
    new: Outline
    triggers: list[FiredTrigger]
    terms: list[tuple[str, str, str, bool]]
    """The label of each term of the plan that differs, both values, and whether it is looser."""
    steps: list[Change[StepOutline]]
    cases: list[Change[CaseOutline]]
    figures: list[Change[Figure]]
    blockers: list[Change[FindingSummary]]
    conditions: list[Change[FindingSummary]]


def since_earlier_round(assessment: Assessment) -> Comparison | None:
    earlier = assessment.facts.history.earlier
    return compare(earlier.outline, outline_of(assessment)) if earlier else None


def compare(old: Outline, new: Outline) -> Comparison:
    hidden = {*old.hidden_fields, *new.hidden_fields}
    # A round that has no bundle yet has not lost what the bundle would say.
    triggers = [
        fired
        for fired in differences(old.subject, new.subject)
        if fired.trigger not in hidden and (fired.new or new.subject.contract)
    ]
    steps = _paired(old.steps, new.steps, lambda step: step.id, _step_status)
    cases = _paired(old.cases, new.cases, lambda case: case.id, _case_status)
    figures = _paired(old.figures, new.figures, lambda figure: figure.name, _figure_status)
    figures = list(_certain(figures, old.hidden_figures, new.hidden_figures))
    if old.without_economics or new.without_economics:
        figures = [c for c in figures if not c.latest.name.startswith(_ECONOMICS)]

    def finding_status(before: FindingSummary | None, after: FindingSummary | None) -> Status:
        if after:
            return Status.OPEN if before else Status.NEW
        # Missing evidence raises no blocker either, so only a complete round closes one.
        return Status.PENDING if new.has_gaps and not (before and before.text) else Status.CLOSED

    def finding_changes(
        before: Iterable[FindingSummary], after: Iterable[FindingSummary]
    ) -> list[Change[FindingSummary]]:
        return _ranked(_paired(before, after, lambda m: (m.code, m.text), finding_status))

    steps_known = bool(new.steps or new.subject.contract)
    return Comparison(
        old=old,
        new=new,
        triggers=triggers,
        terms=list(plan_changes(*_plans(old, new))),
        steps=_ranked(_certain(steps, old.hidden_steps, new.hidden_steps or not steps_known)),
        cases=_ranked(_certain(cases, old.hidden_cases, new.hidden_cases)),
        figures=figures,
        blockers=finding_changes(old.blockers, new.blockers),
        conditions=finding_changes(_in_the_new_words(old, new), new.conditions),
    )


def _in_the_new_words(old: Outline, new: Outline) -> Iterator[FindingSummary]:
    """The old conditions. One that scrubbing masked differently is still the same one."""
    unmatched = [finding for finding in new.conditions if finding not in old.conditions]

    def is_alike(before: FindingSummary, after: FindingSummary) -> bool:
        return before.code == after.code and (
            (old.scrubbed and may_read_as(before.text, after.text))
            or (new.scrubbed and may_read_as(after.text, before.text))
        )

    for finding in old.conditions:
        alike = [other for other in unmatched if is_alike(finding, other)]
        if alike and finding not in new.conditions:
            unmatched.remove(alike[0])
            yield alike[0]
        else:
            yield finding


def _plans(old: Outline, new: Outline) -> tuple[Plan, Plan]:
    """Give both plans, without the custom fault classes that the other side may only be hiding."""

    def shared(side: Outline, other: Outline) -> Plan:
        if not other.hidden_faults:
            return side.plan
        known = {*other.plan.faults, *BUILT_IN}
        faults = {name: terms for name, terms in side.plan.faults.items() if name in known}
        return side.plan.model_copy(update={"faults": faults})

    return shared(old, new), shared(new, old)


def _paired(
    old: Iterable[T],
    new: Iterable[T],
    key: Callable[[T], Hashable],
    status: Callable[[T | None, T | None], Status],
) -> list[Change[T]]:
    before, after = ({key(item): item for item in side} for side in (old, new))
    pairs = ((before.get(name), after.get(name)) for name in {**after, **before})
    return [Change(status(*pair), *pair) for pair in pairs]


def _certain(changes: list[Change[T]], old_hides: int, new_hides: int) -> Iterator[Change[T]]:
    """Drop additions and removals that may only be hidden on the other side."""
    return (c for c in changes if (c.old or not old_hides) and (c.new or not new_hides))


def _ranked(changes: Iterable[Change[T]]) -> list[Change[T]]:
    order = list(Status)
    return sorted(changes, key=lambda change: order.index(change.status))


def _step_status(old: StepOutline | None, new: StepOutline | None) -> Status:
    if old is None or new is None:
        return Status.ADDED if new else Status.REMOVED
    if "" != old.fingerprint != new.fingerprint != "":
        return Status.CHANGED
    same = all(getattr(old, name) == getattr(new, name) for name in COVERAGE)
    return Status.SAME if same else Status.COVERAGE_CHANGED


def _case_status(old: CaseOutline | None, new: CaseOutline | None) -> Status:
    if new is None:
        return Status.REMOVED
    before = old.result if old else None
    if new.result is CaseResult.FAILING:
        return Status.STILL_FAILING if before is CaseResult.FAILING else Status.NEWLY_FAILING
    if before is None:
        return Status.ADDED
    if before is new.result:
        return Status.SAME
    if new.result is not CaseResult.PASSING:
        return Status.PENDING
    return Status.MENDED if before is CaseResult.FAILING else Status.NOW_PASSING


def _figure_status(old: Figure | None, new: Figure | None) -> Status:
    if old is None or new is None:
        return Status.ADDED if new else Status.REMOVED
    return Status.SAME if _rounded(old) == _rounded(new) else Status.CHANGED


def _rounded(figure: Figure) -> list[str]:
    """Round a figure's parts, since sums may be taken in another order on another machine."""
    return [f"{part:.{_DIGITS}g}" if isinstance(part, float) else str(part) for _, part in figure]


def intervals_overlap(change: Change[Figure]) -> bool | None:
    """Whether the two confidence intervals overlap. None unless both sides have one."""
    old, new = change.old, change.new
    if not (old and new) or old.low is None or old.high is None:
        return None
    if new.low is None or new.high is None:
        return None
    return old.low <= new.high and new.low <= old.high
