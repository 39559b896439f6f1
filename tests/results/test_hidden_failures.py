"""Files in which a failure looks like a skip or a pass, or one execution like several."""

import json

import pytest
import xlsxwriter
from support.honest import CONSULTANT, deciding, faults, give_trials, passes, plan, run_ids
from support.packs import command_line
from support.status import codes, figures, take
from support.tables import give, read

from workbench.actions.importing.import_json import import_json
from workbench.actions.rulings import exclude_runs
from workbench.base.errors import Refusal
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

ROBOT = '<robot generator="Robot 7"><suite name="S"><test name="a">{}</test>{}</suite></robot>'
SKIP = '<status status="SKIP">{}</status>'
BARE = '<testcase name="a"/>'


def junit(inside, attributes=""):
    return f'<testsuite name="s" {attributes}>{inside}</testsuite>'


def case(inside):
    return f'<testcase name="a">{inside}</testcase>'


@pytest.mark.parametrize(
    ("text", "total", "failures"),
    [
        (junit(case('<skipped type="pytest.xfail"/>')), "skipped", 1),
        (junit(case('<skipped type="pytest.xfail" message="[NOTRUN] slow"/>')), "skipped", 0),
        (junit(case('<skipped message="no printer"/>')), "skipped", 0),
        (junit(case('<skipped message="Assumption failed: no printer"/>')), "skipped", 0),
        (junit(case('<skipped message="Test failed: AssertionError: 1 != 2"/>')), "skipped", 1),
        (junit(case('<skipped message="Timeout waiting for the form"/>')), "skipped", 1),
        (ROBOT.format(SKIP.format("Skipped in teardown:\nEarlier message: no"), ""), "skipped", 1),
        (junit(case('<skipped message="interrupted"/>')), "skipped", 1),
        (junit(case('<properties><property name="fail"/></properties>')), "passed", 1),
        (junit(case('<properties><property name="slow"/></properties>')), "passed", 0),
        (junit(case("<failed/>")), "failed", 1),
        (junit(case('<failure message="&#27;[31mno">\x1b[0m</failure>')), "failed", 1),
        (junit(BARE * 2 + case("<failure/>"), 'tests="1"'), "failed", 1),
        (junit('<testcase time="0"/>' + case("<system-out>hi</system-out>")), "passed", 0),
        (junit(BARE + '<error message="no browser"/>'), "passed", 1),
        (junit(BARE, 'errors="1"'), "passed", 1),
        (ROBOT.format(SKIP.format("Failed test skipped using 'x' tag."), ""), "skipped", 1),
        (ROBOT.format(SKIP.format("Not today"), ""), "skipped", 0),
        (
            ROBOT.format('<status status="FAIL"/>', f'<kw type="TEARDOWN">{SKIP}</kw>'),
            "skipped",
            1,
        ),
    ],
)
def test_what_failed_is_a_failure_and_the_totals_stay_the_tools(session, text, total, failures):
    said = import_json(give(session, text, "r.xml"))
    failed = [run for run in session.evidence.runs if run.reported == "failure"]
    assert (said["records"], said[total], len(failed)) == (1, 1, failures)


def test_an_unknown_element_is_no_pass_and_leaves_a_gap(session):
    give(session, junit(case("<aborted/>")), "r.xml")
    assert figures(session, "trials", "unfinished_runs") == (0, 1)
    assert "unfinished-run" in codes(session, "gap")


def test_a_crashed_suite_decides_until_it_is_excluded(session):
    give_trials(plan(session), [*passes(), *faults()])
    give(session, junit("<error/>"), "r.xml")
    assert deciding(session) == ("incomplete", {"unassigned-run"})
    exclude_runs(session, run_ids(session, ""), CONSULTANT, "No browser", True)
    assert deciding(session)[0] == "go-with-conditions"


def test_one_run_saved_in_two_formats_counts_once(session):
    seconds = {"a": 1.25, "b": 2.5, "c": 3.75}
    tests = [{"name": n, "status": "PASS", "elapsed_time": s} for n, s in seconds.items()]
    output = {"generator": "Robot 7", "suite": {"name": "s", "tests": tests}}
    give(session, json.dumps(output), "output.json")
    cases = (f'<testcase name="{name}" time="{time}"/>' for name, time in seconds.items())
    give(session, junit("".join(cases)), "xunit.xml")
    assert figures(session, "trials") == (3,)


def sample(name, value="C", **more):
    return {"id": name, "epoch": 1, "scores": {"match": {"value": value}}} | more


def log(run, *samples, model="m", status="success"):
    about = {"task": "qa", "task_id": "t", "run_id": run, "model": model}
    return json.dumps({"version": 2, "status": status, "eval": about, "samples": samples})


def test_a_reply_from_the_cache_is_no_trial_even_where_its_grader_ran(session):
    for run, cache in enumerate(("write", "read", "read")):
        events = [{"event": "model", "cache": cache}, {"type": "scorers"}, {"event": "model"}]
        give(session, log(run, sample(1, events=events, uuid=f"u{run}")), f"{run}.json")
    assert figures(session, "executions", "trials", "cached_runs") == (3, 1, 2)


def test_a_log_that_was_tried_again_repeats_no_sample_and_closes_the_gap(session):
    give(session, log(1, sample(1, uuid="a"), status="error"), "1.json")
    assert "partial-export" in codes(session, "gap")
    give(session, log(2, sample(1, uuid="a"), sample(2, uuid="b")), "2.json")
    assert figures(session, "trials") == (2,)
    assert "partial-export" not in codes(session)


