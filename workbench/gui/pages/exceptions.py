"""The table of business exceptions by reason, and ruling on them."""

from collections.abc import Sequence

from workbench.actions.rulings import rule_on_exceptions
from workbench.base.formatting import count
from workbench.document.blocks import Cell
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.rulings import who_and_why
from workbench.gui.edit_worker import Change
from workbench.gui.pages.runs import names_of
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.keys import Remove
from workbench.report import words
from workbench.rules.finding import Topic, refs
from workbench.rules.trials.exceptions import ExceptionReason, describe_reasons
from workbench.rules.trials.trial import ExceptionStatus

_RIGHT = (
    "They leave the verified and over-halt rates, and still count as interventions. The plan "
    "did not expect them, so this ruling is a condition."
)
_WRONG = (
    "They count as over-halts, which are needless stops. To take this ruling back later is a "
    "condition."
)


def _row_id(group: ExceptionReason) -> str:
    """Expected records may cover only some of a reason's items, which then have a row apart."""
    is_expected = group.status is ExceptionStatus.EXPECTED
    return f"{group.reason} (expected)" if is_expected else group.reason


class ExceptionTable(RowTable[ExceptionReason]):
    def __init__(self, context: Context) -> None:
        columns: list[TableColumn[ExceptionReason]] = [
            TableColumn(
                "Reason, with # for a number",
                words.reason_cell,
                5,
                unseen=lambda group: names_of(group.trials),
            ),
            number_column("Items", lambda group: len(group.trials), 0.9),
            TableColumn("Ruling", self._ruling_cell, 3.5),
        ]
        super().__init__(context, "Business exceptions", columns, _row_id)
        self.add_action("Show the runs", self._show_runs, edits=False)
        self.add_action(
            "Right to decline…",
            lambda rows: self._rule(rows, is_right=True),
            lambda rows: any(group.status is not ExceptionStatus.EXPECTED for group in rows),
        )
        self.add_action("Should have been done…", lambda rows: self._rule(rows, is_right=False))
        self.add_action(
            "Remove the ruling",
            self._remove,
            lambda rows: any(group.reason in context.project.exceptions for group in rows),
        )
        self.activated.connect(lambda group: self._show_runs([group]))

    def _ruling_cell(self, group: ExceptionReason) -> Cell:
        return words.exception_ruling_cell(group, self.context.project)

    def _show_runs(self, groups: Sequence[ExceptionReason]) -> None:
        runs = refs("run", (trial.id for group in groups for trial in group.trials))
        self.context.go_to.emit(Topic.CASES, runs)

    def _rule(self, groups: list[ExceptionReason], *, is_right: bool) -> None:
        verdict = "was right to decline" if is_right else "should have done"
        items = count(sum(len(group.trials) for group in groups), "item")
        intro = (
            f"This rules on {describe_reasons(groups)}, and on any with the same reason that "
            f"come in later. {_RIGHT if is_right else _WRONG}"
        )
        dialog = FormDialog(self, f"The tool {verdict} {items}", intro, "Rule")
        by, why = who_and_why(dialog, self.context)
        reasons = [group.reason for group in groups]
        dialog.ask(
            lambda: self.context.change(
                rule_on_exceptions, reasons, is_right, by.text(), why.text()
            )
        )

    def _remove(self, groups: list[ExceptionReason]) -> Change:
        changes = {("exceptions", group.reason): Remove for group in groups}
        return self.context.edit("Remove a ruling", changes)
