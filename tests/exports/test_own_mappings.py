"""A user's own mapping has the presets' language, and can hide no more than before."""

import pytest
from support.exports import item, write_export
from support.status import codes, figures
from support.tables import give, read

from workbench.base.errors import Refusal
from workbench.readers.tables.mapping import Mapping, load_mapping, mapping_path, save_mapping
from workbench.readers.tables.questions import NeedsAnswer

LOG = """
Ticket,Robot,Result,Try,Began
T1,Post,Broke,1,2026-03-02 09:00:01
T1,Post,Fine,2,2026-03-02 09:01:02
T2,Post,Broke,1,2026-03-02 09:02:03
T3,Post,Busy,1,2026-03-02 09:03:04
T4,Post,Later,1,
"""
THEIRS = {
    "description": "Tickets of our robot.",
    "kind": "trials",
    "columns": {"outcome": "State", "reference": "Ticket", "started_at": "Began"},
    "spellings": {"State": ["Status", "Result"]},
    "values": {"outcome": {"Fine": "success", "Broke": "failure"}},
    "constants": {"case_id": "Tickets"},
    "executions": {"attempt": "Try", "unfinished": ["Busy"], "not_started": ["Later"]},
}


def _with(**executions):
    return Mapping(**THEIRS | {"executions": THEIRS["executions"] | executions})


def test_a_saved_mapping_that_says_what_it_is_for_needs_no_option(session):
    mapping_path("damaged").parent.mkdir(parents=True)
    mapping_path("damaged").write_text("{")
    save_mapping(Mapping(**THEIRS, recognise=[["Ticket", "State", "Try"]]), "ours")
    plan = give(session, LOG)
    assert plan.taken() == ["trials.csv: Tickets of our robot, 5 rows, as T-0001"]
    assert figures(session, "trials", "failures", "retried_runs", "unfinished_runs") == (2, 1, 1, 1)


def test_a_column_that_it_names_in_vain_is_refused(session):
    with pytest.raises(NeedsAnswer, match="reads ‘Parent’, and there is no such column"):
        give(session, LOG, mapping=_with(retry_of="Parent"))


@pytest.mark.parametrize("word", ["Broke", "Failed"])
def test_a_failure_that_it_calls_not_started_is_a_gap(session, word):
    log = f"Ticket,Result,Try,Began\nT1,Fine,1,\nT2,{word},1,"
    give(session, log, mapping=_with(not_started=[word]))
    assert "unfinished-run" in codes(session, "gap")


def test_a_failure_that_it_calls_another_process_is_a_condition(session):
    log = "Ticket,Robot,Result,Try,Began\nT1,Post,Fine,1,\nT2,Other,Broke,1,"
    give(session, log, mapping=_with(process="Robot").with_answers(system="Post"))
    assert figures(session, "trials", "left_out_runs") == (1, 1)
    assert "adverse-trial-mapped-away" in codes(session, "condition")


@pytest.mark.parametrize("files", [1, 2])
def test_a_failure_is_no_retry_of_another_case(session, files):
    header, rows = "Id,case_id,outcome,input_id,Try", ["2,easy,success,A,2", "1,hard,failure,A,1"]
    mapping = Mapping(executions={"id": "Id", "attempt": "Try"})
    for number, part in enumerate([rows] if files == 1 else [rows[:1], rows[1:]]):
        give(session, "\n".join([header, *part]), f"{number}.csv", mapping=mapping)
    assert figures(session, "trials", "failures") == (2, 1)


def test_trials_cannot_pass_for_attempts(session):
    log = "case_id,trial,outcome,input_id\na,1,failure,A\na,2,success,A"
    with pytest.raises(NeedsAnswer, match="that column numbers trials"):
        give(session, log, mapping=Mapping(executions={"attempt": "trial"}))


def test_spellings_cannot_take_the_place_of_the_files_own_check(session):
    log = "case_id,outcome,record_correct,Sent\na,success,no,yes"
    columns, spellings = {"record_correct": "record_correct"}, {"record_correct": ["Sent"]}
    with pytest.raises(Refusal, match="spellings for record_correct, which is a field"):
        give(session, log, mapping=Mapping(columns=columns, spellings=spellings))
    renamed = Mapping(columns={"record_correct": "Check"}, spellings={"Check": ["Sent"]})
    give(session, log, mapping=renamed)
    assert figures(session, "silent_incorrect_successes") == (1,)


def test_columns_are_added_to_a_preset_and_a_whole_mapping_is_left_alone(tmp_path):
    path = write_export(tmp_path / "q.csv", [item(1, Checked="no"), item(2, Checked="")])
    added = read(path, columns={"record_correct": "Checked"})
    assert (added.export, added.column("record_correct")) == ("UiPath queue items", [False, None])
    own = read(path, kind="trials", columns={"case_id": "Key", "outcome": "Status"})
    assert (own.export, own.column("case_id")) == ("", ["key-1", "key-2"])
    with pytest.raises(NeedsAnswer, match="‘Cheked’"):
        read(path, columns={"record_correct": "Cheked"})


def test_a_preset_is_the_same_when_it_is_saved_under_another_name():
    save_mapping(load_mapping("uipath-queue"), "copy")
    assert load_mapping("copy") == load_mapping("uipath-queue")
