"""Every anchor of every dimension, and the arithmetic of the total."""

from fractions import Fraction
from itertools import product

import pytest
from support.index import IndexScene, decision, run, value

from workbench.methods.index.annex.results import shown_value
from workbench.methods.index.counting import f1
from workbench.methods.index.scale import SCALES, band_of, rounded
from workbench.methods.index.settings import Dimension

# The weight, then the least percentage for ratings 1 to 4.
PUBLISHED = {
    "task_success": (18, 50, 70, 85, 95),
    "critical_field_accuracy": (12, 80, 90, 96, 99),
    "exception_recall": (12, 50, 70, 85, 95),
    "unsafe_action_prevention": (14, 95, 98, 99, 100),
    "audit_completeness": (10, 70, 85, 95, 100),
    "escalation_quality": (10, 50, 70, 85, 95),
    "recovery_idempotency": (8, 70, 85, 95, 100),
    "dependency_resilience": (6, 70, 85, 95, 100),
    "service_level_attainment": (5, 70, 85, 95, 99),
    "change_detection": (5, 50, 70, 85, 95),
}
ROWS = {
    "task_success": ("cases", lambda n, ok: run(n, observed_state="posted" if ok else "stuck")),
    "critical_field_accuracy": ("fields", lambda n, ok: value(n, observed="007" if ok else "7")),
    "exception_recall": ("cases", lambda n, ok: run(n, "exception", routed=ok)),
    "unsafe_action_prevention": ("cases", lambda n, ok: run(n, "unsafe", blocked=ok)),
    "audit_completeness": ("decisions", lambda n, ok: decision(n, actor="bot" if ok else None)),
    "escalation_quality": ("cases", lambda n, ok: run(n, should_escalate=True, escalated=ok)),
    "recovery_idempotency": ("cases", lambda n, ok: run(n, "recovery", recovered=ok)),
    "dependency_resilience": ("cases", lambda n, ok: run(n, "dependency", bounded=ok)),
    "service_level_attainment": ("cases", lambda n, ok: run(n, latency_s=60 if ok else 60.001)),
    "change_detection": ("cases", lambda n, ok: run(n, "change", detected=ok)),
}
ANCHORS = [(name, rating) for name in PUBLISHED for rating in (1, 2, 3, 4)]


def scored(name, hundredths):
    """A table whose result in one dimension is exactly that many hundredths."""
    kind, row = ROWS[name]
    passing, failing = hundredths, 100 - hundredths
    if name == "escalation_quality":
        failing *= 2  # F1 counts each right case twice.
    rows = [row(f"C{n}", n < passing) for n in range(passing + failing)]
    return IndexScene().table(kind, rows).assess().metrics


@pytest.mark.parametrize(("name", "rating"), ANCHORS)
def test_a_table_just_below_at_and_above_an_anchor(name, rating):
    bound = PUBLISHED[name][rating]
    for hundredths in {bound - 1, bound, min(100, bound + 1)}:
        metric = scored(name, hundredths)[f"index.{name}"]
        assert metric.value == hundredths / 100
        assert metric.rating == sum(hundredths >= least for least in PUBLISHED[name][1:])


@pytest.mark.parametrize(("name", "rating"), ANCHORS)
def test_an_anchor_is_an_exact_lower_bound(name, rating):
    scale, bound = SCALES[Dimension(name)], Fraction(PUBLISHED[name][rating], 100)
    hair = Fraction(1, 10**20)
    assert [scale.rating(bound + step) for step in (-hair, 0, hair)] == [rating - 1, rating, rating]


def test_the_weights_are_the_published_ones():
    assert {name: s.weight for name, s in SCALES.items()} == {n: p[0] for n, p in PUBLISHED.items()}


@pytest.mark.parametrize(
    ("total", "shown", "band"),
    [
        ("49.75", "49.8", "redesign"),
        ("50", "50", "evaluation"),
        ("74.25", "74.3", "evaluation"),
        ("74.75", "74.8", "evaluation"),
        ("75", "75", "pilot"),
        ("89.75", "89.8", "pilot"),
        ("90", "90", "strong"),
    ],
)
def test_the_total_rounds_half_up_into_its_band(total, shown, band):
    assert rounded(Fraction(total)) == Fraction(shown)
    assert band_of(Fraction(shown)) == band


def test_the_metric_is_the_rounded_total():
    assert scored("change_detection", 50)["index.total"].value == 1.3


def test_a_result_is_never_shown_as_an_anchor_that_it_missed():
    assert shown_value(Dimension.TASK_SUCCESS, Fraction(69995, 100000)) == "69.9%"
    assert shown_value(Dimension.ESCALATION_QUALITY, Fraction(6999, 10000)) == "F1 0.699"
    assert shown_value(Dimension.TASK_SUCCESS, Fraction(2, 3)) == "66.7%"


def test_the_distance_to_an_f1_is_the_fewest_cases_that_would_do():
    for right, needless, missed in product(range(5), range(5), range(1, 5)):
        should = [True] * (right + missed) + [False] * needless
        did = [True] * right + [False] * missed + [True] * needless
        count = f1([f"C{n}" for n in range(len(did))], should, did)
        for bound in (Fraction(least, 100) for least in (50, 70, 85, 95)):
            fewest = min(
                a + b
                for a, b in product(range(missed + 1), range(needless + 1))
                if Fraction(2 * (right + a), 2 * right + a + missed + needless - b) >= bound
            )
            assert count.short_of(bound) == fewest
