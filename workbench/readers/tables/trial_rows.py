"""What holds between the rows of a trials table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from workbench.readers.tables.cells import BadCell
from workbench.readers.tables.questions import RowError


def number_trials(
    cases: Sequence[Any], trials: Sequence[Any], taken: Iterable[tuple[Any, Any]] = ()
) -> list[Any]:
    """Give each trial that has no name the first number that its case has not used."""
    if None not in trials:
        return list(trials)
    used = {*taken, *zip(cases, trials, strict=True)}
    last: dict[Any, int] = defaultdict(int)
    numbered = []
    for case, trial in zip(cases, trials, strict=True):
        while trial is None:
            last[case] += 1
            if (case, str(last[case])) not in used:
                trial = str(last[case])
        numbered.append(trial)
    return numbered


def case_conflicts(
    numbers: Sequence[int], cases: Sequence[Any], faults: Sequence[Any], expected: Sequence[Any]
) -> list[RowError]:
    """A case has one fault class and one expected outcome, or its trials could not be judged."""
    errors = []
    for column, values in (("fault_class", faults), ("expected", expected)):
        if len(set(values)) == 1:
            continue
        first: dict[Any, tuple[int, Any]] = {}
        for number, case, value in zip(numbers, cases, values, strict=True):
            if (
                type(case) is BadCell
                or type(value) is BadCell
                or (value is None and values is expected)
            ):
                continue
            row, given = first.setdefault(case, (number, value))
            if given != value:
                cause = f"differs from row {row} of the same case, which has {given or 'none'}"
                errors.append(RowError(number, column, cause, value or "(blank)"))
    return errors
