"""The planned cases, each with what it expects. They can be named before any run exists."""

from workbench.base.errors import Refusal
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.evidence.vocabulary import Expected
from workbench.model.keys import Remove
from workbench.report.plan.build import expectation, kind_of
from workbench.rules.trials.cases import Case


def _trials(case: Case) -> Cell:
    return Cell(f"{len(case.trials):,}") if case.trials else Cell("None yet", Tone.MUTED)


class PlannedCases(RowTable[Case]):
    def __init__(self, context: Context) -> None:
        columns: list[TableColumn[Case]] = [
            TableColumn("Case", lambda case: Cell(case.id, detail=case.description), 3.4),
            TableColumn("Kind", kind_of, 2.2),
            TableColumn("The workflow must", expectation, 3),
            TableColumn("Trials", _trials, 1, numeric=True, sort_key=lambda c: len(c.trials)),
        ]
        empty = (
            "No cases yet. Add one for each kind of work, such as a usual invoice, a large one, "
            "and one that the workflow should decline. If the customer has sent its results "
            "already, drop their folder anywhere in this window."
        )
        super().__init__(context, "Planned cases", columns, lambda case: case.id, empty=empty)
        self.view.whole = ["Case", "The workflow must"]
        self.add_button("Add a case…", lambda: self._edit(None))
        self.add_action("Edit…", lambda rows: self._edit(rows[0]), lambda rows: len(rows) == 1)
        self.add_action(
            "Remove",
            self._remove,
            lambda rows: bool(rows) and not any(c.trials or c.from_evidence for c in rows),
        )
        if not context.read_only:
            self.activated.connect(lambda case: self._edit(case))

    def _remove(self, cases: list[Case]) -> Change:
        return self.context.edit("Remove a case", {("cases", case.id): Remove for case in cases})

    def _edit(self, case: Case | None) -> None:
        """Define a case, or change one as far as the evidence leaves that open."""
        context = self.context
        dialog = FormDialog(self, f"Case {case.id}" if case else "Add a case", confirm="Save")
        name = dialog.line("Name", case.id if case else "", "As the runs will name it")
        dialog.form.show_row(name, case is None)
        description = dialog.line("Description", case.description if case else "", needed=False)
        kinds = [
            ("Representative: should verify", ("", Expected.VERIFIED)),
            ("Representative: should halt", ("", Expected.HALT)),
        ]
        for row in context.sprint.faults:
            kinds.append((f"Fault: {row.fault.label.lower()}", (row.fault.id, Expected.VERIFIED)))
        kind = dialog.choice("Kind of case", kinds)
        if case:
            halts = not case.fault and not case.expects_verified
            kind.choose(
                (case.fault.id if case.fault else "", Expected.HALT if halts else Expected.VERIFIED)
            )
            kind.setEnabled(not case.from_evidence)

        def save() -> Change:
            case_id = name.text().strip()
            if case is None and case_id in context.sprint.case_by_id:
                raise Refusal(f"There is a case {case_id} already.")
            stated = {"description": description.text().strip()}
            if kind.isEnabled():
                stated["fault_class"], stated["expected"] = kind.value
            return context.edit("Edit a case", {("cases", case_id): stated})

        dialog.ask(save)
