"""Nearest-rank percentiles: always one of the observed values."""

from collections.abc import Iterable


def percentile(values: Iterable[float], rank: int) -> float | None:
    ordered = sorted(values)
    if not ordered:
        return None
    return ordered[max(0, -(-rank * len(ordered) // 100) - 1)]
