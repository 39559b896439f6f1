"""A queue in the window: the worst trials first, references, rulings and splits."""

import pytest
from support.queues import declined, give_queue, items
from support.window import User

from workbench.actions.rulings import freeze_plan


@pytest.fixture
def user(qtbot, planned):
    freeze_plan(planned)
    silent = items(1, first=900, record_correct="no")
    give_queue(
        planned,
        items(40),
        declined(4, reason="Invoice {} has no PO"),
        items(1, "failure", 800),
        silent,
    )
    planned.close()
    with User(qtbot) as person:
        person.open(planned.folder.path)
        person.step("Representative cases")
        yield person


def test_the_grid_leads_with_the_worst_and_opens_it(user):
    (row,) = user.rows("Cases")
    assert "Silent incorrect success" in row[1] and "Failure" in row[2]
    assert "1 silent incorrect success" in row[-1]
    user.select("Cases", "queue")
    user.press("Return")
    assert "R-0046 for INV-0900 in queue" in user.text()


def test_the_runs_table_leads_with_the_worst_and_keeps_the_rest_in_order(user):
    user.tab("All runs")
    references = [row[1] for row in user.rows("Runs")]
    assert references[:4] == ["INV-0900", "INV-0800", "INV-0001", "INV-0002"]


def test_a_trial_is_shown_with_its_row_in_the_log(user):
    user.tab("All runs")
    user.select("Runs", "INV-0001")
    user.click("View")
    user.wait_for(lambda: "Its row in the log" in user.text())
    assert "Kind\nPaper" in user.text()
    user.click("Next")
    assert "Kind\nMail" in user.text()


def test_runs_are_filtered_by_reference(user):
    user.tab("All runs")
    user.type("Filter runs", "inv-0800")
    assert [row[1] for row in user.rows("Runs")] == ["INV-0800"]


def test_a_case_is_found_by_the_reference_of_a_trial_that_it_does_not_show(user):
    assert "INV-0017" not in str(user.rows("Cases"))
    user.type("Filter cases", "INV-0017")
    user.select("Cases", "queue")
    user.press("Return")
    assert "for INV-0017 in queue" in user.text()
    user.click("Close")
    user.type("Filter cases", "INV-7777")
    assert user.rows("Cases") == []


def test_a_reason_and_a_fault_class_are_found_by_any_of_their_runs(user):
    user.tab("Business exceptions")
    user.type("Filter business exceptions", "R-0044")
    assert len(user.rows("Business exceptions")) == 1
    user.step("Fault campaign")
    user.type("Filter acceptance matrix", "R-0047")
    assert len(user.rows("Acceptance matrix")) == 1


def test_a_reason_is_ruled_on_as_a_whole(user):
    user.tab("Business exceptions")
    user.select("Business exceptions", "Invoice # has no PO")
    user.click("Right to decline")
    user.type("Reason", "The owner's rule")
    user.click("Rule")
    user.click("Make the ruling")
    assert "Ruled right" in user.rows("Business exceptions")[0][2]
    assert "exceptions-not-ruled" not in {f.code for f in user.assessment.findings}
    user.click("Show the runs")
    assert len(user.rows("Runs")) == 4


def test_a_case_is_split_after_a_preview_and_joined_again(user):
    user.select("Cases", "queue")
    user.click("Split")
    user.choose("Column", "Kind")
    user.wait_for(lambda: len(user.rows("Resulting cases")) == 2)
    assert not user.assessment.project.splits
    user.click("Split")
    assert [case.id for case in user.assessment.sprint.cases[:2]] == ["queue: Paper", "queue: Mail"]
    user.select("Cases", "queue: Mail")
    user.click("Join again")
    if user.dialog:
        user.click("Make the ruling")
    assert len(user.rows("Cases")) == 1
