"""One run's report.json, as a run record."""

import re
from collections.abc import Callable
from datetime import UTC

from workbench.base.jsonio import digest_of
from workbench.model.evidence.run import EffectResult, Run, StepResult, Stop
from workbench.model.evidence.vocabulary import (
    CLAIMS_SUCCESS,
    EngineOutcome,
    IdentityVerdict,
    Profile,
    Reported,
    StopCause,
    Verdict,
    Wrote,
)
from workbench.readers.flow import raw, terms
from workbench.readers.flow.input_masking import Masker, typed_text_in
from workbench.storage.file_tree import UnreadableFile

_OUTCOMES = {
    "VERIFIED": Reported.VERIFIED,
    "COMPLETED_UNVERIFIED": Reported.SUCCESS,
    "HALTED": Reported.HALT,
    "ROLLED_BACK": Reported.ROLLED_BACK,
    "FAILED": Reported.FAILURE,
}
_NO_WRITE = ("HALTED_BEFORE_EFFECT", "REJECTED_POLICY", "CANCELED")
_MAY_HAVE_WRITTEN = ("RECONCILIATION_REQUIRED", "ROLLED_BACK")
_IDENTITY = {
    "verified": IdentityVerdict.VERIFIED,
    "mismatch": IdentityVerdict.MISMATCH,
    "abstain": IdentityVerdict.UNREADABLE,
    "unreadable": IdentityVerdict.UNREADABLE,
}
_VERDICTS = {verdict.value: verdict for verdict in Verdict}
_REFUSAL_CODES = {
    "target_ambiguous": StopCause.TARGET_AMBIGUOUS,
    "identity_conflict": StopCause.IDENTITY_MISMATCH,
    "identity_unverifiable": StopCause.IDENTITY_UNREADABLE,
    "actuation_observation_changed": StopCause.TARGET_CHANGED,
    "api_path_unavailable": StopCause.TARGET_MISSING,
    "effect_strength_insufficient": StopCause.VERIFIER_WEAK,
    "effect_verifier_missing": StopCause.VERIFIER_MISSING,
}
_PSEUDO_STEPS = {
    "<terminal>": StopCause.BUSINESS_RULE,
    "<params>": StopCause.INPUT_MISSING,
    "<authorization>": StopCause.NOT_AUTHORISED,
    "<profile>": StopCause.NOT_AUTHORISED,
}
# Older reports give a cause only in prose.
_PROSE = (
    (re.compile(r"TargetClosedError|browser has been closed"), StopCause.SESSION_LOST),
    (re.compile(r"\braised \w+|Traceback"), StopCause.CRASH),
    (re.compile(r"requires (secret )?parameter"), StopCause.INPUT_MISSING),
    (re.compile(r"is ambiguous"), StopCause.TARGET_AMBIGUOUS),
    (re.compile(r"Could not resolve target"), StopCause.TARGET_MISSING),
    (re.compile(r"Identity check failed"), StopCause.IDENTITY_MISMATCH),
    (re.compile(r"Postconditions? failed"), StopCause.SCREEN_CHECK),
)
_CRASH = _PROSE[1][0]
_REFUSING = re.compile(r"refusing|run aborted|HALTED")
_PROSE_VERDICT = re.compile(r"\[[^\]]*\] \w+: (CONFIRMED|REFUTED|INDETERMINATE)")


