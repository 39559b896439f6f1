"""A marker planted in any string of any input is in no output."""

import csv
import json
import random
import shutil
import zipfile

import pytest
import xlsxwriter
from support import engine
from support.scrubbing import draft, leaks

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.cli.main import run
from workbench.model.evidence.table import FieldType
from workbench.readers.results.formats import FORMATS
from workbench.readers.tables.kinds import table_kinds

MARK = "Zqxmark"
LISTED = (
    "Jane Sample",
    "Taylor Duplicate",
    "1980-01-01",
    "Knee pain",
    "Synthetic follow-up",
    "mockmed-demo-pass",
    "/private/tmp",
)
OUTSIDE = [
    "public-pack",
    "legacy",
    *(f"flow-2.4/{name}" for name in ("campaign-passed", "campaign-refused", "governed")),
    *(f"flow-2.4/{name}" for name in ("plain", "secret", "loop")),
    "flow-2.4",
]


def rewritten(node, change, field=()):
    """Each string, and each key, passes through `change` with the field that it is of."""
    if isinstance(node, dict):
        return {
            change(key, (*field, key, "as a key")): rewritten(item, change, (*field, key))
            for key, item in node.items()
        }
    if isinstance(node, list):
        return [rewritten(item, change, field) for item in node]
    return change(node, field) if isinstance(node, str) else node


def documents(root):
    return {path: json.loads(path.read_bytes()) for path in sorted(root.rglob("*.json"))}


def string_fields(originals):
    fields = {}
    for path, document in originals.items():
        rewritten(document, lambda text, field: fields.setdefault(field, text), (path.name,))
    return list(fields)


def plant(originals, fields, rng):
    shape = rng.choice(["{} " + MARK, MARK + "-{}", MARK])

    def change(text, field):
        return shape.format(text) if field in fields else text

    for path, document in originals.items():
        path.write_text(json.dumps(rewritten(document, change, (path.name,))))


def scrubbed_text(project, source, **options):
    """None where the import itself refuses."""
    shutil.rmtree(project, ignore_errors=True)
    with Session.create(project) as session:
        try:
            import_paths(session, [source], **options)
        except Refusal:
            return None
        return session.assessment.facts.model_dump_json(), draft(session).text


def write_evidence(root, generation):
    if generation in "CD":
        engine.write_campaign(root, generation, {"fault-ambiguity": ["partial"]})
    else:
        looping = engine.looping(engine.workflow(generation))
        bundle = engine.write_bundle(
            root / "bundle", generation, looping if generation == "B" else None
        )
        engine.write_run(root / "run", engine.report(generation, bundle, "partial"), seal=True)


@pytest.mark.parametrize("generation", engine.GENERATIONS)
def test_a_marker_in_each_string_field_of_the_engines_files(generation, tmp_path):
    root, rng = tmp_path / f"{MARK} evidence", random.Random(generation)
    write_evidence(root, generation)
    originals = documents(root)
    fields = string_fields(originals)
    keys = [field for field in fields if field[-1] == "as a key"]
    # A renamed key is mostly just ignored, so those go a few at a time.
    rounds = [[field] for field in fields if field not in keys]
    rounds += [keys[start::12] for start in range(12)]
    reached = 0
    for chosen in rounds:
        plant(originals, chosen, rng)
        if result := scrubbed_text(tmp_path / "project", root):
            raw, scrubbed = result
            reached += raw.replace(f"{MARK} evidence", "").count(MARK) > 0
            assert leaks(scrubbed, [MARK]) == [], chosen
    assert reached >= 8


def test_a_marker_in_the_names_of_files_and_folders(tmp_path):
    root = tmp_path / MARK
    engine.write_run(root / "cases" / f"{MARK} case" / f"trial-{MARK}", engine.report())
    engine.write(root / "cases" / f"{MARK} case" / f"trial-{MARK}/steps/{MARK}.png", b"picture")
    engine.write(root / f"{MARK}.nupkg", MARK.encode())
    archive = shutil.make_archive(str(tmp_path / MARK), "zip", root)
    for source, kind in ((root, ""), (tmp_path / archive, ""), (root / f"{MARK}.nupkg", "bundle")):
        raw, scrubbed = scrubbed_text(tmp_path / "project", source, kind=kind)
        assert MARK in raw and leaks(scrubbed, [MARK]) == []


USUAL = {FieldType.YES_NO: "yes", FieldType.TIME: "2026-01-05T12:00:00Z", FieldType.FRACTION: 0.5}
LEFT_OUT = ("bundle_digest", "run_id", "corrects")


def marked_rows(kind):
    def cell(field, row):
        if (kind.name, field.name) == ("harness-decisions", "claims"):
            return json.dumps([dict.fromkeys(("claim", "source", "representation"), MARK)])
        if field.type in (FieldType.TEXT, FieldType.LIST):
            return f"{MARK} {field.name} {row}"
        return field.choices[-row] if field.choices else USUAL.get(field.type, 1)

    fields = [field for field in kind.fields if field.name not in LEFT_OUT]
    return [{f.name: cell(f, row) for f in fields} | {f"{MARK} column": MARK} for row in (1, 2)]


def write_table(path, rows):
    if path.suffix == ".json":
        path.write_text(json.dumps(rows))
    elif path.suffix == ".csv":
        with path.open("w", newline="") as stream:
            csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet(f"{MARK} sheet")
            for number, row in enumerate([rows[0], *(row.values() for row in rows)]):
                sheet.write_row(number, 0, list(row))
    return path


