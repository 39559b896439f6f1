"""What a new round keeps, what it leaves behind, and what it cannot be used to escape."""

from datetime import timedelta

import pytest
from PIL import Image
from support import engine
from support.disk import fingerprint
from support.rounds import changed_bundle, next_round
from support.status import codes, message, status, take

from workbench.actions.exporting.logo import set_logo
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import (
    choose_bundle,
    confirm_risk,
    exclude_runs,
    record_checks,
    waive_faults,
)
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.vocabulary import Found, Risk
from workbench.model.keys import Remove, value_at

RULING = {"by": "Second Person", "reason": "Looked"}
SILENT = "earlier-silent-incorrect-success"
KEPT = {
    "plan.targets.verified_rate": 0.95,
    "plan.policy.state_changing.identity": True,
    "identification.verifier_version": "3",
    "decision.limitations": ["Euros only"],
    "decision.grounds": ["The owner objects"],
    "scrub.words": ["Bluebird"],
    "running.campaign.command": ["post"],
    "index.latency_budget_s": 40,
    "index.owner": "Second Person",
}
LEFT = {
    "decision.summary": "All is well",
    "decision.expires": "2099-01-01",
    "decision.owners.model-calls": {"owner": "Second Person"},
    "scrub.approved": ["a" * 64],
    "index.gates.sensitive_data_exposure": RULING | {"result": "pass"},
    "index.protocol.evaluation_date": "2026-01-05",
}


def make_silent(session):
    success = next(trial.id for trial in session.assessment.sprint.trials if trial.claims_success)
    record_checks(session, [success], Found.WRONG, "Second Person", "In the ledger")
    assert "silent-incorrect-success" in codes(session)


def small(session, root, **cases):
    engine.write_campaign(root / "campaign", cases={"representative": ["verified"]} | cases)
    take(session, root / "campaign")
    return root / "campaign/bundle"


def test_statements_carry_over_and_evidence_and_rulings_do_not(signed, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "logo.png")
    set_logo(signed, tmp_path / "logo.png")
    signed.edit("State", KEPT | LEFT)
    exclude_runs(signed, ["R-0002"], "Second Person", "Noise", False)
    old, before = signed.project, fingerprint(signed.folder.path)
    with next_round(signed, tmp_path / "two") as two:
        new = two.project
        assert two.folder.store.read(new.branding.logo)
        assert two.evidence == Evidence() and status(two)["recommendation"] == "no-go"
    assert fingerprint(signed.folder.path) == before
    for key in (*KEPT, "identification", "deployment", "economics", "decision.boundary"):
        assert value_at(new, key) == value_at(old, key), key
    assert not any(value_at(new, key) for key in (*LEFT, "runs", "sign_off", "workflow.bundle"))
    assert new.id != old.id and new.cases.keys() == engine.COMPLETE.keys()
    assert new.cases["fault-ambiguity"].fault_class == "ambiguous_target"


def test_only_unchanged_steps_keep_their_risk_decision(signed, tmp_path):
    confirm_risk(signed, ["open"], Risk.STATE_CHANGING, "Second Person", "It marks it as read")
    with next_round(signed, tmp_path / "two", changed_bundle(tmp_path / "new")) as two:
        steps = {s["id"]: (s["risk"], s["risk_confirmed"]) for s in status(two)["steps"]}
    assert steps == {
        "open": ("state-changing", True),
        "fill": ("read-only", False),
        "save": ("irreversible", True),
    }


def test_a_carried_class_does_not_outrank_a_higher_one_in_the_new_bundle(signed, tmp_path):
    raised = {"open": {"classification": "irreversible", "operator_confirmed": True}}
    engine.write_bundle(tmp_path / "new", qualification={"action_classifications": raised})
    with next_round(signed, tmp_path / "two", tmp_path / "new") as two:
        assert "(open)" in message(two, "risk-predates-change")
        confirm_risk(two, ["open"], Risk.IRREVERSIBLE, "Second Person", "It posts now")
        assert "risk-predates-change" not in codes(two)


def test_a_stated_version_cannot_hide_the_new_bundles(session, tmp_path):
    small(session, tmp_path)
    session.edit("State", {"identification.application_version": "7.1, tenant A"})
    upgraded = changed_bundle(tmp_path / "new", application_version="7.2")
    with next_round(session, tmp_path / "two", upgraded) as two:
        assert "version-predates-change" in codes(two, "gap")
        two.edit("Correct", {"identification.application_version": "7.2, tenant A"})
        assert "version-predates-change" not in codes(two)


def test_a_fault_that_could_not_occur_is_questioned_after_an_upgrade(session, tmp_path):
    bundle = small(session, tmp_path, **{"fault-ambiguity": ["halt"]})
    waive_faults(session, ["focus_theft", "ambiguous_target"], "Second Person", "Headless", True)
    waive_faults(session, ["severe_drift"], "Second Person", "No time", False)
    with next_round(session, tmp_path / "two", bundle) as two:
        assert two.project.waivers.keys() == {"focus_theft", "severe_drift"}
        assert "waiver-predates-change" not in codes(two)
        two.edit("Upgrade", {"identification.application_version": "8"})
        assert message(two, "waiver-predates-change").startswith("That focus_theft cannot")
        waive_faults(two, ["focus_theft"], "Second Person", "Still headless", True)
        assert "waiver-predates-change" not in codes(two)


