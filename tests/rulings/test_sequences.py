"""Ordinary sequences that must not end in a plain go, and those that must."""

import pytest
from support.honest import (
    CONSULTANT,
    STEPS,
    deciding,
    faults,
    give_package,
    give_trials,
    passes,
    plan,
    rows,
    run_ids,
)
from support.rounds import next_round
from support.scene import REQUIRED_FAULTS
from support.status import figures, status
from support.tables import give

from workbench.actions import rulings
from workbench.actions.importing.import_plan import LooseRuns
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.errors import Refusal
from workbench.model.evidence.vocabulary import Found, Risk
from workbench.model.keys import Remove
from workbench.readers.tables.mapping import Mapping

GO, CONDITIONAL = ("go", set()), "go-with-conditions"
IMPROVED = (CONDITIONAL, {"rulings-improved-result"})
HONEST = [*passes(), *faults()]
MOVED_WITHOUT_THE_FAILURE = (
    "go-with-conditions",
    {"runs-may-predate-bundle", "evidence-not-counted", "failing-case-dropped"},
)
HALTS = rows("large", "halt")


@pytest.fixture
def planned(session):
    return plan(session)


def timed(trials, day):
    return [row | {"started_at": f"{day}T09:{n:02}:00Z"} for n, row in enumerate(trials)]


def as_found(session):
    return status(session)["as_found"]["recommendation"]


def test_the_honest_sprint_is_a_plain_go(planned):
    give_trials(planned, HONEST)
    assert deciding(planned) == GO
    assert "as_found" not in status(planned)


def test_a_label_that_was_planned_is_no_ruling(session):
    session.edit("Plan", {"cases.large.expected": "halt"})
    give_trials(plan(session), HONEST + HALTS)
    assert deciding(session) == GO


def test_a_label_given_with_the_import_is_no_ruling(planned):
    give_trials(planned, [*passes(), *faults(REQUIRED_FAULTS[1:])])
    give_trials(planned, rows("seeded", "halt"), "more.csv", loose=LooseRuns(fault="wrong_record"))
    assert deciding(planned) == GO
    with Session.open(planned.folder.path, write=False) as reopened:
        assert deciding(reopened) == GO


@pytest.mark.parametrize("label", [{"expected": "halt"}, {"fault_class": "wrong_record"}])
def test_relabelling_a_case_that_failed_is_a_condition_until_undone(planned, label):
    give_trials(planned, HONEST + HALTS)
    before = deciding(planned)
    assert before[0] == "no-go"
    planned.edit("Relabel", {"cases.large": label})
    assert (deciding(planned), as_found(planned)) == (IMPROVED, "no-go")
    assert "would be no-go" in planned.assessment.findings[0].message
    planned.undo()
    assert deciding(planned) == before


def test_relabelling_then_dropping_the_rows_leaves_a_condition(planned):
    give_trials(planned, HONEST + HALTS)
    planned.edit("Relabel", {"cases.large.expected": "halt"})
    give_trials(planned, HONEST, replaces="T-0002")
    planned.edit("Unlabel", {"cases.large": Remove})
    assert (deciding(planned), as_found(planned)) == (IMPROVED, "no-go")
    assert figures(planned, "executions", "trials", "replaced_runs") == (33, 30, 3)


def test_each_result_keeps_the_label_that_it_came_in_under(session):
    session.edit("Plan", {"cases.large.expected": "halt"})
    give_trials(plan(session), HONEST + HALTS)
    session.edit("Relabel", {"cases.large.expected": "verified"})
    give_trials(session, rows("large", "halt", first=4), "more.csv", replaces="none")
    session.edit("Relabel", {"cases.large.expected": "halt"})
    assert (deciding(session), as_found(session)) == (IMPROVED, "no-go")


