"""Intervals and bounds for a rate."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(rate: float, size: float, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval. `size` is the number of independent units behind the rate."""
    spread = z * z / size
    centre = (rate + spread / 2) / (1 + spread)
    half = z * math.sqrt(rate * (1 - rate) / size + spread / (4 * size)) / (1 + spread)
    return (0.0 if rate == 0 else centre - half, 1.0 if rate == 1 else centre + half)


def zero_failure_bound(size: int, alpha: float = 0.05) -> float:
    """The upper bound on a failure rate after `size` independent trials without one."""
    return float(1 - alpha ** (1 / size))


def size_for_zero_failure_bound(bound: float, alpha: float = 0.05) -> int:
    return math.ceil(math.log(alpha) / math.log1p(-bound))
