"""Either file of a reconciliation over a limit, when it is compared and when it is only kept."""

import pytest
from support.effort import LONG
from support.oversized import archive, deepened, members_of, too_large, understated
from support.tables import give, write_xlsx

from workbench.actions.session import Session

SHEET = "xl/worksheets/sheet1.xml"
RECORD = {"Ref": "INV-1", "Amount": "1.50"}


def text(content):
    def write(path):
        path.write_text(content())
        return path

    return write


def book(path):
    return members_of(write_xlsx(path, Data=[list(RECORD), list(RECORD.values())]))


def vast_range(path):
    parts, corner = book(path), b'<row><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    return archive(path, parts | {SHEET: parts[SHEET].replace(b"</sheetData>", corner)})


FILES = {
    "large.csv": (too_large, "it is larger than 512 MiB"),
    "rows.csv": (text(lambda: "Ref,Amount\n" + "A,1\n" * 2_000_001), "2,000,000 rows"),
    "deep.json": (text(lambda: f"[{deepened(RECORD, 200)}]"), "200 levels deep"),
    "range.xlsx": (vast_range, "spans 1,048,576 rows by 16,384 columns"),
    "claimed.xlsx": (lambda path: archive(path, book(path), {SHEET: 2**29 + 1}), "512 MiB of XML"),
    "understated.xlsx": (lambda path: understated(path, book(path), SHEET), "cut short or damaged"),
}
if LONG:
    FILES |= {
        "cells.csv": (text(lambda: "Ref,Amount\n" + "," * 40_000_001), "40 million values"),
        "rows.jsonl": (text(lambda: '{"Ref":"A"}\n' * 2_000_001), "2,000,000 rows"),
    }


@pytest.fixture
def project(tmp_path):
    with Session.create(tmp_path / "work/project") as session:
        give(session, "case_id,reference,outcome\nqueue,INV-1,success")
    return session.folder.path


@pytest.mark.parametrize("name", FILES)
def test_either_side(name, refused, project, tmp_path):
    write, cause = FILES[name]
    over, sound = write(tmp_path / name), tmp_path / "sound.csv"
    sound.write_text("Ref,Amount\nINV-1,1.50\n")
    commands = [
        ("reconcile", project, "--records", over, "--expected", sound, "--key", "Ref"),
        ("reconcile", project, "--records", sound, "--expected", over, "--key", "Ref"),
        ("reconcile", project, "--records", over, "--expected", sound),
        ("import", project, over, "--as", "records"),
        ("import", project, over, "--as", "expected"),
    ]
    for command in commands if LONG else commands[:2]:
        message = refused(*command, mebibytes=128, lowered=write is too_large)
        assert f"{name}: " in message and cause in message, command
