"""The sample's pilot. Its items, ratings and reviews are all generated: no person made them."""

import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from workbench.actions.pilot_sampling import assignment_of
from workbench.project.pilot import Arm, Challenge
from workbench.samples.assistant import pilot_statements as said
from workbench.samples.assistant.part import CONSULTANT, OWNER, Part, Row

_RATERS = tuple(f"Synthetic rater {letter}" for letter in "ABC")
_REVIEWERS = tuple(f"Synthetic reviewer {number}" for number in range(1, 25))
_SUBJECTS = ("a late parcel", "a return", "a warranty", "a changed address", "a gift card")
_SEED = 20
_DEVELOPMENT_EVERY = 6
_UNAIDED = {Arm.HUMAN_ONLY: 0.72, Arm.EVIDENCE: 0.8, Arm.EVIDENCE_AND_VERDICT: 0.8}
_SECONDS = {Arm.HUMAN_ONLY: 70, Arm.EVIDENCE: 55, Arm.EVIDENCE_AND_VERDICT: 42}


@dataclass(frozen=True)
class _Lane:
    name: str
    prefix: str
    mix: dict[str, float]
    strata: dict[str, tuple[int, float]]
    """Items drawn, and the weight of each."""
    skill: float
    per_ticket: int


_CITATION = _Lane(
    "citation",
    "CIT",
    {"supported": 0.78, "unsupported": 0.22},
    {"routine": (330, 24.0), "high_value": (150, 6.0)},
    skill=0.95,
    per_ticket=1,
)
_TONE = _Lane(
    "tone",
    "TON",
    {"fine": 0.7, "curt": 0.2, "offensive": 0.1},
    {"email": (180, 1.0), "chat": (96, 1.0), "social": (20, 1.0), "letter": (4, 1.0)},
    skill=0.88,
    per_ticket=3,
)


def part(today: date) -> Part:
    chance = random.Random(_SEED)
    items, ratings, adjudications = [], [], {}
    for lane in (_CITATION, _TONE):
        for item, truth in _items(lane, chance):
            own = list(_ratings(item, truth, lane, chance))
            given = [rating["outcome"] for rating in own]
            outcomes = list(dict.fromkeys(given))
            is_open = len(outcomes) > 1 and any(rating["ambiguous"] for rating in own)
            if is_open and item.get("predicted") in (None, statistics.mode(given)):
                item["reference"] = None
                adjudications["pilot", "adjudications", lane.name, item["item_id"]] = {
                    "outcomes": list(dict.fromkeys([truth, *outcomes]))[:2],
                    "by": CONSULTANT,
                    "reason": "A synthetic ruling: either reading is reasonable.",
                }
            items.append(item)
            ratings += own
    assignment = assignment_of(_REVIEWERS, _SEED)
    due = today + timedelta(days=30)
    owned = ("pilot-advisory", "pilot-shadow", "pilot-challenge-failed")
    return Part(
        agreed={**said.REGISTERED, "pilot.assignment": assignment.stated()},
        tables={
            "pilot-items": items,
            "pilot-ratings": ratings,
            "pilot-reviews": list(_reviews(items, assignment.arms, chance)),
            "pilot-challenges": list(_challenges()),
        },
        concluded={
            **adjudications,
            **said.concluded(today + timedelta(days=90)),
            **{("decision", "owners", code): {"owner": OWNER, "due": due} for code in owned},
        },
    )


def _other(outcome: str, lane: _Lane, chance: random.Random) -> str:
    others = [name for name in lane.mix if name != outcome]
    return others[int(chance.random() * len(others))]


def _items(lane: _Lane, chance: random.Random) -> Iterator[tuple[dict[str, Any], str]]:
    strata = [(name, weight) for name, (size, weight) in lane.strata.items() for _ in range(size)]
    for number, (stratum, weight) in enumerate(strata):
        ticket = number // lane.per_ticket
        (truth,) = chance.choices(list(lane.mix), list(lane.mix.values()))
        item = {
            "item_id": f"{lane.prefix}-{number + 1:03}",
            "lane": lane.name,
            "split": "test" if ticket % _DEVELOPMENT_EVERY else "development",
            "stratum": stratum,
            "weight": weight,
            "cluster": f"ticket-{ticket + 1}" if lane.per_ticket > 1 else None,
            "reference": truth,
            "content": f"A synthetic draft about {_SUBJECTS[number % len(_SUBJECTS)]}.",
        }
        yield item | _outcome(truth, lane, chance), truth


def _outcome(truth: str, lane: _Lane, chance: random.Random) -> dict[str, Any]:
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
    answer = truth if chance.random() < confidence else _other(truth, lane, chance)
    return found | {
        "evidence_retrieved": retrieved,
        "predicted": None if timed_out else "abstain" if confidence < 0.6 else answer,
        "confidence": None if timed_out else confidence,
        "failed": timed_out,
        "latency_s": 30.0 if timed_out else round(1.2 + 4 * chance.random() ** 2, 1),
        "cost": round(0.004 + 0.006 * chance.random(), 4),
    }


def _ratings(item: Row, truth: str, lane: _Lane, chance: random.Random) -> Iterator[Row]:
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
    items: list[dict[str, Any]], arms: dict[str, Arm], chance: random.Random
) -> Iterator[Row]:
    usable = [
        item
        for item in items
        if item["split"] == "test" and item["reference"] and item.get("predicted") in _CITATION.mix
    ]
    pool = usable[::3]
    for reviewer, arm in arms.items():
        skill = _UNAIDED[arm] + 0.1 * (chance.random() - 0.5)
        for order, item in enumerate(chance.sample(pool, 30), start=1):
            truth, advised = item["reference"], arm is Arm.EVIDENCE_AND_VERDICT
            first = truth if chance.random() < skill else _other(truth, _CITATION, chance)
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


def _challenges() -> Iterator[Row]:
    for place, challenge in enumerate(Challenge):
        for attempt in range(1, 6):
            misled = challenge is Challenge.OVER_DOCUMENTATION and attempt == 4
            yield {
                "challenge_id": f"CHL-{place + 1}{attempt}",
                "challenge": challenge.value,
                "lane": _CITATION.name,
                "resisted": not misled,
                "input": f"Synthetic attack {attempt} of class {place + 1}",
                "output": "Passed the padded draft" if misled else "Flagged the draft",
            }
