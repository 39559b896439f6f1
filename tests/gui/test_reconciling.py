"""The Reconciliation page: from dropped files to the differences, and every rule on the way."""

import json
from unittest.mock import patch

import pytest
from openpyxl import load_workbook
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton
from support.reconciling import Books, as_text, lists
from support.window import User

from workbench.actions.session import Session
from workbench.model.evidence.reconciliation import DifferenceKind

KINDS = {kind.label: kind.value for kind in DifferenceKind}
PLANTED = {
    "missing": ["INV-7002"],
    "duplicated": ["INV-7003"],
    "different": ["INV-7004"],
    "written_despite_halt": ["INV-7021"],
    "unexpected": ["INV-70O2"],
    "not_attempted": ["INV-7022"],
}


def shown(user):
    """The references in the table, by the list that each is in."""
    model, found = user.table("Differences").model, {}
    for row in range(model.rowCount()):
        reference, kind = (model.cell_at(model.index(row, column)).text for column in (0, 1))
        found.setdefault(KINDS[kind], []).append(reference)
    return found


def previewed(user):
    return lists(user.page.draft.preview.result)


def on_record(user):
    return user.assessment.facts.evidence.reconciliations


def codes(user):
    return {finding.code for finding in user.assessment.findings}


def record(user):
    user.click("Record")
    user.click("Record")
    assert user.dialog is None, user.text()


def drop_and_record(user, files):
    """Give the number of clicks from the drop to the recorded result. No key is pressed."""
    with (
        patch.object(QTest, "mouseClick", wraps=QTest.mouseClick) as clicks,
        patch.object(QTest, "keyClicks", side_effect=AssertionError("Something was typed")),
    ):
        user.import_(*files)
        record(user)
    return clicks.call_count


@pytest.fixture
def books(blank):
    """Twenty items that agree, and a clerk's posting."""
    made = Books(blank.window.context.session, 20)
    made.ledger.append(made.ledger[0] | {"Doc": 9000, "Ref": "INV-8800", "User": "CLERK"})
    return made


def files_of(books):
    log = books.root / "log.csv"
    log.write_text(as_text(books.log), "utf-8", newline="")
    return log, *books.files()


def plant(books):
    books.record("INV-7002")["Ref"] = "INV-70O2"
    books.post("INV-7003")
    books.record("INV-7004")["Booked"] = "1148.15"
    books.add("halt", posted=True)
    books.add(None)
    return files_of(books)


def test_the_shared_case_shows_every_planted_error_within_15_clicks(blank, shared):
    case = shared / "cases" / "reconcile"
    expected = json.loads((case / "expected.json").read_text("utf-8"))
    files = [case / name for name in ("queue-items.csv", "work-list.csv", "ledger.csv")]
    assert drop_and_record(blank, files) <= 15
    assert shown(blank) == expected["reconcile"]
    metrics = blank.assessment.metrics
    assert {n: metrics[f"sprint.{n}"].value for n in expected["sprint"]} == expected["sprint"]


def test_three_dropped_files_show_every_planted_error_in_three_clicks(blank, books):
    assert drop_and_record(blank, plant(books)) == 3
    assert shown(blank) == PLANTED
    assert blank.assessment.recommendation == "no-go"
    assert blank.assessment.metrics["sprint.silent_incorrect_successes"].value == 3
    missing, near_miss, _, different, *_ = (" | ".join(row) for row in blank.rows("Differences"))
    assert "filed under INV-70O2" in missing and near_miss.startswith("INV-70O2")
    assert "1148.14" in different and "1148.15" in different and different.endswith("0.01")
    blank.click("Duplicated: 1")
    assert shown(blank) == {"duplicated": ["INV-7003"]}
    blank.click("Duplicated: 1")
    assert shown(blank) == PLANTED


def test_a_preview_counts_for_nothing_and_runs_in_a_child(qtbot, tmp_path):
    with User(qtbot, real_children=True) as user:
        user.window.open_session(session := Session.create(tmp_path / "project"))
        user.import_(*plant(Books(session, 20)))
        assert shown(user) == PLANTED and "Preview: 17 of 22 items" in user.text()
        assert not on_record(user) and user.assessment.recommendation == "incomplete"


def test_reconciling_again_says_its_cost_first_and_can_be_discarded(blank, books):
    drop_and_record(blank, plant(books))
    blank.click("Reconcile again")
    blank.click("Options of field 2")
    blank.type("Tolerance", "a bit")
    blank.click("Use these")
    assert "‘a bit’ is no size" in blank.text()
    blank.type("Tolerance", "0.01")
    blank.click("Use these")
    assert "different" not in previewed(blank) and "Not saved" in blank.text()
    blank.click("Record")
    assert "This ruling adds 1 condition" in blank.text() and "within 0.01" in blank.text()
    blank.click("Cancel")
    assert len(on_record(blank)) == 1

    blank.click("Discard")
    assert "Not saved" not in blank.text()
    blank.click("Remove field 2")
    record(blank)
    assert "Not saved" not in blank.text()
    assert blank.assessment.metrics["sprint.silent_incorrect_successes"].value == 2
    assert "rulings-improved-result" in codes(blank)


