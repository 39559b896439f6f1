"""A table gives the same result however it was saved, and counts once."""

import json
import zipfile

import pytest
from support.engine import write_campaign
from support.status import figures, take
from support.tables import FORMS, read, rows_of, write_csv, write_xlsx

from workbench.actions.get_set import set_value
from workbench.base.errors import Refusal
from workbench.readers.tables.text.delimited import read_delimited

TRIALS = rows_of("""
case_id,trial,fault_class,expected,outcome,record_correct,halt_reason,model_calls,latency_s
007,1,,verified,verified,yes,,0,13.45
007,2,,verified,success,,,2,1.234
7,1,,verified,halt,yes,"Café closed; try again, later",0,8.5
7,2,,verified,failure,,,0,9
F-1,1,wrong_record,halt,verified,no,,0,5.25
""")
COUNTS = ("cases", "trials", "verified", "unverified", "halts", "failures", "model_calls")


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Beleg;Betrag\nINV-1;10,50\nINV-2;7,25", ["INV-2", "7,25"]),
        ("Netto;Steuer\n10,50;2,00\n7,25;1,38", ["7,25", "1,38"]),
        ("Beleg\tName\nA\tMüller, Anna\nB\tKoch, Ben", ["B", "Koch, Ben"]),
        ("Item,Count,Tags\n1,2,a;b;c\n3,4,d;e;f", ["3", "4", "d;e;f"]),
        ("2025,2026\n1,2\n3,4", ["3", "4"]),
    ],
)
def test_commas_within_cells_are_not_taken_for_the_separator(text, last):
    assert read_delimited(text.encode(), "", ()).rows[-1] == last


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_trials_and_adds_nothing_to_the_clean_one(session, tmp_path, form):
    take(session, FORMS[form](tmp_path / "saved", TRIALS))
    assert figures(session, *COUNTS, "silent_incorrect_successes") == (3, 5, 1, 1, 1, 1, 2, 1)
    runs = {(run.case_id, run.trial): run for run in session.evidence.runs}
    assert runs["007", "2"].latency_s == 1.234
    assert runs["7", "1"].stop.reason == "Café closed; try again, later"
    assert not any(run.report_sha256 for run in runs.values())
    assert not take(session, write_csv(tmp_path / "clean.csv", TRIALS)).adds_evidence


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("method", ["sprint", "index"])
def test_the_reference_tables_match_in_each_form(session, tmp_path, shared, method, form):
    folder = shared / "reference" / method
    expected = json.loads((folder / "expected.json").read_text())
    for key, value in expected["settings"].items():
        set_value(session, key, str(value))
    tables = {path.stem: rows_of(path.read_text("utf-8")) for path in folder.glob("*.csv")}
    take(session, *(FORMS[form](tmp_path / name, rows) for name, rows in tables.items()))
    for name, wanted in expected["metrics"].items():
        found = session.assessment.metrics[name].to_json()
        assert {key: found[key] for key in wanted} == pytest.approx(wanted, abs=1e-12), name


@pytest.mark.parametrize(
    "content",
    [
        b"sep=;\r\ncase_id;outcome\r\nA;halt\r\n",
        b"case_id, outcome\rA, halt",
        b"case_id|outcome|\nA|halt|\n||\n",
        b"case_id,outcome\nA,halt\ncase_id,outcome\nTotal,1\n",
        "case_id\toutcome\nA\thalt\n".encode("utf-16-le"),
    ],
)
def test_other_habits_of_exports(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    assert read(tmp_path / "t.csv").columns == {
        "case_id": ["A"],
        "outcome": ["halt"],
        "trial": ["1"],
    }


def test_an_assumed_encoding_is_said_and_can_be_overruled(tmp_path):
    path = write_csv(tmp_path / "t.csv", [["case_id", "outcome"], ["Счёт", "halt"]], ",", "cp1251")
    assert "Windows-1252" in read(path).notes[0]
    assert read(path, encoding="cp1251").columns["case_id"] == ["Счёт"]


def test_a_misspelt_column_is_pointed_out(tmp_path):
    path = write_csv(tmp_path / "t.csv", rows_of("case_id,outcome,record_corect\nA,success,no"))
    assert "If ‘record_corect’ is meant to be record_correct" in read(path).notes[-1]


def test_tables_are_found_among_engine_files_in_a_zip(session, tmp_path):
    write_campaign(tmp_path / "drop" / "campaign")
    write_xlsx(tmp_path / "drop" / "more.xlsx", Trials=TRIALS)
    write_csv(tmp_path / "drop" / "lunch.csv", [["day", "dish"], ["Monday", "soup"]])
    with zipfile.ZipFile(tmp_path / "drop.zip", "w") as archive:
        for path in (tmp_path / "drop").rglob("*"):
            archive.write(path, path.relative_to(tmp_path))
    plan = take(session, tmp_path / "drop.zip")
    assert [table.path for table in session.evidence.tables] == ["drop.zip/drop/more.xlsx"]
    assert len(session.evidence.runs) == len(plan.reading.runs) + 5 > 5
    assert "drop.zip/drop/lunch.csv: its columns are those of no known table" in plan.skipped()


def test_a_renamed_report_is_a_run_and_no_table_of_steps(session, tmp_path):
    write_campaign(tmp_path / "campaign")
    report = next((tmp_path / "campaign" / "cases").rglob("report.json"))
    take(session, report.rename(tmp_path / "monday.json"))
    assert (len(session.evidence.runs), session.evidence.tables) == (1, ())


def test_trials_without_their_outcome_do_not_pass_for_record_checks(tmp_path):
    rows = rows_of("case_id,trial,expected,status,record_correct\nA,1,verified,ok,yes")
    with pytest.raises(Refusal, match="A trials table needs the column outcome"):
        read(write_csv(tmp_path / "t.csv", rows))
