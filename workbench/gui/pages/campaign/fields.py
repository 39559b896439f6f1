"""Bound inputs for commands and for lists of names with values."""

import shlex
from collections.abc import Collection

from PySide6.QtWidgets import QWidget

from workbench.base.errors import Refusal
from workbench.gui.context import Context
from workbench.gui.widgets.fields import CheckField, ChoiceField, Field, Notation, TypedField
from workbench.gui.widgets.form import Form
from workbench.model.keys import Key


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


def _write_pairs(pairs: dict[str, str]) -> str:
    return "\n".join(f"{name} = {value}" for name, value in pairs.items())


_COMMAND = Notation(shlex.join, _read_command, is_one_line=False)
_PAIRS = Notation(_write_pairs, _read_pairs, is_one_line=False)
# By the name of the setting. Any other is plain text or a number.
_NOTATIONS = {
    **dict.fromkeys(("command", "reset", "inject", "restore"), _COMMAND),
    **dict.fromkeys(("environment", "secrets", "parameters", "fields"), _PAIRS),
    **dict.fromkeys(("headers", "identities"), _PAIRS),
    "halt_codes": Notation(lambda codes: ", ".join(map(str, codes)), _read_codes),
}


class SettingsForm(Form):
    """The fields under one key. Each row may be for some choices only."""

    def __init__(self, context: Context, key: Key) -> None:
        super().__init__(170)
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
        key, notation = self._key(name), _NOTATIONS.get(name)
        field = TypedField(
            self.context, key, label, lines=lines, placeholder=example, notation=notation
        )
        self.put(field, hint, only)

    def chosen(self, name: str, label: str, blank: str = "", only: Collection[object] = ()) -> None:
        self.put(ChoiceField(self.context, self._key(name), label, blank), "", only)

    def ticked(self, name: str, label: str, only: Collection[object] = ()) -> None:
        self.put(CheckField(self.context, self._key(name), label), "", only)

    def launch(self, only: Collection[object] = ()) -> None:
        self.typed("folder", "Start in folder", "The project's folder", only=only)
        self.typed("environment", "Variables", "NAME = value, one a line", only=only)
        hint = "Values come from the keyring, and reach commands only as variables."
        self.typed("secrets", "Secrets", "VARIABLE = name of the secret", hint, only)

    def show_relevant(self) -> None:
        for field, only in self._only.items():
            self.show_row(field, self._switch is None or self._switch.stored in only)
