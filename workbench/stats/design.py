"""Rates and their 95% intervals from a weighted, stratified or clustered sample.

A rate is a ratio of weighted totals. Its variance is the linearised one between sampling units,
drawn with replacement. The interval is Wilson's on the effective sample size, with Student's t.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.stats.proportions import Z_95, wilson

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Mask = NDArray[np.bool_]

_FEW_EVENTS = 10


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
    """A sampling design: each row's weight, stratum and cluster."""

    def __init__(
        self, weights: Floats, strata: Codes | None = None, clusters: Codes | None = None
    ) -> None:
        size = len(weights)
        self.weights = weights
        # A rate does not depend on the weights' scale, and their squares must not overflow.
        self._relative = weights / weights.max() if size else weights
        self._unit = np.arange(size) if clusters is None else renumbered(clusters)
        self.units = int(self._unit.max()) + 1 if size else 0
        self.is_clustered = self.units < size
        self.is_weighted = bool(size and weights.min() != weights.max())
        self._stratum = self._strata_of_units(strata)
        self.is_stratified = bool(self._stratum.any())

    def _strata_of_units(self, strata: Codes | None) -> Codes:
        """Each unit's stratum, or one for all unless the sample was clearly drawn by strata."""
        pooled = np.zeros(self.units, np.intp)
        if strata is None or not self.is_weighted:
            return pooled
        strata = renumbered(strata)
        of_unit, weight_of = pooled.copy(), np.zeros(strata.max() + 1)
        of_unit[self._unit], weight_of[strata] = strata, self.weights
        nested = (of_unit[self._unit] == strata).all()
        one_weight_each = (weight_of[strata] == self.weights).all()
        return of_unit if nested and one_weight_each and np.bincount(of_unit).min() > 1 else pooled

    def rate(self, hit: Mask, among: Mask) -> Estimate | None:
        """Estimate the share of `among` that is `hit`. None where `among` is empty."""
        rows, hit = int(among.sum()), hit & among
        if not rows:
            return None
        events = int(hit.sum())
        numerator, denominator = float(self.weights[hit].sum()), float(self.weights[among].sum())
        value = min(numerator / denominator, 1.0)
        if not (self.is_weighted or self.is_clustered):
            return Estimate(value, numerator, denominator, rows, *wilson(value, rows))
        sizes = np.bincount(self._unit, self._relative * among, self.units).astype(float)
        if self.is_clustered and np.count_nonzero(sizes) < 2:
            return Estimate(value, numerator, denominator, rows)
        independent = effective_count(sizes)
        variance = self._variance(self._relative * among * (hit - value) / sizes.sum(), sizes)
        size, z = independent, Z_95
        if variance > 0 and 0 < events < rows:
            size, z = min(value * (1 - value) / variance, rows), t_95(independent - 1)
            if min(events, rows - events) < _FEW_EVENTS:
                # So few events cannot show that a heavily weighted stratum is free of them.
                size = min(size, effective_count(self._relative[among]))
        return Estimate(value, numerator, denominator, rows, *wilson(value, max(size, 1e-9), z))

    def _variance(self, influence: Floats, sizes: Floats) -> float:
        totals = np.bincount(self._unit, influence, self.units)
        counts = np.bincount(self._stratum)
        centred = totals - (np.bincount(self._stratum, totals) / counts)[self._stratum]
        leverage = 1 / counts[self._stratum]
        if self.is_clustered:
            # A large cluster pulls the rate towards itself, which hides some of its residual.
            leverage = np.maximum(leverage, sizes / sizes.sum())
        return float((centred**2 / np.maximum(1 - leverage, 1e-9)).sum())

    def mean(self, values: Floats, among: Mask) -> float | None:
        if not among.any():
            return None
        return float(np.average(values[among], weights=self._relative[among]))
