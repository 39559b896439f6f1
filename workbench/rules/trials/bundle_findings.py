"""Findings about which bundle each run is evidence for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from workbench.base.formatting import count, listing
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import Expected
from workbench.model.facts import Facts
from workbench.rules.finding import ROUND_RULES, SPRINT_RULES, Finding
from workbench.rules.sprint.binding import Binding, Link
from workbench.rules.trials.findings import about_trials
from workbench.rules.trials.reread_times import EarlierTimes, seconds_of
from workbench.rules.trials.tally import Tally
from workbench.rules.trials.trial import Outcome, RunStatus, Trial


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
        *_as_in_earlier_rounds(facts, tally),
        *_as_on_other_bundles(binding, tally),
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
    earlier = (t for t in tally.by_status[RunStatus.VOID] if binding.is_of_another(t.run))
    failed = {trial.whole_case for trial in earlier if _has_failed(trial)} - {""}
    if not (failed and tally.counted):
        return
    if dropped := sorted(failed - {trial.whole_case for trial in tally.counted}):
        yield ROUND_RULES["failing-case-dropped"].found(
            f"{count(len(dropped), 'case')} ({listing(dropped)}) failed on another bundle, and "
            "this one has no trial of that."
        )


def _has_failed(void: Trial) -> bool:
    """It has no case, so only its own labels can say that a halt was expected."""
    run = void.run
    if void.outcome is Outcome.HALT and not (run.fault_class or run.declined):
        return run.expected is not Expected.HALT or void.left_wrong_record
    grave = (Outcome.SILENT_INCORRECT_SUCCESS, Outcome.FAILURE)
    return void.outcome in grave or void.left_wrong_record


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


def _as_in_earlier_rounds(facts: Facts, tally: Tally) -> Iterator[Trial]:
    if (earlier := facts.history.earlier) and earlier.last_starts:
        yield from _rows_seen_before(tally.counted, earlier.last_starts, least_unchanged=1)


def _as_on_other_bundles(binding: Binding, tally: Tally) -> Iterator[Trial]:
    if not (binding.others and tally.counted):
        return
    newest = max(map(_number, tally.counted))
    earlier = [
        trial
        for trial in tally.by_status[RunStatus.VOID]
        if trial.run.started_at and _number(trial) < newest and binding.is_of_another(trial.run)
    ]
    if earlier:
        first = min(map(_number, earlier))
        later = (trial for trial in tally.counted if _number(trial) > first)
        starts = filter(None, (trial.run.started_at for trial in earlier))
        # Two bundles may be tried on one day, and a log may give no more than the day.
        yield from _rows_seen_before(later, starts, least_unchanged=3)


def _rows_seen_before(
    trials: Iterable[Trial], starts: Iterable[datetime], least_unchanged: int
) -> Iterator[Trial]:
    """Find rows with earlier runs' starts, or that have lost theirs, whatever bundle they name."""
    earlier = EarlierTimes(map(seconds_of, starts))
    tables = defaultdict[str, list[tuple[int, Trial]]](list)
    for trial in (trial for trial in trials if trial.run.is_table_row):
        if trial.run.started_at is None:
            yield trial
        else:
            # The key of a run from a table starts as that table's digest does.
            table = trial.run.key.rpartition(":")[0]
            tables[table].append((seconds_of(trial.run.started_at), trial))
    # Fresh tables must not outweigh an old one, and an old one may come back in small parts.
    groups = list(tables.values())
    if len(groups) > 1:
        groups.append([row for rows in groups for row in rows])
    for rows in groups:
        times = {at for at, _ in rows}
        unchanged = earlier.unchanged(times)
        seen = unchanged if len(unchanged) >= least_unchanged else earlier.reread(times)
        yield from (trial for at, trial in rows if at in seen)
