"""Painting a table's cells, and editing those that stand for a key of the project."""

from collections.abc import Callable
from datetime import date
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.document.blocks import Cell
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.widgets import values
from workbench.gui.widgets.inputs import Choice, DateEdit
from workbench.gui.widgets.picture import decode
from workbench.gui.widgets.table_model import Index, RowsModel
from workbench.project.keys import Key, slot_at, value_at

_PAD = 8
_SYMBOL = 14
_LINE = 17
_TWO_LINES = 2 * _LINE


def _break_once(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    """One line, or two where the text is too long and has a space to break at."""
    if metrics.horizontalAdvance(text) <= width:
        return [text]
    fits = metrics.elidedText(
        text, Qt.TextElideMode.ElideRight, width + metrics.horizontalAdvance("…")
    )
    space = text.rfind(" ", 0, len(fits))
    return [text[:space], text[space + 1 :]] if space > 0 else [text]


class _CellChoice(Choice):
    """Arrow keys walk through the options, and only Enter or a pick from the list ends the edit."""

    is_touched = False
    is_walking = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.is_walking = True
        super().keyPressEvent(event)
        self.is_walking = False


def typed_in(editor: QWidget | None) -> str | None:
    """None where an editor was only opened: that must not spread its value over other rows."""
    if isinstance(editor, _CellChoice) and editor.is_touched:
        return str(editor.value)
    if isinstance(editor, QLineEdit) and (
        editor.isModified() or editor.text() != editor.property("stored")
    ):
        return editor.text()
    return None


class CellDelegate(QStyledItemDelegate):
    def __init__(
        self, context: Context, model: RowsModel[Any], commit: Callable[[int, int, str], None]
    ) -> None:
        super().__init__(model)
        self._context = context
        self._model = model
        self._commit = commit
        self.draft: tuple[Key, str] | None = None
        """Typed for that key and not saved. Its cell's next editor starts from this."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, shown = theme.current(), self._model.cell_at(index)
        column, box = self._model.columns[index.column()], option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours.selection))
        painter.setPen(QColor(colours.line))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        tint = colours.tint(shown.tone)
        if tint and column.filled:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tint))
            painter.drawRoundedRect(box.adjusted(2, 2, -2, -3), 5, 5)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(QColor(colours.accent), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -2), 5, 5)
        inner = box.adjusted(_PAD, 2, -_PAD + 2, -3)
        if column.picture:
            self._paint_picture(painter, inner, column.picture(self._model.shown[index.row()]))
        else:
            self._paint_text(painter, inner, shown, option.font, column.numeric)
        painter.restore()

    def _paint_picture(self, painter: QPainter, box: QRect, content: bytes | None) -> None:
        picture = decode(content)
        if not picture.isNull():
            size = picture.size().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
            size = size.boundedTo(picture.size())
            top = box.top() + (box.height() - size.height()) // 2
            painter.drawPixmap(QRect(box.left(), top, size.width(), size.height()), picture)

    def _paint_text(
        self, painter: QPainter, box: QRect, shown: Cell, font: QFont, right: bool
    ) -> None:
        colours, face, small = theme.current(), QFont(font), QFont(font)
        small.setPixelSize(11)
        if shown.mono:
            face.setFamilies(["Noto Sans Mono"])
        indent = (_SYMBOL + 5) * bool(colours.tint(shown.tone) and shown.text)
        text, ink = " ".join(shown.text[:400].split()), colours.ink(shown.tone)
        lines = [(text, face, ink, indent)]
        if box.height() >= _TWO_LINES and shown.detail:
            lines.append((" ".join(shown.detail[:400].split()), small, colours.muted, 0))
        elif box.height() >= _TWO_LINES:
            parts = _break_once(text, QFontMetrics(face), box.width() - indent)
            lines = [(part, face, ink, indent) for part in parts]

        top = box.center().y() + 1 - len(lines) * _LINE // 2
        if indent:
            theme.tone_icon(shown.tone).paint(painter, QRect(box.left(), top, _SYMBOL, _LINE))
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        for number, (line, line_font, colour, left) in enumerate(lines):
            place = QRect(box.left() + left, top + number * _LINE, box.width() - left, _LINE)
            fitted = QFontMetrics(line_font).elidedText(
                line, Qt.TextElideMode.ElideRight, place.width()
            )
            painter.setFont(line_font)
            painter.setPen(QColor(colour))
            painter.drawText(place, side | Qt.AlignmentFlag.AlignVCenter, fitted)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        key = self._model.key_at(index.row(), index.column()) or ()
        slot = slot_at(key)
        labels = ["Yes", "No"] if slot.type is bool else [c.label for c in values.choices_of(slot)]
        editor: Choice | QLineEdit
        stored = values.to_text(value_at(self._context.project, key))
        draft = self.draft[1] if self.draft and self.draft[0] == key else None
        text = stored if draft is None else draft
        if labels:
            blank = [("Not stated", "")] * (slot.optional and slot.type is not bool)
            editor = choice = _CellChoice([*blank, *((label, label) for label in labels)])
            choice.choose(text or self._model.cell_at(index).text)
            choice.is_touched = draft is not None
            choice.activated.connect(lambda: self._picked(choice))
        else:
            editor = DateEdit() if slot.type is date else QLineEdit(maxLength=2**24)
            editor.setText(text)
            editor.setProperty("stored", stored)
        editor.setParent(parent)
        editor.setAccessibleName(self._model.columns[index.column()].title)
        return editor

    def _picked(self, editor: _CellChoice) -> None:
        editor.is_touched = True
        if not editor.is_walking:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is filled once, so that a refresh never takes away what is being typed."""

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        text = typed_in(editor)
        if text is not None:
            self._commit(index.row(), index.column(), text)