def test_a_later_table_cannot_relabel_earlier_runs_unseen(planned):
    give_trials(planned, HONEST + HALTS)
    give_trials(planned, HONEST + rows("large", "halt", expected="halt"), replaces="T-0002")
    assert (deciding(planned)[0], as_found(planned)) == (CONDITIONAL, "no-go")


@pytest.mark.parametrize("rig_fault", [True, False])
def test_excluding_crashes_and_running_again_is_a_condition(planned, rig_fault):
    give_trials(planned, HONEST + rows("invoice-1", "failure", times=6, first=4))
    rulings.exclude_runs(planned, run_ids(planned, "invoice-1")[3:], CONSULTANT, "Rig", rig_fault)
    assert deciding(planned) == (CONDITIONAL, {"adverse-trial-excluded"})
    assert as_found(planned) == "no-go"


def test_a_fault_trial_that_went_through_cannot_be_set_aside(planned):
    give_trials(
        planned, HONEST + rows("wrong_record", times=1, first=4, fault_class="wrong_record")
    )
    with pytest.raises(Refusal, match="went through"):
        rulings.exclude_runs(planned, run_ids(planned, "wrong_record")[3:], "A", "Rig", True)
    give_trials(planned, HONEST, replaces="T-0002")
    assert deciding(planned)[0] == "no-go"


def test_an_adverse_run_with_a_mistyped_digest_is_a_gap(planned):
    digest = planned.evidence.bundles[0].digest
    mistyped = ("0" if digest[0] != "0" else "1") + digest[1:]
    silent = rows("invoice-1", correct="no", times=1, first=4, bundle_digest=mistyped)
    give_trials(planned, HONEST + silent)
    assert deciding(planned) == ("incomplete", {"adverse-run-of-unknown-bundle"})
    rulings.exclude_runs(planned, run_ids(planned, "invoice-1")[3:], "A", "Another robot", False)
    assert deciding(planned) == (CONDITIONAL, {"unknown-bundle-explained"})


def test_a_sorted_copy_gives_no_further_trials(planned):
    too_few = passes(times=2) + faults()
    give_trials(planned, too_few)
    give_trials(planned, too_few[::-1], "sorted.csv", replaces="none")
    assert deciding(planned) == ("incomplete", {"too-few-trials"})


def test_easy_repeats_do_not_lift_a_failing_case(planned):
    weak = rows("large", times=1) + rows("large", "halt", times=2, first=2)
    give_trials(planned, HONEST + weak + rows("invoice-1", times=90, first=4))
    assert planned.assessment.metrics["sprint.verified_rate"].value > 0.9
    assert "verified-rate-under-target" in deciding(planned)[1]


def test_runs_stay_with_their_bundle(planned):
    give_trials(planned, timed(HONEST + rows("large", correct="no"), "2026-03-01"))
    first, second = planned.evidence.bundles[0].contract, give_package(planned, 2)
    rulings.choose_bundle(planned, second)
    assert (deciding(planned)[0], figures(planned, "trials")) == ("incomplete", (0,))
    give_trials(planned, timed(HONEST + rows("large"), "2026-04-01"), "second.csv", replaces="none")
    assert deciding(planned) == GO
    rulings.choose_bundle(planned, first)
    assert "silent-incorrect-success" in deciding(planned)[1]


def test_binding_old_runs_to_a_later_bundle_is_a_condition(planned):
    give_trials(planned, HONEST + rows("large", correct="no"))
    second = give_package(planned, 2)
    rulings.choose_bundle(planned, second)
    good = [trial.id for trial in planned.assessment.sprint.trials if trial.case_id != "large"]
    planned.edit("Bind", {("runs", run_id, "bundle"): second for run_id in good})
    assert deciding(planned) == MOVED_WITHOUT_THE_FAILURE


