"""A change after the sign-off is named, and the go cannot quietly be signed again."""

import os
import shlex
from datetime import timedelta
from functools import partial

import mslex
import pytest
from support import engine
from support.rounds import changed_bundle, fired, qualify
from support.status import codes, message, status, take

from workbench.actions.rounds.new_round import restore_signed_values
from workbench.actions.rulings import choose_bundle
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off, withdraw_sign_off
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.model.project.decision import Recommendation

FIELDS = "application application_version release_channel environment engine_versions"


def test_each_field_fires_its_trigger_and_putting_it_back_restores_the_sign_off(signed):
    for field in [*FIELDS.split(), "verifier_version", "client", "transport"]:
        signed.edit("Change", {("identification", field): "Another"})
        assert fired(signed) == [field]
        assert "requalification-due" in codes(signed, "gap")
        with pytest.raises(Refusal, match="incomplete"):
            sign_off(signed, "First Person", recommendation=Recommendation.GO)
        restore_signed_values(signed)
        assert not signed.assessment.is_draft and fired(signed) == []


def test_other_edits_and_typing_what_the_evidence_says_fire_nothing(signed):
    same = {"identification.customer": "Other Ltd", "identification.application_version": " 7.1"}
    signed.edit("Change", same)
    assert fired(signed) == [] and signed.assessment.computed == "go"


def test_neither_withdrawing_nor_signing_a_no_go_between_clears_it(signed):
    withdraw_sign_off(signed)
    signed.edit("Upgrade", {"identification.application_version": "7.2"})
    sign_off(signed, "First Person", recommendation=Recommendation.NO_GO)
    assert "application version from 7.1 to 7.2" in message(signed, "requalification-due")
    assert signed.assessment.may_sign == ("no-go",)


def test_a_reason_makes_it_a_condition_that_outlasts_the_next_sign_off(signed):
    owner = {"owner": "Second Person", "due": clock.today()}
    signed.edit(
        "Correct",
        {
            "identification.application_version": "7.1 SP2",
            "decision.change_reason": "It was SP2 all along",
            "decision.owners.changed-without-trials": owner,
        },
    )
    sign_off(signed, "First Person")
    assert (status(signed)["recommendation"], status(signed)["draft"]) == (
        "go-with-conditions",
        False,
    )
    assert "It was SP2 all along" in message(signed, "changed-without-trials")


def test_another_bundle_fires_until_none_of_the_old_evidence_counts(signed, tmp_path):
    take(signed, changed_bundle(tmp_path / "new", application_version="7.2"))
    assert fired(signed) == ["bundle", "application_version"]
    assert "requalification-due" in codes(signed, "gap")
    choose_bundle(signed, signed.evidence.bundles[-1].contract)
    assert "requalification-due" not in codes(signed) and "trigger-fired" in codes(signed, "note")


def test_the_same_workflow_qualified_in_an_upgraded_application_fires(signed, tmp_path):
    environment = {"application": "Ledger", "application_version": "8.0"}
    engine.write_bundle(tmp_path / "again", qualification={"environment": environment})
    take(signed, tmp_path / "again")
    assert len(signed.assessment.sprint.binding.candidates) == 1
    assert status(signed)["triggers"] == [
        {"trigger": "application_version", "old": "7.1", "new": "8.0"}
    ]


def commands(ran):
    split = partial(mslex.split, like_cmd=False) if os.name == "nt" else shlex.split
    return [split(line)[1:] for line in ran.err.splitlines() if line.startswith("  workb")]


def test_the_commands_in_the_warning_start_a_round_and_mend_the_signed_one(signed, workbench):
    signed.close()
    ran = workbench("set", "project", "identification.application_version", "7.2")
    assert "application version from 7.1 to 7.2" in ran.err
    assert [workbench(*command).code for command in commands(ran)] == [0, 0]
    assert workbench("status", "project", "--json").json["draft"] is False
    changes = workbench("status", "project-round-2", "--json").json["changes"]
    assert changes["triggers"] == [{"trigger": "application_version", "old": "7.1", "new": "7.2"}]
    assert (changes["old"]["recommendation"], changes["old"]["draft"]) == ("go", False)


def test_importing_warns_of_each_new_bundle_and_keeps_json_alone(signed, workbench, tmp_path):
    signed.close()
    for name in ("first build.zip", "second.zip"):
        (tmp_path / name).write_text(name)
        ran = workbench("import", "project", name, "--as", "bundle", "--json")
        assert len(ran.json["bundles"]) == 1 and "triggers fired: bundle from" in ran.err
        (*start, given, option, kind), *copying = commands(ran)
        assert [command[0] for command in copying] == ["signed-copy"] * (name != "second.zip")
        assert (given, option, kind) == (name, "--as", "bundle")
    assert workbench(*start, given, option, kind).code == 0
    assert workbench("status", "project-round-2", "--json").json["changes"]["old"]["draft"] is False


def test_status_says_that_it_expired_from_the_day_after(tmp_path, workbench, monkeypatch):
    last_day = clock.today()
    with Session.create(tmp_path / "project") as session:
        qualify(session, tmp_path, {"decision.expires": last_day})
    ran = workbench("status", "project", "--json", "--require", "go")
    assert (ran.code, "expired" in ran.json) == (0, False)
    monkeypatch.setattr(clock, "today", lambda: last_day + timedelta(days=1))
    ran = workbench("status", "project", "--json", "--require", "go")
    assert (ran.code, ran.json["expired"]) == (1, True)
    assert workbench("status", "project").out.startswith("EXPIRED")
