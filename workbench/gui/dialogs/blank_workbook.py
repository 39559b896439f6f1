"""Saving a blank workbook for the customer to fill in."""

from PySide6.QtWidgets import QWidget

from workbench.actions.importing.table_preview import write_blank_table
from workbench.gui.dialogs.files import ask_new_file
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.methods.registry import METHODS
from workbench.rules.sprint.table_kinds import SPRINT_TABLES


def save_blank_workbook(parent: QWidget, preferences: Preferences) -> None:
    intro = "A sheet for each table, with drop-down lists and help. Import it once it is filled in."
    dialog = FormDialog(parent, "Save a blank workbook", intro, "Save", 620)
    groups = [("The sprint: steps, trials and record checks", SPRINT_TABLES)]
    kinds = dialog.choice("For", [*groups, *((method.title, method.tables) for method in METHODS)])
    place = ask_new_file(dialog, preferences, "evidence-workbook", lambda: ".xlsx")
    dialog.ask(lambda: write_blank_table(place(), [kind.name for kind in kinds.value]))
