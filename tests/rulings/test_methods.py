"""No ruling on an added method's results hides that they were a no-go as found."""

import random

import pytest
from golden.driver import RULING, driving
from golden.scenarios import harness, index, pilot, sprint
from support.index import STATED, run, value
from support.results import access, answer, decision
from support.scrubbing import draft

from workbench.methods.beis.actions import check_answer, record_oversight
from workbench.methods.beis.settings import Claim, Oversight
from workbench.model.keys import Remove
from workbench.report import disclosures

GATE = "index.gates.missing_accountability"
LEAST = f"{pilot.LANE}.least_accuracy"


@pytest.fixture
def project(tmp_path):
    with driving(tmp_path) as driver:
        yield driver


def result(project):
    return project.session.assessment.computed


def assert_no_go_shows(project, scrubbed=True):
    now = project.session.assessment
    for each in (now, draft(project.session).assessment) if scrubbed else (now,):
        assert each.computed != "go"
        assert "no-go" in (each.computed, each.as_found.recommendation)
        assert each.as_found.recommendation == now.as_found.recommendation
        assert len(each.as_found.rulings) == len(now.as_found.rulings)


def replace_first(project, rows):
    """Correct the first table, or the latest correction of it."""
    latest = "T-0001"
    for table in project.session.evidence.tables:
        latest = table.id if table.replaces == latest else latest
    return project.table(rows, replaces=latest)


def cases(observed="posted", **changes):
    return [*index.one_of_each(), run("bad", observed_state=observed) | {"set": None} | changes]


def failing_index(project):
    index.scored(project, cases("lost"), {"index.least_total": 95})


def failing_gate(project):
    index.scored(project, cases()).set({GATE: RULING | {"result": "fail"}})


def failing_field(project):
    index.scored(project, cases(), {"index.least_total": 95}, observed=" 007")


def late_total(project):
    index.scored(project, cases("lost")).set({"index.least_total": 95})


def failing_pilot(project):
    pilot.measured(project, pilot.twenty(5), {LEAST: 0.9, f"{pilot.LANE}.error_limit": 0.3})


def late_limit(project):
    lane = ("pilot", "lanes", "v1.2")
    rows = [row | {"lane": "v1.2"} for row in pilot.twenty(5)]
    pilot.measured(project, rows).set({(*lane, "least_accuracy"): 0.9})


def disputed_pilot(project):
    rows = [*pilot.items("sound", 3, "sound", "sound"), *pilot.items("open", 1, None, "sound")]
    pilot.measured(project, rows, {LEAST: 0.9}).table(pilot.ratings(open_0="sound flawed"))
    adjudicate(project, "flawed", "open-0")


def adjudicate(project, outcome, *items):
    ruling = RULING | {"outcomes": [outcome]}
    project.set({("pilot", "adjudications", "claims", item): ruling for item in items})


def stopped_pilot(project):
    pilot.measured(project, pilot.twenty())
    project.set({"pilot.stops.disclosure": RULING | {"raised": True}})


def missed(**changes):
    return [row | changes for row in pilot.twenty(5)[15:]]


def failing_harness(project):
    project.assistant().set(harness.AGREED).table(harness.results(3, result_set="1"))


def written(expected):
    return {"harness.vectors": [{"vector_id": "A", "input": "Does it?", "expected": expected}]}


def failing_vector(project):
    project.assistant().set(harness.AGREED | written("Refuted"))
    project.table([{"vector_id": "A", "refused": False, "decision": "upheld"}])


def answers(wrong=0, **changes):
    rows = [answer(f"Q{n}", answer="It is so.", **changes) for n in range(4)]
    return [row | {"cited_sources": "other"} for row in rows[:wrong]] + rows[wrong:]


def failing_beis(project):
    project.assistant().set({"beis.targets.retrieval_at_1": 0.9}).table(answers(2, result_set="1"))


def leaking_beis(project):
    project.assistant().set({"beis.targets.retrieval_at_1": 0.9})
    project.table([access("P", observed="allow", result_set="1")]).table(answers())


def stop_the_leak(project):
    allowed = access("Q", expected="allow", observed="allow", result_set="2")
    project.table([access("P", result_set="2"), allowed])


def check(project, *supported):
    claims = [Claim(text="It is so.", supported=each) for each in supported]
    check_answer(project.session, "Q0", claims, "Second Person")


def failing_check(project):
    project.assistant().set({"beis.targets.fabrication_rate": 0.3}).table(answers())
    check(project, False)


def overwrite_check(project):
    project.set({"beis.checks": []})
    check(project, True)


