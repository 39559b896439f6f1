"""The planned faults: which are required, and how to cause and record each."""

from PySide6.QtWidgets import QWidget

from workbench.document.blocks import Cell
from workbench.gui.context import Context
from workbench.gui.dialogs import rulings
from workbench.gui.pages.faults import add_waiver_actions
from workbench.gui.widgets.basic import Stretch, Text, clear, column, row, scrolling
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.report.plan import fault_guide
from workbench.report.plan.build import standing
from workbench.rules.trials.fault_matrix import FaultRow

_HOW_TO_USE = (
    "Select a fault to see how to cause it and what to record. Double-click its Yes or No to "
    "change whether it is required."
)


def _required(fault: FaultRow) -> Cell:
    waived = "Cannot occur" if fault.waiver and fault.waiver.cannot_occur else "Waived"
    return Cell("Yes" if fault.required else "No", detail=waived if fault.waiver else "")


class PlannedFaults(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        columns: list[TableColumn[FaultRow]] = [
            TableColumn("Fault", lambda r: Cell(r.fault.label, detail=r.fault.description), 3.2),
            TableColumn(
                "Required",
                _required,
                1.1,
                key=lambda r: ("plan", "faults", r.fault.id, "required"),
            ),
        ]
        self.table = RowTable(context, "Planned faults", columns, lambda r: r.fault.id)
        self.table.view.whole = ["Fault"]
        self.table.filter.hide()
        self.table.add_button("Add a class…", lambda: rulings.add_fault_class(self, context))
        add_waiver_actions(self.table)
        self._guide = column(gap=3)
        self._shown: list[tuple[str, str]] = []
        self.setLayout(row(Stretch(self.table, 9), Stretch(scrolling(self._guide), 8), gap=16))
        self.table.selection_changed.connect(self._show_guide)

    def refresh(self) -> None:
        self.table.present(self._context.sprint.faults)
        self._show_guide()

    def _show_guide(self) -> None:
        """Explain the selected fault, or else what holds for all of them."""
        parts = [
            ("Causing faults", _HOW_TO_USE),
            *fault_guide.general_advice(),
        ]
        if chosen := self.table.selected():
            fault, tested = chosen[0].fault, standing(chosen[0], self._context.sprint)
            parts = [
                (fault.label, str(tested)),
                ("The workflow must", fault_guide.required_response(fault)),
                *fault_guide.instructions(fault),
            ]
        if parts == self._shown:
            return
        self._shown = parts
        clear(self._guide)
        (title, lead), *rest = parts
        self._guide.addWidget(Text(title, "heading"))
        self._guide.addWidget(Text(lead, "muted"))
        for label, text in rest:
            self._guide.addSpacing(6)
            self._guide.addWidget(Text(label, "strong"))
            self._guide.addWidget(Text(text).selectable())
