"""What a second file is to the first: the same, more, or a correction on record."""

import pytest
from support.status import codes, figures, message
from support.tables import give

from workbench.actions.rulings import confirm_risk, record_checks
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.vocabulary import Found
from workbench.readers.tables.questions import NeedsAnswer

FIRST = """
case_id,trial,outcome,record_correct,latency_s
A,1,success,yes,10.1
A,2,success,yes,10.2
A,3,failure,,10.3
B,1,success,no,10.4
"""
RERUN = FIRST.replace("10.", "20.")
SILENT = "silent_incorrect_successes"


@pytest.fixture
def first(session):
    give(session, FIRST)
    return session


def test_distinct_trials_of_two_files_both_count_and_shared_ones_once(first):
    plan = give(first, "case_id,trial,outcome,latency_s\nA,3,failure,10.3\nA,4,halt,9", "more.csv")
    assert figures(first, "trials", "failures", "halts") == (5, 1, 1)
    assert "Counted once, being in T-0001 already: 1 row" in plan.warnings[0]


@pytest.mark.parametrize("name", ["trials.csv", "final.csv"])
def test_a_corrected_file_takes_the_place_of_the_first_on_record(first, name):
    plan = give(first, FIRST.replace("A,3,failure,", "A,3,success,yes"), name)
    assert "It replaces T-0001: 1 changed, 0 removed, 0 added" in plan.taken()[0]
    assert figures(first, "trials", "verified", "failures") == (4, 3, 0)
    assert "R-0003" in message(first, "adverse-trial-replaced")
    with Session.open(first.folder.path, write=False) as reopened:
        assert reopened.evidence == first.evidence
        assert reopened.evidence.replaced[0].earlier.reported == "failure"
        assert len(reopened.folder.files()) == 2


def test_a_correction_that_hides_nothing_raises_no_condition(first):
    give(first, FIRST.replace("10.3", "11.3").replace("A,2,success,yes", "A,2,halt,yes"))
    assert figures(first, "trials", "halts") == (4, 1)
    assert "table-replaced" in codes(first, "note")
    assert "adverse-trial-replaced" not in codes(first)


def test_taking_an_adverse_row_out_is_a_condition_and_can_be_gone_back_on(first):
    give(first, FIRST.replace("A,3,failure,,10.3\n", ""))
    assert figures(first, "trials", "failures") == (3, 0)
    assert "adverse-trial-replaced" in codes(first, "condition")
    assert not give(first, FIRST).adds_evidence
    give(first, FIRST, replaces="t-0002")
    assert figures(first, "trials", "failures") == (4, 1)


@pytest.mark.parametrize("row", ["B,1,success,yes,10.4", "B,1,halt,no,10.4", "C,1,halt,,10.4", ""])
def test_no_correction_clears_a_silent_incorrect_success(first, row):
    corrected = FIRST.replace("B,1,success,no,10.4", row).replace("10.1", "11.1")
    for _ in range(2):
        plan = give(first, corrected, replaces=first.evidence.tables[-1].id)
        assert figures(first, SILENT) == (1,)
        assert "Left as it was: R-0004" in plan.warnings[0]
    assert len(first.evidence.tables) == 2


def test_a_second_person_does_clear_it_and_no_later_version_brings_it_back(first):
    with pytest.raises(Refusal, match="second person"):
        record_checks(first, ["R-0004"], Found.RIGHT, first.user, "Looked again", corrects=True)
    record_checks(first, ["R-0004"], Found.RIGHT, "Second Person", "Looked again", corrects=True)
    give(first, FIRST.replace("10.1", "11.1"))
    assert figures(first, SILENT) == (0,)


def test_a_yes_that_is_taken_back_no_longer_verifies_and_one_filled_in_does(first):
    give(first, FIRST.replace("A,1,success,yes", "A,1,success,"))
    assert figures(first, "verified", "unverified") == (1, 1)
    give(first, FIRST.replace("10.2", "11.2"))
    assert figures(first, "verified", "unverified") == (2, 0)


def test_a_mistyped_case_goes_with_its_correction(session):
    give(session, "case_id,outcome\nInvioce,success")
    give(session, "case_id,outcome\nInvoice,success", replaces="trials.csv")
    assert [case.id for case in session.assessment.sprint.cases] == ["Invoice"]


def test_the_same_numbers_with_other_measurements_are_asked_about(first):
    with pytest.raises(NeedsAnswer, match=r"--replaces T-0001 .* or --replaces none") as refused:
        give(first, RERUN)
    assert refused.value.questions[0].option == "replaces"
    give(first, RERUN, replaces="none")
    assert figures(first, "trials", SILENT) == (8, 2)
    assert not give(first, RERUN, replaces="none").adds_evidence
    assert not give(first, RERUN).adds_evidence


def test_trials_that_began_at_other_times_are_other_trials(session):
    for day in (1, 2):
        give(session, f"case_id,trial,outcome,started_at\nA,1,success,2026-03-0{day}")
    assert figures(session, "trials") == (2,)


def test_a_few_corrected_rows_do_not_silently_withdraw_the_rest(first):
    with pytest.raises(NeedsAnswer, match="Is this a correction"):
        give(first, "case_id,trial,outcome,record_correct,latency_s\nA,3,success,yes,10.3")


def test_further_trials_cannot_redefine_their_case(first):
    with pytest.raises(NeedsAnswer, match=r"row 2, column fault_class.*A is representative"):
        give(first, "case_id,trial,fault_class,outcome\nA,4,wrong_record,halt", "more.csv")


def test_replaces_must_name_one_table_of_the_same_kind(first):
    with pytest.raises(Refusal, match=r"The tables are: T-0001 \(trials, trials.csv\)"):
        give(first, RERUN, replaces="T-0009")
    with pytest.raises(Refusal, match="T-0001 is a trials table"):
        give(first, "step_id,action\ns1,click", "steps.csv", replaces="T-0001")


def test_a_corrected_risk_is_a_new_proposal(session):
    steps = "step_id,action,risk\ns1,click,read-only\ns2,click,read-only"
    give(session, steps, "steps.csv")
    confirm_risk(session, ["s1", "s2"], None, "Owner", "Agreed")
    give(session, steps.removesuffix("read-only") + "irreversible", "steps.csv")
    classed = [
        (step.classed.risk, step.classed.confirmed) for step in session.assessment.sprint.steps
    ]
    assert classed == [("read-only", True), ("irreversible", False)]


def test_a_table_of_a_method_is_replaced_in_the_same_way(session):
    fields = "case_id,run,field,expected,observed\nA,1,total,007,7\nA,1,name,x,x\nB,1,name,y,y"
    give(session, fields, "fields.csv")
    give(session, fields.replace(",7\n", ",007\n"), "fields.csv")
    (current,) = session.evidence.current_tables("index-fields")
    assert (current.replaces, current.columns["observed"]) == ("T-0001", ["007", "x", "y"])
