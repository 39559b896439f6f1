"""Findings about which bundle each run is evidence for."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from workbench.base.formatting import count, listing
from workbench.model.evidence.run import Run
from workbench.model.facts import Facts
from workbench.rules.finding import ROUND_RULES, SPRINT_RULES, Finding
from workbench.rules.sprint.binding import Binding, Link
from workbench.rules.trials.findings import about_trials
from workbench.rules.trials.tally import Tally
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

_ZONE_SHIFTS = [timedelta(minutes=15 * quarters) for quarters in range(-56, 57)]
_LEAST_TELLING = 3


def binding_findings(facts: Facts, binding: Binding, tally: Tally) -> Iterator[Finding]:
    void = tally.by_status[RunStatus.VOID]
    yield from about_trials(
        SPRINT_RULES["void-run"],
        void,
        "Not counted, as evidence for another bundle or environment: {trials}, {adverse} adverse.",
        adverse=f"{sum(trial.is_adverse for trial in void):,}",
    )
    if binding.chosen is None:
        return
    yield from _stray_findings(binding, void)
    yield from _dropped_cases(binding, tally)
    yield from about_trials(
        SPRINT_RULES["evidence-not-counted"],
        _adverse_between(binding, tally),
        "{trials} did not end well, and came in after this bundle's first trial. Only the "
        "bundle that was chosen at the time makes them evidence for another.",
    )
    yield from about_trials(
        SPRINT_RULES["bound-by-statement"],
        [trial for trial in tally.counted if trial.link is Link.STATEMENT],
        "Only the consultant's statement ties {trials} to this bundle.",
    )
    doubtful = (
        *_after_bundle(binding, tally),
        *_moved_from_another_bundle(facts, binding, tally),
        *_after_round(facts, tally),
        *_started_as_in_last_round(facts, tally),
    )
    yield from about_trials(
        SPRINT_RULES["runs-may-predate-bundle"],
        list({trial.id: trial for trial in doubtful}.values()),
        "Nothing shows that {trials} started after the last run of an earlier bundle or round, "
        "so they may be results of that one.",
    )
    yield from about_trials(
        SPRINT_RULES["other-environment"],
        [trial for trial in tally.counted if binding.chosen.is_elsewhere(trial.run)],
        "{trials} ran this bundle in an environment other than the one that it names.",
    )


def _stray_findings(binding: Binding, void: list[Trial]) -> Iterator[Finding]:
    """Find adverse runs that belong to no imported bundle. A mistyped digest must not hide one."""
    adverse = (trial for trial in void if trial.is_adverse or trial.awaits_ruling)
    strays = [trial for trial in adverse if not binding.is_of_another(trial.run)]
    yield from about_trials(
        SPRINT_RULES["adverse-run-of-unknown-bundle"],
        [trial for trial in strays if not trial.statement.exclusion],
        "{trials} did not end well, and named a bundle or environment that nobody imported.",
    )
    yield from about_trials(
        SPRINT_RULES["unknown-bundle-explained"],
        [trial for trial in strays if trial.statement.exclusion],
        "Left out on a person's word that they are of another bundle: {trials}, all adverse.",
    )


def _dropped_cases(binding: Binding, tally: Tally) -> Iterator[Finding]:
    """Find the cases that failed on another bundle, and that this one has not run."""
    grave = (Outcome.SILENT_INCORRECT_SUCCESS, Outcome.FAILURE)
    failed = {
        trial.whole_case
        for trial in tally.by_status[RunStatus.VOID]
        if (trial.outcome in grave or trial.left_wrong_record) and binding.is_of_another(trial.run)
    } - {""}
    if not (failed and tally.counted):
        return
    if dropped := sorted(failed - {trial.whole_case for trial in tally.counted}):
        yield ROUND_RULES["failing-case-dropped"].found(
            f"{count(len(dropped), 'case')} ({listing(dropped)}) failed on another bundle, and "
            "this one has no trial of that."
        )


def _adverse_between(binding: Binding, tally: Tally) -> list[Trial]:
    """Find runs that name no bundle, and came in while another was chosen for a time."""
    if not (binding.homes and binding.chosen and tally.counted):
        return []
    first = min(map(_number, tally.counted))
    starts = [trial.run.started_at for trial in tally.counted]
    began = min(filter(None, starts)) if all(starts) else None
    return [
        trial
        for trial in tally.by_status[RunStatus.VOID]
        if (trial.is_adverse or trial.awaits_ruling)
        and _number(trial) > first
        and not (began and trial.run.started_at and trial.run.started_at < began)
        and not any(b.link(trial.run) not in (Link.STATEMENT, Link.NONE) for b in binding.others)
        and binding.chosen.link(trial.run) is Link.STATEMENT
    ]


def latest(times: Iterable[datetime | None]) -> datetime | None:
    """Give the latest of the times, or None unless every one is known."""
    every = list(times)
    return max(filter(None, every)) if every and all(every) else None


def _is_after(last: datetime | None, run: Run) -> bool:
    return bool(last and run.started_at and run.started_at > last)


def _not_after(last: datetime | None, trials: Iterable[Trial]) -> list[Trial]:
    return [trial for trial in trials if not _is_after(last, trial.run)]


def _after_bundle(binding: Binding, tally: Tally) -> list[Trial]:
    """Find the runs that are bound by statement, where another bundle had runs before them."""
    stated = [trial for trial in tally.counted if trial.link is Link.STATEMENT]
    if not (stated and binding.others):
        return []
    newest = max(map(_number, stated))
    earlier = [
        trial.run
        for trial in tally.by_status[RunStatus.VOID]
        if _number(trial) < newest and binding.is_of_another(trial.run)
    ]
    return _not_after(latest(run.started_at for run in earlier), stated) if earlier else []


def _moved_from_another_bundle(facts: Facts, binding: Binding, tally: Tally) -> list[Trial]:
    """Find the runs that came in for another bundle, and that a person then gave to this one.

    A digest that a corrected file brings is no more than such a statement.
    """
    if not binding.others:
        return []
    versions = (entry.earlier for entry in reversed(facts.evidence.replaced))
    corrected = {run.id: run for run in versions if binding.is_of_another(run)}
    moved = [
        trial
        for trial in tally.counted
        if trial.id in corrected or (trial.link is Link.STATEMENT and trial.statement.bundle)
    ]
    left = (*tally.by_status[RunStatus.VOID], *tally.by_status[RunStatus.REPLACED])
    last = latest(trial.run.started_at for trial in left if binding.is_of_another(trial.run))
    # Nor does a later start time that a corrected file gives it show anything.
    return [trial for trial in moved if not _is_after(last, corrected.get(trial.id, trial.run))]


def _number(trial: Trial) -> tuple[int, str]:
    """Runs are numbered in the order of their import."""
    return len(trial.id), trial.id


def _after_round(facts: Facts, tally: Tally) -> list[Trial]:
    """Likewise after an earlier round. A row that names that round's bundle proves no more."""
    earlier = facts.history.earlier
    if earlier is None:
        return []
    # The runs may be those of a round before the last, which itself had none.
    had_runs = earlier.runs or earlier.tables or earlier.last_run or earlier.harms
    if not (had_runs or any(case.trials for case in earlier.outline.cases)):
        return []
    subject = earlier.outline.subject
    same_bundle = (subject.contract, subject.digest)
    stated = (
        trial
        for trial in tally.counted
        if trial.link is Link.STATEMENT
        or (trial.run.is_table_row and trial.run.bundle_digest in same_bundle)
    )
    return _not_after(earlier.last_run or earlier.outline.signed_at, stated)


def _started_as_in_last_round(facts: Facts, tally: Tally) -> list[Trial]:
    """Find rows with the last round's start times, whatever bundle or time zone they now give."""
    earlier = facts.history.earlier
    if earlier is None or not earlier.last_starts:
        return []
    rows = [trial for trial in tally.counted if trial.run.is_table_row]
    starts = {trial.run.started_at for trial in rows}
    for shift in _ZONE_SHIFTS:
        same = starts.intersection(start + shift for start in earlier.last_starts)
        # A robot on a schedule starts at the same minute of each hour.
        is_telling = not shift or len({start.second for start in same if start}) >= _LEAST_TELLING
        if is_telling and 2 * len(same) > min(len(starts), len(earlier.last_starts)):
            return [trial for trial in rows if trial.run.started_at in same]
    return []
