"""The window says what a ruling will cost before it is made, however it is made."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from support.honest import as_csv, faults, give_package, give_trials, passes, plan, rows, run_ids

from workbench.actions.rulings import record_checks
from workbench.actions.session import Session
from workbench.gui.widgets.fields import TypedField
from workbench.model.evidence.vocabulary import Found

FAILED = rows("large", "failure", correct="")
WITHOUT = "Without the rulings, the result would be no-go"


@pytest.fixture
def opened(user, tmp_path):
    def open_with(trials, prepare=lambda session: None):
        user.folder = tmp_path / "project"
        with Session.create(user.folder) as session:
            give_trials(plan(session), trials)
            prepare(session)
        user.open(user.folder)
        user.step("Representative cases")
        return user

    return open_with


@pytest.fixture
def no_go(opened):
    return opened(passes() + FAILED + faults())


def saved(user):
    with Session.open(user.folder, write=False) as session:
        return session.assessment


def is_asked(user):
    return user.dialog is not None and user.dialog.windowTitle() == "Make this ruling?"


def test_a_dialog_asks_and_keeps_what_was_typed_if_the_ruling_is_left(no_go):
    user = no_go
    user.tab("All runs")
    user.select("Runs", *run_ids(user.window.context.session, "large"))
    user.click("Exclude")
    assert "whatever the reason" in user.text()
    user.type("Reason", "The rig was down")
    user.click("The test rig failed")
    user.click("Exclude")
    assert is_asked(user)
    assert "changes from no-go to" in user.text()
    assert f"The report will say: “{WITHOUT}" in user.text()
    assert not saved(user).project.runs
    user.press("Return")  # The focus is on leaving it.
    assert user.dialog.windowTitle() == "Exclude 3 runs"
    assert user.dialog.error.isHidden() and not saved(user).project.runs
    user.click("Exclude")
    user.click("Make the ruling")
    assert user.dialog is None
    assert {run.exclusion.reason for run in saved(user).project.runs.values()} == {
        "The rig was down"
    }

    user.select("Runs", run_ids(user.window.context.session, "large")[0])
    user.click("Restore")
    assert user.dialog is None
    user.press("Ctrl+Z")
    assert user.dialog is None and len(saved(user).as_found.cleared) == 3


def test_a_field_asks_once_and_goes_back_if_the_ruling_is_left(opened):
    user = opened(passes() + rows("invoice-1", "failure", "", times=2, first=4) + faults())
    user.step("Plan")
    user.tab("Targets")
    field = user.page.findChild(QLineEdit, "plan.targets.verified_rate")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "50")
    user.settle()
    assert user.dialog is None
    user.press("Tab")
    assert is_asked(user) and WITHOUT in user.text()
    assert "to incomplete" in user.text() and "It leaves a gap to close." in user.text()
    user.click("Leave it")
    assert (field.text(), saved(user).computed) == ("90%", "no-go")
    assert "Not saved" not in user.text()
    user.type(field.accessibleName(), "50")
    user.click("Make the ruling")
    assert (field.text(), saved(user).computed) == ("50%", "incomplete")
    user.type(field.accessibleName(), "90")
    assert user.dialog is None and saved(user).computed == "no-go"


def test_a_field_that_saves_as_it_is_typed_asks_only_when_it_is_left(opened):
    user = opened(passes() + rows("invoice-1", "failure", "", times=2, first=4) + faults())
    key = "plan.targets.verified_rate"
    field = TypedField(user.window.context, key, "Live target", percent=True, live=True)
    user.page.body.addWidget(field)
    user.settle()
    field.box.setFocus()
    field.box.selectAll()
    with user.qtbot.waitSignal(user.window.context.worker.drained):
        QTest.keyClicks(field.box, "5")
    user.settle()
    assert user.dialog is None and field.box.text() == "5"
    QTest.keyClicks(field.box, "0")
    user.press("Tab")
    user.click("Make the ruling")
    assert saved(user).project.plan.targets.verified_rate == 0.5


def test_another_expected_outcome_is_asked_about(opened):
    user = opened(passes() + rows("large", "halt") + faults())
    user.step("Plan")
    user.select("Planned cases", "large")
    user.click("Edit")
    user.type("Description", "Over the limit")
    user.click("Save")
    assert user.dialog is None
    user.click("Edit")
    user.choose("Kind of case", "Representative: should halt")
    user.click("Save")
    assert is_asked(user) and "from no-go to go with conditions" in user.text()
    user.click("Make the ruling")
    assert user.dialog is None and saved(user).computed == "go-with-conditions"


def test_a_corrected_check_is_said_to_be_final(opened):
    def accuse(session):
        record_checks(session, ["R-0001"], Found.WRONG, "A clerk", "Looked")

    user = opened(passes() + faults(), accuse)
    user.tab("All runs")
    user.select("Runs", "R-0001")
    user.click("Record check")
    user.choose("What was there", Found.RIGHT.label)
    user.type("Checked by", "An auditor")
    user.type("How", "Looked again")
    user.click("This corrects")
    user.click("Record the check")
    assert is_asked(user) and "This cannot be undone." in user.text()
    assert saved(user).computed == "no-go"
    user.click("Make the ruling")
    assert saved(user).computed == "go-with-conditions"


def test_the_preview_of_a_corrected_file_says_its_cost_and_is_not_asked_again(opened, tmp_path):
    user = opened(passes() + FAILED + faults())
    corrected = tmp_path / "again" / "trials.csv"
    corrected.parent.mkdir()
    corrected.write_text(as_csv(passes() + rows("large") + faults()))
    user.drop(corrected)
    assert "This ruling adds" in user.text() and WITHOUT in user.text()
    assert saved(user).computed == "no-go"
    user.click("Import")
    assert user.dialog is None and saved(user).computed == "go-with-conditions"


def test_supplying_a_check_is_quiet(opened):
    user = opened(passes() + rows("late", correct="") + faults())
    user.tab("All runs")
    user.select("Runs", *run_ids(user.window.context.session, "late"))
    user.click("Record check")
    user.choose("What was there", Found.RIGHT.label)
    user.type("How", "Read the ledger")
    user.click("Record the check")
    assert user.dialog is None and saved(user).computed == "go"


def test_pasting_over_a_guard_that_was_stated_absent_is_asked_about(blank):
    user, step = blank, {"step_id": "post", "description": "Post", "risk": "consequential"}
    user.edit("Type a step", {"workflow.steps.0": step})
    user.window.context.change(give_trials, passes())
    user.settle()
    user.step("Workflow and risk")
    user.tab("Type")
    table = user.table("Typed steps")
    column = [each.title for each in table.model.columns].index("Identity")
    for text in ("absent", "present"):
        user.select("Typed steps", "post", column=column)
        QApplication.clipboard().setText(text)
        user.press("Ctrl+V")
        if text == "absent":
            assert user.dialog is None and "a better guard later would be a ruling" in user.text()
    assert is_asked(user)
    user.click("Leave it")
    assert table.error.isHidden() and not table.unsaved
    assert saved(user).project.workflow.steps[0].identity_check == "absent"


def test_runs_stay_with_their_bundle_until_they_are_stated_to_count(opened):
    user = opened(passes() + faults(), lambda session: give_package(session, 2))
    user.step("Identification")
    user.tab("Evidence")
    user.select("Bundles", "robot.2")
    user.click("Qualify this bundle")
    assert "stay with the one that they were imported for" in user.text()
    user.click("Qualify this bundle")
    assert not user.assessment.sprint.tally.counted
    user.step("Representative cases")
    user.tab("All runs")
    user.select("Runs", "R-0001")
    user.click("Count here")
    user.click("Count for this bundle")
    assert is_asked(user) and "Runs may be of an earlier bundle" in user.text()
    user.click("Make the ruling")
    assert [trial.id for trial in saved(user).sprint.tally.counted] == ["R-0001"]
