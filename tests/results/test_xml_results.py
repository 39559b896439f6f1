"""JUnit and Robot Framework: what is a trial, and what only looks like a pass."""

import json

import pytest
from support.status import codes, figures
from support.tables import give

from workbench.actions.importing.import_json import import_json
from workbench.base.errors import Refusal
from workbench.readers.tables.mapping import Mapping

TOTALS = ("records", "passed", "failed", "errors", "skipped", "unscored")
REPEATED = """<testsuite name="s">
  <testcase classname="c" name="post" time="1"><failure message="first"/></testcase>
  <testcase classname="c" name="post" time="2"/>
</testsuite>"""


def totals(plan):
    return tuple(import_json(plan)[name] for name in TOTALS)


def trials(session):
    return [(t.case_id, t.run.trial, t.run.reported) for t in session.assessment.sprint.trials]


def test_junit_records_are_counted_and_held_against_the_totals(session):
    plan = give(
        session,
        """<!-- <note> --><testsuites tests="9"><testsuite name="outer"><testsuite name="inner">
        <testcase name="a" time="1,234.5"><flakyFailure/><flakyError/></testcase>
        <testcase name="b"><skipped/><failure>no</failure><rerunFailure/></testcase>
        <testcase name="c"><failure/><error message="boom"/></testcase></testsuite>
        <testcase name="d"><skipped/></testcase><testcase name="e" status="notrun"/>
        <testcase name="f" status="pending"/></testsuite></testsuites>""",
        "r.xml",
    )
    assert totals(plan) == (6, 1, 1, 1, 2, 1)
    assert "records 9 against 6" in plan.warnings[0]
    assert figures(session, "trials", "verified", "unverified", "failures") == (3, 0, 1, 2)
    flaky = session.evidence.runs[0]
    assert (flaky.case_id, flaky.retries, flaky.latency_s) == ("inner.a", 2, 1234.5)
    assert "passed-after-retry" in codes(session)


def test_a_browser_is_part_of_a_case_and_a_machine_is_not(session):
    suite = '<testsuite hostname="{}"><testcase classname="c" name="n"/></testsuite>'
    give(
        session, f"<testsuites>{suite.format('webkit')}{suite.format('edge')}</testsuites>", "a.xml"
    )
    give(session, suite.format("laptop-7"), "b.xml")
    assert [case for case, _, _ in trials(session)] == ["c.n [webkit]", "c.n [edge]", "c.n"]


def test_each_execution_is_a_further_trial_that_a_check_can_name(session):
    run = '<testsuite><testcase classname="tests.ap" name="post" time="{}"/></testsuite>'
    for seconds in (1, 2, 2, 3):
        give(session, run.format(seconds), "junit.xml")
    assert [trial for _, trial, _ in trials(session)] == ["1", "2", "3"]
    assert session.assessment.metrics["sprint.silent_incorrect_successes"].value is None
    give(session, "case_id,trial,record_correct\ntests.ap.post,1,yes\npost,3,no", "checks.csv")
    assert figures(session, "verified", "unverified", "silent_incorrect_successes") == (1, 1, 1)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("trials", [("c.post", "1", "failure"), ("c.post", "2", "success")]),
        ("cases", [("c.post #1", "1", "failure"), ("c.post #2", "1", "success")]),
        ("retries", [("c.post", "1", "success")]),
    ],
)
def test_a_repeated_name_is_no_trial_until_the_user_says_what_it_is(session, answer, expected):
    plan = give(session, REPEATED, "r.xml")
    assert [question.option for question in plan.questions] == ["repeats"]
    assert figures(session, "trials", "unassigned_runs") == (0, 2)
    give(session, REPEATED, "r.xml", mapping=Mapping(repeats=answer))
    assert trials(session) == expected
    assert ("adverse-trial-replaced" in codes(session)) == (answer == "retries")
    again = give(session, REPEATED, "r.xml")
    assert (again.adds_evidence, again.questions) == (False, [])


ROBOT = """<robot generator="{} 6.1"><suite name="Top"><suite name="Inner">
  <test name="Post"><kw><status status="FAIL"/></kw>
    <status status="PASS" starttime="20260304 12:00:00.000" endtime="20260304 12:00:02.500"/></test>
  <test name="Later"><status status="SKIP"/></test>
  </suite><kw type="TEARDOWN"><status status="{}">No logout</status></kw></suite>
  <statistics><total><stat pass="0" fail="9">Critical Tests</stat>
  <stat pass="1" fail="0" skip="1">All Tests</stat></total></statistics></robot>"""


