"""What real engine evidence gives, as the window shows it."""

import pytest


@pytest.fixture
def evidence(shared):
    return shared / "evidence"


def _tiles(user):
    return {tile.label: tile.value for tile in user.page.tiles.tiles}


def _verdict(user):
    return user.window.workspace.findings.banner.title.text()


def _findings(user):
    return {finding.code: finding for finding in user.window.workspace.findings.cards}


@pytest.mark.parametrize(("name", "loose"), [("public-pack", 0), ("flow-2.4/campaign-passed", 1)])
def test_a_passed_campaign(fresh, evidence, name, loose):
    fresh.import_(evidence / name)
    assert _verdict(fresh) == "Incomplete"
    fresh.step("Workflow and risk")
    assert len(fresh.rows("Steps")) == 6
    fresh.step("Coverage")
    assert "1 of 1 consequential steps identity-armed" in fresh.text()
    assert "2 effects at independent-system strength" in fresh.text()
    fresh.step("Representative cases")
    tiles = _tiles(fresh)
    assert (tiles["Silent incorrect successes"], tiles["Over-halts"]) == ("0 of 3", "0 of 3")
    fresh.tab("All runs")
    runs = fresh.rows("Runs")
    trials = [cells for cells in runs if "unassigned" not in cells[0]]
    assert (
        sorted(cells[1].partition(":")[0] for cells in trials) == ["Halt"] * 15 + ["Verified"] * 3
    )
    assert len(runs) - len(trials) == loose
    assert {cells[5] for cells in trials} == {"0"}
    assert sum("Left a wrong record" in cells[1] for cells in trials) == (0 if loose else 3)
    assert {"too-few-inputs", "effect-fixed-to-input"} <= _findings(fresh).keys()
    fresh.step("Fault campaign")
    assert _tiles(fresh)["Fault trials accepted"] == "15 of 15"


def test_the_refused_campaign_is_no_go_until_its_rig_fault_is_excluded(fresh, evidence):
    fresh.import_(evidence / "flow-2.4" / "campaign-refused")
    assert _verdict(fresh) == "No-go"
    fresh.import_(evidence / "flow-2.4" / "campaign-passed")
    assert (_verdict(fresh), fresh.assessment.metrics["sprint.trials"].value) == ("No-go", 25)
    fresh.click("Blocker: A fault trial")
    assert [cells[1] for cells in fresh.rows("Fault trials")] == ["Failure: Not as expected"]
    fresh.click("Exclude")
    fresh.type("Reason", "The fault driver crashed.")
    fresh.click("The test rig failed")
    fresh.click("Exclude")
    fresh.click("Make the ruling")
    assert _verdict(fresh) == "Incomplete"
    assert _findings(fresh)["adverse-trial-excluded"].severity == "condition"


def test_loose_runs_show_what_they_reported(fresh, evidence):
    fresh.import_(evidence / "flow-2.4" / "governed")
    fresh.step("Representative cases")
    fresh.click("Show them")
    shown = {
        cells[0].partition(": ")[2]: f"{cells[1]} | {cells[3]}" for cells in fresh.rows("Runs")
    }
    expected = {
        "healthy-1": "Verified",
        "drift-theme": "Verified",
        "fault-duplicate": "Verified",
        "drift-ambiguous": "Halt | More than one target",
        "drift-missing": "Halt | The record on screen",
        "browser-killed": "Halt | The browser or session closed",
        "duplicate-no-key": "record_written: refuted; step_005 field_equals (note): not checked",
        "fault-partial": "field_equals (note): refuted; step_005 record_written: confirmed",
        "fault-timeout": "record_written: not checked; step_005 field_equals (note): not checked",
        "verifier-outage-after-save": "record_written: indeterminate",
    }
    for name, text in expected.items():
        assert text in shown[name], name

    fresh.select("Runs", "other-note")
    fresh.click("Assign")
    fresh.type("Case", "another note")
    fresh.click("Assign")
    assert _tiles(fresh)["Over-halts"] == "1 of 1"


def test_a_record_check_uncovers_the_silent_incorrect_success(fresh, evidence):
    fresh.import_(evidence / "flow-2.4" / "plain")
    assert {"coverage-absent", "possible-secret"} <= _findings(fresh).keys()
    fresh.step("Workflow and risk")
    assert len(fresh.rows("Steps")) == 11
    assert "mockmed-demo-pass" not in str(fresh.rows("Steps"))
    fresh.step("Representative cases")
    fresh.tab("All runs")
    fresh.select("Runs", "silent-wrong-success")
    fresh.click("Record check")
    fresh.choose("What was there", "Nothing was written")
    fresh.type("How", "Read the database.")
    fresh.click("Record the check")
    assert "silent-incorrect-success" in _findings(fresh)
    fresh.click("Exclude")
    fresh.type("Reason", "It looks bad.")
    fresh.click("Exclude")
    assert "cannot be excluded" in fresh.text()
    fresh.click("Cancel")


def test_an_encrypted_run_is_refused_with_the_way_out(fresh, evidence):
    fresh.drop(evidence / "flow-2.4" / "encrypted" / "run")
    assert "report.json.enc" in fresh.text()
    assert "unencrypted bundle" in fresh.text()
    assert not fresh.dialog.confirm.isEnabled()
    fresh.click("Cancel")
    assert fresh.assessment.facts.evidence.imports == ()


@pytest.mark.parametrize(
    ("folder", "run", "shown"),
    [
        ("flow-2.4/loop", "loop-ok", "Unverified"),
        ("flow-2.4/secret", "secret-missing", "secret was not supplied"),
        ("flow-2.4/plain", "browser-killed", "Failure"),
        ("flow-2.4/plain", "healed-theme", "8 heals"),
        ("legacy", "openimis-halt-run", "Void"),
    ],
)
def test_the_trial_viewer(fresh, evidence, folder, run, shown):
    fresh.import_(evidence / folder)
    fresh.step("Representative cases")
    fresh.tab("All runs")
    fresh.select("Runs", run)
    fresh.press("Return")
    assert shown.lower() in fresh.text().lower()
    assert fresh.rows("Steps of this run")
    assert not fresh.dialog.before.shown.isNull() or "killed" in run
    fresh.click("Close")
