"""Dropping another tool's export on the window."""

from support.exports import BUSINESS, item, job, write_export


def _cases(user):
    return {case.id: len(case.trials) for case in user.assessment.sprint.cases}


def test_a_queue_is_named_and_needs_no_answer(fresh, tmp_path):
    fresh.drop(write_export(tmp_path / "items.csv", [item(1), item(2, "Failed", BUSINESS)]))
    assert "UiPath queue items" in fresh.text()
    fresh.click("Import")
    assert _cases(fresh) == {"UiPath queue": 2}


def test_the_process_under_test_is_chosen_by_its_name(fresh, tmp_path):
    jobs = [job(1, "Post"), job(2, "Fetch", "Faulted"), job(3, "Post")]
    fresh.drop(write_export(tmp_path / "jobs.json", {"Data": jobs}))
    fresh.choose("Its rows are of 2 processes", "Post: 2 rows")
    fresh.click("Continue")
    fresh.click("Import")
    assert _cases(fresh) == {"Post": 2}
