"""Cells as people type them, and what is refused because it could mean two things."""

from datetime import datetime, timedelta

import pytest
import xlsxwriter
from support.status import take
from support.tables import read, rows_of, write_csv, write_xlsx

from workbench.model.evidence.table import FieldType, TableField
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

NOON = "2026-03-04T12:00:00+00:00"


def values(kind, cells, name="amount", **mapping):
    field = TableField(name, FieldType(kind), "")
    return Column(field, cells, Mapping(**mapping)).values(None)[0]


@pytest.mark.parametrize(
    ("kind", "cells", "meant"),
    [
        ("yes-no", ["yes", "Y", " TRUE", "1", "1.0", 1.0, True, "✓"], [True] * 8),
        ("yes-no", ["No.", "n", "false", "0", 0.0, False], [False] * 6),
        ("yes-no", ["", " ", "n/a", "unknown"], [None] * 4),
        ("number", ["€1.234,50", "1 234,5 EUR", "0,039", "1.234"], [1234.5, 1234.5, 0.039, 1234]),
        ("number", ["$1,234.50", "1'234.5", "1.2e3", "1.234"], [1234.5, 1234.5, 1200, 1.234]),
        ("integer", ["12.0", "１２", "1,200,000", 12.0], [12, 12, 1_200_000, 12]),
        ("fraction", ["85%", "12,5 %", "0,85", 1], [0.85, 0.125, 0.85, 1]),
        ("text", ["007", 7.0, True, 1.0, " Cafe\u0301\xa0"], ["007", "7", "true", "1", "Café"]),
        ("text", ["\x1b[31mred\x1b[0m\0"], ["red"]),
        ("list", ["a | b", "c\nd|"], ["a|b", "c|d"]),
        ("time", ["2026-03-04T13:00+01:00", "2026/03/04 12:00", "4.3.2026 12:00"], [NOON] * 3),
        ("time", ["4 March 2026 12:00", "Wed, Mar 4th, 2026 12:00 PM", 46085.5], [NOON] * 3),
        ("time", ["4. März 2026, 12:00", "04-Mar-26 07:00 -0500", "1772625600"], [NOON] * 3),
        ("time", ["04/03/2026 12:00", "13/03/2026"], [NOON, "2026-03-13T00:00:00+00:00"]),
        (
            "time",
            ["3/4/2026 12:00:00 PM", "3/13/2026 12:30 AM"],
            [NOON, "2026-03-13T00:30:00+00:00"],
        ),
    ],
)
def test_spellings(kind, cells, meant):
    assert values(kind, cells) == meant


def test_a_duration_is_given_in_the_unit_of_its_column():
    cells = ["90 s", "1500 ms", "00:01:30", timedelta(seconds=90), "2 min"]
    assert values("number", cells, "latency_s") == [90, 1.5, 90, 90, 120]
    assert values("integer", ["1.5 s"], "latency_ms") == [1500]


@pytest.mark.parametrize(
    ("kind", "cell", "cause"),
    [
        ("yes-no", "yes?", "is not yes or no"),
        ("yes-no", "-1", "is not yes or no"),
        ("yes-no", "0.1", "is not yes or no"),
        ("number", "about 5", "is not a number"),
        ("number", "1,2,3", "is not a number"),
        ("number", "5 s", "has a unit"),
        ("number", "-5", "is less than 0"),
        ("number", "1e999", "is too large"),
        ("number", datetime.fromisoformat("2026-05-01"), "is a date"),
        ("integer", "2.5", "is not a whole number"),
        ("fraction", "85", "is more than 1"),
        ("time", "31/02/2026", "is not a date"),
        ("time", "0001-01-01T00:00+05:00", "is not a date"),
        ("text", 1.2345678901234567e18, "more digits than a spreadsheet keeps"),
    ],
)
def test_what_is_not_a_value(kind, cell, cause):
    (bad,) = values(kind, [cell])
    assert isinstance(bad, BadCell)
    assert cause in bad.cause


def test_two_currencies_in_a_column_are_not_added_up():
    assert values("number", ["€5", "6 EUR", "$7"]) == [
        5,
        6,
        BadCell("is not in EUR, as the rows above it are"),
    ]


