"""Old evidence and old reasons do not carry a go, and the signed round can be had back."""

import pytest
from support import engine
from support.disk import fingerprint
from support.rounds import changed_bundle, next_round, statuses
from support.scene import Scene
from support.scrubbing import draft
from support.status import codes, message, status, take

from workbench.actions.rounds.signed_copy import copy_as_signed
from workbench.actions.rulings import exclude_runs
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.decision.comparison import compare
from workbench.decision.comparison_json import comparison_json
from workbench.decision.outline import outline_of, without_hidden
from workbench.model.project.plan import FaultPlan, Plan
from workbench.model.project.rounds import Figure, FindingSummary

OLD = "evidence-predates-round"


def test_the_old_campaign_gives_no_go_ahead_in_a_new_round(signed, tmp_path):
    with next_round(signed, tmp_path / "two", tmp_path / "campaign", verifier_version="2") as two:
        assert status(two)["recommendation"] == "incomplete" and "24 runs" in message(two, OLD)
        assert signed.evidence.runs[0].key not in draft(two).text
        two.edit("Explain", {"decision.change_reason": "Only the log format changed"})
        assert codes(two, "condition") == {"earlier-evidence-reused"} and OLD not in codes(two)
        two.edit("Explain", {"decision.change_reason": ""})
        exclude_runs(two, [run.id for run in two.evidence.runs], "Second Person", "Old", False)
        engine.write_campaign(tmp_path / "again", cases=engine.COMPLETE)
        take(two, tmp_path / "again")
        assert status(two)["recommendation"] == "go"


def test_a_table_of_trials_is_known_two_rounds_later(session, tmp_path):
    table = tmp_path / "trials.csv"
    table.write_text("case_id,trial,outcome,record_correct\na,1,success,yes\n")
    take(session, table)
    with (
        next_round(session, tmp_path / "two") as two,
        next_round(two, tmp_path / "three", table) as three,
    ):
        assert "1 table (T-0001)" in message(three, OLD)
        assert OLD in [finding.code for finding in draft(three).assessment.findings]


def test_a_reason_for_one_change_does_not_excuse_the_next(signed):
    owner = {"owner": "Second Person", "due": clock.today()}
    corrected = {
        "identification.application_version": "7.1 SP2",
        "decision.change_reason": "It was SP2 all along",
        "decision.owners.changed-without-trials": owner,
    }
    signed.edit("Correct", corrected)
    sign_off(signed, "First Person")
    signed.edit("Upgrade", {"identification.application_version": "9"})
    assert status(signed)["recommendation"] == "incomplete"
    assert "given before the latest change" in message(signed, "requalification-due")


def test_the_signed_round_outlasts_the_import_of_another_bundle(signed, tmp_path, workbench):
    new = changed_bundle(tmp_path / "new")
    (new / "templates/save.png").write_bytes(b"another picture")
    take(signed, new)
    take(signed, changed_bundle(tmp_path / "newer"))
    assert signed.evidence.problems
    signed.close()
    before = fingerprint(tmp_path / "project")
    assert workbench("signed-copy", "project", "kept").code == 0
    assert fingerprint(tmp_path / "project") == before
    kept = workbench("status", "kept", "--json").json
    assert (kept["recommendation"], kept["draft"], len(kept["bundles"])) == ("go", False, 1)
    assert workbench("status", "project", "--require", "go").code == 1
    assert workbench("new-round", "project", "two", "newer").code == 0
    old = workbench("diff", "project", "two", "--json").json["old"]
    assert (old["recommendation"], old["draft"]) == ("go", False)


def test_no_copy_hides_later_failures_of_the_signed_bundle(signed, tmp_path):
    engine.write_campaign(tmp_path / "later", cases={"fault-ambiguity": ["crash"]})
    take(signed, tmp_path / "later")
    with pytest.raises(Refusal, match="tells against what was signed off"):
        copy_as_signed(signed, tmp_path / "kept")
    assert not (tmp_path / "kept").exists()


def outline(name, value=1.0):
    """With that name in a condition, a metric and a fault class."""
    parts = {
        "conditions": (FindingSummary(code="open-item", text=f"Ask {name} for access"),),
        "figures": (Figure(name=f"pilot.{name}.accuracy", value=value),),
        "plan": Plan(faults={name: FaultPlan(required=True)}),
    }
    whole = outline_of(Scene().assess()).model_copy(update=parts)
    return without_hidden(whole) if "[" in name else whole


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ann", "[name 1]"),
        ("[name 1]", "ann"),
        ("[name 1]", "[name 2]"),
        ("[name 1]", "[name 1]"),
    ],
)
def test_placeholders_close_no_condition_and_pair_no_metric(old, new):
    found = comparison_json(compare(outline(old), outline(new, 0.5)))
    assert list(statuses(found, "conditions", "text").values()) == ["open"]
    assert (found["metrics"], found["plan"]) == ({}, [])
