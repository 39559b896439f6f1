"""The Decision page says what a result leaves out, and a sample is drawn from the window."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from support.honest import CONSULTANT, faults, give_trials, passes, plan, rows
from support.tables import write_csv

from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.decision import assessment as deciding
from workbench.rules.finding import Finding, Severity, Topic


@pytest.fixture
def opened(user, tmp_path):
    def open_with(trials, prepare=lambda session: None):
        with Session.create(tmp_path / "project") as session:
            give_trials(plan(session), trials)
            prepare(session)
        user.open(tmp_path / "project")
        return user

    return open_with


def test_the_report_step_is_done_only_once_it_is_exported(opened, tmp_path):
    def conclude(session):
        session.edit("Bound", {"decision.boundary": "Domestic invoices"})
        sign_off(session, "A consultant")

    def status():
        (step,) = user.window.workspace.steps.findItems("Report", Qt.MatchFlag.MatchExactly)
        return step.toolTip()

    user = opened(passes() + faults(), conclude)
    assert "Not exported yet" in status()
    user.step("Report")
    user.click("Export")
    user.type("Save in", str(tmp_path / "out"))
    user.click("Sign and export")
    user.click("Close")
    assert "Nothing open" in status()


def test_a_sample_is_drawn_from_its_finding_and_comes_back(opened, tmp_path):
    user = opened(passes(correct="", times=30) + faults())
    user.click("Draw a sample")
    user.type("Sample size", "many")
    user.click("Draw and save")
    assert "whole number" in user.text()
    user.type("Sample size", "20")
    user.choose("Save as", "CSV")
    user.type("Save in", str(tmp_path))
    user.type("Name", "list")
    user.click("Draw and save")
    header, *body = csv.reader((tmp_path / "list.csv").read_text().splitlines())
    user.click("Gap: The sample is not checked yet")
    assert [cells[0][:6] for cells in user.rows("Runs")] == [row[0] for row in body]
    user.tab("Cases")
    assert f"0 of {len(body)} sampled runs checked" in user.text()
    assert "Not checked yet" in user.text()
    user.click("Save the work list")
    user.click("Save")
    assert (tmp_path / "work-list-stays-with-customer.xlsx").exists()
    assert len(user.assessment.facts.history.samples) == 1

    for row in body:
        row[header.index("record_correct")] = "yes"
    user.import_(write_csv(tmp_path / "list.csv", [header, *body]))
    assert user.assessment.computed == "go-with-conditions"
    assert "The sample is complete." in user.text()


def test_the_condition_for_rulings_leads_to_them_and_on_to_the_case(opened):
    def relabel(session):
        session.edit("Relabel", {"cases.large.expected": "halt"})

    user = opened(passes() + rows("large", "halt") + faults(), relabel)
    user.step("Decision")
    assert "Every run was counted, 33 in all." in user.text()
    user.click("Condition: Rulings improved the result")
    assert "large from verified to halt" in user.rows("Rulings")[0][0]
    user.press("Return")
    assert [case.id for case in user.table("Cases").selected()] == ["large"]


def test_the_stage_is_chosen_shown_and_held_against_open_items(opened):
    user = opened(passes() + faults())
    user.step("Decision")
    assert user.page.banner.title.text() == "Go, for a pilot"
    user.choose("A go allows", "Production")
    assert user.page.banner.title.text() == "Go, for production"
    user.click("Sign off")
    assert "A go allows production." in user.text()
    user.click("Cancel")
    user.edit("Add", {"deployment.open_items.0": {"text": "Open the firewall"}})
    user.step("Coverage")
    user.click("Gap: The evidence allows no more than a pilot")
    assert user.window.focusWidget().accessibleName() == "A go allows"


def test_a_go_that_todays_rules_would_stop_does_not_look_safe(opened, monkeypatch):
    def sign_and_change_the_rules(session):
        sign_off(session, CONSULTANT)
        later = Finding("later-rule", Severity.BLOCKER, Topic.DECISION, "A later rule", "Broken.")
        monkeypatch.setattr(deciding, "RULES_VERSION", deciding.RULES_VERSION + 1)
        monkeypatch.setattr(deciding, "round_findings", lambda _: [later])

    user = opened(passes() + faults(), sign_and_change_the_rules)
    user.step("Decision")
    assert user.page.banner.property("tone") == "warn"
    assert "Today's rules give no-go." in user.page.banner.body.text()
    assert "Today: 1 blocker" in user.text()


def test_an_unfinished_run_is_no_failure_and_can_be_explained(user, tmp_path):
    session = Session.create(tmp_path / "project")
    give_trials(plan(session), passes() + rows("invoice-1", "failure", "", 1, 4) + faults())
    runs = [replace(run, unfinished=run.id == "R-0010") for run in session.evidence.runs]
    session.record([], session.evidence.model_copy(update={"runs": tuple(runs)}))
    user.window.open_session(session)
    user.step("Representative cases")
    assert "1 unfinished" in user.rows("Cases")[0][0]
    user.click("Gap: Runs never finished")
    (cells,) = user.rows("Runs")
    assert cells[1] == "Unfinished"
    user.click("View")
    assert "No result" in user.text() and "Failure" not in user.text()
    user.click("Exclude")
    user.type("Reason", "The machine was restarted")
    user.click("Exclude")
    user.click("Make the ruling")
    assert user.assessment.computed == "go-with-conditions"


def test_an_adverse_run_of_an_unknown_bundle_can_be_explained(opened):
    user = opened(passes() + faults() + rows("old", "failure", "", 1, bundle_digest="ab" * 32))
    user.click("Gap: Adverse runs name an unknown bundle")
    user.click("Exclude")
    user.type("Reason", "A run of last year's robot")
    user.click("Exclude")
    assert "Adverse runs of an unknown bundle were left out" in user.text()
    user.click("Make the ruling")
    assert user.assessment.computed == "go-with-conditions"
