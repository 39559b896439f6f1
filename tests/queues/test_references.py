"""The customer's reference: shown wherever a run is, a key for checks, and no part of a scrub."""

import csv
import io
import json

import pytest
from support import honest
from support.honest import CONSULTANT
from support.packs import command_line
from support.queues import NO_ORDER, declined, give_queue, items
from support.tables import give

from workbench.actions.check_sample import draw_sample
from workbench.actions.rulings import rule_on_exceptions
from workbench.actions.work_list import write_work_list
from workbench.decision.outline import outline_of
from workbench.readers.tables.questions import NeedsAnswer


@pytest.fixture
def unchecked(planned):
    again = items(1, "failure", 9, reference="INV-0002")
    give_queue(planned, items(4, record_correct=""), again, items(1, first=7, reference="007"))
    return planned


def found(session):
    return {t.name: t.found for t in session.assessment.sprint.trials[:5] if t.found}


def test_checks_join_by_reference_alone(unchecked):
    give(unchecked, "reference,record_correct\ninv-0001,yes\nINV-0002,no\n7,yes", "checks.csv")
    assert found(unchecked) == {"R-0001 for INV-0001": "right", "R-0002 for INV-0002": "wrong"}
    assert len(unchecked.assessment.sprint.trials[5].checks) == 2
    assert (
        "1 run (R-0002 for INV-0002) reported success" in unchecked.assessment.findings[0].message
    )
    assert outline_of(unchecked.assessment).cases[0].references == ("INV-0002",)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("reference,record_correct\nINV-0404,yes", "is that of no trial of the project"),
        ("case_id,trial,reference,record_correct\nqueue,1,INV-0003,yes", "is not that of R-0001"),
        ("case_id,reference,record_correct\n,,yes", "Give a case and trial, or a reference"),
    ],
)
def test_a_check_that_names_no_single_trial_is_refused(unchecked, table, cause):
    with pytest.raises(NeedsAnswer, match=cause):
        give(unchecked, table, "checks.csv")


def test_a_reference_with_two_successes_needs_the_run(unchecked):
    honest.give_trials(unchecked, items(1, first=20, reference="INV-0001"), "more.csv")
    with pytest.raises(NeedsAnswer, match="matches several trials"):
        give(unchecked, "reference,record_correct\nINV-0001,yes", "checks.csv")


def test_the_work_list_says_what_to_look_up(unchecked, tmp_path):
    draw_sample(unchecked)
    write_work_list(unchecked, tmp_path / "list.csv")
    rows = csv.DictReader(io.StringIO((tmp_path / "list.csv").read_text("utf-8-sig")))
    assert [row["look_up"] for row in rows] == [f"INV-000{n}" for n in range(1, 5)]


def test_a_scrubbed_pack_of_a_split_queue_reproduces(planned, tmp_path, capsys):
    planned.edit("Plan", {"plan.expected_exceptions": [NO_ORDER]})
    blocked = declined(3, 2001, "Supplier {} is blocked")
    give_queue(planned, items(8, Kind="Okonkwo Ltd"), items(4, first=21), declined(4), blocked)
    rule_on_exceptions(planned, ["Supplier # is blocked"], True, CONSULTANT, "Asked the owner")
    folder, workbench = planned.folder.path, command_line(capsys)
    planned.close()

    assert "Kind: 3 values" in workbench("split", folder, "queue").out
    assert (
        "queue: Okonkwo Ltd (8 verified)"
        in workbench("split", folder, "queue", "--by", "kind", "--preview").out
    )
    assert json.loads(workbench("get", folder, "splits").out) == {}
    workbench("split", folder, "queue", "--by", "State")
    workbench("split", folder, "queue", "--undo")
    workbench("split", folder, "queue", "--by", "Kind")
    for name, options in (("scrubbed", []), ("raw", ["--raw"])):
        assert (
            workbench("export", folder, "--out", tmp_path / name, "--one-time-key", *options).code
            == 0
        )
        assert workbench("verify", tmp_path / name).code == 0
    raw, scrubbed = (
        "".join((tmp_path / name / "data" / f).read_text() for f in ("trials.csv", "facts.json"))
        for name in ("raw", "scrubbed")
    )
    for private in ("Okonkwo", "INV-0001"):
        assert private in raw and private not in scrubbed
