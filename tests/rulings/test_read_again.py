"""Old executions do not pass for a new bundle's, however they are read or dressed."""

import random
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from golden.driver import driving
from golden.scenarios import harness
from support.honest import (
    CONSULTANT,
    STEPS,
    deciding,
    faults,
    give_package,
    give_trials,
    passes,
    plan,
)
from support.rounds import next_round
from support.scrubbing import draft
from support.tables import give

from workbench.actions import rulings
from workbench.readers.tables.mapping import Mapping
from workbench.rules.trials.reread_times import EarlierTimes

HONEST = [*passes(), *faults()]
DOUBTED = ("go-with-conditions", {"runs-may-predate-bundle"})
MDY, DMY = Mapping(date_order="mdy"), Mapping(date_order="dmy")
NEW_YORK = Mapping(date_order="mdy", time_zone="America/New_York")
BOTH = Mapping(date_order="dmy", time_zone="Asia/Kathmandu")
MARCH_4 = int(datetime(2026, 3, 4, 9, tzinfo=UTC).timestamp())


def timed(trials, name="started_at", hour=9, second=lambda n: (n * n + 7 * n) % 60):
    times = (f"03/04/2026 {hour:02}:{n:02}:{second(n):02}" for n in range(len(trials)))
    return [row | {name: at} for row, at in zip(trials, times, strict=True)]


@contextmanager
def second_bundle(session, tmp_path, in_new_round):
    """Give the project in which a second bundle is under qualification, and that one's digest."""
    if not in_new_round:
        digest = give_package(session, 2)
        rulings.choose_bundle(session, digest)
        yield session, digest
        return
    with next_round(session, tmp_path / "next") as later:
        digest = give_package(later, 2)
        give(later, STEPS.format(identity="yes"), "steps.csv")
        rulings.confirm_risk(later, ["open", "post"], None, CONSULTANT, "Agreed")
        yield later, digest


def test_the_same_file_is_old_evidence_whatever_reads_it(session, tmp_path):
    log = timed(HONEST, second=lambda _: 0)
    give_trials(plan(session), log, mapping=MDY)
    with second_bundle(session, tmp_path, True) as (later, _):
        give_trials(later, log, mapping=DMY)
        assert deciding(later) == ("incomplete", {"evidence-predates-round"})
        assert draft(later).assessment.computed == "incomplete"


@pytest.mark.parametrize("in_new_round", [False, True])
@pytest.mark.parametrize("mapping", [MDY, DMY, NEW_YORK, BOTH, None])
def test_old_rows_are_known_under_a_new_digest_and_names(session, tmp_path, in_new_round, mapping):
    give_trials(plan(session), timed(HONEST), mapping=MDY)
    with second_bundle(session, tmp_path, in_new_round) as (later, digest):
        log = timed(HONEST) if mapping else HONEST
        mark = "" if in_new_round else "-v2"  # A round keeps its cases, and wants trials of each.
        log = [row | {"bundle_digest": digest, "case_id": row["case_id"] + mark} for row in log]
        give_trials(later, log, "again.csv", mapping=mapping, replaces="none")
        assert deciding(later) == DOUBTED
        assert draft(later).assessment.computed == DOUBTED[0]


def test_a_fresh_table_does_not_hide_an_old_one(session, tmp_path):
    give_trials(plan(session), timed(HONEST), mapping=MDY)
    with second_bundle(session, tmp_path, True) as (later, _):
        give_trials(later, timed(faults(), hour=20, second=int), "fresh.csv", mapping=MDY)
        give_trials(later, timed(passes()), "old.csv", mapping=NEW_YORK)
        assert deciding(later) == DOUBTED


@pytest.mark.parametrize("in_new_round", [False, True])
def test_a_robot_on_a_schedule_is_a_plain_go_and_leaves_as_days(session, tmp_path, in_new_round):
    log = timed(HONEST, second=lambda n: n % 3)
    give_trials(plan(session), log, mapping=MDY)
    with second_bundle(session, tmp_path, in_new_round) as (later, _):
        log = [row | {"started_at": row["started_at"].replace("03/04", "04/03")} for row in log]
        give_trials(later, log, "april.csv", mapping=MDY)
        assert deciding(later) == ("go", set())
        assert {run.started_at.hour for run in draft(later).assessment.facts.evidence.runs} == {0}


def test_another_order_of_dates_adds_no_trials(session):
    log = timed(passes(times=2))
    give_trials(plan(session), log, mapping=MDY)
    give_trials(session, log[::-1], "again.csv", mapping=DMY)
    assert len(session.assessment.sprint.tally.counted) == len(log)


@pytest.mark.parametrize("in_new_round", [False, True])
def test_a_methods_results_are_known_in_another_zone(tmp_path, in_new_round):
    def made(results, zone):
        times = (f"2026-03-01T09:{n:02}:{11 * n:02}{zone}" for n in range(len(results)))
        return [row | {"decided_at": at} for row, at in zip(results, times, strict=True)]

    with driving(tmp_path) as project:
        project.assistant().set(harness.AGREED).table(made(harness.results(3), "Z"))
        if in_new_round:
            project.new_round().package("second")
        else:
            project.package("second")
            project.set({"workflow.bundle": project.session.evidence.bundles[-1].contract})
        project.table(made(harness.results(result_set="2"), "-05:00"))
        assert deciding(project.session)[1] == {"results-may-predate-bundle"}
        assert draft(project.session).assessment.computed == "go-with-conditions"


@pytest.mark.parametrize(
    ("period", "delay"), [(1, 0), (2, 1), (20, 0), (20, 1), (60, 2), (60, 15), (300, 59)]
)
def test_no_schedule_is_taken_for_its_earlier_runs(period, delay):
    chance = random.Random(1)

    def log(first):
        return {first + n * period + chance.randint(0, delay) for n in range(30)}

    for hours in range(3, 24):
        assert not EarlierTimes(log(MARCH_4)).reread(log(MARCH_4 + hours * 3600))


def test_a_short_log_is_not_found_by_chance_in_a_long_one():
    chance = random.Random(1)
    earlier = EarlierTimes(chance.sample(range(MARCH_4 - 86_400, MARCH_4), 8000))
    for _ in range(100):
        assert not earlier.reread(set(chance.sample(range(MARCH_4, MARCH_4 + 600), 4)))


def test_a_log_of_several_days_is_known_with_day_and_month_swapped():
    def log(swapped):
        days = [(day, 3) if swapped else (3, day) for day in range(1, 13)]
        times = (datetime(2026, *day, 9, 0, 4 * n, tzinfo=UTC) for n, day in enumerate(days))
        return [int(at.timestamp()) for at in times]

    found = EarlierTimes(log(False)).reread(set(log(True)))
    assert found == dict(zip(log(True), log(False), strict=True))
