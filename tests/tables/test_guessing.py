"""Guessing a run log's columns and words, and what the tables beside it are."""

from datetime import date, time

import pytest
from support.customer_folder import log_rows
from support.tables import rows_of, write_csv, write_xlsx

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.importing.table_preview import TableFile
from workbench.base.progress import Progress
from workbench.readers.guessing.choices import read_as_chosen
from workbench.readers.tables.mapping import Mapping


def _guessed(tmp_path, text):
    file = TableFile(write_csv(tmp_path / "log.csv", rows_of(text)))
    return file.look(file.guess(Mapping()))


def _uses(tmp_path, references=(), **tables):
    for name, rows in tables.items():
        write_csv(tmp_path / "sent" / f"{name}.csv", rows_of(rows) if type(rows) is str else rows)
    sent = [tmp_path / "sent"]
    _, guesses = read_as_chosen(sent, Progress(), Mapping(), {}, references, tmp_path)
    return {guess.file.stem: guess.use.value for guess in guesses}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (
            "Ref,Result\nA1,Completed\nA2,Business Exception\nA3,System Exception\nA4,Faulted",
            {"success": 1, "declined": 1, "failure": 2},
        ),
        (
            "Ref,State\nA1,Done\nA2,Stopped\nA3,Running\nA4,New\nA5,Done",
            {"success": 2, "failure": 1, "unfinished": 1, "left_out": 1},
        ),
        (
            "Ref,Status,Exception\nA1,Completed,\nA2,Completed,Business\nA3,Completed,System",
            {"success": 1, "declined": 1, "failure": 1},
        ),
        (
            "Ref,Job status,Item status\nA1,Completed,OK\nA2,Completed,Failed",
            {"success": 1, "failure": 1},
        ),
        ("Ref,X\nA1,ok\nA2,error", {"success": 1, "failure": 1}),
    ],
)
def test_known_words_need_no_answer(tmp_path, text, counts):
    preview = _guessed(tmp_path, text)
    assert preview.is_ready and preview.counts == counts


@pytest.mark.parametrize("word", ["Completed with errors", "Not completed", "Posted", "1", "?", ""])
def test_an_unknown_word_is_never_a_success(tmp_path, word):
    preview = _guessed(tmp_path, f"Ref,Status\nA1,Completed\nA2,Completed\nA3,{word}")
    assert not preview.is_ready and preview.counts == {"success": 2}


@pytest.mark.parametrize(
    ("header", "row", "fields"),
    [
        ("Ticket,Status,Checked", "T-{n},OK,yes", {"reference": "Ticket", "input_id": "Ticket"}),
        ("Case ID,Status", "{n}00,OK", {"reference": "Case ID", "input_id": "Case ID"}),
        ("Scenario,Status,Duration", "happy,OK,{n}", {"case_id": "Scenario"}),
        ("Test case,Status,Duration (ms)", "t{n},OK,{n}", {"case_id": "Test case"}),
        ("Status,RunTime,Start page", "OK,00:00:1{n},Home", {"latency_s": "RunTime"}),
        ("Status,StartTime", "OK,2026-11-0{n} 08:00", {"started_at": "StartTime"}),
    ],
)
def test_a_column_is_guessed_only_where_its_values_fit(tmp_path, header, row, fields):
    preview = _guessed(tmp_path, "\n".join([header, *(row.format(n=n) for n in range(2, 6))]))
    assert preview.is_ready and preview.sources == {"outcome": "Status", **fields}


@pytest.mark.parametrize(
    "row",
    [
        ["2026-11-13", "14:05:00", "14:05:30"],
        ["13.11.2026 00:00:00", "14:05", "14:05:30"],
        ["11/13/2026", "2:05:00 PM", "2:05:30 PM"],
        ["46339", "14:05:00", "14:05:30"],
        [date(2026, 11, 13), time(14, 5), time(14, 5, 30)],
    ],
)
def test_times_of_day_take_the_date_of_their_row(session, tmp_path, row):
    header = ["Invoice date", "Status", "Run date", "Start", "End"]
    path = write_xlsx(tmp_path / "log.xlsx", Log=[header, ["2026-01-01", "Done", *row]])
    import_paths(session, [path], mapping=TableFile(path).guess(Mapping()))
    (run,) = session.evidence.runs
    assert (str(run.started_at)[:16].replace("T", " "), run.latency_s) == ("2026-11-13 14:05", 30)


def test_an_invoices_date_is_not_the_day_of_its_run(tmp_path):
    preview = _guessed(tmp_path, "Invoice date,Status,Start\n2026-01-01,Done,14:05")
    assert preview.is_ready and preview.sources == {"outcome": "Status"}


def test_notes_with_a_comma_are_a_document(tmp_path):
    (tmp_path / "notes.txt").write_text("Call Anna, about the vendors\nThanks\nBen")
    _, (guess,) = read_as_chosen([tmp_path], Progress(), Mapping(), {}, (), tmp_path)
    assert guess.seems == "A document"


def test_of_two_tables_with_the_same_references_the_longer_is_the_system_of_record(tmp_path):
    rows = [[f"INV-{4100 + n}", n] for n in range(30)]
    short, long = [["A", "B"], *rows[:20]], [["C", "D"], *rows]
    uses = _uses(tmp_path, log=log_rows(20), one=long, two=short, prices="Part,Price\nBolt,2")
    assert uses == {"log": "run-log", "one": "records", "two": "expected", "prices": "attachment"}


def test_a_ledger_with_a_status_is_no_second_run_log(tmp_path):
    ledger = "Document,Ref,Status\n51,0000004711,Completed\n52,0000004712,Completed"
    assert _uses(tmp_path, ["4711", "4712"], download=ledger) == {"download": "records"}


def _report(header, row, failed=()):
    lines = (row.format(n=n, ended="Failed" if n in failed else "Completed") for n in range(20))
    return "\n".join([header, *lines])


QUEUE = _report(
    "Status,Reference,Key,Exception,Started (absolute)",
    "Successful,INV-41{n:02},k{n},,2026-03-04 12:{n:02}:07.5",
)


@pytest.mark.parametrize("log", [QUEUE, log_rows(20)])
def test_a_ledger_with_a_status_and_times_is_no_log_of_the_same_items(tmp_path, log):
    ledger = _report(
        "Document,Ref,Status,User,Date,Time", "51{n},INV-41{n:02},{ended},BOT,2026-11-20,10:{n:02}"
    )
    assert _uses(tmp_path, a=ledger, log=log) == {"a": "records", "log": "run-log"}


@pytest.mark.parametrize(("failed", "use"), [((), "attachment"), ((3,), "run-log")])
def test_a_report_of_the_same_items_counts_only_if_it_shows_more_trouble(tmp_path, failed, use):
    report = _report("Invoice,Status,Start", "INV-41{n:02},{ended},2026-03-04 13:{n:02}", failed)
    assert _uses(tmp_path, queue=QUEUE, report=report) == {"queue": "run-log", "report": use}


def test_a_second_day_with_the_same_items_is_a_log(tmp_path):
    monday, tuesday = (
        _report("Invoice,Status,Start", f"A-{{n}},{{ended}},2026-03-0{day} 13:{{n:02}}")
        for day in (2, 3)
    )
    assert set(_uses(tmp_path, monday=monday, tuesday=tuesday).values()) == {"run-log"}


def test_a_log_that_names_its_user_is_still_a_log(tmp_path):
    log = "Invoice,Status,User\nA-1,Completed,bot\nA-2,Failed,bot"
    uses = _uses(tmp_path, ["A-7"], items=log, second=log_rows(5))
    assert uses == {"items": "run-log", "second": "run-log"}
