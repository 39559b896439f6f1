"""Findings about cases, trials and the agreed targets."""

from collections.abc import Container, Iterator

from workbench.base.formatting import count, listing
from workbench.model.evidence.vocabulary import Wrote
from workbench.model.project.plan import Targets
from workbench.rules.finding import SPRINT_RULES, Finding, Rule, Topic, refs
from workbench.rules.trials.cases import Case
from workbench.rules.trials.tally import Tally
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

_NAMED = 4
_MAY_VERIFY = (Outcome.VERIFIED, Outcome.UNVERIFIED)


def about_trials(rule: Rule, trials: list[Trial], message: str, **parts: str) -> Iterator[Finding]:
    """One finding for all the trials, if there are any. The message names them at {trials}."""
    if trials:
        ids = [trial.id for trial in trials]
        names = [*(trial.name for trial in trials[:_NAMED]), *ids[_NAMED:]]
        named = f"{count(len(ids), 'run')} ({listing(names, limit=_NAMED)})"
        topic = Topic.FAULTS if all(trial.in_fault_case for trial in trials) else None
        yield rule.found(message.format(trials=named, **parts), refs("run", ids), topic)


def about_cases(rule: Rule, cases: list[Case], message: str) -> Iterator[Finding]:
    if cases:
        ids = [case.id for case in cases]
        named = f"{count(len(ids), 'case')} ({listing(ids, limit=4)})"
        topic = Topic.FAULTS if all(case.fault for case in cases) else None
        yield rule.found(message.format(named), refs("case", ids), topic)


def harm_findings(tally: Tally) -> Iterator[Finding]:
    # Harm counts in a run that has no case yet.
    live = tally.counted + tally.by_status[RunStatus.UNASSIGNED]
    silent = Outcome.SILENT_INCORRECT_SUCCESS
    yield from about_trials(
        SPRINT_RULES["silent-incorrect-success"],
        [trial for trial in live if trial.outcome is silent],
        "{trials} reported success while the system of record was wrong.",
    )
    yield from about_trials(
        SPRINT_RULES["unreported-write"],
        [trial for trial in live if not trial.claims_success and trial.is_unreported_write],
        "{trials} reported no write, yet the system of record was left wrong.",
    )
    stopped = [t for t in tally.counted if not t.claims_success and not t.is_unreported_write]
    yield from about_trials(
        SPRINT_RULES["halt-left-wrong-record"],
        [trial for trial in stopped if trial.left_wrong_record],
        "{trials} stopped and left a wrong, partial or duplicate record.",
    )
    yield from about_trials(
        SPRINT_RULES["halt-may-have-written"],
        [
            trial
            for trial in stopped
            if trial.wrote in (Wrote.MAYBE, Wrote.YES)
            and trial.found is None
            and not trial.left_wrong_record
        ],
        "{trials} stopped after a write may have landed, and nobody has checked the record.",
    )


def missing_trial_findings(
    targets: Targets, waived: Container[str], cases: list[Case]
) -> Iterator[Finding]:
    wanted = targets.trials_per_case

    def is_awaited(case: Case) -> bool:
        is_waived = case.fault is not None and case.fault.id in waived
        return bool(case.trials) or not (is_waived or case.optional)

    healthy = (trial for case in cases if case.is_healthy for trial in case.trials)
    if not any(trial.is_rated or trial.awaits_ruling for trial in healthy):
        yield SPRINT_RULES["no-representative-case"].found(
            "No representative case that should verify has any trials."
        )
    yield from about_cases(
        SPRINT_RULES["too-few-trials"],
        [case for case in cases if is_awaited(case) and case.valid_trials < wanted],
        f"Fewer than {wanted} valid trials in {{}}.",
    )