def test_what_is_ambiguous_is_asked_and_an_answer_settles_it(tmp_path):
    rows = [["case_id", "outcome", "cost", "started_at"], ["A", "halt", "1.234", "01/02/2024"]]
    path = write_csv(tmp_path / "t.csv", rows, ";")
    with pytest.raises(NeedsAnswer, match=r"(?s)--date-order dmy.*--decimal-mark comma") as refused:
        read(path)
    assert [(e.row, e.column, e.value) for e in refused.value.errors] == [
        (2, "started_at", "01/02/2024"),
        (2, "cost", "1.234"),
    ]
    answered = read(path, decimal_mark=",", date_order="mdy", time_zone="Europe/Berlin").columns
    assert (answered["cost"], answered["started_at"]) == ([1234], ["2024-01-01T23:00:00+00:00"])


def test_cells_that_show_both_conventions_settle_nothing():
    assert isinstance(values("number", ["1,5", "2.5", "1.234"])[2], BadCell)
    assert isinstance(values("time", ["13/01/2024", "01/13/2024", "01/02/2024"])[2], BadCell)
    assert isinstance(values("number", ["1,5"], decimal_mark="point")[0], BadCell)


def test_in_a_comma_separated_file_a_point_is_decimal_and_a_comma_is_asked(tmp_path):
    def cost(cell):
        rows = [["case_id", "outcome", "cost"], ["A", "halt", cell]]
        return read(write_csv(tmp_path / "t.csv", rows)).columns["cost"]

    assert cost("1.234") == [1.234]
    with pytest.raises(NeedsAnswer, match="ambiguous"):
        cost("1,234")


def test_every_bad_row_of_every_file_is_named_at_once_and_nothing_is_taken(session, tmp_path):
    trials = rows_of("""
case_id,trial,fault_class,outcome,latency_s
A,1,,verified,1
A,2,,maybe,slow

,1,,halt,1
A,01,,halt,1
A,3,wrong_record,halt,1
A,4,,halt,1,5
""")
    steps = [["step_id", "risk"], ["s1", "high"]]
    paths = [write_csv(tmp_path / "a.csv", trials), write_xlsx(tmp_path / "b.xlsx", Steps=steps)]
    with pytest.raises(NeedsAnswer) as refused:
        take(session, *paths)
    assert [(error.row, error.column) for error in refused.value.errors] == [
        (3, "outcome"),
        (3, "latency_s"),
        (5, "case_id"),
        (6, "case_id and trial"),
        (7, "fault_class"),
        (8, ""),
    ]
    assert "row 3, column outcome: ‘maybe’ is not verified, success" in str(refused.value)
    assert "b.xlsx, sheet Steps: 1 row cannot be taken.\n  row 2, column risk" in str(refused.value)
    assert session.evidence.imports == ()


def test_very_many_bad_rows_are_all_named_in_a_few_lines(tmp_path):
    rows = [["case_id", "outcome"], *([f"C{n}", "halt" if n == 300 else "?!"] for n in range(500))]
    with pytest.raises(NeedsAnswer, match=r"row 2, .*likewise row 3–301, 303–501$"):
        read(write_csv(tmp_path / "t.csv", rows))


def test_what_a_workbook_shows_is_what_is_read(tmp_path):
    def workbook(latency):
        with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row("B3", ["case_id", "outcome", "latency_s"])
            sheet.merge_range("B4:B5", 7, book.add_format({"num_format": "000"}))
            sheet.write_column("C4", ["halt", "success"])
            sheet.write_formula("D4", "=A1/A2", value=latency)
        return tmp_path / "t.xlsx"

    columns = read(workbook(2.5)).columns
    assert (columns["case_id"], columns["latency_s"]) == (["007", "007"], [2.5, None])
    with pytest.raises(NeedsAnswer, match="row 4, column latency_s: ‘#DIV/0!’ is a spreadsheet"):
        read(workbook("#DIV/0!"))


def test_a_formula_that_was_never_calculated_is_no_blank(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["case_id", "outcome", "record_correct"])
    book.active.append(["A", "success", "=1=2"])
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(NeedsAnswer, match="formula with no result"):
        read(tmp_path / "t.xlsx")
