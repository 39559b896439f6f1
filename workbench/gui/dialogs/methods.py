"""Choosing which of the added methods a project uses."""

from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.widgets.basic import Text, column, named
from workbench.methods.registry import METHODS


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
