"""The Scrub review page, and a reviewer's view of a pack."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from support import engine, status
from support.scrubbing import png
from support.window import LEFT

from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.review import screenshot_review
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.pack.verify import verify
from workbench.vault.certificates import fingerprint


def _open_scrub_review(user):
    user.step("Scrub review")
    user.wait_for(lambda: not (user.page.surveying.is_busy or user.page.pictures.listing.is_busy))


def _look(user):
    user.wait_for(lambda: not user.page.pictures.burning.is_busy)
    user.settle()


def _approved_frames(user):
    return [cells[0].startswith("Approved") for cells in user.rows("Screenshots")]


def test_selecting_all_screenshots_approves_none_that_was_not_shown(blank, tmp_path):
    for number, colour in enumerate(("white", "teal", "navy")):
        report = engine.report()
        report["results"][0]["before_png"] = "steps/first.png"
        folder = tmp_path / "runs" / colour
        engine.write_run(folder, report | {"total_ms": 1000 + number})
        engine.write(folder / "steps" / "first.png", png(Image.new("RGB", (400, 250), colour)))
    blank.import_(tmp_path / "runs")
    _open_scrub_review(blank)
    blank.tab("Screenshots")
    blank.table("Screenshots").setFocus()
    _look(blank)
    blank.press("Ctrl+A")
    blank.click("Approve")
    assert "not been shown 3 screenshots" in blank.text()
    assert _approved_frames(blank) == [False] * 4

    blank.select("Screenshots", "R-0001")
    for key in "ANA":
        _look(blank)
        blank.press(key)
    assert _approved_frames(blank) == [True, False, True, False]


def test_a_drawn_box_is_burnt_in_and_withdraws_the_approval(fresh, tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (400, 250), "white").save(picture, "PNG")
    report = engine.report()
    report["results"][0]["before_png"] = "steps/first.png"
    engine.write_run(tmp_path / "run", report)
    engine.write(tmp_path / "run" / "steps" / "first.png", picture.getvalue())
    fresh.import_(tmp_path / "run")
    _open_scrub_review(fresh)
    fresh.tab("Screenshots")
    fresh.select("Screenshots", "before")
    (shot,) = fresh.table("Screenshots").selected()
    _look(fresh)
    fresh.click("Approve")
    assert _approved_frames(fresh) == [True, False]

    editor = fresh.page.pictures.editor
    middle = editor.frame().center().toPoint()
    QTest.mousePress(editor, LEFT, pos=middle - QPoint(30, 20))
    QTest.mouseRelease(editor, LEFT, pos=middle + QPoint(30, 20))
    fresh.settle()
    assert _approved_frames(fresh) == [False, False]
    burnt = Image.open(
        io.BytesIO(screenshot_review.preview(fresh.window.context.session, shot.sha256))
    )
    assert burnt.convert("L").getpixel((200, 125)) == 0
    assert burnt.convert("L").getpixel((390, 240)) == 255

    editor.setFocus()
    for keys in ("Space", "Down", "Down", "Right", "Space"):
        fresh.press(keys)
    assert len(editor.boxes) == 2


def test_secrets_need_a_keyring(user):
    user.menus._manage_secrets()
    user.settle()
    user.click("Add or replace")
    user.type("Name", "ledger")
    value = user.type("Value", "correct horse")
    user.click("Store")
    assert "no keyring" in user.text()
    assert value.echoMode() is QLineEdit.EchoMode.Password
    user.click("Cancel")
    user.click("Close")


def test_a_working_file_is_saved(complete, tmp_path):
    complete.step("Coverage")
    complete.click("Save as a file")
    complete.choose("File", "Coverage matrix as CSV")
    complete.type("Save in", str(tmp_path))
    complete.type("Name", "matrix")
    complete.click("Save")
    complete.click("Close")
    assert (tmp_path / "matrix.csv").read_text(encoding="utf-8-sig").startswith("step_id,")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    root = tmp_path_factory.mktemp("exported")
    engine.write_campaign(root / "campaign", cases=engine.COMPLETE)
    with pytest.MonkeyPatch.context() as patch, Session.create(root / "project") as session:
        patch.setenv("WORKBENCH_HOME", str(root / "home"))
        import_paths(session, [root / "campaign"])
        session.edit("Fill in", status.STATEMENTS)
        sign_off(session, "First Person")
        export_pack(session, root / "pack", ExportOptions(one_time_key=True))
    return root


def _checks(user):
    return [
        user.find(label, object).accessibleName().split(",")[0]
        for label in ("Intact:", "Signed:", "Signer trusted:", "Figures reproduced:")
    ]


def test_a_reviewer_checks_trusts_and_comments(user, exported, tmp_path):
    pack = exported / "pack"
    user.click("Verify a pack")
    user.pick_path(pack / "report.pdf")
    assert _checks(user) == [
        "Intact: Yes",
        "Signed: Yes",
        "Signer trusted: Not checked",
        "Figures reproduced: Yes",
    ]
    user.click("Compare fingerprint")
    user.type("Fingerprint", "0" * 64)
    user.click("Compare and remember")
    assert "not the fingerprint" in user.text()
    user.type("Fingerprint", fingerprint(verify(pack).certificate).upper())
    user.click("Compare and remember")
    assert "Signer trusted: Yes" in _checks(user)

    user.click("Save receipt")
    user.type("Save in", str(pack))
    user.type("Name", "receipt")
    user.click("Save")
    assert "lies in the pack" in user.text()
    user.type("Save in", str(tmp_path))
    user.click("Save")
    assert json.loads((tmp_path / "receipt.json").read_text())["trusted"] is True
    user.tab("Comments")
    user.click("Add a comment")
    user.type("Comment", "Why only three trials?")
    user.type("Save in", str(tmp_path))
    user.click("Save")
    assert "Why only three trials?" in (tmp_path / "pack-comments.json").read_text()

    for topic in list(user.window.workspace.topics):
        user.step(topic.label)
    user.click("Verified: 100%")
    user.select("Runs", "Verified")
    user.press("Return")
    assert "verified" in user.dialog.banner.title.text()
    user.click("Close")
    assert verify(pack).passed


def test_a_pack_that_names_no_workflow_is_reviewed_under_its_own_name(user, tmp_path):
    with Session.create(tmp_path / "project") as session:
        export_pack(session, tmp_path / "nameless", ExportOptions(one_time_key=True))
    user.open(tmp_path / "nameless")
    assert user.dialog is None and "nameless" in user.text()
    assert user.window.context.review.verification.passed


def test_a_changed_pack_never_shows_its_go(user, exported, tmp_path):
    pack = shutil.copytree(exported / "pack", tmp_path / "pack")
    (pack / "data" / "trials.csv").write_text("changed")
    user.drop(pack)
    assert "trials.csv" in user.text()
    assert user.window.workspace.findings.banner.title.text() == "Not verified"
    user.step("Decision")
    assert user.page.banner.title.text() == "Not verified"


def test_a_pack_that_was_cut_short_is_said_to_be(user, exported, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        archive.write(exported / "pack" / "data/assessment.json", "data/assessment.json")
    (tmp_path / "pack.zip").write_bytes((tmp_path / "pack.zip").read_bytes()[:500])
    user.open(tmp_path / "pack.zip")
    assert "cut short" in user.text() and "project" not in user.text()
    user.click("Close")


def test_a_report_alone_vouches_for_no_other_file(user, exported, tmp_path):
    user.open(Path(shutil.copy(exported / "pack" / "report.pdf", tmp_path)))
    assert _checks(user)[::3] == ["Intact: Yes", "Figures reproduced: Not checked"]
    assert "this report only" in user.text() and "every file" not in user.text()
    user.click("Close")


def test_close_out_needs_its_word_and_leaves_a_read_only_project(user, exported, tmp_path):
    project = shutil.copytree(exported / "project", tmp_path / "project")
    user.open(project)
    _open_scrub_review(user)
    user.tab("Key and retention")
    user.click("Close out")
    user.pick_path(exported / "pack" / "report.pdf")
    assert "Save the key first" in user.text()
    user.click("Save the key")
    user.type("Save in", str(exported / "pack" / "data"))
    user.click("Save")
    assert "lies in a pack" in user.text()
    user.type("Save in", str(tmp_path))
    user.click("Save")
    user.wait_for(lambda: "The key is saved" in user.text())
    assert zipfile.is_zipfile(tmp_path / "placeholder-key-raw.xlsx")
    user.type("Type ‘delete’", "yes")
    user.click("Delete and close out")
    assert (project / "evidence").exists()
    user.type("Type ‘delete’", "delete")
    user.click("Delete and close out")
    user.wait_for(lambda: "closed out" in user.text())
    user.click("Close")
    assert not (project / "evidence").exists()
    assert user.assessment.recommendation == "go"
