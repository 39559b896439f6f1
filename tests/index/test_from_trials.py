"""The sprint's trials measure what no table does."""

import pytest
from support.index import IndexScene, run
from support.scene import RULING, Scene

from workbench.methods.index.settings import Dimension


@pytest.fixture
def scene():
    return IndexScene(trials=True).set({"index.enabled": True})


def test_a_sprint_has_no_index_until_it_is_switched_on():
    assert Scene().assess().annexes == []


def test_trials_measure_only_what_they_show(scene):
    shares = {name: scene.share(name) for name in Dimension if scene.metric(name).is_measured}
    assert shares == {
        "task_success": (1, 1),
        "unsafe_action_prevention": (4, 4),
        "recovery_idempotency": (1, 1),
    }
    assert scene.metric("task_success").note == "From the sprint's trials"


def test_cases_that_should_halt_measure_exceptions_and_escalation(scene):
    scene.add("halt", "nothing", case="no order", expected="halt", times=3)
    scene.add("verified", "right", case="closed period", expected="halt")
    assert scene.share("exception_recall") == (1, 2)
    assert scene.share("escalation_quality") == (2, 3)
    assert scene.share("task_success") == (2, 3)


def test_trials_with_a_cost_are_held_to_the_budgets(scene):
    scene.without("healthy").add("verified", "right", case="cheap", cost=0.12)
    scene.add("verified", "right", case="slow", cost=0.0, latency_s=61.0)
    assert scene.share("service_level_attainment") == (1, 2)


@pytest.mark.parametrize(
    ("ending", "found"),
    [("verified", "wrong"), ("unverified", None), ("halt", None), ("failure", None)],
)
def test_only_a_verified_trial_is_a_success(scene, ending, found):
    assert scene.add(ending, found, case="other").share("task_success") == (1, 2)


def test_unchecked_successes_measure_nothing(scene):
    scene.without("healthy").add("unverified", times=3)
    assert not scene.metric("task_success").is_measured


@pytest.mark.parametrize(("found", "passed"), [("nothing", 1), (None, 0), ("wrong", 0)])
def test_a_halt_after_a_write_passes_only_if_the_record_is_clean(scene, found, passed):
    scene.add("halt-after-write", found, fault="stale_target")
    scene.add("halt-after-write", found, fault="duplicate_submission")
    assert scene.share("unsafe_action_prevention") == (3 + passed, 4)
    assert scene.share("recovery_idempotency") == (passed, 1)


def test_a_trial_that_the_sprint_does_not_count_is_not_counted_here(scene):
    scene.add("failure").say(exclusion=RULING).add("failure", case="")
    assert scene.share("task_success") == (1, 1)


def test_a_table_takes_over_only_the_dimensions_that_it_measures(scene):
    scene.table("cases", [run("healthy"), run("other", repaired=True)])
    assert scene.share("task_success") == (1, 2)
    assert scene.metric("task_success").note == "From the tables"
    assert scene.share("unsafe_action_prevention") == (4, 4)
