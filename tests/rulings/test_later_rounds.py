"""A new round does not escape what an added method, the steps or a ruling had shown."""

import pytest
from golden.driver import RULING
from golden.scenarios import harness, pilot, sprint
from support import engine
from support.honest import deciding
from support.results import access, answer
from support.scrubbing import deciding_when_scrubbed_too

from workbench.actions.rulings import confirm_risk

GO = ("go", set())
REMEMBERED = ("go-with-conditions", {"earlier-adverse-results"})
DROPPED = ("go-with-conditions", {"failing-case-dropped"})
RULED = ("go-with-conditions", {"rulings-improved-result"})
MANAGED = {"deployment.lane": "managed-browser", "deployment.reach": "public-web"}
PUBLIC = {"deployment.data_class": "public"}
SAVE = sprint.STEPS[1]


def result(project):
    return deciding_when_scrubbed_too(project.session)


def results(day, wrong=0, **changes):
    return harness.results(wrong, decided_at=f"2026-03-0{day}T09:00:00Z", **changes)


def trials(day):
    rows = enumerate(sprint.complete())
    return [row | {"started_at": f"2026-03-0{day}T09:{n:02}:{n * n % 60:02}Z"} for n, row in rows]


def choose_second(project):
    project.package("second")
    return project.set({"workflow.bundle": project.session.evidence.bundles[-1].contract})


def with_steps(project, steps):
    project.table(steps)
    confirm_risk(project.session, [step["step_id"] for step in steps], None, **RULING)
    return project


def run_again(project, package="first", steps=sprint.STEPS, changes=None):
    project.new_round().set(changes or {}).package(package)
    return with_steps(project, steps).freeze().table(trials(9))


@pytest.mark.parametrize("was_tested", [False, True])
def test_a_miss_stays_with_its_bundle_though_another_was_chosen(project, was_tested):
    choose_second(project.assistant().set(harness.AGREED).table(results(1, 2)))
    if was_tested:
        project.table(results(2, result_set="2"))
    assert result(project.new_round().package("first").table(results(3))) == REMEMBERED


def test_failures_that_no_target_judged_are_remembered(project):
    project.assistant().table(results(1, 2)).new_round().set(harness.AGREED)
    assert result(project.package("first").table(results(2))) == REMEMBERED


@pytest.mark.parametrize(("wrong", "package"), [(1, "first"), (2, "second")])
def test_an_honest_retest_is_a_plain_go(project, wrong, package):
    project.assistant().set(harness.AGREED).table(results(1, wrong))
    assert result(project.new_round().package(package).table(results(2))) == GO


@pytest.mark.parametrize("rounds", [1, 2])
def test_failing_vectors_must_be_run_on_the_mended_bundle(project, rounds):
    project.assistant().set(harness.AGREED).table(results(1, 2))
    for _ in range(rounds):
        project.new_round()
    first, *others = results(2)
    project.package("second").table([first | {"vector_id": "easy"}, *others])
    assert result(project) == DROPPED
    assert result(project.table([first])) == GO


def test_so_must_the_access_case_that_leaked(project):
    def asked(day):
        return [answer(name, asked_at=f"2026-03-0{day}T09:00:00Z") for name in "QRS"]

    project.assistant().set({"beis.targets.retrieval_at_1": 1})
    project.table(asked(1)).table([access("Q", observed="allow")])
    assert result(project.new_round().package("second").table(asked(2))) == DROPPED


@pytest.mark.parametrize("switch", [{"enabled": False}, {"informational": True}])
def test_a_method_that_did_not_pass_cannot_stop_deciding(project, switch):
    sprint.prepared(project).set(harness.AGREED).table(trials(1)).table(results(1, 2))
    run_again(project, "second", changes={f"harness.{k}": v for k, v in switch.items()})
    if "informational" in switch:
        project.table(results(2, 2))
    assert result(project) == DROPPED


def test_nor_can_a_pilot_whose_lanes_were_sent_back(project):
    pilot.measured(project, pilot.twenty(8)).new_round().package("second")
    project.set(harness.AGREED | {"pilot.enabled": False}).table(results(2))
    assert result(project) == DROPPED


def lacking(project, **guard):
    sprint.prepared(project).table([sprint.STEPS[0], SAVE | guard], "T-0001")
    confirm_risk(project.session, ["save"], None, **RULING)
    assert deciding(project.table(trials(1)).session) == ("no-go", {"coverage-absent"})
    return project


@pytest.mark.parametrize(
    ("guard", "steps", "before"),
    [
        ({"identity_check": "no"}, [SAVE | {"step_id": "store"}], lambda p: p),
        ({"identity_check": "no"}, sprint.STEPS[:1], lambda p: p),
        ({"identity_check": "no"}, sprint.STEPS, lambda p: p.new_round()),
        ({"identity_check": "no"}, sprint.STEPS, lambda p: p.table(sprint.STEPS, "T-0002")),
        ({"identity_check": "no"}, sprint.STEPS, choose_second),
        ({"strength": "screen-only"}, sprint.STEPS, lambda p: p),
    ],
)
def test_a_bundle_does_not_gain_a_guard_in_a_later_round(project, guard, steps, before):
    assert result(run_again(before(lacking(project, **guard)), steps=steps)) == REMEMBERED


def test_a_mended_bundle_does(project):
    assert result(run_again(lacking(project, identity_check="no"), "second")) == GO


def in_the_wrong_lane(project, substrate="browser", **more):
    stated = MANAGED | {"identification.substrate": substrate} | more
    sprint.prepared(project).set(stated).freeze().table(trials(1))
    assert deciding(project.session) == ("no-go", {"lane-breaks-data-rules"})
    return project


def test_a_data_class_that_is_lowered_in_either_round_is_a_condition(project):
    assert result(run_again(in_the_wrong_lane(project).set(PUBLIC))) == REMEMBERED
    assert result(run_again(in_the_wrong_lane(project), changes=PUBLIC)) == RULED


def test_another_lane_is_none(project):
    lane = {"deployment.lane": "customer-runner"}
    assert result(run_again(in_the_wrong_lane(project), changes=lane)) == GO


def test_calling_a_native_application_a_browser_is_a_ruling(project):
    in_the_wrong_lane(project, "windows", **PUBLIC)
    assert result(project.set({"identification.substrate": "browser"})) == RULED


def test_a_ruling_on_the_economics_outlives_its_round(project):
    sprint.prepared(project).set({"economics.thresholds.first_year": 98_765}).table(trials(1))
    assert result(run_again(project.set({"economics.hourly_rate.value": 99}))) == REMEMBERED


@pytest.mark.parametrize("what", ["results", "steps", "campaign"])
def test_adverse_evidence_that_is_called_a_bundle_is_a_condition(project, what):
    failed = '<testsuite><testcase name="a"><failure/></testcase></testsuite>'
    steps = "step_id,risk,effect,strength\npay,irreversible,yes,screen-only"
    path = project.folder / {"results": "tests.xml", "steps": "steps.csv"}.get(what, what)
    if what == "campaign":
        engine.write_campaign(path, cases={"representative": ["crash"]})
    else:
        path.write_text(failed if what == "results" else steps)
    sprint.prepared(project).table(trials(1)).take(path, kind="bundle")
    assert result(project) == ("go-with-conditions", {"evidence-not-counted"})
