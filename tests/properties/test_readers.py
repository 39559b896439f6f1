"""Any file gives a project that works to the end, or a refusal that changes nothing."""

import json
from datetime import date
from functools import cache

from hypothesis import given
from hypothesis import strategies as st
from support import engine
from support.disk import files_in
from support.effort import examples
from support.mutation import changed_bytes, changed_json, changed_xml, odd_text
from support.outcome import assert_imported_or_refused, scratch, zipped
from support.oversized import members_of
from support.status import STATEMENTS
from support.tables import FORMS, rows_of, write_xlsx

from workbench.base.csvio import to_csv
from workbench.model.evidence.table import FieldType
from workbench.readers.recognise import import_kinds
from workbench.readers.tables.kinds import table_kinds
from workbench.samples.assistant import beis, harness, index, pilot
from workbench.samples.story import load_assistant_story

TRIALS = rows_of("""
case_id,trial,expected,outcome,record_correct,halt_reason,model_calls,latency_s,started_at,cost
post,1,verified,success,yes,,0,1.5,2026-03-04T10:00:00Z,0.25
post,2,verified,halt,,No such row,2,2.5,2026-03-05T10:00:00Z,0.5
""")
JUNIT = b"""<testsuites tests="3"><testsuite name="s" timestamp="2026-01-05T10:00:00" hostname="h">
<testcase classname="c" name="a" time="1.5"><flakyFailure/></testcase>
<testcase classname="c" name="b" time="2" status="run"><failure message="no">why</failure>
</testcase><testcase name="c"><skipped/></testcase></testsuite></testsuites>"""
ROBOT = b"""<robot generator="Robot 7.0"><suite name="S">
<test name="A"><status status="PASS" start="2026-01-05T10:00:00.000001" elapsed="1.5"/></test>
<test name="B"><status status="FAIL" starttime="20260105 10:00:00.000"
endtime="20260105 10:00:01.000">why</status></test><kw type="TEARDOWN"><status status="PASS"/></kw>
</suite><statistics><total><stat pass="1" fail="1">All Tests</stat></total></statistics></robot>"""
_SAMPLE = {"id": "q", "epoch": 1, "scores": {"match": {"value": "C"}}, "total_time": 1.5}
_SAMPLE |= {"started_at": "2026-01-05T10:00:00Z", "events": [{"event": "model"}], "retries": 1}
_ROW = {"success": True, "failureReason": 0, "latencyMs": 20, "cost": 0.5, "promptIdx": 0}
_ROW |= {"vars": {"q": "why"}, "provider": {"id": "p"}, "testCase": {"description": "first"}}
_ROW |= {"gradingResult": {"reason": "ok", "componentResults": [{"assertion": {"type": "is"}}]}}
_TEST = {"name": "A", "status": "PASS", "start_time": "2026-01-05T10:00:00", "elapsed_time": 1.5}
INSPECT = {"version": 2, "status": "success", "eval": {"task": "qa", "run_id": "r"}}
INSPECT |= {"samples": [_SAMPLE, _SAMPLE | {"epoch": 2, "error": {"message": "boom"}}]}
DOCUMENTS = (
    INSPECT,
    {"evalId": "e", "results": {"version": 3, "stats": {"successes": 1}, "results": [_ROW]}},
    {"generator": "Robot 7.2", "suite": {"name": "S", "suites": [{"name": "T", "tests": [_TEST]}]}},
    {"trials": [dict(zip(TRIALS[0], row, strict=True)) for row in TRIALS[1:]]},
    {"columns": TRIALS[0], "data": TRIALS[1:]},
)
_EXTREMES = {
    FieldType.INTEGER: ["0", "1", "999999999999999"],
    FieldType.NUMBER: ["0", "5e-324", "1e-300", "999999999999999"],
    FieldType.FRACTION: ["0", "1", "5e-324"],
    FieldType.TIME: ["0001-01-02T00:00:00Z", "9999-12-31T23:59:59Z", "1970-01-01"],
    FieldType.YES_NO: ["yes", "no"],
}


@cache
def engine_files(generation):
    with scratch() as root:
        if generation in "CD":
            engine.write_campaign(root, generation, {"representative": ["verified", "partial"]})
        else:
            bundle = engine.write_bundle(root / "bundle", generation)
            engine.write_run(root / "run", engine.report(generation, bundle, "halt"), seal=True)
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in files_in(root)}


@cache
def saved_trials(form):
    with scratch() as root:
        path = FORMS[form](root / "t", TRIALS)
        return path.name, path.read_bytes()


@cache
def workbook_parts():
    with scratch() as root:
        return members_of(write_xlsx(root / "t.xlsx", Data=[*TRIALS, ["post", 3, "", "halt"]]))


@cache
def sample_part(method):
    """The sample assistant's tables for a method, and what was agreed for it."""
    today, name = date(2026, 3, 10), method.__name__.rpartition(".")[2]
    story = load_assistant_story("support-assistant", today)
    agreed = {(name, key): value for key, value in story.before_trials[name].items()}
    if method is pilot:
        made = pilot.generate(story.pilot_lanes, story.signer.name)
        return made.tables, agreed | made.draws
    return method.tables(today), agreed


