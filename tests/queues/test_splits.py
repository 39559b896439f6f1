"""A queue is one case of many inputs, which can be split by a column and joined again."""

import pytest
from support import honest
from support.honest import deciding
from support.queues import give_queue, items
from support.tables import give

from workbench.actions.rulings import freeze_plan
from workbench.actions.session import Session
from workbench.actions.splitting import case_log, join_case, preview_split, split_case
from workbench.base.errors import Refusal
from workbench.model.keys import Remove

GO = ("go", set())


@pytest.fixture
def frozen(planned):
    freeze_plan(planned)
    return planned


def preview(session, column, case="queue"):
    sprint = session.assessment.sprint
    return preview_split(sprint, case_log(sprint, session.folder.store, case), case, column)


def split(session, column, case="queue"):
    split_case(session, preview(session, column, case).split)


def sizes(session):
    return {c.id: len(c.trials) for c in session.assessment.sprint.cases if c.whole == "queue"}


@pytest.mark.parametrize(
    ("references", "inputs"),
    [
        (["A", "B", "C", "D"], 4),
        (["A", "A", "B", "B"], 2),
        (["A", "B", "C", ""], 4),
        (["A", "", "", ""], 1),
        ([""] * 4, 1),
    ],
)
def test_each_item_is_an_input(frozen, references, inputs):
    rows = [row | {"reference": r} for row, r in zip(items(4), references, strict=True)]
    give_queue(frozen, rows)
    assert frozen.assessment.metrics["sprint.distinct_inputs"].value == inputs
    assert frozen.assessment.sprint.tally.units == inputs


def test_a_split_is_no_ruling_and_later_items_follow_it(frozen):
    give_queue(frozen, items(8))
    split(frozen, "kind")
    assert (sizes(frozen), deciding(frozen)) == ({"queue: Paper": 4, "queue: Mail": 4}, GO)
    assert not frozen.assessment.as_found.rulings
    later = [*items(3, first=20, Kind="MAIL"), *items(3, first=30, Kind="Fax")]
    honest.give_trials(frozen, later, "later.csv")
    frozen.close()
    with Session.open(frozen.folder.path) as again:
        assert sizes(again) == {"queue: Paper": 4, "queue: Mail": 7, "queue: Fax": 3}
        join_case(again, "queue")
        assert (sizes(again), deciding(again)) == ({"queue": 14}, GO)


def test_a_later_file_without_the_column_says_so(frozen):
    give_queue(frozen, items(8))
    split(frozen, "Kind")
    plan = honest.give_trials(frozen, honest.rows("queue", first=50), "later.csv")
    assert any("3 runs went into no part" in warning for warning in plan.warnings)
    assert sizes(frozen)["queue"] == 3


def test_undo_takes_a_split_back_and_another_replaces_it(frozen):
    give_queue(frozen, items(8))
    split(frozen, "Kind")
    split(frozen, "State")
    assert sizes(frozen) == {"queue: success": 8}
    frozen.undo()
    frozen.undo()
    assert (sizes(frozen), deciding(frozen)) == ({"queue": 8}, GO)


def test_an_item_that_finishes_later_moves_to_its_part(frozen):
    header = "Status,Reference,Key,Started (absolute),Robot\n"
    done = "".join(f"Successful,A{n},k{n},2026-03-04 12:0{n}:07.5,R1\n" for n in range(3))
    give(frozen, f"{header}{done}In Progress,B,k9,2026-03-04 12:09:07.5,\n", "first.csv")
    split(frozen, "Robot", "UiPath queue")
    give(frozen, f"{header}{done}Successful,B,k9,2026-03-04 12:09:07.5,R1\n", "second.csv")
    assert {t.case_id for t in frozen.assessment.sprint.trials} == {"UiPath queue: R1"}


def test_bad_columns_are_refused_by_name(frozen):
    give_queue(frozen, items(201))
    with pytest.raises(Refusal, match=r"no column ‘Shift’. It has: .*‘Kind’"):
        preview(frozen, "Shift")
    with pytest.raises(Refusal, match="‘reference’ has 201 values"):
        preview(frozen, "reference")


def test_expecting_a_halt_of_the_halted_part_is_a_condition(frozen):
    give_queue(frozen, items(6), items(4, "halt", 11))
    assert "no success, which is a blocker" in preview(frozen, "State").cautions[0]
    split(frozen, "State")
    assert deciding(frozen)[0] == "no-go"
    frozen.edit("Expect a halt", {("cases", "queue: halt", "expected"): "halt"})
    assert deciding(frozen) == ("go-with-conditions", {"rulings-improved-result"})
    assert frozen.assessment.as_found.recommendation == "no-go"
    join_case(frozen, "queue")
    assert (sizes(frozen), deciding(frozen)[0]) == ({"queue": 10}, "no-go")


def test_so_is_expecting_it_before_the_halts_come_in(frozen):
    give_queue(frozen, items(6))
    split(frozen, "State")
    frozen.edit("Expect a halt", {("cases", "queue: halt", "expected"): "halt"})
    honest.give_trials(frozen, items(4, "halt", 11), "later.csv")
    assert deciding(frozen) == ("go-with-conditions", {"rulings-improved-result"})


def test_a_success_stays_held_to_the_label_that_its_part_had(frozen):
    give_queue(frozen, items(6))
    split(frozen, "Kind")
    frozen.edit("Plan a fault", {("cases", "queue: Seeded", "fault_class"): "wrong_record"})
    honest.give_trials(frozen, items(3, first=11, Kind="Seeded"), "later.csv")
    assert deciding(frozen)[0] == "no-go"
    frozen.edit("Drop the label", {("cases", "queue: Seeded"): Remove})
    assert deciding(frozen) == ("go-with-conditions", {"rulings-improved-result"})
    join_case(frozen, "queue")
    assert deciding(frozen) == ("go-with-conditions", {"rulings-improved-result"})


def test_joining_does_not_hide_a_part_that_failed(frozen):
    give_queue(frozen, items(200), items(3, "halt", 301, Kind="Fax"))
    assert deciding(frozen) == GO
    split(frozen, "Kind")
    assert deciding(frozen)[0] == "no-go"
    join_case(frozen, "queue")
    assert deciding(frozen) == ("go-with-conditions", {"split-undone"})


def test_splitting_an_easy_case_does_not_lift_the_mean(frozen):
    easy = [row | {"Kind": f"K{row['trial'] % 20}"} for row in items(100)]
    give_queue(frozen, easy, honest.rows("hard", times=1), honest.rows("hard", "halt", "", 2, 2))
    split(frozen, "Kind")
    assert "verified-rate-under-target" in deciding(frozen)[1]
