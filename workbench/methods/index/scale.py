"""The published weights, anchors and bands, in exact fractions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench.base.formatting import Labelled
from workbench.methods.common.definitions import definition
from workbench.methods.index.settings import Dimension

TITLE = "Back-Office Automation Reliability Index v0.1"
TOP_RATING = 4
THRESHOLD_RATING = 3
"""The rating that the method asks for in controlled production. Anything lower is weak."""
LEAST_RUNS = 3


@dataclass(frozen=True)
class Scale:
    weight: int
    anchors: Sequence[int]
    """The least percentage that earns each rating from 1 to 4."""
    unit: str

    def bound(self, rating: int) -> Fraction:
        return Fraction(self.anchors[rating - 1], 100)

    def rating(self, value: Fraction) -> int:
        return sum(value >= Fraction(anchor, 100) for anchor in self.anchors)


class Band(Labelled):
    STRONG = "strong", "Strong candidate for controlled production"
    PILOT = "pilot", "Pilot-ready with tracked gaps"
    EVALUATION = "evaluation", "Evaluation only"
    REDESIGN = "redesign", "Redesign before pilot"


_PUBLISHED = definition("index")
SCALES = {name: Scale(**_PUBLISHED["scales"][name]) for name in Dimension}
FLOORS: dict[Band, int] = {band: _PUBLISHED["bands"][band]["floor"] for band in Band}
POSTURES: dict[Band, str] = {band: _PUBLISHED["bands"][band]["posture"] for band in Band}
GATE_FAILS_IF: dict[str, str] = _PUBLISHED["gate_fails_if"]


def band_of(total: Fraction) -> Band:
    return next(band for band, floor in FLOORS.items() if total >= floor)


def rounded(total: Fraction) -> Fraction:
    """Round to one decimal place, with a half going up."""
    return Fraction(math.floor(total * 10 + Fraction(1, 2)), 10)
