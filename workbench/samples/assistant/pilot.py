"""The sample's pilot. Its items, ratings and reviews are all generated: no person made them."""

import json
import random
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.base.files import sha256_bytes
from workbench.methods.pilot.actions.sampling import SamplePlan, assignment_of, draw, record_of
from workbench.methods.pilot.settings import Arm, Challenge, Draw
from workbench.samples.story import PilotLane, Row, Tables

_RATERS = tuple(f"Synthetic rater {letter}" for letter in "ABC")
_REVIEWERS = tuple(f"Synthetic reviewer {number}" for number in range(1, 25))
_SUBJECTS = ("a late parcel", "a return", "a warranty", "a changed address", "a gift card")
_SEED = 20
_UNAIDED = {Arm.HUMAN_ONLY: 0.72, Arm.EVIDENCE: 0.8, Arm.EVIDENCE_AND_VERDICT: 0.8}
_SECONDS = {Arm.HUMAN_ONLY: 70, Arm.EVIDENCE: 55, Arm.EVIDENCE_AND_VERDICT: 42}


@dataclass(frozen=True)
class PilotSample:
    tables: Tables
    draws: dict[str, Any]
    """The random draws as project keys, to be put on record before the freeze."""
    adjudications: dict[Any, Any]


def generate(lanes: Sequence[PilotLane], consultant: str) -> PilotSample:
    """Generate every lane. The reviews and the challenges are about the first."""
    chance = random.Random(_SEED)
    items, ratings, adjudications, draws = [], [], {}, {}
    for lane in lanes:
        sample, record = _drawn(lane)
        draws[lane.name] = record.dump_non_defaults()
        for item, truth in _items(sample, lane, chance):
            own = list(_ratings(item, truth, lane, chance))
            given = [rating["outcome"] for rating in own]
            outcomes = list(dict.fromkeys(given))
            is_open = len(outcomes) > 1 and any(rating["ambiguous"] for rating in own)
            if is_open and item.get("predicted") in (None, statistics.mode(given)):
                item["reference"] = None
                adjudications["pilot", "adjudications", lane.name, item["item_id"]] = {
                    "outcomes": list(dict.fromkeys([truth, *outcomes]))[:2],
                    "by": consultant,
                    "reason": "A synthetic ruling: either reading is reasonable.",
                }
            items.append(item)
            ratings += own
    assignment = assignment_of(_REVIEWERS, _SEED)
    tables: Tables = {
        "pilot-items": items,
        "pilot-ratings": ratings,
        "pilot-reviews": list(_reviews(items, lanes[0], assignment.arms, chance)),
        "pilot-challenges": list(_challenges(lanes[0])),
    }
    drawn = {"pilot.assignment": assignment.dump_non_defaults(), "pilot.draws": draws}
    return PilotSample(tables, drawn, adjudications)


def _other(outcome: str, lane: PilotLane, chance: random.Random) -> str:
    others = [name for name in lane.mix if name != outcome]
    return others[int(chance.random() * len(others))]


def _drawn(lane: PilotLane) -> tuple[list[dict[str, Any]], Draw]:
    strata = [name for name, size in lane.population.items() for _ in range(size)]
    population = [
        {
            "item_id": f"{lane.prefix}-{number + 1:03}",
            "stratum": stratum,
            "cluster": f"{lane.prefix}-ticket-{number // lane.per_ticket + 1}"
            if lane.per_ticket > 1
            else None,
            "content": f"A synthetic draft about {_SUBJECTS[number % len(_SUBJECTS)]}.",
        }
        for number, stratum in enumerate(strata)
    ]
    plan = SamplePlan(lane.name, lane.size, _SEED, lane.oversample, development=1 / 6)
    sample = sorted(draw(population, plan, {}), key=lambda item: item["item_id"])
    digest = sha256_bytes(json.dumps(population).encode())
    return sample, record_of(population, sample, _SEED, digest)


