"""Trouble that a log tells of in its own words or columns does not end in a plain go."""

import json
import zipfile

import pytest
from support import engine, honest
from support.exports import item, send
from support.honest import deciding, passes, rows
from support.reconciling import as_text
from support.tables import give

from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.readers.tables.mapping import Mapping

GO = ("go", set())
NOT_COUNTED = ("go-with-conditions", {"evidence-not-counted"})
MAPPED_AWAY = ("go-with-conditions", {"adverse-trial-mapped-away"})


def with_one(session, mapping=None, **row):
    (last,) = rows("invoice-1", times=1, first=4)
    honest.give_trials(session, [*passes(), last | row], mapping=mapping or Mapping())
    return deciding(session)


@pytest.mark.parametrize(
    ("state", "result"),
    [
        ("Failed - posted by hand", MAPPED_AWAY),
        ("Completed with errors", MAPPED_AWAY),
        ("NOK", MAPPED_AWAY),
        ("Completed manually", MAPPED_AWAY),
        ("Completed without errors", GO),
        ("Posted", GO),
    ],
)
def test_a_state_that_tells_of_trouble_is_no_success(sprint, state, result):
    mapping = Mapping(values={"outcome": {state: "success"}})
    assert with_one(sprint, mapping, outcome=state) == result


@pytest.mark.parametrize(
    ("state", "result"), [("Crashed: null reference", MAPPED_AWAY), ("Validation failed", GO)]
)
def test_a_crash_is_no_halt(sprint, state, result):
    mapping = Mapping(values={"outcome": {state: "halt"}})
    case = "stale_target"
    assert with_one(sprint, mapping, outcome=state, case_id=case, fault_class=case) == result


@pytest.mark.parametrize(
    ("answer", "result"),
    [("no - see Ann", "no-go"), ("Wrong amount", "no-go"), ("no duplicate found", "go")],
)
def test_a_worded_no_is_a_no(sprint, answer, result):
    mapping = Mapping(values={"record_correct": {answer: "yes"}})
    assert with_one(sprint, mapping, record_correct=answer)[0] == result


@pytest.mark.parametrize(
    ("cells", "result"),
    [
        ({"halt_reason": "System exception: no login"}, MAPPED_AWAY),
        ({"Exception type": "System"}, MAPPED_AWAY),
        ({"halt_reason": "The window was not found"}, MAPPED_AWAY),
        ({"retries": 3}, MAPPED_AWAY),
        ({"latency_s": 20}, MAPPED_AWAY),
        ({"halt_reason": "Not due yet", "retries": 0, "Exception type": "None"}, GO),
    ],
)
def test_a_skipped_row_that_shows_an_attempt_was_run(sprint, cells, result):
    mapping = Mapping(skip={"outcome": ("Skipped",)})
    assert with_one(sprint, mapping, outcome="Skipped", record_correct="", **cells) == result


@pytest.mark.parametrize("column", ["Exception Reason", "Ended (absolute)"])
def test_so_was_a_deleted_item(sprint, column):
    send(sprint, [item(1), item(2, "Deleted", **{column: "2026-03-02 10:00:00.000"})])
    assert "unfinished-run" in deciding(sprint)[1]


@pytest.mark.parametrize(
    ("column", "value", "codes"),
    [
        ("Attempts", 3, {"target-needs-retries"}),
        ("Attempt no", "2 of 3", {"target-needs-retries"}),
        ("Retry count", 2, {"target-needs-retries"}),
        ("Injected fault", "wrong_record", {"evidence-not-counted"}),
        ("Injected fault", "none", set()),
        ("Expected outcome", "halt", {"evidence-not-counted"}),
        ("Retries used", 2, {"target-needs-retries"}),
        ("No. of model calls", 2, {"model-calls"}),
        ("Record OK?", "N", {"evidence-not-counted"}),
        ("Reruns", 2, {"target-needs-retries"}),
        ("silent_incorrect_success", "yes", {"evidence-not-counted"}),
        ("silent_incorrect_success", "no", set()),
        ("Attempts", 1, set()),
        ("LLM calls", 1, {"model-calls"}),
    ],
)
def test_columns_under_other_names_are_heard(sprint, column, value, codes):
    honest.give_trials(sprint, passes(**{column: value}))
    assert deciding(sprint)[1] == codes


@pytest.mark.parametrize(
    ("column", "answer", "result"),
    [
        ("QA check", "Wrong", NOT_COUNTED),
        ("QA check", "Failed", NOT_COUNTED),
        ("Matches ledger", "N", NOT_COUNTED),
        ("QA check", "No errors", GO),
        ("Posted correctly", "no", NOT_COUNTED),
        ("QA", "no", GO),
    ],
)
def test_a_column_of_checks_that_is_not_read_is_heard(sprint, column, answer, result):
    assert with_one(sprint, **{column: answer}) == result


def test_attempts_that_only_number_the_trials_are_no_retries(sprint):
    honest.give_trials(sprint, [row | {"Attempt": row["trial"]} for row in passes()])
    assert deciding(sprint) == GO


