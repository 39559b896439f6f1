"""A customer's folder, dropped on the window: the preview, its choices, and attachments."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel
from support import engine
from support.customer_folder import customer_folder, invoice, log_rows, write_picture
from support.tables import write_csv, write_xlsx
from support.window import User

from workbench.model.attachments import attachments_of
from workbench.model.evidence.batch import FileRole
from workbench.storage.own_files import other_files


def _uses(user):
    choices = (c for c in user.dialog.findChildren(QComboBox) if c.isVisible())
    return {c.accessibleName()[5:-3]: c.currentText() for c in choices}


def _kept(user, role):
    return [file.name for file in user.assessment.facts.evidence.kept_as(role)]


def _attached(user):
    return {a.file.name: (a.target, a.caption) for a in attachments_of(user.assessment.facts)}


def _figures(user, *names):
    return tuple(user.assessment.metrics[f"sprint.{name}"].value for name in names)


@pytest.mark.parametrize("form", ["folder", "files", "zip"])
def test_a_customers_folder_is_imported_with_one_click(blank, tmp_path, form):
    folder = customer_folder(tmp_path / "sent")
    if form == "zip":  # A ZIP within a ZIP is not opened.
        (folder / "InvoiceBot.zip").rename(folder / "InvoiceBot.bprelease")
        blank.drop(Path(shutil.make_archive(folder, "zip", folder)))
    else:
        blank.drop(*([folder] if form == "folder" else folder.iterdir()))
    assert _uses(blank) == {
        "robot log.csv": "Run log",
        "November.xlsx": "Expected records",
        "download.csv": "System of record",
        next(folder.glob("InvoiceBot.*")).name: "Bundle (the robot)",
        "Process description.docx": "Attachment",
        "6 pictures": "Attachment",
        "notes.bin": "Leave out",
    }
    blank.click("Import")

    assert _figures(blank, "trials", "unverified", "halts", "failures") == (200, 188, 8, 4)
    assert len(blank.assessment.sprint.cases) == 1
    runs = blank.assessment.facts.evidence.runs
    assert len({run.inputs for run in runs}) == 200
    assert (runs[7].reference, runs[7].latency_s) == (invoice(7), 27)
    assert _kept(blank, FileRole.EXPECTED) == ["November.xlsx"]
    assert _kept(blank, FileRole.RECORDS) == ["download.csv"]
    targets = {name: target for name, (target, _) in _attached(blank).items() if target}
    assert (len(_attached(blank)), targets) == (7, {"error_INV-4107.png": "run:R-0008"})
    assert not [f.code for f in blank.assessment.findings if f.code.startswith("adverse-trial")]


def test_a_folder_dropped_on_the_start_page_is_previewed_in_a_new_project(user, tmp_path):
    user.drop(customer_folder(tmp_path / "sent"))
    user.type("Project name", "acme")
    user.type("Keep it in", str(tmp_path))
    user.click("Create")
    user.click("Import")
    assert _figures(user, "trials") == (200,)


def test_the_three_files_of_a_reconciliation_are_told_apart(blank, shared):
    blank.import_(*(shared / "cases" / "reconcile").glob("*.csv"))
    assert _kept(blank, FileRole.EXPECTED) == ["work-list.csv"]
    assert _kept(blank, FileRole.RECORDS) == ["ledger.csv"]
    assert len(blank.assessment.facts.evidence.runs) == 238


@pytest.mark.parametrize(("use", "role"), [("Leave out", None), ("Attach", FileRole.ATTACHMENT)])
def test_a_log_that_is_not_counted_stays_on_record(blank, tmp_path, use, role):
    blank.drop(customer_folder(tmp_path / "sent"))
    blank.choose("Take robot log.csv", use)
    assert "200 runs, 12 of them no reported success" in blank.text()
    blank.click("Import")
    evidence = blank.window.context.session.folder.evidence()
    (unread,) = evidence.unread
    assert (unread.runs, unread.unsuccessful, unread.kept_as, evidence.runs) == (200, 12, role, ())


def test_the_engines_runs_are_one_row_and_can_be_left_out(blank, campaign):
    engine.write_campaign(campaign / "again")
    blank.drop(campaign / "again")
    (runs,) = (name for name in _uses(blank) if name.endswith("run folders"))
    blank.choose(f"Take {runs}", "Leave out")
    blank.click("Import")
    evidence = blank.assessment.facts.evidence
    assert evidence.bundles and not evidence.runs and not evidence.problems
    assert f"{evidence.unread[0].runs} run folders" == runs
    assert {file.role for file in blank.window.context.session.folder.files()} == {FileRole.BUNDLE}


def test_files_that_need_something_say_so_and_do_not_block_the_others(blank, tmp_path):
    folder = customer_folder(tmp_path / "sent")
    rows = log_rows()
    rows[1][2] = "Parked"
    write_csv(folder / "robot log.csv", rows)
    (folder / "checks.csv").write_text('case_id,record_correct\na,"no\n')
    blank.drop(folder)
    assert "Choose a meaning for ‘Parked’ in ‘Status’" in blank.text()
    assert _uses(blank)["checks.csv"] == "Evidence"
    blank.choose("Take November.xlsx", "Attachment")
    blank.click("Details of robot log.csv")
    assert "So far: 187 succeeded, 8 business exceptions, 4 failed." in blank.text()
    blank.choose("Parked", "Failed")
    assert "187 succeeded, 8 business exceptions, 5 failed." in blank.text()
    blank.click("Continue")
    assert not blank.dialog.confirm.isEnabled()
    blank.choose("Take checks.csv", "Leave out")
    blank.click("Import")
    assert _figures(blank, "trials", "failures") == (200, 5)
    assert "November.xlsx" in _attached(blank)
    assert [item.path for item in blank.assessment.facts.evidence.unread] == ["sent/checks.csv"]


def test_an_outcome_is_split_by_a_second_column_with_the_counts_in_view(blank, tmp_path):
    rows = log_rows()
    rows[0][3] = "Grp"
    blank.drop(write_csv(tmp_path / "log.csv", rows))
    blank.click("Details of log.csv")
    assert "188 succeeded, 12 failed." in blank.text()
    blank.choose("Does a second column", "Grp")
    assert "188 succeeded, 8 business exceptions, 4 failed." in blank.text()
    blank.choose("Failed with System", "Business exception")
    assert "188 succeeded, 12 business exceptions." in blank.text()
    blank.click("Continue")
    assert "188 reported as a success" in blank.text()
    blank.click("Import")
    # The file does not call those four a business exception, so that is a ruling.
    assert "adverse-trial-mapped-away" in {f.code for f in blank.assessment.findings}


def test_runs_that_an_import_voids_are_named_with_the_reason(blank, tmp_path):
    rows = [["case_id", "outcome", "bundle_digest"], ["a", "success", "ab" * 32]]
    blank.import_(write_csv(tmp_path / "trials.csv", rows))
    (tmp_path / "robot.bprelease").write_text("version 2")
    blank.drop(tmp_path / "robot.bprelease")
    assert "Some runs will not count" in blank.text()
    assert "1 run (R-0001). They name the bundle abababababab" in blank.text()
    assert "Until now, 1 of them counted" in blank.text()


def test_a_long_list_of_files_hides_neither_the_void_runs_nor_the_buttons(blank, tmp_path):
    rows = [["case_id", "outcome", "bundle_digest"], ["a", "success", "ab" * 32]]
    blank.import_(write_csv(tmp_path / "trials.csv", rows))
    sent = customer_folder(tmp_path / "sent")
    for n in range(12):
        write_csv(sent / f"other {n}.csv", [[f"Part {n}", "Price"], ["Bolt", 2]])
    blank.drop(sent)
    (warning,) = (w for w in blank.dialog.findChildren(QLabel) if "not counted: 1 run" in w.text())
    assert warning.visibleRegion().boundingRect() == warning.rect()
    assert blank.dialog.geometry().bottom() <= blank.window.geometry().bottom()


def test_a_drop_attaches_to_the_run_step_or_finding_under_it(blank, campaign, tmp_path):
    user = blank
    user.import_(campaign)
    finding = user.assessment.findings[0]
    (tmp_path / "process.pdf").write_bytes(b"%PDF-1.7\n")
    user.import_(tmp_path / "process.pdf")

    card = user.find(f"{finding.severity.label}: {finding.title}", object)
    user.drop(write_picture(tmp_path / "finding.png"), on=card)
    user.type("Caption", "As it was found")
    user.click("Attach")

    user.step("Coverage")
    table = user.page.tables["step"]
    second = table.view.visualRect(table.model.index(1, 0)).center()
    user.drop(write_picture(tmp_path / "step.png"), on=table.view.viewport(), at=second)
    user.click("Attach")
    step = table.model.shown_ids[1]

    user.window.workspace.go_to(None, ["run:R-0002"])
    user.settle()
    user.click("View")
    user.drop(write_picture(tmp_path / "run.png"), on=user.dialog)
    user.click("Attach")
    user.click("Close")
    assert _attached(user) == {
        "process.pdf": ("", ""),
        "finding.png": (f"finding:{finding.code}", "As it was found"),
        "step.png": (f"step:{step}", ""),
        "run.png": ("run:R-0002", ""),
    }


def test_an_attachment_is_captioned_moved_and_opened_from_the_list(blank, tmp_path, monkeypatch):
    picture = write_picture(tmp_path / "shot.png")
    blank.import_(write_csv(tmp_path / "log.csv", log_rows(5)), picture)
    blank.tab("Files and attachments")
    blank.select("Kept files", "shot.png", column=2)
    blank.press("F2")
    QTest.keyClicks(blank.window.focusWidget(), "The blocked supplier")
    blank.press("Return")
    blank.click("Move to")
    blank.choose("It belongs to", "A run")
    blank.type("Run", "INV-9")
    blank.click("Save")
    assert "No run has the id or the reference ‘INV-9’" in blank.text()
    blank.type("Run", invoice(3))
    blank.click("Save")
    assert _attached(blank) == {"shot.png": ("run:R-0004", "The blocked supplier")}

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    blank.click("Open")
    copy = Path(opened[0].toLocalFile())
    assert (copy.name, copy.read_bytes()) == ("shot.png", picture.read_bytes())
    assert copy.is_relative_to(blank.folder)
    assert not [path for path in other_files(blank.folder) if "opened" in path]


def test_every_sheet_of_a_log_is_read_and_a_longer_sheet_does_not_hide_it(blank, tmp_path):
    header, *rows = log_rows(20)
    rows[15][2] = "Parked"
    work = [["Invoice", "Amount"], *([invoice(n), n] for n in range(50))]
    sheets = {"Work": work, "Monday": [["Robot log"], [], header, *rows[:10]]}
    blank.drop(write_xlsx(tmp_path / "log.xlsx", **sheets, Tuesday=[header, *rows[10:]]))
    blank.choose("Parked", "Failed")
    blank.click("Continue")
    assert "log.xlsx, sheet Work" in blank.text()
    blank.click("Import")
    assert _figures(blank, "trials", "halts", "failures") == (20, 1, 2)


def test_the_preview_works_with_jobs_in_real_children(qtbot, tmp_path):
    folder = customer_folder(tmp_path / "sent")
    (folder / "checks.csv").write_text("case_id,record_correct\na,perhaps\n")
    with User(qtbot, real_children=True) as user:
        user.new_project(tmp_path)
        user.drop(Path(shutil.make_archive(folder, "zip", folder)))
        assert "‘perhaps’ is not yes or no" in user.text()
        user.choose("Take checks.csv", "Leave out")
        user.click("Import")
        assert (*_figures(user, "trials"), len(_attached(user))) == (200, 7)


def test_an_answer_about_one_export_leaves_the_others_alone(blank, shared):
    exports = shared / "cases" / "exports"
    blank.drop(exports / "real" / "cli-jobs.json", exports / "uipath-odata.json")
    blank.click("Details of cli-jobs.json")
    question = blank.dialog.findChild(QComboBox)
    blank.choose(question.accessibleName(), question.itemText(1))
    blank.click("Continue")
    blank.click("Import")
    assert len(blank.assessment.facts.evidence.tables) == 2
