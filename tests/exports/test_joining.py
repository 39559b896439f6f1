"""Several exports of one queue: each item counts once, and nothing adverse is lost between them."""

import itertools

import pytest
from support.exports import (
    APPLICATION,
    BUSINESS,
    as_odata,
    execution,
    item,
    job,
    send,
    without,
    write_export,
)
from support.status import codes, figures, take

from workbench.actions.importing.import_plan import import_paths
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

RULINGS = {"adverse-trial-replaced", "adverse-trial-mapped-away", "rulings-improved-result"}
WEEK = [item(n) for n in range(1, 9)]
WEEK[1] = item(2, "Failed", APPLICATION)
WEEK[4] = item(5, "Failed", BUSINESS)
THREE_ATTEMPTS = [
    item(1, "Retried", APPLICATION),
    item(2, "Retried", APPLICATION, "INV-1", retry=1, of=1),
    item(3, reference="INV-1", retry=2, of=2),
]
# The preset of the first release, which made a case of each reference.
BY_REFERENCE = Mapping(
    kind="trials",
    columns={
        "case_id": "Reference",
        "outcome": "Status",
        "reference": "",
        "halt_reason": "Exception",
        "started_at": "Started (absolute)",
        "latency_s": "Transaction Execution Time",
    },
    overrides=[{"when": {"Exception": BUSINESS}, "then": {"outcome": "halt"}}],
)


def _cases(session):
    return {case.id: len(case.trials) for case in session.assessment.sprint.cases}


@pytest.mark.parametrize("name", ["export.csv", "other.csv"])
@pytest.mark.parametrize("hidden", [(), ("Id",), ("Id", "Reference")])
def test_overlapping_days_join_one_case_and_withdraw_nothing(session, name, hidden):
    send(session, WEEK[:6])
    plan = send(session, without(WEEK[2:], *hidden), name)
    assert _cases(session) == {"UiPath queue": 8}
    assert figures(session, "failures", "halts", "copied_runs", "replaced_runs") == (1, 1, 4, 0)
    assert [run.trial for run in session.evidence.runs] == list("12345678")
    assert "Counted once, being in the project already: 4 rows." in plan.warnings[0]
    assert not codes(session) & RULINGS


def test_the_same_items_in_another_form_add_nothing(session):
    send(session, WEEK)
    for content, name in (
        (WEEK, "again.csv"),
        (WEEK[::-1], "sorted.csv"),
        (WEEK[:3], "export.csv"),
        ({"value": list(map(as_odata, WEEK))}, "api.json"),
    ):
        assert not send(session, content, name).adds_evidence
    assert not send(session, WEEK, "further.csv", replaces="none").adds_evidence


def test_an_export_that_names_the_queue_joins_one_that_does_not(session):
    def named(rows, queue, name):
        return [as_odata(r, QueueDefinitionId=queue, QueueDefinition={"Name": name}) for r in rows]

    send(session, WEEK[:2])
    send(session, named(WEEK[2:5], 7, "Invoices"), "api.json")
    send(session, named(WEEK[5:], 8, "Refunds"), "refunds.json")
    assert _cases(session) == {"UiPath queue": 5, "Refunds": 3}


def test_two_workflows_with_no_names_and_the_same_ids_stay_apart(session):
    send(session, [execution(1), execution(2)], "one.json")
    other = [execution(n + 30, "error", id=str(n), workflowId="wf2") for n in (1, 2)]
    send(session, other, "two.json")
    assert _cases(session) == {"n8n workflow": 2, "n8n workflow wf2": 2}


def test_another_installation_may_use_the_same_ids(session):
    send(session, [item(1, "Failed", APPLICATION)])
    send(session, [item(6, Id=1)], "other.csv")
    assert figures(session, "trials", "failures") == (2, 1)


