"""Each kind of block, as paragraphs and tables of a DOCX."""

import io
from collections.abc import Sequence
from typing import Any, assert_never

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Emu, Length, Mm, Pt
from docx.table import _Cell as Box
from docx.text.paragraph import Paragraph

from workbench.document import blocks
from workbench.document.blocks import Block, Cell, Tile, cell
from workbench.document.prose import BULLET, Prose
from workbench.document.tone import Tone
from workbench.report.colours import TINTS, Colours
from workbench.report.docx.styles import define_styles, element, line, rgb

_UNSHADED = (Tone.PLAIN, Tone.MUTED)
_KEPT_WHOLE_UNDER = 6
_TILE_GAP = 0.012
_LIST_INDENT_MM = 6.35
_TALLEST_EXHIBIT_MM = 100


class BlockWriter:
    def __init__(self, document: Document, colours: Colours, width: Length) -> None:
        self.document, self.colours, self.width = document, colours, width
        self._style_ids = define_styles(document, colours, width)

    def write(self, block: Block) -> None:
        match block:
            case blocks.Heading():
                self.paragraph(block.text, "Heading 2")
            case blocks.Paragraph():
                added = self.paragraph(block.text, "Small" if block.small else "Normal")
                added.paragraph_format.keep_with_next = block.text.endswith(":") or None
            case Prose():
                self._prose(block)
            case blocks.Bullets():
                for item in block.items:
                    self.paragraph(item, "List Bullet")
            case blocks.Callout():
                self.callout(block, "Callout Title")
            case blocks.Fields():
                self._fields(block)
            case blocks.Table():
                self._table(block)
            case blocks.Tiles():
                self._tiles(block.tiles)
            case blocks.Figure():
                self._figure(block)
            case blocks.Exhibit():
                self._exhibit(block)
            case _:
                assert_never(block)

    def paragraph(self, text: str, style: str) -> Paragraph:
        return self.fill(self.document.add_paragraph(), text, style)

    def fill(
        self, paragraph: Paragraph, text: str, style: str, tone: Tone | None = None
    ) -> Paragraph:
        # By id: finding a style by its name takes longer than everything else in a long table.
        paragraph._p.style = self._style_ids[style]
        if text:
            run = paragraph.add_run(text.replace("\r\n", "\n"))
            if tone:
                run.font.color.rgb = rgb(self.colours.of(tone))
        return paragraph

    def callout(self, block: blocks.Callout, title_style: str) -> None:
        ((box,),) = self._grid([1], rows=1, padding=(2.6, 3.6))
        self._paint(box, line("left", self.colours.of(block.tone), 3), TINTS[block.tone])
        _keep_in_one_piece(box, [block.title, block.text])
        self.fill(box.paragraphs[0], block.title, title_style, block.tone)
        if block.text:
            self.fill(box.add_paragraph(), block.text, "Callout Text")
        self.paragraph("", "Gap")

    def _prose(self, block: Prose) -> None:
        if block.label:
            self.paragraph(block.label, "Table Head").paragraph_format.space_before = Pt(5)
        for each in block.lines:
            added = self.paragraph("", "List Bullet" if each.marker == BULLET else "Normal")
            if each.depth:
                added.paragraph_format.left_indent = Mm(_LIST_INDENT_MM * each.depth)
            if each.marker:
                added.paragraph_format.first_line_indent = Mm(-_LIST_INDENT_MM)
                added.paragraph_format.space_after = Pt(2.5)
            if each.marker not in ("", BULLET):
                added.add_run(f"{each.marker}\t")
            for span in each.spans:
                run = added.add_run(span.text)
                run.bold, run.italic = span.bold or None, span.italic or None

    def _grid(
        self,
        shares: Sequence[float],
        rows: int,
        padding: tuple[float, float] = (1.1, 1.3),
        headed: bool = False,
    ) -> list[Sequence[Box]]:
        """An empty table across the page. `padding` is in millimetres: above, and beside."""
        table = self.document.add_table(0, len(shares))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Emu(round(self.width * share))
        margins = element("tblCellMar")
        for side, size in zip(("top", "left", "bottom", "right"), padding * 2, strict=True):
            margins.append(element(side, w=Mm(size).twips, type="dxa"))
        table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
        added = [table.add_row() for _ in range(rows)]
        if headed:
            added[0]._tr.get_or_add_trPr().append(element("tblHeader"))
        return [row.cells for row in added]

    def _paint(self, box: Box, border: Any, fill: str = "") -> None:
        properties, borders = box._tc.get_or_add_tcPr(), element("tcBorders")
        borders.append(border)
        properties.append(borders)
        if fill:
            properties.append(element("shd", val="clear", color="auto", fill=rgb(fill)))

    def _cell(self, box: Box, shown: Cell, *, shade: bool, numeric: bool = False) -> None:
        shaded = shade and shown.tone not in _UNSHADED
        self._paint(
            box, line("bottom", self.colours.line, 0.5), TINTS[shown.tone] if shaded else ""
        )
        tone = shown.tone if shaded or shown.tone is Tone.MUTED else None
        style = "Table Digest" if shown.mono else "Table Text"
        for run in self.fill(box.paragraphs[0], shown.text, style, tone).runs:
            run.bold = shaded or None
        if shown.detail:
            self.fill(box.add_paragraph(), shown.detail, "Table Detail")
        if numeric:
            box.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT

    def _fields(self, block: blocks.Fields) -> None:
        grid = self._grid([0.26, 0.74], len(block.rows))
        for (name, box), (label, value) in zip(grid, block.rows, strict=True):
            self._cell(name, Cell(label, Tone.MUTED), shade=False)
            self._cell(box, cell(value), shade=False)
            _keep_in_one_piece(box, [label, value])
        self.paragraph("", "Gap")

    def _table(self, block: blocks.Table) -> None:
        head, *body = self._grid(block.shares(), len(block.rows) + 1, headed=True)
        for box, column in zip(head, block.columns, strict=True):
            self._paint(box, line("bottom", self.colours.muted, 0.75))
            box.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
            title = self.fill(box.paragraphs[0], column.title, "Table Head")
            if column.numeric:
                title.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        for boxes, row in zip(body, block.rows, strict=True):
            for box, value, column in zip(boxes, row, block.columns, strict=True):
                self._cell(box, cell(value), shade=True, numeric=column.numeric)
            _keep_in_one_piece(boxes[0], row)
        if len(body) < _KEPT_WHOLE_UNDER:
            for boxes in body[:-1]:
                boxes[0].paragraphs[0].paragraph_format.keep_with_next = True
        if block.note:
            self.paragraph(block.note, "Small").paragraph_format.space_before = Pt(4)
        else:
            self.paragraph("", "Gap")

    def _tiles(self, tiles: Sequence[Tile]) -> None:
        if not tiles:
            return
        share = (1 - _TILE_GAP * (len(tiles) - 1)) / len(tiles)
        (boxes,) = self._grid(([share, _TILE_GAP] * len(tiles))[:-1], rows=1, padding=(2, 0))
        _keep_in_one_piece(boxes[0], [])
        for box, tile in zip(boxes[::2], tiles, strict=True):
            self._paint(box, line("top", self.colours.of(tile.tone), 2), self.colours.fill)
            value = self.fill(box.paragraphs[0], tile.value, "Tile Value", tile.tone)
            if len(tile.value) > 9 and len(tiles) > 4:
                value.runs[0].font.size = Pt(11)
            self.fill(box.add_paragraph(), tile.label, "Tile Label")
            self.fill(box.add_paragraph(), tile.detail, "Table Detail")
            # Indents, because the table's own padding would not fit in its narrow gaps.
            for paragraph in box.paragraphs:
                paragraph.paragraph_format.left_indent = Mm(2)
                paragraph.paragraph_format.right_indent = Mm(1)
        self.paragraph("", "Gap")

    def _figure(self, block: blocks.Figure) -> None:
        from workbench.report.charts import draw

        picture = draw(block.chart, self.colours, self.width.inches, "png")
        holder = self.paragraph("", "Normal")
        holder.paragraph_format.keep_with_next = True
        add_picture(holder, picture, self.width, block.caption)
        self.paragraph(block.caption, "Caption")

    def _exhibit(self, block: blocks.Exhibit) -> None:
        title = self.paragraph(f"{block.name}.", "Normal")
        title.runs[0].bold = True
        title.add_run(f" {block.caption}")
        for heading in (title, self.paragraph(block.source, "Small")):
            heading.paragraph_format.keep_with_next = True
        across = len(block.pictures)
        (boxes,) = self._grid([1 / across] * across, rows=1, padding=(0, 1))
        _keep_in_one_piece(boxes[0], [])
        for box, picture in zip(boxes, block.pictures, strict=True):
            width = Mm(picture.width_within(self.width.mm / across - 3, _TALLEST_EXHIBIT_MM))
            add_picture(box.paragraphs[0], picture.content, width, picture.label or block.caption)
            if picture.label:
                self.fill(box.add_paragraph(), picture.label, "Table Detail")
        self.paragraph("", "Gap")


def add_picture(paragraph: Paragraph, content: bytes, width: Length, description: str) -> None:
    inline = paragraph.add_run().add_picture(io.BytesIO(content), width=width)._inline
    inline.docPr.set("descr", description)
    for side in "TBLR":  # LibreOffice otherwise keeps a distance, and pushes it into the margin.
        inline.set(f"dist{side}", "0")


def _keep_in_one_piece(box: Box, row: Sequence[Cell | str]) -> None:
    """Keep a short table row from splitting across pages."""
    # Word cuts off a row that may not split and is taller than a page, so a long one may.
    texts = [str(value) for value in row]
    if all(len(text) < 500 and text.count("\n") < 15 for text in texts):
        box._tc.getparent().get_or_add_trPr().append(element("cantSplit"))
