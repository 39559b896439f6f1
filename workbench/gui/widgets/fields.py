"""Inputs bound to keys. They save as you type, and explain a wrong value in place."""

from datetime import date
from typing import Any, get_origin

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from workbench.base.errors import Refusal
from workbench.base.formatting import shorten
from workbench.gui.context import Context
from workbench.gui.unsaved import Holder
from workbench.gui.widgets import values
from workbench.gui.widgets.basic import Text, column, restyle
from workbench.gui.widgets.inputs import Choice, DateEdit, TextBox
from workbench.model.keys import Key, Remove, slot_at, to_key, value_at

_SAVE_AFTER_MS = 350
_NEVER_SHOWN = object()


class Field(Holder):
    def __init__(self, context: Context, key: str | Key, label: str, editor: QWidget) -> None:
        super().__init__()
        self.context = context
        self.slot = slot_at(to_key(key))
        self.label = self.label_beside = label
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
        except Exception:
            self.complain(values.UNFORESEEN)
            raise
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
        self.label_beside = ""  # The box has its own.
        self.box.setEnabled(not context.read_only)
        self.box.clicked.connect(self._clicked)
        self.load()

    def load(self) -> None:
        self.box.setChecked(bool(self.stored))

    def _clicked(self) -> None:
        self.save(self.box.isChecked())
        self.load()
