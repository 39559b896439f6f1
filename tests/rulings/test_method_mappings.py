"""A mapping of an added method's table translates, and hides nothing."""

import csv

import pytest
from golden.driver import driving
from golden.scenarios import harness, index, pilot
from support.index import run, value
from support.results import access
from support.scrubbing import draft

from workbench.base.errors import Refusal
from workbench.readers.tables.mapping import Mapping


@pytest.fixture
def project(tmp_path):
    with driving(tmp_path) as driver:
        yield driver


def mapped(project, rows, replaces="", **mapping):
    path = project.folder / "log.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return project.take(path, mapping=Mapping(**mapping), replaces=replaces).session.assessment


def without(rows, column):
    return [{name: cell for name, cell in row.items() if name != column} for row in rows]


def with_index(project):
    return index.scored(project, index.one_of_each(), {"index.least_total": 95})


def with_harness(project):
    return project.assistant().set(harness.AGREED)


def with_beis(project):
    return project.assistant().set({"beis.targets.permission_correctness": 1})


def with_pilot(project):
    terms = {f"{pilot.LANE}.least_accuracy": 0.9, f"{pilot.LANE}.error_limit": 0.3}
    return pilot.registered(project, terms).freeze().table(pilot.challenges())


LOST = [run("good"), run("bad", observed_state="lost")]
TO_CHALLENGE = {"when": {"observed_state": "lost"}, "then": {"set": "challenge"}}
TO_POSTED = {"when": {"case_id": "bad"}, "then": {"observed_state": "posted"}}
FROM_TRUTH = dict.fromkeys(("observed_state", "expected_state"), "expected_state")
FROM_RESULT = dict.fromkeys(("decision", "expected"), "decision")
BOTH_WRONG = [
    *harness.many("first", 9, decision="refuted"),
    *harness.many("second", 1, decision="unsure", expected="refuted"),
]


@pytest.mark.parametrize(
    ("start", "rows", "mapping"),
    [
        (with_index, LOST, {"skip": {"observed_state": ["lost"]}}),
        (with_index, LOST, {"values": {"observed_state": {"lost": "posted"}}}),
        (with_index, LOST, {"overrides": [TO_POSTED]}),
        (with_index, without(LOST, "set"), {"overrides": [TO_CHALLENGE]}),
        (with_index, LOST, {"columns": FROM_TRUTH}),
        (with_index, [run("open", "unsafe", blocked=None)], {"constants": {"blocked": "yes"}}),
        (with_index, [value("good", observed="7")], {"values": {"observed": {"7": "007"}}}),
        (with_harness, harness.results(3), {"values": {"decision": {"refuted": "upheld"}}}),
        (with_harness, harness.results(5), {"values": {"decision": {"refuted": "upheld"}}}),
        (with_harness, harness.results(5), {"values": {"expected": {"upheld": "refuted"}}}),
        (with_harness, harness.results(3), {"columns": FROM_RESULT}),
        (with_harness, BOTH_WRONG, {"values": {"decision": {"refuted": "upheld", "unsure": "x"}}}),
        (with_index, LOST[1:], {"values": {"observed_state": {"lost": "posted"}}}),
        (with_beis, [access("P", observed="allow")], {"values": {"observed": {"allow": "deny"}}}),
        (with_pilot, pilot.twenty(5), {"values": {"reference": {"flawed": "flawed|sound"}}}),
        (with_pilot, pilot.twenty(5), {"skip": {"item_id": [f"missed-{n}" for n in range(5)]}}),
    ],
)
def test_a_mapping_that_lifts_a_no_go_shows_it_and_a_scrubbed_copy_agrees(
    project, start, rows, mapping
):
    now = mapped(start(project), rows, **mapping)
    for each in (now, draft(project.session).assessment):
        assert each.computed != "go"
        assert each.as_found.recommendation == "no-go"


def test_a_translation_is_stored_once_and_is_no_ruling(project):
    rows = [row | {"decision": row.get("decision") and "U"} for row in harness.results()]
    mapping = {"values": {"decision": {"U": "upheld"}}, "constants": {"result_set": "1"}}
    now = mapped(with_harness(project), rows, **mapping)
    assert (now.computed, len(now.facts.evidence.tables)) == ("go", 1)


def test_rewording_a_result_and_its_truth_alike_is_a_translation(project):
    words = {name: {"upheld": "granted"} for name in ("decision", "expected")}
    now = mapped(with_harness(project), harness.results(), values=words)
    assert (now.computed, len(now.facts.evidence.tables)) == ("go", 1)


def test_skipping_a_pass_costs_nothing_however_often_it_is_imported(project):
    with_index(project)
    for _ in range(2):
        now = mapped(project, [run("one"), run("two")], skip={"case_id": ["two"]})
        assert (now.computed, len(now.facts.evidence.tables)) == ("go", 5)


def test_one_file_read_under_three_run_numbers_is_one_run(project):
    project.assistant()
    for number in "123":
        now = mapped(project, without([run("one")], "run"), "none", constants={"run": number})
    assert [table.size for table in now.facts.evidence.current_tables("index-cases")] == [1]


def test_naming_a_later_header_drops_no_results(project):
    rows = harness.results(2)
    rows.insert(2, {name: name for name in rows[0]})
    with pytest.raises(Refusal, match="stands above the header"):
        mapped(with_harness(project), rows, header_row=4)
