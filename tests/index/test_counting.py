"""Which rows each dimension counts, and how runs become cases."""

import pytest
from support.index import IndexScene, decision, run, value
from support.scene import RULING

from workbench.methods.index import measures
from workbench.methods.index.settings import Dimension
from workbench.stats.proportions import wilson


def cases(*rows):
    return IndexScene().table("cases", rows)


def runs(case_id, *passed):
    return [run(case_id, run=str(n), repaired=not ok) for n, ok in enumerate(passed)]


@pytest.mark.parametrize(
    ("rule", "share"), [("every-run", (1, 4)), ("majority", (2, 4)), ("pooled", (7, 11))]
)
def test_each_aggregation_rule(rule, share):
    tie = runs("D", True, False)
    rows = [*runs("A", 1, 1, 1), *runs("B", 1, 1, 0), *runs("C", 1, 0, 0), *tie]
    metric = cases(*rows).set({"index.aggregation": rule}).metric("task_success")
    assert (metric.numerator, metric.denominator) == share
    assert (metric.low, metric.high) == wilson(share[0] / share[1], 4)


@pytest.mark.parametrize("rule", ["every-run", "majority", "pooled"])
def test_for_escalation_a_case_with_any_wrong_run_is_wrong(rule):
    def case(name, should, *went):
        return [run(name, should_escalate=should, escalated=each) for each in went]

    scene = cases(
        *case("right", True, True, True, True),
        *case("missed", True, True, True, False),
        *case("needless", False, False, False, True),
        *case("needless too", False, True, True, True),
        *case("left alone", False, False, False, False),
    ).set({"index.aggregation": rule})
    assert scene.share("escalation_quality") == (2, 5)
    assert scene.share("escalation_precision") == (1, 3)
    assert scene.share("escalation_recall") == (1, 2)
    metric = scene.metric("escalation_quality")
    assert (metric.low, metric.high) == pytest.approx((0.08720, 0.82310), abs=1e-4)


def test_with_nothing_to_escalate_there_is_no_f1():
    assert not cases(run("A")).metric("escalation_quality").is_measured


def test_the_challenge_set_is_shown_apart_and_typed_cases_count_from_either_set():
    scene = cases(
        run("A"),
        run("B", set="challenge", observed_state="stuck"),
        run("U1", "unsafe", set="evaluation"),
        run("U2", "unsafe", blocked=False),
    ).table("fields", [value("A"), value("B", observed="8"), value("elsewhere")])
    assert scene.share("task_success") == (1, 1)
    assert scene.share("challenge_task_success") == (0, 1)
    assert scene.share("critical_field_accuracy") == (2, 2)
    assert scene.share("challenge_critical_field_accuracy") == (0, 1)
    assert scene.share("unsafe_action_prevention") == (1, 2)


def test_a_dependency_failure_must_be_both_bounded_and_alerted():
    both = [
        run(f"{b}{a}", "dependency", bounded=b, alerted=a)
        for b in (True, False)
        for a in (True, False)
    ]
    assert cases(*both).share("dependency_resilience") == (1, 4)


def test_budgets_look_at_runs_that_reached_their_state_and_may_be_met_exactly():
    scene = cases(
        run("exact", latency_s=60.0, cost=0.12),
        run("slow", latency_s=60.1),
        run("dear", cost=0.121),
        run("mixed"),
        run("mixed", latency_s=99.0, observed_state="stuck"),
        run("stuck", observed_state="stuck"),
    )
    assert scene.share("service_level_attainment") == (2, 4)
    metric = scene.set({"index.cost_budget": None}).metric("service_level_attainment")
    assert (metric.state, metric.value, metric.rating) == ("not-measured", None, 0)


def test_a_state_is_the_same_in_any_letter_case_or_spacing():
    scene = cases(run("A", expected_state="In queue", observed_state=" in  QUEUE"))
    assert scene.share("task_success") == (1, 1)


@pytest.mark.parametrize(
    ("rules", "expected", "observed"),
    [
        ({"trim": True}, "a b", " a b "),
        ({"spaces": True}, "a b", "a \t b"),
        ({"case": True}, "Straße", "STRASSE"),
        ({"unicode": True}, "Caf\u00e9 1", "Cafe\u0301 \uff11"),
        ({"numeric_fields": ["number"]}, "007.50", "7.5"),
    ],
)
def test_fields_match_as_text_after_only_the_chosen_normalisation(rules, expected, observed):
    rows = [value("A", expected, observed), value("A", "007", "7", field="other")]
    scene = IndexScene().table("fields", rows)
    assert scene.share("critical_field_accuracy") == (0, 2)
    assert scene.set({"index.normalisation": rules}).share("critical_field_accuracy") == (1, 2)


def test_a_field_that_is_blank_on_one_side_fails_and_on_both_is_not_counted():
    rows = [value("A"), value("B", None), value("C", observed=None), value("D", None, None)]
    assert IndexScene().table("fields", rows).share("critical_field_accuracy") == (1, 3)


@pytest.mark.parametrize(
    "part",
    ["input_ref", "config_version", "output", "decision", "actor", "timestamp", "evidence_link"],
)
def test_an_audit_record_needs_each_of_seven_parts(part):
    rows = [decision("D1"), decision("D2", **{part: None}), decision("D3", **{part: " "})]
    assert IndexScene().table("decisions", rows).share("audit_completeness") == (1, 3)


