"""A small form in a dialog. A refusal is shown inside it, and what was typed stays."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from workbench.base.errors import Refusal
from workbench.document.tone import Tone
from workbench.gui.edit_worker import Change, Declined, follow
from workbench.gui.field_labels import with_labels
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Banner, Item, Text, button, column, named, row
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.inputs import Choice, DateEdit, TextBox

_DECORATION = 90


class FormDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, intro: str = "", confirm: str = "OK", width: int = 520
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self._width = width
        self._act: Callable[[], object] = lambda: None
        self._is_waiting = False
        self._needed: list[QLineEdit | TextBox] = []
        self._optional: list[QLineEdit] = []
        self.form = Form(130)
        self.error = Text(role="error").selectable()
        self.error.hide()
        self.confirm = button(confirm, self._submit, primary=True)
        self.confirm.setDefault(True)
        self.cancel = button("Cancel", self.reject)
        self.buttons = row(None, self.cancel, self.confirm)
        self.body = column(Text(title, "heading"), gap=12)
        if intro:
            self.body.addWidget(Text(intro).selectable())
        self._content = basic.holding(column(self.body, self.form, gap=12))
        self._frame = column(self._content, self.error, self.buttons, margin=20, gap=12)
        self.setLayout(self._frame)

    def include(self, item: Item, stretch: int = 0) -> None:
        basic.add(self.body, item, stretch)

    def notice(self, tone: Tone, title: str, body: str = "") -> None:
        self.include(Banner("strong").present(tone, title, body))

    def add_button(self, label: str, act: Callable[[], object], place: int = 0) -> None:
        self.buttons.insertWidget(place, button(label, act))

    def add_alternative(self, label: str, act: Callable[[], object], place: int = 0) -> None:
        """Add a button that cancels the dialog and does something else instead."""

        def instead() -> None:
            self.reject()
            act()

        self.add_button(label, instead, place)

    def _add_input(self, label: str, editor: QLineEdit | TextBox, needed: bool) -> None:
        self.form.add_row(label, named(editor, label))
        if needed:
            self._needed.append(editor)
        elif isinstance(editor, QLineEdit):
            self._optional.append(editor)

    def line(
        self, label: str, text: str = "", hint: str = "", *, needed: bool = True, date: bool = False
    ) -> QLineEdit:
        editor = DateEdit() if date else QLineEdit(placeholderText=hint)
        editor.setText(text)
        editor.setCursorPosition(0)  # Or a long text shows only its end.
        self._add_input(label, editor, needed)
        return editor

    def secret(self, label: str, *, needed: bool = True) -> QLineEdit:
        editor = self.line(label, needed=needed)
        editor.setEchoMode(QLineEdit.EchoMode.Password)
        return editor

    def text(self, label: str, hint: str = "", *, needed: bool = True) -> TextBox:
        editor = TextBox(3)
        editor.setPlaceholderText(hint)
        self._add_input(label, editor, needed)
        return editor

    def choice(self, label: str, options: Iterable[tuple[str, Any]]) -> Choice:
        editor = Choice(options)
        self.form.add_row(label, named(editor, label))
        return editor

    def check(self, label: str, checked: bool = False) -> QCheckBox:
        editor = named(QCheckBox(label), label)
        editor.setChecked(checked)
        self.form.add_row("", editor)
        return editor

    def inform(self) -> None:
        """Open with nothing to confirm, and so with no Cancel."""
        self.cancel.hide()
        self.ask(lambda: None)

    def ask(self, act: Callable[[], object]) -> None:
        """Open. `act` runs on confirming, and the dialog closes unless it is refused.

        If `act` queues a change it must return that, so that the dialog waits for it.
        """
        self._act = act
        self.setMinimumWidth(self._width)
        height = self.heightForWidth(self._width)
        room = self.screen().availableSize().height() - _DECORATION
        if height > room:  # The buttons must stay on the screen.
            self._frame.insertWidget(0, basic.scrolling(self._content), 1)
        self.resize(self._width, min(height, room))
        self.open()
        # Where a form asks for typing, a space must not press the button. Enter still does.
        typed_in = [*self._needed, *self._optional] if self._needed else []
        empty = [editor for editor in typed_in if not editor.text() and editor.isVisible()]
        (empty[0] if empty else self.confirm).setFocus()

    def reject(self) -> None:
        if not self._is_waiting:  # A queued change cannot be called off.
            super().reject()

    def _submit(self) -> None:
        if self._is_waiting:
            return
        empty = [e for e in self._needed if not e.text().strip() and e.isVisibleTo(self)]
        for editor in self._needed:
            basic.restyle(editor, "invalid", editor in empty)
        if empty:
            self.error.show_text(f"‘{empty[0].accessibleName()}’ cannot be left empty.")
            empty[0].setFocus()
            return
        follow(self, self._start, self._done, self._refused)

    def _start(self) -> object:
        result = self._act()
        self._is_waiting = isinstance(result, Change)
        return result

    def _done(self, _result: object) -> None:
        self._is_waiting = False
        if self.isVisible():
            self.accept()

    def _refused(self, refusal: Refusal) -> None:
        self._is_waiting = False
        self.error.show_text("" if isinstance(refusal, Declined) else with_labels(str(refusal)))


def tell(parent: QWidget, title: str, message: str) -> FormDialog:
    dialog = FormDialog(parent, title, message, "Close")
    dialog.inform()
    return dialog


def attempt(parent: QWidget, act: Callable[[], object]) -> None:
    """Do something that has no form of its own, and say why if it is refused."""
    follow(parent, act, None, lambda refusal: tell_refusal(parent, refusal))


def tell_refusal(parent: QWidget, refusal: Refusal) -> None:
    if not isinstance(refusal, Declined):
        tell(parent, "That could not be done", with_labels(str(refusal)))
