"""A picture over 100 megapixels is kept as evidence, and never decoded."""

import pytest
from support.disk import edit_json
from support.oversized import LOWERED, blank_png, too_large
from support.scrubbing import approve_by_hand, import_clinic

from workbench.actions.exporting.logo import set_logo
from workbench.actions.review.screenshot_review import screenshots
from workbench.actions.session import Session
from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.scrub.screenshots.pictures import opened

VAST = blank_png(10_001, 10_000)
CAUSE = "more than 100 megapixels"


@pytest.fixture
def with_vast_screenshot(project, tmp_path):
    with Session.open(project) as session:
        import_clinic(session, tmp_path / "evidence", [VAST, VAST])
        assert sha256_bytes(VAST) in [shot.sha256 for shot in screenshots(session)]
        approve_by_hand(session, sha256_bytes(VAST))
    return project


def test_an_approved_screenshot_stops_the_export(with_vast_screenshot, refused, tmp_path):
    out = tmp_path / "pack"
    message = refused("export", with_vast_screenshot, "--out", out, "--one-time-key")
    assert f"save.png: The picture has {CAUSE}" in message
    assert not out.exists()


def test_a_logo_put_into_project_json_by_hand(with_vast_screenshot, refused, tmp_path):
    edit_json(with_vast_screenshot / "project.json", {"branding": {"logo": sha256_bytes(VAST)}})
    options = ("--out", tmp_path / "pack", "--raw", "--one-time-key")
    assert f"logo: The picture has {CAUSE}" in refused("export", with_vast_screenshot, *options)


@pytest.mark.filterwarnings("error")
def test_choosing_a_logo(session, tmp_path, monkeypatch):
    (tmp_path / "logo.png").write_bytes(VAST)
    with pytest.raises(Refusal, match=rf"logo\.png has {CAUSE}"):
        set_logo(session, tmp_path / "logo.png")
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", LOWERED)
    with pytest.raises(Refusal, match=r"logo\.png: it is larger than 512 MiB"):
        set_logo(session, too_large(tmp_path / "logo.png"))
    assert not session.project.branding.logo


@pytest.fixture
def attach(capped, project, tmp_path):
    """Attach a file to the project's one trial, and choose a picture as an exhibit."""

    def to_the_trial(path, **cap):
        assert capped("attach", project, path, "--to", "run:R-0001", **cap).code == 0
        with Session.open(project) as session:
            (kept,) = session.evidence.kept
            if kept.is_picture:
                session.edit("Print it", {("exhibits", kept.id): True})
        return kept

    return to_the_trial


def test_a_vast_exhibit_is_kept_and_not_printed(attach, capped, project, tmp_path):
    (tmp_path / "screen.png").write_bytes(VAST)
    attach(tmp_path / "screen.png", mebibytes=64)
    ran = capped("export", project, "--out", tmp_path / "raw", "--raw", "--one-time-key")
    assert ran.code == 0 and CAUSE in " ".join(ran.err.split())
    assert VAST in [path.read_bytes() for path in (tmp_path / "raw").rglob("screen.png")]
    assert capped("export", project, "--out", tmp_path / "pack", "--one-time-key").code == 0
    assert not [*(tmp_path / "pack").rglob("*.png")]


def test_a_vast_attachment_that_was_approved_stops_the_export(attach, refused, project, tmp_path):
    (tmp_path / "screen.png").write_bytes(VAST)
    kept = attach(tmp_path / "screen.png")
    with Session.open(project) as session:
        approve_by_hand(session, kept.sha256)
    message = refused("export", project, "--out", tmp_path / "pack", "--one-time-key")
    assert f"screen.png: The picture has {CAUSE}" in message


@pytest.mark.parametrize("name", ["film.mp4", "scan.tif"])
def test_an_attachment_over_512_mib_is_kept_and_packed(name, attach, capped, project, tmp_path):
    attach(too_large(tmp_path / name), lowered=True)
    for edition in (["--raw"], []):
        out = ("--out", tmp_path / f"pack{len(edition)}", "--one-time-key", *edition)
        assert capped("export", project, *out, lowered=True).code == 0
    (packed,) = (tmp_path / "pack1").rglob(name)
    assert packed.stat().st_size > LOWERED


def test_exactly_100_megapixels_are_allowed():
    with opened(blank_png(10_000, 10_000)) as picture:
        assert picture.size == (10_000, 10_000)


def test_the_viewer_shows_none_of_it(qtbot):
    from workbench.gui.widgets.picture import Picture

    qtbot.addWidget(viewer := Picture("After"))
    viewer.present(blank_png(100, 100), "None")
    assert not viewer.shown.isNull()
    viewer.present(VAST, "None")
    assert viewer.shown.isNull()
