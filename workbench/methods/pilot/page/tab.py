"""One tab of the pilot's page."""

from typing import Any, get_origin

from PySide6.QtWidgets import QWidget

from workbench.base.formatting import Labelled
from workbench.gui.context import Context
from workbench.gui.pages.page import Page
from workbench.gui.widgets.fields import CheckField, ChoiceField, TypedField
from workbench.gui.widgets.form import Form
from workbench.methods.pilot.scorecard import PilotResult
from workbench.model.keys import Key, slot_at

_NOT_PERCENT = ("least_alpha", "design_effect")
_PROSE = (("registration",), ("decisions",))
_SHORT = ("project", "owner")


class Tab(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.context = page.context
        self.action = page.action
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def present(self, judged: PilotResult) -> None:
        """Called only while the tab is in view."""
        raise NotImplementedError


def form_for(context: Context, place: Key, labels: dict[str, str]) -> Form:
    """A field of the right kind for each key under `pilot`."""
    form = Form(230)
    for name, label in labels.items():
        key = ("pilot", *place, name)
        kind: Any = slot_at(key).type
        if kind is bool:
            form.add(CheckField(context, key, label))
        elif get_origin(kind) is None and issubclass(kind, Labelled):
            form.add(ChoiceField(context, key, label))
        else:
            is_share = kind is float and name not in _NOT_PERCENT
            lines = 2 if place[:1] in _PROSE and kind is str and name not in _SHORT else 1
            form.add(TypedField(context, key, label, percent=is_share, lines=lines))
    return form
