"""An execution that both the engine's report and a table show counts once."""

import json

import pytest
from support import engine
from support.honest import deciding, give_trials, rows
from support.status import figures, take

from workbench.rules.trials.same_execution import Execution, Log, pair_with_reports


def campaign_and_row(tmp_path, **changes):
    root = tmp_path / "campaign"
    engine.write_campaign(root)
    report = json.loads((root / "cases/representative/trial-01/run/report.json").read_text())
    times = {"started_at": report["started_at"], "latency_s": 4}
    return root, [rows("representative", times=1, first=3)[0] | times | changes]


@pytest.mark.parametrize("table_first", [False, True])
def test_a_row_of_an_engine_run_is_no_third_trial(session, tmp_path, table_first):
    root, row = campaign_and_row(tmp_path)
    if table_first:
        give_trials(session, row)
    take(session, root)
    if not table_first:
        give_trials(session, row)
    assert figures(session, "verified", "copied_runs", "executions") == (2, 1, 4)


def test_a_row_of_another_duration_is_a_trial(session, tmp_path):
    root, row = campaign_and_row(tmp_path, latency_s=9)
    take(session, root)
    give_trials(session, row)
    assert figures(session, "verified", "copied_runs") == (3, 0)


def test_a_wrong_record_in_the_row_still_blocks(session, tmp_path):
    root, row = campaign_and_row(tmp_path, record_correct="no")
    take(session, root)
    give_trials(session, row)
    assert "silent-incorrect-success" in deciding(session)[1]


@pytest.mark.parametrize(("expected", "copies"), [("verified", 1), ("halt", 0)])
def test_under_another_case_it_counts_only_if_it_should_have_halted(
    session, tmp_path, expected, copies
):
    root, row = campaign_and_row(tmp_path, case_id="other", expected=expected)
    take(session, root)
    give_trials(session, row)
    assert figures(session, "cases", "copied_runs") == (3 - copies, copies)


def test_a_row_in_another_zone_is_known_by_its_seconds():
    def log(shift):
        return Log([Execution("a", "success", start=shift + 61_000 * n) for n in range(1, 4)])

    assert pair_with_reports(log(3_600_000), log(0)) == {0: 0, 1: 1, 2: 2}
