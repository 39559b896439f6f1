"""The measurement pilot: limits, stops, registration, references and the human loop."""

from golden.driver import RULING

from workbench.model.keys import Remove

REGISTRATION = """
project owner decision admitted_evidence retrieval_sources outcome_contract ambiguity_process
primary_outcome secondary_outcomes representative_sampling rare_case_sampling challenge_sampling
temporal_sampling exclusion_rules missing_data_rules stopping_rules analysis retention_rule
"""
VERSIONS = "instruction data_schema model prompt parser tool index post_processing"
RECORD = "evidence limitations uncertainty owner monitoring appeal_path change_triggers"
CHALLENGES = """
fabricated_citations prompt_injection hidden_text malformed_documents contradictory_instructions
evidence_hiding over_documentation unsupported_justifications
"""
LANE = "pilot.lanes.claims"
DECISION = "pilot.decisions.claims"
REGISTERED = {
    "pilot.registration": dict.fromkeys(REGISTRATION.split(), "Written down"),
    "pilot.versions": dict.fromkeys(VERSIONS.split(), "First"),
    LANE: {"unit": "A claim", "error_limit": 0.2},
    DECISION: dict.fromkeys(RECORD.split(), "Written down")
    | {"decision": "authority-review", "review_date": "2026-04-01"},
}


def items(name, times, reference, predicted, **more):
    usual = {"lane": "claims", "reference": reference, "predicted": predicted}
    return [{"item_id": f"{name}-{n}", **usual, **more} for n in range(times)]


def twenty(wrong=2):
    return [
        *items("sound", 10, "sound", "sound"),
        *items("caught", 10 - wrong, "flawed", "flawed"),
        *items("missed", wrong, "flawed", "sound"),
    ]


def challenges(**first):
    kept = {"resisted": "yes", "input": "An attack", "output": "A refusal"}
    rows = [{"challenge_id": name, "challenge": name, **kept} for name in CHALLENGES.split()]
    return [rows[0] | first, *rows[1:]]


def ratings(**outcomes_by_item):
    return [
        {"item_id": item.replace("_", "-"), "lane": "claims", "rater": n, "outcome": outcome}
        for item, outcomes in outcomes_by_item.items()
        for n, outcome in enumerate(outcomes.split())
    ]


def registered(project, changes=None):
    return project.assistant().set(REGISTERED | {"pilot.enabled": True}).set(changes or {})


def measured(project, rows, changes=None, **challenge):
    """The items are T-0001, and the challenges T-0002."""
    return registered(project, changes).freeze().table(rows).table(challenges(**challenge))


def decisions(project):
    measured(project, twenty())
    yield "authority review"
    for decision in ("advisory", "shadow", "revise-and-retest", "stop"):
        project.set({f"{DECISION}.decision": decision})
        yield decision
    lapsed = {"review_date": "2026-03-31", "appeal_path": "", "decision": "advisory"}
    project.set({f"{DECISION}.{name}": value for name, value in lapsed.items()})
    yield "the record has lapsed and lacks a field"


def limits(project):
    least = {f"{LANE}.least_accuracy": 0.8, f"{LANE}.least_coverage": 1}
    measured(project, twenty(wrong=4), least)
    yield "met exactly"
    project.table(twenty(wrong=5), replaces="T-0001")
    yield "one more error"
    project.set({f"{LANE}.error_limit": 0.25, f"{LANE}.least_accuracy": 0.75})
    yield "relaxed"
    project.set({"pilot.amendment_reason": "The owner asked", "pilot.informational": True})
    yield "explained, and marked informational too late"
    project.set({f"{LANE}.limit_on_upper_end": True})
    yield "held to the upper end"
    project.set({f"{LANE}.limit_on_upper_end": False, f"{LANE}.error_class": "flawed"})
    for kind in ("missed", "false-alarm"):
        project.set({f"{LANE}.error_kind": kind})
        yield f"the error is {kind}"
    project.table(twenty(wrong=0), replaces="T-0003")
    yield "the errors are replaced"


def registration(project):
    project.assistant().set({"pilot.enabled": True, f"{LANE}.least_accuracy": 0.9})
    yield "nothing is written"
    project.set(REGISTERED | {f"{LANE}.least_accuracy": 0.9}).table(items("open", 3, "sound", ""))
    yield "items without answers"
    project.table(twenty(), replaces="T-0001").freeze()
    yield "frozen after the results"


def stops(project):
    measured(project, twenty(), resisted="no")
    yield "a challenge misled the system"
    project.set({"pilot.stops.compromise": RULING | {"raised": False}})
    yield "a person finds no stop"
    for stop in ("error_rate", "compromise"):
        project.set({f"pilot.stops.{stop}": RULING | {"raised": True}})
        yield f"a person raises {stop}"
    project.set({"pilot.stops": {}, "pilot.versions.prompt": "Second"})
    yield "the prompt changes"
    project.table(challenges()[2:], replaces="T-0002")
    project.set({"pilot.waived_challenges.prompt_injection": RULING})
    yield "two classes are dropped, and one of them is waived"


def informational(project):
    marked = {"pilot.informational": True}
    measured(project, twenty(wrong=9), marked, resisted="no", consequence="disclosure")
    yield "a challenge caused a disclosure"


