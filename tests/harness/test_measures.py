import pytest
from support.results import NOON, assert_matches_reference, claims, decision, refusal

from workbench.base.errors import Refusal


def test_the_reference_table_gives_its_expected_figures(session, shared):
    assert_matches_reference(session, shared / "reference" / "harness")


def test_accuracy_is_over_decisions_and_refusals_are_split_by_evidence(bench):
    bench.give(
        "decisions",
        [
            decision("A", decision=" UPHELD "),
            decision("B", decision="refuted", risk_tier="low"),
            decision("C", evidence_sufficient=False, expected=None),
            refusal("D"),
            refusal("E", evidence_sufficient=True, expected="upheld"),
        ],
    )
    assert bench.share("accuracy") == (1, 3)
    assert bench.share("accuracy.high") == (1, 2)
    assert bench.share("accuracy.low") == (0, 1)
    assert bench.metric("accuracy.medium").state == "not-measured"
    assert bench.share("refusal_rate") == (2, 5)
    assert bench.share("true_refusals") == (1, 2)
    assert bench.share("false_refusals") == (1, 3)
    assert bench.found()["decided-without-evidence"].evidence == ("harness-row:C",)


def test_a_failed_call_is_neither_a_refusal_nor_a_pass(bench):
    bench.give(
        "decisions",
        [
            decision("A"),
            decision("B", failure="timeout"),
            refusal("C"),
            refusal("D", failure="malformed"),
        ],
    )
    assert bench.share("accuracy") == (1, 3)
    assert bench.share("true_refusals") == (1, 2)
    assert bench.share("refusal_rate") == (1, 2)
    assert bench.share("false_refusals") == (0, 1)
    assert bench.share("operational_failures") == (2, 4)
    assert bench.deciding()["operational-failures"] == "condition"
    assert "Malformed reply" in bench.annex_text()


def test_a_metric_without_its_columns_is_not_measured(bench):
    bench.give("decisions", [{"vector_id": "A", "refused": False, "decision": "upheld"}])
    for name in ("accuracy", "ece", "freshness_compliance", "replayability", "escalation_rate"):
        assert bench.metric(name).value is None, name
    assert "Not measured" in bench.annex_text()


def test_ece_bins_hold_their_upper_edge_and_are_weighted_by_count(bench):
    wrong = {"decision": "refuted"}
    bench.give(
        "decisions",
        [
            decision("A", confidence=0, **wrong),
            decision("B", confidence=0.1),
            decision("C", confidence=0.7),
            decision("D", confidence=0.71, **wrong),
        ],
    )
    assert bench.metric("ece").value == pytest.approx((2 * 0.45 + 0.3 + 0.71) / 4)
    assert bench.metric("ece_unweighted").value == pytest.approx((0.45 + 0.3 + 0.71) / 3)


@pytest.mark.parametrize(
    ("confidence", "named"), [(0.95, {"over-confident"}), (0.2, {"under-confident"}), (0.5, set())]
)
def test_the_lean_is_named_only_where_it_is_clear(bench, confidence, named):
    decided = ("upheld", "refuted") * 10
    bench.give(
        "decisions",
        [decision(f"V{n}", confidence=confidence, decision=d) for n, d in enumerate(decided)],
    )
    assert bench.found().keys() & {"over-confident", "under-confident"} == named


def test_freshness_comes_from_windows_at_the_time_of_deciding(bench):
    last_day, expired, early = (None, "2026-03-10"), (None, "2026-03-09"), ("2026-03-11", None)
    bench.give(
        "decisions",
        [
            decision("A", decided_at=NOON, claims=claims(last_day, expired)),
            refusal("B", decided_at=NOON, claims=claims(early)),
            decision("C", decided_at=NOON, claims=claims((None, None))),
            decision("D", decided_at=NOON, claims=claims(expired), claims_used=1, claims_stale=0),
        ],
    )
    assert bench.share("freshness_compliance") == (1, 4)
    assert bench.found()["claims-undated"].evidence == ("harness-row:C",)
    assert bench.found()["replay-differs"].evidence == ("harness-row:D",)


def test_provenance_needs_the_whole_chain_whatever_the_log_says(bench):
    window = (None, None)
    bench.give(
        "decisions",
        [
            decision("A", claims=claims(window)),
            decision("B", claims=claims(window, representation=""), provenance_complete=True),
            decision("C", claims="[]"),
        ],
    )
    assert bench.share("provenance_completeness") == (1, 3)


@pytest.mark.parametrize("cell", ["not json", '[{"valid_until": "soon"}]', '{"claim": "x"}'])
def test_claims_that_cannot_be_read_are_refused(bench, cell):
    with pytest.raises(Refusal, match="JSON list of claims"):
        bench.give("decisions", [decision("A", claims=cell)])
    assert not bench.session.evidence.tables


def test_escalation_rates_cost_and_triggers(bench):
    sent = {"escalated": True, "human_decision": "Upheld"}
    rows = [decision(f"E{n}", **sent, escalation_s=10 * n) for n in range(1, 10)]
    rows.append(decision("O", **sent, escalation_s=100, decision="refuted"))
    rows += [decision(f"W{n}", decision="refuted") for n in range(10)]
    bench.give("decisions", [*rows, refusal("R")])
    assert bench.share("escalation_rate") == (10, 20)
    assert (bench.share("override_rate"), bench.share("confirmation_rate")) == ((1, 10), (9, 10))
    costs = [bench.metric(f"escalation_{n}").value for n in ("p50_s", "p95_s", "s_per_decision")]
    assert costs == [50, 100, 27.5]
    assert {"triggers-too-sensitive", "triggers-too-permissive"} <= bench.found().keys()


def test_decisions_that_break_the_bands_are_listed(bench):
    bench.set({"bands": {"accept_from": 0.8, "refuse_below": 0.5}})
    bench.give(
        "decisions",
        [
            decision("edge", confidence=0.8),
            decision("unflagged", confidence=0.79),
            decision("flagged", confidence=0.5, flagged=True),
            decision("low", confidence=0.49, flagged=True),
            decision("sent", confidence=0.1, escalated=True, human_decision="upheld"),
        ],
    )
    assert bench.found()["bands-broken"].evidence == ("harness-row:unflagged", "harness-row:low")
    with pytest.raises(Refusal, match="cannot be above"):
        bench.set({"bands.refuse_below": 0.9})


def test_replay_reports_what_is_missing_and_what_scores_differently(bench):
    bench.give(
        "decisions",
        [
            decision("A", evaluation="Correct"),
            decision("B", justification=None),
            decision("C", decision="refuted", evaluation="pass"),
            refusal("D", sources=None),
        ],
    )
    assert bench.share("replayability") == (3, 4)
    assert "justification: 1 vector (B)" in bench.found()["not-replayable"].message
    assert bench.found()["replay-differs"].evidence == ("harness-row:C",)


def test_unfounded_decisions_alone_do_not_measure_accuracy(bench):
    rows = [decision("A", expected=None), decision("B", expected=None, evidence_sufficient=False)]
    bench.give("decisions", rows)
    assert bench.metric("accuracy").value is bench.metric("ece").value is None
    assert bench.share("true_refusals") == (0, 1)