def to_run(report: raw.Report, path: str, sha256: str, image_hash: Callable[[str], str]) -> Run:
    failed = next((s for s in report.results if not s.ok and not s.exception_handled), None)
    reported = _reported(report, failed, path)
    steps = tuple(_step_result(step, image_hash) for step in report.results)
    started = report.started_at
    calls, repair_calls = report.model_calls, report.self_repair.model_calls
    inputs = [row.params for row in report.loop_iterations] or [report.params]
    return Run(
        key=_key(report, sha256),
        report_sha256=sha256,
        workflow_name=report.workflow_name,
        bundle_digest=report.bundle_content_digest,
        contract=report.workflow_contract_sha256,
        environment_digest=report.observed_environment_digest,
        substrate=terms.SUBSTRATES.get(report.execution_target_kind),
        started_at=started.replace(tzinfo=started.tzinfo or UTC) if started else None,
        reported=reported,
        wrote=_wrote(report, reported),
        denies_write=report.transaction_outcome.upper() in _NO_WRITE,
        stop=None if reported in CLAIMS_SUCCESS else _stop(report, failed),
        effects=tuple(effect for step in steps for effect in step.effects),
        steps=steps,
        inputs=tuple(dict.fromkeys(digest_of(params) for params in inputs if params)),
        model_calls=(repair_calls or None) if calls is None else calls + repair_calls,
        cost=report.est_model_cost_usd,
        latency_s=None if report.total_ms is None else round(report.total_ms / 1000, 3),
        heals=report.heal_count,
        engine_outcome=EngineOutcome.__members__.get(report.execution_outcome.upper()),
        profile=_profile(report),
        production_eligible=report.production_eligible,
    )


def _profile(report: raw.Report) -> Profile | None:
    name = report.execution_profile.upper()
    return Profile.__members__.get(name, Profile.OTHER) if name else None


def _key(report: raw.Report, sha256: str) -> str:
    if report.run_id_sha256:
        return report.run_id_sha256
    if report.governed_authorization_id:
        # One authorisation may cover several runs.
        return digest_of([report.governed_authorization_id, str(report.started_at)])
    return sha256


def _reported(report: raw.Report, failed: raw.StepResult | None, path: str) -> Reported:
    outcome = report.execution_outcome.upper()
    if not outcome:
        return _reported_by_old_engine(report, failed)
    if outcome not in _OUTCOMES:
        raise UnreadableFile(path, "its execution_outcome is not one that the workbench knows")
    envelope = report.outcome_envelope.outcome.upper()
    transaction = report.transaction_outcome.upper()
    if transaction == "SAVED_AWAITING_CHECK":
        return Reported.AWAITING_CHECK
    denies_verified = not report.success or failed is not None or transaction not in ("", outcome)
    if envelope not in ("", outcome) or (outcome == "VERIFIED" and denies_verified):
        raise UnreadableFile(path, "it contradicts itself about the run's outcome")
    return _OUTCOMES[outcome]


def _reported_by_old_engine(report: raw.Report, failed: raw.StepResult | None) -> Reported:
    ending = report.terminal_outcome.lower()
    if ending.startswith(("fail", "cancel")):
        return Reported.FAILURE
    if report.success and ending in ("", "success"):
        return Reported.SUCCESS
    error = failed.error if failed else ""
    if _CRASH.search(error) or (failed and failed.failure_category == "runtime_failure"):
        return Reported.FAILURE
    known_cause = _cause(report, failed) not in (StopCause.OTHER, StopCause.SESSION_LOST)
    if report.halt or known_cause or _REFUSING.search(error):
        return Reported.HALT
    return Reported.FAILURE


def _wrote(report: raw.Report, reported: Reported) -> Wrote:
    if reported in CLAIMS_SUCCESS:
        return Wrote.YES
    transaction = report.transaction_outcome.upper()
    # A loop may stop cleanly on one row after it has saved others.
    if transaction in _MAY_HAVE_WRITTEN or any(map(_tried_to_write, report.results)):
        return Wrote.MAYBE
    if reported is Reported.ROLLED_BACK:
        return Wrote.MAYBE
    return Wrote.NO if transaction in _NO_WRITE else Wrote.UNKNOWN


def _tried_to_write(step: raw.StepResult) -> bool:
    is_write = step.risk == "irreversible" or step.effect_evidence or step.effect_results
    return bool(is_write) and _acted(step)


def _acted(step: raw.StepResult) -> bool:
    if step.skipped:
        return False
    if step.delivery_attempted is not None:
        return step.delivery_attempted
    checked_after = (
        step.postconditions_ok is not None or step.effect_evidence or step.effect_results
    )
    crashed_on_target = step.resolution and _CRASH.search(step.error)
    delivered = step.delivery_receipt or step.actuation
    return bool(step.ok or delivered or checked_after or crashed_on_target)