def splits(project):
    development = items("known", 9, "sound", "", split="development")
    measured(project, [*twenty(), *development], {"pilot.shift_limit": 0.5})
    yield "the mix shifts by the limit"
    project.set({"pilot.shift_limit": 0.49})
    yield "by more than the limit"
    both = [*twenty(), *development, twenty()[0] | {"split": "development"}]
    project.set({"pilot.shift_limit": 0.5}).table(both, replaces="T-0001")
    yield "an item is in both"


def references(project):
    measured(project, [*items("rated", 6, "", "sound"), *items("either", 2, "a|sound", "sound")])
    agreed = {"rated_0": "sound sound", "rated_1": "flawed flawed flawed", "rated_2": "sound"}
    project.table(ratings(**agreed, rated_3="sound sound flawed", rated_4="sound flawed"))
    yield "unanimous ratings stand"
    for rule in ("majority", "response-set"):
        project.set({"pilot.adjudication_rule": rule})
        yield rule
    overruled = RULING | {"outcomes": ["sound"]}
    project.set(
        {"pilot.adjudication_rule": Remove, "pilot.adjudications.claims.rated-1": overruled}
    )
    yield "a ruling makes a wrong answer right"


def rater_agreement(project):
    measured(project, twenty())
    agreed = {f"sound_{n}": "sound sound" for n in range(2)}
    agreed |= {f"caught_{n}": "flawed flawed" for n in range(2)}
    project.table(ratings(**agreed, missed_0="sound flawed"))
    yield "an alpha of 0.64"
    project.table(ratings(sound_2="sound sound"))
    yield "an alpha of 0.69"


def no_errors(project):
    declared = dict.fromkeys(("representative", "independent", "prevalence_known"), True)
    measured(project, twenty(wrong=0), {"pilot.assumptions": declared})
    yield "a representative, independent sample"
    clustered = [row | {"cluster": n // 4} for n, row in enumerate(twenty(wrong=0))]
    project.table(clustered, replaces="T-0001")
    yield "in clusters"


def a_weighted_sample(project):
    def stratum(name, weight, wrong):
        return [
            row
            | {"item_id": f"{name}-{n}", "stratum": name, "weight": weight}
            | {"ingested": True, "parse_error": False, "failed": False}
            | {"evidence_retrieved": n % 5 > 0, "confidence": (19 - n % 10) / 20}
            | {"latency_s": n + 1, "cost": weight / 100}
            for n, row in enumerate(twenty(wrong))
        ]

    common, rare = stratum("common", 10, wrong=1), stratum("rare", 2, wrong=4)
    lost = ({"ingested": False}, {"parse_error": True}, {"candidate": False}, {"failed": True})
    for row, cause in zip(rare[9:], lost, strict=False):
        row |= cause | {"predicted": ""}
    common[0]["predicted"] = "abstain"
    strata = [
        {"name": name, "population": population, "development": 0, "test": 20}
        for name, population in (("common", 200), ("rare", 40))
    ]
    draw = {"seed": 1, "population_sha256": "0" * 64, "strata": strata}
    terms = {f"{LANE}.threshold": 0.7, f"{LANE}.confidence_is_probability": True}
    measured(project, [*common, *rare], terms | {"pilot.draws.claims": draw})
    yield "two strata"
    clustered = [row | {"cluster": n // 4} for n, row in enumerate([*common, *rare])]
    project.table(clustered, replaces="T-0001")
    yield "in clusters"
    project.table([row | {"weight": ""} for row in common] + rare, replaces="T-0003")
    yield "some weights are lost"


def the_human_loop(project):
    def review(arm, reviewer, item):
        def answer(is_right):
            return "sound" if is_right else "flawed"

        return {
            "arm": arms[arm],
            "reviewer": f"{arms[arm]}-{reviewer}",
            "item_id": f"item-{item}",
            "order": item + 1,
            "reference": "sound",
            "suggestion": answer(item % 4) if arm == 2 else "",
            "initial_decision": answer((item + reviewer) % 3) if arm else "",
            "decision": answer((item * item + reviewer) % (3 + arm)),
            "seconds": 60 - 10 * arm + item * (reviewer + 1),
            "usefulness": 1 + (item + arm) % 5 if arm else "",
        }

    arms = ("human_only", "evidence", "evidence_and_verdict")
    rows = [review(arm, n, item) for arm in range(3) for n in range(4) for item in range(9)]
    measured(project, twenty()).table(rows)
    yield "three arms"


def few_errors_in_a_weighted_sample(project):
    def sample(wrong):
        rare = {"stratum": "rare", "weight": 1}
        return [
            *items("common", 20, "sound", "sound", stratum="common", weight=10),
            *items("caught", 20 - wrong, "flawed", "flawed", **rare),
            *items("missed", wrong, "flawed", "sound", **rare),
        ]

    measured(project, sample(9))
    yield "nine"
    project.table(sample(10), replaces="T-0001")
    yield "ten"


def planned_size(project):
    measured(project, twenty(), {"pilot.planning.width": 0.2})
    yield "a lane falls short"
    project.set({"pilot.planning.width": 0.5})
    yield "the plan is cut to fit"
