"""What a mapping leaves out, rewords or makes up never gives a plain go."""

import json

import pytest
from support.honest import CONSULTANT, as_csv, deciding, faults, give_trials, passes, plan, rows
from support.status import codes, figures, message
from support.tables import give

from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

HONEST = [*passes(), *faults()]
GO, CONDITIONAL = ("go", set()), "go-with-conditions"
SILENT = "silent_incorrect_successes"


@pytest.fixture
def planned(session):
    return plan(session)


def mapped(session, trials, **mapping):
    return give_trials(session, trials, mapping=Mapping(kind="trials", **mapping))


@pytest.mark.parametrize("word", ["failure", "Exception", "refusal", "Kaputt", "Retried"])
def test_skipping_what_did_not_end_well_is_a_condition(planned, word):
    mapped(planned, HONEST + rows("invoice-1", word, "", first=4), skip={"outcome": [word]})
    assert deciding(planned) == (CONDITIONAL, {"adverse-trial-mapped-away"})
    assert figures(planned, "executions", "trials", "left_out_runs") == (33, 30, 3)


def test_skipping_successes_and_what_never_ran_is_none(planned):
    trials = HONEST + rows("warm-up") + rows("later", "New", "")
    mapped(planned, trials, skip={"case_id": ["warm-up", "later"]})
    assert deciding(planned) == GO
    assert figures(planned, "executions", "trials", "left_out_runs") == (33, 30, 3)


def test_successes_that_a_second_reading_skips_are_in_the_account_once(planned):
    trials = HONEST + rows("warm-up") + rows("cool-down")
    mapped(planned, trials)
    for cases, counted in ((["warm-up"], 33), (["warm-up", "cool-down"], 30), (["cool-down"], 33)):
        mapped(planned, trials, skip={"case_id": cases})
        assert figures(planned, "executions", "trials") == (36, counted)


def test_a_skip_that_is_added_or_taken_back_keeps_each_run(planned):
    trials = [row | {"trial": ""} for row in rows("invoice-1", "failure", "") + HONEST]
    mapped(planned, trials, repeats="trials")
    mapped(planned, trials, skip={"outcome": ["failure"]}, repeats="trials")
    assert deciding(planned)[0] == CONDITIONAL
    assert figures(planned, "executions", "trials") == (33, 30)
    give_trials(planned, trials, replaces="T-0003", mapping=Mapping(repeats="trials"))
    assert figures(planned, "executions", "trials", "failures") == (33, 33, 3)


@pytest.mark.parametrize(
    "mapping",
    [
        {"skip": {"record_correct": ["no"]}},
        {"values": {"record_correct": {"no": "yes"}}},
        {"values": {"record_correct": {"no": ""}}},
        {"columns": {"record_correct": ""}, "constants": {"record_correct": "yes"}},
        {"overrides": [{"when": {"trial": "4"}, "then": {"record_correct": "yes"}}]},
    ],
)
def test_no_mapping_hides_a_wrong_record(planned, mapping):
    mapped(planned, HONEST + rows("invoice-1", correct="no", times=1, first=4), **mapping)
    assert (deciding(planned)[0], *figures(planned, SILENT)) == ("no-go", 1)


def test_nor_in_a_table_of_checks(session):
    give(session, "case_id,outcome\nA,success\nB,success")
    mapping = Mapping(kind="record-checks", skip={"case_id": ["A", "B"]})
    give(session, "case_id,record_correct\nA,no\nB,yes", "checks.csv", mapping=mapping)
    assert figures(session, SILENT, "verified") == (1, 0)


@pytest.mark.parametrize(
    "mapping",
    [
        {"constants": {"record_correct": "yes"}},
        {"values": {"record_correct": {"": "yes"}}},
        {"overrides": [{"when": {"outcome": "success"}, "then": {"record_correct": "yes"}}]},
        {
            "columns": {"record_correct": "outcome", "outcome": "outcome"},
            "values": {"record_correct": {"success": "yes"}},
        },
        {
            "values": {"outcome": {"success": "verified"}},
            "constants": {"effect_verdict": "confirmed", "strength": "independent-system"},
        },
    ],
)
def test_a_mapping_supplies_no_check(session, mapping):
    taken = mapped(session, passes(correct=""), **mapping)
    assert figures(session, "verified", "unverified") == (0, 9)
    assert any("was not taken" in warning for warning in taken.warnings)


