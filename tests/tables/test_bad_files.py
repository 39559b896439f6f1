"""Damaged and oversized tables are refused with their cause."""

import random
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter
from support.status import take
from support.tables import FORMS, read, rows_of, write_xlsx

from workbench.base.errors import Refusal

ROWS = rows_of("case_id,outcome,cost,started_at\nA,halt,1.5,2026-03-04\nB,success,2,2026-03-05")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", b"", "it is empty"),
        ("t.csv", b"case_id,outcome\n", "a header and no rows"),
        ("t.csv", b'case_id,outcome\n"A,halt\nB,failure\n', "row 2 has a quotation mark"),
        ("t.csv", b"case_id,outcome,outcome\nA,halt,success\n", "Several columns could be outcome"),
        ("t.csv", b"a,b\n1,2\n", "No kind of table has these columns: ‘a’ and ‘b’"),
        ("t.csv", b"case_id,outcome\n" + b"A,ok\n" * 2_000_001, "more than 2,000,000 rows"),
        ("t.json", b"[" * 300 + b"]" * 300, "more than 200 levels"),
        ("t.json", b'[{"case_id": "A", "outcome": "ok"}, 5]', "rows are not objects: 2"),
        ("t.jsonl", b'{"case_id": "A"}\n{"case_id":\n[]\n', "line 2: it is cut short.*line 3"),
        ("t.xlsx", b"\xd0\xcf\x11\xe0rest", "it has a password"),
        ("t.xlsx", b"PK\x03\x04rest", "cut short or damaged"),
        ("t.ods", b"PK\x03\x04rest", "Save it as .xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal_names_the_file_and_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Refusal, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


def test_a_stray_far_cell_is_refused_before_its_rectangle_is_allocated(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ROWS[0])
        sheet.write("XFD1048576", 1)
    with pytest.raises(Refusal, match="spans 1,048,576 rows by 16,384 columns"):
        read(tmp_path / "t.xlsx")


def repacked(path, name, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(path.with_stem("new"), "w") as new:
        for member in old.namelist():
            new.writestr(
                member, change(old.read(member), new) if member == name else old.read(member)
            )
    return path.with_stem("new")


def test_a_workbook_with_entities_or_a_vast_part_is_refused(tmp_path):
    path = write_xlsx(tmp_path / "t.xlsx", Data=ROWS)

    def with_entity(xml, _archive):
        return xml.replace(b"<sst", b'<!DOCTYPE sst [<!ENTITY a "b">]><sst')

    def with_vast_part(xml, archive):
        archive.filelist[0].file_size = 2**30
        return xml

    with pytest.raises(Refusal, match="DTD or entities"):
        read(repacked(path, "xl/sharedStrings.xml", with_entity))
    with pytest.raises(Refusal, match="unpacks to more than 512 MiB"):
        read(repacked(path, "xl/sharedStrings.xml", with_vast_part))


def test_a_hidden_sheet_is_named_and_left_until_it_is_asked_for(session, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        for name, row in (("Now", ROWS[1]), ("Old", ROWS[2])):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ROWS[0])
            sheet.write_row(1, 0, row)
        sheet.hide()
    assert "sheet Old: its sheet is hidden" in take(session, tmp_path / "t.xlsx").warnings[0]
    assert read(tmp_path / "t.xlsx", sheet="old").columns["case_id"] == ["B"]


@pytest.mark.parametrize("form", ["clean", "utf-16-tabs", "workbook", "json", "json-lines"])
def test_damage_anywhere_gives_a_table_or_a_refusal_and_never_a_crash(tmp_path, form):
    path = FORMS[form](tmp_path / "t", ROWS)
    whole, chance, read_anyway = path.read_bytes(), random.Random(1), 0
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        with suppress(Refusal):
            read_anyway += bool(read(path).numbers)
    assert read_anyway < 60
