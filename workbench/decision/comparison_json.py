"""A comparison as JSON: `diff --json`, and `changes` in an assessment."""

from typing_extensions import TypedDict

from workbench.base.json_types import IsoDate, IsoTime, iso_date, iso_time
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


def comparison_json(comparison: Comparison) -> ComparisonJson:
    return {
        "old": _round(comparison.old),
        "new": _round(comparison.new),
        "triggers": list(map(trigger_json, comparison.triggers)),
        "plan": [
            {"title": label, "old": old, "new": new, "relaxed": relaxed}
            for label, old, new, relaxed in comparison.terms
        ],
        "steps": [
            {"id": c.latest.id, "status": c.status, "old": _step(c.old), "new": _step(c.new)}
            for c in comparison.steps
        ],
        "cases": [
            {"id": c.latest.id, "status": c.status, "old": _case(c.old), "new": _case(c.new)}
            for c in comparison.cases
        ],
        "metrics": {change.latest.name: _metric(change) for change in comparison.figures},
        "blockers": list(map(_finding, comparison.blockers)),
        "conditions": list(map(_finding, comparison.conditions)),
    }


def diff_json(comparison: Comparison, cautions: list[str]) -> DiffJson:
    return {**comparison_json(comparison), "cautions": cautions}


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


def _step(step: StepOutline | None) -> StepStateJson | None:
    if step is None:
        return None
    return {
        "risk": step.risk,
        "identity": step.identity,
        "effect": step.effect,
        "strength": step.strength,
        "idempotency": step.idempotency,
    }


def _case(case: CaseOutline | None) -> CaseStateJson | None:
    if case is None:
        return None
    return {
        "result": case.result,
        "trials": case.trials,
        "adverse": case.adverse,
        "silent": case.silent,
        "excluded": case.excluded,
    }


def _figure(figure: Figure | None) -> FigureJson | None:
    if figure is None:
        return None
    return {
        "value": figure.value,
        "numerator": figure.numerator,
        "denominator": figure.denominator,
        "low": figure.low,
        "high": figure.high,
    }


def _metric(change: Change[Figure]) -> MetricChangeJson:
    return {
        "status": change.status,
        "old": _figure(change.old),
        "new": _figure(change.new),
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
