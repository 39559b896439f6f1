"""Whether stated confidence matches accuracy, and what the confidence bands do."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from workbench.base.formatting import Labelled
from workbench.methods.harness.decisions import Decision
from workbench.methods.harness.settings import Bands
from workbench.stats.proportions import wilson

BINS = 10


class Lean(Labelled):
    OVER = "over-confident", "Over-confident"
    UNDER = "under-confident", "Under-confident"
    NONE = "none", "No clear lean"


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    size: int
    right: int
    confidence: float
    """The mean confidence."""

    @property
    def accuracy(self) -> float:
        return self.right / self.size

    @property
    def error(self) -> float:
        return abs(self.confidence - self.accuracy)

    @property
    def lean(self) -> Lean:
        """Over- or under-confident, where the confidence is outside the accuracy's 95% interval."""
        low, high = wilson(self.accuracy, self.size)
        if self.confidence > high:
            return Lean.OVER
        return Lean.UNDER if self.confidence < low else Lean.NONE


def _bin(low: float, high: float, pairs: Sequence[tuple[float, bool]]) -> Bin:
    mean = math.fsum(confidence for confidence, _ in pairs) / len(pairs)
    return Bin(low, high, len(pairs), sum(right for _, right in pairs), mean)


class Calibration:
    """Confidence against accuracy, over the decisions that have a confidence and can be scored."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        pairs = sorted(
            (each.confidence, right)
            for each in decisions
            if each.confidence is not None and (right := each.is_correct) is not None
        )
        by_bin: dict[int, list[tuple[float, bool]]] = {}
        for pair in pairs:
            # Rounded, or a confidence on an edge could fall in the bin above it.
            place = max(math.ceil(round(pair[0] * BINS, 9)) - 1, 0)
            by_bin.setdefault(place, []).append(pair)
        self.size = len(pairs)
        self.bins = [_bin(n / BINS, (n + 1) / BINS, own) for n, own in by_bin.items()]
        self.whole = _bin(0, 1, pairs) if pairs else None
        self._confidences = [confidence for confidence, _ in pairs]
        self._wrong_before = [0, *accumulate(int(not right) for _, right in pairs)]

    @property
    def ece(self) -> float | None:
        return math.fsum(b.error * b.size for b in self.bins) / self.size if self.bins else None

    @property
    def unweighted(self) -> float | None:
        return math.fsum(b.error for b in self.bins) / len(self.bins) if self.bins else None

    def between(self, low: float, high: float = math.inf) -> tuple[int, int]:
        """The decisions from `low` to under `high`, and the wrong ones among them."""
        start, end = (bisect_left(self._confidences, edge) for edge in (low, high))
        return end - start, self._wrong_before[end] - self._wrong_before[start]


class Action(Labelled):
    ACCEPT = "accept"
    REVIEW = "review"
    REFUSE = "refuse"


def are_set(bands: Bands) -> bool:
    return bands.accept_from is not None and bands.refuse_below is not None


def ranges(bands: Bands) -> dict[Action, tuple[float, float]]:
    accept, refuse = bands.accept_from or 0.0, bands.refuse_below or 0.0
    return {
        Action.ACCEPT: (accept, math.inf),
        Action.REVIEW: (refuse, accept),
        Action.REFUSE: (0.0, refuse),
    }


def action_for(decision: Decision, bands: Bands) -> Action | None:
    confidence = decision.confidence
    if confidence is None or decision.declined is not False or not are_set(bands):
        return None
    return next(action for action, (low, high) in ranges(bands).items() if low <= confidence < high)


def breaks_bands(decision: Decision, bands: Bands) -> bool:
    """Whether it went through unchecked. A person stands in for a refusal, a flag for a review."""
    action = action_for(decision, bands)
    if action in (None, Action.ACCEPT) or decision.escalated:
        return False
    return action is Action.REFUSE or not decision.flagged
