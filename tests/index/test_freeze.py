"""The freeze and the journal, through a real project folder."""

import pytest
from support.engine import write_campaign
from support.scene import RULING

from workbench.actions.get_set import set_value
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import freeze_plan
from workbench.base.errors import Refusal
from workbench.rules.finding import SPRINT_RULES

CASES = """case_id,run,set,type,expected_state,observed_state,repaired,latency_s,cost
A,1,evaluation,ordinary,posted,posted,no,30,0.1
B,1,evaluation,ordinary,posted,posted,no,90,0.1
"""
BUDGETS = {"index.latency_budget_s": 60, "index.cost_budget": 0.12}


@pytest.fixture
def bring_cases(session, tmp_path):
    path = tmp_path / "index-cases.csv"
    path.write_text(CASES)
    return lambda: import_paths(session, [path])


def codes(session):
    return {finding.code for finding in session.assessment.findings}


def terms_as_found(session):
    return session.assessment.as_found.reverted.facts.project.index.terms


def amended(session):
    return [(a.old, a.new, a.relaxed) for a in session.assessment.sprint.amendments]


@pytest.mark.parametrize(
    ("key", "text", "relaxed"),
    [
        ("index.latency_budget_s", "90", True),
        ("index.latency_budget_s", "30", False),
        ("index.latency_budget_s", "", True),
        ("index.cost_budget", "0.13", True),
        ("index.least_total", "70", True),
        ("index.least_total", "90", False),
        ("index.aggregation", "pooled", True),
        ("index.aggregation", "every-run", False),
        ("index.normalisation.case", "true", True),
        ("index.normalisation.trim", "false", False),
        ("index.normalisation.numeric_fields", "total", True),
        ("index.informational", "true", True),
    ],
)
def test_a_change_after_results_is_an_amendment(session, bring_cases, key, text, relaxed):
    agreed = {"index.least_total": 80, "index.aggregation": "majority"}
    session.edit("Agree", BUDGETS | agreed | {"index.normalisation.trim": True})
    bring_cases()
    agreed_terms = session.project.index.terms
    set_value(session, key, text)
    assert [was_relaxed for *_, was_relaxed in amended(session)] == [relaxed]
    assert (terms_as_found(session) == agreed_terms) == relaxed


def test_a_budget_first_set_after_results_counts_and_then_binds(session, bring_cases):
    bring_cases()
    session.edit("Agree", BUDGETS)
    assert session.assessment.metrics["index.service_level_attainment"].value == 0.5
    assert "index-budget-set-late" in codes(session)
    assert SPRINT_RULES["terms-relaxed"].code not in codes(session)
    session.edit("Loosen", {"index.latency_budget_s": 90})
    assert terms_as_found(session).latency_budget_s == 60
    assert ("60", "90", True) in amended(session)


def test_a_change_between_the_freeze_and_results_is_printed_but_is_no_condition(session):
    session.edit("Agree", BUDGETS | {"index.enabled": True})
    freeze_plan(session)
    session.edit("Loosen", {"index.aggregation": "pooled"})
    assert amended(session) == [("every-run", "pooled", True)]
    assert SPRINT_RULES["terms-relaxed"].code not in codes(session)


def test_taking_up_the_index_after_the_trials_relaxes_nothing(session, bring_cases, tmp_path):
    write_campaign(tmp_path / "evidence")
    import_paths(session, [tmp_path / "evidence"])
    session.edit("Agree", {"index.informational": True, "index.normalisation.case": True})
    bring_cases()
    assert amended(session) == []
    assert not codes(session) & {SPRINT_RULES["terms-relaxed"].code, "index-informational-too-late"}


def test_dropping_the_index_after_its_trials_is_a_condition(session, tmp_path):
    session.edit("Agree", {"index.enabled": True})
    write_campaign(tmp_path / "evidence")
    import_paths(session, [tmp_path / "evidence"])
    session.edit("Drop", {"index.enabled": False})
    assert SPRINT_RULES["terms-relaxed"].code in codes(session)


def test_gates_and_exclusions_go_into_the_journal(session, bring_cases):
    bring_cases()
    gate = {"index.gates.missing_accountability": RULING | {"result": "fail"}}
    session.edit("Rule", gate | {"index.exclusions.B": RULING})
    entry = session.folder.journal.entries[-1]
    assert entry.get("index.gates")["missing_accountability"]["result"] == "fail"
    assert entry.get("index.exclusions")["B"]["by"] == RULING["by"]


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("index.exclusions.Z", '{"by": "A", "reason": "B"}', "no case ‘Z’"),
        ("index.exclusions.A", '{"by": "A", "reason": " "}', "cannot be left empty"),
        ("index.gates.missing_accountability.result", "pass", "by: This is needed"),
        ("index.latency_budget_s", "-1", "greater than 0"),
    ],
)
def test_a_statement_that_makes_no_sense_is_refused(session, bring_cases, key, text, cause):
    bring_cases()
    before = session.project
    with pytest.raises(Refusal, match=cause):
        set_value(session, key, text)
    assert session.project == before
