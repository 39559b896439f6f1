"""What is counted, and what is not measured."""

import json

import pytest

from workbench.actions.importing.import_plan import import_paths
from workbench.methods.pilot.planning import sample_sizes
from workbench.methods.pilot.settings import Assumptions, Planning

DECLARED = dict.fromkeys(Assumptions.model_fields, True)


def test_the_reference_tables_give_the_expected_figures(pilot, shared):
    folder = shared / "reference" / "pilot"
    import_paths(pilot.session, sorted(folder.glob("*.csv")))
    for name, expected in json.loads((folder / "expected.json").read_text())["metrics"].items():
        found = pilot.assessment.metrics[name].to_json()
        assert {key: found[key] for key in expected} == pytest.approx(expected), name


def test_the_funnel(pilot):
    items = pilot.items
    pilot.load(
        items(4, "flawed", "flawed", evidence_retrieved="yes", weight=2)
        + items(2, "flawed", "sound", evidence_retrieved="no")
        + items(1, "flawed", "Abstain")
        + items(1, "flawed", "")
        + items(2, "flawed", "flawed", candidate="no")
        + items(1, "flawed", "", parse_error="yes")
        + items(1, "flawed", "", ingested="no")
        + items(9, "flawed", "sound", split="development")
    )
    shares = {
        "ingestion_completeness": (15, 16),
        "parse_error_rate": (1, 15),
        "retrieval_recall": (8, 10),
        "coverage": (10, 12),
        "accuracy": (8, 10),
        "accuracy_with_evidence": (8, 8),
        "flawed.candidate_recall": (12, 16),
        "flawed.end_to_end_recall": (8, 16),
    }
    found = {name: pilot[f"claims.{name}"] for name in shares}
    assert {name: (m.numerator, m.denominator) for name, m in found.items()} == shares
    assert "no candidate: 2 items" in pilot.message("pilot-doubtful-data")


def test_response_sets(pilot):
    items = pilot.items
    pilot.load(
        items(2, "low|high", "high") + items(1, "low|high", "none") + items(1, "high", "low")
    )
    assert pilot["claims.accuracy"].value == 2 / 4
    assert pilot["claims.accuracy_without_response_sets"].value == 0
    assert pilot["claims.low.prevalence"].numerator == 1
    assert pilot["claims.high.recall"].value == 2 / 3


@pytest.mark.parametrize(
    ("reference", "predicted", "absent"),
    [
        ("sound", "sound", "sound.specificity"),
        ("sound", "abstain", "accuracy"),
        ("", "", "accuracy"),
    ],
    ids=["one class", "no answers", "nothing"],
)
def test_a_thin_lane_is_not_measured_and_does_not_fail(pilot, reference, predicted, absent):
    pilot.run(pilot.items(3, reference, predicted, confidence=0.5))
    pilot.load([{"item_id": "item-9", "lane": "claims", "rater": "First", "outcome": "sound"}])
    for name in (absent, "agreement_alpha", "latency_p50_s", "failure_rate"):
        assert pilot[f"claims.{name}"].state == "not-measured"
    alone = "go-with-conditions" if predicted == "sound" else "incomplete"
    assert pilot.assessment.computed == alone
    assert "Not measured" in str(pilot.annex().blocks())
    assert pilot.annex().pack_files()["pilot-references.csv"].count(b"\n") == 4


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("unanimous", ["low", None, None]),
        ("majority", ["low", "high", None]),
        ("response-set", ["low", "high|low", "low|high"]),
    ],
)
def test_the_rule_turns_ratings_into_a_reference(pilot, rule, expected):
    given = {"item-1": "low low", "item-2": "low high high", "item-3": "low high"}
    pilot.set({"pilot.adjudication_rule": rule}).load(pilot.items(3, "", "high"))
    pilot.load(
        [
            {"item_id": item, "lane": "claims", "rater": f"rater-{n}", "outcome": outcome}
            for item, outcomes in given.items()
            for n, outcome in enumerate(outcomes.split())
        ]
    )
    assert pilot.judged.results.lanes["claims"].lane.test["reference"] == expected
    assert ("pilot-unadjudicated" in pilot.deciding) == (None in expected)


