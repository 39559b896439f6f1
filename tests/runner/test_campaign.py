"""Campaigns against a real application, whose system of record is a SQLite file."""

from support.ledger_app import LOSSY, MENDED, plan_ledger, run_campaign
from support.status import codes, figures, status


def test_the_mended_build_reaches_go(session, tmp_path):
    plan_ledger(session, tmp_path / "ledger", MENDED)
    work = run_campaign(session)
    assert work.problems == []
    assert codes(session, "blocker", "gap", "condition") == set()
    assert status(session)["recommendation"] == "go"
    assert figures(session, "trials", "verified", "halts") == (30, 12, 18)


def test_a_build_that_reports_success_without_saving_is_a_no_go(session, tmp_path):
    plan_ledger(session, tmp_path / "ledger", LOSSY, faults=())
    run_campaign(session)
    assert status(session)["recommendation"] == "no-go"
    assert figures(session, "verified", "silent_incorrect_successes") == (6, 3)
