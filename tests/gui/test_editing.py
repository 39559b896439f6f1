"""Autosave, undo, wrong values, tables and the clipboard."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.gui.widgets import values
from workbench.model.keys import slot_at


def _on_disk(user):
    with Session.open(user.folder, write=False) as session:
        return session.project


def test_typing_is_saved_without_leaving_the_field(fresh):
    editor = fresh.find("Customer", QLineEdit)
    editor.setFocus()
    QTest.keyClicks(editor, "Example and ")
    fresh.wait_for(lambda: _on_disk(fresh).identification.customer == "Example and")
    QTest.keyClicks(editor, "Sons")
    assert editor.text() == "Example and Sons", "a save must not move the cursor or drop a space"
    fresh.window.close()
    assert _on_disk(fresh).identification.customer == "Example and Sons"


def test_undo_and_redo_cross_pages(fresh):
    fresh.type("Customer", "Example Ltd")
    fresh.step("Economics")
    fresh.type("Hourly rate: expected", "48")
    fresh.press("Ctrl+Z")
    assert fresh.find("Hourly rate: expected", QLineEdit).text() == ""
    fresh.press("Ctrl+Z")
    assert fresh.find("Customer", QLineEdit).text() == ""
    assert _on_disk(fresh).identification.customer == ""
    fresh.press("Ctrl+Y")
    fresh.press("Ctrl+Y")
    assert fresh.find("Hourly rate: expected", QLineEdit).text() == "48"
    assert _on_disk(fresh).identification.customer == "Example Ltd"


@pytest.mark.parametrize(
    ("field", "typed", "explained"),
    [
        ("Hourly rate: expected", "forty", "Type a number"),
        ("Hourly rate: expected", "-4", "greater than or equal to 0"),
        ("Intervention rate: expected", "140", "from 0 to 100"),
        ("Hourly rate: date", "01/02/2026", "year-month-day"),
    ],
)
def test_a_wrong_value_is_explained_and_costs_nothing_else(fresh, field, typed, explained):
    fresh.step("Economics")
    wrong = fresh.type(field, typed)
    fresh.type("Hourly rate: source", "Payroll")
    assert explained in fresh.text()
    assert wrong.text() == typed
    assert _on_disk(fresh).economics.hourly_rate.source == "Payroll"
    fresh.type(field, "")
    assert explained not in fresh.text()


@pytest.mark.parametrize(
    ("locale", "typed", "meant"),
    [
        ("en_US", "4,000", 4000),
        ("en_US", "4,5", 4.5),
        ("en_US", "0,125", 0.125),
        ("en_US", "1 250.50", 1250.5),
        ("de_DE", "4.000", 4000),
        ("de_DE", "4,000", 4),
        ("de_DE", "1.250,5", 1250.5),
    ],
)
def test_numbers_are_read_as_the_locale_writes_them(locale, typed, meant):
    slot, before = slot_at(("economics", "hourly_rate", "value")), QLocale()
    QLocale.setDefault(QLocale(locale))
    try:
        number = values.from_text(slot, typed)
        assert number == meant
        assert values.from_text(slot, values.to_text(number)) == number
        with pytest.raises(Refusal):
            values.from_text(slot, "1,2,3")
    finally:
        QLocale.setDefault(before)


def test_steps_are_pasted_confirmed_together_and_covered(fresh):
    fresh.step("Workflow and risk")
    fresh.tab("Type or paste steps")
    QApplication.clipboard().setText(
        "Description\tStep id\tEffect\tStrength\n"
        "Open the claim\ts1\t\t\n"
        "Pay the claim\ts2\tyes\tscreen only\n"
    )
    fresh.click("Paste rows")
    fresh.tab("Steps")
    fresh.click("Select unconfirmed")
    fresh.click("Confirm or change risk")
    fresh.click("Confirm")
    assert "‘Reason’ cannot be left empty" in fresh.text()
    fresh.type("Reason", "Agreed in the workshop")
    fresh.click("Confirm")
    assert [cells[1] for cells in fresh.rows("Steps")] == ["Read-only", "Consequential"]
    fresh.step("Coverage")
    assert "0 of 1 consequential steps identity-armed" in fresh.text()
    assert fresh.rows("Coverage matrix")[0][-1] == "Screen only: Not independent"
    assert fresh.assessment.recommendation == "no-go"


def test_a_bad_paste_changes_nothing_and_says_why(fresh):
    fresh.step("Workflow and risk")
    fresh.tab("Type or paste steps")
    QApplication.clipboard().setText("s1\tclick\tOpen\tread only\ns2\tclick\tPay\tsevere\n")
    fresh.click("Paste rows")
    assert "Risk ‘severe’: Choose one of" in fresh.text()
    assert fresh.assessment.project.workflow.steps == ()


def test_an_edit_goes_to_every_selected_row_and_copies_as_text(fresh):
    fresh.step("Deployment")
    fresh.tab("Open items")
    for text in ("=1+1", "Security review"):
        fresh.click("Add an item")
        QTest.keyClicks(QApplication.focusWidget(), text)
        fresh.press("Return")
    fresh.select("Open items", "=1+1", "Security review", column=1)
    fresh.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "IT lead")
    fresh.press("Return")
    items = _on_disk(fresh).deployment.open_items
    assert [(item.text, item.owner) for item in items] == [
        ("=1+1", "IT lead"),
        ("Security review", "IT lead"),
    ]
    fresh.table("Open items").view.setFocus()
    fresh.press("Ctrl+C")
    assert QApplication.clipboard().text().startswith("'=1+1\tIT lead")


def test_tables_sort_and_filter(complete):
    complete.step("Representative cases")
    complete.tab("All runs")
    header = complete.table("Runs").view.horizontalHeader()
    spot = header.rect().center()
    spot.setX(header.sectionPosition(0) + 20)
    for _ in range(2):
        QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    ids = [cells[0] for cells in complete.rows("Runs")]
    assert ids == sorted(ids, reverse=True)
    complete.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "REPRESENTATIVE verified")
    assert len(complete.rows("Runs")) == 3


def test_a_figure_leads_to_its_trials(complete):
    complete.step("Decision")
    complete.click("Verified: 100%")
    assert [cells[1] for cells in complete.rows("Runs")] == ["Verified"] * 3


def test_charts_follow_what_is_typed(complete):
    complete.step("Economics")
    canvases = (complete.page.payback.canvas, complete.page.sensitivity.canvas)

    def drawn():
        complete.wait_for(lambda: all(canvas.is_current for canvas in canvases))
        return [canvas.picture.toImage() for canvas in canvases]

    before = drawn()
    complete.type("Runs a month: expected", "9000")
    assert all(old != new and not new.isNull() for old, new in zip(before, drawn(), strict=True))


def test_a_change_voids_the_sign_off_and_undo_restores_it(complete):
    complete.step("Decision")
    complete.click("Sign off")
    complete.click("Sign off")
    assert "Signed off by First Person" in complete.text()
    complete.tab("Boundary")
    complete.type("Boundary", "Everything")
    assert "voided the sign-off" in complete.text()
    complete.press("Ctrl+Z")
    assert not complete.assessment.is_draft


def test_freezing_turns_later_changes_into_amendments(fresh):
    fresh.step("Plan")
    fresh.tab("Freeze")
    fresh.click("Freeze the plan")
    fresh.click("Freeze")
    fresh.tab("Targets")
    fresh.type("Verified rate", "80")
    fresh.tab("Freeze")
    assert fresh.rows("Changed since the freeze")[0][:3] == ["Verified rate", "90%", "80%: Relaxed"]


def test_markup_in_a_name_is_shown_as_text(fresh):
    name = "<b>Zażółć</b> Ελλάδα Москва 東京 & <img src=x>"
    fresh.type("Workflow name", name)
    labels = [label for label in fresh.window.findChildren(QLabel) if name in label.text()]
    assert labels
    assert all(label.textFormat() is Qt.TextFormat.PlainText for label in labels)