def test_a_silent_incorrect_success_follows_its_bundle_through_any_round(session, tmp_path):
    bundle = small(session, tmp_path)
    make_silent(session)
    with next_round(session, tmp_path / "same", bundle, application_version="8") as same:
        assert SILENT in codes(same, "blocker")
    with next_round(session, tmp_path / "two", changed_bundle(tmp_path / "new")) as two:
        assert not {SILENT, "earlier-adverse-results"} & codes(two)
        with next_round(two, tmp_path / "three", bundle) as three:
            assert "1 run in round 1" in message(three, SILENT)


def test_it_follows_even_when_another_bundle_was_chosen_first(session, tmp_path):
    bundle = small(session, tmp_path)
    make_silent(session)
    take(session, changed_bundle(tmp_path / "new"))
    choose_bundle(session, session.evidence.bundles[-1].contract)
    with next_round(session, tmp_path / "same", bundle) as same:
        assert SILENT in codes(same, "blocker")
    with next_round(session, tmp_path / "two", tmp_path / "new") as two:
        assert SILENT not in codes(two)


def test_runs_that_name_no_bundle_do_not_taint_one_imported_later(session, tmp_path):
    (tmp_path / "trials.csv").write_text("case_id,trial,outcome,record_correct\na,1,success,no\n")
    for name in ("old.pkg", "new.pkg"):
        (tmp_path / name).write_text(name)
        import_paths(session, [tmp_path / name], kind="bundle")
    take(session, tmp_path / "trials.csv")
    for name, is_blocked in (("old", True), ("new", False)):
        with next_round(session, tmp_path / name, tmp_path / f"{name}.pkg", kind="bundle") as two:
            assert (SILENT in codes(two)) is is_blocked


def test_harm_found_after_the_sign_off_counts(signed, tmp_path):
    make_silent(signed)
    with next_round(signed, tmp_path / "two", tmp_path / "campaign/bundle") as two:
        assert SILENT in codes(two, "blocker")


def test_other_adverse_results_of_the_same_bundle_are_a_condition(session, tmp_path):
    bundle = small(session, tmp_path, **{"fault-ambiguity": ["crash"]})
    with next_round(session, tmp_path / "two", bundle) as two:
        assert "earlier-adverse-results" in codes(two, "condition") and SILENT not in codes(two)
        assert "round 1 had 1 adverse trial" in message(two, "earlier-adverse-results")


def test_dropping_a_case_that_failed_is_a_condition(session, tmp_path):
    small(session, tmp_path, **{"fault-ambiguity": ["crash"]})
    with next_round(session, tmp_path / "two", changed_bundle(tmp_path / "new")) as two:
        two.edit("Drop", {"cases.representative": Remove})
        assert "failing-case-dropped" not in codes(two)
        two.edit("Drop", {"cases.fault-ambiguity": Remove})
        assert "failing-case-dropped" in codes(two, "condition")


def test_the_record_of_the_earlier_round_cannot_be_edited(session, tmp_path):
    bundle = small(session, tmp_path)
    make_silent(session)
    next_round(session, tmp_path / "two", bundle).close()
    journal = tmp_path / "two/journal.jsonl"
    journal.write_text(journal.read_text().replace('"silent":1', '"silent":0'))
    with pytest.raises(Refusal, match="changed after it was written"):
        type(session).open(tmp_path / "two")


def test_a_round_can_start_from_one_that_expired(signed, tmp_path, monkeypatch):
    signed.edit("Expire", {"decision.expires": clock.today()})
    later = clock.today() + timedelta(days=9)
    monkeypatch.setattr(clock, "today", lambda: later)
    with next_round(signed, tmp_path / "two") as two:
        assert (status(two)["expires"], status(two)["as_of"]) == (None, later.isoformat())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["project", "project/inner"], "lies inside the earlier round"),
        (["project", "taken"], "already exists"),
        (["taken", "two"], "is not a project"),
        (["project", "two", "absent.zip"], "absent.zip"),
        (["project", "two", "--as", "bundle"], "none is given"),
        (["project", "two", "--set", "sign_off=1"], "--set takes identification"),
        (["project", "two", "--set", "identification.versoin=1"], "no such key"),
    ],
)
def test_a_refused_round_leaves_nothing_behind(session, workbench, tmp_path, arguments, said):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes.txt").write_text("Mine")
    before = fingerprint(tmp_path)
    ran = workbench("new-round", *arguments)
    assert ran.code == 2 and said in ran.err and ".partial" not in ran.err
    assert fingerprint(tmp_path) == before


@pytest.mark.parametrize(("other", "said"), [("absent", "does not exist"), (".", "is neither")])
def test_diff_refuses_what_is_no_project_or_pack(session, workbench, other, said):
    ran = workbench("diff", "project", other)
    assert ran.code == 2 and said in ran.err
