"""The inputs of the economic model, each with its source."""

import datetime
from decimal import Decimal
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, Generated, Record
from workbench.model.project.field_types import FromPercent


def _plain(value: Decimal) -> Decimal:
    """Normalise a number: 4000.0 and 4E+3 are one value, and must give one digest."""
    return Decimal(f"{round(value, 10).normalize():f}")


def _currency_code(code: str) -> str:
    if len(code) != 3 or not (code.isascii() and code.isalpha()):
        raise ValueError("A currency is a code of three letters, such as EUR")
    return code.upper()


_LARGEST = 10**12
Amount = Annotated[Decimal, Field(ge=0, le=_LARGEST), AfterValidator(_plain)]
Signed = Annotated[Decimal, Field(ge=-_LARGEST, le=_LARGEST), AfterValidator(_plain)]
Share = Annotated[Decimal, FromPercent, Field(ge=0, le=1), AfterValidator(_plain)]


class Input(Record):
    MAIN: ClassVar[str] = "value"
    """The key of an input reads and writes this field."""

    value: Amount | None = None
    low: Amount | None = None
    high: Amount | None = None
    source: Authored = ""
    date: datetime.date | None = None


class RateInput(Input):
    value: Share | None = None
    low: Share | None = None
    high: Share | None = None


class Stage(Labelled):
    IDENTIFIED = "identified"
    SUBMITTED = "submitted"
    APPROVED = "approved"
    COLLECTED = "collected"


class Thresholds(Record):
    """What the customer agreed that the conservative case must reach."""

    net_monthly: Signed | None = None
    first_year: Signed | None = None
    payback_months: Amount | None = None


class Economics(Record):
    currency: Annotated[Generated, BeforeValidator(str), AfterValidator(_currency_code)] = "USD"
    runs_per_month: Input = Input()
    manual_minutes: Input = Input()
    review_minutes: Input = Input()
    hourly_rate: Input = Input()
    intervention_rate: RateInput = RateInput()
    intervention_minutes: Input = Input()
    production_cost: Input = Input()
    sprint_cost: Input = Input()
    pilot_cost: Input = Input()
    recovered_value: Input = Input()
    recovered_stage: Stage | None = None
    error_cost: Input = Input()
    """What one wrong result costs to find and put right. It stays out of the net saving."""
    runner_hours: Annotated[Amount, Field(gt=0)] = Decimal(720)
    """Hours a month in which runs can be made, added over all runners."""
    thresholds: Thresholds = Thresholds()