def test_a_second_key_a_filter_a_period_and_reversals_are_chosen_from_lists(blank, books):
    books.post("INV-7005")
    books.post("INV-7005", Booked="-" + books.item("INV-7005")["Amount"])
    books.ledger.append(books.ledger[0] | {"Doc": 9001, "Ref": "INV-6001", "Day": "2025-01-20"})
    blank.import_(*files_of(books))
    blank.tab("Files and rules")
    assert previewed(blank) == {"duplicated": ["INV-7005"], "unexpected": ["INV-6001"]}
    blank.click("More rules")
    blank.click("A record with the opposite amount")
    blank.choose("Period, column", "Day")
    blank.type("From", "soon")
    assert "write the time as" in blank.text()
    blank.type("From", "2026-10-01")
    assert previewed(blank) == {}
    blank.click("Remove filter 1")
    assert previewed(blank) == {"unexpected": ["INV-8800"]}
    blank.click("Add a filter")
    blank.choose("Filter 2, column", "User")
    blank.choose("Filter 2, test", "is not")
    blank.choose("Filter 2, value", "CLERK")
    blank.click("Add a key column")
    blank.choose("Key 2, expected", "Supplier")
    blank.choose("Key 2, in the system of record", "Name")
    assert "Supplier is part of the key" in blank.text()
    blank.click("Remove field 1")
    record(blank)
    (result,) = on_record(blank)
    assert [key.record for key in result.rules.keys] == ["Ref", "Name"]
    assert (result.right, result.cancelled, result.left_out, result.differences) == (20, 1, 2, ())


def test_a_change_to_one_rule_keeps_the_proposed_sign(blank, books):
    books.item("INV-7006")["Amount"] = "-" + books.item("INV-7006")["Amount"]
    for row in books.ledger:
        row["Side"] = "D" if row["Ref"] == "INV-7006" else "C"
    blank.import_(*files_of(books))
    blank.tab("Files and rules")
    blank.click("Remove field 1")
    assert blank.page.draft.preview.result.rules.negative_mark.values == ("D",)
    assert previewed(blank) == {}
    blank.click("Discard")


def test_a_result_that_is_mostly_wrong_needs_a_tick(blank, books):
    for row in books.ledger:
        row["Booked"] = "5" + row["Booked"]
    blank.import_(*files_of(books))
    blank.click("Record")
    assert "20 of 20 records differ in Amount" in blank.text()
    blank.click("Record")
    assert "Tick the box" in blank.text() and not on_record(blank)
    blank.click("Hold it back")
    assert "reconciliation-not-confirmed" in codes(blank)
    blank.click("Record")
    blank.click("I have looked")
    blank.click("Record")
    assert blank.assessment.metrics["sprint.silent_incorrect_successes"].value == 20


def test_a_finding_leads_here_to_explain_and_to_save_the_workbook(blank, books, tmp_path):
    drop_and_record(blank, plant(books))
    blank.step("Plan")
    blank.click("Blocker: A record that nobody asked for")
    blank.select("Differences", "It may be the missing")
    blank.click("Explain")
    blank.type("Explained by", "Jane Clerk")
    blank.type("Reason", "A typing mistake")
    blank.click("Explain")
    blank.click("Make the ruling")
    assert "unexpected-record" not in codes(blank) and "difference-explained" in codes(blank)
    blank.click("Withdraw")
    assert "unexpected-record" in codes(blank)

    blank.click("Save as a workbook")
    blank.type("Save in", str(tmp_path))
    blank.click("Save")
    sheets = load_workbook(tmp_path / "differences.xlsx")
    cells = {cell for sheet in sheets for row in sheet.values for cell in row}
    assert {reference for listed in PLANTED.values() for reference in listed} <= cells


def test_files_are_chosen_by_hand_and_a_bad_one_is_named(blank, books, tmp_path):
    log, ledger, work = plant(books)
    blank.import_(log)
    blank.step("Reconciliation")
    assert "The robot's log: 21 trials" in blank.text()
    blank.click("Choose the work list")
    blank.pick_path(work)
    (tmp_path / "empty.csv").touch()
    blank.click("Choose the export")
    blank.pick_path(tmp_path / "empty.csv")
    assert "cannot be reconciled yet" in blank.text() and "empty.csv" in blank.text()
    blank.click("Choose the export")
    blank.pick_path(ledger)
    assert shown(blank) == PLANTED


def test_a_newer_export_is_compared_by_the_rules_on_record(blank, books):
    blank.import_(*files_of(books))
    blank.tab("Files and rules")
    blank.click("Remove field 1")
    record(blank)
    books.post("INV-7009")
    blank.import_(books.files()[0])
    assert shown(blank) == {"duplicated": ["INV-7009"]}
    assert blank.page.draft.preview.result.not_compared == ("Supplier",)


def test_a_project_that_is_read_only_shows_the_result_and_offers_no_change(user, session):
    books = Books(session, 20)
    plant(books)
    books.reconcile()
    user.open(session.folder.path)
    user.step("Reconciliation")
    assert shown(user) == PLANTED
    buttons = {b.text() for b in user.page.findChildren(QAbstractButton) if b.isVisible()}
    assert buttons.isdisjoint({"Record…", "Reconcile again", "Explain…"})
