"""Mappings, previews and blank tables, from the command line and as the window uses them."""

import openpyxl
import pytest
from support.packs import command_line
from support.status import figures, take
from support.tables import read, rows_of, write_csv, write_xlsx

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.importing.table_preview import TableFile
from workbench.base.errors import Refusal
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.mapping import Mapping, load_mapping, mapping_files, save_mapping
from workbench.readers.tables.questions import NeedsAnswer

THEIRS = rows_of("""
Log of the robot
Order,State,Record corect
0017,Done,yes
0018,Stuck,
0019,Done,
0020,Waiting,
""")
QUEUE = rows_of("""
Id,Status,Reference,Exception,Started (absolute),Transaction Execution Time,Retry No.
1,Retried,INV-1,ApplicationException,3/13/2026 1:00:00 PM,00:00:20,0
2,Successful,INV-1,,3/13/2026 1:05:00 PM,00:00:21,1
3,Failed,INV-2,BusinessException,3/4/2026 1:10:00 PM,00:00:05,0
4,Failed,INV-2,ApplicationException,3/4/2026 1:15:00 PM,00:01:05,0
5,Abandoned,INV-3,,3/4/2026 1:20:00 PM,,0
6,In Progress,INV-4,,,,0
""")


@pytest.fixture
def workbench(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = command_line(capsys)
    run("new", "p")
    return run


def test_a_dialog_can_get_from_a_refusal_to_an_import(session, tmp_path):
    path = write_xlsx(tmp_path / "log.xlsx", Cover=[["Hello"]], Log=THEIRS)
    with pytest.raises(NeedsAnswer) as refused:
        take(session, path)
    file = TableFile(refused.value.path, refused.value.member)
    unknown = file.look()
    assert (unknown.sheets, unknown.mapping.sheet, unknown.kind) == (["Cover", "Log"], "Log", None)
    assert (unknown.header_row, unknown.header) == (2, THEIRS[1])
    assert (unknown.rows[0], unknown.questions[0].option) == ((3, THEIRS[2]), "kind")

    mapping = Mapping(kind="trials", columns={"case_id": "order", "outcome": "State"})
    mapped = file.look(mapping)
    assert mapped.suggested == {"record_correct": "Record corect"}
    assert ([error.row for error in mapped.errors], mapped.is_ready) == ([4, 6], False)
    assert file.distinct("State", mapping) == [("Done", 2), ("Stuck", 1), ("Waiting", 1)]

    mapping = mapped.mapping.with_answers(
        columns=mapped.mapping.columns | mapped.suggested,
        values={"outcome": {"done": "success", "Stuck": "halt"}},
        constants={"model_calls": "0"},
        skip={"State": ["Waiting"]},
    )
    assert file.look(mapping).is_ready
    save_mapping(mapping, "Their log")
    assert {"Their log", "uipath-queue"} < set(mapping_files())
    plan = import_paths(session, [path], mapping=load_mapping("Their log"))
    assert figures(session, "verified", "unverified", "halts", "model_calls") == (1, 1, 1, 0)
    assert plan.warnings == [
        "log.xlsx, sheet Log: The mapping leaves out 1 row by State: Waiting (1)."
    ]


def test_the_queue_preset_counts_no_retry(session, tmp_path):
    path = write_csv(tmp_path / "queue.csv", QUEUE)
    plan = import_paths(session, [path], mapping=load_mapping("uipath-queue"))
    assert [
        (r.reference, r.trial, r.reported, r.wrote, r.latency_s) for r in session.evidence.runs
    ] == [
        ("INV-1", "1", "success", "unknown", 21),
        ("INV-2", "2", "halt", "unknown", 5),
        ("INV-2", "3", "failure", "unknown", 65),
        ("INV-3", "4", "failure", "maybe", None),
        ("INV-4", "5", "failure", "unknown", None),
    ]
    assert figures(session, "trials", "retried_runs", "unfinished_runs") == (4, 1, 1)
    assert session.evidence.runs[1].started_at.isoformat() == "2026-03-04T13:10:00+00:00"
    assert (plan.warnings, figures(session, "cases")) == ([], (1,))
    assert session.evidence.tables[0].left_out == 1


def test_options_are_saved_and_used_again_by_name_or_file(workbench, tmp_path):
    options = ["--as", "trials", "--column", "case_id=Order", "--column", "outcome=State"]
    for number, name in enumerate(("theirs", "theirs.json")):
        for step, given in (("a", [*options, "--save-mapping", name]), ("b", ["--mapping", name])):
            write_csv(tmp_path / "t.csv", [["Order", "State"], [f"{step}{number}", "halt"]])
            assert workbench("import", "p", "t.csv", "--json", *given).json["new_runs"] == 1
    assert "Untried on a real export" in workbench("mappings").out
    assert workbench("mappings", "theirs").json["columns"]["case_id"] == "Order"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--mapping", "nothing"], "neither a saved mapping nor a file"),
        (["--as", "trails"], "There is no kind ‘trails’"),
        (["--as", "junit"], "it is no JUnit XML"),
        (["--as", "steps"], "A steps table needs the column step_id"),
        (["--as", "trials", "--column", "colour=x"], "The mapping names colour"),
        (["--date-order", "soon"], "date_order: This should be 'dmy'"),
        (["--time-zone", "Mars"], "not a time zone"),
        (["--encoding", "rot13"], "not an encoding"),
        (["--save-mapping", "../up"], "cannot name a mapping"),
    ],
)
def test_a_wrong_option_is_refused(workbench, tmp_path, options, cause):
    write_csv(tmp_path / "t.csv", [["case_id", "outcome"], ["A", "halt"]])
    ran = workbench("import", "p", "t.csv", *options)
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_a_mapping_file_with_an_unknown_key_is_refused(tmp_path):
    (tmp_path / "m.json").write_text('{"colums": {}}')
    with pytest.raises(Refusal, match="colums: There is no such key"):
        load_mapping(tmp_path / "m.json")


def test_each_template_is_recognised_as_its_own_kind(workbench, tmp_path):
    for name, kind in table_kinds().items():
        (tmp_path / "t.csv").write_text(workbench("template", name).out)
        preview = TableFile(tmp_path / "t.csv").look()
        assert (preview.kind, len(preview.mapping.columns)) == (kind, len(kind.fields))


def test_the_blank_workbook_offers_choices_and_imports_once_filled(workbench, tmp_path):
    assert workbench("template", "steps", "trials", "--out", "blank.xlsx").code == 0
    assert workbench("template", "trials", "--out", "blank.xlsx").code == 2
    book = openpyxl.load_workbook(tmp_path / "blank.xlsx")
    sheet = book["trials"]
    rules = {rule.promptTitle: rule.formula1 for rule in sheet.data_validations.dataValidation}
    assert rules["outcome"] == '"verified,success,reconciled,halt,refusal,failure"'
    assert sheet.column_dimensions["A"].number_format == "@"
    sheet["A2"], sheet["E2"] = "007", "halt"
    book.save(tmp_path / "filled.xlsx")
    table = read(tmp_path / "filled.xlsx")
    assert (table.columns["case_id"], table.notes) == (["007"], [])
