"""Attaching by a drop, choosing exhibits, and exporting for both readers."""

import pytest
from PySide6.QtGui import QDesktopServices
from support.pictures import AS_SAVED
from support.scrubbing import import_clinic

from workbench.actions.session import Session
from workbench.model.attachments import attachments_of
from workbench.model.journal import Event
from workbench.pack.verify import verify


@pytest.fixture
def clinic(user, tmp_path):
    with Session.create(tmp_path / "project") as session:
        import_clinic(session, tmp_path / "clinic")
        session.edit("Name", {"identification.customer": "Acme"})
    user.open(tmp_path / "project")
    return user


def drop_on_the_halt(user, path, content):
    path.write_bytes(content)
    user.window.workspace.go_to(None, ["run:R-0002"])
    user.settle()
    table = user.page.tables["run"]
    spot = table.view.visualRect(table.model.index(0, 0)).center()
    user.drop(path, on=table.view.viewport(), at=spot)


@pytest.mark.parametrize("name", ["IMG_0412.HEIC", "robot.log", "screen recording.mp4"])
def test_any_document_dropped_on_a_run_is_attached_to_it(clinic, tmp_path, name):
    drop_on_the_halt(clinic, tmp_path / name, b"Some content")
    clinic.click("Attach")
    (kept,) = attachments_of(clinic.assessment.facts)
    assert (kept.file.name, kept.target) == (name, "run:R-0002")
    clinic.click("View")
    assert name in clinic.text()


def test_a_table_dropped_on_a_run_belongs_to_it_if_it_is_kept_as_an_attachment(clinic, tmp_path):
    drop_on_the_halt(clinic, tmp_path / "notes.csv", b"who,said\nClerk,It hung\n")
    clinic.choose("Take notes.csv", "Attach")
    clinic.click("Import")
    assert [each.target for each in attachments_of(clinic.assessment.facts)] == ["run:R-0002"]


def test_a_dropped_photo_becomes_an_exhibit_that_can_be_approved_or_left_out(clinic, tmp_path):
    user = clinic
    drop_on_the_halt(user, tmp_path / "IMG_0413.jpg", AS_SAVED["sideways.jpg"]())
    user.type("Caption", "The ward list")
    user.click("Attach")
    user.step("Report")
    assert "2 exhibits not approved for a reviewer" in user.text()
    user.click("Exhibits")
    user.select("Exhibits", "Exhibit 1")
    user.click("Leave out")
    assert user.assessment.project.exhibits == {"R-0002": False}
    user.select("Exhibits", "The ward list")
    assert "Exhibit 1" in str(user.rows("Exhibits")[1])
    shown = user.find("The picture, or the screen before", object)
    user.wait_for(lambda: shown.true_size.toTuple() == (60, 90))
    user.click("Approve for a reviewer")
    review = user.page.pictures
    user.wait_for(lambda: review.isVisible() and not review.editor.shown.isNull())
    assert review.editor.true_size.toTuple() == (60, 90)
    review.editor.repaint()
    user.click("Approve (A)")
    user.step("Report")
    assert "not approved for a reviewer" not in user.text()


def test_one_export_makes_both_editions_under_their_own_names(clinic, tmp_path, monkeypatch):
    user = clinic
    user.step("Report")
    user.click("Export")
    user.choose("Who is it for?", "Both")
    user.type("Save in", str(tmp_path / "out"))
    user.click("Sign and export")
    assert "Checked: intact" in user.text(), user.text()
    own, scrubbed = (
        next(tmp_path.glob(f"out/acme-*{n}s-edition-*")) for n in ("customer", "reviewer")
    )
    assert (verify(own).about.raw, verify(scrubbed).about.raw) == (True, False)
    entries = user.window.context.session.folder.journal.entries
    assert [e.get("name") for e in entries if e.event is Event.EXPORT] == [own.name, scrubbed.name]
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    user.click("Open the summary")
    assert opened == [(own / "summary.pdf").as_posix()]
    assert (own / "summary.pdf").is_file()


def test_the_report_of_a_zip_is_saved_beside_it_under_the_packs_name(clinic, tmp_path):
    user = clinic
    user.step("Report")
    user.click("Export")
    user.choose("Who is it for?", "The customer")
    user.choose("As", "One ZIP")
    user.type("Save in", str(tmp_path / "out"))
    user.click("Sign and export")
    user.click("Save the report alone")
    (pack,) = tmp_path.glob("out/acme-*-customers-edition-*.zip")
    assert verify(pack.with_suffix(".pdf")).report_sha256 == verify(pack).report_sha256
