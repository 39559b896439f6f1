"""Changes wait in a queue while the window goes on. None is lost, and none lands elsewhere."""

import threading
from contextlib import contextmanager

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.gui.dialogs.rulings import add_fault_class
from workbench.model.keys import Remove

CUSTOMER = "identification.customer"
ITEMS = "deployment.open_items"


@contextmanager
def held_up(user):
    """The worker is busy until the block ends. Nothing is delivered before the test waits."""
    release = threading.Event()
    user.window.context.change(lambda _: release.wait())
    try:
        yield user.window.context
    finally:
        release.set()


def on_disk(user):
    with Session.open(user.folder, write=False) as session:
        return session.project


def type_and_enter(text):
    for letter in text:  # The first may open an editor, which takes the focus.
        QTest.keyClick(QApplication.focusWidget(), letter)
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)


def refuse(_session):
    raise Refusal("The disk is full.")


@pytest.fixture
def listed(blank):
    blank.edit("List", {ITEMS: [{"text": text} for text in ("Legal", "Access", "Security")]})
    blank.step("Deployment")
    blank.tab("Open items")
    blank.select("Open items", "Access", column=1)
    return blank


def owners(user):
    return {item.text: item.owner for item in on_disk(user).deployment.open_items}


def test_the_session_cannot_be_changed_from_the_gui_thread(blank):
    with pytest.raises(RuntimeError, match="worker"):
        blank.window.context.session.edit("Customer", {CUSTOMER: "One"})
    assert on_disk(blank).identification.customer == ""


def test_changes_are_made_in_order_and_announced_once_saved(blank):
    seen = []
    with held_up(blank) as context:
        context.changed.connect(
            lambda: seen.append(
                (on_disk(blank).identification.customer, threading.current_thread())
            )
        )
        for name in ("One", "Two"):
            context.edit("Customer", {CUSTOMER: name})
        blank.window.turn_back(undo=True)
    blank.settle()
    assert seen == [("One", threading.main_thread())]
    assert blank.find("Customer", QLineEdit).text() == "One"


def test_closing_waits_for_what_is_queued(blank):
    with held_up(blank) as context:
        context.edit("Workflow", {"identification.workflow_name": "Pay claims"})
        blank.find("Customer", QLineEdit).insert("Half typed")
    assert blank.window.close()
    saved = on_disk(blank).identification
    assert (saved.workflow_name, saved.customer) == ("Pay claims", "Half typed")


def test_closing_stops_at_a_refusal_that_has_not_been_read(blank):
    blank.window.context.change(refuse)
    assert not blank.window.close()
    blank.settle()
    assert "The disk is full." in blank.text()
    blank.click("Close")


def test_a_late_refresh_leaves_newer_typing_alone(blank):
    editor = blank.find("Customer", QLineEdit)
    editor.setFocus()
    with held_up(blank):
        type_and_enter("Example")
        QTest.keyClicks(editor, " Ltd")
    blank.settle()
    assert editor.text() == "Example Ltd"
    blank.press("Tab")
    assert on_disk(blank).identification.customer == "Example Ltd"


def test_a_form_stays_until_its_change_is_made(blank):
    add_fault_class(blank.page, blank.window.context)
    blank.settle()
    blank.type("Name", "Power cut")
    dialog = blank.dialog
    with held_up(blank):
        dialog.confirm.click()
        dialog.confirm.click()
        dialog.reject()
        assert dialog.isVisible()
    blank.settle()
    assert blank.dialog is None
    assert "Power cut" in [row.fault.label for row in blank.assessment.sprint.faults]


def test_quick_edits_of_one_list_are_all_kept(listed):
    with held_up(listed):
        type_and_enter("IT")
        QApplication.processEvents()  # Qt commits a cell on its next turn.
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Up)
        listed.table("Open items").bar.itemAt(2).widget().click()
    listed.settle()
    assert owners(listed) == {"Access": "IT", "Security": ""}


def test_an_edit_of_a_row_that_has_moved_is_refused_with_its_text(listed):
    with held_up(listed) as context:
        context.edit("Remove", {f"{ITEMS}.0": Remove})
        type_and_enter("IT")
        QApplication.processEvents()
    listed.settle()
    assert "‘IT’: Rows were added or removed" in listed.text()
    listed.press("Return")
    assert owners(listed) == {"Access": "", "Security": ""}
    listed.table("Open items").drop_draft()


def test_an_open_cell_does_not_pass_to_the_row_that_takes_its_place(listed):
    QTest.keyClicks(QApplication.focusWidget(), "I")
    listed.edit("Remove", {f"{ITEMS}.0": Remove})
    assert "‘I’: Rows were added or removed" in listed.text()
    listed.window.context.flush()
    assert owners(listed) == {"Access": "", "Security": ""}
    listed.table("Open items").drop_draft()


def test_an_edit_does_not_bring_back_an_entry_that_has_gone(blank):
    blank.edit("Add a case", {"cases.large.description": "A large invoice"})
    with held_up(blank) as context:
        context.edit("Remove a case", {"cases.large": Remove})
        context.edit("Describe", {"cases.large.description": "Larger"})
    blank.settle()
    assert "not saved" in blank.text()
    blank.click("Close")
    assert not on_disk(blank).cases