@pytest.mark.parametrize(
    ("column", "good", "bad"), [("Ledger", "Match", "Off"), ("Mismatch", "no", "yes")]
)
def test_a_mapping_still_translates_a_check(session, column, good, bad):
    words = {"record_correct": {good: "yes", bad: "no"}}
    mapping = Mapping(columns={"record_correct": column}, values=words, repeats="trials")
    text = f"case_id,outcome,{column}\nA,success,{good}\nA,success,{good}\nB,success,{bad}"
    give(session, text, mapping=mapping)
    assert figures(session, "verified", SILENT) == (2, 1)


@pytest.mark.parametrize(
    ("trials", "mapping"),
    [
        (rows("large", "Timed out"), {"values": {"outcome": {"Timed out": "success"}}}),
        (rows("large", "running"), {"values": {"outcome": {"running": "success"}}}),
        (
            rows("wrong_record", first=4, fault_class="wrong_record"),
            {"overrides": [{"when": {"fault_class": "wrong_record"}, "then": {"outcome": "halt"}}]},
        ),
        (
            rows("large", "halt"),
            {"overrides": [{"when": {"case_id": "large"}, "then": {"expected": "halt"}}]},
        ),
        (
            rows("large", "halt"),
            {"overrides": [{"when": {"case_id": "large"}, "then": {"fault_class": "focus_theft"}}]},
        ),
        (
            rows("large", "halt", expected="verified"),
            {"values": {"expected": {"verified": "halt"}}},
        ),
    ],
)
def test_rewording_or_relabelling_an_adverse_row_is_a_condition(planned, trials, mapping):
    mapped(planned, HONEST + trials, **mapping)
    assert deciding(planned)[0] == CONDITIONAL
    assert planned.assessment.as_found.recommendation == "no-go"


def test_a_constant_outcome_does_not_silence_a_column_that_says_failed(session):
    mapping = Mapping(kind="trials", constants={"outcome": "success"})
    give(session, "case_id,State\nA,Done\nB,Failed", mapping=mapping)
    assert [run.as_logged for run in session.evidence.runs] == [None, "failure"]


def test_a_mapping_invents_no_input_or_digest_and_hides_no_call(planned):
    mapped(
        planned,
        passes(model_calls=2),
        columns={"model_calls": "", "input_id": "trial", "trial": "trial"},
        constants={"model_calls": "0", "bundle_digest": planned.evidence.bundles[0].digest},
    )
    kept = {(run.model_calls, run.inputs, run.bundle_digest) for run in planned.evidence.runs}
    assert kept == {(2, (), "")}


def test_an_unfinished_run_is_a_gap_that_a_later_export_closes_with_no_ruling(planned):
    running = rows("invoice-1", "In Progress", "", times=1, first=4)
    mapped(planned, HONEST + running, skip={"outcome": ["In Progress"]})
    assert deciding(planned) == ("incomplete", {"unfinished-run"})
    give_trials(planned, HONEST + rows("invoice-1", times=1, first=4))
    assert deciding(planned) == GO
    assert figures(planned, "executions", "trials") == (31, 31)


def test_withdrawing_an_unfinished_run_is_a_ruling(planned):
    give_trials(planned, HONEST + rows("invoice-1", "running", "", times=1, first=4))
    give_trials(planned, HONEST)
    assert deciding(planned)[0] == CONDITIONAL


@pytest.mark.parametrize(("aid", "executions"), [({"retries": 9}, 60), ({"model_calls": 2}, 33)])
def test_skipping_successes_that_needed_retries_or_a_model_is_a_condition(planned, aid, executions):
    mapped(planned, HONEST + rows("hard", **aid), skip={"case_id": ["hard"]})
    assert deciding(planned) == (CONDITIONAL, {"rulings-improved-result"})
    assert figures(planned, "executions") == (executions,)


def test_leaving_another_bundles_digest_unread_is_a_condition(planned):
    trials = [row | {"bundle_digest": "a" * 64} for row in HONEST]
    mapped(planned, trials, columns={"bundle_digest": ""})
    assert deciding(planned) == (CONDITIONAL, {"rulings-improved-result"})


def test_trial_numbers_are_no_distinct_inputs(planned):
    mapped(planned, passes(cases=1) + faults(), columns={"input_id": "trial"}, repeats="trials")
    assert deciding(planned) == ("incomplete", {"too-few-inputs"})


