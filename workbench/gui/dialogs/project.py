"""Making a project, and choosing which of the added methods it uses."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.actions.session import Session
from workbench.base.file_names import file_name
from workbench.gui.context import Context
from workbench.gui.dialogs.files import FolderPicker
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.preferences import Preferences
from workbench.gui.turns import in_next_turn
from workbench.gui.widgets.basic import Text, column, named
from workbench.methods.registry import METHODS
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
        in_next_turn(parent, lambda: made(session))  # Saving it has waited for the disk.

    dialog.ask(create)


def choose_methods(parent: QWidget, context: Context) -> None:
    intro = "Each adds a page, an annex and findings. Importing one of its tables switches it on."
    dialog = FormDialog(parent, "Added methods", intro, "Save", 580)
    facts, boxes = context.assessment.facts, {}
    for method in METHODS:
        box = named(QCheckBox(method.title), method.topic.label)
        box.setChecked(method.is_used(facts))
        stated = getattr(facts.project, method.topic.value).enabled
        box.setEnabled(stated or not box.isChecked())
        summary = Text(method.summary, "small")
        summary.setContentsMargins(24, 0, 0, 0)
        dialog.include(column(box, summary, gap=0))
        boxes[method.topic.value] = box

    def save() -> Change:
        changes = {
            (name, "enabled"): box.isChecked() for name, box in boxes.items() if box.isEnabled()
        }
        return context.edit("Choose methods", changes)

    dialog.ask(save)
