"""What a run leaves behind holds back a go, until it is on record."""

import pytest
from support.disk import files_in
from support.ledger_app import MENDED, plan_ledger, run_campaign, write_build
from support.retrieval_server import LEAK, QUESTIONS, TOKENS, beis_target, write_table
from support.status import codes, figures
from support.window import User

from workbench.actions.exporting.export import ExportOptions, prepare_export
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.running.campaign import CampaignWork
from workbench.actions.running.collect import CollectWork
from workbench.actions.running.import_pending import RecordingWork
from workbench.actions.running.pending_results import left_over
from workbench.actions.running.work import run_work
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.gui.pages.campaign.run_panel import WorkPanel
from workbench.methods.beis.collect import COLLECTOR as BEIS
from workbench.model.project.decision import Recommendation
from workbench.rules.finding import Topic


def perform(work, steps):
    """As far as a run gets that ends before it imports."""
    work.disclosure.agree()
    for _, step in zip(range(steps), work.steps(), strict=False):
        step.perform(Progress())


def crash_before_the_check(session, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("workbench.runner.trial.TrialRunner.finish", lambda *_: None)
        perform(CampaignWork(session), 1)


def test_the_mended_build_reaches_go_until_a_lost_write_waits(
    session, tmp_path, python, workbench, qtbot
):
    plan_ledger(session, tmp_path / "ledger", MENDED, ("wrong_record", "duplicate_submission"))
    assert run_campaign(session).problems == []
    assert codes(session, "blocker", "gap", "condition") == set()
    assert figures(session, "trials", "verified", "halts") == (15, 12, 3)
    assert {trial.link for trial in session.assessment.sprint.trials} == {"bundle-digest"}
    lost = {"command": python("pass"), "parameters": {"invoice": "1", "payee": "x", "amount": "1"}}
    session.edit("Plan", {"running.campaign.cases.lost": lost})
    sign_off(session, "First Person")
    perform(CampaignWork(session), 1)
    assert session.assessment.recommendation == "incomplete"
    session.undo()  # Without the new case, only the trial that waits stands in the way.

    assert session.assessment.sign_off.recommendation == "go"
    with pytest.raises(Refusal, match="does not include 1 interrupted trial"):
        sign_off(session, "First Person")
    with pytest.raises(Refusal, match="run is unfinished"):
        prepare_export(session, ExportOptions(one_time_key=True), Progress())
    asked = workbench("status", session.folder.path, "--require", "go")
    assert asked.code == 1 and "UNFINISHED RUN" in asked.out
    assert workbench("status", session.folder.path, "--json").json["unfinished"] == {"trials": 1}

    with User(qtbot) as user:
        user.window.open_session(session)
        user.window.workspace.go_to(Topic.DECISION)
        user.settle()
        assert "Run unfinished" in user.text() and "1 interrupted trial" in user.text()
        user.window.workspace.go_to(Topic.CASES)
        user.settle()
        user.tab("Run")
        user.click("Record as it is")
        user.click("Put on record")
        user.wait_for(lambda: not user.page.findChild(WorkPanel).is_running)
        assert user.window.workspace.findings.banner.title.text() == "No-go"
    assert not left_over(session)


def test_a_trial_is_recorded_as_it_is_without_running_anything(
    session, tmp_path, python, workbench, monkeypatch
):
    mark = python("import sys; open(sys.argv[1], 'a').write('x')", tmp_path / "mark")
    plan = {"command": mark, "cases": {"a": {"restore": mark}}}
    session.edit("Plan", {"running.campaign": plan})
    crash_before_the_check(session, monkeypatch)
    sign_off(session, "First Person", recommendation=Recommendation.NO_GO)
    session.close()
    ran = workbench("run", session.folder.path, "--record-only")
    assert ran.code == 1 and "not checked. The fault may still be in place" in ran.err
    assert (tmp_path / "mark").read_text() == "x"
    with Session.open(session.folder.path) as reopened:
        (trial,) = reopened.assessment.sprint.trials
        assert (trial.outcome, left_over(reopened)) == ("unverified", {})


def test_a_secret_is_taken_out_though_the_plan_no_longer_names_it(
    session, tmp_path, python, vault, monkeypatch
):
    import_paths(session, [write_build(tmp_path / "ledger", MENDED)], kind="bundle")
    spill = (
        "import os, sys; token = os.environ['TOKEN']; os.mkdir(sys.argv[1]);"
        "open(f'{sys.argv[1]}/{token}.log', 'w').write(token)"
    )
    plan = {"command": python(spill, "{{run_dir}}"), "secrets": {"TOKEN": "north"}}
    session.edit("Plan", {"running.campaign": plan | {"cases": {"a": {}}}})
    crash_before_the_check(session, monkeypatch)
    session.edit("Plan", {"running.campaign": {}})
    run_campaign(session)
    kept = b"".join(path.read_bytes() for path in files_in(session.folder.path))
    assert b"[secret north].log" in kept and TOKENS["north"].encode() not in kept


def test_each_part_collected_set_goes_on_record_whole(session, server, tmp_path):
    import_paths(session, [write_table(tmp_path / "questions.csv", QUESTIONS)])
    for flaws in (set(), {LEAK}):
        server.flaws = flaws
        session.edit("Plan", {"running.beis": beis_target(server.url)})
        perform(CollectWork(session, BEIS), len(QUESTIONS) - 1)
        session.edit("Plan", {"running.beis": {}})
        with pytest.raises(Refusal, match="8 replies for BEIS"):
            sign_off(session, "First Person")
        calls = len(server.requests)
        run_work(RecordingWork(session), Progress())
        assert len(server.requests) == calls and not left_over(session)
        assert "beis-not-run" in codes(session, "gap")
        assert ("beis-permission-leak" in codes(session, "blocker")) == bool(flaws)
