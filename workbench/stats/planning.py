"""How many items give an interval of a wanted width."""

import math

from workbench.stats.proportions import Z_95


def size_for_width(width: float, rate: float = 0.5, design_effect: float = 1.0) -> int:
    """The least sample whose 95% Wilson interval at `rate` is no wider than `width`."""
    spread, squared = rate * (1 - rate), width * width
    # Wilson's width, squared, is a quadratic in the sample size.
    lead = 2 * spread - squared
    size = Z_95**2 * (lead + math.sqrt(lead * lead + squared * (1 - squared))) / squared
    return max(1, math.ceil(size * design_effect))
