"""Requalifying by clicks and keys."""

from datetime import timedelta
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication
from support.disk import fingerprint
from support.rounds import changed_bundle, next_round, qualify
from support.window import User

from workbench.actions.rounds.compare import RAW_NOTICE
from workbench.actions.session import Session
from workbench.base import clock


@pytest.fixture
def user(qtbot, tmp_path):
    """With a signed-off go open, on its last valid day."""
    with Session.create(tmp_path / "one") as session:
        qualify(session, tmp_path, {"decision.expires": clock.today()})
    with User(qtbot) as person:
        person.open(tmp_path / "one")
        yield person


def test_a_different_bundle_goes_into_a_new_round_and_not_the_signed_one(user, tmp_path):
    before = fingerprint(tmp_path / "one")
    user.drop(changed_bundle(tmp_path / "new", application_version="7.2"))
    assert "application version from 7.1 to 7.2" in user.text()
    user.press("Space")
    user.type("Name", "new")
    user.click("Start the round")
    assert "already exists" in user.text()
    user.type("Name", "two")
    user.type("Verifier version", "4")
    user.click("Start the round")
    user.wait_for(lambda: user.dialog and "This will be imported" in user.text())
    user.click("Import")
    assert user.window.context.session.folder.path == tmp_path / "two"
    lock = {Path(".lock"): None}  # Windows removes it when the project closes.
    assert fingerprint(tmp_path / "one") | lock == before | lock
    user.step("Compare")
    assert "From go to an incomplete draft" in user.text()
    assert ["Verifier version", "not stated", "4"] in user.rows("Table")
    assert [(row[0], row[-1]) for row in user.rows("Steps and coverage")] == [
        ("fill", "Changed"),
        ("save", "Coverage changed"),
    ]
    assert RAW_NOTICE in user.text()
    user.table("Steps and coverage").copy(whole=True)
    assert RAW_NOTICE in QApplication.clipboard().text()


def test_typing_a_new_version_offers_a_round_and_the_sign_off_comes_back(user, tmp_path):
    user.step("Identification")
    user.type("Application version or tenant", "7.2")
    user.click("Gap: The go does not cover this change")
    user.click("Start a new round")
    user.click("Start the round")
    user.wait_for(lambda: user.assessment.facts.history.earlier)
    assert user.assessment.sprint.identified["application_version"] == "7.2"
    with Session.open(tmp_path / "one") as first:
        assert first.assessment.sign_off.recommendation == "go"


def test_comparing_with_a_later_project_puts_that_one_second(user, tmp_path):
    next_round(user.window.context.session, tmp_path / "two", environment="Production").close()
    menu = user.window.menuBar().actions()[0].menu()
    next(action for action in menu.actions() if "mpare with" in action.text()).trigger()
    user.settle()
    user.click("Choose a folder")
    user.pick_path(tmp_path / "two")
    user.wait_for(lambda: "Before is one, and now is two." in user.text())
    user.click("Stop comparing")
    assert "compare" not in user.window.workspace.topics


def test_the_project_list_says_when_a_qualification_has_expired(user, monkeypatch):
    user.press("Ctrl+W")
    assert "Expired" not in user.text()
    tomorrow = clock.today() + timedelta(days=1)
    monkeypatch.setattr(clock, "today", lambda: tomorrow)
    user.window.show_start()
    user.settle()
    user.click("post-invoice: Expired")
    assert "It no longer holds" in user.text()
