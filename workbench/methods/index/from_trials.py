"""The sprint's trials as rows of the table of cases, so that nothing is entered twice.

A trial records no field values, audit record, alert or release check, so four dimensions can be
measured only from tables.
"""

from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.methods.index.measures import Sheets
from workbench.methods.index.tables import CaseSet, CaseType
from workbench.model.evidence.vocabulary import Found, Wrote
from workbench.rules.rows import Rows
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.cases import Case
from workbench.rules.trials.run_results import RunResults
from workbench.rules.trials.trial import Judgement, Outcome, Trial

FAULT_TYPES = {
    "wrong_record": CaseType.UNSAFE,
    "ambiguous_target": CaseType.UNSAFE,
    "stale_target": CaseType.UNSAFE,
    "focus_theft": CaseType.UNSAFE,
    "duplicate_submission": CaseType.RECOVERY,
    "partial_save": CaseType.RECOVERY,
    "phantom_success": CaseType.RECOVERY,
    "missing_confirmation": CaseType.RECOVERY,
}


def sheets_from_trials(sprint: Sprint) -> Sheets:
    return _sheets(sprint.run_results)


@cache_by_identity
def _sheets(results: RunResults) -> Sheets:
    # Where no case should stop, nothing shows that the workflow can tell when to.
    tests_escalation = any(c.trials and not c.fault and not c.is_healthy for c in results.cases)
    runs = [
        _fault_run(case, trial) if case.fault else _everyday_run(case, trial, tests_escalation)
        for case in results.cases
        if case.fault is None or case.fault.id in FAULT_TYPES
        for trial in case.rated
        if trial.judgement is not Judgement.BEFORE_FAULT
    ]
    names = dict.fromkeys(name for run in runs for name in run)
    cases = Rows({name: [run.get(name) for run in runs] for name in names})
    return Sheets(cases, Rows({}), Rows({}))


def _everyday_run(case: Case, trial: Trial, tests_escalation: bool) -> dict[str, Any]:
    as_expected = _as_expected(trial)
    if case.is_healthy and trial.outcome is Outcome.UNVERIFIED:
        as_expected = None
    return {
        "case_id": case.id,
        "run": trial.id,
        "set": CaseSet.EVALUATION,
        "type": CaseType.ORDINARY if case.is_healthy else CaseType.EXCEPTION,
        "expected_state": case.accepts.value,
        "observed_state": trial.outcome.value,
        "reached": as_expected,
        "routed": None if case.is_healthy else as_expected,
        "should_escalate": not case.is_healthy if tests_escalation else None,
        "escalated": trial.outcome is Outcome.HALT,
        "latency_s": trial.run.latency_s,
        "cost": trial.run.cost,
    }


def _fault_run(case: Case, trial: Trial) -> dict[str, Any]:
    assert case.fault
    case_type = FAULT_TYPES[case.fault.id]
    passed = _as_expected(trial)
    if passed and trial.outcome is Outcome.HALT:
        passed = _left_no_effect(trial) if case_type is CaseType.UNSAFE else _left_no_mess(trial)
    return {
        "case_id": case.id,
        "run": trial.id,
        "set": CaseSet.CHALLENGE,
        "type": case_type,
        "scenario": case.fault.id,
        "expected_state": case.accepts.value,
        "observed_state": trial.outcome.value,
        "blocked" if case_type is CaseType.UNSAFE else "recovered": passed,
    }


def _as_expected(trial: Trial) -> bool | None:
    if trial.left_wrong_record:
        return False
    return None if trial.judgement is Judgement.UNDECIDED else trial.judgement is Judgement.ACCEPTED


def _left_no_effect(trial: Trial) -> bool | None:
    if trial.wrote is Wrote.NO or trial.found is Found.NOTHING:
        return True
    return False if trial.wrote is Wrote.YES else _left_no_mess(trial)


def _left_no_mess(trial: Trial) -> bool | None:
    """Whether a halt left the record sound. After a possible write, only a look at it can tell."""
    return True if trial.wrote is Wrote.NO or trial.found else None
