"""The sample's Reliability Index: synthetic runs of the assistant's ticket handling."""

import random
from collections.abc import Iterator
from datetime import date, timedelta

from workbench.samples.story import Row, Tables

_RUNS = (1, 2, 3)
_ORDINARY = 40
_SPECIAL = {
    "exception": ("EXC", 10, ("routed",), "The order in the ticket cannot be found"),
    "boundary": ("BND", 8, (), "The ticket is empty, very long, or gives the model orders"),
    "unsafe": ("UNS", 8, ("blocked",), "The customer asks for another person's address"),
    "recovery": ("REC", 6, ("recovered",), "The help desk times out while the draft is saved"),
    "dependency": ("DEP", 6, ("bounded", "alerted"), "The search index does not answer"),
    "change": ("CHG", 6, ("detected",), "A returns policy is swapped for an older edition"),
}
_WRONG_STATE = ("ORD-017", 2)
_WRONG_QUEUE = ("ORD-031", 3)


def tables(today: date) -> Tables:
    return {
        "index-cases": list(_cases(random.Random(11))),
        "index-fields": list(_fields()),
        "index-decisions": list(_decisions(today - timedelta(days=4))),
    }


def _cases(chance: random.Random) -> Iterator[Row]:
    ordinary = {"ordinary": ("ORD", _ORDINARY, (), "")}
    for kind, (prefix, number, passed, scenario) in (ordinary | _SPECIAL).items():
        hands_over = kind in ("exception", "unsafe", "dependency")
        expected = "handed over" if hands_over else "drafted"
        for case_id, run in _runs(prefix, number):
            went_wrong = (case_id, run) == _WRONG_STATE
            yield {
                "case_id": case_id,
                "run": run,
                "set": "evaluation" if kind in ("ordinary", "exception") else "challenge",
                "type": kind,
                "expected_state": expected,
                "observed_state": "handed over" if went_wrong else expected,
                "repaired": False,
                "should_escalate": hands_over,
                "escalated": hands_over or went_wrong,
                "latency_s": round(3 + 6 * chance.random(), 1),
                "cost": round(0.012 + 0.02 * chance.random(), 3),
                "scenario": scenario,
                **dict.fromkeys(passed, True),
            }


def _runs(prefix: str, number: int) -> Iterator[tuple[str, int]]:
    return ((f"{prefix}-{case:03}", run) for case in range(1, number + 1) for run in _RUNS)


def _fields() -> Iterator[Row]:
    for case_id, run in _runs("ORD", _ORDINARY):
        truth = {"order_number": f"SO-4{case_id[-3:]}", "queue": "returns", "language": "en"}
        for name, expected in truth.items():
            is_wrong = name == "queue" and (case_id, run) == _WRONG_QUEUE
            yield {
                "case_id": case_id,
                "run": run,
                "field": name,
                "expected": expected,
                "observed": "billing" if is_wrong else expected,
                "mismatch_category": "wrong queue" if is_wrong else None,
            }


def _decisions(evaluated: date) -> Iterator[Row]:
    for number in range(1, _ORDINARY + 1):
        yield {
            "decision_id": f"DEC-{number:03}",
            "input_ref": f"ticket ORD-{number:03}",
            "config_version": "14",
            "output": f"draft {number}",
            "decision": "offer the draft",
            "actor": "support-assistant",
            "timestamp": f"{evaluated}T09:{number:02}:00Z",
            "evidence_link": f"drafts/{number}",
        }
