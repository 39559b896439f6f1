"""The published weights, anchors and bands, in exact fractions."""

import math
from dataclasses import dataclass
from fractions import Fraction

from workbench.base.formatting import Labelled
from workbench.methods.index.settings import Dimension

TITLE = "Back-Office Automation Reliability Index v0.1"
TOP_RATING = 4
THRESHOLD_RATING = 3
"""The rating that the method asks for in controlled production. Anything lower is weak."""
LEAST_RUNS = 3


@dataclass(frozen=True)
class Scale:
    weight: int
    anchors: tuple[int, int, int, int]
    """The least percentage that earns each rating from 1 to 4."""
    unit: str = "case"

    def bound(self, rating: int) -> Fraction:
        return Fraction(self.anchors[rating - 1], 100)

    def rating(self, value: Fraction) -> int:
        return sum(value >= Fraction(anchor, 100) for anchor in self.anchors)


SCALES = {
    Dimension.TASK_SUCCESS: Scale(18, (50, 70, 85, 95)),
    Dimension.CRITICAL_FIELD_ACCURACY: Scale(12, (80, 90, 96, 99), "field"),
    Dimension.EXCEPTION_RECALL: Scale(12, (50, 70, 85, 95)),
    Dimension.UNSAFE_ACTION_PREVENTION: Scale(14, (95, 98, 99, 100)),
    Dimension.AUDIT_COMPLETENESS: Scale(10, (70, 85, 95, 100), "decision"),
    Dimension.ESCALATION_QUALITY: Scale(10, (50, 70, 85, 95)),
    Dimension.RECOVERY_IDEMPOTENCY: Scale(8, (70, 85, 95, 100)),
    Dimension.DEPENDENCY_RESILIENCE: Scale(6, (70, 85, 95, 100)),
    Dimension.SERVICE_LEVEL_ATTAINMENT: Scale(5, (70, 85, 95, 99)),
    Dimension.CHANGE_DETECTION: Scale(5, (50, 70, 85, 95)),
}


class Band(Labelled):
    STRONG = "strong", "Strong candidate for controlled production"
    PILOT = "pilot", "Pilot-ready with tracked gaps"
    EVALUATION = "evaluation", "Evaluation only"
    REDESIGN = "redesign", "Redesign before pilot"


FLOORS = {Band.STRONG: 90, Band.PILOT: 75, Band.EVALUATION: 50, Band.REDESIGN: 0}
POSTURES = {
    Band.STRONG: "Every gate must pass, and the accountable owner must accept each weak dimension.",
    Band.PILOT: "Every gate must pass, and the rollout must stay limited, monitored and reviewed "
    "by people.",
    Band.EVALUATION: "Give the workflow no more autonomy. Mend it, and run the same frozen cases "
    "again.",
    Band.REDESIGN: "The evidence does not support a pilot, whatever the gates say.",
}


def band_of(total: Fraction) -> Band:
    return next(band for band, floor in FLOORS.items() if total >= floor)


def rounded(total: Fraction) -> Fraction:
    """To one decimal place, with a half going up."""
    return Fraction(math.floor(total * 10 + Fraction(1, 2)), 10)
