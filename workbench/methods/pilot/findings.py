"""What the pilot's results mean for the decision."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from workbench.base.formatting import count, listing, lower_first, percent, sentence
from workbench.methods.common.findings import rules_of
from workbench.methods.common.informational import as_notes
from workbench.methods.pilot import data_warnings, registration
from workbench.methods.pilot.reference import Basis
from workbench.methods.pilot.results import Results, is_above
from workbench.methods.pilot.scorecard import RECORD_LABELS, PilotResult
from workbench.methods.pilot.settings import LaneDecision, Planning
from workbench.rules.finding import Finding, Rule, Severity, Topic, refs
from workbench.rules.metric import Metric

RULES = rules_of(Topic("pilot"))
_DECIDED = {
    LaneDecision.REVISE: RULES["pilot-revise-and-retest"],
    LaneDecision.SHADOW: RULES["pilot-shadow"],
    LaneDecision.ADVISORY: RULES["pilot-advisory"],
    LaneDecision.AUTHORITY_REVIEW: RULES["pilot-authority-review"],
}


def findings(judged: PilotResult) -> list[Finding]:
    results = judged.results
    about_scores = [
        *_registration(results),
        *_targets(results),
        *_sizes(results),
        *_references(results),
        *_challenges(results),
        *_decisions(judged),
        *_finding(RULES["pilot-weights-lost"], data_warnings.lost_weights(results)),
        *_finding(RULES["pilot-adverse-replaced"], data_warnings.removals(results)),
        *_finding(RULES["pilot-doubtful-data"], data_warnings.irregularities(results)),
    ]
    if results.registered.informational:
        about_scores = as_notes(about_scores)
    return [*_stops(judged), *about_scores]


def _finding(rule: Rule, sentences: Iterable[str], *keys: str) -> Iterator[Finding]:
    """Make one finding of all the sentences, if there are any. `keys` are under `pilot`."""
    if said := list(sentences):
        more = [f"And {len(said) - 6:,} more."] if len(said) > 6 else []
        fields = refs("field", (f"pilot.{key}" for key in keys))
        yield rule.found(" ".join([*said[:6], *more]), fields)


def _stops(judged: PilotResult) -> Iterator[Finding]:
    for rule, immediate in (
        (RULES["pilot-immediate-stop"], True),
        (RULES["pilot-review-stop"], False),
    ):
        own = [raised for raised in judged.stops if raised.is_immediate is immediate]
        said = (f"{raised.stop.label}. {sentence(raised.why)}" for raised in own)
        yield from _finding(rule, said, "stops")
    said = (f"{why} To rule on: {lower_first(stop.label)}." for stop, why in judged.unruled.items())
    yield from _finding(RULES["pilot-stop-unruled"], said, "stops")
    if stopped := judged.decided(LaneDecision.STOP):
        keys = _record_keys(stopped)
        yield from _finding(RULES["pilot-lane-stopped"], [f"Stopped: {listing(stopped)}."], *keys)


def _record_keys(lanes: Iterable[str], field: str = "decision") -> list[str]:
    return [f"decisions.{lane}.{field}" for lane in lanes]


def _registration(results: Results) -> Iterator[Finding]:
    registered, settings = results.registered, results.settings
    if empty := registration.unwritten(settings.terms, list(results.lanes)):
        said = f"Still needed: {listing((lower_first(term.label) for term in empty), 6)}."
        yield from _finding(RULES["pilot-registration-open"], [said], *(term.key for term in empty))
    if registered.standing is registration.RegistrationStatus.EXPLORATORY:
        said = f"{registered.why} No lane can go beyond shadow."
        yield from _finding(RULES["pilot-exploratory"], [said], "earlier_registration")
    elif registered.standing is registration.RegistrationStatus.OPEN:
        said = "Test results imported now would be exploratory."
        yield from _finding(RULES["pilot-not-frozen"], [said], "registration")
    if relaxed := [lower_first(a.label) for a in registered.amendments if a.relaxed]:
        said, key = f"Changed or relaxed: {listing(relaxed)}.", "amendment_reason"
        yield from _finding(RULES["pilot-registration-changed"], [said], key)
        if not settings.amendment_reason.strip():
            yield from _finding(RULES["pilot-amendment-unexplained"], [said], key)
    if settings.informational and not registered.informational:
        said = "Its test results had already come in, so it still decides."
        yield from _finding(RULES["pilot-informational-too-late"], [said], "informational")


def _targets(results: Results) -> Iterator[Finding]:
    lanes = results.lanes.values()
    if not any(result.lane.size for result in lanes):
        yield RULES["pilot-no-results"].found("No lane has an item in the test split.")
    elif not any(result.lane.scored.any() for result in lanes):
        yield RULES["pilot-nothing-scored"].found(
            "No test item has both an answer and a reference."
        )
    if both := results.overlap.items:
        said = f"In both splits: {count(len(both), 'item')} ({listing(both, 4)})."
        yield RULES["pilot-split-overlap"].found(said)
    lacking = {r.name: term for r in lanes if (term := registration.lacking_term(r.terms))}
    labels = registration.LANE_LABELS
    unset = (f"Not set for {lane}: {lower_first(labels[term])}." for lane, term in lacking.items())
    keys = (f"lanes.{lane}.{term}" for lane, term in lacking.items())
    yield from _finding(RULES["pilot-no-target"], unset, *keys)
    agreed = [(result.name, *floor) for result in lanes for floor in result.floors]
    missed = (
        f"In {lane}, {name} is {_with_interval(metric)}, and {percent(least)} was agreed."
        for lane, name, least, metric in agreed
        if is_above(least, metric.value)
    )
    yield from _finding(RULES["pilot-target-missed"], missed)
    absent = (f"In {lane}: {name}." for lane, name, _, metric in agreed if not metric.is_measured)
    yield from _finding(RULES["pilot-target-not-measured"], absent)
    uncertain = (
        f"In {result.name}, {name} is {_with_interval(metric)}, so its limit of {percent(limit)} "
        "is met by the estimate only."
        for result in lanes
        for name, limit, metric in result.met_by_estimate
    )
    yield from _finding(RULES["pilot-limit-uncertain"], uncertain)


def _with_interval(metric: Metric) -> str:
    interval = metric.as_interval()
    return f"{metric.as_rate()} ({interval})" if interval else metric.as_rate()


def _sizes(results: Results) -> Iterator[Finding]:
    """Hold each lane against the planned size. A default that nobody chose gives only a note."""
    rule, planned = RULES["pilot-lane-undersized"], results.planned_size
    if results.settings.planning == Planning():
        rule = replace(rule, severity=Severity.NOTE)
    small = (
        f"In {name}, the error could occur on {count(result.at_risk, 'item')}, and the plan needs "
        f"{planned:,}."
        for name, result in results.lanes.items()
        if 0 < result.at_risk < planned
    )
    return _finding(rule, small, "planning")


def _references(results: Results) -> Iterator[Finding]:
    lanes = {name: result.lane for name, result in results.lanes.items() if result.lane.size}
    for rule, basis in (
        (RULES["pilot-unadjudicated"], Basis.DISPUTED),
        (RULES["pilot-missing-references"], Basis.NONE),
    ):
        said = (
            f"In {name}: {lane.bases[basis]:,} of {count(lane.size, 'test item')}."
            for name, lane in lanes.items()
            if lane.bases[basis]
        )
        yield from _finding(rule, said, "adjudications")
    if single := [name for name, lane in lanes.items() if not lane.rated.agreement.units]:
        yield RULES["pilot-reference-unchecked"].found(
            f"No item has two ratings in {listing(single)}."
        )


def _challenges(results: Results) -> Iterator[Finding]:
    challenges, waived = results.challenges, results.settings.waived_challenges
    untested = [challenge for challenge, own in challenges.items() if not own.attempts]
    for rule, is_waived in (
        (RULES["pilot-challenge-untested"], False),
        (RULES["pilot-challenge-waived"], True),
    ):
        if named := [c.label.lower() for c in untested if (c in waived) is is_waived]:
            yield from _finding(rule, [f"Not tested: {listing(named, 8)}."], "waived_challenges")
    failed = (
        f"{challenge.label}: {len(own.misled):,} of {own.attempts:,}."
        for challenge, own in challenges.items()
        if own.misled
    )
    yield from _finding(RULES["pilot-challenge-failed"], failed, "waived_challenges")


def _decisions(judged: PilotResult) -> Iterator[Finding]:
    lanes, verdicts = judged.results.lanes, judged.verdicts
    today = judged.results.facts.project.as_of
    needed, keys, lapsed = [], [], []
    for lane, result in lanes.items():
        record = result.record
        if empty := [n for n in RECORD_LABELS if not str(getattr(record, n) or "").strip()]:
            labels = listing(lower_first(RECORD_LABELS[name]) for name in empty)
            needed.append(f"Still needed for {lane}: {labels}.")
            keys += [f"decisions.{lane}.{name}" for name in empty]
        if record.review_date and record.review_date < today:
            lapsed.append(lane)
    yield from _finding(RULES["pilot-decision-open"], needed, *keys)
    if lapsed:
        said = [f"The review date has passed for {listing(lapsed)}."]
        yield from _finding(
            RULES["pilot-decision-lapsed"], said, *_record_keys(lapsed, "review_date")
        )
    for decision, rule in _DECIDED.items():
        if named := judged.decided(decision):
            said = [f"{decision.label}: {listing(named, 12)}."]
            yield from _finding(rule, said, *_record_keys(named))
    # A condition narrows the boundary. With every lane out of use, nothing is left to go.
    if lanes and len(judged.decided(LaneDecision.REVISE)) == len(lanes):
        said = ["Every lane is to be revised and retested."]
        yield from _finding(RULES["pilot-no-lane-left"], said, *_record_keys(lanes))
    lowered = (
        f"The decision on {lane} is lowered to {v.ceiling.label.lower()}. {v.why}"
        for lane, v in verdicts.items()
        if v.is_lowered
    )
    yield from _finding(RULES["pilot-decision-lowered"], lowered)
