"""A figure with its working. Absent is not zero."""

from dataclasses import dataclass
from typing import NotRequired

from typing_extensions import TypedDict

from workbench.base.formatting import Labelled, percent
from workbench.stats.proportions import wilson


class State(Labelled):
    MEASURED = "measured"
    NOT_MEASURED = "not-measured"
    NOT_IMPLEMENTED = "not-implemented"
    NOT_APPLICABLE = "not-applicable"


class MetricJson(TypedDict):
    state: State
    value: float | None
    """Null unless it is measured. A rate is an unrounded fraction of 1."""
    numerator: float | None
    denominator: float | None
    low: float | None
    """With `high`, the 95% interval."""
    high: float | None
    rating: NotRequired[int]
    """Where its method rates it on a scale."""
    note: NotRequired[str]


@dataclass(frozen=True)
class Metric:
    state: State = State.MEASURED
    value: float | None = None
    numerator: float | None = None
    denominator: float | None = None
    low: float | None = None
    high: float | None = None
    rating: int | None = None
    note: str = ""

    @property
    def is_measured(self) -> bool:
        return self.state is State.MEASURED

    def as_rate(self) -> str:
        return self.state.label if self.value is None else percent(self.value)

    def as_share(self) -> str:
        if self.numerator is None or not self.denominator:
            return self.state.label
        return f"{self.numerator:,.10g} of {self.denominator:,.10g}"

    def as_interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"{percent(self.low)} to {percent(self.high)}"

    def to_json(self) -> MetricJson:
        data: MetricJson = {
            "state": self.state,
            "value": self.value,
            "numerator": self.numerator,
            "denominator": self.denominator,
            "low": self.low,
            "high": self.high,
        }
        if self.rating is not None:
            data["rating"] = self.rating
        if self.note:
            data["note"] = self.note
        return data


NOT_MEASURED = Metric(State.NOT_MEASURED)
NOT_APPLICABLE = Metric(State.NOT_APPLICABLE)


def amount(value: float | None) -> Metric:
    return NOT_MEASURED if value is None else Metric(value=value)


def count_among(number: int, among: int) -> Metric:
    """A count that means nothing where there was nothing to count it among."""
    return Metric(value=number, numerator=number, denominator=among) if among else NOT_MEASURED


def share(numerator: int, denominator: int) -> Metric:
    """A rate over a whole population, such as a workflow's steps. It has no interval."""
    if not denominator:
        return NOT_MEASURED
    return Metric(value=numerator / denominator, numerator=numerator, denominator=denominator)


def rate(numerator: int, denominator: int, units: int | None = None) -> Metric:
    """A rate with its 95% Wilson interval. `units` counts the independent rows, if fewer."""
    if not denominator:
        return NOT_MEASURED
    value = numerator / denominator
    low, high = wilson(value, units or denominator)
    return Metric(value=value, numerator=numerator, denominator=denominator, low=low, high=high)
