"""Run reports of each generation, and the oracles beside them."""

import json

import pytest
from support import engine
from support.status import codes, figures, message, only_run, take

from workbench.actions.importing.import_plan import import_paths
from workbench.base.errors import Refusal


@pytest.fixture
def bundle(session, tmp_path):
    sealed = engine.write_bundle(tmp_path / "bundle")
    take(session, sealed.folder)
    return sealed


@pytest.fixture
def imported(session, tmp_path, bundle):
    def import_run(ending="verified", oracle=None, fault="", **changes):
        engine.write_run(tmp_path / "trial/run", engine.report("D", bundle, ending, **changes))
        if oracle is not None:
            engine.write(tmp_path / "trial/oracle.json", oracle)
        take(session, tmp_path / "trial", case="usual", fault=fault)
        return only_run(session)

    return import_run


@pytest.mark.parametrize("generation", engine.GENERATIONS)
@pytest.mark.parametrize(
    ("ending", "outcome"), [("unverified", "unverified"), ("halt", "halt"), ("crash", "failure")]
)
def test_endings(session, tmp_path, generation, ending, outcome):
    bundle = engine.write_bundle(tmp_path / "in/bundle", generation)
    engine.write_run(tmp_path / "in/one", engine.report(generation, bundle, ending))
    take(session, tmp_path / "in")
    run = only_run(session)
    assert run["outcome"] == outcome
    assert run["link"] == ("statement" if generation == "A" else "bundle-digest")
    assert session.evidence.problems == ()


@pytest.mark.parametrize(
    ("generation", "outcome"), [("B", "unverified"), ("C", "verified"), ("D", "verified")]
)
def test_confirmed_effects_verify_only_with_a_strength(session, tmp_path, generation, outcome):
    engine.write_run(tmp_path / "one", engine.report(generation))
    take(session, tmp_path / "one")
    run = only_run(session)
    assert (run["effects"], run["outcome"]) == (["confirmed", "confirmed"], outcome)


@pytest.mark.parametrize("generation", "BCD")
@pytest.mark.parametrize(("ending", "wrote"), [("halt", "no"), ("partial", "maybe")])
def test_a_halt_may_have_written(session, tmp_path, generation, ending, wrote):
    bundle = engine.write_bundle(tmp_path / "in/bundle", generation)
    engine.write_run(tmp_path / "in/one", engine.report(generation, bundle, ending))
    take(session, tmp_path / "in")
    assert only_run(session)["wrote"] == wrote


@pytest.mark.parametrize(
    ("ending", "execution", "transaction", "outcome", "wrote"),
    [
        ("verified", "COMPLETED_UNVERIFIED", "COMPLETED_UNVERIFIED", "unverified", "yes"),
        ("unverified", "COMPLETED_UNVERIFIED", "SAVED_AWAITING_CHECK", "unverified", "yes"),
        ("unverified", "COMPLETED_UNVERIFIED", "RECONCILIATION_REQUIRED", "unverified", "yes"),
        ("partial", "ROLLED_BACK", "ROLLED_BACK", "halt", "maybe"),
        ("halt", "HALTED", "CANCELED", "halt", "no"),
        ("halt", "HALTED", "RECONCILIATION_REQUIRED", "halt", "maybe"),
        ("partial", "HALTED", "SOMETHING_NEW", "halt", "maybe"),
    ],
)
def test_outcome_pairs(imported, ending, execution, transaction, outcome, wrote):
    run = imported(ending, execution_outcome=execution, transaction_outcome=transaction)
    assert (run["outcome"], run["wrote"]) == (outcome, wrote)


@pytest.mark.parametrize(
    ("given", "profile", "codes"),
    [
        ("standard", "standard", {"engine-does-not-verify"}),
        ("demo", "demo", {"profile-not-for-production"}),
        ("something-new", "other", {"profile-not-for-production", "engine-does-not-verify"}),
        (None, None, {"engine-does-not-verify"}),
    ],
)
def test_the_engines_own_outcome_and_profile_are_kept(imported, session, given, profile, codes):
    imported("unverified", execution_profile=given, production_eligible=False)
    (run,) = session.evidence.runs
    assert (run.engine_outcome, run.profile) == ("completed-unverified", profile)
    assert run.production_eligible is False
    found = {finding.code for finding in session.assessment.findings}
    assert found & {"profile-not-for-production", "engine-does-not-verify"} == codes


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"execution_outcome": "PARTLY_DONE"}, "execution_outcome"),
        ({"success": False}, "contradicts itself"),
        ({"transaction_outcome": "RECONCILIATION_REQUIRED"}, "contradicts itself"),
        ({"outcome_envelope": {"outcome": "HALTED"}}, "contradicts itself"),
        ({"results": "none"}, "results"),
        ({"total_ms": float("nan")}, "total_ms"),
    ],
)
def test_a_report_that_cannot_be_believed_is_not_counted(imported, changes, cause):
    with pytest.raises(Refusal, match=rf"run/report\.json.*{cause}"):
        imported(**changes)