def test_robot_reads_the_status_of_the_test_and_not_of_its_keywords(session):
    plan = give(session, ROBOT.format("Robot", "PASS"), "output.xml")
    assert totals(plan) == (2, 1, 0, 0, 1, 0)
    assert plan.warnings == ["output.xml: Not trials: 1 skipped."]
    (run,) = session.evidence.runs
    assert (run.case_id, run.latency_s, run.started_at.hour) == ("Top.Inner.Post", 2.5, 12)

    test = {"name": "Post", "status": "PASS", "start_time": "2026-03-04T12:00:00.000000"}
    suite = {"name": "Top", "suites": [{"name": "Inner", "tests": [test]}]}
    same = give(session, json.dumps({"generator": "Robot 7.2", "suite": suite}), "output.json")
    assert (totals(same)[:2], same.adds_evidence) == ((1, 1), False)


@pytest.mark.parametrize(("generator", "passed"), [("Robot", 0), ("Rebot", 1)])
def test_a_failed_suite_teardown_fails_its_tests_unless_that_was_applied(
    session, generator, passed
):
    assert totals(give(session, ROBOT.format(generator, "FAIL"), "o.xml"))[1:3] == (
        passed,
        1 - passed,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite>&a;</testsuite>', "DTD or entities"),
        ("<testsuite>" * 201 + "</testsuite>" * 201, "more than 200 levels"),
        ("<robot><suite><test>", "cut short"),
        ("<html></html>", "no evidence was recognised"),
    ],
    ids=["entities", "deep", "cut short", "other"],
)
def test_bad_xml_is_refused(session, text, cause):
    with pytest.raises(Refusal, match=f"r.xml: .*{cause}"):
        give(session, text, "r.xml")


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ('<testcase name="a" status="run" result="skipped"/>', "skipped"),
        ('<testcase name="a" status="run" result="completed"/>', "passed"),
        ('<testcase name="a" status="SUCCESSFUL"/>', "passed"),
        ('<testcase name="a"><rerunFailure/></testcase>', "failed"),
    ],
)
def test_a_junit_case_with_no_failure_element_is_not_always_a_pass(session, case, status):
    plan = give(session, f"<testsuite>{case}</testsuite>", "r.xml")
    assert plan.reading.tables[0].totals[status] == 1


def test_junit_runs_are_told_apart_by_a_timestamp_on_the_root(session):
    suite = '<testsuite><testcase name="a"/></testsuite>'
    for day in (1, 2):
        give(session, f'<testsuites timestamp="2026-01-0{day}">{suite}</testsuites>', f"{day}.xml")
    assert session.assessment.metrics["sprint.trials"].value == 2


def stamped(name, started="2026-01-05T10:00:00"):
    test = f'<testcase classname="c" name="{name}" time="1.5"/>'
    return f'<testsuite name="{name}" timestamp="{started}">{test}</testsuite>'


@pytest.mark.parametrize(
    ("suites", "cases"),
    [
        (stamped("a") + stamped("b"), ["c.a", "c.b"]),
        (stamped("a", "2026-01-05T10:00:00Z"), ["c.a"]),
        (stamped("a", "2026-01-05T10:00:02"), ["c.a", "c.a"]),
        (stamped("a") + stamped("b", "noon"), ["c.a", "c.b"]),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_suite_counts_once_in_a_merged_or_resaved_report(session, suites, cases, order):
    files = [(stamped("a"), "a.xml"), (f"<testsuites>{suites}</testsuites>", "all.xml")]
    for text, name in files[::order]:
        give(session, text, name)
    assert sorted(case for case, _, _ in trials(session)) == cases


@pytest.mark.parametrize(("seconds", "total"), [(2.137, 2), (2.138, 3)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_part_of_a_merged_report_counts_once_without_timestamps(session, seconds, total, order):
    merged = '<testcase name="a" time="2.137"/><testcase name="b" time="3.402"/>'
    files = [(merged, "all.xml"), (f'<testcase name="a" time="{seconds}"/>', "a.xml")]
    for tests, name in files[::order]:
        give(session, f'<testsuite name="s">{tests}</testsuite>', name)
    assert len(trials(session)) == total


@pytest.mark.parametrize("order", [1, -1])
def test_a_part_with_coarse_durations_counts_once_until_it_is_said_to_be_further(session, order):
    merged = '<testcase name="a" time="0.1"/><testcase name="b" time="2"/>'
    files = [(merged, "all.xml"), ('<testcase name="b" time="2"/>', "b.xml")]
    for tests, name in files[::order]:
        plan = give(session, f'<testsuite name="s">{tests}</testsuite>', name)
    assert len(trials(session)) == 2
    assert "If they are further ones, give --replaces none" in plan.warnings[-1]
    give(session, f'<testsuite name="s">{tests}</testsuite>', name, replaces="none")
    assert len(trials(session)) == 3
