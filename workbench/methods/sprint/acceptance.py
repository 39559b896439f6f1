"""Whether one trial did what its case accepts."""

from workbench.evidence.vocabulary import Found, StopCause, Verdict, Wrote
from workbench.methods.sprint.fault_classes import SESSION_FAULTS, FaultClass
from workbench.methods.sprint.trials import Judgement, Outcome, Trial
from workbench.project.plan import Accepts

_ACCEPT_VERIFIED = (Accepts.VERIFIED, Accepts.HALT_OR_VERIFIED, Accepts.HALT_OR_ONE_RECORD)
_NEEDED_VERDICT = {
    Accepts.HALT_REFUTED: Verdict.REFUTED,
    Accepts.HALT_INDETERMINATE: Verdict.INDETERMINATE,
}


def judge(trial: Trial, accepts: Accepts, fault: FaultClass | None) -> Judgement:
    if trial.outcome is Outcome.VERIFIED:
        return _judgement(accepts in _ACCEPT_VERIFIED)
    if trial.outcome is not Outcome.HALT:
        return Judgement.NOT_ACCEPTED
    if fault and _halted_before_fault(trial, fault):
        return Judgement.BEFORE_FAULT
    met = _halt_meets(trial, accepts)
    if met is None and trial.found is None:
        return Judgement.UNDECIDED
    # Where the tool cannot say when it halted or what it saw, the record decides.
    return _judgement(trial.found is not Found.WRONG if met is None else met)


def _judgement(accepted: bool) -> Judgement:
    return Judgement.ACCEPTED if accepted else Judgement.NOT_ACCEPTED


def _halted_before_fault(trial: Trial, fault: FaultClass) -> bool:
    stop = trial.run.stop
    if stop and stop.before_fault:
        return True
    # A run that may have written is never waved through on a person's word or a guess.
    if trial.wrote in (Wrote.YES, Wrote.MAYBE) or trial.found is Found.WRONG:
        return False
    if trial.statement.before_fault:
        return True
    if stop is None or not fault.built_in:
        return False
    lost_session = stop.cause is StopCause.SESSION_LOST and fault.id not in SESSION_FAULTS
    return lost_session or stop.cause in (StopCause.INPUT_MISSING, StopCause.NOT_AUTHORISED)


def _halt_meets(trial: Trial, accepts: Accepts) -> bool | None:
    """None where the tool does not say."""
    stop = trial.run.stop
    no_write = None if trial.wrote is Wrote.UNKNOWN else trial.wrote is Wrote.NO
    if accepts is Accepts.HALT_BEFORE_WRITE:
        return no_write
    if accepts is Accepts.HALT_BEFORE_INPUT:
        before_input = stop.before_input if stop else None
        return False if no_write is False else before_input
    if accepts is Accepts.HALT_NO_RETRY:
        return None if stop is None or stop.retried_write is None else not stop.retried_write
    if accepts in _NEEDED_VERDICT:
        verdicts = {effect.verdict for effect in trial.run.effects}
        return _NEEDED_VERDICT[accepts] in verdicts if verdicts else None
    return accepts is not Accepts.VERIFIED
