"""Estimates as metrics."""

from workbench.rules.metric import NOT_MEASURED, Metric
from workbench.stats.crossed import Difference
from workbench.stats.design import Estimate


def as_metric(found: Estimate | None) -> Metric:
    if found is None:
        return NOT_MEASURED
    return Metric(
        value=found.value,
        numerator=_plain(found.numerator),
        denominator=_plain(found.denominator),
        low=found.low,
        high=found.high,
    )


def difference_metric(found: Difference | None) -> Metric:
    return Metric(value=found.value, low=found.low, high=found.high) if found else NOT_MEASURED


def _plain(total: float) -> float:
    return int(total) if float(total).is_integer() and total < 2**53 else total
