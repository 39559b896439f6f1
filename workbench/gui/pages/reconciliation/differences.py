"""The differences, each with both its values."""

from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from operator import attrgetter

from PySide6.QtCore import Signal

from workbench.actions.reconciling.reconcile import explain, withdraw_explanations
from workbench.base.formatting import count, joined, listing
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.rulings import who_and_why
from workbench.gui.dialogs.trial_viewer import TrialViewer
from workbench.gui.edit_worker import Change
from workbench.gui.pages.reconciliation.side_by_side import side_by_side
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.evidence.reconciliation import (
    EXPLAINABLE,
    Difference,
    DifferenceKind,
    FieldValues,
    Reconciliation,
)
from workbench.readers.comparison import number_in
from workbench.report import reconciliation_words as words
from workbench.report.words import NONE, ruling_text
from workbench.rules.sprint.reconciliation import describe_kinds


class DifferenceTable(RowTable[Difference]):
    narrowed = Signal(object)
    """To the differences of this kind, or with None to all."""

    def __init__(self, context: Context) -> None:
        columns: list[TableColumn[Difference]] = [
            TableColumn("Reference", lambda d: Cell(d.reference, detail=listing(d.runs, 2)), 1.5),
            TableColumn("Difference", self._kind_cell, 2.7),
            TableColumn("Expected", _expected_cell, 2.55),
            TableColumn("In the system of record", _found_cell, 2.75),
            TableColumn("At stake", lambda d: d.stake or NONE, 2, True, sort_key=_stake),
        ]
        super().__init__(context, "Differences", columns, empty="No difference was found.")
        self._is_recorded = False
        self._kind: DifferenceKind | None = None
        self._results: Sequence[Reconciliation] = ()
        self.add_action(
            "Open the trial",
            lambda rows: self._open(rows[0]),
            lambda rows: bool(rows and self._trials_of(rows[0])),
            edits=False,
        )
        self.add_action("All values", lambda rows: self._show_values(rows[0]), edits=False)
        self.add_action("Explain…", self._explain, self._can_explain).setToolTip(
            "For unexpected and never attempted items, once the result is recorded"
        )
        self._withdraw = self.add_action("Withdraw", self._take_back, self._has_explanation)
        self._withdraw.setToolTip("Take the explanation back")
        self.selection_changed.connect(self._offer_withdrawing)
        self.activated.connect(self._open)

    def present_results(self, results: Sequence[Reconciliation], *, is_recorded: bool) -> None:
        self._is_recorded = is_recorded
        if list(map(id, results)) == list(map(id, self._results)):
            self.present(self.model.every)
            return
        self._results = results
        self.view.clearSelection()
        self.present([each for result in results for each in _paired(result.differences)])
        self.narrow_to(None)

    def show_kind(self, kind: DifferenceKind) -> None:
        """Narrow the table to one kind, or widen it again if it shows just that."""
        rows = zip(self.model.ids, self.model.every, strict=True)
        ids = {row_id for row_id, each in rows if each.kind is kind}
        if kind is self._kind or not ids:
            self.narrow_to(None)
        else:
            self.narrow_to(ids, kind)

    def narrow_to(self, ids: Collection[str] | None, kind: DifferenceKind | None = None) -> None:
        super().narrow_to(ids)
        self._kind = kind
        self.narrowed.emit(kind)

    def _kind_cell(self, difference: Difference) -> Cell:
        kind = difference.kind
        if ruling := words.explanation_of(difference, self.context.project.explanations):
            return Cell(f"{kind.label}, explained", Tone.WARN, ruling_text(ruling))
        differing = listing(each.column for each in difference.values if each.differs)
        detail = joined(differing, words.remark(difference), by=". ")
        return Cell(kind.label, words.kind_tone(kind), detail)

    def _trials_of(self, difference: Difference) -> list[str]:
        return [run for run in difference.runs if run in self.context.sprint.trial_by_id]

    def _open(self, difference: Difference) -> None:
        if trials := self._trials_of(difference):
            among = [run for each in self.model.shown for run in self._trials_of(each)]
            TrialViewer(self, self.context, trials[-1], among).open()
        else:
            self._show_values(difference)

    def _show_values(self, difference: Difference) -> None:
        numbers = listing(map(str, difference.rows))
        noun = "row" if len(difference.rows) == 1 else "rows"
        where = f"In the export, see {noun} {numbers}." if numbers else ""
        intro = joined(words.MEANINGS[difference.kind], words.remark(difference), where, by=" ")
        title = f"{difference.reference}: {difference.kind.label.lower()}"
        dialog = FormDialog(self, title, intro, "Close", 700)
        if rows := [(v.column, v.expected, v.found, v.differs) for v in difference.values]:
            dialog.include(side_by_side("Field", rows))
        dialog.inform()

    def _can_explain(self, rows: list[Difference]) -> bool:
        return self._is_recorded and bool(rows) and all(d.kind in EXPLAINABLE for d in rows)

    def _has_explanation(self, rows: list[Difference]) -> bool:
        explanations = self.context.project.explanations
        return self._is_recorded and any(words.explanation_of(d, explanations) for d in rows)

    def _offer_withdrawing(self) -> None:
        self._withdraw.setVisible(self._withdraw.isEnabled() and not self.context.read_only)

    def _explain(self, rows: list[Difference]) -> None:
        references = [each.reference for each in rows]
        intro = (
            f"{listing(references, 8)}: {describe_kinds([each.kind for each in rows])}. "
            "What is explained stays listed, and becomes a condition for the customer to accept."
        )
        dialog = FormDialog(self, f"Explain {count(len(rows), 'difference')}", intro, "Explain")
        by, why = who_and_why(dialog, self.context, "Explained by")
        dialog.ask(lambda: self.context.change(explain, references, by.text(), why.text()))

    def _take_back(self, rows: list[Difference]) -> Change:
        explanations = self.context.project.explanations
        explained = [d.reference for d in rows if words.explanation_of(d, explanations)]
        return self.context.change(withdraw_explanations, explained)


def _paired(differences: Sequence[Difference]) -> Iterator[Difference]:
    """Keep their order, but put each near miss right under the missing record that it may be."""
    misfiled = {d.near: d for d in differences if d.near and d.kind is DifferenceKind.UNEXPECTED}
    for each in differences:
        if each is not misfiled.get(each.near):
            yield each
        if each.kind is DifferenceKind.MISSING and each.reference in misfiled:
            yield misfiled[each.reference]


def _expected_cell(difference: Difference) -> Cell:
    is_unasked = difference.kind is DifferenceKind.UNEXPECTED
    return _values_cell(difference, attrgetter("expected"), "Nothing" if is_unasked else NONE)


def _found_cell(difference: Difference) -> Cell:
    held = count(difference.records, "record") if difference.records else "No record"
    return _values_cell(difference, attrgetter("found"), held)


def _values_cell(difference: Difference, side: Callable[[FieldValues], str], none: str) -> Cell:
    """Show the values that differ above the others. Where none does, the first stands for them."""
    wrong = [side(each) or "blank" for each in difference.values if each.differs]
    others = [side(each) for each in difference.values if side(each) and not each.differs]
    if not wrong:
        wrong, others = others[:1], others[1:]
    return Cell(" · ".join(wrong) or none, detail=" · ".join(others))


def _stake(difference: Difference) -> Decimal | None:
    number = number_in(difference.stake)
    return number.by_mark.get(".") if number else None
