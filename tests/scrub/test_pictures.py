import io
import struct
import zlib

import pytest
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin
from support.scrubbing import (
    PERSON,
    ROW,
    approve_by_hand,
    draft,
    import_clinic,
    png,
    see_and_approve,
)

from workbench.actions.review import screenshot_review as pictures
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.cli.main import run
from workbench.model.project.scrubbing import Box
from workbench.scrub.screenshots import ocr
from workbench.scrub.screenshots.pictures import burn, likeness

OVER_THE_ROW = Box(x=0, y=100, width=5000, height=60)


def screen(row, size=(900, 400), dialog=False):
    picture = Image.new("RGB", size, "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(24)
    pen.rectangle((0, 0, size[0], 50), "navy")
    pen.rectangle((20, 200, 500, 380), outline="grey", width=3)
    pen.text((20, 115), row, "black", font)
    pen.text((40, 220), "Choose what to do next", "black", font)
    pen.text((40, 270), "Cancel", "black", font)
    if dialog:
        pen.rectangle((250, 70, 850, 330), "grey")
    note = PngImagePlugin.PngInfo()
    note.add_text("Comment", PERSON)
    return png(picture, pnginfo=note) + PERSON.encode()


@pytest.fixture
def shots(session, tmp_path):
    contents = [screen(ROW), screen("Anselm Rookwood — MRN 5520917 — DOB 1964-11-21")]
    import_clinic(session, tmp_path / "clinic", contents)
    return [sha256_bytes(content) for content in contents]


def packed_pictures(session):
    packed = draft(session)
    files = {path: content for path, content in packed.files.items() if path.endswith(".png")}
    return files, [run.steps[-1].before for run in packed.assessment.facts.evidence.runs]


def test_a_screenshot_leaves_only_once_approved_with_its_boxes_burnt_in(session, shots):
    assert packed_pictures(session) == ({}, ["", ""])
    pictures.set_boxes(session, shots[0], [OVER_THE_ROW])
    assert packed_pictures(session) == ({}, ["", ""])
    see_and_approve(session, shots[:1])

    files, named = packed_pictures(session)
    (content,) = files.values()
    assert named == [sha256_bytes(content), ""] and list(files) == [f"data/images/{named[0]}.png"]
    assert content == pictures.preview(session, shots[0]) and PERSON.encode() not in content
    picture = Image.open(io.BytesIO(content))
    assert picture.info == {} and picture.getpixel((5, 5)) == (0, 0, 128)
    assert picture.crop((0, 100, 900, 160)).getcolors() == [(900 * 60, (0, 0, 0))]


def test_changing_a_box_withdraws_the_approval(session, shots):
    pictures.set_boxes(session, shots[0], [OVER_THE_ROW])
    see_and_approve(session, shots)
    pictures.set_boxes(session, shots[0], [])
    assert list(map(session.project.scrub.approves_picture, shots)) == [False, True]
    pictures.revoke_pictures(session, shots[1:])
    assert packed_pictures(session)[0] == {}
    with pytest.raises(Refusal, match="Only a picture"):
        pictures.approve_pictures(session, [session.evidence.runs[0].report_sha256], {})


def test_only_a_frame_that_was_shown_with_its_present_boxes_is_approved(session, shots):
    shown = {shots[0]: sha256_bytes(pictures.preview(session, shots[0]))}
    with pytest.raises(Refusal, match="not been shown 1 screenshot"):
        pictures.approve_pictures(session, shots, shown)
    pictures.set_boxes(session, shots[0], [OVER_THE_ROW])
    with pytest.raises(Refusal, match="not been shown 1 screenshot"):
        pictures.approve_pictures(session, shots[:1], shown)
    assert packed_pictures(session)[0] == {}


def test_the_command_line_approves_a_frame_by_the_file_that_it_wrote(
    session, shots, tmp_path, capsys
):
    session.close()
    first, frames = shots[0][:12], tmp_path / "frames"
    frame = frames / f"{first}.png"

    def command(name, *arguments):
        return run(["scrub", "screenshots", name, *map(str, (session.folder.path, *arguments))])

    def listed():
        capsys.readouterr()
        assert command("list") == 0
        return [line.split()[1] for line in capsys.readouterr().out.splitlines()]

    assert command("approve", first) == command("approve", frame) == 2
    assert command("show", "--out", session.folder.path / "frames") == 2
    assert command("show", "--out", frames) == 0
    assert command("box", first, "0,100,0,60") == 2
    assert command("box", first, "0,100,5000,60") == 0
    assert command("approve", frame) == 2
    assert listed() == ["stays"] * 3
    assert command("show", first, "--out", frames) == command("approve", frame) == 0
    assert Image.open(frame).getpixel((30, 120)) == (0, 0, 0)
    assert listed() == ["approved", "stays", "stays"]
    assert command("withdraw", first) == 0
    assert listed() == ["stays"] * 3


def test_boxes_go_onto_all_similar_frames(session, shots):
    similar = pictures.similar_frames(session, shots[0], Progress())
    assert similar == shots[1:]
    pictures.add_boxes(session, [shots[0], *similar], [OVER_THE_ROW])
    first, second, target = pictures.screenshots(session)
    boxes = [pictures.boxes_of(session, shot.sha256) for shot in (first, second, target)]
    assert boxes == [(OVER_THE_ROW,), (OVER_THE_ROW,), ()]
    assert second.uses == [pictures.Use("R-0002", "save", "before")]


@pytest.mark.parametrize("other", [{"size": (900, 401)}, {"dialog": True}])
def test_another_size_or_layout_is_not_similar(other):
    assert not likeness(screen(ROW)).resembles(likeness(screen(ROW, **other)))


def test_what_transparency_hid_is_gone():
    hidden = Image.new("RGBA", (4, 4), (200, 10, 10, 0))
    assert Image.open(io.BytesIO(burn(png(hidden)))).getcolors() == [(16, (255, 255, 255))]


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_a_picture_over_100_megapixels_is_refused_unread(side):
    small = png(Image.new("1", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    with pytest.raises(Refusal, match="100 megapixels"):
        burn(small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])


def test_an_approved_file_that_is_no_picture_stops_the_export(session, shots):
    approve_by_hand(session, pictures.screenshots(session)[-1].sha256)
    with pytest.raises(Refusal, match=r"save\.png: The picture is damaged"):
        draft(session)


@pytest.mark.skipif(not ocr.is_installed(), reason="the ocr extra is not installed")
def test_text_recognition_proposes_boxes_and_rechecks_them(session, shots):
    proposals = pictures.find_sensitive_text(session, shots[0], Progress())
    assert "Quenneville" in " ".join(proposal.text for proposal in proposals)
    pictures.set_boxes(session, shots[0], [proposal.box for proposal in proposals])
    assert pictures.find_sensitive_text(session, shots[0], Progress()) == []
    assert "Cancel" in [line.text for line in ocr.read_lines(pictures.preview(session, shots[0]))]
