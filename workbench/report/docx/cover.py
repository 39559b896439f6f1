"""Page one of the DOCX."""

import io
import math
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from docx.shared import Mm, Pt
from PIL import Image

from workbench.document.blocks import Callout, Tiles
from workbench.document.report import Cover, CoverList, Look, Role
from workbench.report.docx.blocks import BlockWriter, add_picture
from workbench.report.docx.styles import rgb

_LOGO_MM = (40, 12)
_ROOM_PT = {"A4": 525, "Letter": 475}
"""For text, beside the masthead, the tiles and the verdict's word."""
_WIDTH_PT, _LETTER_WIDTH, _LEADING = 480, 0.48, 1.27
_USUAL_PT, _DENSE_PT, _SMALL_PT, _TITLE_PT = 9.5, 8.5, 7.5, 22
_HEADING = "Summary Heading"


@dataclass(frozen=True)
class _Line:
    text: str
    style: str = "Normal"
    lead: str = ""
    """In bold before the text, as `tail` is after it."""
    tail: str = ""

    def size(self, cover: Cover) -> float:
        if self.style == "Small":
            return _SMALL_PT
        return _DENSE_PT if cover.is_dense and self.style != _HEADING else _USUAL_PT


def _lines_of(digest: CoverList) -> Iterator[_Line]:
    rest = [f"And {digest.more} more {digest.where}."] if digest.more else []
    texts = [*(item.text for item in digest.items), *rest]
    if digest.role is Role.CAVEATS:
        yield _Line(" ".join(texts), "Small", lead=f"{digest.title}. ")
        return
    if digest.role is not Role.REASONS:
        yield _Line(digest.title, _HEADING)
    if digest.role is Role.RISKS:
        yield _Line(" ".join(texts))
        return
    for item in digest.items:
        yield _Line(item.text, "List Bullet", tail=f" {item.detail}" if item.detail else "")
    yield from (_Line(text, "List Bullet") for text in rest)


def _above_tiles(cover: Cover) -> Iterator[_Line]:
    if cover.boundary:
        yield _Line(cover.boundary, lead=f"{cover.boundary_label}: ")
    yield _Line(cover.reasons_title, _HEADING)
    if cover.summary:
        yield _Line(cover.summary)
    for digest in cover.of_role(Role.REASONS):
        yield from _lines_of(digest)


def _below_tiles(cover: Cover) -> Iterator[_Line]:
    for digest in cover.lists:
        if digest.role is not Role.REASONS:
            yield from _lines_of(digest)
    for label, value in cover.signer:
        yield _Line(value.text, "Small", lead=f"{label}: ")


def _height(cover: Cover) -> float:
    """In points. The fonts are the reader's, so this is an estimate."""

    def height(text: str, size: float) -> float:
        letters = sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
        return math.ceil(letters * size * _LETTER_WIDTH / _WIDTH_PT) * size * _LEADING

    lines = (*_above_tiles(cover), *_below_tiles(cover))
    return (
        height(cover.workflow, _TITLE_PT * 1.1)
        + sum(height(text, _USUAL_PT) for text in (cover.subtitle, cover.verdict_detail))
        + sum(
            height(line.lead + line.text + line.tail, line.size(cover))
            + (11 if line.style == _HEADING else 3)
            for line in lines
        )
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


def write_page_one(writer: BlockWriter, whole: Cover, look: Look) -> None:
    forms = whole.ever_shorter()
    cover = next((form for form in forms if _height(form) <= _ROOM_PT[look.paper]), forms[-1])

    def write(lines: Iterator[_Line]) -> None:
        for line in lines:
            added = writer.paragraph("", line.style)
            added.paragraph_format.space_after = Pt(3)
            for text, is_bold in ((line.lead, True), (line.text, None), (line.tail, True)):
                if text:
                    run = added.add_run(text)
                    run.bold, run.font.size = is_bold, Pt(line.size(cover))

    _masthead(writer, look)
    writer.paragraph(cover.workflow, "Title")
    writer.paragraph(cover.subtitle, "Subtitle")
    writer.callout(Callout(cover.tone, cover.verdict, cover.verdict_detail), "Verdict")
    write(_above_tiles(cover))
    writer.write(Tiles(cover.tiles))
    write(_below_tiles(cover))
