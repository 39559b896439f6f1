"""Secrets in the OS keyring, by name. A value is typed once and never shown."""

from PySide6.QtWidgets import QListWidget, QWidget

from workbench.base.errors import Refusal
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.widgets.basic import Text, button, named, row
from workbench.vault import secrets


class SecretsDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        intro = (
            "Values are kept in this machine's keyring and nowhere else. Runs take them by "
            "name, and every export is checked for them."
        )
        super().__init__(parent, "Secrets", intro, "Close")
        self._names = named(QListWidget(), "Names of the secrets")
        self._names.setFixedHeight(170)
        self._result = Text(role="muted")
        self._test, self._remove = button("Test", self._check), button("Remove…", self._ask_remove)
        self.include(self._names)
        self.include(
            row(button("Add or replace…", self._ask_value), self._test, self._remove, None)
        )
        self.include(self._result)
        self._load()

    def _load(self) -> None:
        self._names.clear()
        self._names.addItems(secrets.names())
        self._names.setCurrentRow(0)
        for needs_one in (self._test, self._remove):
            needs_one.setEnabled(bool(self._names.count()))
        self._result.setText("" if self._names.count() else "There are no secrets yet.")

    def _ask_value(self) -> None:
        dialog = FormDialog(self, "Store a secret", confirm="Store")
        name, value = dialog.line("Name"), dialog.secret("Value")
        dialog.accepted.connect(self._load)
        dialog.ask(lambda: secrets.set_secret(name.text().strip(), value.text()))

    def _check(self) -> None:
        try:
            self._result.setText(secrets.check_secret(self._names.currentItem().text()))
        except Refusal as refusal:
            self._result.setText(str(refusal))

    def _ask_remove(self) -> None:
        name = self._names.currentItem().text()
        dialog = FormDialog(
            self, f"Remove {name}?", "Its value is deleted from the keyring.", "Remove"
        )
        dialog.accepted.connect(self._load)
        dialog.ask(lambda: secrets.delete_secret(name))
