"""What scripts rely on: exit codes, JSON alone on standard output, and refusals in words."""

import shlex
import sys
from pathlib import Path

import pytest
from support.disk import fingerprint
from support.engine import report, write_campaign, write_run
from support.packs import go_specimen
from support.status import STATEMENTS

from workbench.actions.session import Session

COMMANDS = ("demo", "new", "import", "set", "get", "status", "export", "verify", "signer", "doctor")


@pytest.fixture
def go(tmp_path_factory):
    return go_specimen(tmp_path_factory.getbasetemp())


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, workbench):
    ran = workbench(command, "--help")
    assert ran.code == 0
    assert f"workbench {command}" in ran.out


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("stauts project", "Did you mean ‘status’"),
        *([("project", "needs a display")] if sys.platform == "linux" else []),  # Others have one.
        ("status", "DIR"),
        ("status absent --json", "absent"),
        ("status notes.txt --json", "notes.txt"),
        ("status project --require maybe", "maybe"),
        ("new project", "project"),
        ("new notes.txt", "notes.txt"),
        ("new notes.txt/inside", "notes.txt"),
        ("new other --sample unheard-of", "unheard-of"),
        ("new other --kind robot", "robot"),
        ("import project absent --json", "absent"),
        ("import project folder --json", "folder"),
        ("import project notes.txt --as unheard-of", "unheard-of"),
        ("set project no.such.key 1", "no.such.key"),
        ("set project economics.runs_per_month many", "economics.runs_per_month"),
        ("set project economics.runs_per_month -500", "economics.runs_per_month"),
        ("set project identification.customer \udcff", "identification.customer"),
        ("get project no.such.key", "no.such.key"),
        ("sign-off project --name Someone --recommendation go", "incomplete"),
        ("export project --out pack --raw", "--one-time-key"),
        ("export absent --out pack --raw --one-time-key", "absent"),
        ("export project --out project/evidence/pack --raw --one-time-key", "evidence store"),
        ("verify absent --json", "absent"),
        ("verify notes.txt --json", "notes.txt"),
        ("verify project --json", "not an evidence pack"),
        ("verify project --trust notes.txt", "notes.txt is not a certificate"),
        ("verify project --trust absent", "absent"),
        ("signer show --json", "no signing identity"),
        ("signer create --name Someone", "no keyring"),
        ("signer import absent", "absent"),
        ("demo --out pack --sample unheard-of", "unheard-of"),
    ],
    ids=ascii,
)
def test_a_mistake_exits_2_names_its_cause_and_changes_nothing(line, named, workbench, tmp_path):
    workbench("new", "project")
    Path("notes.txt").write_text("Nothing of interest")
    Path("folder").mkdir()
    before = fingerprint(tmp_path)
    ran = workbench(*shlex.split(line))
    assert (ran.code, ran.out) == (2, "")
    assert named in ran.err
    assert fingerprint(tmp_path) == before


def test_status_json_has_the_agreed_shape(workbench):
    write_campaign(Path("evidence"))
    workbench("new", "project")
    imported = workbench("import", "project", "evidence", "--json")
    assert (imported.code, type(imported.json)) == (0, dict)
    assert "Took: " in imported.err

    status = workbench("status", "project", "--json").json
    assert status["recommendation"] == "incomplete"
    for finding in status["findings"]:
        assert {"code", "severity", "message", "evidence"} <= finding.keys()
    metrics = status["metrics"]
    assert all((m["value"] is None) == (m["state"] != "measured") for m in metrics.values())
    outcomes = ("verified", "unverified", "silent_incorrect_successes", "halts", "failures")
    assert [metrics[f"sprint.{name}"]["value"] for name in outcomes] == [2, 0, 0, 1, 0]
    assert metrics["sprint.trials"]["value"] == 3
    assert metrics["economics.payback_months"]["state"] == "not-measured"


def test_set_and_get_give_the_worked_economics(workbench):
    workbench("new", "project")
    for key, given in STATEMENTS.items():
        if key.startswith("economics."):
            assert workbench("set", "project", key, given["value"]).code == 0
    assert workbench("get", "project", "economics.runs_per_month").out.strip() == "4000"
    metrics = workbench("status", "project", "--json").json["metrics"]
    figures = [metrics[f"economics.{n}"]["value"] for n in ("net_monthly", "first_year")]
    assert figures == [10_040, 75_480]


def test_require_exits_1_on_anything_less(workbench, go):
    workbench("new", "project")
    assert workbench("status", "project").code == 0
    for floor in ("go", "go-with-conditions"):
        assert workbench("status", go.project, "--require", floor).code == 0
        ran = workbench("status", "project", "--require", floor, "--json")
        assert (ran.code, ran.json["recommendation"]) == (1, "incomplete")


def test_a_project_open_elsewhere_can_be_read_but_not_changed(workbench):
    with Session.create(Path("project")):
        assert workbench("status", "project").code == 0
        ran = workbench("set", "project", "identification.customer", "Example Ltd")
    assert ran.code == 2
    assert "cannot be changed" in ran.err


def test_evidence_text_cannot_drive_the_terminal(workbench):
    write_run(Path("run"), report(workflow_name="[red]name[/red] \x1b[2J \u202eog-on"))
    workbench("new", "project")
    workbench("import", "project", "run")
    said = workbench("status", "project").out
    assert "[red]name[/red]" in said
    assert not {"\x1b", "\u202e"} & set(said)


def test_doctor_names_what_is_lacking_and_its_remedy(workbench):
    ran = workbench("doctor")
    assert "Limited  Keyring: This machine has no keyring" in ran.out
    assert "To mend it: workbench signer create" in ran.out
    assert "OK       Report: A test page was laid out" in ran.out
