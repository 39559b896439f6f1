"""The form of a method's agreed targets."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLayout

from workbench.gui.context import Context
from workbench.gui.widgets.basic import column, row
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.form import Form
from workbench.methods.common.targets import Target


def targets_form(context: Context, section: str, terms: Sequence[Target]) -> QLayout:
    """In two columns, so that all are in view at once."""
    forms = Form(230), Form(230)
    for place, term in enumerate(terms):
        label = f"{term.label}, {term.direction}"
        field = TypedField(
            context,
            f"{section}.{term.key}",
            f"{label} ({term.unit})" if term.unit else label,
            percent=not term.unit,
            placeholder="No target",
        )
        forms[place * 2 >= len(terms)].add(field)
    return row(*(column(form, None) for form in forms), gap=24)