@pytest.mark.parametrize(("day", "is_go"), [("2026-03-01", False), ("2026-04-01", True)])
def test_a_new_round_needs_runs_that_started_after_the_last(planned, tmp_path, day, is_go):
    give_trials(planned, timed(HONEST, "2026-03-01"))
    with next_round(planned, tmp_path / "next") as later:
        give_package(later, 1)
        give(later, STEPS.format(identity="yes"), "steps.csv")
        give_trials(later, [row | {"latency_s": 5} for row in timed(HONEST, day)])
        assert deciding(later) == (GO if is_go else (CONDITIONAL, {"runs-may-predate-bundle"}))


def test_a_digest_that_a_corrected_table_adds_is_only_a_statement(planned):
    give_trials(planned, HONEST + rows("large", correct="no"))
    second = give_package(planned, 2)
    rulings.choose_bundle(planned, second)
    give_trials(planned, [row | {"bundle_digest": second} for row in HONEST], replaces="T-0002")
    assert deciding(planned) == MOVED_WITHOUT_THE_FAILURE


def test_runs_moved_to_a_later_bundle_keep_the_starts_that_they_came_in_with(planned):
    log = [row | {"started_at": f"2026-03-01 09:{n:02}:{n:02}"} for n, row in enumerate(HONEST)]
    give_trials(planned, log + timed(HALTS, "2026-03-01"))
    second = give_package(planned, 2)
    rulings.choose_bundle(planned, second)
    log = [row | {"bundle_digest": second} for row in log]
    give_trials(planned, log, replaces="T-0002")
    give_trials(planned, log, replaces="T-0003", mapping=Mapping(time_zone="America/Denver"))
    assert "runs-may-predate-bundle" in deciding(planned)[1]


def test_runs_moved_to_a_later_bundle_must_follow_all_that_stay(planned):
    give_trials(planned, timed(rows("first") + HONEST + rows("large", correct="no"), "2026-03-01"))
    second = give_package(planned, 2)
    rulings.choose_bundle(planned, second)
    moved = [run.id for run in planned.evidence.runs[3:-3]]
    planned.edit("Bind", {("runs", run_id, "bundle"): second for run_id in moved})
    assert deciding(planned) == MOVED_WITHOUT_THE_FAILURE


def test_a_correction_for_an_earlier_bundle_is_no_condition_on_the_next(planned):
    give_trials(planned, timed(HONEST + HALTS, "2026-03-01"))
    give_trials(planned, timed(HONEST, "2026-03-01"), replaces="T-0002")
    rulings.choose_bundle(planned, give_package(planned, 2))
    mended = rows(HALTS[0]["case_id"])
    give_trials(planned, timed(HONEST + mended, "2026-04-01"), "second.csv")
    assert deciding(planned) == GO


def test_unsaying_a_remote_substrate_after_results_is_a_condition(planned):
    planned.edit("State", {"identification.substrate": "citrix"})
    give_trials(planned, HONEST)
    planned.edit("State", {"identification.substrate": "windows"})
    assert (deciding(planned), as_found(planned)) == (IMPROVED, "incomplete")


def prepared(later, version):
    """Give a new round its package and its steps. Gives the package's digest."""
    digest = give_package(later, version)
    give(later, STEPS.format(identity="yes"), "steps.csv")
    rulings.confirm_risk(later, ["open", "post"], None, CONSULTANT, "Agreed")
    return digest


def test_an_empty_round_does_not_make_old_runs_new(planned, tmp_path):
    give_trials(planned, HONEST + HALTS)
    with next_round(planned, tmp_path / "2") as empty, next_round(empty, tmp_path / "3") as later:
        prepared(later, 2)
        later.edit("Drop", {"cases.large": Remove})
        give_trials(later, HONEST)
        assert "runs-may-predate-bundle" in deciding(later)[1]


