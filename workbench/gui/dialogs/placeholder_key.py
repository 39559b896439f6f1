"""Saving the customer's key from a pack's placeholders to their originals."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions.exporting import placeholder_key
from workbench.actions.snapshot import session_job
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_new_file
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.tasks import run_in_child
from workbench.model.journal import Entry

ABOUT_THE_KEY = (
    "The key says what each placeholder in a pack stands for, so that the customer can answer a "
    "reviewer's question about [case 3]. It must stay with the customer, and never go with the "
    "pack. Secrets are not in it."
)


def ask_to_save_key(
    parent: QWidget,
    context: Context,
    exports: Sequence[Entry] = (),
    saved: Callable[[Path], object] | None = None,
) -> None:
    """Offer the key of one of these exports, or else of any."""
    context.flush()
    session = context.session
    exports = exports or placeholder_key.exports_with_key(session)
    if not exports:
        tell(parent, "There is no key yet", "Export the reviewer's edition first.")
        return
    dialog = FormDialog(parent, "Save the key", ABOUT_THE_KEY, "Save", 620)
    pack = dialog.choice("For the pack", ((placeholder_key.describe_export(e), e) for e in exports))
    suffix = dialog.choice("As", (("A workbook", ".xlsx"), ("CSV", ".csv")))
    place = ask_new_file(dialog, context.preferences, "placeholder-key-raw", lambda: suffix.value)

    def write() -> None:
        job = session_job(
            session, partial(placeholder_key.save_key, export=pack.value, out=place())
        )
        run_in_child(parent, "Saving", job, saved or (lambda out: tell(parent, "Saved", str(out))))

    dialog.accepted.connect(write)
    dialog.ask(lambda: placeholder_key.refuse_unless_key_fits(session, place()))