@pytest.mark.parametrize("kind", table_kinds())
def test_a_marker_in_every_text_column_of_every_table(kind, session, tmp_path):
    suffix = (".csv", ".json", ".xlsx")[list(table_kinds()).index(kind) % 3]
    for name in ("trials", kind) if kind == "record-checks" else (kind,):
        table = write_table(tmp_path / f"{MARK} {name}{suffix}", marked_rows(table_kinds()[name]))
        import_paths(session, [table], kind=name)
    assert session.assessment.facts.model_dump_json().count(MARK) > 3
    assert leaks(draft(session).text, [MARK]) == []


RESULTS = {
    "junit.xml": """<testsuite name="@"><properties><property name="@" value="@"/></properties>
        <testcase classname="@" name="@ 1"><failure type="@" message="@">@</failure></testcase>
        <testcase classname="@" name="@ 2"><system-out>@</system-out></testcase></testsuite>""",
    "output.xml": """<robot generator="Robot 7.0 @"><suite name="@" source="@"><test name="@">
        <doc>@</doc><tag>@</tag><status status="FAIL">@</status></test>
        <status status="FAIL"/></suite></robot>""",
    "inspect.json": """{"version": 2, "status": "success",
        "eval": {"task": "@", "model": "@", "run_id": "@", "created": "2026-01-05T12:00:00"},
        "samples": [{"id": "@", "epoch": 1, "input": "@", "target": "@",
        "scores": {"@": {"value": "I", "answer": "@", "explanation": "@"}}}]}""",
    "promptfoo.json": """{"evalId": "@", "results": {"version": 3, "results": [{"id": "@",
        "success": false, "error": "@", "failureReason": 1, "provider": {"id": "@"},
        "prompt": {"label": "@"}, "vars": {"@": "@"}, "testCase": {"description": "@"},
        "gradingResult": {"pass": false, "reason": "@", "componentResults": [{}]}}]}}""",
    "robot.json": """{"generator": "Robot 7.2 @", "suite": {"name": "@", "source": "@",
        "tests": [{"name": "@", "doc": "@", "tags": ["@"], "status": "FAIL", "message": "@"}]}}""",
}


def test_no_format_of_results_was_added_without_a_marked_file():
    assert set(FORMATS) == {"junit", "robot", "inspect", "promptfoo"}


def test_a_marker_in_every_string_of_an_inspect_archive(session, tmp_path):
    log = json.loads(RESULTS["inspect.json"].replace("@", MARK))
    with zipfile.ZipFile(tmp_path / "log.eval", "w") as archive:
        archive.writestr(f"samples/{MARK}_epoch_1.json", json.dumps(log.pop("samples")[0]))
        archive.writestr("header.json", json.dumps(log))
    import_paths(session, [tmp_path / "log.eval"])
    assert MARK in session.evidence.runs[0].case_id
    assert leaks(draft(session).text, [MARK]) == []


def test_a_marker_in_the_case_and_fault_given_for_loose_runs(session, tmp_path):
    engine.write_run(tmp_path / "run", engine.report())
    project = str(session.folder.path)
    fault = f"{MARK.lower()}_fault"
    session.edit("Add a class", {f"plan.faults.{fault}.required": True})
    session.close()
    described = ["--case", f"{MARK} case", "--fault", fault]
    assert run(["import", project, str(tmp_path / "run"), *described]) == 0
    with Session.open(session.folder.path) as reopened:
        assert MARK in reopened.assessment.facts.model_dump_json()
        assert leaks(draft(reopened).text, [MARK]) == []


@pytest.mark.parametrize("name", RESULTS)
def test_a_marker_in_every_string_of_another_tools_results(name, session, tmp_path):
    (tmp_path / name).write_text(RESULTS[name].replace("@", MARK))
    import_paths(session, [tmp_path / name])
    assert MARK in session.evidence.runs[0].case_id
    assert leaks(draft(session).text, [MARK]) == []


@pytest.mark.parametrize("method", ["sprint", "index", "harness", "beis", "pilot"])
def test_the_reference_tables_keep_their_figures(method, shared, session):
    import_paths(session, sorted((shared / "reference" / method).glob("*.csv")))
    packed = draft(session)
    assert list(packed.assessment.metrics.values()) == list(session.assessment.metrics.values())
    assert packed.contents.warnings == []


@pytest.mark.parametrize("folder", ["flow-2.4/plain", "flow-2.4/loop", "legacy"])
def test_markers_in_the_many_fields_of_real_files(folder, shared, tmp_path):
    root, rng = tmp_path / "evidence", random.Random(folder)
    skipped = shutil.ignore_patterns("*.png", "heals", "checkpoints")
    shutil.copytree(
        shared / "evidence" / folder, root, ignore=skipped, copy_function=shutil.copyfile
    )
    originals = documents(root)
    fields = [field for field in string_fields(originals) if field[-1] != "as a key"]
    rng.shuffle(fields)
    for start in range(6):
        plant(originals, set(fields[start::6]), rng)
        assert leaks(scrubbed_text(tmp_path / "project", root)[1], [MARK, *LISTED]) == []


@pytest.mark.parametrize("folder", OUTSIDE)
def test_outside_evidence_leaks_nothing_and_keeps_its_figures(folder, shared, session):
    import_paths(session, [shared / "evidence" / folder])
    packed = draft(session)
    assert leaks(packed.text, LISTED) == [] and packed.contents.warnings == []
    assert packed.assessment.metrics == session.assessment.metrics


def test_the_listed_strings_are_masked_when_a_consultant_quotes_them(shared, session):
    import_paths(session, [shared / "evidence/public-pack", shared / "evidence/flow-2.4/plain"])
    session.edit("Write", {"decision.limitations": [f"We saw {text} there." for text in LISTED]})
    limitations = draft(session).assessment.project.decision.limitations
    assert leaks(" ".join(limitations), LISTED) == []
