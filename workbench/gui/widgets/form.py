"""Rows of labels and inputs."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.gui.widgets.basic import Text, holding, row
from workbench.gui.widgets.help import HelpButton

if TYPE_CHECKING:
    from workbench.gui.widgets.fields import Field


class Form(QWidget):
    """Labels on the left and inputs on the right, or with `stacked` one above the other."""

    def __init__(self, label_width: int = 190, *, stacked: bool = False) -> None:
        super().__init__()
        self._stacked = stacked
        self._label_width = label_width
        self._rows: dict[QWidget, list[QWidget]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(4 if stacked else 8)
        self._grid.setColumnStretch(0 if stacked else 1, 1)

    def add(self, field: "Field", term: str = "", beside: QWidget | None = None) -> "Form":
        return self.add_row(field.label_beside, field, term, beside)

    def add_row(
        self, label: str, widget: QWidget, term: str = "", beside: QWidget | None = None
    ) -> "Form":
        grid, top = self._grid, Qt.AlignmentFlag.AlignTop
        line = grid.rowCount()
        name = Text(label, "muted", wrap=not term)
        name.setBuddy(widget)
        names = row(name, HelpButton(term), None, gap=2) if term else row(name)
        holder = holding(names)
        if self._stacked:
            grid.addWidget(holder, line, 0)
            grid.addWidget(widget, line + 1, 0)
            holder.setHidden(not label)
            names.setContentsMargins(0, 4, 0, 0)
        else:
            holder.setFixedWidth(self._label_width)
            names.setContentsMargins(0, 0 if isinstance(widget, Text) else 6, 0, 0)
            grid.addWidget(holder, line, 0, top)
            grid.addWidget(widget, line, 1)
        if beside:
            beside.setContentsMargins(0, 7, 0, 0)
            grid.addWidget(beside, line, 2, top)
        self._rows[widget] = [holder, widget, *([beside] if beside else [])]
        return self

    def show_row(self, widget: QWidget, visible: bool) -> None:
        for part in self._rows[widget]:
            part.setHidden(not visible)
