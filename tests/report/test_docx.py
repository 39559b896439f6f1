"""The editable copy says what the PDF says, and opens in a word processor."""

import io
from dataclasses import replace
from typing import get_args

import docx
import pytest
from support.outside import tool
from support.packs import MARKUP, NAMES, pages_of, report_of, signed_off, with_long_notes
from support.ruled import with_all_disclosures
from support.scene import Scene

from workbench.document.blocks import Block, Exhibit, Figure, Table, Tiles
from workbench.document.prose import Prose
from workbench.document.text import all_text
from workbench.report.colours import TINTS
from workbench.report.docx.document import to_docx


@pytest.fixture(scope="module")
def report(logo):
    stated = NAMES | {"decision.summary": MARKUP, "branding.colour": "#402060"}
    return report_of(signed_off(Scene().set(stated)), logo=logo)


@pytest.fixture(scope="module")
def content(report):
    return to_docx(report)


@pytest.fixture(scope="module")
def document(content):
    return docx.Document(io.BytesIO(content))


def blocks_of(report, kind):
    return [b for section in report.sections for b in section.blocks if isinstance(b, kind)]


def words_of(block):
    if isinstance(block, Tiles):
        return [text for tile in block.tiles for text in (tile.value, tile.label, tile.detail)]
    if isinstance(block, Prose):
        return [line.text for line in block.lines]
    return [block.caption] if isinstance(block, Figure) else all_text(block)


def test_every_kind_of_block_is_written_with_all_its_text(report, document):
    assert all(blocks_of(report, kind) for kind in get_args(Block) if kind is not Exhibit)
    written = {paragraph.text for paragraph in document.element.xpath("//w:p")}
    expected = {text for block in blocks_of(report, Block) for text in words_of(block)}
    assert all(typed in " ".join(expected) for typed in (MARKUP, *NAMES.values()))
    assert expected - written == set()


def test_charts_are_pictures_with_a_description(report, document):
    captions = [figure.caption for figure in blocks_of(report, Figure)]
    assert document.element.xpath("//wp:docPr/@descr") == ["Logo", *captions]


def test_it_is_built_from_real_styles(report, document):
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert headings == [f"{section.number}\t{section.title}" for section in report.sections]
    assert str(document.styles["Heading 1"].font.color.rgb) == "402060"
    assert document.styles["Normal"].element.xpath("w:rPr/w:rFonts/@w:eastAsia")
    assert len(document.element.xpath("//w:tblHeader")) == len(blocks_of(report, Table))
    fills = document.element.xpath("//w:tc[w:p/w:r/w:t='Accepted']/w:tcPr/w:shd/@w:fill")
    assert {f"#{fill.lower()}" for fill in fills} == {TINTS["good"]}


def test_characters_that_xml_forbids_are_shown_by_their_code(report):
    awkward = "a\x00b\x0bc\ud800d\uffffe \u05e9"
    cover = replace(report.cover, workflow=awkward)
    changed = replace(report, title=awkward, author=awkward * 99, cover=cover, sections=())
    texts = [p.text for p in docx.Document(io.BytesIO(to_docx(changed))).paragraphs]
    assert "a[U+0000]b[U+000B]c[U+D800]d[U+FFFF]e \u05e9" in texts


def test_libreoffice_prints_it_marked_numbered_and_with_one_summary_page(
    report, content, logo, libreoffice
):
    scene = with_long_notes(with_all_disclosures()).set({"branding.paper": "letter"})
    long = replace(report_of(signed_off(scene), logo=logo), sections=())
    printed = libreoffice({"report.docx": content, "long.docx": to_docx(long)}, "pdf")
    pages = pages_of(printed["report"])
    for number, page in enumerate(pages, start=1):
        assert "UNSIGNED WORKING COPY" in page
        assert f"Page {number} of {len(pages)}" in page
    assert "4.5 months" in pages[0]
    for section in report.sections:
        listed = pages[1].partition(section.title)[2].lstrip(". ").split()[0]
        assert f"{section.number} {section.title}" in pages[int(listed) - 1]
    assert "(A4)" in tool("pdfinfo", printed["report"]).stdout

    summary, contents = pages_of(printed["long"])
    assert "Signed off by" in summary
    assert "Contents" in contents
    assert "(letter)" in tool("pdfinfo", printed["long"]).stdout
