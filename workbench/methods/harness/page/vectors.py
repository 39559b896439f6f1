"""The test vectors, imported and written, in one table."""

from typing import Any

from workbench.base.errors import Refusal
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.widgets import values
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.methods.common.blocks import brief
from workbench.methods.harness.actions import (
    free_vector_ids,
    remove_vectors,
    restore_vectors,
    save_vectors,
)
from workbench.methods.harness.settings import RiskTier, Vector, VectorType
from workbench.methods.harness.tables import VECTORS
from workbench.methods.harness.vectors import imported_vectors
from workbench.model.keys import Remove, slot_at

_FIELDS = [field.name for field in VECTORS.fields]


def _expected(vector: Vector) -> Cell:
    if vector.evidence_sufficient is False:
        return Cell("A refusal", Tone.INFO)
    return Cell(brief(vector.expected)) if vector.expected else Cell("Not given", Tone.WARN)


class VectorTable(RowTable[Vector]):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context,
            "Test vectors",
            [
                TableColumn("Vector", lambda vector: vector.vector_id, 0.9),
                TableColumn("Type", lambda vector: values.to_text(vector.type), 1.6),
                TableColumn("Risk", lambda vector: values.to_text(vector.risk_tier), 0.8),
                TableColumn("Input", lambda vector: brief(vector.input, 200), 3.6),
                TableColumn("Expected", _expected, 1.5),
                TableColumn("From", self._origin, 0.9),
            ],
            lambda vector: vector.vector_id,
            empty="A test vector is an input whose right decision is known. Add one, paste rows "
            "from a spreadsheet, or import a harness-vectors table.",
            row_height=32,
        )
        self.add_action("Add a vector…", lambda _: self._edit(None), lambda _: True)
        self.add_action("Edit…", lambda rows: self._edit(rows[0]), lambda rows: len(rows) == 1)
        self.add_action("Paste rows", lambda _: self._paste(), lambda _: True)
        self.add_action("Remove", lambda rows: context.change(remove_vectors, rows))
        self.add_action(
            "Restore",
            lambda rows: context.change(restore_vectors, rows),
            lambda rows: any(vector.retired for vector in rows),
        )
        if not context.read_only:
            self.activated.connect(lambda vector, _: self._edit(vector))

    def _origin(self, vector: Vector) -> Cell:
        imported = imported_vectors(self.context.assessment.facts.evidence).get(vector.vector_id)
        if vector.retired:
            return Cell("Retired", Tone.MUTED)
        return Cell(
            "Written" if imported is None else "Imported" if imported == vector else "Edited"
        )

    def _edit(self, known: Vector | None) -> None:
        session = self.context.session
        vector = known or Vector(vector_id=next(iter(free_vector_ids(session))))
        title = "Edit a test vector" if known else "Add a test vector"
        dialog = FormDialog(self, title, confirm="Save", width=640)
        name = dialog.line("Vector", vector.vector_id)
        name.setReadOnly(known is not None)
        kind = dialog.choice("Type", ((each.label, each) for each in VectorType))
        tier = dialog.choice("Risk tier", ((each.label, each) for each in RiskTier))
        asked = dialog.text("Input", "What the system is asked.")
        sources = dialog.text("Sources", "What it is given besides, if anything.", needed=False)
        expected = dialog.line("Expected decision", vector.expected, needed=False)
        refuses = dialog.check(
            "The evidence is insufficient, so the system should refuse",
            vector.evidence_sufficient is False,
        )
        kind.choose(vector.type)
        tier.choose(vector.risk_tier)
        asked.setText(vector.input)
        sources.setText(vector.sources)
        expected.setDisabled(refuses.isChecked())
        refuses.toggled.connect(expected.setDisabled)

        def save() -> Change:
            row = {
                "vector_id": name.text(),
                "type": kind.value,
                "risk_tier": tier.value,
                "input": asked.text().strip(),
                "sources": sources.text().strip(),
                "evidence_sufficient": not refuses.isChecked(),
                "expected": "" if refuses.isChecked() else expected.text(),
            }
            change = self.context.change(save_vectors, [row], new=known is None)
            return change.then(self, lambda _: self.select([name.text().strip()]))

        dialog.ask(save)

    def _paste(self) -> Change:
        grid = self.pasted()
        header = ["_".join(text.casefold().split()) for text in grid[0]] if grid else []
        if len(grid) < 2 or not set(header) & set(_FIELDS):
            raise Refusal(f"Copy rows with a header first. The columns are: {', '.join(_FIELDS)}.")
        rows = [_vector_row(n, header, line) for n, line in enumerate(grid[1:], start=2)]
        return self.context.change(save_vectors, rows, new=False)


def _vector_row(number: int, header: list[str], line: list[str]) -> dict[str, Any]:
    row = {}
    for name, text in zip(header, line, strict=False):
        if name in _FIELDS:
            try:
                row[name] = values.from_text(slot_at(("harness", "vectors", "0", name)), text)
            except Refusal as refusal:
                raise Refusal(f"Row {number}, {name} ‘{brief(text)}’: {refusal}") from None
    return {name: value for name, value in row.items() if value is not Remove}
