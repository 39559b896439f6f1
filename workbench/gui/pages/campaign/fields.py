"""Bound inputs for commands and for lists of names with values."""

import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.base.errors import Refusal
from workbench.gui.context import Context
from workbench.gui.widgets.fields import CheckField, ChoiceField, Field, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.inputs import TextBox
from workbench.model.keys import Key


@dataclass(frozen=True)
class Notation:
    write: Callable[[Any], str]
    read: Callable[[str], Any]
    is_one_line: bool = True


def _read_command(text: str) -> tuple[str, ...]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = ""  # A backslash is part of a Windows path.
    try:
        return tuple(words)
    except ValueError:
        raise Refusal("A quotation mark is not closed.") from None


def _read_pairs(text: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()):
        name, equals, value = (part.strip() for part in line.partition("="))
        if not (name and equals):
            raise Refusal("Write each line as name = value.")
        if name in pairs:
            raise Refusal(f"{name} is given twice.")
        pairs[name] = value
    return pairs


def _read_codes(text: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, text.replace(",", " ").split()))
    except ValueError:
        raise Refusal("Type whole numbers, such as 3, 4.") from None


COMMAND = Notation(shlex.join, _read_command, is_one_line=False)
PAIRS = Notation(
    lambda pairs: "\n".join(f"{name} = {value}" for name, value in pairs.items()),
    _read_pairs,
    is_one_line=False,
)
CODES = Notation(lambda codes: ", ".join(map(str, codes)), _read_codes)


class NotedField(Field):
    """Saved on leaving it, since half a command is not worth keeping."""

    def __init__(
        self, context: Context, key: Key, label: str, notation: Notation, placeholder: str
    ) -> None:
        self.box: QLineEdit | TextBox = QLineEdit() if notation.is_one_line else TextBox(1)
        super().__init__(context, key, label, self.box)
        self._notation = notation
        self._shown = ""
        self.box.setPlaceholderText(placeholder)
        self.box.setReadOnly(bool(context.read_only))
        self.box.installEventFilter(self)
        context.flushing.connect(self.commit)
        self.load()

    def load(self) -> None:
        text = self._notation.write(self.stored) if self.stored else ""
        if text != self._shown:
            self._shown = text
            self.box.setText(text)
            self.complain("")

    def commit(self) -> None:
        if self.box.text() == self._shown:
            self.complain("")
            return
        try:
            self.save(self._notation.read(self.box.text()))
        except Refusal as refusal:
            self.complain(str(refusal))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.commit()
        return False


class SettingsForm(Form):
    """The fields under one key. Each row may be for some choices only."""

    def __init__(self, context: Context, key: Key, label_width: int = 170) -> None:
        super().__init__(label_width)
        self.context = context
        self.key = key
        self._switch: ChoiceField | None = None
        self._only: dict[QWidget, Collection[object]] = {}
        context.changed.connect(self.show_relevant)

    def _key(self, name: str) -> Key:
        return (*self.key, *name.split("."))

    def put(self, field: Field, hint: str = "", only: Collection[object] = ()) -> None:
        self.add(field)
        field.hint.show_text(hint)
        if only:
            self._only[field] = only
        self.show_relevant()

    def switch(self, name: str, label: str) -> None:
        """The choice that decides which rows show."""
        self._switch = ChoiceField(self.context, self._key(name), label)
        self.put(self._switch)

    def typed(
        self,
        name: str,
        label: str,
        example: str = "",
        hint: str = "",
        only: Collection[object] = (),
    ) -> None:
        lines = 2 if name in ("query", "request") else 1
        field = TypedField(self.context, self._key(name), label, lines=lines, placeholder=example)
        self.put(field, hint, only)

    def noted(
        self,
        notation: Notation,
        name: str,
        label: str,
        example: str = "",
        hint: str = "",
        only: Collection[object] = (),
    ) -> None:
        self.put(NotedField(self.context, self._key(name), label, notation, example), hint, only)

    def chosen(self, name: str, label: str, blank: str = "", only: Collection[object] = ()) -> None:
        self.put(ChoiceField(self.context, self._key(name), label, blank), "", only)

    def ticked(self, name: str, label: str, only: Collection[object] = ()) -> None:
        self.put(CheckField(self.context, self._key(name), label), "", only)

    def launch(self, only: Collection[object] = ()) -> None:
        self.typed("folder", "Start in folder", "The project's folder", only=only)
        self.noted(PAIRS, "environment", "Variables", "NAME = value, one a line", only=only)
        hint = "Values come from the keyring, and reach commands only as variables."
        self.noted(PAIRS, "secrets", "Secrets", "VARIABLE = name of the secret", hint, only)

    def show_relevant(self) -> None:
        for field, only in self._only.items():
            self.show_row(field, self._switch is None or self._switch.stored in only)
