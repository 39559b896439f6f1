"""Importing spreadsheets in the window: preview, mappings, questions and the blank workbook."""

import shutil
from pathlib import Path

import openpyxl
import pytest
from support.tables import rows_of, write_csv, write_xlsx

from workbench.readers.tables.mapping import load_mapping

_OWN_COLUMNS = "case_id,trial,outcome,record_correct\nC-1,1,success,yes\nC-1,2,halt,yes\n"


def _looked(user):
    user.wait_for(lambda: not user.dialog.looking.is_busy)
    user.settle()


def _figures(user, *names):
    return tuple(user.assessment.metrics[f"sprint.{name}"].value for name in names)


def test_a_table_with_known_columns_needs_no_mapping(fresh, tmp_path):
    (tmp_path / "trials.csv").write_text(_OWN_COLUMNS)
    fresh.drop(tmp_path / "trials.csv")
    fresh.click("Details of trials.csv")
    _looked(fresh)
    assert fresh.rows("First rows")[1] == ["3", "C-1", "2", "halt", "yes"]
    fresh.click("Continue")
    fresh.click("Import")
    assert _figures(fresh, "trials", "verified", "halts") == (2, 1, 1)


def test_other_columns_and_words_are_mapped_and_the_mapping_is_saved(fresh, tmp_path):
    (tmp_path / "export.csv").write_text("Vorgang;Ergebnis\n007;Haken\n007;Abbruch\n")
    fresh.drop(tmp_path / "export.csv")
    _looked(fresh)
    assert not fresh.dialog.confirm.isEnabled()
    fresh.choose("Which column names the test case", "Vorgang")
    assert "Choose a meaning for ‘Haken’ and ‘Abbruch’" in fresh.text()
    fresh.choose("Haken", "Succeeded")
    fresh.choose("Abbruch", "Failed")
    _looked(fresh)
    fresh.click("Save this mapping")
    fresh.type("Name", "their export")
    fresh.click("Save")
    fresh.click("Continue")
    fresh.click("Import")
    assert _figures(fresh, "trials", "unverified", "failures") == (2, 1, 1)
    assert [case.id for case in fresh.assessment.sprint.cases] == ["007"]
    assert load_mapping("their export").values["outcome"]["Abbruch"] == "failure"


def test_an_ambiguous_date_is_asked_about(fresh, tmp_path):
    (tmp_path / "t.csv").write_text("case_id,outcome,started_at\nC-1,success,01/02/2026\n")
    fresh.drop(tmp_path / "t.csv")
    _looked(fresh)
    assert not fresh.dialog.confirm.isEnabled()
    fresh.choose("Dates", "Day first")
    _looked(fresh)
    fresh.click("Continue")
    fresh.click("Import")
    assert fresh.assessment.facts.evidence.runs[0].started_at.month == 2


def test_a_file_that_may_correct_another_is_asked_about(fresh, tmp_path):
    (tmp_path / "monday.csv").write_text(_OWN_COLUMNS)
    (tmp_path / "tuesday.csv").write_text(_OWN_COLUMNS.replace("halt", "success"))
    fresh.import_(tmp_path / "monday.csv")
    fresh.drop(tmp_path / "tuesday.csv")
    assert "A question about this file" in fresh.text()
    fresh.click("Continue")
    assert "Answer each question" in fresh.text()
    fresh.choose("1 row", "it takes the place")
    fresh.click("Continue")
    fresh.click("Import")
    assert _figures(fresh, "trials", "verified") == (2, 2)
    assert "adverse-trial-replaced" in {finding.code for finding in fresh.assessment.findings}


def test_the_blank_workbook_has_drop_down_lists(fresh, tmp_path):
    fresh.click("Import evidence")
    fresh.click("Blank workbook")
    fresh.type("Save in", str(tmp_path))
    fresh.type("Name", "blank")
    fresh.click("Save")
    fresh.click("Cancel")
    sheet = openpyxl.load_workbook(tmp_path / "blank.xlsx")["trials"]
    assert any(rule.type == "list" for rule in sheet.data_validations.dataValidation)


@pytest.mark.parametrize("form", ["workbook", "folder", "zip"])
def test_what_came_with_a_mapped_table_is_imported_too(fresh, tmp_path, form):
    sheets = {
        "trials": rows_of("case_id,outcome\nC-1,booked\nC-1,again"),
        "checks": rows_of("case_id,record_correct\nC-1,no"),
    }
    for name, rows in sheets.items():
        write_csv(tmp_path / "folder" / f"{name}.csv", rows)
    sent = {
        "workbook": write_xlsx(tmp_path / "sent.xlsx", **sheets),
        "folder": tmp_path / "folder",
        "zip": Path(shutil.make_archive(tmp_path / "sent", "zip", tmp_path / "folder")),
    }
    fresh.drop(sent[form])
    if form != "workbook":  # A file that came alone has its dialog opened at once.
        fresh.click("Details of trials.csv")
    fresh.choose("booked", "Succeeded")
    fresh.choose("again", "Never ran")
    _looked(fresh)
    fresh.click("Continue")
    fresh.click("Import")
    assert _figures(fresh, "trials", "silent_incorrect_successes") == (1, 1)


def test_the_preset_is_called_untried_and_the_header_can_be_named(fresh, tmp_path):
    (tmp_path / "q.csv").write_text("Queue,Invoices,March\nReference,Status\nC-1,Completed\n")
    fresh.drop(tmp_path / "q.csv")
    fresh.choose("Take q.csv", "Run log")
    fresh.click("Details of q.csv")
    fresh.choose("Column names are in", "Row 2")
    _looked(fresh)
    assert fresh.rows("First rows")[0][:3] == ["3", "C-1", "Completed"]
    fresh.choose("Saved mapping", "automation-anywhere (untried)")
    _looked(fresh)
    assert "untried on a real export" in fresh.text()