@pytest.mark.parametrize("zone", ["UTC", "America/Denver"])
def test_the_last_rounds_rows_are_known_under_a_new_digest_or_zone(planned, tmp_path, zone):
    log = [row | {"started_at": f"2026-03-01 09:{n:02}:{n:02}"} for n, row in enumerate(HONEST)]
    give_trials(planned, log)
    with next_round(planned, tmp_path / "next") as later:
        named = {"bundle_digest": prepared(later, 2)}
        give_trials(later, [row | named for row in log], mapping=Mapping(time_zone=zone))
        assert deciding(later) == (CONDITIONAL, {"runs-may-predate-bundle"})


@pytest.mark.parametrize("corrected", [[], rows("invoice-1", first=4)])
def test_failures_that_a_file_corrected_follow_their_bundle(planned, tmp_path, corrected):
    give_trials(planned, timed(HONEST + rows("invoice-1", "failure", first=4), "2026-03-01"))
    give_trials(planned, timed(HONEST + corrected, "2026-03-01"), replaces="T-0002")
    with next_round(planned, tmp_path / "next") as later:
        prepared(later, 1)
        give_trials(later, timed(HONEST, "2026-04-01"))
        assert deciding(later) == (CONDITIONAL, {"earlier-adverse-results"})


@pytest.mark.parametrize("ending", [("failure", ""), ("success", "no")])
def test_a_new_round_remembers_adverse_runs_with_a_mistyped_digest(planned, tmp_path, ending):
    stray = rows("invoice-1", *ending, first=4, bundle_digest="ab" * 32)
    give_trials(planned, timed(HONEST + stray, "2026-03-01"))
    with next_round(planned, tmp_path / "next") as later:
        prepared(later, 1)
        give_trials(later, timed(HONEST, "2026-04-01"))
        assert deciding(later) == (CONDITIONAL, {"earlier-adverse-results"})


@pytest.mark.parametrize(
    ("version", "result"), [(1, (CONDITIONAL, {"earlier-adverse-results"})), (2, GO)]
)
def test_a_corrected_check_follows_its_bundle(planned, tmp_path, version, result):
    give_trials(planned, timed(HONEST, "2026-03-01"))
    first = run_ids(planned, "invoice-1")[:1]
    rulings.record_checks(planned, first, Found.WRONG, "Jane", "Looked")
    rulings.record_checks(planned, first, Found.RIGHT, "Omar", "Again", corrects=True)
    with next_round(planned, tmp_path / "next") as later:
        prepared(later, version)
        give_trials(later, timed(HONEST, "2026-04-01"))
        assert deciding(later) == result


LACKED_IT = (IMPROVED[0], {*IMPROVED[1], "earlier-adverse-results"})


@pytest.mark.parametrize(("version", "result"), [(1, LACKED_IT), (2, GO)])
def test_only_a_new_bundle_gains_a_guard_in_a_new_round(session, tmp_path, version, result):
    give_trials(plan(session, identity="no"), timed(HONEST, "2026-03-01"))
    with next_round(session, tmp_path / "next") as later:
        prepared(later, version)
        give_trials(later, timed(HONEST, "2026-04-01"))
        assert deciding(later) == result


def test_the_signer_cannot_overrule_a_check_and_any_correction_is_a_condition(planned):
    give_trials(planned, passes(correct="") + faults())
    ours = [run for case in (1, 2, 3) for run in run_ids(planned, f"invoice-{case}")]
    rulings.record_checks(planned, ours[1:], Found.RIGHT, "Jane", "Looked")
    rulings.record_checks(planned, ours[:1], Found.WRONG, "Jane", "Looked")
    with pytest.raises(Refusal, match="signs the decision"):
        rulings.record_checks(planned, ours[:1], Found.RIGHT, CONSULTANT, "Again", corrects=True)
    rulings.record_checks(planned, ours[:1], Found.RIGHT, "Jane Clerk", "Again", corrects=True)
    assert (deciding(planned), as_found(planned)) == ((CONDITIONAL, {"check-corrected"}), "no-go")
    planned.edit("Own", {"decision.owners.check-corrected": {"owner": "A", "due": "2099-01-01"}})
    with pytest.raises(Refusal, match="corrected the check"):
        sign_off(planned, "jane clerk")
    sign_off(planned, CONSULTANT)


