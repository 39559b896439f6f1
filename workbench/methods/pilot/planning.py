"""Sample sizes, and the zero-failure bound where its assumptions hold."""

import math
from dataclasses import dataclass

from workbench.base.formatting import listing
from workbench.methods.pilot.settings import Assumptions, Planning
from workbench.stats.proportions import size_for_width, size_for_zero_failure_bound

_UNDECLARED = {
    "representative": "the sample is representative",
    "independent": "its items are independent",
    "prevalence_known": "prevalence is known",
}


@dataclass(frozen=True)
class Sizes:
    for_width: int
    """Items on which the error can occur."""
    to_sample_for_width: int
    for_bound: int | None
    to_sample_for_bound: int | None
    withheld: str

    @property
    def planned(self) -> int:
        """The items on which the error can occur that a lane needs for both aims."""
        return max(self.for_width, self.for_bound or 0)


def undeclared(assumptions: Assumptions) -> str:
    """Why no zero-failure bound may be given; empty where one may."""
    lacking = [text for name, text in _UNDECLARED.items() if not getattr(assumptions, name)]
    return f"Nobody has declared that {listing(lacking, joiner='or that')}." if lacking else ""


def sample_sizes(planning: Planning, assumptions: Assumptions) -> Sizes:
    def to_sample(size: int) -> int:
        return math.ceil(round(size / planning.prevalence, 6))

    withheld = undeclared(assumptions)
    if not withheld and planning.design_effect > 1:
        withheld = "A design effect above 1 means that the items are not independent and alike."
    for_width = size_for_width(planning.width, planning.expected_rate, planning.design_effect)
    for_bound = None if withheld else size_for_zero_failure_bound(planning.bound)
    return Sizes(
        for_width, to_sample(for_width), for_bound, for_bound and to_sample(for_bound), withheld
    )
