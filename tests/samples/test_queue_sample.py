"""The sample whose no-go only the ledger can show."""

from datetime import date

import pytest

from workbench.actions.session import Session
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.rules.finding import Severity
from workbench.samples.queue.package import write_package
from workbench.samples.queue.simulation import Day
from workbench.samples.story import load_story


@pytest.fixture(scope="module")
def session(tmp_path_factory, copy_sample):
    path = tmp_path_factory.mktemp("sample") / "supplier-invoices"
    copy_sample("supplier-invoices", path)
    return Session.open(path, write=False)


def test_it_is_signed_off_as_a_no_go_for_its_wrong_records_alone(session):
    assessment = session.assessment
    assert session.project.synthetic
    assert assessment.computed == assessment.sign_off.recommendation == "no-go"
    blockers = [finding.code for finding in assessment.of_severity(Severity.BLOCKER)]
    assert blockers == ["silent-incorrect-success"]
    assert not assessment.of_severity(Severity.GAP)
    assert assessment.facts.history.frozen_before_results
    assert len(assessment.sprint.steps) == 9


def test_the_proposed_rules_find_what_the_queue_calls_successful(session):
    (result,) = session.evidence.reconciliations
    assert [
        (pair.expected, pair.record) for pair in (*result.rules.keys, *result.rules.fields)
    ] == [
        ("Invoice", "Reference"),
        ("Supplier", "Supplier name"),
        ("Amount", "Gross amount"),
        ("Invoice date", "Document date"),
    ]
    assert [(rule.column, rule.values) for rule in result.rules.where] == [("User", ("ROBOT_AP1",))]
    assert [each.kind for each in result.differences] == ["missing", "duplicated", "different"]
    trials = session.assessment.sprint.trial_by_id
    assert all(trials[each.runs[-1]].run.reported in CLAIMS_SUCCESS for each in result.differences)
    assert result.total_stake


def test_one_day_gives_one_content(tmp_path):
    today = date(2030, 5, 17)
    robot = load_story("supplier-invoices", today).robot
    assert Day(robot, today).ledger == Day(robot, today).ledger
    assert (
        write_package(robot, tmp_path).read_bytes() == write_package(robot, tmp_path).read_bytes()
    )
