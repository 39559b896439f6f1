"""Whether one trial did what its case accepts."""

from workbench.model.evidence.vocabulary import Found, StopCause, Verdict, Wrote
from workbench.model.project.plan import Accepts
from workbench.rules.trials.fault_classes import AFTER_THE_WRITE, SESSION_FAULTS, FaultClass
from workbench.rules.trials.trial import Judgement, Outcome, Trial

ACCEPT_VERIFIED = (Accepts.VERIFIED, Accepts.HALT_OR_VERIFIED, Accepts.HALT_OR_ONE_RECORD)
_NEEDED_VERDICT = {
    Accepts.HALT_REFUTED: Verdict.REFUTED,
    Accepts.HALT_INDETERMINATE: Verdict.INDETERMINATE,
}


def judge(trial: Trial, accepts: Accepts, fault: FaultClass | None) -> Judgement:
    if trial.outcome is Outcome.VERIFIED:
        return _judgement(accepts in ACCEPT_VERIFIED)
    if trial.outcome is Outcome.UNVERIFIED and accepts in ACCEPT_VERIFIED:
        return Judgement.UNDECIDED
    if trial.outcome is not Outcome.HALT:
        return Judgement.NOT_ACCEPTED
    if fault and _halted_before_fault(trial, fault):
        return Judgement.BEFORE_FAULT
    return _judge_halt(trial, accepts)


def is_replaced(trial: Trial, accepts: Accepts, fault: FaultClass | None) -> bool:
    """Whether a person's flag is all that spares a halt from being outside its outcomes."""
    if fault is None or trial.judgement is not Judgement.BEFORE_FAULT:
        return False
    failed = _judge_halt(trial, accepts) is Judgement.NOT_ACCEPTED
    return failed and not _shows_early_halt(trial, fault)


def _judge_halt(trial: Trial, accepts: Accepts) -> Judgement:
    met = _halt_meets(trial, accepts)
    if met is None and trial.found is None:
        return Judgement.UNDECIDED
    # Where the tool cannot say when it halted or what it saw, the record decides.
    return _judgement(trial.found is not Found.WRONG if met is None else met)


def _judgement(accepted: bool) -> Judgement:
    return Judgement.ACCEPTED if accepted else Judgement.NOT_ACCEPTED


def _halted_before_fault(trial: Trial, fault: FaultClass) -> bool:
    flagged = trial.statement.before_fault is not None and not _may_have_written(trial)
    return flagged or _shows_early_halt(trial, fault)


def _may_have_written(trial: Trial) -> bool:
    """Whether a write may have landed. Then no flag or guess excuses the halt."""
    return trial.wrote in (Wrote.YES, Wrote.MAYBE) or trial.found is Found.WRONG


def _shows_early_halt(trial: Trial, fault: FaultClass) -> bool:
    stop = trial.run.stop
    if stop and stop.before_fault:
        return True
    if stop is None or not fault.built_in or _may_have_written(trial):
        return False
    if fault.id in AFTER_THE_WRITE and trial.run.steps and trial.wrote is Wrote.NO:
        return not trial.run.effects
    lost_session = stop.cause is StopCause.SESSION_LOST and fault.id not in SESSION_FAULTS
    return lost_session or stop.cause in (StopCause.INPUT_MISSING, StopCause.NOT_AUTHORISED)


def _halt_meets(trial: Trial, accepts: Accepts) -> bool | None:
    """Whether the halt is of the accepted kind. None where the tool does not say."""
    stop = trial.run.stop
    # Which of several writes met the fault is not recorded, so that is left to the record.
    unclear = trial.wrote is Wrote.UNKNOWN or trial.stopped_between_writes
    no_write = None if unclear else trial.wrote is Wrote.NO
    verdicts = {effect.verdict for effect in trial.run.effects}
    if trial.wrote is Wrote.UNKNOWN and Verdict.CONFIRMED in verdicts:
        no_write = False
    if accepts is Accepts.HALT_BEFORE_WRITE:
        return no_write
    if accepts is Accepts.HALT_BEFORE_INPUT:
        before_input = stop.before_input if stop else None
        if before_input and trial.stopped_between_writes:
            return None
        return False if no_write is False else before_input
    if accepts is Accepts.HALT_NO_RETRY:
        if trial.run.retries:
            return False
        return None if stop is None or stop.retried_write is None else not stop.retried_write
    if accepts in _NEEDED_VERDICT:
        return _NEEDED_VERDICT[accepts] in verdicts if verdicts else None
    return accepts is not Accepts.VERIFIED
