"""The account of executions: each is a counted trial, or is listed under one reason why not."""

from collections import Counter
from collections.abc import Mapping

from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.vocabulary import NotCounted
from workbench.rules.trials.trial import RunStatus, Trial

_REASON_OF_STATUS = {
    RunStatus.UNASSIGNED: NotCounted.UNASSIGNED,
    RunStatus.VOID: NotCounted.VOID,
    RunStatus.EXCLUDED: NotCounted.EXCLUDED,
    RunStatus.REPLACED: NotCounted.REPLACED,
    RunStatus.LEFT_OUT: NotCounted.LEFT_OUT,
    RunStatus.UNFINISHED: NotCounted.UNFINISHED,
    RunStatus.COPIED: NotCounted.COPIED,
}


def not_counted(
    evidence: Evidence, by_status: Mapping[RunStatus, list[Trial]]
) -> Counter[NotCounted]:
    """Count the executions that are no trials, by their reason."""
    totals = Counter({reason: len(by_status[s]) for s, reason in _REASON_OF_STATUS.items()})
    totals[NotCounted.RETRIED] = sum(run.retries for run in evidence.runs)
    totals[NotCounted.RETRIED] -= _withdrawn_as_retries(evidence)
    totals[NotCounted.REPLACED] += _dropped_retries(evidence)
    replaced = {table.replaces for table in evidence.tables}
    for table in evidence.tables:
        if table.id not in replaced:
            totals.update(table.not_counted)
    # A later reading of a file takes its rows off the count of an earlier one, even if replaced.
    totals[NotCounted.LEFT_OUT] = max(0, totals[NotCounted.LEFT_OUT])
    return totals


def _dropped_retries(evidence: Evidence) -> int:
    """Count the retries that a corrected table no longer gives, unless it made rows of them."""
    rows = {table.id: table.counted for table in evidence.tables}
    grown = {t.id for t in evidence.tables if t.counted > rows.get(t.replaces, t.counted)}
    most: dict[str, int] = {}
    for entry in evidence.replaced:
        if entry.earlier.retries and entry.table not in grown:
            most[entry.earlier.id] = max(entry.earlier.retries, most.get(entry.earlier.id, 0))
    if not most:
        return 0
    return sum(max(0, most.get(run.id, 0) - run.retries) for run in evidence.runs)


def _withdrawn_as_retries(evidence: Evidence) -> int:
    """Count the runs that a corrected table withdrew and gave as another run's retries."""
    if not evidence.replaced:
        return 0
    retries = {run.id: run.retries for run in evidence.runs}
    withdrawn, gained = Counter[str](), Counter[str]()
    for entry in evidence.replaced:
        if entry.withdrawn:
            withdrawn[entry.table] += 1
        else:
            gained[entry.table] += max(0, retries[entry.earlier.id] - entry.earlier.retries)
    return (withdrawn & gained).total()