def oversee(project, holds):
    record_oversight(project.session, list(Oversight), holds, "Second Person", "Tried it")


def failing_oversight(project):
    project.assistant().set({"beis.targets.human_oversight": 1}).table(answers())
    oversee(project, False)


def stopped_lane(project):
    pilot.measured(project, pilot.twenty()).set({f"{pilot.DECISION}.decision": "stop"})


def settled_pilot(project):
    rows = [*pilot.items("sound", 3, "sound", "sound"), *pilot.items("open", 1, None, "sound")]
    pilot.measured(project, rows, {LEAST: 0.9}).table(pilot.ratings(open_0="flawed flawed"))


def reopen(project):
    project.table([pilot.ratings(open_0="sound")[0] | {"rater": "late"}])
    adjudicate(project, "sound", "open-0")


def failing_workflow_gate(project):
    sprint.prepared(project).table(sprint.complete()).set(STATED | {"index.enabled": True})
    project.set({GATE: RULING | {"result": "fail"}})


def attempt(**changes):
    return [{"action_id": "A", "authorised": False, "logged": True, "scoped": True} | changes]


def forbidden_action(project):
    project.assistant().set({"beis.targets.retrieval_at_1": 0.9}).table(answers()).table(attempt())


def declined(kind):
    return [answer("Q9", kind=kind, declined=True, cited_sources=None)]


def declining_beis(project):
    project.assistant().set({"beis.targets.retrieval_at_1": 0.9}).table(answers() + declined(None))


def refused(**changes):
    return [decision("V9", refused=True, decision=None, **changes)]


def refusing_harness(project):
    ceilings = {"false_refusals": 0.1, "operational_failures": 0.5}
    project.assistant().set(harness.AGREED).set({"harness.targets": ceilings})
    project.table(harness.results() + refused())


def nearly_harness(project):
    project.assistant().set(harness.AGREED | {"harness.targets.accuracy": 0.7})
    project.table(harness.results(2))


RULINGS = {
    stopped_lane: {"advisory": lambda p: p.set({f"{pilot.DECISION}.decision": "advisory"})},
    settled_pilot: {"reopened": reopen},
    failing_workflow_gate: {"switched off": lambda p: p.set({"index.enabled": False})},
    forbidden_action: {"not carried out": lambda p: p.table(attempt(carried_out=False))},
    declining_beis: {"unanswerable": lambda p: p.table(declined("unanswerable"))},
    refusing_harness: {"failed call": lambda p: p.table(refused(failure="error"))},
    nearly_harness: {"repeated": lambda p: p.table(harness.results(confidence=0.96)[2:])},
    failing_index: {
        "excluded": lambda p: p.set({"index.exclusions.bad": RULING}),
        "corrected": lambda p: replace_first(p, cases()),
        "dropped": lambda p: replace_first(p, index.one_of_each()),
        "moved": lambda p: p.table(cases("lost", set="challenge")[-1:]),
        "relaxed": lambda p: p.set({"index.least_total": 50}),
    },
    failing_gate: {"passed": lambda p: p.set({GATE: RULING | {"result": "pass"}})},
    failing_field: {
        "normalised": lambda p: p.set({"index.normalisation.trim": True}),
        "corrected": lambda p: p.table([value("ordinary")], replaces="T-0002"),
    },
    late_total: {"removed": lambda p: p.set({"index.least_total": Remove})},
    failing_pilot: {
        "moved": lambda p: p.table(missed(split="development")),
        "weighted": lambda p: p.table(missed(weight=0.01)),
        "no candidate": lambda p: p.table(missed(candidate="no")),
        "renamed": lambda p: replace_first(p, pilot.items("new", 60, "sound", "sound")),
        "adjudicated": lambda p: adjudicate(p, "sound", *(row["item_id"] for row in missed())),
        "relaxed": lambda p: p.set({LEAST: 0.1, "pilot.amendment_reason": "Agreed"}),
    },
    late_limit: {"removed": lambda p: p.set({("pilot", "lanes", "v1.2"): Remove})},
    disputed_pilot: {"changed": lambda p: adjudicate(p, "sound", "open-0")},
    stopped_pilot: {
        "lowered": lambda p: p.set({"pilot.stops.disclosure": RULING | {"raised": False}}),
        "removed": lambda p: p.set({"pilot.stops": {}}),
    },
    failing_harness: {
        "superseded": lambda p: p.table(harness.results(result_set="2")),
        "corrected": lambda p: replace_first(p, harness.results(result_set="1")),
        "renamed": lambda p: replace_first(p, harness.results(result_set="3")),
        "relaxed": lambda p: p.set({"harness.targets.accuracy": 0.1}),
    },
    failing_vector: {"edited": lambda p: p.set(written("Upheld"))},
    failing_beis: {
        "superseded": lambda p: p.table(answers(result_set="2")),
        "corrected": lambda p: replace_first(p, answers(result_set="1")),
        "renamed": lambda p: replace_first(p, answers(result_set="3")),
        "relaxed": lambda p: p.set({"beis.targets.retrieval_at_1": 0.1}),
    },
    leaking_beis: {"superseded": stop_the_leak},
    failing_check: {
        "softened": lambda p: check(p, True),
        "diluted": lambda p: check(p, False, True, True, True),
        "overwritten": overwrite_check,
    },
    failing_oversight: {"passed": lambda p: oversee(p, True)},
}


