"""The PDF as a reader sees it, and what a template can and cannot do."""

import socket
from dataclasses import replace
from itertools import product

import pytest
from support.outside import tool
from support.packs import (
    MARKUP,
    NAMES,
    RAW,
    empty_specimen,
    go_specimen,
    long_note,
    pages_of,
    report_of,
    signed_off,
    with_long_notes,
)
from support.ruled import with_all_disclosures
from support.scene import Scene
from support.status import take

from workbench.actions.exporting.export import prepare_export
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.document.blocks import Cell, Column, Section, Table
from workbench.document.text import all_text
from workbench.report.disclosures import disclosure_lines
from workbench.report.edition import Signatory
from workbench.report.layout import lay_out
from workbench.report.pdf import PdfJob, render_pdf

WORDS = [f"w{number}" for number in range(2000)]
SIGNED = {"signatory": Signatory("x" * 64, "f" * 64, False, True), "manifest_sha256": "a" * 64}


@pytest.fixture
def go(tmp_path_factory):
    return go_specimen(tmp_path_factory.getbasetemp())


@pytest.fixture
def printed(tmp_path):
    """Lays out a report in this process, under a template if one is given."""

    def print_report(report, template=None):
        folder = tmp_path / "templates"
        folder.mkdir(exist_ok=True)
        if template is not None:
            (folder / "report.html").write_text(template)
        (tmp_path / "report.pdf").write_bytes(lay_out(report, {}, str(folder), tmp_path))
        return tmp_path / "report.pdf"

    return print_report


@pytest.fixture(scope="module")
def draft():
    return replace(report_of(Scene().assess(), **SIGNED), sections=())


def test_a_signed_off_report_has_its_summary_contents_and_sections(go):
    pages = pages_of(go.pack / "report.pdf")
    assert "Go You may use this workflow in a pilot" in pages[0]
    assert "Domestic invoices only" in pages[0]
    for number, page in enumerate(pages, start=1):
        assert f"Page {number} of {len(pages)}" in page
        assert "Customer's edition, with real names and references. Keep it within Zakł" in page
        assert "DRAFT" not in page
    for section in go.prepared.unsigned.report.sections:
        listed = pages[1].partition(section.title)[2].lstrip(". ").split()[0]
        assert f"{section.number} {section.title}" in pages[int(listed) - 1]


def test_names_in_four_scripts_and_markup_print_as_they_were_typed(go):
    text = " ".join(pages_of(go.pack / "report.pdf"))
    assert [typed for typed in (*NAMES.values(), MARKUP) if typed not in text] == []
    assert go.prepared.warnings == []
    fonts = tool("pdffonts", go.pack / "report.pdf").stdout.splitlines()[2:]
    assert {font.split()[0].partition("+")[2].split("-")[0] for font in fonts} == {"Report"}


def test_an_empty_project_gives_a_whole_report_marked_on_every_page(tmp_path_factory):
    pages = pages_of(empty_specimen(tmp_path_factory.getbasetemp()).pack / "report.pdf")
    assert all("DRAFT" in page and "Keep it within the customer's" in page for page in pages)
    assert "Draft: no recommendation" in pages[0]
    assert "9 Evidence pack manifest" in " ".join(pages[2:])


def test_an_uncovered_character_is_reported_before_signing(session, tmp_path):
    session.edit("Name", {"identification.customer": "Firm \u05e9"})
    prepared = prepare_export(session, RAW, Progress())
    assert "U+05E9 hebrew letter shin" in " ".join(prepared.warnings)
    (tmp_path / "report.pdf").write_bytes(prepared.unsigned.pdf)
    assert "Firm [U+05E9]" in pages_of(tmp_path / "report.pdf")[0]


def test_page_one_stays_one_letter_page_with_a_logo_and_long_notes(printed, logo):
    scene = with_long_notes(Scene()).set({"branding.paper": "letter"})
    report = report_of(signed_off(scene), logo=logo, **SIGNED)
    pdf = printed(replace(report, sections=()))
    (page,) = pages_of(pdf)
    assert "more in section 2" in page
    assert "a" * 64 in page
    assert "612 x 792 pts" in tool("pdfinfo", pdf).stdout
    assert " 300   120 " in tool("pdfimages", "-list", pdf).stdout


def test_a_crowded_page_one_keeps_every_disclosure_whole(printed, logo):
    assessment = signed_off(
        with_long_notes(with_all_disclosures()).set({"branding.paper": "letter"})
    )
    report = report_of(assessment, logo=logo, **SIGNED)
    (page,) = pages_of(printed(replace(report, sections=())))
    lines = disclosure_lines(assessment)
    assert len(lines) == 5
    assert [line for line in lines if "".join(line.split()) not in "".join(page.split())] == []