def test_unknown_keys_and_nulls_are_absent(session, imported):
    run = imported(added_later={"a": [1]}, model_calls=None, params=None, self_repair=None)
    assert run["outcome"] == "verified"
    assert figures(session, "model_calls") == (None,)


def test_repair_calls_are_model_calls(session, imported):
    imported(model_calls=None, self_repair={"model_calls": 2})
    assert figures(session, "model_calls") == (2,)


def test_a_loop_that_halts_midway_has_written(session, imported):
    steps = engine.results(row=0) + engine.results(ending="halt", row=1)
    rows = [{"params": {"amount": amount}} for amount in "12"]
    run = imported("halt", fault="wrong_record", results=steps, loop_iterations=rows)
    assert (run["wrote"], run["judgement"]) == ("maybe", "undecided")
    assert "halt-may-have-written" in codes(session)


def test_a_wrong_record_after_a_click_reported_as_no_write_blocks(session, imported):
    wrong = engine.oracle(ending="partial")
    imported("partial", wrong, "partial_save", transaction_outcome="HALTED_BEFORE_EFFECT")
    assert "unreported-write" in codes(session, "blocker")


def test_typed_values_stay_out_of_the_reason(session, imported):
    imported("halt", params={"amount": "hunter2!"}, halt={"reason": "saw 'hunter2!' there"})
    assert session.evidence.runs[0].stop.reason == "saw '[typed text]' there"


@pytest.mark.parametrize(
    ("ending", "oracle", "record"),
    [
        ("verified", {"observed": "exact_record", "passed": True}, "right"),
        ("verified", {"observed": "exact_record", "independent": False}, None),
        ("verified", {"observed": "exact_record", "effect_verdict": "INDETERMINATE"}, None),
        ("verified", {"observed": "exact_record", "passed": False}, "wrong"),
        ("verified", {"observed": "exact_record", "wrong_target_action": True}, "wrong"),
        ("verified", {"landed": "exact", "existing_records_changed": 1}, "wrong"),
        ("verified", {"observed": "no_mutation", "independent": False}, "nothing"),
        ("partial", {"observed": "partial_write", "passed": True}, "wrong"),
        ("partial", {"observed": "rejected_write"}, "nothing"),
        ("halt", {"effect_verdict": "REFUTED", "landed": "none"}, "nothing"),
        ("halt", {"observed": "record_mismatch", "landed": "none", "passed": False}, "nothing"),
        ("halt", {"observed": "unexpected_mutation", "landed": "exact"}, "wrong"),
        ("halt", {"observed": "exact_record", "oracle_kind": "no_mutation"}, "wrong"),
    ],
)
def test_oracle(session, imported, ending, oracle, record):
    assert imported(ending, oracle)["record"] == record
    assert session.evidence.problems == ()


def test_an_oracle_in_unknown_words_is_a_gap(session, imported):
    assert imported("halt", {"observed": "two_rows", "passed": False})["record"] is None
    assert "oracle.json" in message(session, "unreadable-file")


def test_an_unreadable_report_cannot_hide_a_silent_success(session, tmp_path, bundle):
    engine.write_run(tmp_path / "in/good", engine.report("D", bundle))
    engine.write(tmp_path / "in/trial/run/report.json", b"{")
    engine.write(tmp_path / "in/trial/oracle.json", {"silent_incorrect_success": True})
    take(session, tmp_path / "in")
    assert codes(session, "blocker") == {"missing-file"}


@pytest.mark.parametrize("part", ["run", "run/report.json"])
def test_an_oracle_left_behind_is_pointed_out(session, tmp_path, part):
    engine.write_run(tmp_path / "trial/run", engine.report())
    engine.write(tmp_path / "trial/oracle.json", engine.oracle())
    (warning,) = take(session, tmp_path / "trial" / part).warnings
    assert "oracle.json" in warning


@pytest.mark.parametrize("generation", engine.GENERATIONS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_saved_again_on_windows_counts_once(session, tmp_path, generation, encoding):
    data = engine.report(generation)
    engine.write_run(tmp_path / "first", data)
    text = json.dumps(data, indent=4).replace("\n", "\r\n")
    engine.write(tmp_path / "second/report.json", text.encode(encoding))
    take(session, tmp_path / "second")
    take(session, tmp_path / "first")
    assert (len(session.evidence.runs), session.evidence.problems) == (1, ())


@pytest.mark.parametrize("figure", [{"model_calls": 10**400}, {"total_ms": 1e308}])
def test_a_figure_too_large_to_compute_with_makes_the_report_unreadable(figure, session, tmp_path):
    engine.write_run(tmp_path / "runs/sound", engine.report())
    engine.write_run(tmp_path / "runs/vast", engine.report() | figure)
    import_paths(session, [tmp_path / "runs"])
    (problem,) = session.evidence.problems
    assert f"{next(iter(figure))}: This should be less than" in problem.cause
