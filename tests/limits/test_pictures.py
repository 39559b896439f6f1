"""A picture over 100 megapixels is kept as evidence, and never decoded."""

import pytest
from support.disk import edit_json
from support.oversized import blank_png, sparse
from support.scrubbing import approve_by_hand, import_clinic

from workbench.actions.exporting.logo import set_logo
from workbench.actions.review.screenshot_review import screenshots
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.scrub.pictures import opened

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
def test_choosing_a_logo(session, tmp_path):
    (tmp_path / "logo.png").write_bytes(VAST)
    with pytest.raises(Refusal, match=rf"logo\.png has {CAUSE}"):
        set_logo(session, tmp_path / "logo.png")
    with pytest.raises(Refusal, match=r"logo\.png: it is larger than 512 MiB"):
        set_logo(session, sparse(tmp_path / "logo.png"))
    assert not session.project.branding.logo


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
