"""The report as an editable DOCX, from the same document as the PDF."""

import io
from collections.abc import Sequence

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.text.paragraph import Paragraph as Line

from workbench.base.formatting import shorten
from workbench.document.blocks import Section
from workbench.document.report import Report
from workbench.report.colours import print_colours
from workbench.report.docx.blocks import BlockWriter
from workbench.report.docx.cover import write_page_one
from workbench.report.docx.styles import element, set_up_page
from workbench.report.fonts import without_controls

_LONGEST_PROPERTY = 255


def to_docx(report: Report) -> bytes:
    report = without_controls(report)
    document = docx.Document()
    width = set_up_page(document, report.look.paper)
    writer = BlockWriter(document, print_colours(report.look.colour), width)
    _describe(writer, report)
    _header_and_footer(writer, report)
    write_page_one(writer, report.cover, report.look)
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
