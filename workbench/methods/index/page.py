"""The Reliability Index: its scorecard, gates, budgets, protocol records and exclusions."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.base.formatting import listing
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.rulings import who_and_why
from workbench.gui.edit_worker import Change
from workbench.gui.pages.method.method_page import MethodPage
from workbench.gui.pages.plan.freeze import FreezeLine
from workbench.gui.widgets.basic import scrolling
from workbench.gui.widgets.fields import CheckField, ChoiceField, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.help import heading
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.methods.index.scorecard import Scorecard, Scored
from workbench.methods.index.settings import Gate, GateResult, Index
from workbench.model.keys import Remove
from workbench.model.project.field_types import Ruling
from workbench.rules.finding import Topic

_SWITCHES = {
    "protocol.deterministic": "Nothing varies between runs, so one run is enough",
    "informational": "Informational: the gates decide, the score does not",
}
_NORMALISATION = {
    "trim": "Ignore spaces at either end",
    "spaces": "Treat a run of white space as one space",
    "case": "Ignore letter case",
    "unicode": "Treat equivalent Unicode forms as the same",
}
_PROTOCOL = {
    "Unit of analysis and fixtures": {
        "operating_context": "Operating context",
        "set_version": "Version of the evaluation set",
        "coverage": "Why these cases are enough",
        "exception_taxonomy": "Exception taxonomy",
        "escalation_policy": "Escalation policy",
        "dependency_register": "Dependency register",
    },
    "Ground truth": {
        "ground_truth.defined_by": "Defined by",
        "ground_truth.instructions": "Instructions",
        "ground_truth.disagreements": "How disagreements were settled",
        "ground_truth.unresolved": "Cases still unresolved",
    },
    "Frozen versions": {
        "versions.model": "Model",
        "versions.prompt": "Prompt",
        "versions.tool": "Tool",
        "versions.policy": "Policy",
        "versions.threshold": "Thresholds",
        "versions.integration": "Integrations",
        "versions.data_schema": "Data schema",
    },
    "Record": {
        "evaluation_date": "Evaluation date",
        "evidence_location": "Where the evidence is kept",
        "limitations": "Limitations, one a line",
    },
}


def _ruling_cell(ruling: Ruling | None) -> Cell:
    return Cell(ruling.reason, detail=ruling.by) if ruling else Cell("–", Tone.MUTED)


class IndexPage(MethodPage[Scorecard]):
    topic = Topic("index")
    lead = "Ten weighted dimensions and four hard gates. A score is no certification."

    def build(self) -> None:
        super().build()
        self._build_gates()
        self.add_tab("Budgets and rules", scrolling(self._terms_form(), FreezeLine(self.context)))
        parts: list[Any] = []
        for title, fields in _PROTOCOL.items():
            form = Form(220)
            for key, label in fields.items():
                form.add(TypedField(self.context, f"index.protocol.{key}", label))
            parts += [heading(title), form]
        self.add_tab("Protocol", scrolling(*parts, gap=6))
        self._build_exclusions()

    def _terms_form(self) -> Form:
        context, form = self.context, Form(220)
        form.add(TypedField(context, "index.latency_budget_s", "Latency budget, seconds a case"))
        form.add(TypedField(context, "index.cost_budget", "Cost budget a case"))
        form.add(
            TypedField(context, "index.least_total", "Agreed least total", placeholder="Optional")
        )
        form.add(ChoiceField(context, "index.aggregation", "Several runs of a case"))
        for key, label in _SWITCHES.items():
            form.add(CheckField(context, f"index.{key}", label))
        for place, (name, label) in enumerate(_NORMALISATION.items()):
            box = CheckField(context, f"index.normalisation.{name}", label)
            form.add_row("" if place else "Comparing critical fields", box)
        numeric = "index.normalisation.numeric_fields"
        return form.add(
            TypedField(context, numeric, "Fields compared as numbers", placeholder="One a line")
        )

    def _build_gates(self) -> None:
        context = self.context
        self.gates = RowTable[Gate](
            context,
            "Hard gates",
            [
                TableColumn("Gate", lambda gate: gate.label, 2.5),
                TableColumn("Result", self._gate_cell, 1.2, filled=True),
                TableColumn("Why, and who decided", self._gate_ruling, 4),
            ],
            str,
            row_height=40,
            fit_rows=len(Gate),
        )
        self.gates.setObjectName("index.gates")
        self.gates.add_action("Rule on the gate…", self._rule_on_gates)
        self.weak = RowTable[Scored](
            context,
            "Weak dimensions",
            [
                TableColumn("Dimension", lambda scored: scored.dimension.label, 2.5),
                TableColumn("Rating", lambda scored: f"{scored.rating} of 4", 1.2),
                TableColumn("Accepted by the owner", self._acceptance, 4),
            ],
            lambda scored: scored.dimension,
            empty="No dimension is rated under 3.",
            row_height=40,
            fit_rows=10,
        )
        self.weak.setObjectName("index.accepted")
        self.weak.add_action("Record the owner's acceptance…", self._accept)
        owner = Form(220).add(TypedField(context, "index.owner", "Accountable owner"))
        gates, weak = heading("Hard gates"), heading("Dimensions rated under 3")
        self.add_tab("Gates and owner", scrolling(owner, gates, self.gates, weak, self.weak, gap=6))

    def _gate_ruling(self, gate: Gate) -> Cell:
        return _ruling_cell(Index.of(self.context.project).gates.get(gate))

    def _acceptance(self, scored: Scored) -> Cell:
        return _ruling_cell(Index.of(self.context.project).accepted.get(scored.dimension))

    def _gate_cell(self, gate: Gate) -> Cell:
        ruling = Index.of(self.context.project).gates.get(gate)
        if ruling is None:
            return Cell("Open", Tone.INFO)
        return Cell(
            ruling.result.label, Tone.GOOD if ruling.result is GateResult.PASS else Tone.BAD
        )

    def _ask_ruling(
        self, dialog: FormDialog, section: str, entries: Callable[[], dict[str, dict[str, Any]]]
    ) -> None:
        by, reason = who_and_why(dialog, self.context)

        def save() -> Change:
            ruling = {"by": by.text(), "reason": reason.text()}
            changes = {("index", section, key): ruling | extra for key, extra in entries().items()}
            return self.context.edit(dialog.windowTitle(), changes)

        dialog.ask(save)

    def _rule_on_gates(self, gates: Sequence[Gate]) -> None:
        dialog = FormDialog(
            self, "Rule on a hard gate", listing(gate.label for gate in gates), "Record"
        )
        result = dialog.choice(
            "Result", (("Pass: it did not happen", GateResult.PASS), ("Fail", GateResult.FAIL))
        )
        self._ask_ruling(
            dialog, "gates", lambda: {gate: {"result": result.value} for gate in gates}
        )

    def _accept(self, weak: Sequence[Scored]) -> None:
        names = listing(scored.dimension.label for scored in weak)
        dialog = FormDialog(self, "Accept a weak dimension", names, "Record")
        self._ask_ruling(
            dialog, "accepted", lambda: {s.dimension: {"rating": s.rating} for s in weak}
        )

    def _build_exclusions(self) -> None:
        self.excluded = RowTable[tuple[str, Ruling]](
            self.context,
            "Excluded cases",
            [
                TableColumn("Case", lambda item: item[0]),
                TableColumn("Why, and who decided", lambda item: _ruling_cell(item[1]), 3),
            ],
            lambda item: item[0],
            empty="No case is excluded. Excluding an adverse one is a condition.",
        )
        self.excluded.setObjectName("index.exclusions")
        self.excluded.add_action("Exclude a case…", lambda _: self._exclude(), lambda _: True)
        self.excluded.add_action(
            "Restore",
            lambda rows: self.context.edit(
                "Restore a case", {("index", "exclusions", case): Remove for case, _ in rows}
            ),
        )
        self.add_tab("Exclusions", self.excluded)

    def _exclude(self) -> None:
        dialog = FormDialog(self, "Exclude a case from the index", confirm="Exclude")
        case = dialog.line("Case", hint="Its id, as the table gives it")
        self._ask_ruling(dialog, "exclusions", lambda: {case.text().strip(): {}})

    def present(self, card: Scorecard) -> None:
        self.gates.present(list(Gate))
        self.weak.present(card.weak)
        self.excluded.present(list(card.settings.exclusions.items()))
