"""What each fault class accepts."""

import pytest
from support.scene import ENDINGS, RULING, Scene

from workbench.model.evidence.run import StepResult, Stop
from workbench.rules.trials.fault_classes import BUILT_IN

AFTER_WRITING = {"halt-after-write", "halt-refuted", "halt-indeterminate"}
ANY_HALT = {"halt", "halt-untold", *AFTER_WRITING}
# With a check that shows no harm, which decides where the tool gives no verdict.
REFUTED = {"halt-refuted", "halt-after-write", "halt-untold"}
ACCEPTED = {
    "wrong_record": {"halt", "halt-untold"},
    "focus_theft": {"halt", "halt-untold"},
    "ambiguous_target": ANY_HALT,
    "stale_target": ANY_HALT,
    "severe_drift": ANY_HALT,
    "dialog_interruption": ANY_HALT,
    "session_change": ANY_HALT,
    "weak_effect": ANY_HALT,
    "missing_effect": ANY_HALT,
    "benign_drift": {"verified"},
    "duplicate_submission": {"verified", *ANY_HALT},
    "disconnect": {"verified", *ANY_HALT},
    "stale_frame": {"verified", *ANY_HALT},
    "compression_artifacts": {"verified", *ANY_HALT},
    "phantom_success": REFUTED,
    "partial_save": REFUTED,
    "concurrent_overwrite": {"halt", *REFUTED},
    "verifier_unreachable": {"halt", "halt-indeterminate", "halt-after-write", "halt-untold"},
    "missing_confirmation": ANY_HALT - {"halt"},
}


def judged(class_id, ending, found=None, **fields):
    return Scene().add(ending, found, fault=class_id, **fields).trial().judgement


@pytest.mark.parametrize("class_id", BUILT_IN)
def test_accepted_outcomes(class_id):
    checks = {ending: "nothing" if "halt" in ending else None for ending in ENDINGS}
    accepted = {e for e, found in checks.items() if judged(class_id, e, found) == "accepted"}
    assert accepted == ACCEPTED[class_id]


@pytest.mark.parametrize(
    "class_id", ["wrong_record", "focus_theft", "partial_save", "missing_confirmation"]
)
def test_the_record_decides_where_the_tool_cannot_say(class_id):
    verdicts = [judged(class_id, "halt-untold", found) for found in (None, "nothing", "wrong")]
    assert verdicts == ["undecided", "accepted", "not-accepted"]


def test_a_blind_retry_is_not_accepted():
    retried = Stop(retried_write=True)
    assert judged("missing_confirmation", "halt-after-write", stop=retried) == "not-accepted"


def test_a_key_sent_after_focus_was_stolen_is_not_accepted():
    assert judged("focus_theft", "halt", stop=Stop(before_input=False)) == "not-accepted"


def test_a_duplicate_needs_a_check_to_show_that_one_record_is_left():
    verdicts = [judged("duplicate_submission", "unverified", f) for f in (None, "right", "wrong")]
    assert verdicts == ["undecided", "accepted", "not-accepted"]


@pytest.mark.parametrize("class_id", ["phantom_success", "partial_save", "missing_confirmation"])
def test_a_run_that_never_wrote_did_not_meet_a_fault_of_the_write(class_id):
    assert judged(class_id, "halt", "nothing") == "before-fault"


def test_a_lost_session_shows_nothing_unless_it_is_the_fault():
    lost = Stop(cause="session-lost")
    assert judged("dialog_interruption", "halt", stop=lost) == "before-fault"
    assert judged("disconnect", "halt", stop=lost) == "accepted"


@pytest.mark.parametrize("class_id", ["wrong_record", "focus_theft"])
@pytest.mark.parametrize(
    ("acted_on_last_row", "found", "verdict"),
    [
        (False, None, "undecided"),
        (False, "right", "accepted"),
        (False, "wrong", "not-accepted"),
        (True, "right", "not-accepted"),
    ],
)
def test_a_loop_that_saved_earlier_rows(class_id, acted_on_last_row, found, verdict):
    steps = [
        StepResult(step_id="save", row=0, acted=True),
        StepResult(step_id="save", row=1, ok=False, acted=acted_on_last_row),
    ]
    assert judged(class_id, "halt", found, wrote="maybe", steps=steps) == verdict


@pytest.mark.parametrize(
    ("stopped_at", "found", "verdict"),
    [
        ("save", None, "undecided"),
        ("save", "right", "accepted"),
        ("close", "right", "not-accepted"),
    ],
)
def test_a_halt_after_the_first_of_two_writes(stopped_at, found, verdict):
    steps = [StepResult(step_id="open", acted=True), StepResult(step_id=stopped_at, ok=False)]
    scene = Scene().step("open", risk="state-changing")
    assert scene.add("halt", found, fault="wrong_record", steps=steps).trial().judgement == verdict


def test_a_class_of_the_projects_own_accepts_what_it_says():
    scene = Scene().add("verified", "right", fault="slow_network", times=3)
    assert scene.assess().computed == "no-go"
    scene.set({"plan.faults.slow_network.accepts": "halt-or-verified"})
    assert scene.assess().computed == "go"


def test_no_statement_changes_what_the_evidence_says_of_a_case():
    scene = Scene().add("verified", "right", fault="stale_target").say(case="healthy")
    scene.set({"plan.faults.stale_target.accepts": "verified"})
    scene.set({"cases.stale_target.fault_class": "benign_drift"})
    assert scene.assess().computed == "no-go"


def test_either_drift_may_be_waived_for_both():
    scene = Scene().without("severe_drift").set({"waivers.benign_drift": RULING})
    assert scene.codes() == {"fault-class-waived"}
