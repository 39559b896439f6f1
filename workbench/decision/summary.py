"""The assessment as JSON: `status --json`, and `assessment.json` in a pack."""

from typing import Any

from workbench.decision.assessment import Assessment
from workbench.decision.comparison import since_earlier_round
from workbench.decision.conditions import conditions_of
from workbench.decision.triggers import fired_triggers
from workbench.rules.sprint.coverage import StepCoverage
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import Trial

_OF_THE_SIGN_OFF = {"name", "role", "recommendation", "reason", "at"}


def to_json(assessment: Assessment) -> dict[str, Any]:
    project, sprint, signed = assessment.project, assessment.sprint, assessment.sign_off
    chosen = sprint.binding.chosen
    expires = project.decision.expires
    return {
        "recommendation": assessment.recommendation.value,
        "computed_recommendation": assessment.computed.value,
        "draft": assessment.is_draft,
        "sign_off": signed and signed.model_dump(mode="json", include=_OF_THE_SIGN_OFF),
        "expires": expires.isoformat() if expires else None,
        "as_of": project.as_of.isoformat(),
        "rules_version": assessment.rules_version,
        "kind": project.kind.value,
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
        "findings": [finding.to_json() for finding in assessment.findings],
        "conditions": [
            {
                "key": ".".join(condition.key),
                "title": condition.title,
                "action": condition.action,
                "owner": condition.owner,
                "due": condition.due.isoformat() if condition.due else None,
            }
            for condition in conditions_of(assessment)
        ],
        "steps": [_step(step) for step in sprint.steps],
        "cases": [_case(case) for case in sprint.cases],
        "fault_classes": [
            {"id": row.fault.id, "required": row.required, "status": row.status.value}
            for row in sprint.faults
        ],
        "runs": [_run(trial) for trial in sprint.trials],
        **_requalification(assessment),
    }


def _requalification(assessment: Assessment) -> dict[str, Any]:
    """Each key is there only where it applies."""
    found: dict[str, Any] = {}
    if fired := fired_triggers(assessment.facts):
        found["triggers"] = [each.to_json() for each in fired]
    if changes := since_earlier_round(assessment):
        found["changes"] = changes.to_json()
    return found


def _step(step: StepCoverage) -> dict[str, Any]:
    return {
        "id": step.id,
        "risk": step.classed.risk,
        "risk_confirmed": step.classed.confirmed,
        "identity": step.identity,
        "effect": step.effect,
        "strengths": list(step.strengths),
        "idempotency": step.classed.step.idempotency,
    }


def _case(case: Case) -> dict[str, Any]:
    return {
        "id": case.id,
        "fault_class": case.fault.id if case.fault else None,
        "accepts": case.accepts,
        "trials": len(case.trials),
        "valid_trials": case.valid_trials,
    }


def _run(trial: Trial) -> dict[str, Any]:
    run = trial.run
    return {
        "id": run.id,
        "path": run.path,
        "case": trial.case_id or None,
        "standing": trial.standing,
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
    }
