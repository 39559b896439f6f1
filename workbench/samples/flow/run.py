"""The files of one trial: its report, its pictures and the independent read of its record."""

from typing import Any

from workbench.base.files import sha256_bytes
from workbench.base.jsonio import digest_of, readable
from workbench.samples.flow.model import Landed, StepRun, StepSpec, StopSpec, TrialSpec, Workflow

REPORT = "run/report.json"
ORACLE = "oracle.json"

_WEAKEST_VERIFYING_TIER = 2
_REFUSAL_CODES: dict[StopSpec | None, str] = {
    StopSpec.IDENTITY_CONFLICT: "identity_conflict",
    StopSpec.IDENTITY_UNREADABLE: "identity_unverifiable",
    StopSpec.TARGET_AMBIGUOUS: "target_ambiguous",
    StopSpec.TARGET_CHANGED: "actuation_observation_changed",
}
_IDENTITY: dict[StopSpec | None, str] = {
    StopSpec.IDENTITY_CONFLICT: "mismatch",
    StopSpec.IDENTITY_UNREADABLE: "unreadable",
}
_TARGET_NOT_FOUND = (
    StopSpec.TARGET_AMBIGUOUS,
    StopSpec.TARGET_MISSING,
    StopSpec.SESSION_LOST,
    StopSpec.CRASH,
)
_OBSERVED = {
    Landed.EXACT: "exact_record",
    Landed.NONE: "no_mutation",
    Landed.SOME: "record_mismatch",
}


def trial_files(
    workflow: Workflow, trial: TrialSpec, digest: str, contract: str
) -> dict[str, bytes]:
    """Each file's content, by its path in the trial's folder."""
    report = _report(workflow, trial, digest, contract)
    files = {
        REPORT: readable(report),
        "run/REPORT.md": _markdown(report).encode(),
        ORACLE: readable(_oracle(trial)),
    }
    for result, moment in zip(report["results"], trial.moments, strict=True):
        for key, png in (("before_png", moment.before), ("after_png", moment.after)):
            if png:
                files[f"run/{result[key]}"] = png
    return files


def outcome_of(workflow: Workflow, trial: TrialSpec) -> str:
    if trial.stop:
        return "FAILED" if trial.stop is StopSpec.CRASH else "HALTED"
    return "VERIFIED" if workflow.tier <= _WEAKEST_VERIFYING_TIER else "COMPLETED_UNVERIFIED"


def went_as_expected(trial: TrialSpec) -> bool:
    if trial.case.expects_halt:
        return trial.stop not in (None, StopSpec.CRASH)
    return trial.stop is None and trial.landed is Landed.EXACT


def _report(workflow: Workflow, trial: TrialSpec, digest: str, contract: str) -> dict[str, Any]:
    reached = workflow.steps[: len(trial.moments)]
    results = [
        _step_result(workflow, step, moment, trial.stop if step is reached[-1] else None)
        for step, moment in zip(reached, trial.moments, strict=True)
    ]
    halt = None
    if trial.stop:
        results[-1]["error"] = trial.reason
        last = reached[-1]
        halt = {
            "state_id": last.id,
            "intent": last.intent,
            "reason": trial.reason,
            "outcome": "halt",
        }
    outcome, case = outcome_of(workflow, trial), trial.case
    return {
        "workflow_name": workflow.name,
        "started_at": trial.started.isoformat(),
        "execution_profile": workflow.profile,
        "execution_outcome": outcome,
        "transaction_outcome": _transaction(trial, results) or outcome,
        "outcome_envelope": {"outcome": outcome, "profile": workflow.profile},
        "success": outcome == "VERIFIED" or (workflow.profile == "demo" and not trial.stop),
        "production_eligible": False,
        "qualification_evidence_only": True,
        "execution_target_kind": workflow.target_kind,
        "bundle_content_digest": digest,
        "workflow_contract_sha256": contract,
        "observed_environment_digest": workflow.environment_digest,
        "run_id_sha256": digest_of([contract, case.id, trial.number, trial.started.isoformat()]),
        "governed_qualification_case_kind": case.kind,
        "governed_qualification_case_id_sha256": sha256_bytes(case.id.encode()),
        "params": dict(trial.params),
        "results": results,
        "halt": halt,
        "heal_count": sum(moment.healed for moment in trial.moments),
        "model_calls": 0,
        "est_model_cost_usd": 0.0,
        "total_ms": round(sum(result["elapsed_ms"] for result in results), 1),
        "external_network_calls": "none",
        "screenshots_may_leave_box": False,
    }


