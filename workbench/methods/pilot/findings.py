"""What the pilot's results mean for the decision."""

from collections.abc import Iterable, Iterator

from workbench.base.formatting import count, listing, lower_first, percent, sentence
from workbench.methods.common.informational import as_notes
from workbench.methods.pilot import data_warnings, finding_codes
from workbench.methods.pilot.reference import Basis
from workbench.methods.pilot.registration import (
    LANE_LABELS,
    RegistrationStatus,
    lacking_term,
    unwritten,
)
from workbench.methods.pilot.results import Results
from workbench.methods.pilot.scorecard import RECORD_LABELS, PilotResult
from workbench.methods.pilot.settings import LaneDecision
from workbench.methods.pilot.stops import is_above
from workbench.rules.finding import Finding, Rule, refs

Keys = Iterable[tuple[str, ...]]


def findings(judged: PilotResult) -> list[Finding]:
    results = judged.results
    about_scores = [
        *_registration(results),
        *_targets(results),
        *_references(results),
        *_challenges(results),
        *_decisions(judged),
        *_finding(finding_codes.WEIGHTS_LOST, data_warnings.lost_weights(results)),
        *_finding(finding_codes.ADVERSE_REMOVED, data_warnings.removals(results)),
        *_finding(finding_codes.DOUBTFUL_DATA, data_warnings.oddities(results)),
    ]
    if results.registered.informational:
        about_scores = as_notes(about_scores)
    return [*_stops(judged), *about_scores]


def _finding(rule: Rule, sentences: Iterable[str], keys: Keys = ()) -> Iterator[Finding]:
    """Make one finding of all the sentences, if there are any."""
    if said := list(sentences):
        more = [f"And {len(said) - 6:,} more."] if len(said) > 6 else []
        fields = refs("field", (".".join(("pilot", *key)) for key in keys))
        yield rule.found(" ".join([*said[:6], *more]), fields)


def _stops(judged: PilotResult) -> Iterator[Finding]:
    for rule, immediate in (
        (finding_codes.IMMEDIATE_STOP, True),
        (finding_codes.REVIEW_STOP, False),
    ):
        own = [raised for raised in judged.stops if raised.is_immediate is immediate]
        said = (f"{raised.stop.label}. {sentence(raised.why)}" for raised in own)
        yield from _finding(rule, said, [("stops",)])
    said = (f"{why} To rule on: {lower_first(stop.label)}." for stop, why in judged.unruled.items())
    yield from _finding(finding_codes.SIGN_OPEN, said, [("stops",)])
    stopped = judged.decided(LaneDecision.STOP)
    yield from _finding(
        finding_codes.LANE_STOPPED,
        [f"Stopped: {listing(stopped)}."] if stopped else [],
        (("decisions", lane, "decision") for lane in stopped),
    )


def _registration(results: Results) -> Iterator[Finding]:
    registered, settings = results.registered, results.settings
    if empty := unwritten(settings.terms, list(results.lanes)):
        said = f"Still needed: {listing((lower_first(term.label) for term in empty), 6)}."
        yield from _finding(
            finding_codes.REGISTRATION_OPEN, [said], ((term.key,) for term in empty)
        )
    if registered.standing is RegistrationStatus.EXPLORATORY:
        said = f"{registered.why} No lane can go beyond shadow."
        yield from _finding(finding_codes.EXPLORATORY, [said], [("earlier_registration",)])
    elif registered.standing is RegistrationStatus.OPEN:
        said = "Test results imported now would be exploratory."
        yield from _finding(finding_codes.NOT_FROZEN, [said], [("registration",)])
    if relaxed := [lower_first(a.label) for a in registered.amendments if a.relaxed]:
        said, key = f"Changed or relaxed: {listing(relaxed)}.", [("amendment_reason",)]
        yield from _finding(finding_codes.RELAXED, [said], key)
        if not settings.amendment_reason.strip():
            yield from _finding(finding_codes.REASON_OPEN, [said], key)
    if settings.informational and not registered.informational:
        said = "Its test results had already come in, so it still decides."
        yield from _finding(finding_codes.INFORMATIONAL_TOO_LATE, [said], [("informational",)])


