"""Things in the pilot's tables that a reader should know of, each as a sentence."""

import math
from collections import Counter
from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.methods.pilot.lane import MOST_GROUPS, Lane
from workbench.methods.pilot.reference import Basis, settle
from workbench.methods.pilot.results import LaneResult, Results, is_above
from workbench.methods.pilot.settings import IMMEDIATE_STOPS, AdjudicationRule, ErrorKind, LaneTerms
from workbench.methods.pilot.table_rows import current_rows, held_against, mask, replaced_rows
from workbench.methods.pilot.tables import CHALLENGES, ITEMS, TEST
from workbench.rules.rows import Rows


def _items(ids: list[str]) -> str:
    return f"{count(len(ids), 'item')} ({listing(ids, 4)})"


def removals(results: Results) -> Iterator[str]:
    """Describe results that spoke against the system, and no longer do."""
    for name, earlier in results.earlier_lanes():
        yield from (f"In {name}, {text}" for text in _since_replaced(results, name, earlier))
    for name, result in results.lanes.items():
        if overruled := _overruled(result.lane, results.settings.adjudication_rule):
            yield f"In {name}, a ruling made a wrong answer right: {_items(overruled)}."
        if excused := _excused(result, results.settings.adjudication_rule):
            yield f"In {name}, a ruling took a miss out of its class: {_items(excused)}."
    if moved := _once_development(
        replaced_rows(results.facts, ITEMS), current_rows(results.facts, ITEMS)
    ):
        yield f"Tested now, but in development in a file that was since replaced: {_items(moved)}."
    for name, draw in results.settings.draws.items():
        drawn = sum(stratum.test for stratum in draw.strata)
        if (size := results.lanes[name].lane.size if name in results.lanes else 0) != drawn:
            yield f"In {name}, the draw gave {count(drawn, 'test item')}, not {size:,}."
    still = set(_adverse_challenges(results.challenge_rows))
    before = _adverse_challenges(replaced_rows(results.facts, CHALLENGES))
    if gone := list(dict.fromkeys(entry[0] for entry in before if entry not in still)):
        yield f"Challenges that did harm in a file that was since replaced: {listing(gone)}."


def _adverse(lane: Lane, terms: LaneTerms) -> list[str]:
    """Wrong answers, and misses that had no answer."""
    errors, _ = lane.errors(terms.error_kind, terms.error_class)
    # A drawn sample that awaits its answers has missed nothing.
    return lane.ids((lane.scored & ~lane.right) | errors) if lane.answered.any() else []


def _since_replaced(results: Results, name: str, before: Lane) -> Iterator[str]:
    terms, least = results.settings.lanes.get(name, LaneTerms()), results.settings.least_alpha
    now = results.lanes[name].lane if name in results.lanes else None
    still = set(_adverse(now, terms) if now else ())
    if gone := [item for item in _adverse(before, terms) if item not in still]:
        yield f"wrong in a file that was since replaced, and not now: {_items(gone)}."
    alpha = before.rated.agreement.alpha
    if is_above(least, alpha) and not (now and is_above(least, now.rated.agreement.alpha)):
        yield f"ratings that were since replaced had an alpha of {alpha:.3f}."


@cache_by_identity
def _once_development(replaced: Rows, current: Rows) -> list[str]:
    seen = {item for item, split in replaced.each("item_id", "split") if split != TEST}
    if not seen:
        return []
    tested = (item for item, split in current.each("item_id", "split") if split == TEST)
    return list(dict.fromkeys(item for item in tested if item in seen))


def _excused(result: LaneResult, rule: AdjudicationRule) -> list[str]:
    """Items that were of the class to be caught, were not, and are of another class by a ruling."""
    lane, wanted = result.lane, result.terms.error_class
    if result.terms.error_kind is not ErrorKind.MISSED or not lane.bases[Basis.PERSON]:
        return []
    missed, _ = lane.errors(ErrorKind.MISSED, wanted)
    ruled = mask(basis is Basis.PERSON for basis in lane.test["basis"])
    return [
        item
        for item, imported in lane.test.where(ruled & ~missed & ~lane.right).each(
            "item_id", "imported"
        )
        if held_against(imported or settle(lane.rated.outcomes(item), rule)[0], None) == wanted
    ]


