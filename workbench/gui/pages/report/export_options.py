"""The choices of an export: which edition is shown, and which key."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit

from workbench.actions.exporting.export import ExportOptions
from workbench.base.errors import Refusal
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.widgets.basic import Text, button, holding, named, row
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.inputs import Choice
from workbench.gui.widgets.verification import in_groups
from workbench.vault import signer
from workbench.vault.certificates import fingerprint, holder


class ExportOptionsForm(Form):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(stacked=True)
        self.kind = Choice([("Reviewer's edition", False), ("Customer's edition", True)])
        """The page shows it above its tabs."""
        self._no_economics = QCheckBox("Leave the economics out")
        self.key = Choice()
        self._fingerprint = Text(role="small").selectable()
        self._authority = QLineEdit(placeholderText="Optional: its URL. Uses the network")
        self.kind.setObjectName("export.raw")
        self.key.setObjectName("export.key")
        self._authority.setObjectName("export.timestamp")
        self._context = context
        create = button("Create a signer…", self._create_signer)
        take = button("Import…", self._choose_key_file)
        named(self.kind, "Edition")
        self.add_row("Reviewer's edition", self._no_economics)
        self.add_row("Sign with", named(self.key, "Sign with"))
        self.add_row("", self._fingerprint)
        self.add_row("", holding(row(create, take, None)))
        self.add_row("Timestamp authority", named(self._authority, "Timestamp authority"))
        self._load_signer()
        if earlier := context.export_options:
            self._show(earlier)

        def keep() -> None:
            context.export_options = replace(self.of_edition(False), raw=self.kind.value)

        self.changed.connect(keep)
        self._authority.textEdited.connect(keep)
        self.kind.activated.connect(self.changed)
        self._no_economics.clicked.connect(self.changed)
        self.key.activated.connect(self.changed)

    def _show(self, options: ExportOptions) -> None:
        self.kind.choose(options.raw)
        self._no_economics.setChecked(options.without_economics)
        self.key.choose(options.one_time_key)
        self._authority.setText(options.timestamp_url)

    def chosen(self) -> ExportOptions:
        """The options of the edition in the preview."""
        return self.of_edition(self.kind.value)

    def of_edition(self, raw: bool) -> ExportOptions:
        return ExportOptions(
            raw=raw,
            without_economics=self._no_economics.isChecked() and not raw,
            one_time_key=self.key.value,
            timestamp_url=self._authority.text().strip(),
        )

    def _load_signer(self) -> None:
        one_time = ("A one-time key", True)
        try:
            certificate = signer.current_certificate()
        except Refusal as refusal:
            certificate, note = None, str(refusal)
        else:
            note = "With a signer of your own, reviewers can tell that it was you."
        self.key.set_options(
            [(holder(certificate), False), one_time] if certificate else [one_time]
        )
        if certificate:
            note = f"Fingerprint, for reviewers: {in_groups(fingerprint(certificate))}"
        self._fingerprint.setText(note)

    def _signer_dialog(self, title: str, intro: str, confirm: str) -> FormDialog:
        if present := signer.current_certificate():
            intro += f" It takes the place of the present signer, {holder(present)}."
        dialog = FormDialog(self, title, intro, confirm)
        dialog.accepted.connect(self._load_signer)
        dialog.accepted.connect(self.changed)
        return dialog

    def _create_signer(self) -> None:
        intro = (
            "This makes a key and a self-made certificate on this machine, with the passphrase in "
            "its keyring. Give reviewers the fingerprint, so that they can tell that it was you."
        )
        dialog = self._signer_dialog("Create a signer", intro, "Create")
        name = dialog.line("Name", self._context.session.user)
        dialog.ask(lambda: signer.create_signer(name.text(), replace=True))

    def _choose_key_file(self) -> None:
        title, kinds = "Choose a PKCS#12 file", "PKCS#12 (*.p12 *.pfx)"
        ask_paths(self, self._context.preferences, title, self._import_signer, kinds=kinds)

    def _import_signer(self, paths: list[Path]) -> None:
        intro = f"{paths[0].name} is copied and encrypted anew. Its passphrase is not kept."
        dialog = self._signer_dialog("Import the firm's key", intro, "Import")
        passphrase = dialog.secret("Passphrase", needed=False)
        dialog.ask(lambda: signer.import_signer(paths[0], passphrase.text(), replace=True))
        passphrase.setFocus()
