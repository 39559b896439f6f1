"""Pieces that several sections use."""

from collections.abc import Iterator, Sequence
from datetime import date

from workbench.base.formatting import day
from workbench.document.blocks import Block, Bullets, Cell, Column, Heading, Paragraph
from workbench.document.capping import capped_table
from workbench.document.tone import Tone

MOST_ROWS = 40
Row = Sequence[Cell | str]


def stated(text: str) -> Cell:
    """A cell with the text, or with "Not stated" if it is blank."""
    return Cell(text) if text.strip() else Cell("Not stated", Tone.MUTED)


def dated(value: date | None) -> Cell:
    """A cell with the date, or with "Not stated"."""
    return stated(day(value) if value else "")


def bullets_or(items: Sequence[str], otherwise: str) -> Block:
    written = [item for item in items if item.strip()]
    return Bullets(written) if written else Paragraph(otherwise)


def capped(
    columns: Sequence[Column], rows: Sequence[Row], whole: str, note: str = "", title: str = ""
) -> Iterator[Block]:
    """Yield a table of the gravest rows, if any. `whole` names the pack's file that has all."""
    if rows and title:
        yield Heading(title)
    if rows:
        yield capped_table(columns, rows, MOST_ROWS, whole, note)