def lost_weights(results: Results) -> Iterator[str]:
    """Describe each oversampled draw that is scored without its weights, skewing every rate."""
    for name, draw in results.settings.draws.items():
        drawn = {s.name: s.population / s.test for s in draw.strata if s.test}
        if name in results.lanes and len(set(drawn.values())) > 1:
            given = set(results.lanes[name].lane.test.each("stratum", "weight"))
            if not all(math.isclose(w or 1, drawn.get(s, 0), rel_tol=1e-3) for s, w in given):
                yield f"In {name}, some items lack the stratum or weight that the draw gave them."


def _adverse_challenges(rows: Rows) -> list[tuple[str, str | None]]:
    each = list(rows.each("challenge_id", "resisted", "consequence"))
    misled = [(attempt, None) for attempt, resisted, _ in each if not resisted]
    return [*misled, *((attempt, stop) for attempt, _, stop in each if stop in IMMEDIATE_STOPS)]


@cache_by_identity
def _overruled(lane: Lane, rule: AdjudicationRule) -> list[str]:
    if not lane.bases[Basis.PERSON]:
        return []
    found = []
    for item, imported, answer in lane.test.where(lane.right).each(
        "item_id", "imported", "predicted"
    ):
        before = imported or settle(lane.rated.outcomes(item), rule)[0]
        if before and held_against(before, answer) != answer:
            found.append(item)
    return found


def irregularities(results: Results) -> Iterator[str]:
    for name, result in results.lanes.items():
        yield from (f"In {name}, {text}" for text in _of_lane(result.lane))
        wanted = result.terms.error_class
        if wanted and result.lane.classes and wanted not in result.lane.classes:
            yield f"In {name}, no test item has the registered class {wanted}."
    if shared := results.overlap.clusters:
        yield f"Both splits share {count(len(shared), 'cluster')}, which may flatter the test."
    if unkept := sum(own.attempts - own.retained for own in results.challenges.values()):
        yield f"The raw input or output of {count(unkept, 'challenge')} is not on record."
    yield from _of_loop(results)


@cache_by_identity
def _of_lane(lane: Lane) -> list[str]:
    test, found = lane.test, []
    if twice := [item for item, times in Counter(test["item_id"]).items() if times > 1]:
        found.append(f"rows that repeat or contradict each other all count: {_items(twice)}.")
    if gated := lane.ids(~lane.candidate & mask(test["predicted"]) & ~mask(test["abstained"])):
        found.append(f"the answer is not counted for what was no candidate: {_items(gated)}.")
    if test.has("weight") and (blank := sum(weight is None for weight in test["weight"])):
        found.append(f"a blank weight counts as 1 for {count(blank, 'item')}.")
    listed = set(lane.items["item_id"])
    if strays := [item for item in lane.rated.items if item not in listed]:
        found.append(f"there are ratings for what the items table lacks: {_items(strays)}.")
    if len(lane.classes) > MOST_GROUPS:
        found.append(
            f"only the {MOST_GROUPS} largest of {len(lane.classes):,} classes have figures."
        )
    return found


def _of_loop(results: Results) -> Iterator[str]:
    loop, assignment = results.loop, results.settings.assignment
    if loop is None:
        return
    if several := [reviewer for reviewer, arms in loop.arms_of.items() if len(arms) > 1]:
        yield f"{count(len(several), 'reviewer')} worked in several arms, so help may carry over."
    if assignment:
        assigned = assignment.arms
        if strayed := [r for r, arms in loop.arms_of.items() if arms != {assigned.get(r)}]:
            yield f"{count(len(strayed), 'reviewer')} worked in an arm that the draw did not give."
    if loop.unscored:
        yield f"Left out for want of a decision or a reference: {count(loop.unscored, 'review')}."
    if loop.overruled:
        yield f"The final adjudicator changed the reference of {count(loop.overruled, 'review')}."
