"""Intervals and bounds for a rate, and the sample sizes that give them."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(rate: float, size: float, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval. `size` is the number of independent units behind the rate."""
    spread = z * z / size
    centre = (rate + spread / 2) / (1 + spread)
    half = z * math.sqrt(rate * (1 - rate) / size + spread / (4 * size)) / (1 + spread)
    return (0.0 if rate == 0 else centre - half, 1.0 if rate == 1 else centre + half)


def exact_interval(rate: float, size: float) -> tuple[float, float]:
    """The Clopper-Pearson interval. On an effective `size`, it is Korn and Graubard's."""
    from scipy.special import betaincinv

    events, others = rate * size, (1 - rate) * size
    low = float(betaincinv(events, others + 1, 0.025)) if events else 0.0
    high = float(betaincinv(events + 1, others, 0.975)) if others else 1.0
    return low, high


def zero_failure_bound(size: int, alpha: float = 0.05) -> float:
    """The upper bound on a failure rate after `size` independent trials without one."""
    return float(1 - alpha ** (1 / size))


def size_for_zero_failure_bound(bound: float, alpha: float = 0.05) -> int:
    return math.ceil(math.log(alpha) / math.log1p(-bound))


def size_for_width(width: float, rate: float = 0.5, design_effect: float = 1.0) -> int:
    """The least sample whose 95% Wilson interval at `rate` is no wider than `width`."""
    spread, squared = rate * (1 - rate), width * width
    # Wilson's width, squared, is a quadratic in the sample size.
    lead = 2 * spread - squared
    size = Z_95**2 * (lead + math.sqrt(lead * lead + squared * (1 - squared))) / squared
    return max(1, math.ceil(size * design_effect))
