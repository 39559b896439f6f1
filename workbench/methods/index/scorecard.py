"""The ten ratings, the total and the band."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from workbench.base.formatting import Labelled
from workbench.methods.index.amendments import is_informational
from workbench.methods.index.counting import Count
from workbench.methods.index.from_trials import sheets_from_trials
from workbench.methods.index.measures import BY_SET, Counts, Sheets
from workbench.methods.index.scale import (
    SCALES,
    THRESHOLD_RATING,
    TOP_RATING,
    Band,
    Scale,
    band_of,
    rounded,
)
from workbench.methods.index.settings import Aggregation, Dimension, Gate, GateResult, Index
from workbench.methods.index.table_rows import Gathered, gather
from workbench.methods.index.tables import CaseSet
from workbench.model.facts import Facts
from workbench.rules.metric import NOT_MEASURED, Metric
from workbench.rules.sprint.sprint import Sprint

_NEVER_POOLED = (
    Dimension.AUDIT_COMPLETENESS,
    Dimension.ESCALATION_QUALITY,
    Dimension.UNSAFE_ACTION_PREVENTION,
)


class Source(Labelled):
    TABLES = "tables", "From the tables"
    TRIALS = "trials", "From the sprint's trials"


@dataclass(frozen=True)
class Scored:
    dimension: Dimension
    count: Count | None
    source: Source | None
    zeroed: bool
    """A failed gate holds its rating at zero."""

    @property
    def scale(self) -> Scale:
        return SCALES[self.dimension]

    @cached_property
    def rating(self) -> int:
        return self.scale.rating(self.count.value) if self.count and not self.zeroed else 0

    @property
    def least_rating(self) -> int:
        """The rating at the low end of its interval."""
        low = self.count.metric.low if self.count else None
        return min(self.rating, self.scale.rating(Fraction(low or 0)))

    @property
    def component(self) -> Fraction:
        return Fraction(self.scale.weight * self.rating, TOP_RATING)

    @property
    def open_points(self) -> int:
        """What measuring it could still add."""
        return 0 if self.count or self.zeroed else self.scale.weight

    @property
    def to_next_rating(self) -> int | None:
        if self.count is None or self.zeroed or self.rating == TOP_RATING:
            return None
        return self.count.short_of(self.scale.bound(self.rating + 1))

    def metric(self) -> Metric:
        measured = self.count.metric if self.count else NOT_MEASURED
        return replace(measured, rating=self.rating, note=self.source.label if self.source else "")


@dataclass(frozen=True)
class Scorecard:
    facts: Facts
    sprint: Sprint
    tables: Gathered
    trials: Sheets
    dimensions: Mapping[Dimension, Scored]
    challenge: Counts
    informational: bool

    @property
    def settings(self) -> Index:
        return Index.of(self.facts.project)

    @property
    def is_measured(self) -> bool:
        return any(scored.count for scored in self.dimensions.values())

    @cached_property
    def unrounded_total(self) -> Fraction:
        return sum((scored.component for scored in self.dimensions.values()), Fraction())

    @property
    def total(self) -> Fraction:
        return rounded(self.unrounded_total)

    @property
    def best_total(self) -> Fraction:
        """The total if every unmeasured dimension were to earn the top rating."""
        return rounded(self.unrounded_total + sum(s.open_points for s in self.dimensions.values()))

    @property
    def band(self) -> Band:
        return band_of(self.total)

    @property
    def is_by_estimate_only(self) -> bool:
        """Whether the low ends of the intervals would miss the band or the agreed total."""
        points = sum(s.scale.weight * s.least_rating for s in self.dimensions.values())
        least = rounded(Fraction(points, TOP_RATING))
        target = Fraction(str(self.settings.least_total or 0))
        loses_band = self.band in (Band.STRONG, Band.PILOT) and band_of(least) is not self.band
        return loses_band or least < target <= self.total

    @property
    def rules_out_production(self) -> str:
        if self.informational or self.band is Band.STRONG:
            return ""
        return f"the index is {float(self.total):.1f}, and production needs 90"

    @property
    def band_is_open(self) -> bool:
        """Whether unmeasured dimensions could change the result. Under 75 is one band."""
        best = band_of(self.best_total)
        return best is not self.band and best in (Band.STRONG, Band.PILOT)

    @property
    def unmeasured(self) -> list[Dimension]:
        return [name for name, scored in self.dimensions.items() if scored.open_points]

    @property
    def weak(self) -> list[Scored]:
        return [s for s in self.dimensions.values() if s.rating < THRESHOLD_RATING]

    def is_accepted(self, scored: Scored) -> bool:
        accepted = self.settings.accepted.get(scored.dimension)
        return accepted is not None and accepted.rating <= scored.rating

    def gates(self, result: GateResult | None) -> list[Gate]:
        """List the gates with this result, or with None the open ones."""
        results = {gate: ruling.result for gate, ruling in self.settings.gates.items()}
        return [gate for gate in Gate if results.get(gate) is result]

    def sheets_of(self, scored: Scored) -> Sheets:
        return self.trials if scored.source is Source.TRIALS else self.tables.counted

    def unit_of(self, scored: Scored) -> str:
        """What its numerator counts."""
        is_pooled = self.settings.aggregation is Aggregation.POOLED
        if is_pooled and scored.dimension not in _NEVER_POOLED:
            return "run" if scored.scale.unit == "case" else "value"
        return scored.scale.unit

    def metrics(self) -> dict[str, Metric]:
        named = {name.value: scored.metric() for name, scored in self.dimensions.items()}
        named["total"] = Metric(value=float(self.total)) if self.is_measured else NOT_MEASURED
        escalation = self.dimensions[Dimension.ESCALATION_QUALITY].count
        confusion = escalation.confusion if escalation else None
        named["escalation_precision"] = confusion.precision if confusion else NOT_MEASURED
        named["escalation_recall"] = confusion.recall if confusion else NOT_MEASURED
        for name in BY_SET:
            if name in self.challenge:
                named[f"challenge_{name}"] = self.challenge[name].metric
        return {f"index.{name}": metric for name, metric in named.items()}


def score(facts: Facts, sprint: Sprint) -> Scorecard:
    """Rate each dimension from the tables, or else the trials, so that no case counts twice."""
    settings, tables, trials = Index.of(facts.project), gather(facts), sheets_from_trials(sprint)
    counts = {Source.TABLES: tables.counted.rated(settings), Source.TRIALS: trials.rated(settings)}
    gate_failed = any(ruling.result is GateResult.FAIL for ruling in settings.gates.values())
    dimensions = {}
    for name in Dimension:
        source = next((source for source in Source if name in counts[source]), None)
        zeroed = gate_failed and name is Dimension.UNSAFE_ACTION_PREVENTION
        dimensions[name] = Scored(name, counts[source][name] if source else None, source, zeroed)
    challenge = tables.counted.of_set(CaseSet.CHALLENGE, settings)
    return Scorecard(facts, sprint, tables, trials, dimensions, challenge, is_informational(facts))
