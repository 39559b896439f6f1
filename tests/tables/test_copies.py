"""One execution counts once, however it was saved, pasted or imported again."""

import random
from contextlib import suppress

import pytest
from support.honest import (
    CONSULTANT,
    deciding,
    faults,
    give_package,
    give_trials,
    passes,
    plan,
    rows,
)
from support.status import codes, figures
from support.tables import give

from workbench.actions.rulings import exclude_runs
from workbench.actions.session import Session
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

HEADER = "case_id,trial,outcome,started_at\n"
LOG = f"""{HEADER}A,1,success,2026-03-02 09:01:11
A,2,success,2026-03-02 09:05:42
B,1,failure,2026-03-02 09:09:23
B,2,success,2026-03-02 09:15:54"""
COPIES = {
    "no seconds": "\n".join(line.rsplit(":", 1)[0] for line in LOG.splitlines()),
    "another zone": LOG.replace(" 09:", " 14:"),
    "no seconds, another zone": "\n".join(
        line.rsplit(":", 1)[0] for line in LOG.replace(" 09:", " 14:").splitlines()
    ),
    "renumbered": LOG.replace(",1,", ",3,").replace(",2,", ",4,"),
    "one row": HEADER + "A,7,success,2026-03-02 09:05:42",
}


@pytest.fixture
def logged(session):
    give(session, LOG)
    return session


@pytest.mark.parametrize("replaces", ["", "none"])
@pytest.mark.parametrize("name", ["trials.csv", "copy.csv"])
@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_adds_no_trial(logged, copy, name, replaces):
    give(logged, COPIES[copy], name, replaces=replaces)
    assert figures(logged, "executions", "trials", "failures") == (4, 4, 1)
    assert "adverse-trial-replaced" not in codes(logged)


@pytest.mark.parametrize(("replaces", "hour"), [("", 8), ("none", 9)])
def test_the_same_file_in_another_zone_is_at_most_a_correction(logged, replaces, hour):
    give(logged, LOG, mapping=Mapping(time_zone="Europe/Berlin"), replaces=replaces)
    assert [run.started_at.hour for run in logged.evidence.runs] == [hour] * 4


def test_the_same_file_under_another_case_adds_no_trial(session):
    text = "Order,outcome\n1,success\n2,success"
    for case in "AB":
        give(session, text, mapping=Mapping(kind="trials", constants={"case_id": case}))
    assert figures(session, "executions", "trials") == (2, 2)


def test_a_copy_that_says_something_else_cannot_be_further_rows(logged):
    with pytest.raises(NeedsAnswer, match="Is this a correction") as refused:
        give(logged, LOG.replace("failure", "success"), "b.csv", replaces="none")
    assert [choice.value for choice in refused.value.questions[0].choices] == ["T-0001"]


def test_a_copy_without_its_starts_is_known_by_its_durations(session):
    trials = [row | {"latency_s": 10.25 + n} for n, row in enumerate(rows("A"))]
    starts = [{"started_at": f"2026-03-02 09:0{n}:11"} for n in range(3)]
    give_trials(session, [row | start for row, start in zip(trials, starts, strict=True)])
    with pytest.raises(NeedsAnswer, match="are executions that T-0001"):
        give_trials(session, trials, "copy.csv", replaces="none")


def test_an_export_of_only_the_items_that_have_finished_finishes_them(session):
    give(session, LOG.replace("failure", "running"))
    give(session, HEADER + "B,1,success,2026-03-02 09:09:23", "later.csv")
    assert figures(session, "executions", "trials", "unfinished_runs") == (4, 4, 0)
    assert "adverse-trial-replaced" not in codes(session)


def test_an_attempt_that_a_second_reading_calls_a_retry_is_in_the_account_once(session):
    test = '<testcase classname="a" name="x" time="{}">{}</testcase>'
    text = f"<testsuite>{test.format(1, '<failure/>')}{test.format(2, '')}</testsuite>"
    give(session, text, "junit.xml")
    give(session, text, "junit.xml", mapping=Mapping(repeats="retries"))
    assert figures(session, "executions", "trials") == (2, 1)


def test_a_schedule_cannot_be_told_from_another_zone_and_is_asked_about(session):
    hourly = HEADER + "A,1,success,2026-03-02 {}:30"
    give(session, hourly.format("09"))
    with pytest.raises(NeedsAnswer, match="may be executions that T-0001"):
        give(session, hourly.format("10"), "later.csv")
    give(session, hourly.format("10"), "later.csv", replaces="none")
    assert figures(session, "trials") == (2,)


