"""Inputs bound to keys. They save as you type, and explain a wrong value in place."""

from datetime import date
from typing import Any, get_origin

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLayout, QLineEdit, QWidget

from workbench.base.errors import Refusal
from workbench.base.wording import shorten
from workbench.gui.context import Context
from workbench.gui.widgets import values
from workbench.gui.widgets.basic import Text, column, restyle, row
from workbench.gui.widgets.help import HelpButton
from workbench.gui.widgets.inputs import Choice, DateEdit, TextBox
from workbench.project.keys import Key, Remove, slot_at, to_key, value_at

_SAVE_AFTER_MS = 350
_NEVER_SHOWN = object()


class Field(QWidget):
    def __init__(self, context: Context, key: str | Key, label: str, editor: QWidget) -> None:
        super().__init__()
        self.context = context
        self.slot = slot_at(to_key(key))
        self.label = label
        self.editor = editor
        self.error, self.hint = Text(role="error"), Text(role="small")
        self.error.hide()
        self.hint.hide()
        editor.setAccessibleName(label)
        editor.setObjectName(".".join(self.slot.key))
        self.setLayout(column(editor, self.error, self.hint, gap=2))
        self.setFocusProxy(editor)
        context.changed.connect(self.load)

    @property
    def stored(self) -> Any:
        return value_at(self.context.project, self.slot.key)

    def load(self) -> None:
        raise NotImplementedError

    def save(self, value: Any, typing: bool = False) -> None:
        try:
            self.context.edit(self.label, {self.slot.key: value}, typing=typing)
        except Refusal as refusal:
            self.complain(values.explain(refusal))
        else:
            self.complain("")

    def explain_in(self, layout: QLayout) -> None:
        """Show a wrong value's explanation there, for a field too narrow to hold it."""
        layout.addWidget(self.error)

    def complain(self, message: str) -> None:
        is_news = message != self.error.text()
        self.error.show_text(message)
        self.editor.setAccessibleDescription(message)
        restyle(self.editor, "invalid", bool(message))
        if is_news:
            self.context.unsaved_changed.emit()


class TypedField(Field):
    """Text, a number, a date, or a list with one item a line."""

    def __init__(
        self,
        context: Context,
        key: str | Key,
        label: str,
        *,
        lines: int = 1,
        percent: bool = False,
        placeholder: str = "",
        live: bool = False,
    ) -> None:
        """Text saves as it is typed. A number does so only if `live`: on its way to 60, a
        target passes through 6, and that must not go on record as a change of plan.
        """
        kind = slot_at(to_key(key)).type
        self.box: QLineEdit | TextBox
        if lines > 1 or get_origin(kind) is tuple:
            self.box = TextBox(lines)
        else:
            self.box = DateEdit() if kind is date else QLineEdit(maxLength=2**24)
        super().__init__(context, key, label, self.box)
        self._percent = percent
        self._live = live or kind is str or isinstance(self.box, TextBox)
        self._shown: Any = _NEVER_SHOWN
        self._unsaved = False
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._timer.timeout.connect(self._save_while_typing)
        if placeholder and not context.read_only:
            self.box.setPlaceholderText(placeholder)
        if kind is not str and isinstance(self.box, QLineEdit):
            self.box.setMaximumWidth(170)
        self.box.setReadOnly(bool(context.read_only))
        self.box.installEventFilter(self)
        self.load()
        if isinstance(self.box, QLineEdit):
            self.box.textEdited.connect(self._typed)
            self.box.editingFinished.connect(self.commit)
        else:
            self.box.textChanged.connect(self._typed)
        context.flushing.connect(self.commit)

    @property
    def unsaved(self) -> str:
        """What was typed here and has not reached the project, and why; else empty."""
        why = self.error.text()
        return f"{self.label} ‘{shorten(self.box.text(), 60)}’: {why}" if why else ""

    def offer(self, value: str, hint: str) -> None:
        """While the field is empty, show the value that the evidence gives, or else a hint."""
        self.box.setPlaceholderText(value or ("" if self.context.read_only else hint))
        restyle(self.box, "prefilled", bool(value))

    def load(self) -> None:
        """What the user typed stays, right or wrong, until the stored value itself changes."""
        stored = self.stored
        if stored == self._shown:
            return
        self._shown = stored
        if not (self.box.hasFocus() and self._says(stored)):
            self.box.setText(values.to_text(stored, self._percent))
            if isinstance(self.box, QLineEdit):
                self.box.setCursorPosition(0)
            self._unsaved = False
            self._timer.stop()
            self.complain("")

    def _says(self, stored: Any) -> bool:
        try:
            typed = values.from_text(self.slot, self.box.text(), self._percent)
        except Refusal:
            return False
        return bool(typed == stored or (typed is Remove and stored is None))

    def _typed(self) -> None:
        self._unsaved = True
        if self._live:
            self._timer.start()

    def _save_while_typing(self) -> None:
        """Half a date is not yet wrong, and an emptied number is not yet its default."""
        try:
            value = values.from_text(self.slot, self.box.text(), self._percent)
        except Refusal:
            return
        if value is not Remove or self.slot.optional:
            self.commit()

    def commit(self) -> None:
        self._timer.stop()
        if not self._unsaved or self.context.read_only:
            return
        try:
            self.save(values.from_text(self.slot, self.box.text(), self._percent), typing=True)
        except Refusal as refusal:
            self.complain(str(refusal))
        self._unsaved = not self.error.isHidden()
        if not (self._unsaved or self.box.text().strip()) and self.stored:
            self._shown = _NEVER_SHOWN  # Emptied, so the default is back and should show.
            self.load()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.commit()
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            # Undo belongs to the project, except for a wrong value that never reached it.
            keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
            return any(map(event.matches, keys)) and self.error.isHidden()
        return False