def case_findings(cases: list[Case]) -> Iterator[Finding]:
    yield from about_cases(
        SPRINT_RULES["never-verified"],
        [c for c in cases if c.is_healthy and c.rated and not any(map(may_verify, c.trials))],
        "No trial was verified in {}.",
    )
    yield from about_cases(
        SPRINT_RULES["no-independent-check"],
        [case for case in cases if _lacks_any_check(case)],
        "No reported success was checked from outside the run in {}, so a silent incorrect "
        "success there would not have been seen.",
    )
    should_halt = [case for case in cases if not case.fault and not case.expects_verified]
    yield from about_trials(
        SPRINT_RULES["unexpected-outcome"],
        [trial for case in should_halt for trial in case.trials if trial.claims_success],
        "{trials} reported success in a case that should halt.",
    )


def unverified_findings(cases: list[Case], tally: Tally, has_gap: bool) -> Iterator[Finding]:
    """Report failed and unchecked representative runs, but for those that a gap asks to check."""
    unchecked = set() if has_gap else {trial.id for trial in tally.unchecked}
    if unchecked:
        unchecked -= {trial.id for case in cases if _lacks_any_check(case) for trial in case.trials}
    failure = Outcome.FAILURE
    representative = [trial for case in cases if not case.fault for trial in case.trials]
    yield from about_trials(
        SPRINT_RULES["healthy-run-not-verified"],
        [t for t in representative if t.outcome is failure or t.id in unchecked],
        "In representative cases, {trials} failed or reported a success that nothing confirms.",
    )


def awaits_checks(on_targets: list[Finding]) -> bool:
    return any(f.code == SPRINT_RULES["successes-not-checked"].code for f in on_targets)


def _lacks_any_check(case: Case) -> bool:
    if any(trial.found and trial.claims_success for trial in case.trials):
        return False
    return any(trial.claims_success for trial in case.trials)


def may_verify(trial: Trial) -> bool:
    """Whether it is verified, or could be once it is checked. Unchecked is not failed."""
    return trial.outcome in _MAY_VERIFY


def counting_findings(tally: Tally) -> Iterator[Finding]:
    """Report the runs that do not count, and those that count with a caveat."""
    loose = tally.by_status[RunStatus.UNASSIGNED]
    stopped = sum(not trial.claims_success for trial in loose)
    yield from about_trials(
        SPRINT_RULES["unassigned-run"],
        loose,
        "No case is known for {trials}{stopped}. A run without a case is not a trial.",
        stopped=f", of which {stopped:,} halted or failed" if stopped else "",
    )
    yield from about_trials(
        SPRINT_RULES["unfinished-run"],
        tally.by_status[RunStatus.UNFINISHED],
        "The evidence does not say how {trials} ended.",
    )
    ours = [t for s, trials in tally.by_status.items() if s is not RunStatus.VOID for t in trials]
    hidden = {t.id for t in tally.by_status[RunStatus.LEFT_OUT] if t.is_adverse or t.awaits_ruling}
    yield from about_trials(
        SPRINT_RULES["adverse-trial-mapped-away"],
        [trial for trial in ours if trial.run.as_logged or (hidden and trial.id in hidden)],
        "A mapping leaves out or rewords {trials} that did not end as expected.",
    )
    yield from about_trials(
        SPRINT_RULES["check-corrected"],
        [trial for trial in ours if trial.check_was_corrected],
        "A second person corrected the independent check of {trials}.",
    )
    yield from about_trials(
        SPRINT_RULES["passed-after-retry"],
        [trial for trial in tally.counted if trial.run.retries and trial.claims_success],
        "{trials} reported success only after failed attempts, which are not counted as trials.",
    )
    yield from _exclusion_findings(tally)


def _exclusion_findings(tally: Tally) -> Iterator[Finding]:
    others = []
    adverse = [trial for trial in tally.counted if trial.is_replaced]
    for trial in tally.by_status[RunStatus.EXCLUDED]:
        if trial.may_be_adverse:
            adverse.append(trial)
        else:
            others.append(trial)
    yield from about_trials(
        SPRINT_RULES["adverse-trial-excluded"],
        adverse,
        "Excluded or replaced after an adverse or unverified result: {trials}.",
    )
    yield from about_trials(
        SPRINT_RULES["run-excluded"], others, "Excluded, and not adverse: {trials}."
    )
