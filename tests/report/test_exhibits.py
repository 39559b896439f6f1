"""Which pictures are printed, what is said of them, and what a reviewer gets."""

import io
import zipfile

import pytest
from PIL import Image
from support import pictures
from support.packs import report_of
from support.pictures import AS_SAVED, BLUE, CAMERA, is_near, is_upright, saved, top_and_bottom
from support.scene import Scene
from support.scrubbing import PERSON, import_clinic, leaks, see_and_approve

from workbench.actions.exporting.exhibits import make_exhibits
from workbench.actions.exporting.export import ExportOptions, prepare_export
from workbench.actions.exporting.working_files import OutputKind, write_output
from workbench.actions.importing.import_plan import attach_paths
from workbench.actions.review.screenshot_review import set_boxes
from workbench.actions.sign_off import sign_off
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.decision.exhibits import MOST_BY_DEFAULT, printed
from workbench.document.blocks import Picture
from workbench.document.text import all_text
from workbench.model.evidence.run import StepResult
from workbench.model.project.decision import Recommendation
from workbench.model.project.scrubbing import Box
from workbench.report.edition import Edition
from workbench.report.exhibits import exhibit_of, see_for
from workbench.scrub.screenshots.pictures import burn, for_print

HALT, VERIFIED = "R-0002", "R-0001"


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_picture_comes_out_as_a_viewer_shows_it_and_without_metadata(name):
    original = AS_SAVED[name]()
    content, size = for_print(original)
    for copy in (content, burn(original)):
        picture = Image.open(io.BytesIO(copy))
        assert is_upright(copy) and picture.mode == "RGB" and max(picture.size) <= 2400
        assert not picture.getexif() and "icc_profile" not in picture.info
        assert CAMERA.encode() not in copy
    assert size == Image.open(io.BytesIO(content)).size and max(size) <= 1800


def test_what_is_transparent_is_white_and_deep_greys_stay_grey():
    hidden = Image.new("RGBA", (8, 8), (200, 0, 0, 0))
    assert top_and_bottom(for_print(saved(hidden, "PNG"))[0]) == [(255, 255, 255)] * 2
    scan = Image.new("I;16", (8, 8), 0x8000)
    assert top_and_bottom(for_print(saved(scan, "PNG"))[0]) == [(128, 128, 128)] * 2


def shots(*steps, stopped=False):
    results = [
        StepResult(step_id=step, acted=True, before=f"{step}-before", after=f"{step}-after")
        for step in steps
    ]
    if stopped:
        results.insert(1, StepResult(step_id="find", ok=False, before="find-before"))
    return tuple(results)


def chosen(scene):
    exhibits = printed(scene.assess().sprint).values()
    return [(each.id, [sha256 for _, sha256 in each.pictures]) for each in exhibits]


def test_each_kind_of_adverse_trial_is_shown_once_at_the_step_that_tells():
    scene = Scene()
    scene.add("verified", steps=shots("open", "save"))
    halt = scene.add("halt", steps=shots("open", stopped=True)).last
    scene.add("halt", steps=shots("open", stopped=True), times=3)
    scene.add("halt", fault="ambiguity", steps=shots("open", stopped=True))
    silent = scene.add("verified", "wrong", steps=shots("open", "save", "close")).last
    scene.add("verified", "wrong", steps=shots("open", "save"))
    assert chosen(scene) == [(silent, ["save-before", "save-after"]), (halt, ["find-before"])]


def test_the_defaults_are_bounded_and_a_choice_is_not():
    scene = Scene()
    for number in range(MOST_BY_DEFAULT + 3):
        scene.set({("plan", "faults", f"own-{number}"): {"accepts": "halt"}})
        scene.add("verified", "wrong", fault=f"own-{number}", steps=shots("save"))
    assert len(chosen(scene)) == MOST_BY_DEFAULT
    assert len(chosen(scene.set({("exhibits", scene.last): True}))) == MOST_BY_DEFAULT + 1


def test_an_exhibit_is_cited_where_its_run_and_its_finding_are_told():
    scene = Scene().add("verified", "wrong", steps=shots("save"), reference="INV-7")
    assessment = scene.assess()
    picture = Picture(*for_print(AS_SAVED["alpha.png"]()))
    exhibit = exhibit_of(1, printed(assessment.sprint)[1], [picture], assessment)
    assert exhibit.caption.startswith(f"Run {scene.last} for INV-7 reported success, but")
    sections = report_of(assessment, exhibits=[exhibit]).sections
    citing = {s.title for s in sections if any("Exhibit 1" in text for text in all_text(s))}
    assert {"Decision", "Representative case results"} <= citing


