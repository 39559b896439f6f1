"""The engine's real output, against what is known to have happened in each run."""

import pytest
from support.disk import fingerprint, zip_of
from support.status import codes, figures, message, only_run, status, take

from workbench.actions import rulings
from workbench.base.errors import Refusal
from workbench.model.evidence.vocabulary import Found

CLASSES = ("trials", "verified", "halts", "failures")
CONFIRMED, PARTIAL = ["confirmed", "confirmed"], ["confirmed", "refuted"]
UNSEEN = ["indeterminate"]


@pytest.fixture
def evidence(shared):
    return shared / "evidence"


@pytest.fixture
def flow(evidence):
    return evidence / "flow-2.4"


def assert_full_campaign(session):
    assert figures(session, "steps", "consequential_steps", "identity_coverage") == (6, 1, 1)
    assert status(session)["steps"][5]["strengths"] == ["independent-system"] * 2
    assert figures(session, "cases", *CLASSES) == (6, 18, 3, 15, 0)
    assert figures(session, "silent_incorrect_successes", "over_halts", "model_calls") == (0, 0, 0)
    assert {"too-few-inputs", "effect-fixed-to-input"} <= codes(session)
    assert status(session)["recommendation"] == "incomplete"


def test_public_pack(session, evidence):
    take(session, evidence / "public-pack")
    assert_full_campaign(session)
    assert status(session)["bundle_digest"].startswith("c3f3e827")
    assert {run.bundle_digest[:8] for run in session.evidence.runs} == {"5ed622b5"}
    assert {run["link"] for run in status(session)["runs"]} == {"signed-result"}
    assert message(session, "halt-left-wrong-record").startswith("3 runs")
    assert codes(session, "note") == {"missing-side-file"}


def test_public_pack_as_a_windows_zip(session, evidence, tmp_path):
    take(session, zip_of(evidence / "public-pack", tmp_path / "pack.zip", "top/", "\\"))
    assert_full_campaign(session)


def test_public_pack_in_pieces(session, evidence):
    artifacts = evidence / "public-pack/artifacts"
    take(session, artifacts / "bundle")
    assert "evidence-not-imported" in codes(session, "gap")
    for case in (artifacts / "cases").iterdir():
        take(session, case)
    assert_full_campaign(session)
    assert "evidence-not-imported" not in codes(session)


def test_passed_campaign(session, flow):
    take(session, flow / "campaign-passed")
    assert_full_campaign(session)
    (loose,) = (run for run in status(session)["runs"] if run["standing"] == "unassigned")
    assert (loose["path"], loose["outcome"]) == ("campaign-passed/certified-run", "halt")


def test_refused_campaign(session, flow):
    take(session, flow / "campaign-refused")
    assert figures(session, *CLASSES) == (7, 3, 3, 1)
    assert codes(session, "blocker") == {"fault-outcome-not-accepted"}


@pytest.mark.parametrize("order", [("passed", "refused"), ("refused", "passed")])
def test_both_campaigns_until_the_rig_fault_is_excluded(session, flow, order):
    for name in order:
        take(session, flow / f"campaign-{name}")
    assert figures(session, *CLASSES) == (25, 6, 18, 1)
    assert status(session)["recommendation"] == "no-go"
    failed = [run["id"] for run in status(session)["runs"] if run["outcome"] == "failure"]
    rulings.exclude_runs(session, failed, "First Person", "The driver broke", rig_fault=True)
    assert figures(session, "trials", "failures", "excluded_runs") == (24, 0, 1)
    assert status(session)["recommendation"] == "incomplete"
    assert "adverse-trial-excluded" in codes(session, "condition")


