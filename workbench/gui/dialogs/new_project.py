"""Making a project."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workbench.actions.session import Session
from workbench.gui.dialogs.files import FolderPicker, file_name
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.model.project.project import Kind


def new_project(
    parent: QWidget, preferences: Preferences, made: Callable[[Session], object]
) -> None:
    intro = "A project is a folder. It will hold raw evidence, so keep it where that may be kept."
    dialog = FormDialog(parent, "New project", intro, "Create", 600)
    name = dialog.line("Project name", hint="Also the name of its folder")
    folder = FolderPicker(preferences, "Keep it in")
    dialog.form.add_row("Keep it in", folder)
    consultant = dialog.line("Your name", preferences.text("consultant"), needed=False)
    kinds = (("A workflow with steps", Kind.WORKFLOW), ("An AI assistant", Kind.ASSISTANT))
    kind = dialog.choice("To qualify", kinds)

    def create() -> None:
        session = Session.create(folder.path / file_name(name.text()), kind.value)
        session.edit(
            "Name the consultant", {"identification.consultant": consultant.text().strip()}
        )
        preferences.put("consultant", consultant.text().strip())
        preferences.put("folder", str(folder.path))
        made(session)

    dialog.ask(create)
