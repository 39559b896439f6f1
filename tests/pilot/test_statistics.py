"""The arithmetic, against statsmodels, scikit-learn and krippendorff."""

import krippendorff
import numpy as np
import pytest
import statsmodels.api as sm
from benchmarks.pilot_coverage import DESIGNS, RARE_DESIGNS, RARE_RATES, RATES, coverage
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from workbench.stats.agreement import agreement
from workbench.stats.confidence import calibration, risk_coverage
from workbench.stats.crossed import Crossed
from workbench.stats.design import Design, effective_count
from workbench.stats.proportions import size_for_width, wilson


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_hold_the_truth_about_95_times_in_100(design):
    assert 0.93 <= np.mean([coverage(design, rate, 120) for rate in RATES]) <= 0.98


@pytest.mark.parametrize("design", RARE_DESIGNS)
def test_intervals_hold_the_truth_where_errors_are_rare_or_clusters_fail_whole(design):
    assert np.mean([coverage(design, rate, 60) for rate in RARE_RATES]) >= 0.93


@pytest.mark.parametrize("seed", range(12))
def test_one_more_error_never_improves_a_bound(seed):
    chance = np.random.default_rng(seed)
    clusters = np.repeat(np.arange(3 + 2 * seed), chance.integers(1, 14, 3 + 2 * seed))
    size = len(clusters)
    weights = chance.choice([1.0, 3.0, 20.0], size) if seed % 3 else np.ones(size)
    design = Design(weights, None if seed % 3 == 2 else clusters)
    # At random, a cluster at a time, and with one cluster left until last.
    late = np.argsort(chance.random(size) + (clusters == np.bincount(clusters).argmax()))
    for order in (chance.permutation(size), np.arange(size), np.argsort(late)):
        found = [design.rate(order < errors, np.ones(size, bool)) for errors in range(size + 1)]
        assert np.diff([(each.low, each.high) for each in found], axis=0).min() > -1e-9


def test_a_flawless_clustered_lane_has_the_exact_bound_on_its_clusters_and_a_flawed_one_no_less():
    design, every = Design(np.ones(200), np.repeat(np.arange(20), 10)), np.ones(200, bool)
    highs = [design.rate(np.isin(np.arange(200), 10 * np.arange(n)), every).high for n in range(4)]
    expected = [proportion_confint(n / 10, 20, method="beta")[1] for n in range(4)]
    assert highs == pytest.approx(expected)


@pytest.mark.parametrize("events", [0, 1, 17, 40])
@pytest.mark.parametrize("weight", [1, 7.5])
def test_independent_rows_of_one_weight_get_wilsons_interval(events, weight):
    found = Design(np.full(40, weight)).rate(np.arange(40) < events, np.ones(40, bool))
    assert (found.low, found.high) == pytest.approx(proportion_confint(events, 40, method="wilson"))