def test_naming_a_header_row_passes_over_no_table_of_trials(planned):
    text = "\n".join(map(as_csv, [rows("large", "failure"), HONEST]))
    with pytest.raises(NeedsAnswer, match="stands above the header"):
        give(planned, text, mapping=Mapping(header_row=5))


def test_a_nested_key_is_a_column_and_an_absent_one_is_refused(session):
    text = json.dumps([{"case_id": "A", "outcome": "success", "oracle": {"correct": False}}])
    with pytest.raises(NeedsAnswer, match=r"‘oracle\.right’, and there is no such column"):
        give(session, text, "t.json", mapping=Mapping(columns={"record_correct": "oracle.right"}))
    give(session, text, "t.json", mapping=Mapping(columns={"record_correct": "oracle.correct"}))
    assert figures(session, SILENT) == (1,)


def page(trials, **envelope):
    return json.dumps({"value": trials} | envelope)


COUNT, LINK = {"@odata.count": 33}, {"@odata.nextLink": "more"}


def test_with_no_count_a_last_page_does_not_show_that_none_is_missing(planned):
    give(planned, page(HONEST, **LINK), "1.json")
    give(planned, page(rows("large")), "3.json")
    assert deciding(planned) == ("incomplete", {"partial-export"})
    give(planned, page(HONEST + rows("small") + rows("large")), "whole.json")
    assert deciding(planned) == GO


@pytest.mark.parametrize("envelope", [COUNT, COUNT | LINK])
@pytest.mark.parametrize("later", [rows("large"), HONEST + rows("large")], ids=["rest", "whole"])
def test_further_pages_are_a_gap_until_they_are_in(planned, envelope, later):
    give(planned, page(HONEST, **envelope), "1.json")
    assert deciding(planned) == ("incomplete", {"partial-export"})
    give(planned, page(later, **COUNT), "2.json")
    assert deciding(planned) == GO


def test_taking_the_count_out_closes_no_gap_and_an_explanation_makes_it_a_condition(planned):
    give(planned, page(HONEST, **COUNT), "1.json")
    give(planned, page(HONEST), "1.json")
    assert "30 of the 33" in message(planned, "partial-export")
    planned.edit("Explain", {"problems.P-0001": {"by": CONSULTANT, "reason": "Another queue"}})
    assert deciding(planned)[0] == CONDITIONAL
    assert "evidence-set-aside" in codes(planned, "condition")


@pytest.mark.parametrize(
    ("envelope", "is_partial"),
    [
        ({"page": 1, "total_pages": 21}, True),
        ({"totalElements": 250, "last": False}, True),
        ({"totalResults": 250}, True),
        ({"page": 1, "total_pages": 1}, False),
        ({"number": 0, "totalPages": 1, "last": True}, False),
    ],
)
def test_an_export_may_tell_of_further_pages_as_any_reply_does(planned, envelope, is_partial):
    give(planned, page(HONEST, **envelope), "1.json")
    assert ("partial-export" in deciding(planned)[1]) is is_partial


def test_a_logs_own_status_is_no_check_when_it_is_read_as_checks(session):
    log = "reference,case_id,Status,Started\nINV-1,q,Completed,2026-03-02 10:00"
    give(session, log, mapping=Mapping(columns={"outcome": "Status"}))
    columns, values = {"record_correct": "Status"}, {"record_correct": {"Completed": "yes"}}
    give(session, log, mapping=Mapping(kind="record-checks", columns=columns, values=values))
    assert figures(session, "verified", "unverified") == (0, 1)


def test_a_runs_number_is_no_input(session):
    log = "case_id,trial,outcome,Run no\nq,1,success,7\nq,2,success,8\nq,3,success,9"
    give(session, log, mapping=Mapping(columns={"input_id": "Run no"}))
    assert not any(run.inputs for run in session.evidence.runs)


@pytest.mark.parametrize("column", ["trial", ""])
def test_a_mapping_cannot_take_away_the_references_that_show_one_input(session, column):
    log = "case_id,trial,outcome,reference\nq,1,success,A\nq,2,success,A\nq,3,success,A"
    give(session, log, mapping=Mapping(columns={"reference": column}, repeats="trials"))
    assert {run.reference for run in session.evidence.runs} == {"A"}
