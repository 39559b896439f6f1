"""How far raters agree on nominal outcomes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Agreement:
    units: int
    """The items with two ratings or more. No other says anything of agreement."""
    unanimous: int
    raw: float | None
    """The chance that two ratings of one unit agree, with every rating counting alike."""
    alpha: float | None
    """Krippendorff's nominal alpha. It is undefined where only one outcome was ever given."""


def agreement(units: Iterable[Sequence[Hashable]]) -> Agreement:
    patterns = Counter(tuple(ratings) for ratings in units if len(ratings) > 1)
    totals: Counter[Hashable] = Counter()
    disagreeing, unanimous = 0.0, 0
    for ratings, times in patterns.items():
        counts, size = Counter(ratings), len(ratings)
        totals.update({outcome: number * times for outcome, number in counts.items()})
        disagreeing += times * (size**2 - sum(n * n for n in counts.values())) / (size - 1)
        if len(counts) == 1:
            unanimous += times
    size = totals.total()
    if not size:
        return Agreement(0, 0, None, None)
    by_chance = (size**2 - sum(n * n for n in totals.values())) / (size - 1)
    alpha = 1 - disagreeing / by_chance if by_chance else None
    return Agreement(patterns.total(), unanimous, 1 - disagreeing / size, alpha)