@examples(10)
@given(st.sampled_from(engine.GENERATIONS), st.data())
def test_a_campaign(generation, data):
    files = engine_files(generation)
    name = data.draw(st.sampled_from([name for name in files if name.endswith(".json")]))
    changed = {name: data.draw(changed_json(files[name]))}
    assert_imported_or_refused(files | changed, STATEMENTS)


@examples(10)
@given(st.sampled_from(engine.GENERATIONS), st.sampled_from(["verified", "partial"]), st.data())
def test_a_run_report_that_no_hash_protects(generation, ending, data):
    report = json.dumps(engine.report(generation, ending=ending)).encode()
    changed = {"cases/post/trial-01/report.json": data.draw(changed_json(report))}
    bundle = {"bundle/workflow.json": json.dumps(engine.workflow(generation)).encode()}
    assert_imported_or_refused(bundle | changed, STATEMENTS)


@examples(12)
@given(st.sampled_from(DOCUMENTS), st.data())
def test_results_and_tables_in_json(document, data):
    assert_imported_or_refused({"r.json": data.draw(changed_json(json.dumps(document).encode()))})


@examples(8)
@given(changed_xml(JUNIT) | changed_xml(ROBOT) | changed_bytes(JUNIT))
def test_results_in_xml(content):
    assert_imported_or_refused({"r.xml": content})


@examples(6)
@given(changed_json(json.dumps(INSPECT).encode()), st.data())
def test_an_inspect_archive(content, data):
    samples = json.dumps(json.loads(content).get("samples"))
    whole = zipped({"header.json": content, "summaries.json": samples})
    assert_imported_or_refused({"r.eval": data.draw(st.just(whole) | changed_bytes(whole))})


@examples(12)
@given(st.sampled_from(list(FORMS)), st.data())
def test_the_bytes_of_a_table(form, data):
    name, content = saved_trials(form)
    assert_imported_or_refused({name: data.draw(changed_bytes(content))})


@examples(8)
@given(st.sampled_from(["worksheets/sheet1", "sharedStrings", "workbook", "styles"]), st.data())
def test_the_inside_of_a_workbook(part, data):
    parts, name = workbook_parts(), f"xl/{part}.xml"
    changed = data.draw(changed_xml(parts[name]) | changed_bytes(parts[name]))
    assert_imported_or_refused({"t.xlsx": zipped(parts | {name: changed})})


@examples(20)
@given(
    st.sampled_from(["report.json", "workflow.json", "t.csv", "t.jsonl", "t.xlsx", "t.eval", "t"]),
    st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe", b"<testsuite ", b'{"eval":', b"case_id,"]),
    st.binary(),
    st.sampled_from(["", *import_kinds()]),
)
def test_any_bytes_under_any_name(name, start, rest, kind):
    assert_imported_or_refused({name: start + rest}, kind=kind)


def cells_for(field):
    """Mostly what the column accepts, at its extremes: a bad cell never reaches a method."""
    accepted = [*field.choices, *_EXTREMES.get(field.type, ())]
    return st.sampled_from([*accepted, ""]) if accepted else odd_text


def with_changed_cells(kind, rows, data):
    chance, rows = data.draw(st.randoms(use_true_random=True)), [dict(row) for row in rows]
    fields = [field for field in kind.fields if field.name not in kind.key]
    for field in chance.sample(fields, chance.randint(1, 2)):
        cell = data.draw(cells_for(field))
        for row in chance.choice([rows, [chance.choice(rows)]]):
            row[field.name] = cell
    return rows[: chance.choice([1, 2, len(rows), len(rows)])]


def as_csv(rows):
    names = list(dict.fromkeys(name for row in rows for name in row))
    return to_csv([names, *([row.get(name) for name in names] for row in rows)])


@examples(4)
@given(st.sampled_from([beis, harness, index, pilot]), st.data())
def test_the_cells_of_a_methods_tables(method, data):
    generated, agreed = sample_part(method)
    tables = dict(generated)
    name = data.draw(st.sampled_from(list(tables)))
    tables[name] = with_changed_cells(table_kinds()[name], tables[name], data)
    files = {f"{name}.csv": as_csv(rows) for name, rows in tables.items()}
    assert_imported_or_refused(files, agreed)


@examples(8)
@given(st.data())
def test_the_cells_of_the_sprints_tables(data):
    tables = {
        "steps": [{"step_id": "save", "action": "click", "risk": "irreversible", "effect": "yes"}],
        "trials": DOCUMENTS[3]["trials"],
        "record-checks": [{"case_id": "post", "trial": 2, "record_correct": "yes"}],
    }
    name = data.draw(st.sampled_from(list(tables)))
    tables[name] = with_changed_cells(table_kinds()[name], tables[name], data)
    assert_imported_or_refused({f"{n}.csv": as_csv(rows) for n, rows in tables.items()}, STATEMENTS)