def test_one_export_finishes_what_two_left_unfinished_and_is_no_ruling(session):
    send(session, [item(1), item(2, "In Progress")], "monday.csv")
    send(session, [item(3, "Retried", APPLICATION), item(4, "New", "", "INV-3", 1, 3)], "tue.csv")
    assert figures(session, "trials", "unfinished_runs") == (1, 2)
    later = [item(2, "Failed", BUSINESS), item(4, reference="INV-3", retry=1, of=3), item(5)]
    plan = send(session, later, "week.csv")
    assert plan.taken() == ["week.csv: UiPath queue items, 3 rows, as T-0003: 1 added, 2 updated"]
    assert figures(session, "trials", "halts", "retried_runs", "unfinished_runs") == (4, 1, 1, 0)
    assert not codes(session) & {*RULINGS, "unfinished-run"}
    assert not send(session, [item(1), item(2, "In Progress")], "stale.csv").adds_evidence


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_attempts_in_separate_exports_are_one_trial_in_any_order(session, order):
    for place in order:
        send(session, [THREE_ATTEMPTS[place]], f"day-{place}.csv")
    assert figures(session, "trials", "failures", "retried_runs", "unfinished_runs") == (1, 0, 2, 0)
    assert not codes(session) & RULINGS
    assert not send(session, THREE_ATTEMPTS, "whole.csv").adds_evidence


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_attempt_numbers_join_two_pages(session, order):
    pages = [
        {"id": "a", "keyValue": "INV-1", "state": "Exceptioned", "attemptNumber": 1},
        {"id": "a", "keyValue": "INV-1", "state": "Completed", "attemptNumber": 2},
    ]
    for place in order:
        send(session, {"items": [pages[place]]}, f"page-{place}.json")
    assert figures(session, "trials", "failures", "retried_runs") == (1, 0, 1)


def test_a_retry_of_a_failure_that_had_counted_is_a_condition(session):
    send(session, [execution(1, "error")], "monday.json")
    send(session, [execution(2, of=1)], "tuesday.json")
    assert figures(session, "trials", "failures", "retried_runs") == (1, 0, 1)
    assert "adverse-trial-replaced" in codes(session, "condition")


def test_the_same_two_files_in_one_folder_are_no_ruling(session, tmp_path):
    write_export(tmp_path / "sent/1.json", [execution(1, "error")])
    write_export(tmp_path / "sent/2.json", [execution(2, of=1)])
    take(session, tmp_path / "sent")
    assert figures(session, "trials", "failures", "retried_runs") == (1, 0, 1)
    assert not codes(session) & RULINGS


def test_an_edited_export_cannot_hide_a_failure(session):
    send(session, WEEK)
    assert not send(session, [WEEK[0], item(2, "In Progress")]).adds_evidence
    send(session, [WEEK[0], item(2)])
    assert figures(session, "trials", "failures") == (8, 0)
    assert "adverse-trial-replaced" in codes(session, "condition")


def test_checks_that_were_typed_into_the_export_stay(session):
    send(session, WEEK[2:4])
    send(session, [WEEK[2] | {"record_correct": "yes"}, WEEK[3] | {"record_correct": "no"}])
    assert not send(session, WEEK[2:4], "plain.csv").adds_evidence
    send(session, [row | {"record_correct": "yes"} for row in WEEK[2:4]], "better.csv")
    assert figures(session, "trials", "verified", "silent_incorrect_successes") == (2, 1, 1)


def test_a_time_zone_moves_the_same_trials(session):
    send(session, WEEK)
    send(session, WEEK, time_zone="Europe/Berlin")
    assert {run.started_at.hour for run in session.evidence.runs} == {8}
    assert figures(session, "trials", "copied_runs") == (8, 0)


def _page(rows, total):
    return {"@odata.count": total, "value": list(map(as_odata, rows))}


def test_pages_close_the_gap_also_where_they_add_no_trial(session):
    pages = [THREE_ATTEMPTS[2:], THREE_ATTEMPTS[:2], [item(4, "New")]]
    for number, rows in enumerate(pages):
        assert ("partial-export" in codes(session)) == (number > 0)
        send(session, _page(rows, 4), f"page-{number}.json")
    assert "partial-export" not in codes(session)
    assert figures(session, "trials", "retried_runs") == (1, 2)


