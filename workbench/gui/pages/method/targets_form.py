"""A method's Targets tab."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QLayout

from workbench.gui.context import Context
from workbench.gui.pages.method.method_page import MethodPage
from workbench.gui.pages.plan.freeze import FreezeLine
from workbench.gui.widgets.basic import column, row, scrolling
from workbench.gui.widgets.fields import CheckField, TypedField
from workbench.gui.widgets.form import Form
from workbench.methods.common.targets import Target


def add_targets_tab(
    page: MethodPage[Any], terms: Sequence[Target], informational: str, *more: QLayout
) -> None:
    """Add the tab. `informational` says what marking the method as such means."""
    context, section = page.context, page.topic.value
    mark = CheckField(context, f"{section}.informational", f"Informational: {informational}")
    targets = _targets_form(context, section, terms)
    page.add_tab("Targets", scrolling(targets, *more, mark, FreezeLine(context)))


def _targets_form(context: Context, section: str, terms: Sequence[Target]) -> QLayout:
    """Lay the fields out in two columns, so that all are in view at once."""
    left, right = Form(230), Form(230)
    for place, term in enumerate(terms):
        label = f"{term.label}, {term.direction}"
        field = TypedField(
            context,
            f"{section}.{term.key}",
            f"{label} ({term.unit})" if term.unit else label,
            percent=not term.unit,
            placeholder="No target",
        )
        form = left if place < len(terms) / 2 else right
        form.add(field)
    return row(column(left, None), column(right, None), gap=24)
