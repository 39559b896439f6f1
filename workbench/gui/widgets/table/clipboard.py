"""Rows to and from the clipboard, as a spreadsheet writes them."""

import csv
import io
from collections.abc import Iterable

from PySide6.QtGui import QGuiApplication

from workbench.base.csvio import inert
from workbench.base.errors import Refusal


def as_copied(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel-tab", lineterminator="\n")
    writer.writerows(map(inert, line) for line in rows)
    return text.getvalue()


def _as_typed(text: str) -> str:
    """Without the apostrophe that copying puts before what looks like a formula."""
    return text[1:] if text and inert(text[1:]) == text else text


def copied_rows() -> list[list[str]]:
    """A blank row among the others is kept, or those below it would move up."""
    text = io.StringIO(QGuiApplication.clipboard().text(), newline="")
    try:
        rows = [list(map(_as_typed, line)) or [""] for line in csv.reader(text, "excel-tab")]
    except csv.Error:
        raise Refusal("The clipboard does not hold rows from a spreadsheet.") from None
    while rows and not any(rows[-1]):
        rows.pop()
    return rows