def test_a_page_twice_leaves_the_gap_and_a_whole_export_closes_it(session):
    send(session, _page(WEEK[:4], 8), "page.json")
    send(session, _page(WEEK[3::-1], 8), "page-again.json")
    assert "partial-export" in codes(session, "gap")
    send(session, WEEK)
    assert "partial-export" not in codes(session)


def test_choosing_a_second_process_keeps_the_first_and_the_account(session):
    jobs = [job(1, "Post", "Faulted"), job(2, "Fetch"), job(3, "Fetch"), job(4, "Mail")]
    send(session, jobs, "jobs.json", system="Post")
    send(session, jobs, "jobs.json", system="Fetch")
    assert _cases(session) == {"Post": 1, "Fetch": 2}
    assert figures(session, "failures", "left_out_runs", "copied_runs") == (1, 1, 0)


@pytest.mark.parametrize("first", [0, 5])
def test_a_queue_with_a_case_for_each_reference_is_not_counted_again(session, tmp_path, first):
    # The tool's own duration may be cut off where the times give a fraction.
    week = [row | {"Transaction Execution Time": 19 + row["Id"] % 7} for row in WEEK]
    import_paths(session, [write_export(tmp_path / "old.csv", week[:6])], mapping=BY_REFERENCE)
    plan = send(session, week[first:])
    assert figures(session, "trials", "cases", "failures", "halts") == (8, 7, 1, 1)
    assert "--replaces T-0001" in plan.warnings[-1]


def test_such_a_queue_becomes_one_case_with_replaces(session, tmp_path):
    week = [*WEEK, item(9, "Abandoned")]
    import_paths(session, [write_export(tmp_path / "old.csv", week)], mapping=BY_REFERENCE)
    send(session, week, replaces="T-0001")
    assert _cases(session) == {"UiPath queue": 9}
    assert [run.trial for run in session.evidence.runs] == list("123456789")
    assert "adverse-trial-replaced" in codes(session, "condition")


def test_replaces_withdraws_what_it_lacks_and_a_later_export_brings_that_back(session):
    send(session, [*WEEK[:4], item(5, "In Progress")])
    send(session, WEEK[4:], "later.csv")
    assert not send(session, WEEK[:5], "same.csv", replaces="T-0001").adds_evidence
    send(session, [WEEK[0], *WEEK[2:4]], "fewer.csv", replaces="T-0001")
    assert figures(session, "trials", "failures", "halts", "replaced_runs") == (7, 0, 1, 1)
    assert "adverse-trial-replaced" in codes(session, "condition")
    send(session, WEEK, "whole.csv")
    assert figures(session, "trials", "failures", "replaced_runs") == (8, 1, 0)


def test_jobs_with_no_ids_that_a_schedule_could_explain_are_asked_about(session):
    def hourly(*hours):
        times = [(f"2026-03-02 {hour}:00:00", f"2026-03-02 {hour}:00:30") for hour in hours]
        usual = {"Process": "Post", "State": "Successful"}
        return [usual | {"Started (absolute)": a, "Ended (absolute)": b} for a, b in times]

    send(session, hourly(10, 11, 12))
    with pytest.raises(NeedsAnswer, match="may be executions that T-0001"):
        send(session, hourly(13, 14, 15), "afternoon.csv")
    send(session, hourly(13, 14, 15), "afternoon.csv", replaces="none")
    assert _cases(session) == {"Post": 6}
    assert not send(session, hourly(13, 14, 15), "afternoon.csv").adds_evidence


def test_a_case_and_a_fault_are_given_to_the_new_items_alone(session, tmp_path):
    send(session, WEEK[:4])
    path = write_export(tmp_path / "seeded.csv", WEEK[:5])
    plan = take(session, path, case="blocked", fault="wrong_record")
    cases = session.assessment.sprint.cases
    assert [(c.id, len(c.trials), c.fault and c.fault.id) for c in cases] == [
        ("UiPath queue", 4, None),
        ("blocked", 1, "wrong_record"),
    ]
    assert "not used" not in " ".join(plan.warnings)
    send(session, WEEK)
    assert _cases(session) == {"UiPath queue": 7, "blocked": 1}
    assert not codes(session) & {"adverse-trial-replaced", "adverse-trial-mapped-away"}