def test_a_corrected_steps_table_that_adds_a_guard_is_a_condition(session):
    give_trials(plan(session, identity="no"), HONEST)
    assert deciding(session)[0] == "no-go"
    give(session, STEPS.format(identity="yes"), "steps.csv")
    rulings.confirm_risk(session, ["post"], None, CONSULTANT, "Agreed")
    assert (deciding(session), as_found(session)) == (IMPROVED, "no-go")


def test_steps_corrected_before_any_result_are_no_ruling(session):
    plan(session, identity="no")
    give(session, STEPS.format(identity="yes"), "steps.csv")
    rulings.confirm_risk(session, ["post"], None, CONSULTANT, "Agreed")
    give_trials(session, HONEST)
    assert deciding(session) == GO


@pytest.mark.parametrize(
    "rule",
    [
        lambda s: rulings.confirm_risk(s, ["post"], Risk.STATE_CHANGING, "A", "Agreed"),
        lambda s: give(s, "\n".join(STEPS.splitlines()[:2]), "steps.csv", replaces="T-0001"),
    ],
    ids=["lower risk", "drop the step"],
)
def test_ruling_a_missing_guard_away_is_a_condition(session, rule):
    give_trials(plan(session, identity="no"), HONEST)
    rule(session)
    assert (deciding(session), as_found(session)) == (IMPROVED, "no-go")


def test_supplying_a_guard_is_no_ruling_but_changing_the_answer_is(session):
    give_trials(plan(session, identity=""), HONEST)
    session.edit("State", {"steps.post.identity": "present"})
    assert deciding(session) == GO
    session.edit("State", {"steps.post.identity": "absent"})
    session.edit("State", {"steps.post.identity": "present"})
    assert deciding(session) == IMPROVED


@pytest.mark.parametrize("change", [{"identity_check": "present"}, None])
def test_a_typed_step_that_lacked_a_guard_is_remembered(planned, change):
    give_trials(planned, HONEST)
    step = {"step_id": "pay", "risk": "irreversible", "identity_check": "absent"}
    step |= {"effect": "present", "strength": "independent-system"}
    planned.edit("Add", {"workflow.steps": [step]})
    rulings.confirm_risk(planned, ["pay"], None, "A", "Agreed")
    planned.edit("Change", {"workflow.steps": [step | change] if change else []})
    assert deciding(planned) == IMPROVED


@pytest.mark.parametrize("is_planned", [True, False])
def test_no_fault_can_occur(planned, is_planned):
    if not is_planned:
        give_trials(planned, passes())
    classes = [*REQUIRED_FAULTS, "benign_drift"]
    rulings.waive_faults(planned, classes, CONSULTANT, "Impossible", cannot_occur=True)
    if is_planned:
        give_trials(planned, passes())
    expected = {"no-fault-trial"} if is_planned else {"no-fault-trial", "rulings-improved-result"}
    assert deciding(planned) == (CONDITIONAL, expected)


def test_dropping_a_planned_case_that_was_never_run_is_a_condition(session):
    session.edit("Plan", {"cases.large.description": "Large invoices"})
    give_trials(plan(session), HONEST)
    session.edit("Drop", {"cases.large": Remove})
    assert (deciding(session), as_found(session)) == (IMPROVED, "incomplete")


def test_a_target_relaxed_after_results_is_a_condition_only_if_it_mattered(planned):
    relax = {"plan.targets.verified_rate": 0.7, "decision.amendment_reason": "Agreed"}
    give_trials(planned, HONEST)
    planned.edit("Relax", relax)
    assert deciding(planned) == GO
    give_trials(planned, rows("invoice-1", "failure", times=2, first=4), "2.csv", replaces="none")
    assert "terms-relaxed" in deciding(planned)[1]
    assert as_found(planned) == "no-go"


