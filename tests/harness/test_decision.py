"""Targets, sets of results and vectors: the ways to a wrong go."""

import pytest
from support.results import NOON, claims, decision, refusal

from workbench.actions.rulings import freeze_plan
from workbench.base.errors import Refusal
from workbench.methods.harness.actions import remove_vectors, save_vectors
from workbench.methods.harness.settings import VectorType
from workbench.methods.harness.vectors import current_vectors

AGREED = {"targets.accuracy": 0.8, "bands": {"accept_from": 0.8, "refuse_below": 0.5}}


def results(wrong=0, **changes):
    """Five decisions and a refusal, which cover the six types."""
    kinds = [kind.value for kind in VectorType if kind is not VectorType.REFUSAL]
    decided = [
        decision(f"V{n}", type=kind, decision="refuted" if n < wrong else "upheld", **changes)
        for n, kind in enumerate(kinds)
    ]
    return [*decided, refusal("V5", type="refusal", **changes)]


def vector(vector_id, **changes):
    return {"vector_id": vector_id, "input": "Does it hold?", "expected": "upheld"} | changes


@pytest.mark.parametrize(("wrong", "deciding"), [(1, {}), (2, {"target-missed": "blocker"})])
def test_a_target_met_exactly_is_met(bench, wrong, deciding):
    assert bench.set(AGREED).give("decisions", results(wrong)).deciding() == deciding


def test_what_is_not_agreed_or_not_measured_is_a_gap(bench):
    assert bench.set({"enabled": True}).deciding() == {"no-results": "gap", "no-target": "gap"}
    bench.set({"targets.operational_failures": 0.1}).give("decisions", results())
    assert bench.deciding() == {"no-target": "gap", "no-bands": "gap"}
    bench.set(AGREED | {"targets.freshness_compliance": 0.9})
    assert bench.deciding() == {"target-open": "gap"}


def test_blanks_never_pass_and_do_not_yet_block(bench):
    rows = results()
    rows[0]["decision"] = rows[1]["decision"] = None
    bench.set(AGREED).give("decisions", rows)
    assert bench.share("accuracy") == (3, 5)
    assert bench.deciding()["target-open"] == bench.deciding()["blank-outcomes"] == "gap"


def test_untested_types_are_named(bench):
    bench.set(AGREED).give("decisions", results()[1:])
    assert bench.found()["types-untested"].message == "No result for: claim verification."
    assert bench.share("type_coverage") == (5, 6)


@pytest.mark.parametrize("agreed_first", [True, False])
@pytest.mark.parametrize("lower", [0.5, None])
def test_relaxing_a_target_after_results_is_a_condition(bench, agreed_first, lower):
    if agreed_first:
        bench.set(AGREED)
    bench.give("decisions", results(2)).set(AGREED).set({"targets.accuracy": lower})
    assessment = bench.session.assessment
    code = "terms-relaxed" if agreed_first else "planned-after-results"
    assert {f.code: f.severity for f in assessment.findings}[code] == "condition"
    assert assessment.as_found.recommendation == "no-go"
    assert "Relaxed" in bench.annex_text()
    bench.set({"targets.accuracy": 0.9})
    assert code not in {f.code for f in bench.session.assessment.findings}


def test_a_change_between_freeze_and_results_is_only_printed(bench):
    freeze_plan(bench.set(AGREED).session)
    bench.set({"targets.accuracy": 0.5}).give("decisions", results(2))
    assert bench.deciding() == {}
    assert "After the freeze" in bench.annex_text()


@pytest.mark.parametrize(("in_time", "severity"), [(True, "note"), (False, "blocker")])
def test_informational_counts_only_before_results(bench, in_time, severity):
    bench.set(AGREED | {"informational": in_time}).give("decisions", results(3))
    assert bench.set({"informational": True}).found()["target-missed"].severity == severity


def test_the_newest_set_is_scored_and_drift_is_from_the_one_before(bench):
    bench.set(AGREED).give("decisions", results(0, result_set="z first"))
    bench.give("decisions", results(2, result_set="a second"))
    assert bench.share("accuracy") == (3, 5)
    assert (bench.share("drift"), bench.share("regressions")) == ((2, 6), (2, 6))
    assert bench.found()["drift"].evidence == ("harness-row:V0", "harness-row:V1")


