"""Campaigns against a real application, whose system of record is a SQLite file."""

import json
import subprocess
import sys
import time

import psutil
import pytest
from support.disk import files_in
from support.ledger_app import (
    LOSSY,
    MENDED,
    campaign_plan,
    command,
    plan_ledger,
    run_campaign,
    write_build,
)
from support.retrieval_server import TOKENS
from support.scrubbing import draft
from support.status import figures, message, status

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import record_checks
from workbench.actions.running.campaign import CampaignWork, interrupted
from workbench.actions.running.left_fault import is_fault_left
from workbench.actions.running.work import run_work
from workbench.actions.session import Session
from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.base.shell import command_line
from workbench.model.evidence.vocabulary import Found
from workbench.report.words import check_text
from workbench.storage import closed_project

CASE = "small-invoice"
SAVE_THEN_HANG = (
    "import os, sqlite3, sys, time; db = sqlite3.connect('ledger.db');"
    "db.execute('INSERT INTO invoices VALUES (?, ?, ?)', sys.argv[1:]); db.commit();"
    "open('pid.new', 'w').write(str(os.getpid())); os.rename('pid.new', 'pid'); time.sleep(60)"
)
INVOICE = ("{{invoice}}", "{{payee}}", "{{amount}}")


@pytest.fixture
def ledger(session, tmp_path):
    """A plan with one case. Call it to change keys of that plan."""
    folder = tmp_path / "ledger"
    import_paths(session, [write_build(folder, MENDED)], kind="bundle")
    plan = campaign_plan(folder, ())
    session.edit("Plan", {"running.campaign": plan | {"cases": {CASE: plan["cases"][CASE]}}})

    def change(changes):
        session.edit("Plan", {f"running.campaign.{key}": v for key, v in changes.items()})

    change.folder = folder
    return change


def trials(session):
    return session.assessment.sprint.trials


def run_one(session, progress=None):
    work = CampaignWork(session)
    work.disclosure.agree()
    step = next(work.steps())
    step.perform(progress or Progress())
    step.record()
    return work


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(path):
    end = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < end, f"{path} never came"
        time.sleep(0.02)


def test_a_success_without_saving_is_a_no_go_whose_scrubbed_pack_holds_no_plan(session, tmp_path):
    plan_ledger(session, tmp_path / "ledger", LOSSY, faults=())
    run_campaign(session)
    assert status(session)["recommendation"] == "no-go"
    assert figures(session, "verified", "silent_incorrect_successes") == (6, 3)
    assert closed_project.foreign_files(session.folder.path) == []

    packed = b"".join(draft(session).files.values())
    assert b"no-go" in packed
    for private in ("ledger_app", "ledger.db", "SELECT", "Northfield", "INV-", str(tmp_path)):
        assert private.encode() not in packed


def test_only_the_missing_trials_are_run(session, ledger):
    run_one(session)
    assert run_campaign(session).total == 2
    assert run_campaign(session).total == 0
    assert [trial.run.trial for trial in trials(session)] == ["1", "2", "3"]
    assert figures(session, "distinct_inputs") == (1,)


def test_a_parameter_is_one_argument_and_no_shell_reads_it(session, ledger):
    payee = "a b; touch made $(touch made) `touch made` | \"' *"
    ledger({f"cases.{CASE}.parameters.payee": payee})
    run_one(session)
    assert trials(session)[0].outcome == "verified"
    assert check_text(trials(session)[0].checks[0]).startswith("Right. A read-only SQL query found")
    assert not (ledger.folder / "made").exists()


def test_a_record_that_is_there_already_cannot_verify_a_run(session, ledger):
    ledger({f"cases.{CASE}.parameters.invoice": "INV-1"})
    run_one(session)
    ledger({"reset": []})
    (problem,) = run_campaign(session).problems
    assert "met before the workflow has run" in problem
    assert len(trials(session)) == 1


def test_a_check_that_cannot_reach_the_ledger_is_indeterminate(session, ledger, python):
    ledger({f"cases.{CASE}.restore": python("import os; os.remove('ledger.db')")})
    (problem,) = run_campaign(session).problems
    assert "indeterminate" in problem
    (trial,) = trials(session)
    assert (trial.outcome, trial.found) == ("unverified", None)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("check.database", "nowhere.db", "indeterminate"),
        ("check.fields", {"payer": "x"}, "no column payer"),
        ("reset", command("inject", "ledger.db", "x"), "reset command exited with 1"),
        ("command", ["./no-such-program"], "was not found"),
    ],
)
def test_a_broken_rig_makes_no_trial(session, ledger, key, value, cause):
    ledger({key: value})
    (problem,) = run_campaign(session).problems
    assert cause in problem
    assert not trials(session) and not interrupted(session)
    assert CASE in message(session, "too-few-trials")


