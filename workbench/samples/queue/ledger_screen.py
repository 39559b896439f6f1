"""A picture of a search in the ledger, as a consultant would take one of a wrong posting."""

import io
from collections.abc import Sequence

from workbench.model.project import scrubbing
from workbench.samples.screens.canvas import WIDTH, Box, Canvas
from workbench.samples.screens.frames import draw_synthetic_mark
from workbench.samples.screens.theme import WHITE
from workbench.samples.story import Row

_COLUMNS = {
    "Document": 24,
    "Reference": 120,
    "Supplier name": 226,
    "Gross amount": 510,
    "Entered at": 640,
    "User": 810,
}
_HEIGHT, _ROW = 190, 30
_INK, _MUTED, _LINE, _BAND = "#1b2430", "#5b6675", "#c9d0da", "#e8edf3"


def ledger_search(reference: str, postings: Sequence[Row]) -> bytes:
    canvas = Canvas()
    canvas.box(Box(0, 0, WIDTH, _HEIGHT), WHITE)
    canvas.box(Box(0, 0, WIDTH, 34), "#27496d")
    canvas.text(24, 17, "Supplier ledger: display documents", WHITE, bold=True)
    draw_synthetic_mark(canvas)
    canvas.text(24, 60, "Reference", _MUTED)
    canvas.box(Box(110, 47, 180, 26), WHITE, _LINE, radius=3)
    canvas.text(120, 60, reference, _INK)
    canvas.text(310, 60, f"Documents found: {len(postings)}", _INK, bold=True)
    canvas.box(Box(12, 88, WIDTH - 24, _ROW), _BAND)
    for title, x in _COLUMNS.items():
        canvas.text(x, 103, title, _MUTED, 12, bold=True)
        for place, posting in enumerate(postings, start=1):
            canvas.text(x, 103 + place * _ROW, str(posting[title]), _INK)
            canvas.rule(12, 118 + place * _ROW, WIDTH - 24, _LINE)
    content = io.BytesIO()
    canvas.image.crop((0, 0, WIDTH, _HEIGHT)).save(content, "PNG")
    return content.getvalue()


def names_in(postings: Sequence[Row]) -> list[scrubbing.Box]:
    """Give the boxes that keep the invoice, the supplier and the user from a reviewer."""
    boxes = [scrubbing.Box(x=114, y=50, width=172, height=20)]
    for place in range(1, len(postings) + 1):
        spans = ((_COLUMNS["Reference"], 370), (_COLUMNS["User"], 120))
        boxes += (scrubbing.Box(x=x - 2, y=93 + place * _ROW, width=w, height=20) for x, w in spans)
    return boxes
