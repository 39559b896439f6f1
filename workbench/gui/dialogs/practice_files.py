"""Saving a synthetic customer's folder to practise on."""

from PySide6.QtWidgets import QWidget

from workbench.gui.dialogs.files import ask_new_file
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.samples.queue.practice_files import write_practice_files

_INTRO = (
    "This makes a folder such as a customer would send: a robot's package, its queue, a work list "
    "and a ledger, all synthetic. Make a new project, and drop the folder on the window."
)


def save_practice_files(parent: QWidget, preferences: Preferences) -> None:
    dialog = FormDialog(parent, "Save the practice files", _INTRO, "Save", 620)
    place = ask_new_file(dialog, preferences, "practice-files", lambda: "")
    dialog.ask(lambda: write_practice_files(place()))
