"""The evaluation harness: targets, sets of results, confidence and escalation."""

from support.results import NOON, claims, decision, refusal

AGREED = {
    "harness.targets.accuracy": 0.8,
    "harness.bands": {"accept_from": 0.8, "refuse_below": 0.5},
}
TYPES = ("claim", "entity", "freshness", "conflict", "calibration")


def results(wrong=0, **changes):
    """Five decisions and a refusal, which cover the six types."""
    decided = [
        decision(f"V{n}", type=kind, decision="refuted" if n < wrong else "upheld", **changes)
        for n, kind in enumerate(TYPES)
    ]
    return [*decided, refusal("V5", type="refusal", **changes)]


def many(name, times, **changes):
    return [decision(f"{name}-{n}", **changes) for n in range(times)]


def targets(project):
    project.assistant().set(AGREED).freeze().table(results(1, result_set="1"))
    yield "met exactly"
    project.table(results(2, result_set="2"))
    yield "missed by a newer set"
    project.set({"harness.informational": True})
    yield "marked informational too late"
    project.set({"harness.informational": False, "harness.targets.accuracy": 0.6})
    yield "relaxed"
    project.set({"harness.targets.freshness_compliance": 0.9})
    yield "a late target that nothing measures"


def nothing_agreed(project):
    project.assistant().set({"harness.enabled": True})
    yield "no results"
    project.table(results()[1:])
    yield "results without one type"


def informational(project):
    project.assistant().set(AGREED | {"harness.informational": True}).table(results(3))
    yield "a missed target"


def sets_of_results(project):
    project.assistant().set(AGREED).table(results(2, result_set="1"))
    project.table(results(result_set="2")[2:])
    yield "the newer set lacks the failures"
    project.table(results(3, result_set="1"))
    yield "adverse results join the older set"
    project.table(results(result_set="2")).table(results(1, result_set="2"))
    yield "two files disagree"
    project.table(results(result_set="1", confidence=0.9), replaces="T-0001")
    project.table(results(result_set="1", confidence=0.85), replaces="T-0003")
    yield "the older failures are replaced"


def vectors(project):
    written = {"vector_id": "A", "input": "Does it hold?", "expected": "upheld"}
    project.assistant().set(AGREED | {"harness.vectors": [written]})
    project.table([written | {"vector_id": "B", "risk_tier": "low"}])
    project.table([{"vector_id": name, "refused": False, "decision": "upheld"} for name in "AB"])
    yield "one truth is written in the project"
    project.set({"harness.vectors": [written, written | {"vector_id": "B", "expected": "no"}]})
    yield "an imported vector is changed"


def every_measure(project):
    fresh, stale = ("2026-01-01", "2026-12-31"), ("2025-01-01", "2025-12-31")
    sent = {"escalated": True, "human_decision": "upheld"}
    rows = [
        decision("fresh", claims=claims(fresh, fresh), confidence=0.8),
        decision("stale", claims=claims(fresh, stale), risk_tier="medium", confidence=0.9),
        decision("undated", claims=claims((None, None), source=""), risk_tier="low"),
        decision("confirmed", **sent, escalation_s=30, confidence=0.4),
        decision("overridden", **sent, escalation_s=90, decision="refuted", confidence=0.6),
        decision("flagged", confidence=0.5, flagged=True),
        decision("unflagged", confidence=0.79),
        decision("unsure", confidence=0.49, flagged=True),
        decision("no-confidence", confidence=0),
        decision("misjudged", evaluation="incorrect"),
        decision("unlogged", justification=""),
        decision("blank", decision=""),
        decision("unfounded", evidence_sufficient=False, expected=""),
        decision("timed-out", refused="", decision="", confidence="", failure="timeout"),
        refusal("rightly-refused"),
        refusal("wrongly-refused", evidence_sufficient=True, expected="upheld"),
    ]
    project.assistant().set(AGREED).table([row | {"decided_at": NOON} for row in rows])
    yield "one target"
    limits = {
        **dict.fromkeys(("accuracy_high", "accuracy_medium", "accuracy_low"), 0.9),
        **dict.fromkeys(("true_refusals", "provenance_completeness", "replayability"), 0.95),
        **dict.fromkeys(("ece", "false_refusals", "escalation_rate", "override_rate"), 0.05),
        "freshness_compliance": 0.75,
        "escalation_p95_s": 89,
        "operational_failures": 0.1,
    }
    project.set({f"harness.targets.{name}": limit for name, limit in limits.items()})
    yield "every target"


def behaviour(project):
    def reviewed(confirmed, overridden):
        sent = {"escalated": True, "escalation_s": 10, "confidence": 0.55}
        return [
            *many("right", confirmed, **sent, human_decision="upheld"),
            *many("wrong", overridden, **sent, human_decision="upheld", decision="refuted"),
        ]

    def wrong(caught, missed):
        return [*reviewed(0, caught), *many("missed", missed, decision="refuted")]

    def refusing(times):
        return [*many("right", 2), *many("refused", times, refused=True, decision="")]

    tables = {
        "8 of 10 escalations are confirmed": reviewed(8, 2),
        "9 of 11 are confirmed": reviewed(9, 2),
        "9 of 9 are confirmed": reviewed(9, 0),
        "5 of 10 errors are escalated": wrong(5, 5),
        "4 of 10 errors are escalated": wrong(4, 6),
        "half are refused": refusing(2),
        "most are refused": refusing(3),
    }
    for label, rows in tables.items():
        project.assistant().set(AGREED).table(rows)
        yield label


def sources(project):
    rows = results(sources_authoritative=True, sources_uncontaminated=True)
    rows[0]["sources_uncontaminated"] = False
    project.assistant().set(AGREED).table(rows)
    yield "one is contaminated"
    project.set({"harness.targets.uncontaminated_sources": 1})
    yield "none may be"


def another_configuration(project):
    first = results(result_set="1", decided_at="2026-03-01T09:00:00Z")
    project.assistant().set(AGREED).table(first).package("second")
    project.set({"workflow.bundle": project.session.evidence.bundles[-1].contract})
    yield "chosen, with no results of its own"
    project.table(results(result_set="2", decided_at="2026-03-02T09:00:00Z"))
    yield "tested"
    project.table(results(result_set="3"))
    yield "given results with no times"
