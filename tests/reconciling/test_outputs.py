"""The command, the report, the customer's workbook and the packs."""

import io
import json

import pytest
from python_calamine import CalamineWorkbook
from support import honest
from support.packs import command_line
from support.reconciling import SUPPLIERS, planned_books
from support.scrubbing import draft

from workbench.actions.reconciling import reconcile as action
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.decision.assessment import assess
from workbench.model.facts import Facts

FIRST, FORMULA = "INV-7001", "=HYPERLINK(1)"
OPTIONS = ["--key", "Invoice=Ref", "--where", "User=ROBOT", "--compare", "Amount=Booked"]


@pytest.fixture
def books(session):
    books = planned_books(session)
    books.record(FIRST).update(Booked="1037.61", Name=FORMULA)
    books.post("INV-7002", Ref="0004711")
    books.post(books.add("halt"), User="CLERK")
    books.add(None)
    return books.import_log()


@pytest.fixture
def reconcile(books, capsys):
    (ledger, work), workbench = books.files(), command_line(capsys)
    folder = books.session.folder.path
    books.session.close()

    def run(*options):
        return workbench("reconcile", folder, "--expected", work, "--records", ledger, *options)

    run.other = lambda command, *arguments: workbench(command, folder, *arguments)
    run.codes = lambda: {f["code"] for f in run.other("status", "--json").json["findings"]}
    return run


def test_the_command_lists_each_reference_and_set_explains_one(reconcile):
    ran = reconcile(*OPTIONS, "--json")
    kinds = ("missing", "duplicated", "different", "written_despite_halt", "unexpected")
    listed = [[e["reference"] for e in ran.json[kind]] for kind in (*kinds, "not_attempted")]
    assert (ran.code, listed) == (0, [[], [], [FIRST], [], ["0004711"], ["INV-7011"]])
    assert ran.json["different"][0]["fields"] == [
        {"column": "Amount", "expected": "1037.11", "found": "1037.61", "differs": True}
    ]
    assert "unexpected-record" in reconcile.codes()
    said = '{"by": "Jane Clerk", "reason": "A test posting"}'
    assert reconcile.other("set", "explanations.0004711", said).code == 0
    assert "unexpected-record" not in reconcile.codes()


def test_a_preview_records_nothing_and_a_ruling_is_named(reconcile):
    ran = reconcile(*OPTIONS, "--preview")
    assert "Amount is ‘1037.61’, expected ‘1037.11’" in ran.out
    assert "silent-incorrect-success" not in reconcile.codes()
    reconcile(*OPTIONS)
    ran = reconcile(*OPTIONS, "--tolerance", "Amount=0.50")
    assert "Amount within 0.50" in ran.out
    assert "This ruling adds 1 condition" in ran.err


def test_most_wrong_exits_2_until_confirmed(reconcile):
    options = ["--key", "Invoice=Ref", "--compare", "Amount=Doc"]
    ran = reconcile(*options, "--json")
    assert (ran.code, ran.json["recorded"]) == (2, False)
    assert "9 of 9 records differ in Amount" in ran.err
    assert "Amount is ‘5000’, expected ‘1037.11’" in ran.err
    assert "reconciliation-not-confirmed" in reconcile.codes()
    assert reconcile(*options, "--confirm").code == 0
    assert "reconciliation-not-confirmed" not in reconcile.codes()
    assert "silent-incorrect-success" in reconcile.codes()


def test_without_a_key_the_options_are_proposed(reconcile):
    ran = reconcile()
    assert ran.code == 2
    assert "--key Invoice=Ref --compare Supplier=Name" in ran.err


def test_the_workbook_keeps_text_as_text(reconcile, tmp_path):
    out = tmp_path / "differences.xlsx"
    assert reconcile(*OPTIONS, "--compare", "Supplier=Name", "--out", out).code == 0
    book = CalamineWorkbook.from_filelike(io.BytesIO(out.read_bytes()))
    rows = book.get_sheet_by_name("Differences").to_python()[5:]
    assert rows[0][:7] == ["Different", FIRST, 1037.11, "1037.11", "1037.61", SUPPLIERS[1], FORMULA]
    assert rows[1][:5] == ["Unexpected", "0004711", 1074.12, "", "1074.12"]
    assert reconcile(*OPTIONS, "--out", out).code == 2


