"""The acceptance matrix: each fault class, expected against observed."""

from workbench.base.formatting import count, listing
from workbench.document.blocks import Cell, Tile
from workbench.document.tone import Tone
from workbench.gui.dialogs import rulings
from workbench.gui.edit_worker import Change
from workbench.gui.pages.page import Page
from workbench.gui.pages.runs import CaseGrid, RunTable, names_of
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.gui.widgets.tiles import TileRow
from workbench.model.keys import Remove
from workbench.report import figures, words
from workbench.rules.finding import refs
from workbench.rules.trials.fault_matrix import FaultRow


def _ids(rows: list[FaultRow]) -> list[str]:
    return [row.fault.id for row in rows]


def _observed(row: FaultRow) -> Cell:
    if row.trials:
        return Cell(words.observed_text(row.trials), detail=listing((t.id for t in row.trials), 3))
    if row.waiver:
        return Cell(row.waiver.reason, Tone.MUTED, row.waiver.by)
    return Cell(words.NONE, Tone.MUTED)


def add_waiver_actions(table: RowTable[FaultRow]) -> None:
    """A class is waived in the plan, or once it turns out that it cannot be run."""

    def withdraw(rows: list[FaultRow]) -> Change:
        changes = {("waivers", class_id): Remove for class_id in _ids(rows)}
        return table.context.edit("Withdraw a waiver", changes)

    table.add_action(
        "Waive…",
        lambda rows: rulings.waive_faults(table, table.context, _ids(rows)),
        lambda rows: bool(rows) and not any(row.is_exercised for row in rows),
    )
    table.add_action("Withdraw waiver", withdraw, lambda rows: any(row.waiver for row in rows))


class FaultsPage(Page):
    lead = "Faults put in on purpose. The Plan step says how to cause each, and what to record."

    def build(self) -> None:
        context = self.context
        self.tiles = TileRow(context)
        self.body.addWidget(self.tiles)
        self.matrix = self.tables["fault"] = RowTable[FaultRow](
            context,
            "Acceptance matrix",
            [
                TableColumn(
                    "Fault class", lambda r: Cell(r.fault.label, detail=r.fault.description), 3
                ),
                TableColumn("Required", lambda r: "Yes" if r.required else "No", 0.9),
                TableColumn("Expected", lambda r: r.fault.accepts.label, 1.9),
                TableColumn("Observed", _observed, 2, unseen=lambda r: names_of(r.trials)),
                TableColumn("Result", words.fault_status_cell, 1.9, filled=True),
            ],
            lambda row: row.fault.id,
            empty="Faults in a screen do not apply to an assistant.",
        )
        self.matrix.view.whole = ["Fault class", "Expected"]
        self.matrix.activated.connect(lambda row: self._show_trials([row]))
        self.matrix.add_action(
            "Show trials", self._show_trials, lambda rows: any(r.trials for r in rows), edits=False
        )
        add_waiver_actions(self.matrix)
        self.add_tab("Acceptance matrix", self.matrix)

        self.grid = self.tables["case"] = CaseGrid(
            context, "Fault cases", "No fault has been run yet."
        )
        self.add_tab("Cases", self.grid)
        self.runs = self.tables["run"] = RunTable(
            context, "Fault trials", "No fault has been run yet.", faults=True
        )
        self.add_tab("Trials", self.runs)

    def _show_trials(self, rows: list[FaultRow]) -> None:
        if ids := [trial.id for row in rows for trial in row.trials]:
            self.reveal(refs("run", ids))

    def refresh(self) -> None:
        sprint = self.context.sprint
        waiting = [row for row in sprint.faults if row.to_run]
        either = sum("drift" in row.fault.id for row in waiting) > 1
        to_run = Tile(
            "Still to run",
            count(len(waiting), "class", "classes") if waiting else "Nothing",
            "either drift class will do" if either else "of what is required",
            Tone.INFO if waiting else Tone.GOOD,
            refs("fault", _ids(waiting)),
        )
        self.tiles.work_out(lambda: [*figures.fault_tiles(sprint), to_run])
        # A class that failed comes first, so that it is seen without scrolling.
        self.matrix.present(
            sorted(sprint.faults, key=lambda row: words.fault_status_cell(row).tone is not Tone.BAD)
        )
        self.grid.present_cases([case for case in sprint.cases if case.fault])
        self.runs.present_runs([trial for trial in sprint.trials if trial.in_fault_case])