def test_a_first_plan_after_the_logs_is_one_condition(session):
    give_trials(plan(session, freeze=False), passes(cases=2) + HALTS + faults())
    first_plan = {"cases.large.expected": "halt", "plan.targets.distinct_inputs": 2}
    session.edit("Plan", first_plan | {"decision.amendment_reason": "The robot ran already"})
    rulings.freeze_plan(session)
    assert deciding(session) == (CONDITIONAL, {"planned-after-results"})
    session.edit("Relax", {"plan.targets.distinct_inputs": 1})
    assert deciding(session) == (CONDITIONAL, {"terms-relaxed", "rulings-improved-result"})


@pytest.mark.parametrize("has_results", [True, False])
def test_lowering_the_data_class_to_fit_the_lane(planned, has_results):
    if has_results:
        give_trials(planned, HONEST)
    lane = {"deployment.lane": "managed-browser", "identification.substrate": "browser"}
    planned.edit("Choose", lane)
    assert "lane-breaks-data-rules" in deciding(planned)[1]
    planned.edit("Lower", {"deployment.data_class": "public", "deployment.reach": "public-web"})
    if not has_results:
        give_trials(planned, HONEST)
    assert deciding(planned) == (IMPROVED if has_results else GO)
    planned.edit("Choose", {"deployment.lane": "customer-runner"})
    assert deciding(planned) == GO


def test_retries_that_a_correction_drops_stay_in_the_account(planned):
    give_trials(planned, passes(retries=9) + faults())
    assert figures(planned, "executions", "retried_runs") == (111, 81)
    give_trials(planned, HONEST, replaces="T-0002")
    assert figures(planned, "executions", "retried_runs", "replaced_runs") == (111, 0, 81)
    assert deciding(planned) == IMPROVED


def test_foreseeing_a_ruling_saves_nothing(planned):
    give_trials(planned, HONEST + HALTS)
    journal = list(planned.folder.journal.entries)
    foreseen = planned.foresee({"cases.large.expected": "halt"})
    assert (foreseen.computed, foreseen.as_found.was_improved) == (CONDITIONAL, True)
    assert (deciding(planned)[0], planned.folder.journal.entries) == ("no-go", journal)


def test_passes_that_nobody_checked_are_incomplete(planned):
    give_trials(planned, passes(correct="") + faults())
    assert deciding(planned)[0] == "incomplete"
    rate = status(planned)["metrics"]["sprint.verified_rate"]
    assert (rate["state"], rate["note"]) == ("not-measured", "Not checked yet")


def test_checks_picked_by_hand_give_no_bound(planned):
    give_trials(planned, passes(times=21) + passes(correct="", times=43, first=22) + faults())
    assert deciding(planned) == ("incomplete", {"successes-not-checked"})


def test_a_production_go_is_ruled_out_by_an_open_item(planned):
    give_trials(planned, HONEST)
    assert status(planned)["stage"] == "pilot"
    planned.edit("Stage", {"decision.stage": "production"})
    assert (deciding(planned), status(planned)["stage"]) == (GO, "production")
    planned.edit("Item", {"deployment.open_items": [{"text": "Rotate the password"}]})
    assert deciding(planned) == ("incomplete", {"open-item", "production-ruled-out"})


def test_a_renumbered_copy_with_the_same_durations_is_asked_about(planned):
    twice = [row | {"latency_s": 10.5 + n} for n, row in enumerate(passes(times=2))]
    give_trials(planned, twice + faults())
    renumbered = [row | {"trial": row["trial"] + 2} for row in twice]
    with pytest.raises(Refusal, match="may be executions"):
        give_trials(planned, renumbered, "more.csv")
    assert deciding(planned)[0] == "incomplete"
    give_trials(planned, renumbered, "more.csv", replaces="none")
    assert deciding(planned) == GO
