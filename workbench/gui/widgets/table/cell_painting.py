"""Painting one cell of a table. It happens some hundred times a frame, so measuring is cached."""

from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from workbench.document.blocks import Cell
from workbench.gui import theme
from workbench.gui.widgets.picture import thumbnail
from workbench.gui.widgets.table.model import TableColumn

_PAD = 8
_SYMBOL = 14
_LINE = 17
_AROUND_TEXT = 2 * _PAD - 2
_MOST_LINES = 6
_LONGEST_TEXT = 400
_END = Qt.TextElideMode.ElideRight
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_Face = Literal["text", "mono", "detail"]


class _Line(NamedTuple):
    text: str
    face: _Face
    indent: int


@cache
def _font(face: _Face) -> QFont:
    font = QFont()
    if face == "mono":
        font.setFamilies(["Noto Sans Mono"])
    font.setPixelSize(11 if face == "detail" else theme.TEXT_PIXELS)
    return font


def _wrap(text: str, face: _Face, width: int, most: int) -> list[str]:
    """Break the text at spaces into so many lines at most. The last takes all that is left."""
    metrics, lines = QFontMetrics(_font(face)), list[str]()
    text = " ".join(text.split())
    while len(lines) < most - 1 and metrics.horizontalAdvance(text) > width:
        fits = metrics.elidedText(text, _END, width + metrics.horizontalAdvance("…"))
        space = text.rfind(" ", 0, len(fits))
        while space > 0 and metrics.horizontalAdvance(text[:space]) > width:
            space = text.rfind(" ", 0, space)
        if space <= 0:
            break
        lines.append(text[:space])
        text = text[space + 1 :]
    return [*lines, text]


@lru_cache(maxsize=2048)
def _lines(
    text: str, detail: str, face: _Face, width: int, indent: int, most: int
) -> tuple[_Line, ...]:
    def fitted(words: str, face: _Face, indent: int, most: int) -> list[_Line]:
        metrics, room = QFontMetrics(_font(face)), width - indent
        parts = _wrap(words, face, room, most)
        return [_Line(metrics.elidedText(part, _END, room), face, indent) for part in parts]

    if not detail or most < 2:
        return tuple(fitted(text, face, indent, most))
    lines = fitted(text, face, indent, most - 1)
    return (*lines, *fitted(detail, "detail", 0, most - len(lines)))


def lines_of(shown: Cell, width: int, most: int) -> tuple[_Line, ...]:
    """The lines that are drawn of a cell in a column of this width."""
    indent = _SYMBOL + 5 if theme.current().tint(shown.tone) and shown.text else 0
    text, detail = shown.text[:_LONGEST_TEXT], shown.detail[:_LONGEST_TEXT]
    face: _Face = "mono" if shown.mono else "text"
    return _lines(text, detail, face, width - _AROUND_TEXT, indent, most)


def height_for(shown: Cell, width: int, *, whole_detail: bool) -> int:
    """The height of a row that shows all of the cell's text, and one line or all of its detail."""
    lines = lines_of(shown, width, _MOST_LINES)
    details = sum(line.face == "detail" for line in lines)
    return (len(lines) - (0 if whole_detail else max(details - 1, 0))) * _LINE + 10


def paint_cell(
    painter: QPainter,
    option: QStyleOptionViewItem,
    column: TableColumn[Any],
    shown: Cell,
    picture: bytes | None,
) -> None:
    colours, box, state = theme.current(), option.rect, option.state
    painter.save()
    if QStyle.StateFlag.State_Selected in state:
        painter.fillRect(box, QColor(colours.selection))
    painter.setPen(QColor(colours.line))
    painter.drawLine(box.bottomLeft(), box.bottomRight())
    painter.setRenderHints(_SMOOTH)
    tint = colours.tint(shown.tone)
    if tint and column.filled:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(tint))
        painter.drawRoundedRect(box.adjusted(2, 2, -2, -3), 5, 5)
    if QStyle.StateFlag.State_HasFocus in state:
        painter.setPen(QPen(QColor(colours.accent), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(1, 1, -1, -2), 5, 5)
    inner = box.adjusted(_PAD, 2, -_PAD + 2, -3)
    if column.picture:
        _paint_picture(painter, inner, thumbnail(picture))
    else:
        _paint_text(painter, inner, shown, column.numeric)
    painter.restore()


def _paint_picture(painter: QPainter, box: QRect, picture: QPixmap) -> None:
    if not picture.isNull():
        size = picture.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
        size = size.boundedTo(picture.size())
        top = box.top() + (box.height() - size.height()) // 2
        painter.drawPixmap(QRect(box.left(), top, size.width(), size.height()), picture)


def _paint_text(painter: QPainter, box: QRect, shown: Cell, right: bool) -> None:
    colours, left, width = theme.current(), box.left(), box.width()
    lines = lines_of(shown, width + _AROUND_TEXT, box.height() // _LINE)
    top = box.center().y() + 1 - len(lines) * _LINE // 2
    if lines[0].indent:
        theme.tone_icon(shown.tone).paint(painter, QRect(left, top, _SYMBOL, _LINE))
    for number, line in enumerate(lines):
        place = QRect(left + line.indent, top + number * _LINE, width - line.indent, _LINE)
        painter.setFont(_font(line.face))
        painter.setPen(QColor(colours.muted if line.face == "detail" else colours.ink(shown.tone)))
        painter.drawText(place, _RIGHT if right else _LEFT, line.text)
