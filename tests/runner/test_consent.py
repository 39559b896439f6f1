"""Nothing runs until the user has seen it and agreed, here and to exactly this."""

import re
import shutil
import sys

import pytest
from support.disk import files_in

from workbench.actions.running.campaign import CampaignWork
from workbench.actions.running.work import run_work
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress

MARK = "import sys; open(sys.argv[1], 'a').write('x')"


@pytest.fixture
def mark(session, tmp_path, python):
    """The file to which the planned command adds a letter."""
    path = tmp_path / "mark"
    plan = {"command": python(MARK, path, "{{n}}"), "cases": {"one": {"parameters": {"n": "1"}}}}
    session.edit("Plan", {"running.campaign": plan})
    return path


def test_work_that_was_not_agreed_is_refused(session, mark):
    with pytest.raises(Refusal, match="not agreed"):
        run_work(CampaignWork(session), Progress())
    assert not mark.exists()


def test_agreement_is_not_in_the_project_and_does_not_travel(session, mark, tmp_path):
    before = {path: path.read_bytes() for path in files_in(session.folder.path)}
    CampaignWork(session).disclosure.agree()
    assert CampaignWork(session).disclosure.is_agreed
    assert before == {path: path.read_bytes() for path in files_in(session.folder.path)}
    with Session.open(shutil.copytree(session.folder.path, tmp_path / "copy")) as copy:
        assert not CampaignWork(copy).disclosure.is_agreed
    assert not mark.exists()


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("command.4", "pass"),
        ("reset", ["true"]),
        ("folder", ".."),
        ("environment", {"PATH": "."}),
        ("secrets", {"TOKEN": "north"}),
        ("parameter_flag", "--set"),
        ("cases.one.parameters.n", "2"),
        ("cases.one.restore", ["true"]),
        ("cases.two", {"parameters": {"n": "1"}}),
        ("check", {"via": "http", "url": "http://ledger.invalid/"}),
        ("cases.one.check", {"via": "command", "command": ["true"]}),
    ],
)
def test_any_change_is_asked_again(session, mark, key, value):
    CampaignWork(session).disclosure.agree()
    session.edit("Change", {f"running.campaign.{key}": value})
    disclosure = CampaignWork(session).disclosure
    assert disclosure.has_changed and not disclosure.is_agreed


def test_an_argument_cannot_hide_behind_a_line_break_or_a_direction_mark(session, mark):
    session.edit("Change", {"running.campaign.reset": ["tool", "a\r\nCase b\u202e"]})
    assert re.search(r"tool .a\\r\\nCase b\\u202e.", CampaignWork(session).disclosure.text())


def test_without_a_terminal_run_only_shows_what_it_would_do(session, mark, workbench):
    session.close()
    shown = workbench("run", session.folder.path)
    assert shown.code == 2 and str(mark) in shown.out and "--yes" in shown.err
    assert workbench("status", session.folder.path).code == 0
    assert not mark.exists()

    ran = workbench("run", session.folder.path, "--yes")
    assert ran.code == 0 and "one, trial 3 (R-0003): Unverified" in ran.out
    assert workbench("run", session.folder.path, "--yes").code == 0
    assert mark.read_text() == "xxx"


@pytest.mark.parametrize(("answer", "code"), [("y", 0), ("", 2), ("no", 2)])
def test_a_terminal_is_asked(session, mark, workbench, monkeypatch, answer, code):
    session.close()
    monkeypatch.setattr(type(sys.stdin), "isatty", lambda _: True)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: answer)
    assert workbench("run", session.folder.path).code == code
    assert mark.exists() == (code == 0)


def test_run_says_what_is_missing_and_what_went_wrong(session, workbench):
    path = session.folder.path
    session.close()
    assert "plans nothing" in workbench("run", path, "--yes").err
    assert workbench("set", path, "running.campaign.cases.one.command", '["./gone"]').code == 0
    ran = workbench("run", path, "--yes")
    assert ran.code == 1 and "./gone was not found" in ran.err


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("campaign.check.database", "postgresql://reader:hunter2@db.invalid/ledger"),
        ("campaign.check.url", "https://{{host}}/invoices"),
        ("campaign.check.url", "file:///invoices"),
        ("harness.url", "https://ai.invalid/ask?api_key=hunter2"),
        ("harness.headers", {"Authorization": "Bearer hunter2"}),
    ],
)
def test_a_plan_holds_no_credential_and_no_open_host(session, key, value):
    with pytest.raises(Refusal) as refusal:
        session.edit("Change", {f"running.{key}": value})
    assert "hunter2" not in str(refusal.value)
