"""Ways in which a pilot could allow more than its evidence does."""

from datetime import timedelta

from workbench.actions.importing.import_plan import import_paths
from workbench.base import clock
from workbench.methods.pilot.actions import rulings

MISSES = {"pilot.lanes.claims.error_kind": "missed", "pilot.lanes.claims.error_class": "flawed"}


def test_a_sample_that_awaits_its_answers_is_incomplete(pilot):
    pilot.run(pilot.items(20, "sound", ""))
    assert pilot.deciding["pilot-nothing-scored"] == "gap"
    assert pilot.assessment.computed == "incomplete"


def test_an_estimate_over_the_limit_stops_a_lane_that_has_no_interval(pilot):
    rows = [row | {"cluster": "one"} for row in pilot.usual(wrong=9)]
    pilot.run(rows, {"pilot.lanes.claims.limit_on_upper_end": True})
    assert pilot.decision == "revise-and-retest"
    assert "error is 45%" in pilot.message("pilot-review-stop")


def test_the_class_that_matters_cannot_be_chosen_after_the_results(pilot):
    pilot.run(pilot.usual(wrong=5), {"pilot.lanes.claims.error_kind": "missed"})
    assert pilot.set({"pilot.lanes.claims.error_class": "sound"}).decision == "shadow"


def test_a_decision_past_its_review_date_supports_nothing(pilot):
    key = "pilot.decisions.claims.review_date"
    assert pilot.run().set({key: clock.today()}).assessment.computed == "go-with-conditions"
    assert pilot.set({key: clock.today() - timedelta(days=1)}).assessment.computed == "incomplete"


def test_unanswered_misses_that_are_dropped_or_ruled_away_stay_in_view(pilot):
    rows = pilot.usual(wrong=0) + pilot.items(2, "flawed", "abstain")
    pilot.register(MISSES).load(rows, "items.csv")
    assert not pilot.message("pilot-adverse-replaced")
    rulings.adjudicate(pilot.session, "claims", ["item-21"], ["sound"], **pilot.ruling)
    assert "out of its class: 1 item (item-21)" in pilot.message("pilot-adverse-replaced")
    pilot.load(rows[:-1], "items.csv")
    assert pilot["claims.consequential_error"].value == 0
    assert "item-22" in pilot.message("pilot-adverse-replaced")


def test_filling_in_a_samples_answers_removes_nothing_adverse(pilot):
    rows = pilot.usual(wrong=0)
    pilot.register(MISSES).load([row | {"predicted": ""} for row in rows], "items.csv")
    assert not pilot.load(rows, "items.csv").message("pilot-adverse-replaced")


def test_development_items_that_are_relabelled_as_test_stay_in_view(pilot):
    rows = pilot.usual(wrong=0)
    pilot.register().load([row | {"split": "development"} for row in rows], "items.csv")
    tested = pilot.write([row | {"split": "test"} for row in rows])
    import_paths(pilot.session, [tested], replaces="T-0001")
    assert "in development in a file that was since replaced: 20 items" in pilot.message(
        "pilot-adverse-replaced"
    )


def test_ratings_that_are_replaced_to_lift_a_stop_stay_in_view(pilot):
    def ratings(*seconds):
        given = {"First": ("sound", "flawed"), "Second": seconds}
        return [
            {"item_id": item, "lane": "claims", "rater": rater, "outcome": outcome}
            for rater, outcomes in given.items()
            for item, outcome in zip(("item-1", "item-11"), outcomes, strict=True)
        ]

    assert pilot.run().load(ratings("flawed", "sound"), "r.csv").decision == "revise-and-retest"
    assert pilot.load(ratings("sound", "flawed"), "r.csv").decision == "authority-review"
    assert "had an alpha of -0.500" in pilot.message("pilot-adverse-replaced")


def test_a_pilot_with_every_lane_out_of_use_is_no_conditional_go(pilot):
    assert pilot.run().assessment.computed == "go-with-conditions"
    pilot.set({"pilot.decisions.claims.decision": "revise-and-retest"})
    assert pilot.deciding["pilot-no-lane-left"] == "gap"
    assert pilot.assessment.may_sign == ("no-go",)
