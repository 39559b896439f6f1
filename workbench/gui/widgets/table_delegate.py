"""Painting a table's cells, and editing those that stand for a key of the project."""

from collections.abc import Callable
from datetime import date
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.document.blocks import Cell
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.widgets import values
from workbench.gui.widgets.inputs import Choice, DateEdit
from workbench.gui.widgets.picture import decode
from workbench.gui.widgets.table_model import Index, RowsModel
from workbench.project.keys import slot_at, value_at

_PAD = 8
_SYMBOL = 14


class CellDelegate(QStyledItemDelegate):
    def __init__(
        self, context: Context, model: RowsModel[Any], commit: Callable[[int, int, str], None]
    ) -> None:
        super().__init__(model)
        self._context = context
        self._model = model
        self._commit = commit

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
        colours = theme.current()
        two_lines = bool(shown.detail) and box.height() > 32
        first = QRect(box.left(), box.center().y() - (17 if two_lines else 8), box.width(), 19)
        if colours.tint(shown.tone) and shown.text:
            theme.tone_icon(shown.tone).paint(painter, QRect(first.topLeft(), QSize(_SYMBOL, 19)))
            first.setLeft(first.left() + _SYMBOL + 5)
        lines = [(shown.text, first, QFont(font), colours.ink(shown.tone))]
        if shown.mono:
            lines[0][2].setFamilies(["Noto Sans Mono"])
        if two_lines:
            small = QFont(font)
            small.setPixelSize(11)
            lines.append(
                (
                    shown.detail,
                    QRect(box.left(), first.bottom(), box.width(), 16),
                    small,
                    colours.muted,
                )
            )
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        for text, place, face, colour in lines:
            one_line = " ".join(text[:400].split())
            fitted = QFontMetrics(face).elidedText(
                one_line, Qt.TextElideMode.ElideRight, place.width()
            )
            painter.setFont(face)
            painter.setPen(QColor(colour))
            painter.drawText(place, side | Qt.AlignmentFlag.AlignVCenter, fitted)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        key = self._model.key_at(index.row(), index.column()) or ()
        slot = slot_at(key)
        labels = ["Yes", "No"] if slot.type is bool else [c.label for c in values.choices_of(slot)]
        editor: Choice | QLineEdit
        stored = value_at(self._context.project, key)
        text = values.to_text(stored)
        if labels:
            blank = [("Not stated", "")] * (slot.optional and slot.type is not bool)
            editor = choice = Choice([*blank, *((label, label) for label in labels)])
            choice.choose(text or self._model.cell_at(index).text)
            choice.activated.connect(lambda: self._finish(choice))
        else:
            editor = DateEdit() if slot.type is date else QLineEdit(maxLength=2**24)
            editor.setText(text)
        editor.setParent(parent)
        editor.setAccessibleName(self._model.columns[index.column()].title)
        return editor

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is filled once, so that a refresh never takes away what is being typed."""

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, Choice | QLineEdit):
            text = editor.value if isinstance(editor, Choice) else editor.text()
            self._commit(index.row(), index.column(), text)
