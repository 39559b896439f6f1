"""Cases that are split by a column of their log."""

from collections.abc import Iterator, Mapping, Sequence

from workbench.model.evidence.split import CaseSplit
from workbench.rules.trials.trial import Trial


def parts_of_runs(splits: Sequence[CaseSplit], case_id: str, column: str) -> dict[str, str]:
    """Give each run's part under one split. Of two entries for a run, the later counts."""
    own = (split for split in splits if (split.case, split.column) == (case_id, column))
    return {run: part for split in own for part, runs in split.parts.items() for run in runs}


def _with_parts(
    trials: Sequence[Trial], splits: Sequence[CaseSplit], case_id: str, column: str
) -> Iterator[tuple[Trial, str]]:
    parts = parts_of_runs(splits, case_id, column)
    for trial in trials:
        if trial.run.case_id == case_id and trial.id in parts:
            yield trial, parts[trial.id]


def apply_splits(
    trials: Sequence[Trial], splits: Sequence[CaseSplit], in_force: Mapping[str, str]
) -> None:
    """Move each trial of a split case into its part. `in_force` has each such case's column."""
    for case_id, column in in_force.items():
        for trial, part in _with_parts(trials, splits, case_id, column):
            trial.case_id, trial.split_from = part, case_id


def joined_parts(
    trials: Sequence[Trial], splits: Sequence[CaseSplit], in_force: Mapping[str, str]
) -> Iterator[tuple[str, list[Trial]]]:
    """Give each part of each split that was undone, with those of the trials that it had."""
    for case_id, column in dict.fromkeys((split.case, split.column) for split in splits):
        if in_force.get(case_id) != column:
            parts: dict[str, list[Trial]] = {}
            for trial, part in _with_parts(trials, splits, case_id, column):
                parts.setdefault(part, []).append(trial)
            yield from parts.items()
