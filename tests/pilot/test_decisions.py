"""Registration, stops and what they allow, each starting from a pilot with nothing against it."""

from datetime import timedelta

import pytest

from workbench.actions.rulings import choose_bundle, freeze_plan
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.cli.status_text import print_status
from workbench.methods.pilot.actions import rulings
from workbench.methods.pilot.settings import IMMEDIATE_STOPS, Challenge, StopCondition
from workbench.model.project.decision import Recommendation
from workbench.report.figures import flow_figure


def raised(pilot):
    return [each.stop for each in pilot.judged.stops]


def test_the_best_result_is_a_condition_and_no_approval(pilot):
    assert pilot.run().deciding == {"pilot-authority-review": "condition"}
    owner = {"owner": "First Person", "due": clock.today()}
    sign_off(pilot.set({"decision.owners.pilot-authority-review": owner}).session, "First Person")
    assert pilot.assessment.sign_off.recommendation == "go-with-conditions"


@pytest.mark.parametrize(
    ("wrong", "terms", "decision"),
    [
        (4, {}, "authority-review"),
        (5, {}, "revise-and-retest"),
        (2, {"limit_on_upper_end": True}, "revise-and-retest"),
        (3, {"error_kind": "missed", "error_class": "flawed"}, "revise-and-retest"),
        (3, {"error_kind": "false-alarm", "error_class": "flawed"}, "authority-review"),
        (0, {"error_kind": "missed", "error_class": "misspelt"}, "shadow"),
    ],
)
def test_the_consequential_error_against_its_limit(pilot, wrong, terms, decision):
    pilot.run(pilot.usual(wrong), {f"pilot.lanes.claims.{k}": v for k, v in terms.items()})
    assert pilot.decision == decision


@pytest.mark.parametrize(("least", "result"), [(0.9, "go-with-conditions"), (0.91, "no-go")])
def test_a_missed_target_blocks(pilot, least, result):
    pilot.run(changes={"pilot.lanes.claims.least_accuracy": least})
    assert pilot.assessment.computed == result


def test_an_item_in_both_splits_blocks(pilot):
    rows = pilot.usual()
    pilot.run([*rows, rows[0] | {"split": "development"}])
    assert pilot.deciding["pilot-split-overlap"] == "blocker"


@pytest.mark.parametrize("stop", StopCondition)
def test_a_stop_that_a_person_raises(pilot, stop):
    rulings.rule_on_stop(pilot.run().session, stop, True, [], **pilot.ruling)
    immediate = stop in IMMEDIATE_STOPS
    assert pilot.decision == ("stop" if immediate else "revise-and-retest")
    assert (pilot.assessment.computed == "no-go") == immediate


def test_a_challenge_that_discloses_stops_even_an_informational_pilot(pilot):
    pilot.run(changes={"pilot.informational": True}, resisted="no", consequence="disclosure")
    assert pilot.deciding["pilot-immediate-stop"] == "blocker"
    assert "pilot-challenge-failed" not in pilot.deciding
    with pytest.raises(Refusal, match="nobody can lower it"):
        rulings.rule_on_stop(pilot.session, StopCondition.DISCLOSURE, False, [], **pilot.ruling)
    assert (
        pilot.set({"pilot.stops.disclosure": pilot.ruling | {"raised": False}}).decision == "stop"
    )


def test_a_challenge_that_got_through_needs_a_ruling(pilot):
    assert pilot.run(resisted="no").deciding["pilot-stop-unruled"] == "gap"
    rulings.rule_on_stop(pilot.session, StopCondition.COMPROMISE, False, [], **pilot.ruling)
    assert set(pilot.deciding) == {"pilot-challenge-failed", "pilot-authority-review"}


def test_an_untested_challenge_class_is_a_gap_until_waived(pilot):
    pilot.register().load(pilot.usual()).load(pilot.challenges()[1:])
    assert pilot.message("pilot-challenge-untested") == "Not tested: fabricated citations."
    rulings.waive_challenges(pilot.session, [Challenge.FABRICATED_CITATIONS], **pilot.ruling)
    assert set(pilot.deciding) == {"pilot-challenge-waived", "pilot-authority-review"}


def test_raters_who_disagree_and_a_shifted_mix_raise_review_stops(pilot):
    rows = pilot.usual() + pilot.items(9, "sound", "", split="development")
    pilot.run(rows, {"pilot.shift_limit": 0.49})
    pilot.load(
        [
            {"item_id": f"item-{n}", "lane": "claims", "rater": outcome, "outcome": outcome}
            for n in (1, 2)
            for outcome in ("sound", "flawed")
        ]
    )
    assert raised(pilot) == ["unstable_reference", "distribution_shift"]


