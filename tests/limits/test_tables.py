"""Tables and results files over a limit: named, in a folder, and in a ZIP."""

import json
from itertools import product

import pytest
from support.effort import LONG
from support.exports import as_odata, execution, item, write_export
from support.oversized import archive, deepened, members_of, too_large, understated
from support.tables import write_xlsx

ROWS, TRIALS, RUNS = 2_000_000, 500_000, 100_000
TRIAL = {"case_id": "A", "outcome": "success"}
INSPECT = {"version": 2, "status": "success", "eval": {"task": "t"}}
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
TOO_LONG, TOO_MANY, TOO_DEEP = "2,000,000 rows", "100,000 runs", "200 levels deep"
TOO_MANY_TRIALS = "500,000 trials"


def listed(item, times):
    return "[" + ",".join([item] * times) + "]"


def suites(levels):
    return "<testsuite>" * (levels - 1) + '<testcase name="a"/>' + "</testsuite>" * (levels - 1)


TEXTS = {
    "rows.csv": (lambda: "step_id,action\n" + "s1,click\n" * (ROWS + 1), TOO_LONG),
    "rows.tsv": (lambda: "step_id\taction\r" + '"s\r1"\tclick\r' * (ROWS + 1), TOO_LONG),
    "rows.json": (lambda: listed('{"step_id":"s,1"}', ROWS + 1), TOO_LONG),
    "inner-rows.json": (lambda: f'{{"steps": {listed("{}", ROWS + 1)}}}', TOO_LONG),
    "rows.jsonl": (lambda: '{"step_id":"s1"}\n' * (ROWS + 1), TOO_LONG),
    "cells.csv": (lambda: "step_id,action\n" + "," * 40_000_001, "40 million values"),
    "ragged.csv": (
        lambda: "step_id,action" + "," * 5000 + "\n" + "s1,click\n" * 20_000,
        "40 million values",
    ),
    "runs.csv": (lambda: "case_id,outcome\n" + "A,success\n" * (TRIALS + 1), TOO_MANY_TRIALS),
    "far-more-runs.csv": (
        lambda: "case_id,outcome\n" + "AB,success\n" * (ROWS - 1),
        TOO_MANY_TRIALS,
    ),
    "runs.json": (lambda: listed(json.dumps(TRIAL), RUNS + 1), TOO_MANY),
    "junit.xml": (lambda: "<testsuite>" + '<testcase name="a"/>' * ROWS, TOO_MANY),
    "robot.xml": (lambda: "<robot><suite>" + '<test name="a"/>' * ROWS, TOO_MANY),
    "promptfoo.json": (
        lambda: f'{{"results": {{"version": 3, "results": {listed("{}", RUNS + 1)}}}}}',
        TOO_MANY,
    ),
    "deep.json": (lambda: f"[{deepened(TRIAL, 200)}]", TOO_DEEP),
    "deep.jsonl": (lambda: deepened(TRIAL, 201), TOO_DEEP),
    "deep-inspect.json": (lambda: deepened(INSPECT, 201), TOO_DEEP),
    "deep-queue.json": (lambda: f'{{"value": [{deepened(as_odata(item(1)), 199)}]}}', TOO_DEEP),
    "deep-executions.jsonl": (lambda: deepened(execution(1), 201), TOO_DEEP),
    "executions.json": (
        lambda: f'{{"data": {listed(json.dumps(execution(1)), RUNS + 1)}}}',
        TOO_MANY,
    ),
    "deep.xml": (lambda: suites(201), TOO_DEEP),
    "endless-tag.xml": (lambda: '<testsuite name="' + "a" * 34 * 2**20, "longer than 32 MiB"),
    "entities.xml": (
        lambda: '<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite name="&a;"/>',
        "DTD or entities",
    ),
}


_SLOWER = ("rows.tsv", "inner-rows.json", "runs.csv", "runs.json", "robot.xml", "endless-tag.xml")
_SLOWER += ("executions.json",)
QUICK = [(name, "folder") for name in TEXTS if name not in _SLOWER]
QUICK += [("rows.csv", "zip"), ("deep.json", "named"), ("deep.xml", "zip")]
EVERY_WAY = [case for case in product(TEXTS, ("named", "folder", "zip")) if case not in QUICK]


def arriving(way, path):
    """Beside a sound table, which must not be imported as if it were all that there is."""
    if way == "named":
        return path
    sound = "case_id,outcome\nB,success\n"
    if way == "zip":
        return archive(path.with_name("sent.zip"), {"a.csv": sound, path.name: path.read_bytes()})
    folder = path.with_name("sent")
    folder.mkdir()
    (folder / "a.csv").write_text(sound)
    path.rename(folder / path.name)
    return folder


@pytest.mark.parametrize(("name", "way"), QUICK + EVERY_WAY * LONG)
def test_a_text_over_a_limit(name, way, refused, project, tmp_path):
    make, cause = TEXTS[name]
    (tmp_path / name).write_text(make(), newline="")
    message = refused("import", project, arriving(way, tmp_path / name), mebibytes=128)
    assert f"{name}: " in message
    assert cause in message


def test_rows_are_counted_in_utf_16_too(refused, project, tmp_path):
    (tmp_path / "t.csv").write_text("step_id,action\n" + "∀,x\n" * (ROWS + 1), "utf-16")
    assert TOO_LONG in refused("import", project, tmp_path / "t.csv", mebibytes=32)


