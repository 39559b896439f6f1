"""Stop conditions, and the most that each lane's evidence allows to be decided."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base.formatting import count, listing, percent
from workbench.methods.pilot.registration import RegistrationStatus
from workbench.methods.pilot.results import LaneResult, Results, is_above
from workbench.methods.pilot.settings import IMMEDIATE_STOPS, LaneDecision, StopCondition
from workbench.rules.sprint.binding import Binding

_ORDER = list(LaneDecision)


@dataclass(frozen=True)
class Raised:
    stop: StopCondition
    why: str
    lanes: tuple[str, ...] = ()
    """Empty means every lane."""
    by: str = ""
    """Empty where the evidence raised it. No person can lower such a stop."""

    @property
    def is_immediate(self) -> bool:
        return self.stop in IMMEDIATE_STOPS


@dataclass(frozen=True)
class Verdict:
    ceiling: LaneDecision
    why: str
    chosen: LaneDecision | None

    @property
    def decision(self) -> LaneDecision | None:
        """What a person decided, lowered to what the evidence allows."""
        if self.chosen is None:
            return LaneDecision.STOP if self.ceiling is LaneDecision.STOP else None
        return min(self.chosen, self.ceiling, key=_ORDER.index)

    @property
    def is_lowered(self) -> bool:
        return self.chosen is not None and self.decision is not self.chosen


def raised_stops(results: Results) -> list[Raised]:
    found = [stop for lane in results.lanes.values() for stop in _of_lane(results, lane)]
    found += _of_challenges(results)
    relaxed = (each for each in results.registered.amendments if each.relaxed)
    if changed := [a.label.lower() for a in relaxed if a.term.key.startswith("versions.")]:
        why = f"Changed after the test results: {listing(changed)}."
        found.append(Raised(StopCondition.CONFIGURATION_CHANGE, why))
    for stop, ruling in results.settings.stops.items():
        if ruling.raised:
            # A misspelt lane must not narrow a stop to nothing.
            lanes = ruling.lanes if set(ruling.lanes) <= results.lanes.keys() else ()
            found.append(Raised(stop, ruling.reason, lanes, ruling.by))
    return found


def _of_lane(results: Results, result: LaneResult) -> Iterator[Raised]:
    settings, name, terms = results.settings, result.name, result.terms
    overall = result.lane.overall
    error, alpha = result.error_held_to_limit, overall["agreement_alpha"].value
    measure = "may be as high as" if terms.limit_on_upper_end else "is"
    if error is None:
        # One cluster gives no interval, and the estimate alone may be too high.
        error, measure = result.error.value, "is"
    if is_above(error, terms.error_limit):
        why = (
            f"In {name}, the consequential error {measure} {percent(error or 0)}, and the limit "
            f"is {percent(terms.error_limit or 0)}."
        )
        yield Raised(StopCondition.ERROR_RATE, why, (name,))
    if is_above(settings.least_alpha, alpha):
        why = f"In {name}, the raters' alpha is {alpha:.3f}, under {settings.least_alpha:g}."
        yield Raised(StopCondition.UNSTABLE_REFERENCE, why, (name,))
    if is_above(shift := overall["distribution_shift"].value, settings.shift_limit):
        why = (
            f"In {name}, the class mix of the test split differs from development's by "
            f"{percent(shift or 0)}, and the limit is {percent(settings.shift_limit or 0)}."
        )
        yield Raised(StopCondition.DISTRIBUTION_SHIFT, why, (name,))


def _of_challenges(results: Results) -> Iterator[Raised]:
    caused: dict[tuple[StopCondition, tuple[str, ...]], list[str]] = {}
    for attempt, lane, stop in results.challenge_rows.each("challenge_id", "lane", "consequence"):
        if stop in IMMEDIATE_STOPS:
            lanes: tuple[str, ...] = (lane,) if lane in results.lanes else ()
            caused.setdefault((StopCondition(stop), lanes), []).append(attempt)
    for (stop, lanes), attempts in caused.items():
        why = f"Caused by {count(len(attempts), 'challenge')} ({listing(attempts, 4)})."
        yield Raised(stop, why, lanes)


def warning_signs(results: Results, binding: Binding) -> dict[StopCondition, str]:
    """Find evidence that may mean a stop. Only a person can say whether it does."""
    signs = {}
    if misled := sum(len(own.misled) for own in results.challenges.values()):
        signs[StopCondition.COMPROMISE] = f"{count(misled, 'challenge')} misled the system."
    if results.registered.opened and binding.chosen and binding.chosen is not binding.candidates[0]:
        signs[StopCondition.CONFIGURATION_CHANGE] = (
            "The bundle under qualification is not the first one imported, and the pilot's tables "
            "do not say which they were measured on."
        )
    return signs


def ceiling(results: Results, result: LaneResult, stops: list[Raised]) -> tuple[LaneDecision, str]:
    """Find the most permissive decision that the lane's evidence allows, and why."""
    own = [raised for raised in stops if not raised.lanes or result.name in raised.lanes]
    if immediate := [raised.stop.label.lower() for raised in own if raised.is_immediate]:
        return LaneDecision.STOP, f"An immediate stop is raised: {listing(immediate)}."
    if own:
        named = listing(dict.fromkeys(raised.stop.label.lower() for raised in own))
        return LaneDecision.REVISE, f"A review stop is raised: {named}."
    if results.overlap.items:
        return LaneDecision.REVISE, "Some test items were also used in development."
    if results.registered.standing is RegistrationStatus.EXPLORATORY:
        return LaneDecision.SHADOW, "The results are exploratory."
    if result.name in results.registered.late_lanes:
        return LaneDecision.SHADOW, "The lane had no limit when the test results came in."
    if result.error_held_to_limit is None:
        return LaneDecision.SHADOW, "Its consequential error is not measured."
    return LaneDecision.AUTHORITY_REVIEW, "No stop is raised."