def test_a_finding_about_runs_that_went_well_too_does_not_cite_their_exhibits():
    scene = Scene().add("verified", profile="demo")
    assessment = scene.add("verified", "wrong", steps=shots("save"), profile="demo").assess()
    picture = Picture(*for_print(AS_SAVED["alpha.png"]()))
    exhibit = exhibit_of(1, printed(assessment.sprint)[1], [picture], assessment)
    edition = Edition(assessment.facts.project.as_of, True, exhibits=[exhibit])
    naming = [f for f in assessment.findings if f"run:{scene.last}" in f.evidence]
    cited = {f.code for f in naming if see_for(f, assessment, edition)}
    (uncited,) = (f for f in naming if f.code not in cited)
    assert "silent-incorrect-success" in cited and "profile" in uncited.title


@pytest.fixture
def attach(session, tmp_path):
    import_clinic(session, tmp_path / "clinic")

    def keep(name, content, to="", caption=""):
        (tmp_path / name).write_bytes(content)
        return attach_paths(session, [tmp_path / name], to, caption, Progress())[0]

    return keep


def exhibits(session):
    return make_exhibits(session.assessment, None, session.folder.store, Progress())


def test_only_pictures_on_an_adverse_run_are_printed_until_the_consultant_chooses(session, attach):
    attach("ledger.jpg", AS_SAVED["cmyk.jpg"](), f"run:{HALT}", "The ledger")
    desk = attach("desk.png", AS_SAVED["alpha.png"](), f"run:{VERIFIED}", "The desk")
    attach("notes.pdf", b"%PDF-1.7\n", f"run:{HALT}")
    sign_off(session, "First Person", "Lead", Recommendation.NO_GO, "Too few trials")
    screen, ledger = exhibits(session)[0]
    assert (screen.number, screen.refs, ledger.caption) == (1, (f"run:{HALT}",), "The ledger")

    session.edit("Choose", {("exhibits", HALT): False, ("exhibits", desk.id): True})
    assert [(e.number, e.caption) for e in exhibits(session)[0]] == [
        (1, "The ledger"),
        (2, "The desk"),
    ]
    assert not session.assessment.is_draft
    with pytest.raises(Refusal, match="R-0099 is no attached picture"):
        session.edit("Choose", {("exhibits", "R-0099"): True})


def test_a_damaged_picture_is_named_and_stops_nothing(session, attach):
    file = attach("cut.png", AS_SAVED["alpha.png"]()[:60], f"run:{HALT}")
    prepared = prepare_export(session, ExportOptions(True, True), Progress())
    assert f"Exhibit 2 lacks a picture of {file.id}. The picture is damaged" in prepared.warnings[0]
    assert "Exhibit 2 is not printed" in "\n".join(all_text(prepared.unsigned.report))


def pictures_in(docx):
    with zipfile.ZipFile(docx) as archive:
        held = [archive.read(name) for name in archive.namelist() if "media/" in name]
        text = archive.read("word/document.xml").decode()
    return [each for each in held if Image.open(io.BytesIO(each)).width <= 60], text


def test_a_reviewer_gets_only_what_was_approved_boxed_and_under_the_same_number(
    session, attach, tmp_path
):
    name, caption = f"{PERSON}.jpg", f"The chart of {PERSON}"
    file = attach(name, pictures.held_sideways(), f"run:{HALT}", caption)

    def docx(raw):
        out = tmp_path / "report.docx"
        return pictures_in(write_output(session, OutputKind.DOCX, out, raw, overwrite=True).path)

    held, text = docx(raw=True)
    assert len(held) == 2 and sum(map(is_upright, held)) == 1 and caption in text
    held, text = docx(raw=False)
    assert held == [] and "Exhibits 1 and 2 are in the customer's edition only" in text

    set_boxes(session, file.sha256, [Box(x=0, y=0, width=60, height=45)])
    see_and_approve(session, [file.sha256])
    (in_docx,), text = docx(raw=False)
    assert "Exhibit 2." in text and "Exhibit 1 is in" in text and leaks(text) == []
    unsigned = prepare_export(session, ExportOptions(one_time_key=True), Progress()).unsigned
    (in_pack,) = (each.content for each in unsigned.files if each.path.endswith(".png"))
    for copy in (in_docx, in_pack):
        top, bottom = top_and_bottom(copy)
        assert is_near(top, (0, 0, 0)) and is_near(bottom, BLUE) and CAMERA.encode() not in copy
    assert unsigned.index.count(b"<img") == 1 and leaks(unsigned.index.decode()) == []

    set_boxes(session, file.sha256, [])
    assert docx(raw=False)[0] == []
