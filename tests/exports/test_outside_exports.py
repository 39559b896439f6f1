"""Exports that are not part of this repository, each with its known answer."""

import pytest
from support.status import codes, figures, take

from workbench.actions.importing.import_plan import import_paths
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

COUNTS = ("cases", "unverified", "halts", "failures", "retried_runs", "unfinished_runs")
ANSWERS = {
    "exports/uipath-mixed.csv": ((1, 2, 1, 2, 1, 1), {20, None}),
    "exports/uipath-no-reference.csv": ((1, 2, 1, 0, 0, 0), {20}),
    "exports/uipath-odata.json": ((1, 1, 1, 1, 0, 0), {20}),
    "exports/uipath-odata-one-page.json": ((1, 2, 0, 0, 0, 0), {20}),
    "exports/uipath-retried-unfinished.csv": ((1, 3, 0, 0, 2, 1), {20, None}),
    "exports/real/cli-queue-failed.json": ((1, 0, 4, 0, 0, 0), {0.127, 0.194, 0.126, 0.167}),
    "exports/power-automate-runs.json": ((1, 2, 0, 1, 0, 0), {5}),
    "exports/flowsessions.json": ((1, 2, 0, 1, 0, 0), {30}),
    "exports/aa-activity.json": ((1, 2, 0, 1, 0, 0), {30}),
    "exports/n8n-executions.json": ((1, 2, 0, 1, 1, 0), {4}),
    "exports/blue-prism-items.json": ((1, 2, 0, 0, 1, 0), {30}),
    "reconcile/queue-items.csv": ((1, 225, 10, 3, 3, 0), set(range(31, 54))),
}
PARTIAL = ("uipath-odata-one-page.json", "n8n-executions.json", "blue-prism-items.json")


@pytest.mark.parametrize("name", ANSWERS)
def test_each_gives_its_answer_with_no_options(session, shared, name):
    take(session, shared / "cases" / name)
    counts, latencies = ANSWERS[name]
    runs = session.evidence.runs
    assert figures(session, *COUNTS) == counts
    assert {run.latency_s for run in runs} == latencies
    assert sum(run.declined and bool(run.stop.reason) for run in runs) == counts[2]
    assert ("partial-export" in codes(session, "gap")) == name.endswith(PARTIAL)
    assert ("unfinished-run" in codes(session, "gap")) == bool(counts[5])
    assert not codes(session) & {"adverse-trial-mapped-away", "rulings-improved-result"}
    assert not take(session, shared / "cases" / name).adds_evidence


def test_the_jobs_of_six_processes_are_asked_about(session, shared):
    path = shared / "cases/exports/real/cli-jobs.json"
    with pytest.raises(NeedsAnswer, match="6 processes"):
        take(session, path)
    import_paths(session, [path], mapping=Mapping(system="ERN"))
    assert figures(session, "cases", "trials", "left_out_runs") == (1, 27, 12)
    import_paths(session, [path], mapping=Mapping(system="all"))
    assert figures(session, "cases", "unverified", "failures", "left_out_runs") == (6, 6, 33, 0)
