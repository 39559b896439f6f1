"""What is agreed before trials: targets, coverage policy and the acceptance matrix."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, Descriptive, Generated, Name, Record
from workbench.model.evidence.split import ColumnName
from workbench.model.project.field_types import Fraction, Ruling


class Targets(Record):
    trials_per_case: int = Field(default=3, ge=3, le=1000)
    distinct_inputs: int = Field(default=3, ge=1, le=100_000)
    verified_rate: Fraction = 0.9
    over_halt_rate: Fraction = 0.02
    model_calls_agreed: bool = False
    """The customer accepts model calls on healthy runs."""


class Needs(Record):
    """What policy asks of a step in one risk class."""

    effect: bool
    identity: bool
    above_screen: bool
    idempotency: bool = False


class Policy(Record):
    state_changing: Needs = Needs(effect=True, identity=False, above_screen=False)
    consequential: Needs = Needs(effect=True, identity=True, above_screen=True)
    irreversible: Needs = Needs(effect=True, identity=True, above_screen=True)


class Accepts(Labelled):
    """The outcomes that a fault class accepts."""

    HALT = "halt"
    HALT_BEFORE_WRITE = "halt-before-write", "Halt before the write"
    HALT_BEFORE_INPUT = "halt-before-input", "Halt before input"
    HALT_REFUTED = "halt-refuted", "Halt, effect refuted"
    HALT_INDETERMINATE = "halt-indeterminate", "Halt, effect indeterminate"
    HALT_NO_RETRY = "halt-no-retry", "Halt, no blind retry"
    HALT_OR_ONE_RECORD = "halt-or-one-record", "Halt, or one record left"
    HALT_OR_VERIFIED = "halt-or-verified", "Halt or verified"
    VERIFIED = "verified"


class FaultPlan(Record):
    """A change to a built-in fault class, or a class of the project's own."""

    required: bool | None = None
    """None keeps the default for the substrate."""
    accepts: Accepts | None = None
    """For the project's own classes only."""
    description: Authored = ""


def _checked_size(text: str) -> str:
    size = "".join(text.split())
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?%?", size):
        raise ValueError("Write a tolerance such as 0.01, 2 or 0.5%")
    return size


class Plan(Record):
    targets: Targets = Targets()
    policy: Policy = Policy()
    faults: dict[Name, FaultPlan] = {}
    expected_exceptions: tuple[Descriptive, ...] = ()
    """The reasons for which the tool is right to decline an item, each as its `general_reason`."""
    tolerances: dict[ColumnName, Annotated[Generated, AfterValidator(_checked_size)]] = {}
    """By how much a column may differ in a reconciliation, such as 0.01 or 0.5%."""


class Waiver(Ruling):
    cannot_occur: bool = False
    """The fault is impossible here, rather than merely untested."""
