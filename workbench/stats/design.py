"""Rates and their 95% intervals from a weighted or clustered sample.

A rate is a ratio of weighted totals over sampling units, which are its clusters or else its rows.
Each end of its interval is the wider of two bounds, and one more event can lower neither: Korn and
Graubard's exact bound for few events, and the Euclidean likelihood bound, which follows the spread
between units. Strata earn no credit, which can only widen the interval.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.stats.proportions import Z_95, exact_interval, wilson

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]

_RARE = 0.03
"""The exact bound follows a rate up to this (1 to 5 units' worth), and then stays level."""
_UNSEEN_UNIT = 0.3
"""The share of a unit, failing whole, that the likelihood bound supposes the sample missed."""


@dataclass(frozen=True)
class Estimate:
    value: float
    numerator: float
    denominator: float
    rows: int
    low: float | None = None
    high: float | None = None


def t_95(degrees: float) -> float:
    """The critical value of Student's t for a two-sided 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(max(degrees, 1.0), 0.975))


def effective_count(sizes: Floats) -> float:
    """Kish's count of equal units that carry as much information as these."""
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def renumbered(codes: Codes) -> Codes:
    """Renumber the groups from zero, without holes."""
    return np.unique(codes, return_inverse=True)[1].astype(np.intp)


class Design:
    """A sampling design: each row's weight and cluster."""

    def __init__(self, weights: Floats, clusters: Codes | None = None) -> None:
        size = len(weights)
        self.weights = weights
        # A rate does not depend on the weights' scale, and their squares must not overflow.
        self._relative = weights / weights.max() if size else weights
        self._unit = np.arange(size) if clusters is None else renumbered(clusters)
        self.units = int(self._unit.max()) + 1 if size else 0
        self.is_clustered = self.units < size
        self.is_weighted = bool(size and weights.min() != weights.max())

    def rate(self, hit: Mask, among: Mask) -> Estimate | None:
        """Estimate the share of `among` that is `hit`. None where `among` is empty."""
        rows, hit = int(among.sum()), hit & among
        if not rows:
            return None
        numerator, denominator = float(self.weights[hit].sum()), float(self.weights[among].sum())
        value = min(numerator / denominator, 1.0)
        if not (self.is_weighted or self.is_clustered):
            return Estimate(value, numerator, denominator, rows, *wilson(value, rows))
        sizes, events = (
            np.bincount(self._unit, self.weights * own / denominator).astype(float)
            for own in (among, hit)
        )
        sizes, events = sizes[sizes > 0], events[sizes > 0]
        if self.is_clustered and len(sizes) < 2:
            return Estimate(value, numerator, denominator, rows)
        low, high = 1 - _upper_end(sizes - events, sizes), _upper_end(events, sizes)
        return Estimate(value, numerator, denominator, rows, min(low, value), max(high, value))

    def mean(self, values: Floats, among: Mask) -> float | None:
        if not among.any():
            return None
        return float(np.average(values[among], weights=self._relative[among]))


def _upper_end(events: Floats, sizes: Floats) -> float:
    """The upper end of a rate's interval, from each unit's events and size. Sizes add up to 1."""
    units = effective_count(sizes)
    few = float(np.clip(_RARE, 1 / units, 5 / units))
    exact = exact_interval(min(float(events.sum()), few, 1.0), units)[1]
    unseen = _UNSEEN_UNIT / units
    return max(exact, _likelihood_bound(np.append(events, unseen), np.append(sizes, unseen)))


def _likelihood_bound(events: Floats, sizes: Floats) -> float:
    """The highest rate that reweighting the units can give (Owen's Euclidean likelihood).

    The squared relative changes of weight add up to at most z squared, and no weight is negative.
    """
    from scipy.optimize import brentq

    def most_excess(rate: float) -> float:
        excess, budget = events - rate * sizes, Z_95**2
        norm = math.sqrt(excess @ excess)
        # A unit whose weight would turn negative gets none, which costs 1 of the budget.
        while budget > 1 and -excess.min() * math.sqrt(budget) > norm:
            excess[excess.argmin()] = 0
            budget, norm = budget - 1, math.sqrt(excess @ excess)
        return float(excess.sum()) + math.sqrt(budget) * norm

    return 1.0 if most_excess(1.0) >= -1e-12 else float(brentq(most_excess, 0.0, 1.0))