@pytest.mark.parametrize("way", ["folder"] + ["named"] * LONG)
@pytest.mark.parametrize("name", ["t.csv", "t.json", "t.jsonl", "t.xml", "t.xlsx"])
def test_a_file_over_512_mib(name, way, refused, project, tmp_path):
    message = refused("import", project, arriving(way, too_large(tmp_path / name)), lowered=True)
    assert f"{name}: it is larger than 512 MiB" in message


def test_a_mapping_over_512_mib(refused, project, tmp_path):
    mapping, table = too_large(tmp_path / "m.json"), project.parent / "trials.csv"
    message = refused("import", project, table, "--mapping", mapping, lowered=True)
    assert "m.json: it is larger" in message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", f"[{deepened(TRIAL, 199)}]"),
        ("t.jsonl", deepened(TRIAL, 200)),
        ("t.xml", suites(200)),
        ("t.json", f'{{"value": [{deepened(as_odata(item(1)), 198)}]}}'),
    ],
    ids=["json", "json-lines", "xml", "export"],
)
def test_exactly_200_levels_are_read(name, text, capped, project, tmp_path):
    (tmp_path / name).write_text(text)
    assert capped("import", project, tmp_path / name, "--json").json["new_runs"] == 1


@pytest.mark.parametrize("levels", [200, 201, 20_000])
def test_deep_json_in_a_cell_of_an_export_loses_no_item(levels, capped, project, tmp_path):
    cell = '{"a":' * levels + "1" + "}" * levels
    sent = write_export(tmp_path / "q.csv", [item(1) | {"Specific Data": cell}, item(2)])
    assert capped("import", project, sent, "--json").json["new_runs"] == 2
    assert capped("split", project, "UiPath queue").code == 0


@pytest.fixture
def book(tmp_path):
    return members_of(write_xlsx(tmp_path / "t.xlsx", Data=[list(TRIAL), list(TRIAL.values())]))


def row(place):
    return f"<row><c {place}><v>1</v></c></row>"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (row('r="XFD1048576"'), "spans 1,048,576 rows by 16,384 columns"),
        (row('r="ZZ900000"') + row('r="A4"'), "spans 900,000 rows by 702 columns"),
        (row("s='0' r='xfd99999'"), "spans 99,999 rows by 16,384 columns"),
        (row('r="B2000002"'), TOO_LONG),
        (row('r="B999999999"') + row('r="A4"'), TOO_LONG),
        ("<row>" + "<c/>" * 16_000 + "<c><v>1</v></c></row>" + row("") * 9000, "16,001 columns"),
    ],
    ids=["corner", "out-of-order", "other-spelling", "rows", "rows-out-of-order", "no-places"],
)
def test_a_sheet_with_a_vast_range(rows, cause, book, refused, project, tmp_path):
    book[SHEET] = book[SHEET].replace(b"</sheetData>", f"{rows}</sheetData>".encode())
    message = refused("import", project, arriving("folder", archive(tmp_path / "t.xlsx", book)))
    assert "t.xlsx: " in message
    assert cause in message


def test_a_vast_range_that_is_only_claimed_does_no_harm(book, capped, project, tmp_path):
    assert b'ref="A1:B2"' in book[SHEET]
    book[SHEET] = book[SHEET].replace(b'ref="A1:B2"', b'ref="A1:XFD1048576"')
    assert capped("import", project, archive(tmp_path / "t.xlsx", book), "--json").json["runs"] == 1


def test_one_long_shared_string_in_many_cells(book, refused, project, tmp_path):
    book[STRINGS] = book[STRINGS].replace(b"success", b"x" * 2**20)
    cells = "".join(f'<row><c r="A{n}" t="s"><v>3</v></c></row>' for n in range(3, 5000))
    book[SHEET] = book[SHEET].replace(b"</sheetData>", f"{cells}</sheetData>".encode())
    message = refused("import", project, archive(tmp_path / "t.xlsx", book))
    assert "t.xlsx: its cells hold more than 1 GiB of text" in message


def test_shared_strings_that_claim_to_be_billions(book, refused, project, tmp_path):
    book[STRINGS] = book[STRINGS].replace(b'uniqueCount="4"', b'uniqueCount="4000000000"')
    message = refused("import", project, archive(tmp_path / "t.xlsx", book))
    assert "t.xlsx: it has more than 40 million values" in message


@pytest.mark.parametrize("part", [SHEET, STRINGS])
def test_a_workbook_that_understates_a_part(part, book, refused, project, tmp_path):
    message = refused("import", project, understated(tmp_path / "t.xlsx", book, part))
    assert "t.xlsx: the workbook is cut short or damaged" in message


@pytest.mark.parametrize(
    ("members", "stated", "cause"),
    [
        ({}, {"header.json": 2**29 + 1}, "header.json is larger than 512 MiB"),
        ({"other": ""}, {"other": 50 * 2**30}, "unpacks to more than 50 GiB"),
        ({"header.json": deepened(INSPECT, 201)}, {}, TOO_DEEP),
        ({"summaries.json": json.dumps([{"id": n} for n in range(RUNS + 1)])}, {}, TOO_MANY),
    ],
    ids=["member", "whole", "depth", "samples"],
)
def test_an_inspect_archive(members, stated, cause, refused, project, tmp_path):
    log = archive(tmp_path / "t.eval", {"header.json": json.dumps(INSPECT)} | members, stated)
    message = refused("import", project, arriving("zip", log))
    assert "t.eval: " in message
    assert cause in message


def test_an_inspect_archive_that_understates_a_member(refused, project, tmp_path):
    log = understated(tmp_path / "t.eval", {"header.json": b"{}"}, "header.json")
    assert "t.eval: it is cut short" in refused("import", project, log)
