"""When the golden file may be written again, and what the scan for codes sees."""

import pytest
from golden.golden_file import Golden, obstacle_to_writing
from golden.source_codes import codes_in

GO = {"sprint / a / first": {"recommendation": "go", "metric sprint.trials": "3"}}
NO_GO = {"sprint / a / first": {"recommendation": "no-go", "metric sprint.trials": "3"}}
ADDED = {"sprint / a / second": {"recommendation": "incomplete"}}
ADDED_AND_CHANGED = {"sprint / a / second": {"recommendation": "go"}}


@pytest.mark.parametrize(
    ("in_file", "new", "is_written"),
    [
        pytest.param((2, GO), (2, GO | ADDED), True, id="a scenario is added"),
        pytest.param((2, GO), (2, NO_GO), False, id="a result changes"),
        pytest.param((2, GO), (2, ADDED), False, id="a scenario goes"),
        pytest.param((2, GO | ADDED), (2, GO | ADDED_AND_CHANGED), False, id="a later one changes"),
        pytest.param((2, NO_GO), (2, NO_GO), False, id="the result was edited in the file"),
        pytest.param((1, GO), (2, NO_GO), False, id="the version was lowered in the file"),
        pytest.param((2, GO), (3, NO_GO), True, id="the version is raised"),
        pytest.param((3, NO_GO), (3, ADDED), True, id="the raised version is not released"),
        pytest.param((2, GO), (1, GO), False, id="the version goes down"),
    ],
)
def test_writing_after_version_2_was_released(in_file, new, is_written):
    pins = [Golden(1, ADDED).pin(), Golden(2, GO).pin()]
    assert (obstacle_to_writing(Golden(*new), Golden(*in_file), pins) == "") is is_written


def test_a_file_reads_as_it_was_written_and_repeats_no_line():
    golden = Golden(7, GO | ADDED | {"sprint / b / first": GO["sprint / a / first"]})
    assert Golden.parse(golden.text()) == golden
    assert golden.text().count("recommendation: go") == 1


@pytest.mark.parametrize(
    "source",
    [
        'Rule("a-code", Severity.GAP, Topic.CASES, "title")',
        'Rule(title="A title", severity=_BLOCKER, code="a-code")',
        'def f():\n    return labels.rule("a-code", NOTE if agreed else CONDITION)',
    ],
)
def test_a_code_is_seen_however_its_rule_is_written(source):
    assert list(codes_in(source)) == ["a-code"]