def test_the_logs_of_a_second_model_are_asked_about(session):
    give(session, log(1, sample(1), model="one"), "1.json")
    other = log(2, sample(1), sample(2, "I"), model="two")
    with pytest.raises(NeedsAnswer, match=r"--system 1 \(one\) or --system 2 \(two\)"):
        give(session, other, "2.json")
    with pytest.raises(Refusal, match="has trials of one already"):
        give(session, other, "2.json", mapping=Mapping(system="two"))
    give(session, other, "2.json", mapping=Mapping(system="one"))
    assert figures(session, "executions", "trials", "left_out_runs") == (3, 1, 2)
    assert "adverse-trial-mapped-away" in codes(session, "condition")


def test_choosing_the_kinder_scorer_is_a_condition(session):
    scores = {"exact": {"value": "I"}, "judge": {"value": "C"}}
    give(session, log(1, sample(1, scores=scores)), "1.json", mapping=Mapping(scorer="judge"))
    assert "adverse-trial-mapped-away" in codes(session, "condition")


def workbook(path, column, cell, **options):
    with xlsxwriter.Workbook(path, options) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["case_id", "outcome", column])
        sheet.write_row(1, 0, ["A", "success", cell])
    return path


def test_a_formula_that_was_never_calculated_is_no_zero(session, tmp_path):
    with pytest.raises(NeedsAnswer, match=r"row 2, column record_correct.*recalculate"):
        take(session, workbook(tmp_path / "t.xlsx", "record_correct", '=IF(1=1,"yes","no")'))


def test_a_workbook_may_count_its_days_from_1904(tmp_path):
    path = workbook(tmp_path / "t.xlsx", "started_at", 44895.375, date_1904=True)
    assert read(path).columns["started_at"] == ["2026-12-01T09:00:00+00:00"]


@pytest.mark.parametrize(
    "rows",
    [
        'A,success,yes,"fine\nB,success,no,\nC,success,yes,12 inch"',
        '"A,success,yes,\nB,success,no,\nC",success,yes,',
    ],
)
def test_stray_quotes_that_swallow_rows_are_refused(session, rows):
    with pytest.raises(NeedsAnswer, match="row 2: a quotation mark opens in it and closes 2 lines"):
        give(session, f"case_id,outcome,record_correct,halt_reason\n{rows}")


def test_a_message_of_several_lines_is_one_cell(session):
    give(session, 'case_id,halt_reason,outcome\nA,"No, sorry\nat line 2, column 3",failure')
    assert figures(session, "trials") == (1,)


@pytest.mark.parametrize("name", ["flow.json", "workflow.json"])
def test_the_workflow_of_another_tool_is_offered_as_the_bundle(session, name):
    with pytest.raises(Refusal, match=r"no evidence was recognised.*--as bundle"):
        give(session, json.dumps({"name": "Post", "nodes": []}), name)


NESTED = "--as trials --column case_id=condition --column record_correct=oracle.correct"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("robot-skip-on-failure", {"trials": 6, "failures": 3, "verified": 3}),
        ("junit-xfail", {"trials": 6, "failures": 3, "verified": 3}),
        ("junit-suite-error", {"trials": 3, "unassigned_runs": 3, "verified": 3}),
        ("junit-pytest-reruns.xml", {"trials": 1, "failures": 1, "retried_runs": 2}),
        ("junit-colour-codes.xml", {"trials": 2, "failures": 1}),
        ("junit-nameless.xml", {"trials": 1, "failures": 0}),
        ("junit-failed-element.xml", {"trials": 2, "failures": 1}),
        ("inspect-cached", {"trials": 3, "cached_runs": 6, "model_calls": 3}),
        ("inspect-three-models", "Which is under test?"),
        ("inspect-three-models --system mockllm/b", {"trials": 3, "left_out_runs": 6}),
        ("uncalculated-formulas.xlsx", "formula with no result"),
        ("serials-1904.xlsx --repeats trials", {"trials": 3}),
        (f"nested-trials.json {NESTED}", {"trials": 2, "silent_incorrect_successes": 1}),
        ("other-tool-workflow.json", "--as bundle"),
    ],
)
def test_files_as_the_tools_wrote_them(shared, tmp_path, capsys, command, expected):
    workbench, (name, *options) = command_line(capsys), command.split()
    workbench("new", tmp_path / "p")
    ran = workbench("import", tmp_path / "p", shared / "cases" / "intake" / name, *options)
    if isinstance(expected, str):
        assert ran.code == 2
        assert expected in " ".join(ran.err.split())
    else:
        metrics = workbench("status", tmp_path / "p", "--json").json["metrics"]
        assert {name: metrics[f"sprint.{name}"]["value"] for name in expected} == expected


def keyword(status, inside=""):
    return f'<kw name="k">{inside}<status status="{status}"/></kw>'


PASSED = '<status status="PASS">{}</status>'


def test_the_retries_of_robots_listener_are_read(session):
    give(session, ROBOT.format(PASSED.format("[RETRY] PASS on 2. retry."), ""), "r.xml")
    assert [run.retries for run in session.evidence.runs] == [2]


def test_a_dry_run_is_refused_and_a_branch_that_was_not_taken_is_not(session):
    not_run = keyword("PASS", keyword("NOT RUN"))
    with pytest.raises(Refusal, match="dry run"):
        give(session, ROBOT.format(not_run + PASSED.format(""), ""), "r.xml")
    test = {"name": "a", "status": "PASS", "body": [{"owner": "BuiltIn", "status": "NOT RUN"}]}
    with pytest.raises(Refusal, match="dry run"):
        give(session, json.dumps({"generator": "Robot 7", "suite": {"tests": [test]}}), "r.json")
    give(session, ROBOT.format(not_run + keyword("PASS") + PASSED.format(""), ""), "r.xml")
    assert figures(session, "trials") == (1,)