def test_page_one_holds_wrong_records_and_many_findings_with_long_names(printed, logo):
    scene = with_long_notes(with_all_disclosures()).set({"branding.paper": "letter"})
    for number, (ending, found) in enumerate(product(("verified", "halt"), ("wrong", "nothing"))):
        for copy in range(6):
            scene.add(ending, found, reference=f"INV-{number}{copy}-" + "請W" * 60)
    scene.set({"decision.main_risk": long_note("risk"), "economics.error_cost.value": 9})
    report = report_of(signed_off(scene, "no-go"), logo=logo, **SIGNED)
    (page,) = pages_of(printed(replace(report, sections=())))
    for part in (
        "Do not use",
        "INV-00-",
        "the record is wrong",
        "One error costs",
        "Who does what",
        "a" * 64,
    ):
        assert part in page


def test_line_breaks_in_a_name_do_not_push_the_verdict_off_page_one(draft):
    broken = "one\nword\na\nline\n" * 50
    signer = [("Signed off by", Cell(broken))]
    cover = replace(draft.cover, workflow=broken, subtitle=broken, signer=signer)
    assert "\n" not in "".join(all_text(replace(cover, tiles=()).within(1)))


@pytest.fixture
def long_row(printed, draft):
    table = Table([Column("Name"), Column("Note")], [["first", " ".join(WORDS)]])
    return pages_of(printed(replace(draft, sections=[Section("1", "Notes", [table])])))


def test_a_table_row_longer_than_a_page_loses_no_word(long_row):
    assert set(WORDS) <= set(" ".join(long_row).split())


def test_a_long_row_starts_at_once_and_repeats_its_head(long_row):
    assert all("Name Note" in page for page in long_row[1:])


@pytest.mark.parametrize(
    "style",
    [
        "",
        "@page { @top-right { content: none !important; display: none !important } }",
        "@page { @bottom-left-corner { content: none !important; display: none !important } }",
        "body { page: other } @page other { margin: 0; @top-right { content: '' } }",
    ],
)
def test_an_overriding_template_keeps_the_marks(style, printed, draft):
    template = f"<style>{style}</style>One<p style='break-before: page'>Two"
    pdf = printed(draft, template)
    corner = ("-x", 200, "-y", 0, "-W", 400, "-H", 45)
    tops = tool("pdftotext", *corner, pdf, "-").stdout.split("\f")[:-1]
    assert ["DRAFT" in top for top in tops] == [True, True]
    assert ["Customer's edition" in page for page in pages_of(pdf)] == [True, True]


@pytest.mark.parametrize(
    "asking",
    [
        "<img src='URL'>",
        "<link rel=stylesheet href='URL'>",
        "<style>@import 'URL';</style>",
        "<style>@font-face { font-family: x; src: url('URL') }</style>",
        "<a rel=attachment href='URL'>link</a>",
        "<svg width=9 height=9><image width=9 height=9 href='URL'/></svg>",
    ],
)
def test_a_template_can_load_no_file_and_no_address(asking, printed, draft, logo, tmp_path):
    (tmp_path / "private.png").write_bytes(logo)
    with socket.create_server(("127.0.0.1", 0)) as server:
        own = f"http://127.0.0.1:{server.getsockname()[1]}/"
        for url in ((tmp_path / "private.png").as_uri(), own):
            with pytest.raises(Refusal, match="a report loads nothing") as refused:
                printed(draft, asking.replace("URL", url))
            assert url in str(refused.value)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ report.__class__.__name__ }}", "unsafe"),
        ("{{ cell.__globals__ }}", "unsafe"),
        ("{{ report.marks.clear() }}", "unsafe"),
        ("{% include '../private.txt' %}", "private.txt"),
        ("{% include 'link.html' %}", "link.html"),
        ("{% if %}", "line 1"),
        ("{{ report.no_such_field }}", "no_such_field"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{% include 'report.html' %}", "recursion"),
    ],
)
def test_a_template_that_reaches_out_or_is_wrong(template, cause, printed, draft, tmp_path):
    (tmp_path / "private.txt").write_text("not for the report")
    (tmp_path / "templates").mkdir()
    if "link.html" in template:
        (tmp_path / "templates/link.html").symlink_to(tmp_path / "private.txt")
    with pytest.raises(Refusal, match=f"template.*{cause}"):
        printed(draft, template)


def test_the_childs_refusal_reaches_the_user(draft, tmp_path):
    with pytest.raises(Refusal, match=r"The template folder .*absent does not exist"):
        render_pdf(PdfJob(draft, {}, str(tmp_path / "absent")), Progress())


def test_text_that_a_real_workflow_types_is_not_in_the_pdf(shared, session, tmp_path):
    typed, evidence = "mockmed-demo-pass", shared / "evidence/flow-2.4/plain"
    assert any(typed in path.read_text() for path in evidence.rglob("workflow.json"))
    take(session, evidence)
    (tmp_path / "report.pdf").write_bytes(prepare_export(session, RAW, Progress()).unsigned.pdf)
    text = "".join(pages_of(tmp_path / "report.pdf")).replace(" ", "")
    assert session.assessment.sprint.steps[-1].id in text
    assert typed not in text
