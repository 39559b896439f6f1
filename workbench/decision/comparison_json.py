"""A comparison as JSON: `diff --json`, and `changes` in an assessment."""

from typing_extensions import TypedDict

from workbench.base.json_types import IsoDate, IsoTime, Shape, copied_as, iso_date, iso_time
from workbench.base.records import Record
from workbench.decision.comparison import Change, Comparison, Status, intervals_overlap
from workbench.decision.triggers import FiredTrigger
from workbench.model.evidence.vocabulary import Presence, Risk, Strength
from workbench.model.project.decision import Recommendation
from workbench.model.project.rounds import (
    CaseOutline,
    CaseResult,
    Figure,
    FindingSummary,
    Outline,
    StepOutline,
)
from workbench.model.project.subject import Trigger


class TriggerJson(TypedDict):
    """A requalification trigger that has fired."""

    trigger: Trigger
    old: str
    new: str


class RoundJson(TypedDict):
    round: int
    project: str
    as_of: IsoDate
    recommendation: Recommendation
    signed_at: IsoTime | None
    expires: IsoDate | None
    scrubbed: bool
    """What scrubbing hid is left out of the comparison, and counted here."""
    hidden_steps: int
    hidden_cases: int
    hidden_figures: int
    hidden_fields: list[Trigger]
    draft: bool
    bundle_digest: str | None
    report_sha256: str | None


class TermChangeJson(TypedDict):
    title: str
    old: str
    new: str
    relaxed: bool


class StepStateJson(TypedDict):
    risk: Risk
    identity: Presence
    effect: Presence
    strength: Strength | None
    idempotency: Presence


class StepChangeJson(TypedDict):
    id: str
    status: Status
    old: StepStateJson | None
    new: StepStateJson | None


class CaseStateJson(TypedDict):
    result: CaseResult
    trials: int
    adverse: int
    silent: int
    excluded: int
    references: list[str]


class CaseChangeJson(TypedDict):
    id: str
    status: Status
    old: CaseStateJson | None
    new: CaseStateJson | None


class FigureJson(TypedDict):
    value: float
    numerator: float | None
    denominator: float | None
    low: float | None
    high: float | None


class MetricChangeJson(TypedDict):
    status: Status
    old: FigureJson | None
    new: FigureJson | None
    intervals_overlap: bool | None
    """Null unless both sides have an interval."""


class FindingChangeJson(TypedDict):
    """A blocker or a condition. `text` is for one that a person wrote."""

    code: str
    title: str
    text: str
    status: Status


class ComparisonJson(TypedDict):
    old: RoundJson
    new: RoundJson
    triggers: list[TriggerJson]
    plan: list[TermChangeJson]
    steps: list[StepChangeJson]
    cases: list[CaseChangeJson]
    metrics: dict[str, MetricChangeJson]
    blockers: list[FindingChangeJson]
    conditions: list[FindingChangeJson]


class DiffJson(ComparisonJson):
    """What differs between two projects or packs."""

    cautions: list[str]
    raw: bool
    """It is not scrubbed, and must stay inside the customer's boundary."""


def comparison_json(comparison: Comparison) -> ComparisonJson:
    return {
        "old": _round(comparison.old),
        "new": _round(comparison.new),
        "triggers": list(map(trigger_json, comparison.triggers)),
        "plan": [
            {"title": label, "old": old, "new": new, "relaxed": relaxed}
            for label, old, new, relaxed in comparison.terms
        ],
        "steps": list(map(_step, comparison.steps)),
        "cases": list(map(_case, comparison.cases)),
        "metrics": {change.latest.name: _metric(change) for change in comparison.figures},
        "blockers": list(map(_finding, comparison.blockers)),
        "conditions": list(map(_finding, comparison.conditions)),
    }


def diff_json(comparison: Comparison, cautions: list[str], *, raw: bool) -> DiffJson:
    return {"raw": raw, **comparison_json(comparison), "cautions": cautions}


def trigger_json(fired: FiredTrigger) -> TriggerJson:
    return {"trigger": fired.trigger, "old": fired.old, "new": fired.new}


def _round(outline: Outline) -> RoundJson:
    return {
        "round": outline.number,
        "project": outline.project,
        "as_of": outline.as_of.isoformat(),
        "recommendation": outline.recommendation,
        "signed_at": iso_time(outline.signed_at) if outline.signed_at else None,
        "expires": iso_date(outline.expires),
        "scrubbed": outline.scrubbed,
        "hidden_steps": outline.hidden_steps,
        "hidden_cases": outline.hidden_cases,
        "hidden_figures": outline.hidden_figures,
        "hidden_fields": list(outline.hidden_fields),
        "draft": outline.signed_at is None,
        "bundle_digest": outline.subject.digest or None,
        "report_sha256": outline.report_sha256 or None,
    }


def _side(shape: type[Shape], record: Record | None) -> Shape | None:
    return None if record is None else copied_as(shape, record)


def _step(change: Change[StepOutline]) -> StepChangeJson:
    old, new = _side(StepStateJson, change.old), _side(StepStateJson, change.new)
    return {"id": change.latest.id, "status": change.status, "old": old, "new": new}


def _case(change: Change[CaseOutline]) -> CaseChangeJson:
    old, new = _side(CaseStateJson, change.old), _side(CaseStateJson, change.new)
    for side in filter(None, (old, new)):
        side["references"] = list(side["references"])
    return {"id": change.latest.id, "status": change.status, "old": old, "new": new}


def _metric(change: Change[Figure]) -> MetricChangeJson:
    return {
        "status": change.status,
        "old": _side(FigureJson, change.old),
        "new": _side(FigureJson, change.new),
        "intervals_overlap": intervals_overlap(change),
    }


def _finding(change: Change[FindingSummary]) -> FindingChangeJson:
    latest = change.latest
    return {
        "code": latest.code,
        "title": latest.title,
        "text": latest.text,
        "status": change.status,
    }
