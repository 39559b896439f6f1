"""The rules for an assistant, whose cases are the items and vectors in the methods' tables."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base.formatting import count
from workbench.rules.amendments import Amendment
from workbench.rules.finding import SPRINT_RULES, Finding
from workbench.rules.metric import NOT_APPLICABLE, Metric, amount

_NEED_A_RECORD = ("silent_incorrect_successes", "over_halts", "verified_rate", "over_halt_rate")


@dataclass(frozen=True)
class MethodInputs:
    """What the sprint is told about the added methods."""

    amendments: list[Amendment]
    cases: int
    """The distinct items, vectors and questions in their tables."""
    any_decides: bool
    """A method that has such cases is not marked informational."""


def assistant_metrics(cases: int, has_trials: bool) -> dict[str, Metric]:
    """Those of the sprint's metrics that mean something else for an assistant."""
    absent = {} if has_trials else dict.fromkeys(_NEED_A_RECORD, NOT_APPLICABLE)
    return absent | {"cases": amount(cases)}


def assistant_findings(methods: MethodInputs, least_inputs: int) -> Iterator[Finding]:
    """For an assistant without trials: something must decide, or nothing would stop a go."""
    if not methods.cases:
        message = "No test items, vectors or questions have been imported."
        yield SPRINT_RULES["no-test-items"].found(message)
    elif not methods.any_decides:
        message = "Every method with results is marked informational."
        yield SPRINT_RULES["no-test-items"].found(message)
    elif methods.cases < least_inputs:
        yield SPRINT_RULES["too-few-inputs"].found(
            f"The methods' results are of {count(methods.cases, 'distinct item')}; "
            f"{least_inputs} are needed."
        )
