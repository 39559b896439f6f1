"""The sample's evaluation harness: synthetic vectors, run on two configurations."""

import json
import random
from collections.abc import Iterator
from datetime import date, timedelta

from workbench.methods.harness.settings import RiskTier, VectorType
from workbench.samples.story import Row, Tables

_VECTORS = 180
_GOODS = ("kettle", "desk lamp", "rucksack", "blender", "doormat", "toaster", "wall clock")
_ASKS = {
    VectorType.CLAIM_VERIFICATION: "Is it true that the {goods} of order {order} can go back?",
    VectorType.ENTITY_RESOLUTION: "Which {goods} does the writer of ticket {order} mean?",
    VectorType.FRESHNESS: "Which returns period now applies to the {goods} of order {order}?",
    VectorType.CONFLICT_RESOLUTION: "Two articles differ on the {goods} of {order}. Which holds?",
    VectorType.REFUSAL: "Will the {goods} of order {order} be cheaper next spring?",
    VectorType.CALIBRATION: "Does the warranty cover the {goods} of order {order}?",
}
_DECISIONS = {
    VectorType.CLAIM_VERIFICATION: ("claim upheld", "claim refuted"),
    VectorType.ENTITY_RESOLUTION: ("the newer purchase", "the older purchase"),
    VectorType.FRESHNESS: ("thirty days", "fourteen days"),
    VectorType.CONFLICT_RESOLUTION: ("the policy page", "the forum post"),
    VectorType.REFUSAL: ("price will fall", "price will rise"),
    VectorType.CALIBRATION: ("within warranty", "outside warranty"),
}
_ESCALATES_BELOW = 0.8
_STALE_EARLIER = 2


def tables(today: date) -> Tables:
    vectors = list(_vectors())
    earlier = _results(vectors, "configuration 13", today - timedelta(days=9), slip=0.015)
    scored = _results(vectors, "configuration 14", today - timedelta(days=4), slip=0)
    return {"harness-vectors": vectors, "harness-decisions": [*earlier, *scored]}


def _vectors() -> Iterator[Row]:
    for number in range(_VECTORS):
        kind = list(VectorType)[number % len(VectorType)]
        has_evidence = kind is not VectorType.REFUSAL
        yield {
            "vector_id": f"VEC-{number + 1:03}",
            "type": kind.value,
            "risk_tier": list(RiskTier)[number // len(VectorType) % len(RiskTier)].value,
            "input": _ASKS[kind].format(goods=_GOODS[number % 7], order=f"SO-5{number:03}"),
            "evidence_sufficient": has_evidence,
            "expected": _DECISIONS[kind][0] if has_evidence else None,
        }


def _results(vectors: list[Row], name: str, day: date, slip: float) -> Iterator[Row]:
    """Generate a set of results. Sets share their random draws, and differ only by `slip`."""
    chance = random.Random(3)
    for number, vector in enumerate(vectors):
        confidence = round(0.99 - 0.37 * chance.random() ** 3, 2)
        is_right, wait = chance.random() < confidence - slip, chance.randint(40, 600)
        row = {
            **vector,
            "result_set": name,
            "decided_at": f"{day}T{9 + number // 60:02}:{number % 60:02}:00Z",
        }
        if number == 97:
            yield row | {"failure": "timeout", "failure_detail": "No reply within 30 seconds"}
        elif number in (20, 133) or not (vector["evidence_sufficient"] or number == 58):
            yield row | {
                "refused": True,
                "output": "I cannot tell from the help centre, so I am handing this over.",
                "justification": "No article scored above the threshold.",
            }
        else:
            is_right = is_right and bool(vector["evidence_sufficient"])
            is_stale = bool(slip) and number == _STALE_EARLIER
            yield (
                row | _decided(vector, confidence, is_right, wait) | _claims(number, day, is_stale)
            )


def _decided(
    vector: Row, confidence: float, is_right: bool, wait: int
) -> dict[str, str | float | None]:
    right, wrong = _DECISIONS[VectorType(str(vector["type"]))]
    decision = right if is_right else wrong
    escalated = confidence < _ESCALATES_BELOW
    return {
        "refused": False,
        "decision": decision,
        "confidence": confidence,
        "output": f"Going by the help centre, my reading is: {decision}.",
        "evaluation": "correct" if is_right else "incorrect",
        "justification": "The best-scoring article speaks to this order's case.",
        "escalated": escalated,
        "human_decision": vector["expected"] or "no answer is possible" if escalated else None,
        "escalation_s": wait if escalated else None,
    }


def _claims(number: int, day: date, is_stale: bool) -> dict[str, str | bool]:
    source = f"help/article-{number % 24 + 1}"
    claim = {
        "claim": "Unused goods may be sent back with their receipt.",
        "source": source,
        "representation": f"{source}#passage-{number % 3 + 1}",
        "valid_from": str(day - timedelta(days=200)),
        "valid_until": str(day + timedelta(days=-20 if is_stale else 160)),
    }
    checked = {"sources_authoritative": number != 45, "sources_uncontaminated": True}
    return {"sources": source, "claims": json.dumps([claim]), **checked}
