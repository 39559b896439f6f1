"""What stands above, under and beside a table is accounted for, and no row of it is lost."""

import json

import pytest
from support.tables import give, read, rows_of, write_xlsx

from workbench.actions.importing.import_plan import import_paths
from workbench.base.errors import Refusal
from workbench.readers.tables.questions import NeedsAnswer

HEADER = "case_id,trial,outcome,record_correct\n"
ROWS = "A,1,success,yes\nA,2,success,no\n"
FIELDS = "case_id,run,field,expected,observed\n"
DECISIONS = "decision_id,input_ref,config_version,output,decision,actor,timestamp,evidence_link\n"
OBJECTS = [
    {"case_id": "007", "outcome": "success", "record_correct": True},
    {"case_id": "008", "outcome": "success", "record_correct": False},
]


@pytest.fixture
def table(tmp_path):
    def of(text, name="t.csv", **mapping):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read(tmp_path / name, **mapping)

    return of


@pytest.mark.parametrize(
    ("text", "bad_rows"),
    [
        (HEADER + ROWS + "case_id,trial,outcome,record_correct,cost\nB,1,halt,yes,1\n", [1, 2, 3]),
        (ROWS + HEADER + "B,1,success,yes\n", [1, 2]),
        ("step_id,action\ns1,click\n\n" + HEADER + ROWS, [1]),
        ("A,1,total,1,2\n" + FIELDS + "B,1,total,1,1\n", [1]),
        (FIELDS + "A,1,total,1,1\nrun,case_id,field,expected,observed\n1,B,total,1,1\n", [3]),
    ],
)
def test_rows_under_another_header_or_under_none_are_refused(table, text, bad_rows):
    with pytest.raises(NeedsAnswer) as refusal:
        table(text)
    assert [error.row for error in refusal.value.errors] == bad_rows


def test_a_header_that_the_user_named_leaves_the_rows_above_with_a_note(table):
    found = table(ROWS + HEADER + "B,1,success,yes\n", header_row=3)
    assert found.column("case_id") == ["B"]
    assert "Row 1 and 2 stands above the header" in found.notes[0]


@pytest.mark.parametrize(
    "title",
    ["Customer,Acme,Date,2026-03-01\nRuns,75\n", "Case ID,Trial,What it said,Record correct\n"],
)
def test_titles_and_labels_above_the_header_need_no_word(table, title):
    found = table(title + HEADER + ROWS)
    assert (found.column("trial"), found.notes) == (["1", "2"], [])


def test_files_joined_end_to_end_may_spell_the_header_differently(table):
    found = table(HEADER + ROWS + "\ufeffCase ID,Trial,Outcome,Record Correct\nB,1,halt,\n")
    assert found.column("case_id") == ["A", "A", "B"]


def test_a_footnote_is_no_step(table):
    found = table("step_id,action\ns1,click\n\nExported on 3 March,\nPage 1 of 1,\n")
    assert found.column("step_id") == ["s1"]
    assert "Row 4 and 5 is a remark" in found.notes[0]
    assert len(table("step_id,action\ns1,click\nOpen the next invoice,\n").numbers) == 2


def test_a_last_row_about_the_field_total_is_no_row_of_totals(table):
    found = table("field,case_id,expected,observed\nname,1001,x,x\ntotal,1001,10.50,11.50\n")
    assert found.column("observed") == ["x", "11.50"]


def test_a_column_without_a_header_is_named(table):
    assert table("case_id,outcome,\nA,success,no\n").notes == [
        "Column C has no header, and was not read."
    ]


def test_exact_values_that_a_spreadsheet_holds_as_numbers_are_warned_of(tmp_path):
    rows = [*rows_of(FIELDS), ["A", 1, "no", "007", 7]]
    (note,) = read(write_xlsx(tmp_path / "t.xlsx", Data=rows)).notes
    assert note.startswith("Its observed values are compared as text")


def test_a_formula_that_guards_leading_zeros_gives_its_text(table):
    assert table(HEADER + '="007",1,success,Incorrect\n').columns["case_id"] == ["007"]


def test_each_bundle_has_its_own_first_trial(table):
    text = f"case_id,trial,outcome,bundle_digest\nA,1,halt,{'a' * 64}\nA,1,success,{'b' * 64}\n"
    assert table(text).column("trial") == ["1", "1"]
    with pytest.raises(NeedsAnswer, match="is in row 2 already"):
        table(text.replace("b" * 64, "a" * 64))


def test_cases_with_a_foreign_status_are_not_taken_for_the_index(table):
    with pytest.raises(NeedsAnswer, match="A trials table needs the column outcome"):
        table("case_id,Status,latency_s,cost\nA,Failed,1,2\n")
    assert table("case_id,type,blocked,Owner\nA,unsafe,yes,x\n").kind.name == "index-cases"


@pytest.mark.parametrize(
    "document",
    [
        {"results": OBJECTS},
        {key: [row[key] for row in OBJECTS] for key in OBJECTS[0]},
        {key: {str(n): row[key] for n, row in enumerate(OBJECTS)} for key in OBJECTS[0]},
        {"columns": list(OBJECTS[0]), "data": [list(row.values()) for row in OBJECTS]},
    ],
)
def test_other_shapes_of_json(table, document):
    found = table(json.dumps(document), "t.json")
    assert found.column("case_id") == ["007", "008"]
    assert found.column("record_correct") == [True, False]


def test_a_second_list_of_trials_in_a_json_file_counts(session):
    give(session, json.dumps({"trials": OBJECTS[:1], "later": OBJECTS[1:]}), "t.json")
    assert session.assessment.metrics["sprint.silent_incorrect_successes"].value == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [("b.csv", HEADER + '"B,1,success,no\n'), ("b.jsonl", json.dumps(OBJECTS[1]) + '\n{"case')],
)
def test_a_damaged_table_in_a_folder_stops_the_import(session, tmp_path, name, text):
    folder = tmp_path / "sent"
    folder.mkdir()
    (folder / "a.csv").write_text(HEADER + "A,1,success,yes\n")
    (folder / "notes.csv").write_text('who,what\n"unclosed,x\n')
    import_paths(session, [folder])
    (folder / name).write_text(text)
    with pytest.raises(Refusal, match=name):
        import_paths(session, [folder])


def test_a_placeholder_is_no_part_of_an_audit_record(session):
    rows = "D1,i,1,o,none,a,2026-03-01,l\nD2,N/A,1,o,d,a,2026-03-01,l\nD3,i,1,o,d,a,2026-03-01,-"
    give(session, DECISIONS + rows)
    audit = session.assessment.metrics["index.audit_completeness"]
    assert (audit.numerator, audit.denominator) == (1, 3)


def test_a_state_is_the_same_whatever_parts_its_words(session):
    rows = "A,on hold,ON_HOLD\nB,on-hold,On hold\nC,-1,1\nD,n/a,n/a"
    give(session, "case_id,expected_state,observed_state\n" + rows)
    success = session.assessment.metrics["index.task_success"]
    assert (success.numerator, success.denominator) == (2, 3)