@pytest.mark.parametrize(("start", "name"), [(s, n) for s, own in RULINGS.items() for n in own])
def test_a_ruling_that_lifts_a_no_go_shows_it_and_a_scrubbed_copy_agrees(project, start, name):
    start(project)
    assert result(project) == "no-go"
    RULINGS[start][name](project)
    assert result(project) != "no-go"
    assert_no_go_shows(project)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("start", [failing_index, failing_pilot, failing_harness, failing_beis])
def test_no_sequence_of_rulings_hides_a_no_go(project, start, seed):
    start(project)
    rulings = list(RULINGS[start].items())
    for name, ruling in random.Random(seed).sample(rulings, len(rulings)):
        tables = project.session.evidence.current_tables("index-cases")
        if name == "excluded" and not any("bad" in table.column("case_id") for table in tables):
            continue
        ruling(project)
        assert_no_go_shows(project, scrubbed=False)
    assert_no_go_shows(project)


def test_a_no_go_between_two_good_versions_shows(project):
    project.assistant().set(harness.AGREED).table(harness.results())
    replace_first(project, harness.results(3, confidence=0.9))
    replace_first(project, harness.results(confidence=0.85))
    assert_no_go_shows(project)


def test_undoing_an_exclusion_removes_the_ruling(project):
    failing_index(project)
    project.set({"index.exclusions.bad": RULING}).session.undo()
    assert project.session.assessment.as_found.rulings == []


def test_a_better_set_from_another_configuration_is_no_ruling(project):
    failing_harness(project)
    second = project.package("second").session.evidence.bundles[-1].contract
    project.set({"workflow.bundle": second}).table(harness.results(result_set="2"))
    assert project.session.assessment.as_found.rulings == []


def test_supplying_answers_references_and_first_adjudications_is_no_ruling(project):
    rows = [*pilot.twenty(), *pilot.items("open", 1, None, "sound")]
    pilot.measured(project, [row | {"predicted": None, "reference": None} for row in rows])
    replace_first(project, rows).table(pilot.ratings(open_0="sound flawed"))
    adjudicate(project, "sound", "open-0")
    assert project.session.assessment.as_found.rulings == []


LATE_TIERS = {
    "corrected": replace_first,
    "further": lambda p, rows: p.table(rows[:1]),
    "vectors": lambda p, rows: p.table([{"vector_id": "V0", "input": "?", "risk_tier": "low"}]),
}


@pytest.mark.parametrize(("way", "wrong"), [*((way, 1) for way in LATE_TIERS), ("vectors", 0)])
def test_a_late_risk_tier_is_a_ruling_where_a_decision_was_wrong(project, way, wrong):
    first, *others = harness.results(wrong, confidence=0.8)
    project.assistant().set(harness.AGREED | {"harness.targets.accuracy_high": 0.9})
    project.table([first | {"risk_tier": None}, *others])
    LATE_TIERS[way](project, [first | {"risk_tier": "low"}, *others])
    for each in (project.session.assessment, draft(project.session).assessment):
        assert each.as_found.recommendation == ("incomplete" if wrong else None)
        assert (each.computed == "go") == (not wrong)


def test_a_late_vector_does_not_make_a_false_refusal_right(project):
    project.assistant().set(harness.AGREED | {"harness.targets.false_refusals": 0.1})
    project.table(harness.results() + refused(evidence_sufficient=None))
    project.table([{"vector_id": "V9", "input": "?", "evidence_sufficient": False}])
    assert result(project) == "no-go"


