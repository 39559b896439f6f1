"""From the outcome of each run to the numerator and denominator of a dimension."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import compress
from operator import not_

from workbench.methods.index.settings import Aggregation
from workbench.rules.metric import Metric, rate
from workbench.stats.proportions import exact_interval, wilson

Unit = str | tuple[str, str]
"""A case or a decision, or a case and one of its fields."""


def case_of(unit: Unit) -> str:
    return unit if isinstance(unit, str) else unit[0]


@dataclass(frozen=True)
class Confusion:
    """Cases, by whether they should have gone to a person and whether they did."""

    escalated_rightly: int
    escalated_needlessly: int
    missed: int

    @property
    def precision(self) -> Metric:
        return rate(self.escalated_rightly, self.escalated_rightly + self.escalated_needlessly)

    @property
    def recall(self) -> Metric:
        return rate(self.escalated_rightly, self.escalated_rightly + self.missed)


@dataclass(frozen=True)
class Count:
    numerator: int
    denominator: int
    runs: Mapping[Unit, int]
    bad_runs: Mapping[Unit, int]
    """Only the units that have any."""
    blank: Mapping[Unit, int]
    """How many of those bad runs merely have no outcome recorded."""
    confusion: Confusion | None = None

    @property
    def value(self) -> Fraction:
        return Fraction(self.numerator, self.denominator)

    def known_failures(self) -> list[Unit]:
        return [unit for unit, bad in self.bad_runs.items() if bad > self.blank.get(unit, 0)]

    @cached_property
    def metric(self) -> Metric:
        if self.confusion is None:
            found = rate(self.numerator, self.denominator, len(self.runs))
            fields = Counter(map(case_of, self.runs)).values()
            if len(fields) == len(self.runs):
                return found
            # The fields of one case may fail together, so Kish's count of cases is the size.
            cases = len(self.runs) ** 2 / sum(number**2 for number in fields)
            low, high = exact_interval(float(self.value), cases)
            return replace(found, low=low, high=high)
        # F1 is 2J / (1 + J), and J, the share of right cases among those that matter, is binomial.
        right = self.confusion.escalated_rightly
        matter = self.denominator - right
        low, high = (2 * end / (1 + end) for end in wilson(right / matter, matter))
        return replace(rate(self.numerator, self.denominator), low=low, high=high)

    def short_of(self, bound: Fraction) -> int | None:
        """The fewest failing units that would have to pass. None where no number would do."""
        if self.confusion is None:
            return max(0, math.ceil(bound * self.denominator) - self.numerator)
        right, missed = self.confusion.escalated_rightly, self.confusion.missed
        if not right + missed:
            return None
        # Mending a miss gains more than mending a needless escalation, so misses go first.
        lacking = bound * self.denominator - self.numerator
        misses = max(0, min(missed, math.ceil(lacking / (2 - bound))))
        return misses + max(0, math.ceil((lacking - misses * (2 - bound)) / bound))


def aggregate(
    units: Sequence[Unit], outcomes: Sequence[bool | None], rule: Aggregation
) -> Count | None:
    """Count the passing units under the rule. None where no outcome is recorded at all."""
    blanks = outcomes.count(None)
    if blanks == len(outcomes):
        return None
    runs, bad = Counter(units), Counter(compress(units, map(not_, outcomes)))
    blank = Counter(compress(units, (outcome is None for outcome in outcomes)) if blanks else ())
    if rule is Aggregation.POOLED:
        return Count(len(units) - bad.total(), len(units), runs, bad, blank)
    failed = len(bad)
    if rule is Aggregation.MAJORITY:
        failed = sum(2 * number >= runs[unit] for unit, number in bad.items())
    return Count(len(runs) - failed, len(runs), runs, bad, blank)


def f1(
    cases: Sequence[str], should: Sequence[bool | None], did: Sequence[bool | None]
) -> Count | None:
    """Count escalation's F1, where one wrong run fails a case. None if no person was involved."""
    needing = set(compress(cases, should))
    right = [
        None if went is None else went == (case in needing)
        for case, went in zip(cases, did, strict=True)
    ]
    count = aggregate(cases, right, Aggregation.EVERY_RUN)
    if count is None or not (needing or count.bad_runs):
        return None
    missed = sum(case in needing for case in count.bad_runs)
    confusion = Confusion(len(needing) - missed, len(count.bad_runs) - missed, missed)
    twice = 2 * confusion.escalated_rightly
    return replace(
        count, numerator=twice, denominator=twice + len(count.bad_runs), confusion=confusion
    )