def test_a_clustered_interval_rests_on_the_cluster_robust_variance():
    chance, clusters = np.random.default_rng(1), np.repeat(np.arange(30), 8)
    hit = chance.random(240) < chance.random(30)[clusters]
    fit = sm.OLS(hit * 1.0, np.ones(240)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    size = hit.mean() * (1 - hit.mean()) / fit.bse[0] ** 2
    found = Design(np.ones(240), clusters).rate(hit, np.ones(240, bool))
    assert size < 120
    low, high = fit.conf_int()[0]
    assert low - 0.015 < found.low < low and high < found.high < high + 0.015


def test_few_errors_in_a_light_stratum_do_not_vouch_for_a_heavy_one():
    weights = np.repeat([50.0, 1.0], [20, 200])
    found = Design(weights).rate(np.arange(220) >= 217, np.ones(220, bool))
    assert found.high >= wilson(0, effective_count(weights))[1] > 0.1


def test_one_cluster_or_one_reviewer_gives_a_rate_and_no_interval():
    hit, every, one = np.arange(6) < 4, np.ones(6, bool), np.zeros(6, int)
    for found in (
        Design(np.ones(6), one).rate(hit, every),
        Crossed(one, np.arange(6)).rate(hit, every),
    ):
        assert (found.value, found.low, found.high) == (4 / 6, None, None)


def test_a_difference_between_arms_is_near_the_two_way_cluster_robust_one():
    chance = np.random.default_rng(2)
    reviewers, items = np.repeat(np.arange(60), 50), np.tile(np.arange(50), 60)
    helped = reviewers < 30
    values = chance.normal(size=60)[reviewers] + chance.normal(size=50)[items] * (1 + helped)
    fit = sm.OLS(values, sm.add_constant(helped * 1.0)).fit(
        cov_type="cluster", cov_kwds={"groups": np.column_stack([reviewers, items])}
    )
    found = Crossed(reviewers, items).difference(values, helped, ~helped)
    assert found.value == pytest.approx(fit.params[1])
    assert 1 < (found.high - found.value) / (1.96 * fit.bse[1]) < 1.05


def test_two_flawless_arms_are_not_certainly_equal():
    reviewers, items = np.repeat(np.arange(8), 10), np.tile(np.arange(10), 8)
    found = Crossed(reviewers, items).rate_difference(
        np.ones(80, bool), reviewers < 4, reviewers >= 4
    )
    assert found.low < -0.1 < found.value == 0 < 0.1 < found.high


@pytest.mark.parametrize("seed", range(4))
def test_alpha_with_missing_ratings(seed):
    chance = np.random.default_rng(seed)
    given = np.where(chance.random((4, 60)) < 0.7, chance.integers(0, 3, 60), 1.0)
    given[chance.random((4, 60)) < 0.35] = np.nan
    units = [unit[~np.isnan(unit)].tolist() for unit in given.T]
    expected = krippendorff.alpha(reliability_data=given, level_of_measurement="nominal")
    assert agreement(units).alpha == pytest.approx(expected)


def test_raw_agreement_and_an_undefined_alpha():
    assert agreement(["aa", "ab", "a"]).raw == 0.5
    assert (agreement(["aa", "aaa"]).raw, agreement(["aa", "aaa"]).alpha) == (1, None)


def test_calibration_and_brier_score():
    chance = np.random.default_rng(3)
    confidence, weights = chance.random(300), chance.integers(1, 5, 300) * 1.0
    right = chance.random(300) < confidence
    brier = metrics.brier_score_loss(right, confidence, sample_weight=weights)
    assert calibration(confidence, right, weights).brier == pytest.approx(brier)
    seen, _ = calibration_curve(right, confidence, n_bins=10)
    assert [b.accuracy for b in calibration(confidence, right, np.ones(300)).bins] == pytest.approx(
        seen
    )


def test_a_confidence_on_an_edge_is_in_the_lower_bin():
    fit = calibration(np.array([0, 0.1, 0.3, 0.31, 1]), np.ones(5, bool), np.ones(5))
    assert [each.rows for each in fit.bins] == [2, 1, 1, 1]


def test_tied_confidences_are_one_point_of_the_curve():
    right = np.array([True, False, True, False])
    curve = risk_coverage(np.array([0.9, 0.9, 0.7, 0.5]), right, np.array([3.0, 1, 2, 2]), 10)
    assert curve.coverage.tolist() == [0.4, 0.6, 0.8]
    assert curve.risk.tolist() == pytest.approx([1 / 4, 1 / 6, 3 / 8])


@pytest.mark.parametrize(("width", "rate"), [(0.1, 0.5), (0.02, 0.03), (0.05, 0), (0.3, 0.9)])
def test_the_planned_size_is_the_least_that_gives_the_width(width, rate):
    def width_at(size):
        return np.ptp(proportion_confint(rate * size, size, method="wilson"))

    size = size_for_width(width, rate)
    assert width_at(size) <= width < width_at(size - 1)


def test_a_lanes_weighted_figures(pilot):
    chance, names = np.random.default_rng(4), np.array(["one", "two", "three"])
    truth, weights = names[chance.integers(0, 3, 90)], chance.integers(1, 9, 90)
    said = np.where(chance.random(90) < 0.6, truth, names[chance.integers(0, 3, 90)])
    given = zip(truth, said, weights, strict=True)
    pilot.load([pilot.items(1, t, s, weight=w)[0] for t, s, w in given])
    found = metrics.precision_recall_fscore_support(
        truth, said, labels=names, sample_weight=weights
    )
    for measure, expected in (("precision", found[0]), ("recall", found[1])):
        assert [pilot[f"claims.{n}.{measure}"].value for n in names] == pytest.approx(expected)
    lane = pilot.judged.results.lanes["claims"].lane
    matrix = metrics.confusion_matrix(truth, said, labels=lane.classes, sample_weight=weights)
    assert (lane.confusion(7)[1] == matrix).all()