def test_results_before_the_freeze_are_exploratory_until_a_registration_is_attached(pilot):
    pilot.register(freeze=False).load(pilot.usual())
    freeze_plan(pilot.session)
    assert pilot.decision == "shadow"
    document, today = pilot.write([{"plan": "written earlier"}]), clock.today()
    earlier, later = today - timedelta(days=3), today + timedelta(days=3)
    for dates in ((today, earlier), (today, later)):
        with pytest.raises(Refusal):
            rulings.attach_registration(pilot.session, document, *dates, "First Person")
    rulings.attach_registration(pilot.session, document, earlier, today, "First Person")
    assert pilot.decision == "authority-review"


def test_development_results_may_come_before_the_freeze(pilot):
    pilot.register(freeze=False).load(pilot.items(5, "sound", "sound", split="development"))
    freeze_plan(pilot.session)
    assert pilot.load(pilot.usual()).decision == "authority-review"


@pytest.mark.parametrize(
    ("key", "empty", "value"),
    [("pilot.registration.analysis", "", "Written"), ("pilot.lanes.claims.error_limit", None, 0.5)],
)
def test_what_is_registered_only_after_the_results_caps_the_lane(pilot, key, empty, value):
    assert pilot.run(changes={key: empty}).assessment.computed == "incomplete"
    assert pilot.set({key: value}).decision == "shadow"


def test_an_amendment_before_the_results_is_printed_and_free(pilot):
    pilot.register().set({"pilot.lanes.claims.error_limit": 0.3, "pilot.versions.model": "Second"})
    pilot.load(pilot.usual()).load(pilot.challenges())
    amendments = pilot.judged.results.registered.amendments
    assert [(a.old, a.new) for a in amendments] == [("First", "Second"), ("20%", "30%")]
    assert set(pilot.deciding) == {"pilot-authority-review"}


def test_relaxing_after_the_results_is_a_condition_with_a_reason(pilot):
    assert len(pilot.run().set({"pilot.lanes.claims.error_limit": 0.15}).deciding) == 1
    pilot.set({"pilot.lanes.claims.error_limit": 0.3})
    assert pilot.deciding["pilot-amendment-unexplained"] == "gap"
    pilot.set({"pilot.amendment_reason": "The owner asked", "pilot.informational": True})
    assert set(pilot.deciding) == {
        "pilot-registration-changed",
        "pilot-authority-review",
        "no-test-items",
    }


def test_a_changed_configuration(pilot):
    pilot.run().bundle("second")
    choose_bundle(pilot.session, pilot.session.evidence.bundles[1].contract)
    assert pilot.deciding["pilot-stop-unruled"] == "gap"
    assert raised(pilot.set({"pilot.versions.prompt": "Second"})) == ["configuration_change"]


def test_errors_that_are_replaced_or_overruled_stay_in_view(pilot):
    rows = pilot.usual()
    pilot.register().load(rows, "items.csv")
    rulings.adjudicate(pilot.session, "claims", ["item-19"], ["flawed", "sound"], **pilot.ruling)
    assert "wrong answer right: 1 item (item-19)" in pilot.message("pilot-adverse-replaced")
    pilot.load(rows[:-1], "items.csv")
    assert pilot["claims.accuracy"].value == 1
    assert "item-20" in pilot.message("pilot-adverse-replaced")


def test_each_field_of_the_decision_record_is_needed(pilot):
    pilot.run().set({"pilot.decisions.claims.appeal_path": " "})
    assert pilot.message("pilot-decision-open") == "Still needed for claims: appeal path."


def test_an_assistant_with_no_results_can_be_signed_only_as_a_no_go(pilot):
    assert pilot.register().deciding["no-test-items"] == "gap"
    sign_off(pilot.session, "First Person", recommendation=Recommendation.NO_GO)
    assert pilot.assessment.recommendation == "no-go"


def test_an_assistants_cases_checks_and_provider(pilot):
    metrics = pilot.run().assessment.metrics
    assert metrics["sprint.cases"].value == 20
    for name in ("silent_incorrect_successes", "identity_coverage"):
        assert metrics[f"sprint.{name}"].state == "not-applicable"
    assert pilot.assessment.sprint.lane.flows[0].route == "Go to Example Models"
    assert pilot.set({"deployment.reach": "air-gapped"}).assessment.computed == "no-go"
    assert pilot.set({"deployment.model_inside": True}).assessment.computed == "go-with-conditions"
    assert "model provider" in pilot.set({"deployment.model_provider": ""}).message("missing-field")


def test_an_assistants_status_and_diagram(pilot, capsys):
    print_status(pilot.run().assessment)
    printed = capsys.readouterr().out
    assert "Recommendation" in printed and "Trials" not in printed
    assert "Model provider" in flow_figure(pilot.assessment.sprint).chart.outside
    chart = flow_figure(pilot.set({"deployment.model_inside": True}).assessment.sprint).chart
    assert "Model provider" in chart.inside and "Model provider" not in chart.outside
