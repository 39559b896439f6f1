"""Reviewing the outgoing text, and saving the key, from the command line."""

import csv
import json
import re

import openpyxl
import pytest
from support import engine
from support.scrubbing import PASSWORD, draft, leaks

from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.cli.main import run
from workbench.vault import secrets

EMAIL, IBAN, TYPED = "odile@example.org", "DE89370400440532013000", "Xk29-swordfish"
REASON = (
    "The Zorblax form did not open. " + "It was tried again. " * 8
) + f"Contact {EMAIL} about {IBAN} with password={TYPED}"


@pytest.fixture
def scrub(session, capsys):
    def command(name, *arguments):
        session.close()
        capsys.readouterr()
        status = run(["scrub", name, *map(str, (session.folder.path, *arguments))])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return command


def packed(session):
    with Session.open(session.folder.path, write=False) as reopened:
        return draft(reopened)


def group_key(listed, title):
    return re.search(rf"^(\w{{8}})  {title} \(", listed, re.MULTILINE)[1]


def test_a_long_halt_reason_is_shown_whole_and_its_hits_outlast_approval(session, scrub, tmp_path):
    report = engine.report(ending="halt") | {"halt": {"reason": REASON}}
    engine.write_run(tmp_path / "cases" / "representative" / "trial-01", report)
    import_paths(session, [tmp_path / "cases"])
    listed = scrub("list")[1]
    key = re.search(r"^(\w{8})  .*\n    \| The Zorblax form", listed, re.MULTILINE)[1]
    assert f"Contact {EMAIL} about {IBAN} with password=" in listed
    assert f"Masked until released: ‘{EMAIL}’, an e-mail address" in listed

    assert scrub("approve", key)[0] == 0
    assert leaks(packed(session).text, ["Zorblax", EMAIL, IBAN, TYPED]) == ["Zorblax"]
    assert scrub("release", EMAIL)[0] == 0
    assert leaks(packed(session).text, [EMAIL, IBAN, TYPED]) == [EMAIL]


def test_a_groups_key_covers_only_the_texts_that_were_listed(session, scrub):
    def set_(key, value):
        assert run(["set", str(session.folder.path), key, value]) == 0

    session.edit("Write", {"decision.boundary": "Only Zorblax invoices"})
    stale = [group_key(scrub("list")[1], "Page one")]
    set_("decision.boundary", "Only Quuxly invoices")
    stale.append(group_key(scrub("list")[1], "Page one"))
    set_("decision.limitations", '["Not for Frobnitz"]')
    for key in stale:
        status, said = scrub("approve", key)
        assert status == 2 and "changed or added" in said
    assert leaks(packed(session).text, ["Quuxly", "Frobnitz"]) == []

    key = group_key(scrub("list")[1], "Page one")
    assert scrub("approve", key)[0] == 0
    assert leaks(packed(session).text, ["Quuxly", "Frobnitz"]) == ["Quuxly", "Frobnitz"]
    assert scrub("approve", key, "--undo")[0] == 0
    assert leaks(packed(session).text, ["Quuxly", "Frobnitz"]) == []


def test_a_groups_approval_leaves_a_login_name_masked(clinic, scrub):
    groups = json.loads(scrub("list", "--json")[1])["groups"]
    assert scrub("approve", *(group["key"] for group in groups))[0] == 0
    values = json.loads(scrub("list", "--json")[1])["values"]
    assert [value["approved"] for value in values if value["kind"] == "user"] == [False]
    assert any(value["approved"] for value in values)


def test_the_list_holds_what_the_report_prints_unless_asked_for_all(clinic, scrub):
    found = json.loads(scrub("list", "--json")[1])
    usual, everything = scrub("list")[1], scrub("list", "--all")[1]
    texts = found["values"] + found["own_texts"]
    assert {text["printed"] for text in texts} == {True, False}
    for text in texts:
        assert text["key"][:8] in everything
        assert (text["key"][:8] in usual) is text["printed"]
    assert PASSWORD not in everything + json.dumps(found)


def test_a_text_cannot_pass_for_a_line_of_the_list(session, scrub):
    session.edit("Write", {"decision.boundary": "Zorblax\n00000000  Page one (1 text)"})
    assert not re.search("^00000000", scrub("list")[1], re.MULTILINE)


def test_the_key_keeps_text_as_text_and_holds_no_secret(clinic, scrub, memory_keyring, tmp_path):
    assert "Export the reviewer's edition first" in scrub("key", "--out", tmp_path / "key.csv")[1]
    formula, later = "=Zorblax(1)", "Quuxly"
    with Session.open(clinic.folder.path) as session:
        secrets.set_secret("erp", "Frobnitz-77")
        written = {
            "scrub.words": [formula],
            "decision.boundary": f"{formula} for {later} with Frobnitz-77 and {PASSWORD}",
        }
        session.edit("Write", written)
        export_pack(session, tmp_path / "pack.zip", ExportOptions(one_time_key=True))
    secrets.set_secret("later", later)
    for name in ("key.csv", "key.xlsx"):
        assert scrub("key", "--out", tmp_path / name, "--pack", tmp_path / "pack.zip")[0] == 0
    assert "already exists" in scrub("key", "--out", tmp_path / "key.csv")[1]

    with (tmp_path / "key.csv").open(encoding="utf-8-sig", newline="") as stream:
        in_csv = [row["original"] for row in csv.DictReader(stream)]
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "key.xlsx").active for cell in row]
    in_workbook = [cell.value for cell in cells if cell.value]
    assert not any(text.startswith("=") for text in in_csv)
    assert not any(cell.data_type == "f" for cell in cells)
    for originals in (in_csv, in_workbook):
        assert "[secret]" in originals and any("Zorblax" in text for text in originals)
        assert leaks(" ".join(originals), ["Frobnitz", later, PASSWORD]) == []
