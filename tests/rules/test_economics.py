from decimal import Decimal

import pytest
from support.scene import Scene


def model(**changes):
    keyed = {f"economics.{key.replace('__', '.')}": value for key, value in changes.items()}
    return Scene().set(keyed).assess().sprint.economics


def test_the_worked_example():
    metrics = Scene().assess().metrics
    assert metrics["economics.net_monthly"].value == 10_040
    assert metrics["economics.first_year"].value == 75_480
    assert metrics["economics.payback_months"].value == pytest.approx(4.48, abs=0.005)


def test_the_conservative_case_takes_the_worse_end_of_each_input():
    found = model(
        runs_per_month__low=3000,
        runs_per_month__high=5000,
        manual_minutes__low=5,
        review_minutes__high=2,
        hourly_rate__low=40,
        intervention_rate__high="5%",
        production_cost__high=4000,  # Out of date: the expected 5,000 is higher.
        pilot_cost__high=35_000,
    )
    # 3,000 × 3 min × 40 / 60 = 6,000, less 3,000 × 5% × 10 min × 40 / 60 = 1,000, less 5,000.
    worst = found.conservative
    assert (worst.net_monthly, worst.first_year, worst.payback_months) == (0, -50_000, None)
    assert (found.expected.net_monthly, found.optimistic.net_monthly) == (10_040, 14_800)


def test_more_volume_is_worse_where_a_run_loses_time():
    found = model(review_minutes__high=7, runs_per_month__low=1000, runs_per_month__high=8000)
    assert found.conservative.runs_per_month == 8000


def test_a_threshold_is_held_against_the_conservative_case():
    scene = Scene().set({"economics.thresholds.net_monthly": 10_000})
    assert scene.assess().computed == "go"
    assert scene.set({"economics.hourly_rate.low": 47}).assess().computed == "no-go"


def test_recovered_value_adds_to_the_first_year_and_not_to_payback():
    plain, recovered = model().expected, model(recovered_value__value=9000).expected
    assert (recovered.first_year, recovered.payback_months) == (84_480, plain.payback_months)


def test_recovered_value_needs_its_stage_and_source():
    scene = Scene().set({"economics.recovered_value.value": 9000})
    assert scene.codes() == {"missing-field", "unattributed-input"}


def test_break_even_points():
    expected = model().expected
    assert round(expected.break_even_runs, 2) == Decimal("1329.79")
    assert expected.break_even_intervention_rate == Decimal("0.34375")


def test_a_missing_input_is_not_zero():
    metrics = Scene().set({"economics.pilot_cost.value": None}).assess().metrics
    assert metrics["economics.net_monthly"].state == "not-measured"
