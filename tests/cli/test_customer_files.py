"""A customer's own files on the command line: advice on a folder, run logs and attachments."""

import json
import os
import shutil
import subprocess

import mslex
import pytest
from support.customer_folder import customer_folder, invoice, log_rows, write_picture
from support.exports import item, write_export
from support.tables import write_csv

from workbench.actions.session import Session
from workbench.document.blocks import Table
from workbench.model.attachments import attachments_of
from workbench.report.sections.identification import _kept_files


@pytest.fixture
def project(workbench):
    workbench("new", "p")
    return "p"


def _facts(tmp_path):
    with Session.open(tmp_path / "p", write=False) as session:
        return session.assessment.facts


def _as_a_shell_reads(command):
    if os.name == "nt":
        return mslex.split(command)[1:]
    printed = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {command}"], text=True)
    return printed.splitlines()[1:]


def _advised(text):
    return [line for line in text.splitlines() if line.startswith("  workbench ")]


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_customers_folder_is_taken_as_the_preview_proposes(
    workbench, project, tmp_path, is_zipped
):
    sent = customer_folder(tmp_path / "sent")
    (sent / "InvoiceBot.zip").rename(sent / "InvoiceBot.bprelease")
    (sent / "broken.xlsx").write_bytes(b"no workbook")
    path = shutil.make_archive(sent, "zip", sent) if is_zipped else sent
    ran = workbench("import", project, path, "--case", "invoices", "--json")
    assert ran.code == 0 and "outcome from ‘Status’" in ran.err and "not used" not in ran.err
    printed = json.loads(ran.out)
    assert (printed["runs"], len(printed["bundles"])) == (200, 1)
    roles = [file["role"] for file in printed["kept"]]
    assert sorted(roles) == ["attachment"] * 7 + ["expected", "records"]
    skipped = {file["path"].rpartition("/")[2] for file in printed["skipped_files"]}
    assert skipped == {"broken.xlsx", "notes.bin"}
    assert {run.case_id for run in _facts(tmp_path).evidence.runs} == {"invoices"}


def test_a_log_with_an_unknown_word_stays_out_on_record_until_it_is_read(
    workbench, project, tmp_path
):
    sent, rows = customer_folder(tmp_path / "sent"), log_rows()
    rows[2][2] = "Parked"
    log = write_csv(sent / "robot log.csv", rows)
    ran = workbench("import", project, sent)
    assert ran.code == 0 and "Choose a meaning for ‘Parked’" in ran.err
    evidence = _facts(tmp_path).evidence
    assert (evidence.runs, [item.runs for item in evidence.unread]) == ((), [200])

    (tmp_path / "words.json").write_text('{"values": {"outcome": {"Parked": "failure"}}}')
    workbench("import", project, log, "--as", "run-log", "--mapping", tmp_path / "words.json")
    evidence = _facts(tmp_path).evidence
    assert len(evidence.runs) == 200
    assert "Imported later" in str(list(_kept_files(evidence)))


def test_an_export_brings_the_files_beside_it(workbench, project, tmp_path):
    sent = customer_folder(tmp_path / "sent")
    (sent / "robot log.csv").unlink()
    write_export(sent / "items.csv", [item(n, reference=invoice(n)) for n in range(1, 9)])
    assert workbench("import", project, sent).code == 0
    evidence = _facts(tmp_path).evidence
    assert (len(evidence.runs), len(evidence.kept)) == (8, 9)


def test_each_command_that_is_advised_takes_its_file(workbench, project, tmp_path):
    sent = customer_folder(tmp_path / "from them")
    write_csv(sent / "trials.csv", [["case_id", "outcome"], ["a", "success"]])
    ran = workbench("import", project, sent)
    assert "robot log.csv seems to be a run log" in ran.out
    commands = _advised(ran.out)
    assert [workbench(*_as_a_shell_reads(command)).code for command in commands] == [0] * 6
    evidence = _facts(tmp_path).evidence
    assert (len(evidence.runs), len(evidence.bundles), len(evidence.kept)) == (201, 1, 9)
    findings = workbench("status", project, "--json").json["findings"]
    assert "evidence-not-counted" not in {finding["code"] for finding in findings}


