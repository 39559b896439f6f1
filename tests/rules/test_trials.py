"""Trial classes, their counts, and binding."""

import pytest
from support.scene import CONTRACT, DIGEST, RULING, Scene, effects

from workbench.model.evidence.bundle import DeclaredCase

ELSEWHERE, NEXT = "1" * 64, "2" * 64


@pytest.mark.parametrize(
    ("reported", "strength", "found", "outcome"),
    [
        ("verified", "persisted-state", None, "verified"),
        ("verified", "screen-only", None, "unverified"),
        ("verified", None, None, "unverified"),
        ("verified", "independent-system", "wrong", "silent-incorrect-success"),
        ("reconciled", "independent-system", None, "verified"),
        ("success", "independent-system", None, "unverified"),
        ("success", None, "right", "verified"),
        ("success", None, "nothing", "silent-incorrect-success"),
        ("awaiting-check", "independent-system", None, "unverified"),
        ("awaiting-check", None, "wrong", "silent-incorrect-success"),
        ("refusal", None, "right", "halt"),
        ("rolled-back", None, None, "halt"),
        ("failure", None, "right", "failure"),
    ],
)
def test_trial_class(reported, strength, found, outcome):
    confirmed = effects("confirmed", strength=strength)
    scene = Scene().add("verified", found, reported=reported, effects=confirmed)
    assert scene.trial().outcome == outcome


def test_five_classes_add_up_to_the_trials_and_three_stand_outside():
    scene = Scene().add("unverified").add("verified", "wrong").add("failure").add("halt")
    scene.add("halt", case="").add("halt", bundle_digest=ELSEWHERE)
    scene.add("halt").say(exclusion=RULING)
    metrics = {name.removeprefix("sprint."): m for name, m in scene.assess().metrics.items()}
    classes = ("verified", "unverified", "silent_incorrect_successes", "halts", "failures")
    assert [metrics[name].value for name in (*classes, "trials")] == [3, 1, 1, 22, 1, 28]
    assert [metrics[f"{n}_runs"].value for n in ("unassigned", "void", "excluded")] == [1, 1, 1]
    assert (metrics["over_halts"].as_share(), metrics["verified_rate"].as_share()) == (
        "1 of 7",
        "3 of 7",
    )


def test_silent_successes_are_measured_only_among_checked_runs():
    scene = Scene().without("healthy").add("verified", times=5)
    assert scene.assess().metrics["sprint.silent_incorrect_successes"].state == "not-measured"
    tally = scene.add("verified", "right", times=3).assess().sprint.tally
    assert tally.metrics["silent_incorrect_successes"].as_share() == "0 of 3"
    assert tally.unchecked_successes == 5


def test_repeating_one_input_does_not_narrow_the_interval():
    def low(scene):
        return scene.assess().metrics["sprint.verified_rate"].low

    repeated = Scene().add("verified", times=50, inputs=("input-1",))
    assert low(repeated) == low(Scene()) == pytest.approx(0.4385, abs=1e-4)  # Three inputs.
    unrecorded = Scene().without("healthy").add("verified", times=50, inputs=())
    assert low(unrecorded) == pytest.approx(0.2065, abs=1e-4)  # One case.


@pytest.mark.parametrize(
    ("fields", "link"),
    [
        ({"bundle_digest": DIGEST}, "bundle-digest"),
        ({"bundle_digest": ELSEWHERE, "report_sha256": "listed"}, "signed-result"),
        ({"bundle_digest": ELSEWHERE, "contract": CONTRACT}, "contract-digest"),
        ({"bundle_digest": "", "workflow_name": "post-invoice"}, "statement"),
        ({"bundle_digest": ELSEWHERE, "workflow_name": "post-invoice"}, "none"),
        ({"bundle_digest": "", "contract": ELSEWHERE}, "none"),
        ({"bundle_digest": "", "workflow_name": "pay-refund"}, "none"),
        ({"bundle_digest": "", "environment_digest": "live"}, "none"),
    ],
)
def test_link(fields, link):
    scene = Scene().bundle(attested_reports={"listed": "healthy"}, environment_digest="test")
    assert scene.add("verified", **fields).trial().link == link


def test_choosing_another_bundle_takes_neither_good_nor_bad_evidence_along():
    scene = Scene().add("verified", "wrong").another_bundle(digest=ELSEWHERE, contract=NEXT)
    assert scene.assess().computed == "no-go"
    assessment = scene.set({"workflow.bundle": NEXT}).assess()
    assert (assessment.computed, assessment.metrics["sprint.trials"].value) == ("incomplete", 0)
    (void,) = (finding for finding in assessment.findings if finding.code == "void-run")
    assert "25 runs" in void.message


def test_copies_with_one_contract_are_one_bundle():
    scene = Scene().another_bundle(digest=ELSEWHERE)
    scene.add("failure", fault="stale_target", bundle_digest=ELSEWHERE)
    assert scene.codes() == {"fault-outcome-not-accepted"}


def test_the_stricter_of_two_copies_holds():
    scene = Scene().bundle(cases=[DeclaredCase(id="second")])
    scene.step("open", risk="state-changing", effect="absent")
    scene.another_bundle(digest=ELSEWHERE, cases=[DeclaredCase(id="second", required=False)])
    assert scene.codes() == {"too-few-trials", "coverage-absent"}


def test_a_copy_with_the_same_digest_keeps_its_problems():
    scene = Scene().another_bundle(contract=NEXT).problem("missing-file", contract=NEXT)
    assert scene.codes() == {"missing-file"}
