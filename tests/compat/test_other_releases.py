"""Playing the next release: how it upgrades projects, and how this one meets what it writes."""

import copy
import json

import pytest
from support.disk import edit_json, fingerprint
from support.formats.releases import releases
from support.packs import issue, seal_again

from workbench.actions.session import Session
from workbench.decision.digests import format_1_digest
from workbench.decision.signed_result import SignedResult
from workbench.model import migrations
from workbench.pack.reproduce import differences
from workbench.vault.certificates import to_pem

RELEASE = releases()[0]
NEWER = {"format_version": 99, "added_later": True}


@pytest.fixture
def status():
    return RELEASE.promised("second-round.results")["status"]


def note(code):
    return {"code": code, "severity": "note", "topic": "decision", "evidence": []}


def test_only_wording_may_differ_under_the_same_rules(status):
    later = copy.deepcopy(status)
    later["findings"][0] |= {"title": "Reworded", "message": "Reworded", "action": ""}
    later["metrics"]["sprint.trials"]["note"] = "Reworded"
    assert list(differences(status, later)) == []


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda s: s["metrics"].update({"sprint.later": {}}), "sprint.later is not given"),
        (lambda s: s["metrics"].update(note={"value": 1}), "metrics.note is not given"),
        (lambda s: s.update(title="A go"), "title is not given"),
        (lambda s: s["runs"][0].update(message=""), "runs[0].message is not given"),
        (lambda s: s["metrics"].pop("sprint.failures"), "sprint.failures is missing"),
        (lambda s: s["metrics"]["sprint.trials"].pop("value"), "value is missing"),
        (lambda s: s.pop("changes"), "changes is missing"),
        (lambda s: s["findings"].pop(), "findings has"),
        (lambda s: s["findings"].append(note("later")), "findings has"),
        (lambda s: s.update(rules_version=0), "rules_version is 0"),
    ],
)
def test_nothing_can_be_added_to_a_pack_or_taken_out(forge, cause, status):
    assert status["findings"][-1]["severity"] == "note"
    forge(packed := copy.deepcopy(status))
    assert cause in " ".join(differences(packed, status))


@pytest.mark.parametrize("name", ["assistant", "closed"])
def test_a_project_is_upgraded_as_it_opens(name, tmp_path, monkeypatch):
    def upgrade(stated):
        return stated | {"retention": {"location": "Upgraded"}}

    folder, present = RELEASE.unpack(f"projects/{name}", tmp_path / name), migrations.FORMAT_VERSION
    monkeypatch.setitem(migrations.UPGRADES, present, upgrade)
    monkeypatch.setattr(migrations, "FORMAT_VERSION", present + 2)
    stored = (folder / "project.json").read_bytes()
    with Session.open(folder) as session:
        assert session.project.retention.location == "Upgraded"
        # Later rules decide otherwise, so the sign-off is held against the result that it signed.
        promised = RELEASE.promised(f"{name}.results")
        then = SignedResult.parse(json.dumps(promised["status"]).encode(), name).decision
        digest = format_1_digest(
            session.assessment.facts, then.findings, then.computed_recommendation
        )
        assert digest == promised["digest"]
        assert session.assessment.is_draft == (name == "assistant")
        assert (folder / "project.json").read_bytes() == stored
        if not session.read_only:
            session.edit("Edit", {"branding.firm": "Another"})
            saved = json.loads((folder / "project.json").read_bytes())
            assert saved["format_version"] == present + 2


def assert_refused_as_newer(folder, workbench):
    (folder / ".lock").touch()
    before = fingerprint(folder)
    for command in (
        ("status", folder),
        ("set", folder, "branding.firm", "Another"),
        ("diff", folder, folder),
        ("new-round", folder, folder.with_name("next")),
        ("close-out", folder),
    ):
        ran = workbench(*command)
        assert (ran.code, "newer workbench" in ran.err) == (2, True), (command, ran)
    (folder / ".lock").touch()  # On Windows, it goes when it is released.
    assert fingerprint(folder) == before


def test_a_newer_project_with_unknown_events(tmp_path, workbench):
    folder = RELEASE.unpack("projects/second-round", tmp_path / "project")
    with (folder / "journal.jsonl").open("a") as journal:
        journal.write('{"event": "later"}\n')
    assert_refused_as_newer(folder, workbench)
    edit_json(folder / "project.json", NEWER)
    assert_refused_as_newer(folder, workbench)


def test_a_project_signed_under_newer_rules(tmp_path, workbench):
    folder = RELEASE.unpack("projects/second-round", tmp_path / "project")
    edit_json(folder / "project.json", lambda stated: stated["sign_off"].update(rules_version=99))
    assert_refused_as_newer(folder, workbench)


@pytest.mark.parametrize("is_finished", [True, False])
def test_a_newer_closed_project(is_finished, tmp_path, workbench):
    def make_newer(facts):
        facts["project"] |= NEWER
        facts["evidence"]["added_later"] = facts["added_later"] = True

    folder = RELEASE.unpack("projects/closed", tmp_path / "project")
    edit_json(folder / "close-out/facts.json", make_newer)
    if not is_finished:
        (folder / "close-out/record").rename(folder / "close-out/pending")
    assert_refused_as_newer(folder, workbench)


def test_a_newer_pack_and_its_report_are_not_called_changed(tmp_path, workbench):
    pack = RELEASE.unpack("packs/second-round-draft", tmp_path / "pack")
    identity = issue("A later signer")
    (pack / "signer.pem").write_bytes(to_pem(identity.certificates))
    edit_json(pack / "data/pack.json", NEWER)
    edit_json(pack / "data/facts.json", {"added_later": True})
    seal_again(pack, identity)
    for path in (pack, pack / "report.pdf"):
        ran = workbench("verify", path, "--json")
        assert (ran.code, ran.json["intact"], ran.json["reproduced"]) == (1, True, False)
        assert ran.json["problems"] == [
            "The pack has format version 99. It needs a newer workbench."
        ]
    ran = workbench("diff", pack, pack)
    assert (ran.code, "newer workbench" in ran.err) == (1, True)