def test_a_folder_gives_what_is_recognised_and_names_the_rest(workbench, project, tmp_path):
    folder = customer_folder(tmp_path / "sent")
    write_csv(folder / "trials.csv", [["case_id", "outcome"], ["a", "success"]])
    ran = workbench("import", project, folder, "--json")
    printed = json.loads(ran.out)
    others = {other["path"]: other for other in printed["other_files"]}
    assert (ran.code, printed["runs"], printed["kept"]) == (0, 1, [])
    assert others["sent/download.csv"]["command"].endswith("download.csv --as records")
    assert others["sent/notes.bin"]["command"] is None
    assert "sent/November.xlsx seems to be a work list" in ran.err


def test_a_guessed_log_says_what_was_guessed_and_refuses_unknown_words(
    workbench, project, tmp_path
):
    rows = log_rows(10)
    rows[2][2] = "Parked"
    refused = workbench("import", project, write_csv(tmp_path / "a.csv", rows), "--as", "run-log")
    assert refused.code == 2 and "row 3, column Status: ‘Parked’" in refused.err
    assert "‘Failed’ with ‘Business’ as business exception" in refused.err
    log = write_csv(tmp_path / "b.csv", log_rows(10))
    assert workbench("import", project, log, "--as", "run-log", "--case", "invoices").code == 0
    assert {run.case_id for run in _facts(tmp_path).evidence.runs} == {"invoices"}


@pytest.mark.parametrize("kind", ["attachment", "expected", "records"])
def test_keeping_a_log_does_not_hide_its_failures(workbench, project, tmp_path, kind):
    ran = workbench("import", project, write_csv(tmp_path / "log.csv", log_rows()), "--as", kind)
    assert "200 runs, 12 of them no reported success" in ran.err
    tables = [b for b in _kept_files(_facts(tmp_path).evidence) if isinstance(b, Table)]
    assert tables[-1].rows[0][:2] == ("log.csv", "200 runs, 12 of them no reported success")


def test_attach_takes_a_target_and_a_caption_and_refuses_a_wrong_target(
    workbench, project, tmp_path
):
    workbench("import", project, write_csv(tmp_path / "l.csv", log_rows(5)), "--as", "run-log")
    shot = write_picture(tmp_path / f"{invoice(1)}.png")
    for target in ("run:R-0099", "step:save", "finding:nothing", "case:a"):
        refused = workbench("attach", project, shot, "--to", target)
        assert refused.code == 2 and target.partition(":")[2] in refused.err
    assert not _facts(tmp_path).evidence.kept

    assert "attached to run R-0002" in workbench("attach", project, shot).out
    workbench("attach", project, shot, "--to", "run:R-0004", "--caption", "Blocked")
    workbench("attach", project, write_picture(tmp_path / f"{invoice(1)} {invoice(2)}.png"))
    workbench("attach", project, write_picture(tmp_path / f"{invoice(1)}9.png"))
    assert workbench("set", project, "attachments.F-0002.caption", "Two items").code == 0
    assert workbench("set", project, "attachments.F-0009.caption", "None").code == 2
    listed = [(a.target, a.caption, a.file.is_picture) for a in attachments_of(_facts(tmp_path))]
    assert listed == [("run:R-0004", "Blocked", True), ("", "Two items", True), ("", "", True)]
    assert len(workbench("attach", project).out.splitlines()) == 3


def test_a_scrubbed_pack_holds_no_kept_file_and_no_name_of_one(workbench, project, tmp_path):
    log = write_csv(tmp_path / "Okonkwo log.csv", log_rows(5))
    workbench("import", project, log, "--as", "records")
    workbench(
        "attach", project, write_picture(tmp_path / "Okonkwo.png"), "--to", "finding:no-bundle"
    )
    assert len(_facts(tmp_path).project.attachments) == 1
    assert workbench("export", project, "--out", "pack", "--one-time-key").code == 0
    assert workbench("verify", "pack").code == 0
    packed = b"".join(p.read_bytes() for p in (tmp_path / "pack").rglob("*") if p.is_file())
    assert b"Okonkwo" not in packed and invoice(1).encode() not in packed
