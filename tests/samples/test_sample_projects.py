"""Each sample, made once and opened again from its folder."""

import io
from datetime import timedelta

import pytest
from PIL import Image

from workbench.actions.session import Session
from workbench.base import clock
from workbench.decision.conditions import conditions_of
from workbench.model.evidence.vocabulary import Strength, Substrate
from workbench.model.project.deployment import DataClass, Lane
from workbench.rules.finding import Severity
from workbench.rules.sprint.economics import inputs_of
from workbench.rules.sprint.identification import REMOTE_ONLY
from workbench.rules.trials.fault_matrix import FaultStatus
from workbench.rules.trials.trial import Outcome, RunStatus

RECOMMENDED = {
    "invoice-posting": "go",
    "claims-citrix": "go-with-conditions",
    "refund-desk": "no-go",
}
each_sample = pytest.mark.parametrize("name", RECOMMENDED)


@pytest.fixture(scope="module")
def sample(tmp_path_factory, copy_sample):
    root = tmp_path_factory.mktemp("samples")

    def opened(name):
        if not (root / name).exists():
            copy_sample(name, root / name)
        return Session.open(root / name, write=False)

    return opened


def codes(assessment, severity):
    return {finding.code for finding in assessment.of_severity(severity)}


@each_sample
def test_it_is_signed_off_on_what_its_evidence_gives(sample, name):
    assessment = sample(name).assessment
    assert assessment.computed == RECOMMENDED[name]
    assert assessment.sign_off.recommendation == RECOMMENDED[name]
    assert assessment.sign_off.name == "Sample consultant"
    assert not codes(assessment, Severity.GAP)
    assert assessment.facts.history.frozen_before_results
    assert not assessment.sprint.amendments


@each_sample
def test_its_evidence_is_whole_signed_and_independently_checked(sample, name):
    session = sample(name)
    (bundle,) = session.evidence.bundles
    assert not session.evidence.problems
    assert bundle.sealed
    assert set(bundle.attested_reports) == {run.report_sha256 for run in session.evidence.runs}
    assert {trial.link for trial in session.assessment.sprint.trials} == {"signed-result"}
    assert all(trial.found for trial in session.assessment.sprint.trials)


@each_sample
def test_it_says_that_it_is_synthetic(sample, name):
    session = sample(name)
    assert session.project.synthetic
    for field in ("customer", "engine_versions"):
        assert "synthetic" in session.assessment.sprint.identified[field]


@each_sample
def test_every_field_of_the_report_is_filled(sample, name):
    session = sample(name)
    project, sprint = session.project, session.assessment.sprint
    empty = {field for field, sourced in sprint.identified.fields.items() if not sourced.value}
    assert empty == (set() if sprint.identified.is_remote else set(REMOTE_ONLY))
    assert all(step.classed.review.risk for step in sprint.steps)
    assert all(case.description and case.trials for case in sprint.cases)
    assert [p.secret for p in session.evidence.bundles[0].parameters].count(True) == 1
    inputs = [given for given in inputs_of(project.economics).values() if given.value]
    assert all(given.source and given.date <= clock.today() for given in inputs)
    assert project.workflow.exclusions and project.branding.firm
    assert project.decision.summary and project.decision.limitations
    assert project.decision.expires > clock.today() + timedelta(days=360)


@each_sample
def test_every_step_has_its_pictures(sample, name):
    session = sample(name)

    def size(sha256):
        return Image.open(io.BytesIO(session.folder.store.read(sha256))).size

    ran = [step for run in session.evidence.runs for step in run.steps]
    frames = {frame for step in ran for frame in (step.before, step.after)}
    assert {size(frame) for frame in frames} == {(960, 600)}
    assert all(step.before != step.after for step in ran if step.ok)
    targets = [step.image for step in session.evidence.bundles[0].steps]
    assert len(set(targets)) == len(targets)
    assert all(size(target)[0] < 400 for target in targets)


@each_sample
def test_a_fault_that_stops_a_step_before_its_input_shows_on_screen(sample, name):
    sprint = sample(name).assessment.sprint
    healthy = [trial for trial in sprint.tally.healthy if trial.claims_success]
    usual = {frame for t in healthy for step in t.run.steps for frame in (step.before, step.after)}
    last_steps = [trial.run.steps[-1] for row in sprint.faults for trial in row.trials]
    refused = {step.after for step in last_steps if not step.acted}
    assert len(refused) >= 5
    assert refused.isdisjoint(usual)


def test_invoice_posting_raises_nothing_and_passes_every_required_fault(sample):
    assessment = sample("invoice-posting").assessment
    assert not assessment.findings
    assert {row.status for row in assessment.sprint.faults if row.required} == {FaultStatus.PASSED}
    assert assessment.metrics["sprint.distinct_inputs"].value == 5


def test_invoice_posting_gives_the_worked_economics(sample):
    assessment = sample("invoice-posting").assessment
    assert assessment.metrics["economics.net_monthly"].value == 10_040
    assert assessment.metrics["economics.first_year"].value == 75_480
    assert round(assessment.metrics["economics.payback_months"].value, 2) == 4.48
    assert not assessment.project.economics.thresholds.dump_non_defaults()


def test_claims_citrix_has_conditions_with_owners_and_dates_to_come(sample):
    assessment = sample("claims-citrix").assessment
    assert codes(assessment, Severity.CONDITION) == {
        "over-halts-above-cap",
        "halt-left-wrong-record",
        "fault-class-waived",
        "open-item",
        "case-under-target",
        "engine-does-not-verify",
        "adverse-trial-excluded",
    }
    conditions = conditions_of(assessment)
    assert len(conditions) == len(codes(assessment, Severity.CONDITION))
    assert all(condition.owner and condition.due > clock.today() for condition in conditions)


def test_claims_citrix_is_a_remote_sprint_with_one_rig_fault(sample):
    assessment = sample("claims-citrix").assessment
    sprint, project = assessment.sprint, assessment.project
    assert sprint.identified.substrate is Substrate.CITRIX
    assert project.deployment.data_class is DataClass.REGULATED
    assert sprint.lane.lane is sprint.lane.recommended is Lane.EXTERNAL_REMOTE
    assert {step.strength for step in sprint.steps} == {None, Strength.PERSISTED_STATE}
    (excluded,) = sprint.tally.by_status[RunStatus.EXCLUDED]
    assert excluded.outcome is Outcome.FAILURE
    assert codes(assessment, Severity.NOTE) == set()
    assert sprint.economics.conservative.net_monthly >= project.economics.thresholds.net_monthly


def test_refund_desk_trusts_the_screen_while_the_ledger_has_nothing(sample):
    assessment = sample("refund-desk").assessment
    silent = [t for t in assessment.sprint.trials if t.outcome is Outcome.SILENT_INCORRECT_SUCCESS]
    # The summary on page one gives these two counts.
    assert len(silent) == 5
    assert sum(not trial.in_fault_case for trial in silent) == 2
    assert {(effect.verdict, effect.strength) for t in silent for effect in t.run.effects} == {
        ("confirmed", Strength.SCREEN_ONLY)
    }
    assert codes(assessment, Severity.BLOCKER) == {
        "silent-incorrect-success",
        "coverage-absent",
        "fault-outcome-not-accepted",
    }