def test_times_order_the_sets_where_every_set_has_them(bench):
    late = results(2, result_set="late", decided_at="2026-03-02T00:00:00Z")
    bench.give("decisions", [*late, *results(result_set="early", decided_at="2026-03-01")])
    assert bench.share("accuracy") == (3, 5)


def test_mending_an_old_set_does_not_make_it_the_newest(bench):
    bench.give("decisions", results(1, result_set="old"))
    bench.give("decisions", results(3, result_set="new"))
    bench.give("decisions", results(0, result_set="old"), replaces="T-0001")
    assert bench.share("accuracy") == (2, 5)


def test_a_smaller_new_set_cannot_hide_the_failures(bench):
    bench.set(AGREED).give("decisions", results(2, result_set="1"))
    bench.give("decisions", results(result_set="2")[2:])
    assert bench.found()["not-run"].evidence == ("harness-row:V0", "harness-row:V1")
    bench.give("vectors", [vector("V2")])
    assert "not-run" not in bench.found()
    assert bench.deciding()["adverse-removed"] == "condition"


def test_neither_a_second_nor_a_corrected_file_hides_a_failure(bench):
    bench.set(AGREED).give("decisions", results(2)).give("decisions", results())
    assert bench.share("accuracy") == (5, 7)
    bench.give("decisions", results(confidence=0.95, flagged=False), replaces="T-0001")
    assert bench.deciding() == {"adverse-removed": "condition"}


def test_results_take_their_truth_from_the_first_version_of_a_vector(bench):
    bench.give("vectors", [vector("A", risk_tier="low")])
    bench.give("decisions", [{"vector_id": "A", "refused": False, "decision": "refuted"}])
    assert bench.share("accuracy.low") == (0, 1)
    save_vectors(bench.session, [{"vector_id": "A", "expected": "refuted"}], new=False)
    assert bench.share("accuracy.low") == (0, 1)
    assert bench.deciding()["vector-changed"] == "gap"


def test_a_truth_that_can_still_be_edited_is_a_condition(bench):
    save_vectors(bench.session, [vector("A")], new=True)
    bench.give("decisions", [{"vector_id": "A", "refused": False, "decision": "upheld"}])
    assert bench.share("accuracy") == (1, 1)
    assert bench.deciding()["truth-stated"] == "condition"


def test_written_vectors_join_the_imported_and_evidence_is_only_retired(bench):
    session = bench.give("vectors", [vector("V0001")]).session
    save_vectors(
        session, [vector(""), vector("", evidence_sufficient=False, expected="")], new=True
    )
    vectors = current_vectors(session.assessment.facts)
    assert [each.vector_id for each in vectors] == ["V0001", "V0002", "V0003"]
    for row, cause in ((vector("V0001"), "already"), (vector("X", expected=" "), "expected")):
        with pytest.raises(Refusal, match=cause):
            save_vectors(session, [vector("Y"), row], new=True)
    remove_vectors(session, vectors[:2])
    assert current_vectors(session.assessment.facts) == vectors[2:]
    written = {each.vector_id: each.retired for each in session.project.harness.vectors}
    assert written == {"V0001": True, "V0003": False}


def amended(bench):
    return [(a.label, a.old, a.new, a.relaxed) for a in bench.session.assessment.sprint.amendments]


def asks_why(bench):
    findings = bench.session.assessment.findings
    return any("field:decision.amendment_reason" in each.evidence for each in findings)


def test_every_method_is_in_the_one_list_of_amendments(bench):
    session = bench.set(AGREED).session
    session.edit("Agree", {"beis.targets.fabrication_rate": 0.1, "pilot.registration.owner": "A"})
    freeze_plan(session)
    session.edit("Amend", {"beis.targets.fabrication_rate": 0.05, "pilot.registration.owner": "B"})
    assert not asks_why(bench)
    assert amended(bench.set({"targets.accuracy": 0.5})) == [
        ("Pilot: Accountable owner", "A", "B", False),
        ("Harness: Accuracy", "80%", "50%", True),
        ("BEIS: Fabrication rate", "10%", "5%", False),
    ]
    assert asks_why(bench)
    session.edit("Explain", {"decision.amendment_reason": "The scope was narrowed."})
    assert not asks_why(bench)


