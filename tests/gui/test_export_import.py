"""Dropping another tool's export on the window."""

from PySide6.QtWidgets import QComboBox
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


def test_looking_at_the_columns_keeps_the_preset(fresh, tmp_path):
    rows = [item(1, "Retried"), item(2, reference="INV-1", retry=1, of=1), item(3, "New")]
    fresh.drop(write_export(tmp_path / "items.csv", [*rows, item(4, "Failed", BUSINESS)]))
    fresh.click("Details of items.csv")
    assert fresh.find("Retried", QComboBox).currentText() == "No result of its own"
    fresh.click("Continue")
    fresh.click("Import")
    runs = fresh.assessment.facts.evidence.runs
    assert [(run.retries, run.declined) for run in runs] == [(1, False), (0, True)]
    assert _cases(fresh) == {"UiPath queue": 2}