def test_a_waiver_is_a_ruling_only_after_the_results(project):
    waived = {"pilot.waived_challenges.hidden_text": RULING}
    pilot.registered(project, waived).freeze().table(pilot.twenty())
    assert project.session.assessment.as_found.rulings == []
    project.set({"pilot.waived_challenges.prompt_injection": RULING})
    (ruling,) = project.session.assessment.as_found.rulings
    assert ruling.text == "challenges waived (prompt injection)"


def test_the_timeline_keeps_the_answer_and_none_of_the_words(project):
    failing_check(project)
    oversee(project, False)
    kept = project.session.assessment.facts.history.model_dump_json(include={"timeline"})
    assert '"supported":false' in kept and '"holds":false' in kept
    assert not [text for text in ("It is so", "Tried it", "Second Person") if text in kept]


def codes(project):
    return {finding.code: finding.severity for finding in project.session.assessment.findings}


def test_an_index_under_90_rules_out_production(project):
    index.scored(project, cases(), {"decision.stage": "production"})
    assert result(project) == "go"
    project.table([run(name, observed_state="lost") for name in ("worse", "worst")])
    assert "production-ruled-out" in codes(project)


def test_a_pilot_with_no_lane_in_use_rules_out_production(project):
    pilot.measured(project, pilot.twenty(), {"decision.stage": "production"})
    assert "production-ruled-out" not in codes(project)
    assert "production-ruled-out" in codes(project.set({f"{pilot.DECISION}.decision": "shadow"}))


def test_a_lane_is_held_against_its_planned_size_as_it_was_planned(project):
    pilot.measured(project, pilot.twenty(), {"pilot.planning.width": 0.2})
    assert codes(project)["pilot-lane-undersized"] == "condition"
    found = codes(project.set({"pilot.planning.width": 0.5}))
    assert "pilot-lane-undersized" not in found and "rulings-improved-result" in found


def test_declaring_it_deterministic_is_a_ruling_only_after_the_results(project):
    key = "index.protocol.deterministic"
    index.scored(project, cases()).set({key: False}).set({key: True})
    assert result(project) == "go"
    index.scored(project, cases(), {key: False}).set({key: True})
    assert result(project) == "go-with-conditions"
    assert project.session.assessment.as_found.recommendation == "incomplete"


def test_page_one_says_how_much_an_assistants_cases_prove(project):
    project.assistant().set(harness.AGREED).table(harness.results())
    assert "accuracy could be as low as 56.6%" in disclosures.cases_line(project.session.assessment)


@pytest.mark.parametrize("stage", ["pilot", "production"])
def test_the_index_tile_speaks_of_production_only_at_that_stage(project, stage):
    index.scored(project, cases(), {"decision.stage": stage})
    ((_, annex),) = project.session.assessment.annexes
    assert ("production" in annex.headline.detail) == (stage == "production")


def test_right_answers_given_again_under_ids_in_capitals_count_once(project):
    rows = pilot.twenty(6)
    pilot.measured(project, rows)
    project.table([row | {"item_id": row["item_id"].upper()} for row in rows[:14]])
    accuracy = project.status()["metrics"]["pilot.claims.accuracy"]
    assert (accuracy["numerator"], accuracy["denominator"]) == (14, 20)


@pytest.mark.parametrize("in_new_round", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "is_go"), [("", "", False), ("01", "01", False), ("01", "02", True)]
)
def test_results_for_a_later_bundle_need_later_times(project, in_new_round, first, second, is_go):
    def made_on(day):
        return {"decided_at": f"2026-03-{day}T09:00:00Z"} if day else {}

    project.assistant().set(harness.AGREED).table(harness.results(3, **made_on(first)))
    if in_new_round:
        project.new_round().package("second")
    else:
        project.package("second")
        project.set({"workflow.bundle": project.session.evidence.bundles[-1].contract})
    project.table(harness.results(result_set="2", **made_on(second)))
    assert (result(project) == "go") == is_go
    scrubbed = {finding.code for finding in draft(project.session).assessment.findings}
    assert ("results-may-predate-bundle" in scrubbed) != is_go


@pytest.mark.parametrize(("day", "is_doubted"), [("01", True), ("02", False)])
def test_an_index_retest_shows_by_its_start_times_that_it_is_newer(project, day, is_doubted):
    def started_on(day):
        return [row | {"started_at": f"2026-03-{day}T09:00:00Z"} for row in cases()]

    project.assistant().set(STATED).table(started_on("01"))
    project.new_round().package("second")
    project.table(started_on(day))
    scrubbed = {finding.code for finding in draft(project.session).assessment.findings}
    assert ("results-may-predate-bundle" in scrubbed) == is_doubted
