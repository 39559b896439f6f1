"""Inputs bound to keys. They save as you type, and explain a wrong value in place."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any, get_origin

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from workbench.base.errors import Refusal
from workbench.base.formatting import shorten
from workbench.gui.context import Context
from workbench.gui.edit_worker import Declined, follow
from workbench.gui.field_labels import remember_label
from workbench.gui.widgets import values
from workbench.gui.widgets.basic import Holder, Text, column, restyle
from workbench.gui.widgets.inputs import Choice, DateEdit, TextBox
from workbench.model.keys import Key, Remove, slot_at, to_key, value_at

_SAVE_AFTER_MS = 350
_NEVER_SHOWN = object()


@dataclass(frozen=True)
class Notation:
    """How a value that has no usual form, such as a command, is written and read."""

    write: Callable[[Any], str]
    read: Callable[[str], Any]
    is_one_line: bool = True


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
        remember_label(self.slot.key, label)
        editor.setAccessibleName(label)
        editor.setObjectName(".".join(self.slot.key))
        self.setLayout(column(editor, self.error, self.hint, gap=2))
        self.setFocusProxy(editor)
        self._queued = 0
        context.changed.connect(self._refresh)

    @property
    def stored(self) -> Any:
        return value_at(self.context.project, self.slot.key)

    def load(self) -> None:
        raise NotImplementedError

    def _refresh(self) -> None:
        if not self._queued:
            self.load()

    def save(self, value: Any, typing: bool = False, ask: bool = True) -> None:
        def answered(refusal: Refusal | None) -> None:
            self._queued -= 1
            if self._queued:
                return
            if not isinstance(refusal, Declined):
                self._show_outcome(values.explain(refusal) if refusal else "")
            elif ask:
                self._show_outcome("")
            else:
                self._postpone()

        self._queued += 1
        follow(
            self,
            lambda: self.context.edit(self.label, {self.slot.key: value}, typing=typing, ask=ask),
            lambda _: answered(None),
            answered,
        )

    def _postpone(self) -> None:
        """What is being typed would be a ruling, and is asked about once it is finished."""

    def _show_outcome(self, why_not: str) -> None:
        """The last value sent is saved, or else refused for this reason."""
        self.complain(why_not)
        self.load()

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
        notation: Notation | None = None,
    ) -> None:
        """Text saves as it is typed. A number does so only if `live`: on its way to 60, a
        target passes through 6, and that must not go on record as a change of plan.
        """
        kind = slot_at(to_key(key)).type
        self.box: QLineEdit | TextBox
        is_tall = not notation.is_one_line if notation else lines > 1 or get_origin(kind) is tuple
        if is_tall:
            self.box = TextBox(lines)
        else:
            self.box = DateEdit() if kind is date else QLineEdit(maxLength=2**24)
        super().__init__(context, key, label, self.box)
        self._percent = percent
        self._notation = notation
        self._live = not notation and (live or kind is str or is_tall)
        self._shown: Any = _NEVER_SHOWN
        self._is_unsent = False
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
        why, typed = self.error.text(), "; ".join(self.box.text().splitlines())
        return f"{self.label} ‘{shorten(typed, 60)}’: {why}" if why else ""

    def offer(self, value: str, hint: str) -> None:
        """While the field is empty, show the value that the evidence gives, or else a hint."""
        self.box.setPlaceholderText(value or ("" if self.context.read_only else hint))
        restyle(self.box, "prefilled", bool(value))

    def _read(self) -> Any:
        if self._notation:
            return self._notation.read(self.box.text())
        return values.from_text(self.slot, self.box.text(), self._percent)

    def _write(self, value: Any) -> str:
        if self._notation:
            return self._notation.write(value) if value else ""
        return values.to_text(value, self._percent)

    def load(self) -> None:
        """Typing is never overwritten. A wrong value stays until the stored one changes."""
        stored, is_wrong = self.stored, bool(self.error.text())
        if stored == self._shown:
            return
        self._shown = stored
        if self._is_unsent and not is_wrong:
            return
        if not (self.box.hasFocus() and self._says(stored)):
            self.box.setText(self._write(stored))
            if isinstance(self.box, QLineEdit):
                self.box.setCursorPosition(0)
        self._is_unsent = False
        self._timer.stop()
        self.complain("")

    def _show_outcome(self, why_not: str) -> None:
        if why_not:
            self._is_unsent = True
            self.complain(why_not)
        if self._is_unsent:
            self._shown = self.stored
        else:
            self._shown = _NEVER_SHOWN  # So that an emptied field shows its default again.
            self.load()

    def _postpone(self) -> None:
        self._is_unsent = True
        if not self.box.hasFocus():
            self.commit()

    def _says(self, stored: Any) -> bool:
        try:
            typed = self._read()
        except Refusal:
            return False
        return bool(typed == stored or (typed is Remove and stored is None))

    def _typed(self) -> None:
        self._is_unsent = True
        if self._live:
            self._timer.start()

    def _save_while_typing(self) -> None:
        """Half a date is not yet wrong, and an emptied number is not yet its default."""
        try:
            value = self._read()
        except Refusal:
            return
        if value is not Remove or self.slot.optional:
            self.commit(ask=False)

    def commit(self, *, ask: bool = True) -> None:
        self._timer.stop()
        if not self._is_unsent or self.context.read_only:
            return
        try:
            value = self._read()
        except Refusal as refusal:
            self.complain(str(refusal))
        else:
            self._is_unsent = False
            self.save(value, typing=True, ask=ask)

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
        self.choice.set_options([(blank, None), *options] if self.slot.optional else options)
        self.choice.setEnabled(not context.read_only)
        self.choice.activated.connect(lambda: self.save(self.choice.value))
        self.load()

    def load(self) -> None:
        self.choice.choose(self.stored)


class CheckField(Field):
    def __init__(self, context: Context, key: str | Key, label: str, text: str | None = None):
        self.box = QCheckBox(label if text is None else text)
        super().__init__(context, key, label, self.box)
        self.label_beside = ""  # The box has its own.
        self.box.setEnabled(not context.read_only)
        self.box.clicked.connect(lambda: self.save(self.box.isChecked()))
        self.load()

    def load(self) -> None:
        self.box.setChecked(bool(self.stored))
