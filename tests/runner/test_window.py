"""Planning, agreeing, running and stopping in the window."""

import shlex

import pytest
from PySide6.QtWidgets import QPlainTextEdit
from support.ledger_app import LOSSY, campaign_plan, run_campaign, write_build
from support.retrieval_server import LEAK, QUESTIONS, write_table
from support.status import codes
from support.window import User

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.running.campaign import interrupted
from workbench.actions.running.left_fault import is_fault_left
from workbench.actions.session import Session
from workbench.gui.pages.campaign.run_panel import WorkPanel
from workbench.rules.finding import Topic


@pytest.fixture
def user(qtbot):
    with User(qtbot) as opened:
        yield opened


def show(user, session, topic, tab):
    user.window.open_session(session)
    user.window.workspace.go_to(topic)
    user.settle()
    user.tab(tab)


def finish(user):
    panel = user.page.findChild(WorkPanel)
    user.wait_for(lambda: not panel.is_running)
    user.settle()


def test_a_person_says_that_a_fault_is_removed(user, session, python):
    stuck = {"inject": python("pass"), "restore": python("raise SystemExit(1)")}
    plan = {"command": python("pass"), "cases": {"faulty": stuck}}
    session.edit("Plan", {"cases.faulty": {}, "running.campaign": plan})
    run_campaign(session)
    show(user, session, Topic.CASES, "Run")
    assert "1 fault to take away" in user.text()
    user.click("The fault is removed")
    user.click("It is removed")
    user.settle()
    assert not is_fault_left(session) and "fault to take away" not in user.text()


def test_a_campaign_is_planned_agreed_and_run(user, session, tmp_path):
    folder = write_build(tmp_path / "ledger", LOSSY).parent
    plan = campaign_plan(folder)
    session.edit("Add a case", {"cases.large.description": "A large invoice"})
    show(user, session, Topic.CASES, "Run plan")
    user.type("Run command", 'post "unclosed')
    assert "quotation mark is not closed" in user.text()
    user.type("Run command", shlex.join(plan["command"]))
    user.type("Reset command", shlex.join(plan["reset"]))
    user.type("Bundle", plan["bundle"])
    user.type("Start in folder", str(folder))
    user.choose("Check by", "Read-only SQL")
    user.type("Database", "ledger.db")
    user.type("Query", plan["check"]["query"])

    user.tab("Run")
    assert "Not planned" in user.rows("Planned cases")[0][1]
    user.select("Planned cases", "large")
    user.click("Plan this case")
    user.type("Parameters", "invoice = INV-{{trial}}\npayee = O'Neill\namount = 5000")
    user.click("Done")
    assert "3 trials to run in 1 case" in user.text()

    user.click("Run missing trials")
    assert "ledger_app.py post" in user.find("What will run", QPlainTextEdit).toPlainText()
    user.click("Cancel")
    assert not (folder / "ledger.db").exists()
    user.click("Run missing trials")
    user.click("Agree and run")
    finish(user)
    assert all("Silent" in cell for cell in user.rows("Planned cases")[0][1:])
    assert user.assessment.recommendation == "no-go"


def test_cancel_and_closing_both_record_the_trial_under_way(user, session, tmp_path, python):
    hang = python("import sys, time; open(sys.argv[1], 'w'); time.sleep(60)", tmp_path / "{{case}}")
    plan = {"command": hang, "cases": {"a": {}, "b": {}}}
    session.edit("Plan", {"cases": {"a": {}, "b": {}}, "running.campaign": plan})
    show(user, session, Topic.CASES, "Run")
    user.click("Run missing trials")
    user.click("Agree and run")
    user.wait_for((tmp_path / "a").exists)
    assert "Running" in user.rows("Planned cases")[0][1]
    user.click("Cancel")
    finish(user)
    assert "Failure" in user.rows("Planned cases")[0][1] and not (tmp_path / "b").exists()

    user.click("Run missing trials")
    assert user.dialog is None
    user.wait_for((tmp_path / "b").exists)
    user.window.close()
    with Session.open(session.folder.path) as reopened:
        assert [run.case_id for run in reopened.evidence.runs] == ["a", "b"]
        assert not interrupted(reopened)


def test_results_are_collected_from_the_page_of_their_method(user, session, server, tmp_path):
    server.flaws = {LEAK}
    import_paths(session, [write_table(tmp_path / "questions.csv", QUESTIONS)])
    show(user, session, Topic("beis"), "Collect")
    user.choose("System under test", "OpenAI")
    user.type("Address", f"{server.url}/v1/chat/completions")
    user.type("Model", "small")
    user.type("Credential", "north")
    assert "no such identity" in user.text()
    user.type("Identities", "north = north\nsouth = south")
    user.click("Collect results")
    assert server.url in user.find("What will run", QPlainTextEdit).toPlainText()
    assert server.requests == []
    user.click("Agree and run")
    finish(user)
    assert "Imported 9 results" in user.text()
    assert "beis-permission-leak" in codes(session, "blocker")

    user.click("New set")
    user.click("Start the set")
    assert "9 questions to ask" in user.text()
