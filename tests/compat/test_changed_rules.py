"""A later release mends rules and raises their version. What was signed keeps its decision."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support.disk import edit_json
from support.formats.releases import releases
from support.formats.schemas import check

import workbench as package
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.decision import assessment as deciding
from workbench.decision.assessment import RULES_VERSION
from workbench.decision.digests import format_1_digest
from workbench.rules import metric
from workbench.rules.finding import Finding, Severity, Topic

FIRST_RELEASE = releases()[0]
SIGNED = "go-with-conditions"
LATER = Finding("later-rule", Severity.BLOCKER, Topic.DECISION, "A later rule", "It is broken.")


@pytest.fixture
def later_release(monkeypatch):
    """Call it to raise the rules version, with findings that the new rules add."""

    def install(*findings, wider_intervals=False):
        round_findings, wilson = deciding.round_findings, metric.wilson
        monkeypatch.setattr(deciding, "RULES_VERSION", RULES_VERSION + 1)
        monkeypatch.setattr(deciding, "round_findings", lambda s: [*round_findings(s), *findings])
        if wider_intervals:
            monkeypatch.setattr(metric, "wilson", lambda rate, units: wilson(rate, 1))

    return install


@pytest.fixture
def signed(tmp_path, workbench):
    """A project that this release signed."""
    folder = FIRST_RELEASE.unpack("projects/workflow", tmp_path / "project")
    (tmp_path / "report.html").write_text("<title>Report</title><p>Report</p>")
    with Session.open(folder) as session:
        session.edit("Edit", {"branding.templates": str(tmp_path), "decision.expires": None})
        owners = {
            f"decision.owners.{finding.code}": {"owner": "An owner", "due": "2040-01-01"}
            for finding in session.assessment.of_severity(Severity.CONDITION)
        }
        session.edit("Edit", owners)
        sign_off(session, "A consultant")
    return folder


def export(workbench, folder, name="pack"):
    return workbench("export", folder, "--out", folder.with_name(name), "--one-time-key")


def without_differences(status):
    check("assessment", status)
    added = ("differences", "recommendation_today")
    return {key: value for key, value in status.items() if key not in added}


def test_a_real_change_of_the_source_leaves_projects_and_packs_as_signed(
    signed, tmp_path, workbench
):
    closed = shutil.copytree(signed, tmp_path / "closed")
    assert export(workbench, closed).code == 0
    pack, confirmed = tmp_path / "pack", ("--delete-raw-evidence", "--one-time-key")
    assert workbench("close-out", closed, "--pack", pack, *confirmed).code == 0
    before = {path: workbench("status", path, "--json").json for path in (signed, closed)}

    source = shutil.copytree(Path(package.__file__).parent, tmp_path / "later/workbench")
    shutil.copytree(Path(package.__file__).parents[1] / "resources", source.parent / "resources")
    for name, old, new in (
        ("decision/assessment.py", f"VERSION = {RULES_VERSION}", f"VERSION = {RULES_VERSION + 1}"),
        ("decision/assessment.py", "if Severity.GAP in", "if Severity.CONDITION in"),
        ("rules/metric.py", "wilson(value, units or denominator)", "wilson(value, 1)"),
    ):
        text = (source / name).read_text("utf-8")
        assert old in text
        (source / name).write_text(text.replace(old, new), "utf-8")

    def later(*arguments):
        command = [sys.executable, "-P", "-m", "workbench", *arguments, "--json"]
        environment = os.environ | {"PYTHONPATH": str(source.parent)}
        ran = subprocess.run(command, env=environment, capture_output=True, check=True)
        return json.loads(ran.stdout)

    for path, status in before.items():
        now = later("status", path)
        assert without_differences(now) == status
        assert (now["recommendation"], now["recommendation_today"]) == (SIGNED, "incomplete")
        assert "stricter" in now["differences"][0]
        assert any("lower bound of sprint.verified_rate" in line for line in now["differences"])
    checked = later("verify", pack)
    check("verify", checked)
    assert [checked[key] for key in ("intact", "signed", "reproduced")] == [True, True, None]
    assert (checked["recommendation"], checked["problems"]) == (SIGNED, [])
    assert "stricter" in checked["differences"][0]
    assert f"Workbench {package.__version__}" in checked["cautions"][0]


def test_exporting_anew_needs_a_new_sign_off(signed, workbench, later_release):
    later_release(LATER)
    for ran in (
        export(workbench, signed),
        workbench("write", signed, "docx", "--out", signed.with_name("report.docx")),
    ):
        assert (ran.code, "sign off again" in ran.err) == (2, True)
    ran = workbench("status", signed, "--require", SIGNED)
    assert (ran.code, "today's rules give no-go" in ran.err) == (1, True)
    assert ran.out.startswith("EARLIER RULES") and "A later rule" in ran.out
    assert workbench("sign-off", signed, "--name", "B", "--recommendation", SIGNED).code == 2

    assert workbench("sign-off", signed, "--name", "B").code == 0
    assert "differences" not in workbench("status", signed, "--json").json
    assert export(workbench, signed).code == 0
    checked = workbench("verify", signed.with_name("pack"), "--json").json
    assert (checked["recommendation"], checked["reproduced"]) == ("no-go", True)


def test_a_figure_that_moves_is_shown_as_signed(signed, workbench, later_release):
    before = workbench("status", signed, "--json").json
    later_release(wider_intervals=True)
    assert without_differences(workbench("status", signed, "--json").json) == before
    assert workbench("status", signed, "--require", SIGNED).code == 0
    assert export(workbench, signed).code == 2


def test_rules_that_only_add_a_note_change_nothing(signed, workbench, later_release):
    assert export(workbench, signed).code == 0
    later_release(replace(LATER, severity=Severity.NOTE))
    status = workbench("status", signed, "--json").json
    assert (status["draft"], "differences" in status) == (False, False)
    assert export(workbench, signed, "anew").code == 0
    for name in ("pack", "anew"):
        assert workbench("verify", signed.with_name(name), "--json").json["reproduced"] is True


def test_an_edit_brings_todays_rules_and_undo_the_signed_result(signed, later_release):
    later_release(LATER)
    with Session.open(signed) as session:
        session.edit("Brand", {"branding.firm": "Another"})
        assert session.assessment.recommendation == SIGNED
        session.edit("Edit", {"decision.summary": "Changed"})
        now = session.assessment
        assert (now.recommendation, now.is_draft, now.rule_changes) == ("no-go", True, None)
        session.undo()
        assert (session.assessment.recommendation, session.assessment.is_draft) == (SIGNED, False)


def test_a_forged_result_cannot_be_exported(signed, workbench):
    with Session.open(signed) as session:
        store = session.folder.store
        forged = json.loads(store.read(session.project.sign_off.result))
        forged |= {"computed_recommendation": "go", "recommendation": "go", "findings": []}
        claim = {"result": store.put(json.dumps(forged).encode()), "recommendation": "go"}
    edit_json(signed / "project.json", lambda stored: stored["sign_off"].update(claim))
    assert workbench("status", signed, "--require", "go").code == 1
    assert "stricter" in workbench("status", signed, "--json").json["differences"][0]
    assert export(workbench, signed).code == 2


def test_a_project_opens_without_its_signed_result(signed, workbench):
    with Session.open(signed) as session:
        session.folder.store.path(session.project.sign_off.result).unlink()
    assert "missing" in workbench("status", signed, "--json").json["differences"][0]
    assert export(workbench, signed).code == 2
    assert workbench("sign-off", signed, "--name", "A consultant").code == 0
    assert export(workbench, signed).code == 0


def test_a_format_1_sign_off_that_cannot_be_confirmed_is_named(tmp_path, workbench, later_release):
    folder = FIRST_RELEASE.unpack("projects/workflow", tmp_path / "project")
    then = FIRST_RELEASE.promised("workflow.results")["status"]["sign_off"]
    later_release(LATER)
    status = workbench("status", folder, "--json").json
    check("assessment", status)
    assert (status["recommendation"], status["draft"]) == ("no-go", True)
    assert status["earlier_sign_off"] == {k: then[k] for k in ("name", "recommendation", "at")}
    assert "cannot be confirmed" in workbench("status", folder).out


def test_a_format_1_sign_off_holds_where_the_rules_decide_the_same(signed, workbench):
    with Session.open(signed) as session:
        now = session.assessment
        covers = format_1_digest(now.facts, now.findings, now.computed)
    as_then = {"covers": covers, "result": "", "rules_version": 1}
    edit_json(signed / "project.json", lambda stored: stored["sign_off"].update(as_then))
    status = workbench("status", signed, "--json").json
    assert (status["draft"], "earlier_sign_off" in status) == (False, False)
    assert "stored no figures" in workbench("status", signed).out
    assert export(workbench, signed).code == 0
    assert workbench("verify", signed.with_name("pack"), "--require", SIGNED).code == 0


def test_a_project_closed_in_format_1_keeps_its_result(tmp_path, workbench, later_release):
    folder = FIRST_RELEASE.unpack("projects/closed", tmp_path / "closed")
    later_release(LATER, wider_intervals=True)
    status = workbench("status", folder, "--json").json
    status.pop("expired", None)
    assert without_differences(status) == FIRST_RELEASE.promised("closed.results")["status"]
    compared = workbench("diff", folder, folder / "close-out/pack.zip", "--json").json
    assert compared["old"]["recommendation"] == compared["new"]["recommendation"] == SIGNED


@pytest.mark.parametrize("name", FIRST_RELEASE.names("packs"))
def test_a_pack_of_format_1_stays_intact_and_signed(name, workbench, later_release):
    later_release(LATER)
    ran = workbench("verify", FIRST_RELEASE.pack(name), "--json")
    answers = [ran.json[key] for key in ("intact", "signed", "reproduced", "problems")]
    assert (ran.code, answers) == (0, [True, True, None, []])
    assert any("later-rule" in line for line in ran.json["differences"])
    assert workbench("verify", FIRST_RELEASE.pack(name)).out.startswith("EARLIER RULES")


def test_the_signed_result_survives_the_way_back_from_a_job(signed, later_release):
    later_release(LATER)
    with Session.open(signed) as session:
        back = pickle.loads(pickle.dumps(session.assessment))
    assert (back.recommendation, back.is_draft, back.today.computed) == (SIGNED, False, "no-go")
    assert back.rule_changes.differences == session.assessment.rule_changes.differences
