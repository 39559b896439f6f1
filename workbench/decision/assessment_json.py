"""The assessment as JSON: `status --json`, and `assessment.json` in a pack."""

from typing import NotRequired

from typing_extensions import TypedDict

from workbench.base.json_types import IsoDate, IsoTime, iso_date, iso_time
from workbench.base.jsonio import parse_json
from workbench.decision.assessment import Assessment
from workbench.decision.comparison import since_earlier_round
from workbench.decision.comparison_json import (
    ComparisonJson,
    TriggerJson,
    comparison_json,
    trigger_json,
)
from workbench.decision.conditions import conditions_of
from workbench.decision.triggers import fired_triggers
from workbench.model.evidence.vocabulary import (
    Found,
    Presence,
    Reported,
    Risk,
    StopCause,
    Strength,
    Verdict,
    Wrote,
)
from workbench.model.project.decision import GoLiveStage, Recommendation, SignOff
from workbench.model.project.plan import Accepts
from workbench.model.project.project import Kind
from workbench.rules.finding import Finding, Severity, Topic
from workbench.rules.metric import MetricJson
from workbench.rules.sprint.binding import Link
from workbench.rules.sprint.coverage import StepCoverage
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_matrix import FaultStatus
from workbench.rules.trials.trial import ExceptionStatus, Judgement, Outcome, RunStatus, Trial


class EarlierSignOffJson(TypedDict):
    name: str
    recommendation: Recommendation
    at: IsoTime


class SignOffJson(EarlierSignOffJson):
    role: str
    reason: str
    """Why it is stricter than the computed recommendation."""


class BundleJson(TypedDict):
    name: str
    digest: str
    contract: str
    """A digest of the steps and their files alone."""
    under_qualification: bool


class FindingJson(TypedDict):
    code: str
    severity: Severity
    title: str
    message: str
    action: str
    topic: Topic
    evidence: list[str]
    """References such as run:R-0007 or field:decision.boundary."""


class ConditionJson(TypedDict):
    key: str
    """Where `set` takes its owner and due date."""
    title: str
    action: str
    owner: str
    due: IsoDate | None


class StepJson(TypedDict):
    id: str
    risk: Risk
    risk_confirmed: bool
    identity: Presence
    effect: Presence
    strengths: list[Strength | None]
    """One for each effect."""
    idempotency: Presence


class CaseJson(TypedDict):
    id: str
    fault_class: str | None
    """Null for a representative case."""
    accepts: Accepts
    trials: int
    valid_trials: int


class FaultClassJson(TypedDict):
    id: str
    required: bool
    status: FaultStatus


class RunJson(TypedDict):
    id: str
    path: str
    case: str | None
    standing: RunStatus
    link: Link
    """What ties it to the bundle under qualification."""
    reported: Reported
    """What the tool said. `outcome` is what the evidence shows."""
    outcome: Outcome
    judgement: Judgement | None
    over_halt: bool
    wrote: Wrote
    stop_cause: StopCause | None
    effects: list[Verdict]
    record: Found | None
    """What an independent check found."""
    heals: int
    reference: NotRequired[str | None]
    """This and `exception` are absent from a result that was stored in format 1."""
    exception: NotRequired[ExceptionStatus | None]


class AsFoundJson(TypedDict):
    """What the rulings changed."""

    recommendation: Recommendation
    """The result without them."""
    removed: list[str]
    """The codes of the blockers, gaps and conditions that they removed."""
    cleared: list[str]
    """The runs that were adverse trials, and are no longer."""
    rulings: list[str]


class AssessmentJson(TypedDict):
    """The recommendation, and all that it rests on."""

    recommendation: Recommendation
    """The signed one, else the computed one."""
    computed_recommendation: Recommendation
    stage: NotRequired[GoLiveStage]
    """What a go allows. A result that was signed in format 1 stated none."""
    draft: bool
    """No sign-off holds."""
    sign_off: SignOffJson | None
    expires: IsoDate | None
    as_of: IsoDate
    rules_version: int
    kind: Kind
    synthetic: bool
    workflow: str
    bundle_digest: str | None
    bundles: list[BundleJson]
    metrics: dict[str, MetricJson]
    findings: list[FindingJson]
    """The gravest first."""
    conditions: list[ConditionJson]
    steps: list[StepJson]
    cases: list[CaseJson]
    fault_classes: list[FaultClassJson]
    runs: list[RunJson]
    as_found: NotRequired[AsFoundJson]
    """Where there are rulings."""
    triggers: NotRequired[list[TriggerJson]]
    """Those that have fired since the last sign-off."""
    changes: NotRequired[ComparisonJson]
    """Since the earlier round."""
    earlier_sign_off: NotRequired[EarlierSignOffJson]
    """A sign-off of project format 1 that cannot be confirmed under today's rules."""
    differences: NotRequired[list[str]]
    """Only from `status`, where this is the signed result and today's rules give another."""
    recommendation_today: NotRequired[Recommendation]
    """With `differences`: what today's rules compute."""
    expired: NotRequired[bool]
    """Only from `status`, once the qualification has expired."""
    unfinished: NotRequired[dict[str, int]]
    """Only from `status`, while results wait to be recorded: how many, by their place."""