def _targets(results: Results) -> Iterator[Finding]:
    lanes = results.lanes.values()
    if not any(result.lane.size for result in lanes):
        yield finding_codes.NO_RESULTS.found("No lane has an item in the test split.")
    elif not any(result.lane.scored.any() for result in lanes):
        yield finding_codes.NOTHING_SCORED.found("No test item has both an answer and a reference.")
    if both := results.overlap.items:
        said = f"In both splits: {count(len(both), 'item')} ({listing(both, 4)})."
        yield finding_codes.OVERLAP.found(said)
    lacking = {r.name: term for r in lanes if (term := lacking_term(r.terms))}
    yield from _finding(
        finding_codes.NO_TARGET,
        (
            f"Not set for {lane}: {lower_first(LANE_LABELS[term])}."
            for lane, term in lacking.items()
        ),
        (("lanes", lane, term) for lane, term in lacking.items()),
    )
    agreed = [
        (result.name, name, least, result.lane.overall[name])
        for result in lanes
        for name in ("accuracy", "coverage")
        if (least := getattr(result.terms, f"least_{name}")) is not None
    ]
    missed = (
        f"In {lane}, {name} is {metric.as_rate()}, and {percent(least)} was agreed."
        for lane, name, least, metric in agreed
        if is_above(least, metric.value)
    )
    yield from _finding(finding_codes.TARGET_MISSED, missed)
    absent = (f"In {lane}: {name}." for lane, name, _, metric in agreed if not metric.is_measured)
    yield from _finding(finding_codes.TARGET_NOT_MEASURED, absent)
    uncertain = (
        f"In {r.name}, the error is {r.error.as_rate()} ({r.error.as_interval()}), against a "
        f"limit of {percent(r.terms.error_limit or 0)}."
        for r in lanes
        if is_above(r.error.high, r.terms.error_limit)
        and not is_above(r.error_held_to_limit, r.terms.error_limit)
    )
    yield from _finding(finding_codes.LIMIT_UNCERTAIN, uncertain)


def _references(results: Results) -> Iterator[Finding]:
    lanes = {name: result.lane for name, result in results.lanes.items() if result.lane.size}
    for rule, basis in (
        (finding_codes.DISPUTED, Basis.DISPUTED),
        (finding_codes.MISSING_REFERENCES, Basis.NONE),
    ):
        said = (
            f"In {name}: {lane.bases[basis]:,} of {count(lane.size, 'test item')}."
            for name, lane in lanes.items()
            if lane.bases[basis]
        )
        yield from _finding(rule, said, [("adjudications",)])
    if single := [name for name, lane in lanes.items() if not lane.rated.agreement.units]:
        yield finding_codes.WEAK_REFERENCE.found(f"No item has two ratings in {listing(single)}.")


def _challenges(results: Results) -> Iterator[Finding]:
    challenges, waived = results.challenges, results.settings.waived_challenges
    untested = [challenge for challenge, own in challenges.items() if not own.attempts]
    for rule, is_waived in (
        (finding_codes.CHALLENGE_OPEN, False),
        (finding_codes.CHALLENGE_WAIVED, True),
    ):
        if named := [c.label.lower() for c in untested if (c in waived) is is_waived]:
            yield from _finding(
                rule, [f"Not tested: {listing(named, 8)}."], [("waived_challenges",)]
            )
    failed = (
        f"{challenge.label}: {len(own.misled):,} of {own.attempts:,}."
        for challenge, own in challenges.items()
        if own.misled
    )
    yield from _finding(finding_codes.CHALLENGE_FAILED, failed, [("waived_challenges",)])


def _decisions(judged: PilotResult) -> Iterator[Finding]:
    lanes, verdicts = judged.results.lanes, judged.verdicts
    empty = {
        lane: [name for name in RECORD_LABELS if not str(getattr(r.record, name) or "").strip()]
        for lane, r in lanes.items()
    }
    yield from _finding(
        finding_codes.RECORD_OPEN,
        (
            f"Still needed for {lane}: {listing(lower_first(RECORD_LABELS[n]) for n in names)}."
            for lane, names in empty.items()
            if names
        ),
        (("decisions", lane, name) for lane, names in empty.items() for name in names),
    )
    today = judged.results.facts.project.as_of
    lapsed = [
        lane for lane, r in lanes.items() if r.record.review_date and r.record.review_date < today
    ]
    yield from _finding(
        finding_codes.RECORD_LAPSED,
        [f"The review date has passed for {listing(lapsed)}."] if lapsed else [],
        (("decisions", lane, "review_date") for lane in lapsed),
    )
    for decision, rule in finding_codes.DECIDED.items():
        if named := judged.decided(decision):
            keys = (("decisions", lane, "decision") for lane in named)
            yield from _finding(rule, [f"{decision.label}: {listing(named, 12)}."], keys)
    # A condition narrows the boundary. With every lane out of use, nothing is left to go.
    if lanes and len(judged.decided(LaneDecision.REVISE)) == len(lanes):
        keys = (("decisions", lane, "decision") for lane in lanes)
        yield from _finding(
            finding_codes.NO_LANE_LEFT, ["Every lane is to be revised and retested."], keys
        )
    lowered = (
        f"The decision on {lane} is lowered to {v.ceiling.label.lower()}. {v.why}"
        for lane, v in verdicts.items()
        if v.is_lowered
    )
    yield from _finding(finding_codes.LOWERED, lowered)
