"""Means, rates and differences where both the reviewer and the item repeat.

The variance is two-way cluster-robust: by reviewer, plus by item, less by both. Each residual is
enlarged for its cluster's leverage, and Student's t has Satterthwaite's degrees of freedom.
"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.stats.design import Codes, Estimate, Floats, Mask, effective_count, renumbered, t_95
from workbench.stats.proportions import wilson

_NO_VARIANCE = 1e-18


@dataclass(frozen=True)
class Difference:
    value: float
    low: float | None = None
    high: float | None = None


class Crossed:
    """Estimates with two-way cluster-robust intervals, by reviewer and by item."""

    def __init__(self, reviewers: Codes, items: Codes) -> None:
        pairs = reviewers * (int(items.max(initial=0)) + 1) + items
        self._ways = (renumbered(reviewers), renumbered(items), renumbered(pairs))

    def rate(self, hit: Mask, among: Mask) -> Estimate | None:
        rows, events = int(among.sum()), int((hit & among).sum())
        if not rows:
            return None
        value = events / rows
        spread = self._variance(hit.astype(float), [(among, 1)])
        if spread is None:
            return Estimate(value, events, rows, rows)
        variance, degrees = spread
        units = min(effective_count(self._sizes(way, among)) for way in self._ways)
        if variance < _NO_VARIANCE:
            return Estimate(value, events, rows, rows, *wilson(value, units))
        low, high = wilson(value, min(value * (1 - value) / variance, rows), t_95(degrees))
        # A few events must not give a tighter bound than none would.
        unseen = wilson(0, units)[1]
        return Estimate(value, events, rows, rows, min(low, 1 - unseen), max(high, unseen))

    def difference(self, values: Floats, first: Mask, second: Mask) -> Difference | None:
        """The mean of the first group less that of the second. No row may be in both."""
        if not (first.any() and second.any()):
            return None
        value = float(values[first].mean() - values[second].mean())
        spread = self._variance(values, [(first, 1), (second, -1)])
        if spread is None or spread[0] < _NO_VARIANCE:
            return Difference(value)
        half = t_95(spread[1]) * math.sqrt(spread[0])
        return Difference(value, value - half, value + half)

    def rate_difference(self, hit: Mask, first: Mask, second: Mask) -> Difference | None:
        found = self.difference(hit.astype(float), first, second)
        one, other = self.rate(hit, first), self.rate(hit, second)
        if found is None or one is None or other is None:
            return None
        if one.low is None or one.high is None or other.low is None or other.high is None:
            return Difference(found.value)
        if found.low is None or found.high is None or {one.value, other.value} & {0.0, 1.0}:
            # A group without spread would seem certain. Newcombe's interval keeps its uncertainty.
            below = math.hypot(one.value - one.low, other.high - other.value)
            above = math.hypot(one.high - one.value, other.value - other.low)
            return Difference(found.value, found.value - below, found.value + above)
        return Difference(found.value, max(found.low, -1.0), min(found.high, 1.0))

    @staticmethod
    def _sizes(way: Codes, among: Mask) -> Floats:
        return np.bincount(way, among.astype(float)).astype(float)

    def _variance(
        self, values: Floats, groups: list[tuple[Mask, int]]
    ) -> tuple[float, float] | None:
        """The variance and its degrees of freedom. None with one reviewer or item in a group."""
        variances, degrees = [], []
        for way in self._ways:
            totals, leverage = np.zeros(way.max() + 1), np.zeros(way.max() + 1)
            for among, sign in groups:
                sizes = self._sizes(way, among)
                if np.count_nonzero(sizes) < 2:
                    return None
                shares = sizes / sizes.sum()
                residuals = np.where(among, values - values[among].mean(), 0.0)
                totals += sign * np.bincount(way, residuals) / sizes.sum() / np.sqrt(1 - shares)
                leverage += shares**2
            variances.append(float((totals**2).sum()))
            degrees.append(max(effective_count(leverage) - len(groups), 1.0))
        by_reviewer, by_item, by_both = variances
        variance = max(by_reviewer + by_item - by_both, min(by_reviewer, by_item))
        if variance < _NO_VARIANCE:
            return 0.0, min(degrees)
        denominator = by_reviewer**2 / degrees[0] + by_item**2 / degrees[1]
        return variance, min(variance**2 / denominator, max(degrees[:2]))