def to_json(assessment: Assessment, *, with_runs: bool = True) -> AssessmentJson:
    """Give the assessment as JSON. Where today's rules differ, that is the stored, signed one."""
    changes = assessment.rule_changes
    if changes and changes.signed_json:
        data: AssessmentJson = parse_json(changes.signed_json)
    else:
        data = _as_computed(assessment, with_runs)
    if changes:
        data["differences"] = list(changes.differences)
        data["recommendation_today"] = changes.today.computed
    return data


def _as_computed(assessment: Assessment, with_runs: bool) -> AssessmentJson:
    project, sprint, signed = assessment.project, assessment.sprint, assessment.sign_off
    chosen = sprint.binding.chosen
    data: AssessmentJson = {
        "recommendation": assessment.recommendation,
        "computed_recommendation": assessment.computed,
        "stage": project.decision.stage,
        "draft": assessment.is_draft,
        "sign_off": _sign_off(signed) if signed else None,
        "expires": iso_date(project.decision.expires),
        "as_of": project.as_of.isoformat(),
        "rules_version": assessment.rules_version,
        "kind": project.kind,
        "synthetic": project.synthetic,
        "workflow": sprint.identified["workflow_name"],
        "bundle_digest": chosen.bundle.digest if chosen else None,
        "bundles": [
            {
                "name": candidate.bundle.setting.workflow_name,
                "digest": candidate.bundle.digest,
                "contract": candidate.bundle.contract,
                "under_qualification": candidate is chosen,
            }
            for candidate in sprint.binding.candidates
        ],
        "metrics": {name: metric.to_json() for name, metric in assessment.metrics.items()},
        "findings": [_finding(finding) for finding in assessment.findings],
        "conditions": [
            {
                "key": ".".join(condition.key),
                "title": condition.title,
                "action": condition.action,
                "owner": condition.owner,
                "due": iso_date(condition.due),
            }
            for condition in conditions_of(assessment)
        ],
        "steps": [_step(step) for step in sprint.steps],
        "cases": [_case(case) for case in sprint.cases],
        "fault_classes": [
            {"id": row.fault.id, "required": row.required, "status": row.status}
            for row in sprint.faults
        ],
        "runs": list(map(run_json, sprint.trials)) if with_runs else [],
    }
    if (found := assessment.as_found).recommendation:
        data["as_found"] = {
            "recommendation": found.recommendation,
            "removed": [finding.code for finding in found.removed],
            "cleared": found.cleared,
            "rulings": [ruling.text for ruling in found.rulings],
        }
    if fired := fired_triggers(assessment.facts):
        data["triggers"] = list(map(trigger_json, fired))
    if changes := since_earlier_round(assessment):
        data["changes"] = comparison_json(changes)
    if earlier := assessment.earlier_sign_off:
        data["earlier_sign_off"] = {
            "name": earlier.name,
            "recommendation": earlier.recommendation,
            "at": iso_time(earlier.at),
        }
    return data


def _sign_off(signed: SignOff) -> SignOffJson:
    return {
        "name": signed.name,
        "role": signed.role,
        "recommendation": signed.recommendation,
        "reason": signed.reason,
        "at": iso_time(signed.at),
    }


def _finding(finding: Finding) -> FindingJson:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "title": finding.title,
        "message": finding.message,
        "action": finding.action,
        "topic": finding.topic,
        "evidence": list(finding.evidence),
    }


def _step(step: StepCoverage) -> StepJson:
    return {
        "id": step.id,
        "risk": step.classed.risk,
        "risk_confirmed": step.classed.confirmed,
        "identity": step.identity,
        "effect": step.effect,
        "strengths": list(step.strengths),
        "idempotency": step.classed.step.idempotency,
    }


def _case(case: Case) -> CaseJson:
    return {
        "id": case.id,
        "fault_class": case.fault.id if case.fault else None,
        "accepts": case.accepts,
        "trials": len(case.trials),
        "valid_trials": case.valid_trials,
    }


def run_json(trial: Trial) -> RunJson:
    run = trial.run
    return {
        "id": run.id,
        "path": run.path,
        "case": trial.case_id or None,
        "standing": trial.status,
        "link": trial.link,
        "reported": run.reported,
        "outcome": trial.outcome,
        "judgement": trial.judgement,
        "over_halt": trial.is_over_halt,
        "wrote": trial.wrote,
        "stop_cause": run.stop.cause if run.stop else None,
        "effects": [effect.verdict for effect in run.effects],
        "record": trial.found,
        "heals": run.heals,
        "reference": run.reference or None,
        "exception": trial.exception,
    }