def test_another_build_than_the_qualified_one_is_not_run(session, ledger):
    write_build(ledger.folder, LOSSY)
    with pytest.raises(Refusal, match="not the bundle under qualification"):
        run_campaign(session)
    assert not (ledger.folder / "ledger.db").exists()


def test_a_build_that_changes_midway_stops_the_run(session, ledger, python, workbench):
    ledger({f"cases.{CASE}.restore": python("open('post-invoice.json', 'a').write(' ')")})
    session.close()
    ran = workbench("run", session.folder.path, "--yes")
    assert ran.code == 1 and "not the bundle under qualification" in ran.err
    assert "trial 1" in ran.out and "trial 2" not in ran.out


def test_a_reset_that_installs_another_build_makes_no_trial(session, ledger, python):
    ledger({"reset": python("open('post-invoice.json', 'a').write(' ')"), "check.via": "none"})
    with pytest.raises(Refusal, match="not the bundle under qualification"):
        run_campaign(session)
    assert not trials(session)


@pytest.mark.parametrize("inject", ["pass", "raise SystemExit(1)"])
def test_no_case_runs_under_the_fault_of_another(session, ledger, python, inject):
    session.edit("Add a case", {f"cases.{CASE}": {}})
    plan = session.project.running.campaign.cases[CASE].dump_non_defaults()
    stuck = {"inject": python(inject), "restore": python("raise SystemExit(1)")}
    ledger({"cases": {CASE: plan | stuck, "next": plan}})
    assert "fault may still be in place" in " ".join(run_campaign(session).problems)
    assert "next" not in {trial.case_id for trial in trials(session)}


@pytest.mark.parametrize("code", [0, 1])
def test_no_reset_wipes_what_nobody_has_seen(session, ledger, python, code):
    plan = session.project.running.campaign.cases[CASE].dump_non_defaults()
    hide = f"import os; os.rename('ledger.db', 'away.db'); raise SystemExit({code})"
    ledger({"cases": {CASE: plan | {"command": python(hide)}, "next": plan}})
    assert "next waits: R-0001 may have written" in run_campaign(session).problems[-1]
    assert not (ledger.folder / "ledger.db").exists()


def test_a_time_out_is_a_failure_and_is_not_retried_until_someone_has_looked(
    session, ledger, python
):
    hang = python("import time; time.sleep(60)")
    ledger({"command": hang, "reset": [], "timeout_s": 0.2, "check.via": "none"})
    assert "R-0001 may have written" in run_campaign(session).problems[0]
    assert run_campaign(session).problems
    (trial,) = trials(session)
    assert (trial.outcome, trial.wrote) == ("failure", "maybe")
    assert "time limit" in trial.run.stop.reason

    record_checks(session, [trial.id], Found.NOTHING, "Second Person", "Looked in the ledger")
    ledger({"command": python("pass"), "timeout_s": 60})
    assert run_campaign(session).problems == []
    assert figures(session, "trials", "failures", "unverified") == (3, 1, 2)


def test_cancel_keeps_finished_trials_and_checks_the_interrupted_one(session, ledger, python):
    run_one(session)
    ledger({"command": python(SAVE_THEN_HANG, *INVOICE)})

    class CancelledOnceSaved(Progress):
        def check(self):
            if (ledger.folder / "pid").exists():
                raise Cancelled

    work = CampaignWork(session)
    work.disclosure.agree()
    with pytest.raises(Cancelled):
        run_work(work, CancelledOnceSaved())
    assert [(t.outcome, t.found) for t in trials(session)] == [
        ("verified", "right"),
        ("failure", "right"),
    ]
    assert is_gone(int((ledger.folder / "pid").read_text()))