def test_calibration_only_where_confidence_is_declared_a_probability(pilot):
    items = pilot.items
    pilot.load(items(3, "low", "low", confidence=0.9) + items(1, "low", "high", confidence=0.6))
    assert pilot["claims.brier"].state == "not-applicable"
    pilot.set({"pilot.lanes.claims": {"confidence_is_probability": True, "threshold": 0.9}})
    assert pilot["claims.brier"].value == pytest.approx((3 * 0.01 + 0.36) / 4)
    assert pilot["claims.coverage_at_threshold"].value == 0.75
    assert pilot["claims.risk_at_threshold"].value == 0


@pytest.mark.parametrize(
    ("declared", "more", "why"),
    [
        (DECLARED, {}, ""),
        (DECLARED | {"independent": False}, {}, "are independent"),
        (DECLARED | {"prevalence_known": False}, {}, "prevalence"),
        (DECLARED, {"cluster": "one ticket"}, "clustered"),
        (DECLARED, {"weight": 3}, "unequally weighted"),
    ],
)
def test_the_zero_failure_bound_is_withheld_with_its_reason(pilot, declared, more, why):
    pilot.set({"pilot.assumptions": declared})
    pilot.load(pilot.items(57, "low", "low") + pilot.items(2, "low", "low", **more))
    bound = pilot["claims.zero_failure_bound"]
    assert bound.value == (None if why else pytest.approx(1 - 0.05 ** (1 / 59)))
    assert why in bound.note


def test_sample_sizes():
    sizes = sample_sizes(Planning(prevalence=0.1), Assumptions(**DECLARED))
    assert (sizes.for_bound, sizes.to_sample_for_bound, sizes.for_width) == (299, 2990, 381)
    assert sample_sizes(Planning(), Assumptions()).for_bound is None
    assert sample_sizes(Planning(design_effect=2), Assumptions(**DECLARED)).for_bound is None


def test_a_small_stratum_is_suppressed_with_one_more(pilot):
    sizes = {"large": 40, "middling": 9, "tiny": 4}
    pilot.load([i for s, size in sizes.items() for i in pilot.items(size, "a", "a", stratum=s)])
    blocks = pilot.annex().blocks()
    table = next(
        b for b in blocks if getattr(b, "columns", None) and b.columns[0].title == "Stratum"
    )
    assert [row[1].text for row in table.rows] == ["40", "Suppressed", "Suppressed"]


def test_the_human_loops_outcomes(pilot):
    advised = [("low", "high", "low"), ("high", "low", "high"), ("high", "low", "low")]
    advised += [("low", "low", "low")]
    rows = []
    for reviewer in ("first", "second"):
        for order, (suggestion, initial, decision) in enumerate(advised, start=1):
            review = {"item_id": f"item-{order}", "order": order, "reference": "low"}
            help_given = {
                "suggestion": suggestion,
                "initial_decision": initial,
                "usefulness": order,
            }
            rows += [
                review
                | help_given
                | {
                    "arm": "evidence_and_verdict",
                    "reviewer": reviewer,
                    "decision": decision,
                    "seconds": 10,
                },
                review
                | {"arm": "human_only", "reviewer": f"{reviewer} alone", "seconds": 30}
                | {"decision": "low" if order == 1 else "high"},
            ]
    pilot.load(rows)
    expected = {
        "accuracy": 3 / 4,
        "correction_rate": 1,
        "spoil_rate": 1 / 3,
        "reliance_when_wrong": 1 / 2,
        "override_rate": 1 / 4,
        "override_when_right": 0,
        "usefulness": 2.5,
        "change_with_exposure": 1 / 2,
    }
    assert {name: pilot[f"arms.evidence_and_verdict.{name}"].value for name in expected} == expected
    difference = "differences.evidence_and_verdict_vs_human_only"
    assert pilot[f"{difference}.seconds"].value == -20
    assert pilot[f"{difference}.accuracy"].low < 0 < pilot[f"{difference}.accuracy"].value == 0.5
