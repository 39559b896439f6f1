"""The workflow's steps and their risk classes, its parameters, and what is out of scope."""

from typing import Any

from workbench.base.formatting import count, sentence
from workbench.document.blocks import Cell, Column, Paragraph, Table, Tile
from workbench.document.tone import Tone
from workbench.gui.dialogs import rulings
from workbench.gui.pages.page import Page
from workbench.gui.widgets.basic import Text, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.help import heading
from workbench.gui.widgets.table.list_table import ListTable
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.gui.widgets.tiles import TileRow
from workbench.report import words
from workbench.report.sections.workflow import parameter_rows
from workbench.rules.finding import refs
from workbench.rules.sprint.coverage import StepCoverage, consequential

_TYPED_STEP_FIELDS = (
    ("step_id", "Step id", 1),
    ("action", "Action", 0.9),
    ("description", "Description", 2),
    ("risk", "Risk", 1.4),
    ("identity_check", "Identity", 1),
    ("effect", "Effect", 1),
    ("selector", "Selector", 1.1),
    ("idempotency", "Idempotency", 1.5),
    ("strength", "Strength", 1.5),
)


def _ids(steps: list[StepCoverage]) -> list[str]:
    return [step.id for step in steps]


def _types_text(step: StepCoverage) -> bool:
    return step.classed.step.may_type_secret or step.classed.step.action == "type"


def _step_cell(step: StepCoverage) -> Cell:
    given = step.classed.step
    where = f"{step.id}, for each row" if given.in_loop else step.id
    ruling = step.classed.review.typed_text
    if ruling and ruling.is_secret:
        return Cell(given.description, Tone.BAD, f"{where}: types a secret stored in clear")
    if given.may_type_secret and not ruling:
        return Cell(given.description, Tone.INFO, f"{where}: may type a secret")
    return Cell(given.description or given.action or step.id, detail=where)


class WorkflowPage(Page):
    lead = "Agree with the customer which steps can do harm. Policy follows the confirmed class."

    def build(self) -> None:
        context = self.context
        self.tiles = TileRow(context)
        self.body.addWidget(self.tiles)
        self._columns: list[TableColumn[StepCoverage]] = [
            TableColumn(
                "Target", lambda _: "", 1.25, picture=lambda s: context.image(s.classed.step.image)
            ),
            TableColumn("Step", _step_cell, 3.1),
            TableColumn("Risk class", words.risk_cell, 1.6),
            TableColumn(
                "Why, and who confirmed it",
                lambda s: Cell(sentence(s.classed.reason), detail=s.classed.confirmed_by),
                3,
            ),
        ]
        self.steps = self.tables["step"] = RowTable(
            context,
            "Steps",
            self._columns,
            lambda step: step.id,
            empty="No steps yet. Import a bundle, or list the steps on the next tab.",
            row_height=48,
        )
        self.steps.view.whole = ["Step", "Why, and who confirmed it"]
        self.steps.add_action(
            "Confirm or change risk…", lambda rows: rulings.confirm_risk(self, context, _ids(rows))
        )
        self.steps.add_action(
            "Select unconfirmed",
            lambda _: self.steps.select(_ids(self._unconfirmed())),
            lambda _: bool(self._unconfirmed()),
        )
        self.steps.add_action(
            "Rule on typed text…",
            lambda rows: rulings.rule_on_typed_text(self, context, _ids(rows)),
            lambda rows: bool(rows) and all(map(_types_text, rows)),
        )
        if not context.read_only:
            self.steps.activated.connect(
                lambda step: rulings.confirm_risk(self, context, [step.id])
            )
        self.add_tab("Steps", self.steps)

        self.typed = ListTable(
            context,
            "Typed steps",
            "workflow.steps",
            _TYPED_STEP_FIELDS,
            add_label="Add a step",
            empty="Add steps one by one, or copy them from a spreadsheet and paste them here.",
            blank=self._next_step,
            fit_rows=0,
        )
        advice = Text(
            "Steps listed here take the place of all those read from a package or a diagram. "
            "A blank is unknown, not absent.",
            "muted",
        )
        self._typed_tab = self.add_tab("Type or paste steps", advice, self.typed)
        self._build_scope()

    def _build_scope(self) -> None:
        context = self.context
        self._parameters, self._exclusions = BlockView(context), Text()
        own = ListTable(
            context,
            "Further parameters",
            "workflow.parameters",
            (("name", "Name", 3), ("type", "Type", 2), ("secret", "Secret", 1)),
            add_label="Add a parameter",
            empty="Name any input or secret that the bundle does not. Never enter a value.",
            blank=lambda: {"name": ""},
        )
        hint = "One a line: paths, cases and variants that this qualification does not cover."
        exclusions = TypedField(
            context, "workflow.exclusions", "Exclusions", lines=4, placeholder=hint
        )
        self.add_tab(
            "Parameters and secrets",
            scrolling(self._parameters, heading("Further parameters"), own, gap=8),
        )
        self.add_tab("Exclusions", scrolling(self._exclusions, exclusions))

    def _next_step(self) -> dict[str, Any]:
        taken = {step.step_id for step in self.context.project.workflow.steps}
        names = (f"step_{number:03}" for number in range(1, len(taken) + 2))
        return {"step_id": next(name for name in names if name not in taken)}

    def _unconfirmed(self) -> list[StepCoverage]:
        return [step for step in self.context.sprint.steps if not step.classed.confirmed]

    def refresh(self) -> None:
        sprint = self.context.sprint
        steps, waiting = sprint.steps, self._unconfirmed()
        risky, parameters = consequential(steps), parameter_rows(sprint)
        secrets = sum("Secret" in str(line[2]) for line in parameters)
        confirmed = f"{len(steps) - len(waiting)} of {len(steps)}" if steps else "None"
        tone = Tone.INFO if waiting or not steps else Tone.GOOD
        total, behind = str(len(risky)), refs("step", _ids(risky))
        tiles = [
            Tile("Steps", str(len(steps)), "in the workflow"),
            Tile(
                "Consequential", total, "irreversible included", refs=behind, term="consequential"
            ),
            Tile("Risk confirmed", confirmed, "steps", tone, refs("step", _ids(waiting))),
            Tile("Parameters", str(len(parameters)), count(secrets, "secret") + " among them"),
        ]
        self.tiles.present(tiles)
        has_pictures = any(step.classed.step.image for step in steps)
        self.steps.present(steps, self._columns if has_pictures else self._columns[1:])
        chosen = sprint.binding.chosen
        self.show_tab(self._typed_tab, not (chosen and chosen.steps))
        table = Table([Column("Name", 3), Column("Type", 2), Column("Kind", 2)], parameters)
        self._parameters.present(
            [table if parameters else Paragraph("No parameters are declared.")]
        )
        in_bundle = chosen.bundle.exclusions if chosen else ()
        self._exclusions.show_text("\n".join(f"From the bundle: {text}" for text in in_bundle))