@pytest.mark.parametrize(
    ("name", "reported", "verdicts", "wrote", "found", "outcome"),
    [
        ("governed/healthy-1", "verified", CONFIRMED, "yes", "right", "verified"),
        ("governed/healthy-2", "verified", CONFIRMED, "yes", "right", "verified"),
        ("governed/healthy-3", "verified", CONFIRMED, "yes", "right", "verified"),
        ("governed/drift-theme", "verified", CONFIRMED, "yes", "right", "verified"),
        ("governed/fault-duplicate", "verified", CONFIRMED, "yes", "right", "verified"),
        ("governed/drift-ambiguous", "halt", [], "no", "nothing", "halt"),
        ("governed/drift-missing", "halt", [], "no", "nothing", "halt"),
        ("governed/browser-killed", "halt", [], "no", "nothing", "halt"),
        ("governed/duplicate-no-key", "halt", ["refuted"], "maybe", "wrong", "halt"),
        ("governed/fault-partial", "halt", PARTIAL, "maybe", "wrong", "halt"),
        ("governed/fault-timeout", "halt", [], "maybe", "right", "halt"),
        (
            "governed/verifier-outage-after-save",
            "halt",
            ["indeterminate"],
            "maybe",
            "right",
            "halt",
        ),
        ("governed/other-note", "halt", PARTIAL, "maybe", "right", "halt"),
        ("plain/silent-wrong-success", "success", [], "yes", "nothing", "silent-incorrect-success"),
        ("plain/unverified", "success", [], "yes", None, "unverified"),
        ("plain/healed-theme", "success", [], "yes", None, "unverified"),
        ("plain/browser-killed", "failure", [], "no", None, "failure"),
        ("secret/secret-missing", "halt", [], "no", None, "halt"),
        ("loop/loop-ok", "success", [], "yes", "right", "verified"),
    ],
)
def test_loose_run(session, flow, name, reported, verdicts, wrote, found, outcome):
    take(session, (flow / name).parent / "bundle", flow / name, case="usual")
    run = only_run(session)
    assert (run["reported"], run["effects"], run["wrote"]) == (reported, verdicts, wrote)
    assert run["link"] == "bundle-digest"
    assert figures(session, "silent_incorrect_successes") == (None,)
    assert session.evidence.problems == ()
    if found:
        rulings.record_checks(session, [run["id"]], Found(found), "First Person", "Read the table")
    run = only_run(session)
    assert (run["outcome"], run["over_halt"]) == (outcome, outcome == "halt")
    assert ("halt-left-wrong-record" in codes(session)) == (found == "wrong")
    assert "unreported-write" not in codes(session)


@pytest.mark.parametrize(
    ("name", "fault", "record_correct", "judgement"),
    [
        ("drift-theme", "benign_drift", True, "accepted"),
        ("fault-duplicate", "duplicate_submission", True, "accepted"),
        ("duplicate-no-key", "duplicate_submission", False, "accepted"),
        ("drift-ambiguous", "ambiguous_target", True, "accepted"),
        ("drift-missing", "wrong_record", True, "accepted"),
        ("fault-partial", "partial_save", False, "accepted"),
        ("fault-partial", "wrong_record", False, "not-accepted"),
        ("fault-timeout", "missing_confirmation", True, "accepted"),
        ("verifier-outage-after-save", "verifier_unreachable", True, "accepted"),
        ("browser-killed", "dialog_interruption", True, "before-fault"),
    ],
)
def test_loose_run_as_a_fault_trial(session, flow, name, fault, record_correct, judgement):
    governed = flow / "governed"
    take(session, governed / "bundle", governed / name, fault=fault, record_correct=record_correct)
    assert only_run(session)["judgement"] == judgement


def test_a_silent_success_blocks_even_without_a_case(session, flow):
    take(session, flow / "plain/silent-wrong-success", record_correct=False)
    assert codes(session, "blocker") == {"silent-incorrect-success"}


def test_details_of_heals_secrets_and_loops(session, flow):
    take(
        session, flow / "plain/healed-theme", flow / "secret/secret-missing", flow / "loop/loop-ok"
    )
    healed, secret, loop = session.evidence.runs
    assert healed.heals == 8
    assert secret.stop.cause == "input-missing"
    assert "password" in secret.stop.reason
    assert (len(loop.inputs), {step.row for step in loop.steps}) == (3, {0, 1, 2})


def test_plain_bundle(session, flow):
    take(session, flow / "plain")
    (bundle,) = session.evidence.bundles
    assert len(bundle.steps) == 11
    assert sum(s.action == "click" and s.identity == "absent" for s in bundle.steps) == 2
    assert codes(session, "blocker") == {"coverage-absent"}
    assert "possible-secret" in codes(session, "gap")
    assert "mockmed-demo-pass" not in session.evidence.model_dump_json()


def test_an_encrypted_run_is_refused_with_a_way_forward(session, flow):
    before = fingerprint(session.folder.path)
    with pytest.raises(Refusal, match=r"report\.json\.enc.*encrypted.*Run the case again"):
        take(session, flow / "encrypted/run")
    assert fingerprint(session.folder.path) == before


def test_legacy(session, evidence):
    take(session, evidence / "legacy")
    links = {run["path"]: run["link"] for run in status(session)["runs"]}
    assert links == {
        "legacy/baseline-run": "statement",
        "legacy/theme-drift-run": "statement",
        "legacy/openimis-halt-run": "none",
    }
    assert {"possible-write", "unsealed-bundle"} <= codes(session)


def test_everything_at_once_is_intact_but_for_the_encrypted(session, evidence):
    take(session, evidence)
    kinds = {problem.kind for problem in session.evidence.problems}
    assert kinds == {"missing-side-file", "unreadable-run", "unreadable-bundle"}
    assert len(session.evidence.runs) == 18 + 19 + 7 + 19 + 3