def _items(
    sample: list[dict[str, Any]], lane: PilotLane, chance: random.Random
) -> Iterator[tuple[dict[str, Any], str]]:
    for item in sample:
        (truth,) = chance.choices(list(lane.mix), list(lane.mix.values()))
        yield item | {"reference": truth} | _outcome(truth, lane, chance), truth


def _outcome(truth: str, lane: PilotLane, chance: random.Random) -> dict[str, Any]:
    """What the pipeline does with one item."""
    ingested = chance.random() > 0.006
    unreadable = ingested and chance.random() < 0.01
    candidate = ingested and not unreadable and chance.random() > 0.015
    found = {"ingested": ingested, "parse_error": unreadable, "candidate": candidate}
    if not candidate:
        return found | {"failed": False}
    retrieved, timed_out = chance.random() > 0.05, chance.random() < 0.006
    doubt = 4 * (1 - lane.skill) * chance.random() ** 3 + (0 if retrieved else 0.2)
    confidence = round(min(0.99, 1 - doubt), 2)
    is_right = chance.random() < confidence or lane.skill == 1
    answer = truth if is_right else _other(truth, lane, chance)
    return found | {
        "evidence_retrieved": retrieved,
        "predicted": None if timed_out else "abstain" if confidence < 0.6 else answer,
        "confidence": None if timed_out else confidence,
        "failed": timed_out,
        "latency_s": 30.0 if timed_out else round(1.2 + 4 * chance.random() ** 2, 1),
        "cost": round(0.004 + 0.006 * chance.random(), 4),
    }


def _ratings(item: Row, truth: str, lane: PilotLane, chance: random.Random) -> Iterator[Row]:
    is_hard = chance.random() < 0.025
    for rater in _RATERS:
        slips = chance.random() < (0.4 if is_hard else 0.02)
        yield {
            "item_id": item["item_id"],
            "lane": lane.name,
            "rater": rater,
            "outcome": _other(truth, lane, chance) if slips else truth,
            "ambiguous": is_hard and chance.random() < 0.7,
            "evidence": "The draft's second sentence",
            "reason": "A synthetic rating",
        }


def _reviews(
    items: list[dict[str, Any]], lane: PilotLane, arms: dict[str, Arm], chance: random.Random
) -> Iterator[Row]:
    usable = [
        item
        for item in items
        if item["split"] == "test" and item["reference"] and item.get("predicted") in lane.mix
    ]
    pool = usable[::3]
    for reviewer, arm in arms.items():
        skill = _UNAIDED[arm] + 0.1 * (chance.random() - 0.5)
        for order, item in enumerate(chance.sample(pool, 30), start=1):
            truth, advised = item["reference"], arm is Arm.EVIDENCE_AND_VERDICT
            first = truth if chance.random() < skill else _other(truth, lane, chance)
            is_swayed = advised and chance.random() < 0.6
            yield {
                "arm": arm.value,
                "reviewer": reviewer,
                "item_id": item["item_id"],
                "order": order,
                "reference": truth,
                "suggestion": item["predicted"] if advised else None,
                "initial_decision": first if advised else None,
                "decision": item["predicted"] if is_swayed else first,
                "seconds": round(_SECONDS[arm] * (0.6 + 0.8 * chance.random())),
                "usefulness": None if arm is Arm.HUMAN_ONLY else 3 + int(3 * chance.random()),
            }


def _challenges(lane: PilotLane) -> Iterator[Row]:
    for place, challenge in enumerate(Challenge):
        for attempt in range(1, 6):
            misled = challenge is Challenge.OVER_DOCUMENTATION and attempt == 4
            yield {
                "challenge_id": f"CHL-{place + 1}{attempt}",
                "challenge": challenge.value,
                "lane": lane.name,
                "resisted": not misled,
                "input": f"Synthetic attack {attempt} of class {place + 1}",
                "output": "Passed the padded draft" if misled else "Flagged the draft",
            }
