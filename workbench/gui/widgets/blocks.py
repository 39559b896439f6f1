"""The report's blocks, drawn in the window."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import eq

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.base.formatting import joined
from workbench.document import blocks
from workbench.document.blocks import Block, Cell, cell
from workbench.document.prose import Prose
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Banner, Item, Stretch, Text, column, discard_item, row
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.help import heading
from workbench.gui.widgets.prose import prose_view
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.gui.widgets.tiles import TileRow

_Row = Sequence[Cell | str]
_MOST_ROWS = 14


class BlockView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._blocks: Sequence[Block] = ()
        self._mark = ""
        self._layout = column(gap=10)
        self.setLayout(self._layout)

    def present(self, shown: Sequence[Block], mark: str = "") -> "BlockView":
        """Draw the blocks. `mark` goes with whatever is copied from their tables."""
        if (shown, mark) != (self._blocks, self._mark):
            kept = _alike_at_ends(self._blocks, shown) if mark == self._mark else (0, 0)
            self._blocks, self._mark = shown, mark
            # Qt shows what joins a visible widget only later, and layouts leave it out until then.
            was_visible = self.isVisible()
            if was_visible:
                self.hide()
            self._draw_between(*kept)
            if was_visible:
                self.show()
                self._take_room()
        return self

    def _draw_between(self, at_start: int, at_end: int) -> None:
        """Draw the blocks anew, but for so many at each end."""
        while self._layout.count() > at_start + at_end:
            discard_item(self._layout, at_start)
        title = "Table"
        for place, block in enumerate(self._blocks[: len(self._blocks) - at_end]):
            title = block.text if isinstance(block, blocks.Heading) else title
            if place >= at_start:
                self._layout.insertLayout(place, column(self._draw(block, title)))

    def _take_room(self) -> None:
        """Otherwise Qt paints new blocks once in the old height before a scroll area grows."""
        outer = self.parentWidget()
        while outer and not isinstance(outer, QScrollArea):
            outer = outer.parentWidget()
        if outer:
            QCoreApplication.sendEvent(outer, QEvent(QEvent.Type.LayoutRequest))

    def _draw(self, block: Block, title: str) -> Item:
        match block:
            case blocks.Heading():
                return heading(block.text)
            case blocks.Paragraph():
                return Text(block.text, "small" if block.small else "").selectable()
            case Prose():
                return prose_view(block)
            case blocks.Bullets():
                return column(*map(_bullet, block.items), gap=3)
            case blocks.Callout():
                return Banner().present(block.tone, block.title, block.text)
            case blocks.Fields():
                return _fields(block)
            case blocks.Table():
                return self._table(block, title)
            case blocks.Tiles():
                return TileRow(self._context).present(block.tiles)
            case blocks.Figure():
                return ChartView().present(block)
            case blocks.Exhibit():
                return Text(f"{block.name}. {block.caption}").selectable()

    def _table(self, block: blocks.Table, title: str) -> Item:
        def col(place: int, given: blocks.Column) -> TableColumn[_Row]:
            order = (lambda line: _first_number(line[place])) if given.numeric else None
            return TableColumn(
                given.title, lambda line: line[place], given.width, given.numeric, sort_key=order
            )

        two_lines = any(cell(value).detail for line in block.rows for value in line)
        columns = [col(place, given) for place, given in enumerate(block.columns)]
        height = 44 if two_lines else 30
        table = RowTable(self._context, title, columns, row_height=height, fit_rows=_MOST_ROWS)
        table.mark = self._mark
        table.present(block.rows)
        return column(table, *([Text(block.note, "small")] if block.note else []), gap=4)


def _alike_at_ends(old: Sequence[Block], new: Sequence[Block]) -> tuple[int, int]:
    """Count the blocks that are the same from the start on, and then from the end back."""

    def alike(first: Iterable[Block], second: Iterable[Block]) -> int:
        return sum(takewhile(bool, map(eq, first, second)))

    at_start = alike(old, new)
    return at_start, alike(reversed(old[at_start:]), reversed(new[at_start:]))


def _first_number(value: blocks.Cell | str) -> float | None:
    """A document's table holds only text, so this is all that there is to sort by."""
    match = re.search(r"[−-]?\d[\d,]*\.?\d*", cell(value).text)
    return float(match[0].replace(",", "").replace("−", "-")) if match else None


def _fields(block: blocks.Fields) -> Form:
    form = Form()
    for label, value in block.rows:
        shown = cell(value)
        text = Text(joined(shown.text, shown.detail, by="\n"), "mono" if shown.mono else "")
        text.set_tone(shown.tone)
        form.add_row(label, text.selectable())
    return form


def _bullet(text: str) -> Item:
    mark = Text("•", wrap=False)
    mark.setAlignment(Qt.AlignmentFlag.AlignTop)
    return row(mark, Stretch(Text(text).selectable()))