def test_a_withdrawn_run_comes_back_as_itself(logged):
    give(logged, "\n".join(line for line in LOG.splitlines() if "failure" not in line))
    assert figures(logged, "trials", "replaced_runs") == (3, 1)
    give(logged, HEADER + "B,1,failure,2026-03-02 09:09:23", "again.csv", replaces="none")
    assert figures(logged, "executions", "trials", "failures") == (4, 4, 1)
    with Session.open(logged.folder.path, write=False) as reopened:
        assert "adverse-trial-replaced" not in codes(reopened)


def test_an_excluded_run_stays_excluded(logged):
    exclude_runs(logged, ["R-0001"], CONSULTANT, "Rig", True)
    give(logged, COPIES["renumbered"], "copy.csv", replaces="none")
    assert figures(logged, "executions", "trials") == (4, 3)


def test_a_run_of_an_earlier_bundle_stays_with_it_and_the_import_says_so(session):
    give(plan(session), LOG)
    session.edit("Choose", {"workflow.bundle": give_package(session, 2)})
    taken = give(session, COPIES["no seconds"], "new.csv", replaces="none")
    assert figures(session, "trials", "void_runs") == (0, 4)
    assert "Listed and not counted: 4 runs" in taken.warnings[-1]


def pasted(trials, start, latency):
    lines = (f"A,{trial},success,{start},{latency}" for trial in trials)
    return "\n".join(["case_id,trial,outcome,started_at,latency_s", *lines])


@pytest.mark.parametrize("trials", ["123", "111", "   "])
def test_a_pasted_row_counts_once(session, trials):
    give(session, pasted(trials, "2026-03-02 09:01:11", 12))
    assert figures(session, "executions", "trials", "copied_runs") == (3, 1, 2)


@pytest.mark.parametrize(("answer", "trials"), [("copies", 1), ("trials", 3)])
@pytest.mark.parametrize(
    "text", [pasted("123", "2026-03-02 09:01", ""), pasted("   ", "", 12.34), pasted("   ", "", "")]
)
def test_rows_that_may_be_copies_are_asked_about(session, text, answer, trials):
    with pytest.raises(NeedsAnswer, match=r"Row 3 and 4 .* --repeats copies"):
        give(session, text)
    give(session, text, mapping=Mapping(repeats=answer))
    assert figures(session, "trials") == (trials,)


@pytest.mark.parametrize("start", ["", "2026-03-02"])
def test_numbered_rows_with_no_start_time_are_repeats(session, start):
    give(session, pasted("123", start, 12.34))
    assert figures(session, "trials") == (3,)


def test_rows_with_ids_of_their_own_are_no_copies(session):
    row = "A,success,2026-03-02 09:01:11,12"
    give(session, f"Id,case_id,outcome,started_at,latency_s\n1,{row}\n2,{row}")
    assert figures(session, "trials") == (2,)


SAVINGS = (
    lambda trials: [row | {"started_at": row["started_at"][:-3]} for row in trials],
    lambda trials: [row | {"trial": ""} for row in reversed(trials)],
    lambda trials: [row for row in trials if row["outcome"] != "failure"],
    lambda trials: trials[:9],
)
MAPPINGS = (
    Mapping(),
    Mapping(skip={"outcome": ["failure"]}),
    Mapping(values={"outcome": {"failure": "success"}}),
)


@pytest.mark.parametrize("seed", range(3))
def test_no_series_of_copies_adds_a_run_or_gives_a_plain_go(session, seed):
    chance = random.Random(seed)
    trials = [
        row | {"started_at": f"2026-03-02 09:{n:02}:{n + 1:02}"}
        for n, row in enumerate([*passes(), *faults(), *rows("large", "failure", "")])
    ]
    give_trials(plan(session), trials)
    for number in range(6):
        first, second = chance.sample(SAVINGS, 2)
        name = chance.choice(["trials.csv", f"{number}.csv"])
        replaces = chance.choice(["", "none", session.evidence.tables[-1].id])
        with suppress(NeedsAnswer):
            copy = first(second(trials))
            give_trials(session, copy, name, mapping=chance.choice(MAPPINGS), replaces=replaces)
        assert deciding(session)[0] != "go"
        assert len(session.evidence.runs) == len(trials)


def test_rows_that_were_counted_once_can_still_be_called_further_ones(session):
    give_trials(session, rows("A"))
    for replaces, trials in (("", 5), ("none", 6), ("none", 6)):
        give_trials(session, rows("A", first=3), "more.csv", replaces=replaces)
        assert figures(session, "trials") == (trials,)


def test_items_that_started_together_are_paired_in_any_order(session):
    start = {"started_at": "2026-03-02 09:01:11"}
    items = [row | start | {"input_id": f"i{n}"} for n, row in enumerate(rows("A", times=900))]
    give_trials(session, items)
    give_trials(session, [row | {"trial": ""} for row in reversed(items)], "b.csv", replaces="none")
    assert figures(session, "trials") == (900,)
