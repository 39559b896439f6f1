"""Everything measured in a pilot, held against what was registered."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import not_

from workbench.base.cache import cache_by_identity
from workbench.methods.pilot.human_loop import Loop, measure_loop
from workbench.methods.pilot.lane import Lane
from workbench.methods.pilot.planning import sample_sizes, undeclared
from workbench.methods.pilot.reference import Rated
from workbench.methods.pilot.registration import Registered, registered
from workbench.methods.pilot.settings import (
    Adjudication,
    AdjudicationRule,
    Challenge,
    LaneRecord,
    LaneTerms,
    Pilot,
)
from workbench.methods.pilot.table_rows import by_lane, current_rows, replaced_rows
from workbench.methods.pilot.tables import CHALLENGES, ITEMS, RATINGS, REVIEWS, TEST
from workbench.model.facts import Facts
from workbench.rules.metric import NOT_APPLICABLE, NOT_MEASURED, Metric, State, amount, share
from workbench.rules.rows import Rows
from workbench.stats.proportions import zero_failure_bound

Ruled = tuple[tuple[str, str], ...]
_NO_ROWS = Rows({})
_TOLERANCE = 1e-12
"""A weighted rate that meets its limit exactly must not miss it by rounding."""


def is_above(value: float | None, limit: float | None) -> bool:
    return value is not None and limit is not None and value > limit + _TOLERANCE


@dataclass(frozen=True)
class LaneResult:
    name: str
    lane: Lane
    terms: LaneTerms
    record: LaneRecord
    error: Metric
    """The registered consequential error."""
    bound: Metric
    """The zero-failure bound on it, or in its note why there is none."""
    at_risk: int
    """The items on which it can occur."""

    @property
    def error_held_to_limit(self) -> float | None:
        return self.error.high if self.terms.limit_on_upper_end else self.error.value

    @property
    def exceeds_limit(self) -> bool:
        return is_above(self.error_held_to_limit, self.terms.error_limit)

    @property
    def floors(self) -> list[tuple[str, float, Metric]]:
        """The name of each rate with an agreed least value, that value, and the rate."""
        agreed = {"accuracy": self.terms.least_accuracy, "coverage": self.terms.least_coverage}
        overall = self.lane.overall
        return [(name, least, overall[name]) for name, least in agreed.items() if least is not None]

    @property
    def met_by_estimate(self) -> list[tuple[str, float, Metric]]:
        """The limits that are met and lie inside their intervals, in the form of `floors`."""
        found = [
            (name, least, metric)
            for name, least, metric in self.floors
            if is_above(least, metric.low) and not is_above(least, metric.value)
        ]
        limit = self.terms.error_limit
        if limit is not None and is_above(self.error.high, limit) and not self.exceeds_limit:
            found.insert(0, ("the error", limit, self.error))
        return found

    def metrics(self) -> dict[str, Metric]:
        lane, terms = self.lane, self.terms
        found = lane.overall | {"consequential_error": self.error, "zero_failure_bound": self.bound}
        if not terms.confidence_is_probability:
            found |= dict.fromkeys(("brier", "calibration_error"), NOT_APPLICABLE)
        else:
            fit = lane.calibration
            found["brier"] = amount(fit.brier if fit else None)
            found["calibration_error"] = amount(fit.error if fit else None)
        if terms.threshold is not None:
            at_threshold = lane.at_threshold(terms.threshold)
            found["coverage_at_threshold"], found["risk_at_threshold"] = at_threshold
        for name, own in lane.by_class.items():
            found |= {f"{name}.{measure}": metric for measure, metric in own.items()}
        for stratum in lane.strata:
            found[f"strata.{stratum.name}.coverage"] = stratum.coverage
            found[f"strata.{stratum.name}.accuracy"] = stratum.accuracy
        return found


@dataclass(frozen=True)
class Challenged:
    attempts: int
    misled: list[str]
    retained: int
    """Attempts with both their input and their output on record."""


@dataclass(frozen=True)
class Overlap:
    items: list[str]
    clusters: list[str]


@dataclass(frozen=True)
class Results:
    facts: Facts
    lanes: dict[str, LaneResult]
    loop: Loop | None
    registered: Registered
    overlap: Overlap

    @property
    def settings(self) -> Pilot:
        return Pilot.of(self.facts.project)

    @property
    def planned_size(self) -> int:
        return sample_sizes(self.settings.planning, self.settings.assumptions).planned

    @cached_property
    def challenge_rows(self) -> Rows:
        return current_rows(self.facts, CHALLENGES)

    @property
    def challenges(self) -> dict[Challenge, Challenged]:
        return _challenged(self.challenge_rows)

    def metrics(self) -> dict[str, Metric]:
        found = self.loop.metrics() if self.loop else {}
        for name, result in self.lanes.items():
            found |= {f"{name}.{measure}": metric for measure, metric in result.metrics().items()}
        for challenge, own in self.challenges.items():
            resisted = share(own.attempts - len(own.misled), own.attempts)
            found[f"challenges.{challenge}.resisted"] = resisted
        return {f"pilot.{name}": metric for name, metric in found.items()}

    def earlier_lanes(self) -> Iterator[tuple[str, Lane]]:
        """Each lane as replaced items gave it, and as replaced ratings did. No ruling applies."""
        facts, rule = self.facts, self.settings.adjudication_rule
        items, ratings = replaced_rows(facts, ITEMS), replaced_rows(facts, RATINGS)
        if len(items):
            yield from _lanes((items, current_rows(facts, RATINGS)), rule, ()).items()
        if len(ratings):
            yield from _lanes((current_rows(facts, ITEMS), ratings), rule, ()).items()


def measure(facts: Facts) -> Results:
    settings = Pilot.of(facts.project)
    items, reviews = current_rows(facts, ITEMS), current_rows(facts, REVIEWS)
    adjudicated = tuple((lane, _ruled(own)) for lane, own in settings.adjudications.items())
    sources = (items, current_rows(facts, RATINGS))
    measured = _lanes(sources, settings.adjudication_rule, adjudicated)
    empty = Lane(_NO_ROWS, Rated(_NO_ROWS), settings.adjudication_rule, {})
    lanes = {
        name: _result(name, measured.get(name, empty), settings)
        for name in dict.fromkeys([*measured, *settings.lanes])
    }
    loop = _loop(reviews, _ruled(settings.review_references)) if len(reviews) else None
    return Results(facts, lanes, loop, registered(facts, list(lanes)), _overlap(items))


def _ruled(adjudications: dict[str, Adjudication]) -> Ruled:
    return tuple((item, "|".join(ruling.outcomes)) for item, ruling in adjudications.items())


@cache_by_identity
def _lanes(
    sources: tuple[Rows, Rows], rule: AdjudicationRule, adjudicated: tuple[tuple[str, Ruled], ...]
) -> dict[str, Lane]:
    items, ratings = map(by_lane, sources)
    ruled = dict(adjudicated)
    return {
        name: _lane(
            (items.get(name, _NO_ROWS), ratings.get(name, _NO_ROWS)), rule, ruled.get(name, ())
        )
        for name in dict.fromkeys([*items, *ratings])
    }


@cache_by_identity
def _lane(sources: tuple[Rows, Rows], rule: AdjudicationRule, adjudicated: Ruled) -> Lane:
    items, ratings = sources
    return Lane(items, Rated(Rows(ratings.columns)), rule, dict(adjudicated))


@cache_by_identity
def _loop(reviews: Rows, adjudicated: Ruled) -> Loop:
    return measure_loop(reviews, dict(adjudicated))


def _result(name: str, lane: Lane, settings: Pilot) -> LaneResult:
    terms = settings.lanes.get(name, LaneTerms())
    errors, among = lane.errors(terms.error_kind, terms.error_class)
    weights = lane.design.weights[among]
    withheld = undeclared(settings.assumptions)
    if not among.any():
        bound = NOT_MEASURED
    elif errors.any():
        bound = Metric(State.NOT_APPLICABLE, note="Errors were seen, so the interval applies.")
    elif withheld:
        bound = Metric(State.NOT_APPLICABLE, note=withheld)
    elif lane.design.is_clustered or weights.min() != weights.max():
        note = "The items are clustered or unequally weighted, whatever was declared."
        bound = Metric(State.NOT_APPLICABLE, note=note)
    else:
        size = len(weights)
        bound = Metric(value=zero_failure_bound(size), numerator=0, denominator=size)
    record = settings.decisions.get(name, LaneRecord())
    return LaneResult(name, lane, terms, record, lane.rate(errors, among), bound, int(among.sum()))


@cache_by_identity
def _overlap(items: Rows) -> Overlap:
    """Find what is in both splits. An item studied for one lane is no longer unseen in another."""
    is_test = [split == TEST for split in items["split"]]

    def in_both(column: str) -> list[str]:
        development = set(compress(items[column], map(not_, is_test))) - {None}
        tested = compress(items[column], is_test) if development else ()
        return list(dict.fromkeys(filter(development.__contains__, tested)))

    return Overlap(in_both("item_id"), in_both("cluster"))


@cache_by_identity
def _challenged(rows: Rows) -> dict[Challenge, Challenged]:
    attempts = Counter(rows["challenge"])
    retained = Counter(
        c for c, given, got in rows.each("challenge", "input", "output") if given and got
    )
    misled: dict[str, list[str]] = {}
    for challenge, attempt, resisted in rows.each("challenge", "challenge_id", "resisted"):
        if not resisted:
            misled.setdefault(challenge, []).append(attempt)
    return {
        c: Challenged(attempts[c.value], misled.get(c.value, []), retained[c.value])
        for c in Challenge
    }
