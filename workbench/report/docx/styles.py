"""The page and the named styles of the DOCX, so that a reader can restyle it in one place."""

from dataclasses import dataclass
from typing import Any

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Length, Mm, Pt, RGBColor

from workbench.report.colours import Colours

# The bundled fonts are on few readers' machines. These are on Windows and macOS, and
# LibreOffice has stand-ins for them.
TEXT_FONT, MONO_FONT, EAST_ASIAN_FONT = "Arial", "Courier New", "Yu Gothic"

_PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}
_SIDE_MARGIN = 17


@dataclass(frozen=True)
class _Style:
    size: float
    colour: str = "text"
    bold: bool = False
    before: float = 0
    after: float = 0
    keeps_with_next: bool = False
    font: str = TEXT_FONT


_STYLES = {
    "Normal": _Style(9.5, after=6),
    "Title": _Style(22, bold=True, before=14, after=4),
    "Subtitle": _Style(10, "muted", after=12),
    "Heading 1": _Style(15, "accent", bold=True, before=22, after=9, keeps_with_next=True),
    "Heading 2": _Style(10.5, bold=True, before=12, after=5, keeps_with_next=True),
    "TOC Heading": _Style(15, "accent", bold=True, after=9, keeps_with_next=True),
    "toc 1": _Style(9.5, after=3),
    "List Bullet": _Style(9.5, after=2.5),
    "Caption": _Style(8, "muted", after=9),
    "Header": _Style(7.5, "muted"),
    "Footer": _Style(7.5, "muted"),
    "Marks": _Style(7.5, "bad", bold=True, after=3),
    "Masthead": _Style(11, "accent", bold=True),
    "Summary Heading": _Style(9.5, "accent", bold=True, before=8, after=3, keeps_with_next=True),
    "Verdict": _Style(21, bold=True, after=2),
    "Callout Title": _Style(11, bold=True, after=2),
    "Callout Text": _Style(9.5),
    "Small": _Style(8, "muted", after=6),
    "Table Head": _Style(7, "muted", bold=True, keeps_with_next=True),
    "Table Text": _Style(8),
    "Table Detail": _Style(7, "muted"),
    "Table Digest": _Style(7.5, font=MONO_FONT),
    "Tile Value": _Style(15, bold=True, after=1),
    "Tile Label": _Style(8, bold=True, after=1),
    "Gap": _Style(2, after=5),
}


def element(tag: str, **attributes: object) -> Any:
    """Make a Word XML element, for what python-docx has no call for."""
    return OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})


def rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.removeprefix("#").upper())


def line(side: str, colour: str, points: float, space: int = 0) -> Any:
    """Make the XML element for one border."""
    return element(side, val="single", sz=round(points * 8), space=space, color=rgb(colour))


def set_up_page(document: Document, paper: str) -> Length:
    """Set the paper and margins, and return the width between the margins."""
    page, (width, height) = document.sections[0], _PAPERS[paper]
    page.page_width, page.page_height = Mm(width), Mm(height)
    page.left_margin = page.right_margin = Mm(_SIDE_MARGIN)
    page.top_margin, page.bottom_margin = Mm(21), Mm(18)
    page.header_distance = page.footer_distance = Mm(8)
    # Without this, Word opens the file in the compatibility mode of the library's template.
    for setting in document.settings.element.xpath("//w:compatSetting"):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    return Mm(width - 2 * _SIDE_MARGIN)


def define_styles(document: Document, colours: Colours, width: Length) -> dict[str, str]:
    """Define the document's styles, and return each one's id by its name."""
    styles = {name: _define(document, name, look, colours) for name, look in _STYLES.items()}
    for name, points in (("Heading 1", 1.25), ("TOC Heading", 1.25), ("Masthead", 2)):
        borders = element("pBdr")
        borders.append(line("bottom", colours.accent, points, space=4))
        styles[name].element.pPr.find(qn("w:spacing")).addprevious(borders)
    for name in ("Header", "Footer", "Masthead"):
        styles[name].paragraph_format.tab_stops.add_tab_stop(width, WD_TAB_ALIGNMENT.RIGHT)
    for name in ("Heading 1", "toc 1"):
        styles[name].paragraph_format.tab_stops.add_tab_stop(Mm(8))
    styles["toc 1"].paragraph_format.tab_stops.add_tab_stop(
        width, WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS
    )
    return {name: style.style_id for name, style in styles.items()}


def _define(document: Document, name: str, look: _Style, colours: Colours) -> Any:
    if name in document.styles:
        style = document.styles[name]
        # The template's theme fonts, rules and tabs would win over what is set here.
        unwanted = "w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs | w:pPr/w:contextualSpacing | w:pPr/w:jc"
        for part in style.element.xpath(unwanted):
            part.getparent().remove(part)
    else:
        style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, name.startswith("toc"))
        style.base_style = document.styles["Normal"]
    font, paragraph = style.font, style.paragraph_format
    font.name, font.size, font.bold = look.font, Pt(look.size), look.bold
    font.color.rgb = rgb(getattr(colours, look.colour))
    style.element.rPr.rFonts.set(qn("w:eastAsia"), EAST_ASIAN_FONT)
    style.element.rPr.rFonts.set(qn("w:cs"), look.font)
    style.element.rPr.append(element("lang", val="en-GB", eastAsia="ja-JP"))
    paragraph.space_before, paragraph.space_after = Pt(look.before), Pt(look.after)
    paragraph.line_spacing = 1.1
    paragraph.keep_with_next = look.keeps_with_next
    return style
