"""Making or importing the signing identity."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.gui.dialogs.files import ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.vault import signer
from workbench.vault.certificates import holder


def _replaces() -> str:
    present = signer.current_certificate()
    return f" It takes the place of the present signer, {holder(present)}." if present else ""


def create_signer(parent: QWidget, name: str, done: Callable[[], object]) -> None:
    intro = (
        "This makes a key and a self-made certificate on this machine, with the passphrase in "
        "its keyring. Give reviewers the fingerprint, so that they can tell that it was you."
    )
    dialog = FormDialog(parent, "Create a signer", intro + _replaces(), "Create")
    holder_name = dialog.line("Name", name)
    dialog.accepted.connect(done)
    dialog.ask(lambda: signer.create_signer(holder_name.text(), replace=True))


def import_signer(parent: QWidget, preferences: Preferences, done: Callable[[], object]) -> None:
    def unlock(paths: list[Path]) -> None:
        intro = f"{paths[0].name} is copied and encrypted anew. Its passphrase is not kept."
        dialog = FormDialog(parent, "Import the firm's key", intro + _replaces(), "Import")
        passphrase = dialog.secret("Passphrase", needed=False)
        dialog.accepted.connect(done)
        dialog.ask(lambda: signer.import_signer(paths[0], passphrase.text(), replace=True))
        passphrase.setFocus()

    ask_paths(parent, preferences, "Choose a PKCS#12 file", unlock, kinds="PKCS#12 (*.p12 *.pfx)")
