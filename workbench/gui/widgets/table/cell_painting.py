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
_LONGEST_TEXT = 400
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


def _break_once(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    """One line, or two where the text is too long and has a space to break at."""
    if metrics.horizontalAdvance(text) <= width:
        return [text]
    fits = metrics.elidedText(
        text, Qt.TextElideMode.ElideRight, width + metrics.horizontalAdvance("…")
    )
    space = text.rfind(" ", 0, len(fits))
    return [text[:space], text[space + 1 :]] if space > 0 else [text]


@lru_cache(maxsize=2048)
def _lines(
    text: str, detail: str, face: _Face, width: int, indent: int, has_two: bool
) -> tuple[_Line, ...]:
    def fitted(words: str, face: _Face, indent: int) -> _Line:
        metrics, end = QFontMetrics(_font(face)), Qt.TextElideMode.ElideRight
        return _Line(metrics.elidedText(words, end, width - indent), face, indent)

    text = " ".join(text.split())
    if not has_two:
        return (fitted(text, face, indent),)
    if detail:
        return fitted(text, face, indent), fitted(" ".join(detail.split()), "detail", 0)
    parts = _break_once(text, QFontMetrics(_font(face)), width - indent)
    return tuple(fitted(part, face, indent) for part in parts)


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
    indent = _SYMBOL + 5 if colours.tint(shown.tone) and shown.text else 0
    text, detail = shown.text[:_LONGEST_TEXT], shown.detail[:_LONGEST_TEXT]
    face: _Face = "mono" if shown.mono else "text"
    lines = _lines(text, detail, face, width, indent, box.height() >= 2 * _LINE)
    top = box.center().y() + 1 - len(lines) * _LINE // 2
    if indent:
        theme.tone_icon(shown.tone).paint(painter, QRect(left, top, _SYMBOL, _LINE))
    for number, line in enumerate(lines):
        place = QRect(left + line.indent, top + number * _LINE, width - line.indent, _LINE)
        painter.setFont(_font(line.face))
        painter.setPen(QColor(colours.muted if line.face == "detail" else colours.ink(shown.tone)))
        painter.drawText(place, _RIGHT if right else _LEFT, line.text)