@pytest.mark.parametrize(
    ("change", "printed"),
    [
        ({"enabled": False}, ("Harness: In use", "yes", "no", True)),
        ({"informational": True}, ("Harness: Informational", "no", "yes", True)),
    ],
)
def test_withdrawing_a_frozen_method_needs_a_reason(bench, change, printed):
    freeze_plan(bench.set(AGREED | {"enabled": True}).session)
    assert amended(bench.set(change)) == [printed]
    assert asks_why(bench)


def test_a_target_that_the_freeze_left_open_binds_from_its_first_value(bench):
    freeze_plan(bench.session)
    assert not asks_why(bench.set({"targets.accuracy": 0.9}))
    bench.set({"targets.accuracy": 0.5})
    assert amended(bench) == [("Harness: Accuracy", "90%", "50%", True)]
    assert asks_why(bench)


def test_a_term_that_was_stricter_for_one_import_is_listed_when_put_back(bench):
    session = bench.set(AGREED).give("decisions", results()).session
    session.edit("Tighten", {"plan.targets.verified_rate": 1})
    bench.give("decisions", results(result_set="2"))
    session.edit("Put back", {"plan.targets.verified_rate": 0.9})
    assert amended(bench) == [("Verified rate", "100%", "90%", True)]


def test_a_file_that_joins_an_older_set_is_not_passed_over(bench):
    bench.set(AGREED).give("decisions", results()).give("decisions", results(result_set="2"))
    assert bench.give("decisions", results(3)).deciding() == {"late-results-unscored": "gap"}
    bench.give("decisions", results(3, result_set="3"), replaces="T-0003")
    assert bench.deciding() == {"target-missed": "blocker"}


def test_expecting_what_the_system_decides_is_no_mend(bench):
    bench.set(AGREED).give("decisions", results(2, result_set="1"))
    again = [row | {"expected": row["decision"]} for row in results(2, result_set="2")]
    assert bench.give("decisions", again).deciding() == {"adverse-removed": "condition"}


@pytest.mark.parametrize(
    "unjudged", [{"claims": claims((None, None))}, {"claims_used": 9}, {"claims_stale": 1}]
)
def test_claims_left_out_keep_a_freshness_target_open(bench, unjudged):
    rows = results(decided_at=NOON, claims=claims(("2026-01-01", "2026-12-31")))
    rows[-1] |= {"claims": None} | unjudged
    assert bench.set(AGREED).give("decisions", rows).deciding() == {}
    bench.set({"targets.freshness_compliance": 1})
    assert bench.deciding() == {"claims-undated": "gap"}


def test_refusing_nearly_everything_does_not_pass_on_accuracy_alone(bench):
    rows = [row | {"refused": True, "decision": None} for row in results()[1:]]
    bench.set(AGREED).give("decisions", [results()[0], *rows])
    assert bench.deciding() == {"mostly-refused": "condition"}
    assert bench.set({"targets.false_refusals": 0.8}).deciding() == {}


def test_a_risk_tier_that_can_still_be_edited_is_a_condition_and_is_journalled(bench):
    session = bench.session
    save_vectors(session, [vector("A", risk_tier="high")], new=True)
    bench.give("decisions", [decision("A", risk_tier=None, decision="refuted")])
    save_vectors(session, [{"vector_id": "A", "risk_tier": "low"}], new=False)
    assert bench.deciding()["truth-stated"] == "condition"
    written = filter(None, (e.get("harness.vectors") for e in session.folder.journal.entries))
    assert [each["A"]["risk_tier"] for each in written] == ["high", "low"]


def test_a_target_inside_its_interval_is_met_by_the_estimate_only(bench):
    bench.set(AGREED).give("decisions", results())
    assert "Targets met: 1 of 1, 1 by the estimate only" in bench.annex_text()
    assert bench.found()["met-by-estimate"].severity == "note"
    bench.give("decisions", [decision(f"more-{n}") for n in range(20)])
    assert "by the estimate only" not in bench.annex_text()


def test_sources_are_measured_and_an_unsound_one_decides(bench):
    rows = results(sources_authoritative=True, sources_uncontaminated=True)
    rows[0]["sources_uncontaminated"] = False
    bench.set(AGREED).give("decisions", rows)
    assert bench.share("authoritative_sources") == (5, 5)
    assert bench.share("uncontaminated_sources") == (4, 5)
    assert bench.deciding() == {"unsound-sources": "condition"}
    bench.set({"targets.uncontaminated_sources": 1})
    assert bench.deciding() == {"target-missed": "blocker"}