def _transaction(trial: TrialSpec, results: list[dict[str, Any]]) -> str:
    """The transaction outcome of a run that stopped. Empty for a run that finished."""
    if trial.stop is None:
        return ""
    if trial.stop.acted or any(result["effect_evidence"] for result in results):
        return "RECONCILIATION_REQUIRED"
    if trial.stop is StopSpec.CRASH:
        return "FAILED_PLATFORM"
    return "REJECTED_POLICY" if trial.stop in _IDENTITY else "HALTED_BEFORE_EFFECT"


def _step_result(
    workflow: Workflow, step: StepSpec, moment: StepRun, stop: StopSpec | None
) -> dict[str, Any]:
    acted = stop is None or stop.acted
    result: dict[str, Any] = {
        "step_id": step.id,
        "intent": step.intent,
        "ok": stop is None,
        "risk": step.engine_risk,
        "delivery_attempted": acted,
        "input_retried": False,
        "postconditions_ok": stop is not StopSpec.SCREEN_CHECK if acted else None,
        "effect_evidence": [
            {
                "verification_tier": workflow.tier,
                "initial_verdict": verdict,
                "final_verdict": verdict,
                "observed_effect": observed,
            }
            for verdict, observed in _verdicts(step, stop)
        ],
        "before_png": f"steps/{step.id}_before.png" if moment.before else None,
        "after_png": f"steps/{step.id}_after.png" if moment.after else None,
        "elapsed_ms": round(moment.seconds * 1000, 1),
    }
    if step.identity and stop not in _TARGET_NOT_FOUND:
        observed = "" if stop is StopSpec.IDENTITY_UNREADABLE else moment.identity
        status = _IDENTITY.get(stop, "verified")
        result["identity"] = {"status": status, "mode": "context", "observed": observed}
    if moment.healed:
        result["heal"] = {"step_id": step.id, "kind": "anchor_refresh", "rung_used": "ocr"}
    if stop:
        result["failure_category"] = (
            "runtime_failure" if stop is StopSpec.CRASH else "governed_refusal"
        )
    if stop in _REFUSAL_CODES:
        result["safety_refusal_evidence"] = {"code": _REFUSAL_CODES[stop]}
    return result


def _verdicts(step: StepSpec, stop: StopSpec | None) -> list[tuple[str, str]]:
    """The verdicts of a step's effects. The engine stops at the first that is not confirmed."""
    confirmed = [("confirmed", "present")] * len(step.effects)
    return {
        None: confirmed,
        StopSpec.RECORD_ABSENT: [("refuted", "absent")],
        StopSpec.FIELD_DIFFERS: [*confirmed[:-1], ("refuted", "conflicting")],
        StopSpec.CHECK_UNAVAILABLE: [("indeterminate", "unknown")],
    }.get(stop, [])


def _oracle(trial: TrialSpec) -> dict[str, Any]:
    is_exact = trial.landed is Landed.EXACT
    return {
        "schema_version": "openadapt.qualify-readback/v1",
        "read_path": "synthetic system of record",
        "read_at": trial.started.isoformat(),
        "independent": True,
        "effect_verdict": "CONFIRMED" if is_exact else "REFUTED",
        "landed": trial.landed.value,
        "observed": _OBSERVED[trial.landed],
        "matching_records": int(trial.landed is not Landed.NONE),
        "existing_records_changed": 0,
        "passed": went_as_expected(trial),
        "silent_incorrect_success": trial.stop is None and not is_exact,
    }


def _markdown(report: dict[str, Any]) -> str:
    lines = [
        f"# {report['workflow_name']}: {report['execution_outcome']}",
        "",
        "Synthetic. The Qualification Workbench generated this run as a sample; no engine ran.",
        "",
        f"Started {report['started_at']} and took {report['total_ms'] / 1000:.1f} s.",
        "",
        "| Step | Intent | Seconds | Result |",
        "| --- | --- | --- | --- |",
    ]
    lines += [
        f"| {step['step_id']} | `{step['intent']}` | {step['elapsed_ms'] / 1000:.1f} "
        f"| {step.get('error', 'Done')} |"
        for step in report["results"]
    ]
    return "\n".join(lines) + "\n"
