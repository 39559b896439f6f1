"""Leaving, a failed save and a change of theme never cost what was typed or chosen."""

import errno
import threading

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QScrollArea

from workbench.actions.session import Session
from workbench.gui import theme
from workbench.gui.dialogs.rulings import freeze_plan
from workbench.gui.pages.report.export_options import ExportOptionsForm
from workbench.gui.tasks import Task
from workbench.storage import project_folder


def _full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_closing_after_a_failed_save_asks_and_tries_again(blank, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(project_folder, "write_atomically", _full_disk)
        blank.type("Customer", "Example Ltd")
        blank.step("Deployment")
        assert "Not saved. Customer ‘Example Ltd’" in blank.text()
        assert not blank.window.close()
        blank.settle()
        blank.click("Go back to it")
        assert blank.find("Customer", QLineEdit).text() == "Example Ltd"
    assert blank.window.close()
    with Session.open(blank.folder) as session:
        assert session.project.identification.customer == "Example Ltd"


def test_a_refused_cell_can_be_left_behind_on_purpose(blank):
    blank.edit("List", {"deployment.open_items.0.text": "Legal"})
    blank.step("Deployment")
    blank.tab("Open items")
    blank.select("Open items", "Legal", column=2)
    blank.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), "soon")
    blank.press("Ctrl+W")
    assert "By ‘soon’" in blank.text()
    blank.click("Leave without it")
    assert blank.window.context is None


def test_the_theme_waits_for_a_dialog_and_for_running_work(blank):
    blank.step("Plan")
    blank.tab("Freeze")
    workspace, release = blank.window.workspace, threading.Event()
    blank.click("Freeze the plan")
    blank.window.choose_theme("dark")
    blank.settle()
    assert blank.window.workspace is workspace
    Task(lambda _: release.wait()).start()
    try:
        blank.click("Freeze")
        blank.window.choose_theme("dark")
        assert blank.window.workspace is workspace
    finally:
        release.set()
    blank.wait_for(lambda: theme.current() is theme.DARK)
    tabs = blank.page.tabs
    assert tabs.tabText(tabs.currentIndex()) == "Freeze and print"


def test_undo_shows_the_tab_that_it_changed_and_never_claims_a_failed_save(blank, monkeypatch):
    for owner in ("Legal", "IT"):
        blank.edit("Owner", {"deployment.open_items.0.owner": owner})
    with monkeypatch.context() as patch:
        patch.setattr(project_folder, "write_atomically", _full_disk)
        blank.press("Ctrl+Z")
        blank.click("Close")
        assert "Undone" not in blank.text()
    blank.press("Ctrl+Z")
    assert blank.rows("Open items")[0][1] == "Legal"


def test_enter_on_cancel_cancels(blank):
    freeze_plan(blank.page, blank.window.context)
    blank.settle()
    blank.dialog.cancel.setFocus()
    blank.press("Return")
    assert blank.dialog is None
    assert not blank.assessment.facts.history.frozen


def test_economics_stay_left_out_when_the_pages_are_made_anew(blank):
    context = blank.window.context
    form = ExportOptionsForm(context)
    form.findChild(QCheckBox).click()
    assert ExportOptionsForm(context).chosen().without_economics


def test_stating_coverage_of_many_steps_keeps_what_each_had(blank):
    context = blank.window.context
    steps = [{"step_id": name, "risk": "consequential"} for name in ("pay", "post")]
    blank.edit("Steps", {"workflow.steps": steps})
    blank.edit("State", {"steps.post.reconciliation": "Nightly ledger match"})
    blank.step("Coverage")
    blank.select("Coverage matrix", "pay", "post")
    blank.click("State coverage")
    blank.choose("Strength", "Screen")
    blank.click("Save")
    reviews = [step.classed.review for step in context.sprint.steps]
    assert [review.reconciliation for review in reviews] == ["", "Nightly ledger match"]
    assert all(review.strength for review in reviews)


def test_a_dropped_project_file_opens_its_project(user, tmp_path):
    Session.create(tmp_path / "copy").close()
    user.drop(tmp_path / "copy" / project_folder.PROJECT_FILE)
    assert user.window.context.session.folder.path == tmp_path / "copy"


def test_long_text_scrolls_by_keyboard(user):
    user.press("F1")
    area = user.dialog.findChild(QScrollArea)
    for _ in range(3):
        if not area.hasFocus():
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    user.press("PgDown")
    assert area.verticalScrollBar().value() > 0
    user.click("Close")


def test_a_new_round_asks_about_a_wrong_value(blank):
    blank.step("Plan")
    blank.tab("Targets")
    blank.type("Valid trials a case", "several")
    blank.menus._start_round()
    blank.settle()
    assert "‘several’" in blank.text()
    blank.click("Leave without it")
    assert "Start a new round" in blank.text()
    blank.click("Cancel")
    blank.type("Valid trials a case", "3")
