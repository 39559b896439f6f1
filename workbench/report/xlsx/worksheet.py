"""A worksheet in the report's look, on which text is only ever text."""

import io
import textwrap
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from string import ascii_uppercase
from typing import Any

import xlsxwriter

from workbench.base.formatting import shorten
from workbench.document.tone import Tone
from workbench.model.project.decision import Paper
from workbench.report.colours import TINTS, print_colours
from workbench.report.fonts import without_controls
from workbench.rules.sprint.sprint import Sprint

Style = dict[str, Any]

FIRST_FREE_ROW = 5
"""Rows are counted from 1, as in formulas. The title, marks and a note lie above this one."""

_LONGEST_TEXT = 32_767
_LINE_POINTS, _TALLEST_ROW = 13, 409
_PAPER_CODES = {Paper.LETTER: 1, Paper.A4: 9}


def to_xlsx(write: Callable[[Any], object]) -> bytes:
    """Make a workbook, which `write` fills."""
    content, font = io.BytesIO(), {"font_name": "Arial", "font_size": 10}
    with xlsxwriter.Workbook(
        content, {"in_memory": True, "default_format_properties": font}
    ) as book:
        write(book)
    return content.getvalue()


class Worksheet:
    def __init__(self, book: Any, name: str, sprint: Sprint, marks: Sequence[str]) -> None:
        branding = sprint.facts.project.branding
        self.book, self.page = book, book.add_worksheet(name)
        self.colours = colours = print_colours(branding.colour)
        self.ruled: Style = {"bottom": 1, "bottom_color": colours.line, "valign": "top"}
        self.muted: Style = {"font_color": colours.muted}
        self._formats: dict[tuple[Any, ...], Any] = {}
        self._widths: Sequence[int] = ()

        workflow = " ".join(sprint.identified["workflow_name"].split()) or "Unnamed workflow"
        title = {"bold": True, "font_size": 14, "font_color": colours.accent}
        self.text("A1", f"{name}: {shorten(workflow, 90)}", title)
        shown = "  ·  ".join(marks)
        self.text("A2", shown, {"bold": True, "font_color": colours.bad})
        self.page.set_row(0, 22)
        self.page.hide_gridlines(2)
        self.page.set_paper(_PAPER_CODES[branding.paper])
        self.page.set_landscape()
        self.page.fit_to_pages(1, 0)
        self.page.set_margins(left=0.5, right=0.5)
        # In a header, an ampersand starts a code.
        self.page.set_header("&R&8&B" + without_controls(shown).replace("&", "&&"))
        self.page.set_footer("&R&8Page &P of &N")

    def _format(self, style: Style) -> Any:
        key = tuple(sorted(style.items()))
        if key not in self._formats:
            self._formats[key] = self.book.add_format(style)
        return self._formats[key]

    def toned(self, tone: Tone) -> Style:
        if tone in (Tone.PLAIN, Tone.MUTED):
            return self.muted if tone is Tone.MUTED else {}
        return {"bold": True, "font_color": self.colours.of(tone), "bg_color": TINTS[tone]}

    def widths(self, *widths: int) -> None:
        self._widths = widths
        for column, width in enumerate(widths):
            self.page.set_column(column, column, width)

    def fit(self, row: int, texts: Sequence[str]) -> None:
        """Set a row's height for its wrapped text. Not every program works it out on opening."""
        lines = max(
            sum(len(textwrap.wrap(line, width - 2)) or 1 for line in text.split("\n"))
            for text, width in zip(texts, self._widths, strict=False)
        )
        self.page.set_row(row - 1, min(_TALLEST_ROW, lines * _LINE_POINTS + 4))

    def head(self, row: int, titles: Sequence[str], numeric: Sequence[int] = ()) -> None:
        for column, title in enumerate(titles):
            self.text(f"{ascii_uppercase[column]}{row}", title, self.head_style(column in numeric))
        self.page.set_row(row - 1, 20)

    def head_style(self, is_numeric: bool) -> Style:
        style = {"bold": True, "font_color": "#ffffff", "bg_color": self.colours.accent}
        return style | {"align": "right" if is_numeric else "left", "valign": "vcenter"}

    def text(self, place: str, text: str, style: Style) -> None:
        text = shorten(without_controls(text).replace("\r\n", "\n"), _LONGEST_TEXT)
        # The prefix keeps it text when someone edits the cell, too.
        shown = self._format(style | {"quote_prefix": text.startswith(tuple("=+-@"))})
        if not text:
            self.page.write_blank(place, None, shown)
        elif text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own rich text, and copy it in as XML.
            self.page.write_rich_string(place, "<", "r", text[2:], shown)
        else:
            self.page.write_string(place, text, shown)

    def value(self, place: str, value: Decimal | int | date | None, style: Style) -> None:
        self.page.write(place, value, self._format(style))

    def formula(self, place: str, formula: str, result: Decimal | str, style: Style) -> None:
        """Write a formula. Previews and protected views do not calculate, and show `result`."""
        cached = result if isinstance(result, str) else float(result)
        self.page.write_formula(place, f"={formula}", self._format(style), cached)
