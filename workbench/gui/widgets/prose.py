"""Paragraphs, lists and emphasis, drawn in the window. Every word is escaped."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.document.prose import Line, Prose, Span
from workbench.gui.widgets.basic import Item, Stretch, Text, column, holding, row
from workbench.gui.widgets.form import Form

_INDENT, _LABEL_WIDTH = 18, 120


def _span(span: Span) -> str:
    text = html.escape(span.text)
    text = f"<b>{text}</b>" if span.bold else text
    return f"<i>{text}</i>" if span.italic else text


def _line(line: Line) -> Item:
    text = Text().selectable()
    text.setTextFormat(Qt.TextFormat.RichText)
    text.setText(f'<span style="white-space: pre-wrap">{"".join(map(_span, line.spans))}</span>')
    text.setAccessibleName(line.text)
    if not line.depth:
        return text
    mark = Text(line.marker, wrap=False)
    mark.setAlignment(Qt.AlignmentFlag.AlignTop)
    mark.setMinimumWidth(_INDENT)
    return row(mark, Stretch(text), margin=(_INDENT * (line.depth - 1), 0, 0, 0), gap=0)


def prose_view(block: Prose) -> QWidget:
    lines = holding(
        column(*map(_line, block.lines), margin=(0, 6 if block.label else 0, 0, 0), gap=4)
    )
    return Form(_LABEL_WIDTH).add_row(block.label, lines) if block.label else lines
