"""The pilot as it was found: before its items, references, stops and waivers were ruled on."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.methods.common.as_found import (
    Version,
    answers_in,
    corrections,
    gravest_version,
    late_labels,
    lookalikes,
    recalled,
    repeats,
    timeline_around,
    with_evidence,
    with_settings,
)
from workbench.methods.common.table_versions import Labels, with_rows
from workbench.methods.method import Assess
from workbench.methods.pilot.reference import settle
from workbench.methods.pilot.registration import has_test_results
from workbench.methods.pilot.settings import (
    Adjudication,
    AdjudicationRule,
    LaneDecision,
    LaneRecord,
    Pilot,
    PilotAnswers,
    Planning,
    StopRuling,
)
from workbench.methods.pilot.tables import ITEMS, KINDS, RATINGS, TEST
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.rows import Rows

Outcomes = dict[tuple[str, str], tuple[str, ...]]
"""Adjudications, by lane and item."""

_ITEM = ("item_id", "lane")
_BLANKS = (
    *(("split", TEST), ("weight", 1)),
    *(("candidate", True), ("ingested", True), ("parse_error", False)),
)
_TABLE_STEPS = (
    lookalikes([ITEMS]),
    late_labels(
        Labels(ITEMS.name, _ITEM, "predicted", _BLANKS),
        "test item",
        "moved to development, weighted or set aside",
    ),
    late_labels(
        Labels(ITEMS.name, _ITEM, "predicted", (("reference", None),)),
        "test item",
        "given a reference in place of the raters'",
        must_block=True,
    ),
    repeats(ITEMS.name, _ITEM, "predicted", "test item"),
    corrections(tuple((kind.name, _ITEM if kind is ITEMS else kind.key) for kind in KINDS)),
)


def as_found(facts: Facts, assess: Assess) -> tuple[Facts, list[RulingSummary]]:
    facts, rulings = _restore_stops(facts)
    for restore in (_restore_waivers, _restore_planning, _restore_decisions):
        facts, more = restore(facts)
        rulings += more
    steps = (*_TABLE_STEPS, _before_late_ratings, _before_adjudications)
    facts, on_results = gravest_version(facts, steps, assess, "pilot-adverse-replaced")
    return facts, [*rulings, *on_results]


def _place_of_results(evidence: Evidence) -> int | None:
    tables = enumerate(evidence.tables)
    return next((n for n, t in tables if t.kind == ITEMS.name and has_test_results(t)), None)


def _around_results(facts: Facts) -> tuple[list[PilotAnswers], list[PilotAnswers]] | None:
    """What was said before the first test results, and after. None while there are none."""
    place = _place_of_results(facts.evidence)
    if place is None:
        return None
    before, after = timeline_around(facts, place)
    return answers_in(before, Pilot.SECTION), answers_in(after, Pilot.SECTION)


def _restore_stops(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    """Raise again each stop that a person raised and then lowered, or took off a lane."""
    settings = Pilot.of(facts.project)
    stops = dict(settings.stops)
    for said in answers_in(facts.history.timeline, Pilot.SECTION):
        for stop, answer in said.stops.items():
            if not (answer and answer.raised):
                continue
            lanes, now = answer.lanes, stops.get(stop)
            if now and now.raised:
                if not now.lanes or (lanes and set(lanes) <= set(now.lanes)):
                    continue
                lanes = lanes and (*now.lanes, *lanes)
            stops[stop] = StopRuling(raised=True, lanes=lanes, **recalled(facts))
    lowered = [stop.label.lower() for stop in stops if stops[stop] is not settings.stops.get(stop)]
    if not lowered:
        return facts, []
    text = f"{count(len(lowered), 'stop')} lowered or narrowed ({listing(lowered)})"
    ruling = RulingSummary(text, refs("field", ["pilot.stops"]))
    return with_settings(facts, settings, stops=stops), [ruling]


def _restore_waivers(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    settings = Pilot.of(facts.project)
    around = _around_results(facts) if settings.waived_challenges else None
    if around is None:
        return facts, []
    then = {name: said for each in around[0] for name, said in each.waived_challenges.items()}
    kept = {name: own for name, own in settings.waived_challenges.items() if then.get(name)}
    late = [name.label.lower() for name in settings.waived_challenges if name not in kept]
    if not late:
        return facts, []
    fields = refs("field", ["pilot.waived_challenges"])
    ruling = RulingSummary(f"challenges waived ({listing(late)})", fields, has_own_condition=True)
    return with_settings(facts, settings, waived_challenges=kept), [ruling]


def _restore_planning(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    settings, around = Pilot.of(facts.project), _around_results(facts)
    plans = [said.planning for said in around[0] if said.planning] if around else []
    if not plans or plans[-1] in (settings.planning, Planning()):
        return facts, []
    ruling = RulingSummary("the planned size of a lane changed", refs("field", ["pilot.planning"]))
    return with_settings(facts, settings, planning=plans[-1]), [ruling]


def _restore_decisions(facts: Facts) -> tuple[Facts, list[RulingSummary]]:
    """Take each lane out of use again that was stopped or sent back on its results."""
    settings, around = Pilot.of(facts.project), _around_results(facts)
    records, order, lifted = dict(settings.decisions), list(LaneDecision), {}
    for said in around[1] if around else ():
        for lane, answer in said.decisions.items():
            then, record = answer.decision if answer else None, records.get(lane, LaneRecord())
            if then not in (LaneDecision.STOP, LaneDecision.REVISE):
                continue
            if record.decision is None or order.index(then) < order.index(record.decision):
                records[lane] = record.model_copy(update={"decision": then})
                lifted[lane] = f"the decision on {lane} changed from {then.label.lower()}"
    if not lifted:
        return facts, []
    rulings = [RulingSummary(text, refs("field", ["pilot.decisions"])) for text in lifted.values()]
    return with_settings(facts, settings, decisions=records), rulings


def _before_late_ratings(version: Version) -> Iterator[Version]:
    facts = version.facts
    if found := _without_late_ratings(facts.evidence, Pilot.of(facts.project).adjudication_rule):
        number, evidence = found
        text = f"{count(number, 'rating')} added to items that were settled"
        yield version.before(text, with_evidence(facts, evidence), must_block=True)


@cache_by_identity
def _without_late_ratings(
    evidence: Evidence, rule: AdjudicationRule
) -> tuple[int, Evidence] | None:
    """Drop and count the ratings that came after the results, for items settled by then."""
    results = _place_of_results(evidence)
    tables = [(n, table) for n, table in enumerate(evidence.tables) if table.kind == RATINGS.name]
    if results is None or len(tables) < 2 or tables[-1][0] < results:
        return None
    given: dict[tuple[str, str], dict[str, str]] = {}
    changed, late = {}, set()
    for place, table in tables:
        rows = list(table.rows("lane", "item_id", "rater", "outcome"))
        wanted = []
        for lane, item, rater, _ in rows:
            earlier = given.get((lane, item), {})
            is_new = place > results and rater not in earlier
            wanted.append(not (is_new and settle(list(earlier.values()), rule)[0]))
        for (lane, item, rater, outcome), is_kept in zip(rows, wanted, strict=True):
            if not is_kept:
                late.add((lane, item, rater))
            elif outcome:
                given.setdefault((lane, item), {})[rater] = outcome
        if not all(wanted):
            changed[table.id] = Rows(table.columns).where(wanted)
    return (len(late), with_rows(evidence, changed)) if changed else None


def _before_adjudications(version: Version) -> Iterator[Version]:
    """Keep what was adjudicated before the results, and the first word on an open item."""
    facts, settings = version.facts, Pilot.of(version.facts.project)
    around = _around_results(facts)
    if around is None:
        return
    now = {
        (lane, item): ruling.outcomes
        for lane, own in settings.adjudications.items()
        for item, ruling in own.items()
    }
    found: Outcomes = {}
    for said in around[0]:
        for lane, own in said.adjudications.items():
            gone = (key[1] for key in list(found) if key[0] == lane)
            for item, answer in (dict.fromkeys(gone) if own is None else own).items():
                found[lane, item] = answer.outcomes if answer else ()
    found = {key: outcomes for key, outcomes in found.items() if outcomes}
    later = now | {
        (lane, item): answer.outcomes
        for said in reversed(around[1])
        for lane, own in said.adjudications.items()
        for item, answer in (own or {}).items()
        if answer
    }
    found = _overruling_nothing(facts, later) | found
    if changed := [key[1] for key in now | found if now.get(key) != found.get(key)]:
        restored: dict[str, dict[str, Adjudication]] = {}
        for (lane, item), outcomes in found.items():
            restored.setdefault(lane, {})[item] = Adjudication(outcomes=outcomes, **recalled(facts))
        text = f"the reference of {count(len(changed), 'item')} changed ({listing(changed, 4)})"
        yield version.before(text, with_settings(facts, settings, adjudications=restored))


def _overruling_nothing(facts: Facts, adjudicated: Outcomes) -> Outcomes:
    """Select the adjudications that settle an open item, or confirm its reference."""
    if not adjudicated:
        return {}
    from workbench.methods.pilot.results import measure

    rule, lanes = Pilot.of(facts.project).adjudication_rule, measure(facts).lanes
    settled = {
        (name, item): imported or settle(lanes[name].lane.rated.outcomes(item), rule)[0]
        for name in lanes.keys() & {lane for lane, _ in adjudicated}
        for item, imported in lanes[name].lane.items.each("item_id", "imported")
        if (name, item) in adjudicated
    }
    return {
        key: outcomes
        for key, outcomes in adjudicated.items()
        if settled.get(key) in (None, "|".join(outcomes))
    }
