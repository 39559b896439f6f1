"""Corrections, exclusions, another bundle, freezes and amendments."""

import pytest
from support import engine
from support.status import codes, figures, status, take

from workbench.actions import rulings
from workbench.actions.get_set import set_value
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.vocabulary import Found, Risk
from workbench.model.project.plan import Plan
from workbench.rules.sprint.amendments import plan_changes

RATE = "plan.targets.verified_rate"
FIRST, SECOND = "First Person", "Second Person"


@pytest.fixture
def accused(ready):
    """The id of a verified run in whose record a person found nothing."""
    run_id = ready.assessment.sprint.case_by_id["representative"].trials[0].id
    rulings.record_checks(ready, [run_id], Found.NOTHING, FIRST, "Read the table")
    return run_id


def amendments(session):
    return [(a.label, a.old, a.new, a.relaxed) for a in session.assessment.sprint.amendments]


def test_a_silent_success_is_not_excluded_outvoted_or_undone(ready, accused):
    with pytest.raises(Refusal, match="cannot be excluded"):
        rulings.exclude_runs(ready, [accused], FIRST, "A fluke", rig_fault=True)
    rulings.record_checks(ready, [accused], Found.RIGHT, SECOND, "Looked again")
    ready.undo()
    assert "silent-incorrect-success" in codes(ready, "blocker")


def test_only_a_second_person_corrects_a_check(ready, accused):
    with pytest.raises(Refusal, match="second person"):
        rulings.record_checks(ready, [accused], Found.RIGHT, " first-PERSON", "x", corrects=True)
    rulings.record_checks(ready, [accused], Found.RIGHT, SECOND, "Wrong tenant", corrects=True)
    with Session.open(ready.folder.path, write=False) as reopened:
        assert codes(reopened) == codes(reopened, "condition") == {"check-corrected"}
        assert len(reopened.assessment.sprint.trial_by_id[accused].checks) == 3
    rulings.record_checks(ready, [accused], Found.WRONG, FIRST, "Read it once more")
    assert ready.assessment.computed == "no-go"


def test_a_corrected_oracle_does_not_come_back_with_its_file(session, tmp_path):
    engine.write_run(tmp_path / "trial/run", engine.report())
    engine.write(tmp_path / "trial/oracle.json", engine.oracle(ending="partial"))
    take(session, tmp_path / "trial")
    with pytest.raises(Refusal, match="second person"):
        rulings.record_checks(session, ["R-0001"], Found.RIGHT, session.user, "x", corrects=True)
    rulings.record_checks(session, ["R-0001"], Found.RIGHT, SECOND, "Stale query", corrects=True)
    take(session, tmp_path / "trial")
    assert codes(session, "blocker") == set()


def test_a_check_needs_a_name_and_a_method(ready):
    with pytest.raises(Refusal, match="who looked"):
        rulings.record_checks(ready, ["R-0001"], Found.RIGHT, FIRST, " ")


def test_a_run_stays_in_the_case_that_its_evidence_gives(ready):
    with pytest.raises(Refusal, match="evidence puts R-0001"):
        rulings.assign_runs(ready, ["R-0001"], "representative", "")


def test_a_new_bundle_clears_a_silent_success_and_starts_from_nothing(ready, accused, tmp_path):
    rulings.confirm_risk(ready, ["open", "save"], None, FIRST, "Walked through")
    data = engine.workflow()
    data["steps"][2]["timeout_s"] = 9.0
    mended = engine.write_bundle(tmp_path / "mended", data=data)
    take(ready, mended.folder)
    assert ready.assessment.computed == "no-go"
    set_value(ready, "workflow.bundle", mended.digest[:10])
    assert ready.assessment.computed == "incomplete"
    assert figures(ready, "trials", "void_runs") == (0, 24)
    assert [step["risk_confirmed"] for step in status(ready)["steps"]] == [True, False, False]


def test_policy_follows_the_confirmed_class(ready):
    rulings.confirm_risk(ready, ["open"], Risk.STATE_CHANGING, FIRST, "It locks the record")
    assert codes(ready, "blocker") == {"coverage-absent"}


def test_only_unreadable_evidence_can_be_set_aside(ready, tmp_path):
    engine.write(tmp_path / "in/a/report.json", b"{")
    engine.write_run(tmp_path / "in/b", engine.report(), seal=True)
    engine.write(tmp_path / "in/b/seal.json", {})
    take(ready, tmp_path / "in")
    rulings.set_aside(ready, ["P-0001"], FIRST, "The disk failed")
    assert codes(ready, "condition") == {"evidence-set-aside"}
    with pytest.raises(Refusal, match="P-0002 cannot be set aside"):
        rulings.set_aside(ready, ["P-0002"], FIRST, "The disk failed")


def test_the_plan_is_free_until_it_is_frozen_or_results_are_in(session, bundle):
    take(session, bundle.folder)
    session.edit("Relax", {RATE: 0.5})
    take(session, bundle.folder.parent)
    assert (amendments(session), "terms-relaxed" in codes(session)) == ([], False)


def test_a_change_after_the_freeze_is_an_amendment(session, bundle):
    rulings.freeze_plan(session)
    with pytest.raises(Refusal, match="frozen already"):
        rulings.freeze_plan(session)
    session.edit("Relax", {RATE: 0.8})
    take(session, bundle.folder.parent)
    assert amendments(session) == [("Verified rate", "90%", "80%", True)]
    assert "terms-relaxed" not in codes(session)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        (RATE, 0.8),
        ("plan.targets.distinct_inputs", 1),
        ("plan.targets.over_halt_rate", 0.1),
        ("plan.targets.model_calls_agreed", True),
        ("plan.policy.irreversible.identity", False),
        ("plan.faults.focus_theft.required", False),
    ],
)
def test_relaxing_after_results_needs_a_reason_even_where_it_changes_nothing(ready, key, value):
    ready.edit("Relax", {key: value})
    assert codes(ready) == {"missing-field"}
    ready.edit("Explain", {"decision.amendment_reason": "The owner agreed"})
    rulings.freeze_plan(ready)
    assert codes(ready) == set()
    assert [relaxed for *_, relaxed in amendments(ready)] == [True]
    assert not list(plan_changes(Plan(), ready.assessment.as_found.reverted.facts.project.plan))
    ready.undo()
    ready.undo()
    assert codes(ready) == set()


def test_tightening_is_printed_and_costs_nothing(ready):
    ready.edit("Tighten", {RATE: 1})
    assert (codes(ready), amendments(ready)) == (set(), [("Verified rate", "90%", "100%", False)])


def test_a_freeze_after_results_binds_too(ready):
    ready.edit("Agree", {"economics.thresholds.net_monthly": 20_000})
    rulings.freeze_plan(ready)
    assert ready.assessment.computed == "no-go"
    set_value(ready, "economics.thresholds.net_monthly", "")
    assert "terms-relaxed" in codes(ready)
    assert amendments(ready) == [("Least net saving a month", "20,000", "none", True)]