def _effects(step: raw.StepResult) -> tuple[EffectResult, ...]:
    if step.effect_evidence:
        return tuple(
            EffectResult(
                step_id=step.step_id,
                index=index,
                verdict=_VERDICTS.get(effect.final_verdict.lower(), Verdict.INDETERMINATE),
                strength=terms.TIERS.get(effect.verification_tier),
                conflicting=effect.observed_effect == "conflicting",
            )
            for index, effect in enumerate(step.effect_evidence)
        )
    matches = filter(None, map(_PROSE_VERDICT.match, step.effect_results))
    return tuple(
        EffectResult(step_id=step.step_id, index=index, verdict=_VERDICTS[match[1].lower()])
        for index, match in enumerate(matches)
    )


def _step_result(step: raw.StepResult, image_hash: Callable[[str], str]) -> StepResult:
    rows = [scope.row_index for scope in step.program_scope if scope.row_index is not None]
    return StepResult(
        step_id=step.step_id,
        ok=step.ok,
        skipped=step.skipped,
        acted=_acted(step),
        row=rows[-1] if rows else None,
        identity=_IDENTITY.get(step.identity.status),
        screen_ok=step.postconditions_ok,
        healed=bool(step.heal),
        seconds=None if step.elapsed_ms is None else round(step.elapsed_ms / 1000, 3),
        effects=_effects(step),
        before=image_hash(step.before_png),
        after=image_hash(step.after_png),
    )


def _reason(report: raw.Report, failed: raw.StepResult | None) -> str:
    return (report.halt.reason if report.halt else "") or (failed.error if failed else "")


def _stop(report: raw.Report, failed: raw.StepResult | None) -> Stop:
    params = [report.params, *(row.params for row in report.loop_iterations)]
    typed = [typed_text_in(step.intent) for step in report.results]
    mask = Masker([*typed, *(value for group in params for value in group.values())])
    writes = [step for step in report.results if _tried_to_write(step)]
    fault_planned = bool(report.governed_qualification_fault_driver_id)
    return Stop(
        cause=_cause(report, failed),
        step_id=failed.step_id if failed else (report.halt or raw.Halt()).state_id,
        reason=mask(_reason(report, failed)),
        before_input=not _acted(failed) if failed else None,
        retried_write=any(s.input_retried or s.delivery_uncertainty.retried for s in writes),
        before_fault=fault_planned and not report.qualification_fault_mutations,
    )


def _cause(report: raw.Report, failed: raw.StepResult | None) -> StopCause:
    typed = _typed_cause(failed) if failed else None
    reason = _reason(report, failed)
    in_prose = next((cause for pattern, cause in _PROSE if pattern.search(reason)), None)
    if failed is None and report.terminal_outcome.lower() in ("halt", "escalate"):
        return in_prose or StopCause.BUSINESS_RULE
    return typed or in_prose or StopCause.OTHER


def _typed_cause(step: raw.StepResult) -> StopCause | None:
    verdicts = {effect.verdict for effect in _effects(step)}
    identity = _IDENTITY.get(step.identity.status)
    hints = (
        _REFUSAL_CODES.get(step.safety_refusal_evidence.code),
        _PSEUDO_STEPS.get(step.step_id),
        StopCause.EFFECT_REFUTED if Verdict.REFUTED in verdicts else None,
        StopCause.EFFECT_INDETERMINATE if Verdict.INDETERMINATE in verdicts else None,
        StopCause.IDENTITY_MISMATCH if identity is IdentityVerdict.MISMATCH else None,
        StopCause.SCREEN_CHECK if step.postconditions_ok is False else None,
        StopCause.IDENTITY_UNREADABLE if identity is IdentityVerdict.UNREADABLE else None,
    )
    return next(filter(None, hints), None)
