"""Choosing what to import, and saving a blank workbook to fill in."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions.importing.import_preview import ImportRequest
from workbench.actions.importing.table_preview import write_blank_table
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_new_file, ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.import_preview import show_preview
from workbench.methods.registry import METHODS
from workbench.rules.sprint.table_kinds import SPRINT_TABLES


def choose_evidence(parent: QWidget, context: Context) -> None:
    """Ask what to import: a folder or files first, since no system's dialog takes both."""
    intro = "You can also drop folders and files anywhere in the window."
    dialog = FormDialog(parent, "Import evidence", intro, "Choose a folder…", 640)
    kinds = (
        ("Recognise what it is", ""),
        ("The package under qualification, known by its hash", "bundle"),
    )
    kind = dialog.choice("Take it as", kinds)

    def choose(files: str) -> None:
        chosen = partial(start_import, parent, context, kind=kind.value)

        dialog.accept()
        ask_paths(parent, context.preferences, "Import evidence", chosen, kinds=files, many=True)

    dialog.add_button("Choose files…", lambda: choose("Any file (*)"), place=2)
    dialog.add_button("Blank workbook…", lambda: _save_blank_workbook(dialog, context))
    dialog.ask(lambda: choose(""))


def _save_blank_workbook(parent: QWidget, context: Context) -> None:
    intro = "A sheet for each table, with drop-down lists and help. Import it once it is filled in."
    dialog = FormDialog(parent, "Save a blank workbook", intro, "Save", 620)
    groups = [("The sprint: steps, trials and record checks", SPRINT_TABLES)]
    kinds = dialog.choice("For", [*groups, *((method.title, method.tables) for method in METHODS)])
    place = ask_new_file(dialog, context.preferences, "evidence-workbook", lambda: ".xlsx")
    dialog.ask(lambda: write_blank_table(place(), [kind.name for kind in kinds.value]))


def start_import(
    parent: QWidget, context: Context, paths: Sequence[Path], kind: str = "", target: str = ""
) -> None:
    """`target` is the run, step or finding that the files were dropped on."""
    if any(path.is_dir() or path.suffix.lower() == ".zip" for path in paths):
        target = ""  # A whole delivery is about more than the row where it landed.
    context.flush()
    show_preview(parent, context, ImportRequest(paths, kind, target=target))