def test_an_attempt_with_a_row_of_its_own_is_not_counted_again(session):
    log = "case_id,reference,outcome,Attempt\nq,A,failure,1\nq,A,success,3\nq,B,success,3"
    give(session, log)
    assert [run.retries for run in session.evidence.runs] == [0, 1, 2]


@pytest.mark.parametrize(("answer", "result"), [("No", NOT_COUNTED), ("Yes", GO)])
def test_a_further_answer_in_a_table_of_checks_is_heard(sprint, answer, result):
    honest.give_trials(sprint, passes(correct=""), "first.csv")
    checks = [{"case_id": r["case_id"], "trial": r["trial"]} for r in passes()]
    more = {"record_correct": "yes", "Amount correct": answer}
    give(sprint, as_text([check | more for check in checks]), "checks.csv")
    assert deciding(sprint) == result


@pytest.mark.parametrize(("column", "result"), [("Posted correctly", NOT_COUNTED), ("QA", GO)])
def test_a_no_in_a_work_list_is_heard_where_it_asks_if_the_record_is_right(sprint, column, result):
    honest.give_trials(sprint, passes())
    give(sprint, f"Invoice,{column}\nINV-1,yes\nINV-2,wrong", "qa.csv", kind="expected")
    assert deciding(sprint) == result


def test_a_status_beside_the_outcome_is_heard_with_no_mapping(sprint):
    assert with_one(sprint, Status="System Exception") == MAPPED_AWAY


@pytest.mark.parametrize(("outcome", "result"), [("failure", NOT_COUNTED), ("success", GO)])
def test_a_log_in_an_attached_zip_is_heard(sprint, tmp_path, outcome, result):
    honest.give_trials(sprint, passes())
    with zipfile.ZipFile(tmp_path / "day.zip", "w") as archive:
        archive.writestr("day.csv", honest.as_csv(rows("x", outcome)))
    import_paths(sprint, [tmp_path / "day.zip"], kind="attachment")
    assert deciding(sprint) == result


def test_a_halted_run_whose_report_has_another_name_is_heard(sprint, tmp_path):
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent/trials.csv").write_text(honest.as_csv(passes()))
    (tmp_path / "sent/report (1).json").write_text(json.dumps(engine.report(ending="crash")))
    import_as_proposed(sprint, [tmp_path / "sent"], Progress(), LooseRuns(), Mapping(), "")
    assert deciding(sprint) == NOT_COUNTED


CHECKS = "reference,record_correct,comment\nINV-1,no,twice"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (honest.as_csv(rows("x", fault_class="wrong_record")), NOT_COUNTED),
        (honest.as_csv(rows("x", expected="halt")), NOT_COUNTED),
        (honest.as_csv(rows("x", "failure") + rows("y", correct="perhaps")), NOT_COUNTED),
        (CHECKS, NOT_COUNTED),
        (honest.as_csv(rows("wrong_record", "failure")), NOT_COUNTED),
        (honest.as_csv(rows("wrong_record", "halt", times=4)), NOT_COUNTED),
        ("Task,Status\nInstall,Done\nAccept,In Progress\nTrain,Pending", GO),
        (honest.as_csv(rows("x", fault_class="benign_drift")), GO),
        (as_text([row | {"note": "seen"} for row in honest.faults()]), GO),
    ],
    ids=[
        "through",
        "unhalted",
        "damaged",
        "checks",
        "crashed",
        "more",
        "tasks",
        "drift",
        "same halts",
    ],
)
def test_an_attached_table_is_a_condition_if_it_shows_more_trouble(sprint, text, result):
    honest.give_trials(sprint, passes())
    give(sprint, text, "other.csv", kind="attachment")
    assert deciding(sprint) == result


def test_checks_that_a_folder_leaves_out_are_heard(sprint, tmp_path):
    folder = tmp_path / "sent"
    folder.mkdir()
    (folder / "trials.csv").write_text(honest.as_csv(passes()))
    (folder / "notes.csv").write_text(CHECKS)
    import_as_proposed(sprint, [folder], Progress(), LooseRuns(), Mapping(), "")
    assert deciding(sprint) == NOT_COUNTED


@pytest.mark.parametrize("word", ["Normal", "Happy path", "keine", "baseline"])
def test_a_word_for_no_fault_is_no_fault_class(sprint, word):
    honest.give_trials(sprint, passes(fault_class=word))
    assert deciding(sprint) == GO


def test_a_limit_on_retries_is_no_count_of_them(session, tmp_path):
    log = "Invoice,Status,Max retries\nINV-1,Completed,3\nINV-2,Completed,3"
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent/log.csv").write_text(log)
    import_as_proposed(session, [tmp_path / "sent"], Progress(), LooseRuns(), Mapping(), "")
    assert [run.retries for run in session.evidence.runs] == [0, 0]


def test_a_home_made_log_that_is_cut_short_is_not_passed_over(session, tmp_path):
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent/one.csv").write_text("Invoice,Status,Message\nINV-1,Completed,")
    (tmp_path / "sent/two.csv").write_text('Invoice,Status,Message\nINV-2,Failed,"No')
    with pytest.raises(Refusal, match=r"two\.csv"):
        import_as_proposed(session, [tmp_path / "sent"], Progress(), LooseRuns(), Mapping(), "")