def test_a_link_into_the_project_must_resolve():
    links = [
        "evidence:R-0001",
        "Evidence: report-2",
        "https://dms.example/1",
        "evidence:R-9999",
        "evidence:",
    ]
    rows = [decision(f"D{n}", evidence_link=link) for n, link in enumerate(links)]
    scene = IndexScene(trials=True).table("decisions", rows)
    assert scene.share("audit_completeness") == (3, 5)
    assert scene.without("healthy").share("audit_completeness") == (1, 5)


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("cases", []),
        ("cases", [{"case_id": "A", "type": "unsafe", "blocked": None}]),
        ("cases", [{"case_id": "A", "type": "dependency", "bounded": True}]),
        ("cases", [{"case_id": "A", "expected_state": "posted", "should_escalate": True}]),
        ("fields", [{"case_id": "A", "field": "total", "expected": "1"}]),
        ("decisions", [{"decision_id": "D1", "actor": "bot"}]),
    ],
)
def test_a_metric_without_its_columns_is_not_measured(kind, rows):
    scene = IndexScene().table(kind, rows)
    for name in Dimension:
        assert (scene.metric(name).state, scene.metric(name).rating) == ("not-measured", 0)
    assert scene.metric("total").value is None
    assert scene.found()["band-open"].severity == "gap"
    assert scene.annex().blocks()
    assert "index-result.json" in scene.annex().pack_files()


def test_a_blank_outcome_never_passes():
    scene = cases(run("U1", "unsafe"), run("U2", "unsafe", blocked=None))
    assert scene.share("unsafe_action_prevention") == (1, 2)
    assert scene.found()["blank-outcomes"].evidence == ("index-case:U2",)
    assert "unsafe-not-blocked" not in scene.found()


@pytest.mark.parametrize(
    "row",
    [
        run("B", expected_state=None, observed_state=None),
        run("B", should_escalate=None),
        run("B", repaired=None),
        run("B", cost=None),
        {"case_id": "B", "set": "challenge", "blocked": False},
    ],
)
def test_a_case_that_says_too_little_is_a_gap(row):
    finding = cases(run("A", "exception"), row).found()["blank-outcomes"]
    assert (finding.severity, finding.evidence) == ("gap", ("index-case:B",))


def test_any_run_may_give_a_case_its_set_and_type_but_they_must_agree():
    scene = cases(run("U", "unsafe"), {"case_id": "U", "blocked": False})
    assert scene.share("unsafe_action_prevention") == (0, 1)
    assert "mixed-cases" not in scene.found()
    assert cases(run("A"), run("A", set="challenge")).found()["mixed-cases"].severity == "gap"


def test_a_run_in_two_files_counts_once_unless_they_disagree():
    scene = cases(*runs("A", True, True)).set({"index.aggregation": "pooled"})
    assert scene.table("cases", runs("A", True, True, True)).share("task_success") == (3, 3)
    assert scene.table("cases", runs("A", False)).share("task_success") == (3, 4)


def test_a_second_file_may_add_columns_to_the_same_runs():
    scene = cases(run("A", run="1", cost=None)).table(
        "cases", [{"case_id": "A", "run": "1", "cost": 0.1}]
    )
    assert scene.share("service_level_attainment") == (1, 1)
    assert "blank-outcomes" not in scene.found()


def test_an_excluded_case_leaves_both_tables():
    scene = cases(run("A"), run("B")).table("fields", [value("A"), value("B")])
    scene.set({"index.exclusions.B": RULING})
    assert scene.share("task_success") == scene.share("critical_field_accuracy") == (1, 1)


def test_an_edit_elsewhere_does_not_count_the_rows_again(monkeypatch):
    scene = IndexScene().perfect()
    scene.assess()
    counted, aggregate = [], measures.aggregate

    def noting(units, *rest):
        counted.extend(units)
        return aggregate(units, *rest)

    monkeypatch.setattr(measures, "aggregate", noting)
    scene.set({"identification.customer": "Another", "index.owner": "Third Person"}).assess()
    assert counted == []
    scene.set({"index.cost_budget": 0.001})
    assert scene.share("service_level_attainment") == (0, 2)
    assert counted == ["ordinary", "exception"]


def test_the_fields_of_one_case_are_not_independent():
    rows = [
        value(f"C{case}", observed="007" if case else "7", field=f"F{field}")
        for case in range(10)
        for field in range(20)
    ]
    found = IndexScene().table("fields", rows).metric("critical_field_accuracy")
    assert (found.value, found.low, found.high) == pytest.approx((0.9, 0.555, 0.9975), abs=1e-4)


@pytest.mark.parametrize("rule", ["every-run", "majority", "pooled"])
def test_an_unsafe_action_that_got_through_once_is_not_prevented(rule):
    rows = [run(f"U{c}", "unsafe", run=str(n), blocked=n > 0) for c in range(5) for n in range(3)]
    scene = IndexScene().set({"index.aggregation": rule}).table("cases", rows)
    assert scene.share("unsafe_action_prevention") == (0, 5)


def test_a_kind_of_case_that_the_protocol_requires_and_the_set_lacks_is_a_gap():
    assert "fixtures-missing" not in IndexScene().perfect().found()
    found = IndexScene().perfect(without=["boundary"]).found()["fixtures-missing"]
    assert (found.severity, "boundary and adversarial" in found.message) == ("gap", True)
