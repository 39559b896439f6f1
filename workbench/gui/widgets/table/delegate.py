"""Editing the cells of a table that stand for a key of the project."""

from collections.abc import Callable
from datetime import date
from typing import Any

from PySide6.QtCore import QAbstractItemModel
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.gui.context import Context
from workbench.gui.widgets import values
from workbench.gui.widgets.inputs import Choice, DateEdit
from workbench.gui.widgets.table.cell_painting import paint_cell
from workbench.gui.widgets.table.model import Index, RowsModel
from workbench.model.keys import Key, slot_at, value_at


class _CellChoice(Choice):
    """Arrow keys walk through the options, and only Enter or a pick from the list ends the edit."""

    is_touched = False
    is_walking = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.is_walking = True
        super().keyPressEvent(event)
        self.is_walking = False


def typed_in(editor: QWidget | None) -> str | None:
    """Return an editor's input, or None if it was only opened and must not fill other rows."""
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
        column = self._model.columns[index.column()]
        picture = column.picture(self._model.shown[index.row()]) if column.picture else None
        paint_cell(painter, option, column, self._model.cell_at(index), picture)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        key = self._model.key_at(index.row(), index.column()) or ()
        slot = slot_at(key)
        labels = ["Yes", "No"] if slot.type is bool else [c.label for c in values.choices_of(slot)]
        editor: Choice | QLineEdit
        stored = values.to_text(value_at(self._context.project, key))
        draft = self.draft[1] if self.draft and self.draft[0] == key else None
        text = stored if draft is None else draft
        if labels:
            blank = [("Not stated", "")] if slot.optional and slot.type is not bool else []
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