def test_a_raw_pack_has_the_files_and_says_what_was_compared(session, books):
    books.reconcile(compare=["Amount=Booked"], tolerance=["Amount=0.05"])
    raw = draft(session, raw=True)
    assert {"ledger.csv", "work.csv"} <= {path.rpartition("/")[2] for path in raw.files}
    for text in (
        "Amount within 0.05",
        "Supplier and Date",
        "User is ROBOT. It leaves out 1 of 11 rows",
        "Amount: 1037.61",
        "1,074.62 at stake",
    ):
        assert text in raw.text


def test_a_scrubbed_pack_reproduces_with_no_value_in_it(session, books):
    books.reconcile()
    books.record(FIRST).update(Booked="1037.11", Name=SUPPLIERS[1])
    books.reconcile()
    action.explain(session, ["0004711", "INV-7011"], **honest.RULING)
    scrubbed = draft(session)
    values = ["INV-70", "0004711", "1037.", "1,074", "1074.12", "2026-10-0", "ROBOT", "Brückner"]
    assert [value for value in values if value in scrubbed.text] == []
    again = assess(Facts.model_validate(scrubbed.json("data/facts.json")))
    assert [f.code for f in again.findings] == [f.code for f in session.assessment.findings]
    assert {"difference-explained", "rulings-improved-result"} <= {f.code for f in again.findings}


def test_values_that_the_report_has_anyway_do_not_stop_a_scrubbed_pack(session, books):
    today = clock.today().isoformat()
    books.record("0004711")["Booked"] = "22686.72"
    books.post(FIRST, Ref="1", Name="Missing", Booked="100", Day=today)
    books.post(FIRST, Ref="2026", Name="Verified", Booked="0.00", Day=f"{today[:4]}-01-05")
    books.reconcile()
    action.explain(session, ["0004711"], honest.CONSULTANT, "0004711 was a test for 22686.72")
    text = draft(session).text
    assert "was a test for" in text
    assert [value for value in ("0004711", "22686.72") if value in text] == []


def test_close_out_deletes_the_files_and_the_values(session, books, capsys, tmp_path):
    books.reconcile()
    action.explain(session, ["0004711"], **honest.RULING)
    sign_off(session, honest.CONSULTANT)
    folder, pack, workbench = session.folder.path, tmp_path / "pack", command_line(capsys)
    session.close()
    assert workbench("export", folder, "--out", pack, "--one-time-key").code == 0
    assert workbench("verify", pack, "--json").json["reproduced"]
    confirmed = ("--delete-raw-evidence", "--one-time-key")
    assert workbench("close-out", folder, "--pack", pack, *confirmed).code == 0
    left = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert [value for value in (b"INV-70", b"0004711", b"1037.61") if value in left] == []
    assert workbench("status", folder, "--json").json["recommendation"] == "no-go"


def test_the_shared_case_gives_its_answer(shared, tmp_path, capsys):
    case, workbench = shared / "cases" / "reconcile", command_line(capsys)
    expected, folder = json.loads((case / "expected.json").read_text("utf-8")), tmp_path / "new"
    workbench("new", folder)
    workbench("import", folder, case / "queue-items.csv")
    files = "--expected", case / "work-list.csv", "--records", case / "ledger.csv"
    fields = "Supplier=Name", "Amount=Betrag", "Invoice date=Belegdatum"
    rules = ["--key=Invoice=Referenz", "--where=Benutzer=ROBOT01"]
    rules += [f"--compare={pair}" for pair in fields]
    found = workbench("reconcile", folder, *files, *rules, "--json").json
    for name, references in expected["reconcile"].items():
        assert [each["reference"] for each in found[name]] == references
    metrics = workbench("status", folder, "--json").json["metrics"]
    assert {n: metrics[f"sprint.{n}"]["value"] for n in expected["sprint"]} == expected["sprint"]