class ChoiceField(Field):
    def __init__(self, context: Context, key: str | Key, label: str, blank: str = "Not stated"):
        self.choice = Choice()
        super().__init__(context, key, label, self.choice)
        options = [(item.label, item) for item in values.choices_of(self.slot)]
        self.choice.set_options([(blank, None)] * self.slot.optional + options)
        self.choice.setEnabled(not context.read_only)
        self.choice.activated.connect(self._chosen)
        self.load()

    def load(self) -> None:
        self.choice.choose(self.stored)

    def _chosen(self) -> None:
        self.save(self.choice.value)
        self.load()


class CheckField(Field):
    def __init__(self, context: Context, key: str | Key, label: str, text: str | None = None):
        self.box = QCheckBox(label if text is None else text)
        super().__init__(context, key, label, self.box)
        self.box.setEnabled(not context.read_only)
        self.box.clicked.connect(self._clicked)
        self.load()

    def load(self) -> None:
        self.box.setChecked(bool(self.stored))

    def _clicked(self) -> None:
        self.save(self.box.isChecked())
        self.load()


class Form(QWidget):
    """Labels on the left and inputs on the right, or with `stacked` one above the other."""

    def __init__(self, label_width: int = 190, *, stacked: bool = False) -> None:
        super().__init__()
        self._stacked = stacked
        self._label_width = label_width
        self._rows: dict[QWidget, list[QWidget]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(4 if stacked else 8)
        self._grid.setColumnStretch(0 if stacked else 1, 1)

    def add(self, field: Field, term: str = "", beside: QWidget | None = None) -> "Form":
        return self.add_row(
            "" if isinstance(field, CheckField) else field.label, field, term, beside
        )

    def add_row(
        self, label: str, widget: QWidget, term: str = "", beside: QWidget | None = None
    ) -> "Form":
        grid, top = self._grid, Qt.AlignmentFlag.AlignTop
        line = grid.rowCount()
        name = Text(label, "muted", wrap=not term)
        name.setBuddy(widget)
        names: QLayout = row(name, HelpButton(term), None, gap=2) if term else row(name)
        holder = QWidget()
        holder.setLayout(names)
        if self._stacked:
            grid.addWidget(holder, line, 0)
            grid.addWidget(widget, line + 1, 0)
            holder.setHidden(not label)
            names.setContentsMargins(0, 4, 0, 0)
        else:
            holder.setFixedWidth(self._label_width)
            names.setContentsMargins(0, 0 if isinstance(widget, Text) else 6, 0, 0)
            grid.addWidget(holder, line, 0, top)
            grid.addWidget(widget, line, 1)
        if beside:
            beside.setContentsMargins(0, 7, 0, 0)
            grid.addWidget(beside, line, 2, top)
        self._rows[widget] = [holder, widget, *([beside] if beside else [])]
        return self

    def show_row(self, widget: QWidget, visible: bool) -> None:
        for part in self._rows[widget]:
            part.setHidden(not visible)
