"""The report as an editable DOCX, from the same document as the PDF."""

import io
import math
import unicodedata
from collections.abc import Sequence

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph as Line
from PIL import Image

from workbench.base.formatting import shorten
from workbench.document.blocks import Callout, Fields, Section, Tiles
from workbench.document.report import Cover, Look, Report
from workbench.report.colours import print_colours
from workbench.report.docx.blocks import BlockWriter, add_picture
from workbench.report.docx.styles import element, rgb, set_up_page
from workbench.report.fonts import without_controls

_LONGEST_PROPERTY = 255
_LOGO_MM = (40, 12)
_COVER_LINES = {"A4": 37, "Letter": 33}
_LETTERS_A_LINE = 90
_USUAL_PT, _DENSE_PT = 9.5, 8


def to_docx(report: Report) -> bytes:
    report = without_controls(report)
    document = docx.Document()
    width = set_up_page(document, report.look.paper)
    writer = BlockWriter(document, print_colours(report.look.colour), width)
    _describe(writer, report)
    _header_and_footer(writer, report)
    _page_one(writer, _fitted(report.cover, report.look.paper), report.look)
    _contents(writer, report.sections)
    for place, section in enumerate(report.sections):
        heading = writer.paragraph(_title(section), "Heading 1")
        heading.runs[0].element.addprevious(element("bookmarkStart", id=place, name=_mark(place)))
        heading.runs[0].element.addnext(element("bookmarkEnd", id=place))
        for block in section.blocks:
            writer.write(block)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _describe(writer: BlockWriter, report: Report) -> None:
    properties = writer.document.core_properties
    properties.title = shorten(report.title, _LONGEST_PROPERTY)
    properties.author = properties.last_modified_by = shorten(report.author, _LONGEST_PROPERTY)
    properties.comments = "; ".join(report.marks)
    properties.created = properties.modified = report.created


def _field(paragraph: Line, instruction: str) -> None:
    """Add a field, whose value the word processor fills: it alone knows the page breaks."""
    code = element("instrText")
    code.text = instruction
    begin, separate, end = (element("fldChar", fldCharType=t) for t in ("begin", "separate", "end"))
    for part in (begin, code, separate, end):
        paragraph.add_run().element.append(part)


def _header_and_footer(writer: BlockWriter, report: Report) -> None:
    page = writer.document.sections[0]
    page.different_first_page_header_footer = True
    for header in (page.first_page_header, page.header):
        marks = writer.fill(header.paragraphs[0], "  ·  ".join(report.marks), "Marks")
        marks.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    writer.fill(page.header.add_paragraph(), report.title, "Header")
    for footer in (page.first_page_footer, page.footer):
        text = f"{' '.join(report.look.firm.split())}\tPage "
        numbers = writer.fill(footer.paragraphs[0], text, "Footer")
        _field(numbers, "PAGE")
        numbers.add_run(" of ")
        _field(numbers, "NUMPAGES")
        writer.fill(footer.add_paragraph(), report.look.edition_line, "Footer")


def _fitted(cover: Cover, paper: str) -> Cover:
    """Shorten the cover to one page. The fonts are the reader's, so this is an estimate."""
    shortened = cover.ever_shorter()
    return next((c for c in shortened if _lines_of(c) <= _COVER_LINES[paper]), shortened[-1])


def _lines_of(cover: Cover) -> float:
    def lines(text: str, size: float = 1) -> float:
        letters = sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
        return size * (math.ceil(letters * size / _LETTERS_A_LINE) + text.count("\n"))

    texts = [cover.subtitle, cover.verdict_detail, *(str(value) for _, value in cover.signer)]
    prose = [cover.summary, cover.boundary]
    for digest in cover.lists:
        texts.append(digest.title)
        prose += [*map(str, digest.items), "more" if digest.more else ""]
    size = _DENSE_PT / _USUAL_PT if cover.is_dense else 1
    return (
        lines(cover.workflow, 2.4)
        + sum(lines(text) + 0.2 for text in texts if text)
        + sum(lines(text, size) + 0.2 for text in prose if text)
    )


def _masthead(writer: BlockWriter, look: Look) -> None:
    masthead = writer.paragraph("Qualification report\t", "Masthead")
    firm = masthead.add_run(" ".join(look.firm.split())).font
    firm.bold, firm.size, firm.color.rgb = False, Pt(9.5), rgb(writer.colours.muted)
    if look.logo:
        with Image.open(io.BytesIO(look.logo)) as logo:
            scale = min(most / size for most, size in zip(_LOGO_MM, logo.size, strict=True))
            width = Mm(logo.width * scale)
        masthead.add_run("  ")
        add_picture(masthead, look.logo, width, "Logo")


def _page_one(writer: BlockWriter, cover: Cover, look: Look) -> None:
    def prose(text: str, style: str, aside: str = "") -> None:
        line = writer.paragraph(text, style)
        if aside:
            line.add_run(aside).font.color.rgb = rgb(writer.colours.muted)
        if cover.is_dense:
            for run in line.runs:
                run.font.size = Pt(_DENSE_PT)

    _masthead(writer, look)
    writer.paragraph(" ".join(cover.workflow.split()), "Title")
    writer.paragraph(" ".join(cover.subtitle.split()), "Subtitle")
    writer.callout(Callout(cover.tone, cover.verdict, cover.verdict_detail), "Verdict")
    if cover.summary:
        prose(cover.summary, "Normal")
    writer.write(Tiles(cover.tiles))
    writer.paragraph("Boundary", "Summary Heading")
    prose(cover.boundary, "Normal")
    for digest in cover.lists:
        writer.paragraph(digest.title, "Summary Heading")
        items = [(item.text, f" ({item.detail})" if item.detail else "") for item in digest.items]
        if digest.more:
            items.append(("", f"{digest.more} more in section 2."))
        for text, aside in items:
            prose(text, "List Bullet", aside)
    writer.paragraph("", "Gap")
    writer.write(Fields(cover.signer))


def _title(section: Section) -> str:
    return f"{section.number}\t{section.title}"


def _mark(place: int) -> str:
    return f"_Toc{place + 1}"


def _contents(writer: BlockWriter, sections: Sequence[Section]) -> None:
    writer.paragraph("Contents", "TOC Heading").paragraph_format.page_break_before = True
    for place, section in enumerate(sections):
        entry = writer.paragraph("", "toc 1")
        link = element("hyperlink", anchor=_mark(place))
        link.append(entry.add_run(_title(section) + "\t").element)
        entry._p.append(link)
        _field(entry, f"PAGEREF {_mark(place)} \\h")
    # Word fills in the page numbers on opening only if it is asked to.
    settings = writer.document.settings.element
    later = ("w:hdrShapeDefaults", "w:footnotePr", "w:endnotePr", "w:compat")
    settings.insert_element_before(element("updateFields", val="true"), *later)