def test_after_a_crash_the_trial_is_recorded_once_and_its_command_ended(session, ledger, python):
    run_one(session)
    ledger({"command": python(SAVE_THEN_HANG, *INVOICE)})
    path = session.folder.path
    session.close()
    arguments = [sys.executable, "-m", "workbench", "run", str(path), "--yes"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as crashing:
        try:
            wait_for(ledger.folder / "pid")
            while b'"pid"' not in next(path.glob("running/trials/*/trial.json")).read_bytes():
                time.sleep(0.02)
        finally:
            crashing.kill()
    survivor = int((ledger.folder / "pid").read_text())
    assert not is_gone(survivor)

    with Session.open(path) as reopened:
        (spool,) = interrupted(reopened)
        run_one(reopened)
        assert is_gone(survivor)
        first, second = trials(reopened)
        assert (first.outcome, second.outcome, second.found) == ("verified", "failure", "right")
        assert "restarted" in second.checks[0].how
        assert not spool.path.exists() and CampaignWork(reopened).total == 1


def test_the_campaign_stops_at_a_wrong_record_and_no_pack_holds_its_values(session, tmp_path):
    plan_ledger(session, tmp_path / "ledger", MENDED, faults=())
    session.edit("Plan", {f"running.campaign.cases.{CASE}.fields.payee": "Quayside Traders"})
    wrong, stopped = run_campaign(session).problems
    assert "payee should hold ‘Quayside Traders’, and holds ‘Harbour Supplies’" in wrong
    assert "stopped at this wrong record" in stopped
    assert [trial.outcome for trial in trials(session)] == ["silent-incorrect-success"]
    packed = b"".join(draft(session).files.values())
    assert b"no-go" in packed
    assert b"Quayside" not in packed and b"Harbour" not in packed


def test_a_mistyped_field_makes_no_wrong_record(session, ledger):
    show = command("show", "ledger.db", "{{invoice}}")
    ledger({"check.via": "command", "check.command": show, "check.fields": {"Amount": "120.50"}})
    (problem,) = run_campaign(session).problems
    assert "no field Amount" in problem
    assert [(trial.outcome, trial.found) for trial in trials(session)] == [("unverified", None)]


def kill_during_inject(session, tmp_path, python, **removal):
    """Kill a real run while `inject` runs. Its fault is a file, on which the workflow fails."""
    inject = (
        "import os, time\nif not os.path.exists('pid'):\n open('fault', 'w').close();"
        "open('pid.new', 'w').write(str(os.getpid())); os.rename('pid.new', 'pid'); time.sleep(60)"
    )
    plan = {
        "folder": str(tmp_path),
        "command": python("import os; raise SystemExit(os.path.exists('fault'))"),
        "cases": {"faulty": {"inject": python(inject), **removal}},
    }
    session.edit("Plan", {"cases.faulty": {}, "running.campaign": plan})
    path = session.folder.path
    session.close()
    arguments = [sys.executable, "-m", "workbench", "run", str(path), "--yes"]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as crashing:
        try:
            wait_for(tmp_path / "pid")
            while b'"pid"' not in (path / "running/fault/fault.json").read_bytes():
                time.sleep(0.02)
        finally:
            crashing.kill()
    with Session.open(path) as reopened:
        faulty = plan["cases"]["faulty"]
        reopened.edit("Plan", {"running.campaign.cases": {"healthy": {}, "faulty": faulty}})
    return path, int((tmp_path / "pid").read_text())


@pytest.mark.parametrize("removal", ["restore", "reset"])
def test_after_a_kill_during_inject_the_fault_is_taken_away_first(
    session, tmp_path, python, workbench, removal
):
    remove = python("import pathlib; pathlib.Path('fault').unlink(missing_ok=True)")
    path, survivor = kill_during_inject(session, tmp_path, python, **{removal: remove})
    assert (tmp_path / "fault").exists() and not is_gone(survivor)
    ran = workbench("run", path, "--yes")
    assert ran.code == 0 and "the fault that it left was taken away" in ran.out
    assert is_gone(survivor)
    with Session.open(path) as reopened:
        assert [trial.outcome for trial in trials(reopened)] == ["unverified"] * 6
        assert not is_fault_left(reopened)


@pytest.mark.parametrize("has_broken_restore", [False, True])
def test_a_fault_that_cannot_be_taken_away_waits_for_a_person(
    session, tmp_path, python, workbench, has_broken_restore
):
    restore = python("import os; raise SystemExit(os.path.exists('fault'))")
    removal = {"restore": restore} if has_broken_restore else {}
    path, _ = kill_during_inject(session, tmp_path, python, **removal)
    for _ in range(2):
        ran = workbench("run", path, "--yes")
        assert ran.code == 1 and "--fault-removed" in ran.err and "healthy, trial" not in ran.out
    (tmp_path / "fault").unlink()
    assert workbench("run", path, "--yes", "--fault-removed").code == 0
    with Session.open(path) as reopened:
        assert [trial.outcome for trial in trials(reopened)] == ["unverified"] * 6


def test_a_crash_between_import_and_clearing_up_counts_the_trial_once(session, ledger, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("workbench.runner.spool.Spool.discard", lambda _: None)
        run_one(session)
    run_one(session)
    (trial,) = trials(session)
    assert len(trial.checks) == 1 and not interrupted(session)


def test_a_secret_reaches_the_child_and_no_file(session, ledger, python, vault, private_home):
    spill = (
        "import json, os, sys; token = os.environ['TOKEN']; print('using', token, file=sys.stderr);"
        "os.mkdir(sys.argv[1]); open(sys.argv[1] + '/log.txt', 'w').write(token);"
        "print(json.dumps({'outcome': 'halt', 'halt_reason': f'{token} has {len(token)} letters'}))"
    )
    ledger({"command": python(spill, "{{run_dir}}"), "secrets": {"TOKEN": "north"}})
    run_one(session)
    assert trials(session)[0].run.stop.reason == "[secret north] has 20 letters"
    written = [*files_in(session.folder.path), *files_in(private_home)]
    kept = b"".join(path.read_bytes() for path in written)
    assert b"using [secret north]" in kept and TOKENS["north"].encode() not in kept


def test_a_secret_that_is_missing_or_in_clear_stops_everything(session, ledger, vault):
    ledger({"secrets": {"TOKEN": "west"}})
    with pytest.raises(Refusal, match="does not have"):
        run_campaign(session)
    ledger({"secrets": {"TOKEN": "north"}, f"cases.{CASE}.parameters.payee": TOKENS["north"]})
    with pytest.raises(Refusal, match="secret north in clear"):
        run_campaign(session)
    assert not (ledger.folder / "ledger.db").exists()


def test_a_command_can_be_the_check(session, ledger):
    show = command("show", "ledger.db", "{{invoice}}")
    ledger({"check.via": "command", "check.command": show, f"cases.{CASE}.fields.amount": "99"})
    run_one(session)
    (trial,) = trials(session)
    assert (trial.outcome, trial.found) == ("silent-incorrect-success", "wrong")
    report = next(file for file in session.folder.files() if file.name == "trial.json")
    assert json.loads(session.folder.store.read(report.sha256))["differing"] == ["amount"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("command", ["post", "{{invoce}}"], "Nothing fills {{invoce}}"),
        ("command", [], "no command"),
        ("command", ["env", "/bin/bash", "-lc", "post {{payee}}"], "bash would read"),
        ("reset", ["python3", "-I", "-c", "print('{{payee}}')"], "python3 would read"),
        ("reset", ["ssh", "ledger.invalid", "reset", "{{invoice}}"], "ssh would read"),
        ("check", {"via": "command", "command": ["cmd.exe", "/c", "x", "{{payee}}"]}, "as code"),
        ("check.query", "SELECT 1 WHERE 1 = :other", "takes :other"),
        ("check.query", "DELETE FROM invoices", "one SELECT"),
        ("check.database", "", "has no database"),
        ("check.via", "http", "has no url"),
        (f"cases.{CASE}.parameters.trial", "1", "fills trial itself"),
        (f"cases.{CASE}.inject", ["x"], "no such case"),
    ],
)
def test_a_mistake_in_the_plan_is_named_before_anything_runs(session, ledger, key, value, cause):
    ledger({key: value})
    with pytest.raises(Refusal) as refusal:
        CampaignWork(session)
    assert cause in str(refusal.value) and CASE in str(refusal.value)


def test_the_engine_preset_has_no_default_host(session, ledger):
    ledger({"tool": "openadapt-flow", "command": []})
    with pytest.raises(Refusal, match="address of the application"):
        CampaignWork(session)
    ledger({"flow.url": "http://app.invalid/"})
    shown = CampaignWork(session).disclosure.text()
    words = ["--url", "http://app.invalid/", "--param", "invoice=INV-{{trial_id}}"]
    assert command_line(words) in shown
    assert "OPENADAPT_NO_OUTBOUND=1" in shown
