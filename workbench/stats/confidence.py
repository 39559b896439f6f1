"""What stated confidence is worth: risk against coverage, and calibration."""

from dataclasses import dataclass

import numpy as np

from workbench.stats.design import Floats, Mask

_BINS = 10


@dataclass(frozen=True)
class Curve:
    """A risk-coverage curve: a point for each distinct confidence, from the highest down."""

    thresholds: Floats
    coverage: Floats
    risk: Floats


def risk_coverage(confidence: Floats, right: Mask, weights: Floats, whole: float) -> Curve:
    """Compute the curve. `whole` is the weight of everything that could have been answered."""
    order = np.argsort(-confidence, kind="stable")
    ranked = confidence[order]
    ends = np.append(ranked[1:] != ranked[:-1], True)
    answered = np.cumsum(weights[order])[ends]
    wrong = np.cumsum((weights * ~right)[order])[ends]
    return Curve(ranked[ends], answered / whole, wrong / answered)


@dataclass(frozen=True)
class Bin:
    rows: int
    share: float
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Calibration:
    bins: tuple[Bin, ...]
    brier: float

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return sum(each.share * abs(each.confidence - each.accuracy) for each in self.bins)


def calibration(confidence: Floats, right: Mask, weights: Floats) -> Calibration:
    """Compute calibration over ten equal bins, each (low, high], with zero in the first."""
    places = np.searchsorted(np.arange(1, _BINS) / _BINS, confidence, side="left")
    bins = [
        Bin(
            int(inside.sum()),
            float(weights[inside].sum() / weights.sum()),
            float(np.average(confidence[inside], weights=weights[inside])),
            float(np.average(right[inside], weights=weights[inside])),
        )
        for inside in (places == place for place in range(_BINS))
        if inside.any()
    ]
    return Calibration(tuple(bins), float(np.average((confidence - right) ** 2, weights=weights)))
