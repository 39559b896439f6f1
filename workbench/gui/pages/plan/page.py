"""The plan in one place: cases, targets, policy and faults, then the freeze."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QGridLayout

from workbench.actions.exporting.working_files import OutputKind
from workbench.base.errors import Refusal
from workbench.document.blocks import Bullets
from workbench.gui.context import Context
from workbench.gui.dialogs.working_files import save_output
from workbench.gui.pages.page import Page, bring_into_view
from workbench.gui.pages.plan.cases import PlannedCases
from workbench.gui.pages.plan.faults import PlannedFaults
from workbench.gui.pages.plan.freeze import FreezeLine
from workbench.gui.widgets.basic import Text, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.fields import CheckField, Notation, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.help import heading
from workbench.model.evidence.vocabulary import Risk
from workbench.report.plan import build as plan
from workbench.rules.finding import Topic
from workbench.rules.sprint.coverage import Guard

# With a notation a field saves when it is left, so half a reason never becomes an amendment.
_ONE_A_LINE = Notation(
    "\n".join, lambda text: list(filter(str.strip, text.splitlines())), is_one_line=False
)


def _read_tolerances(text: str) -> dict[str, str]:
    sizes: dict[str, str] = {}
    for line in _ONE_A_LINE.read(text):
        column, _, size = map(str.strip, line.rpartition("="))
        if not (column and size):
            raise Refusal(f"Write ‘{line.strip()}’ as a column, = and a size: Amount = 0.01.")
        if column in sizes:
            raise Refusal(f"{column} is there twice. Keep one line for it.")
        sizes[column] = size
    return sizes


_SIZE_A_LINE = Notation(
    lambda sizes: "\n".join(f"{column} = {size}" for column, size in sizes.items()),
    _read_tolerances,
    is_one_line=False,
)


class PlanPage(Page):
    lead = "Agree with the customer what will be tested and what counts as a pass, then freeze it."

    def build(self) -> Iterator[None]:
        context = self.context
        self.cases = PlannedCases(context)
        advice = (
            "Name each kind of work to be tried, and use that name for its runs. A planned case "
            "that never runs is a gap."
        )
        self.add_tab("Cases", Text(advice, "muted"), self.cases)
        self.add_tab("Targets", scrolling(_targets_form(context)))
        yield
        guards = BlockView(context).present([Bullets(plan.GUARDS_EXPLAINED)])
        policy = scrolling(
            Text(plan.POLICY_EXPLAINED, "muted"), _policy_grid(context), guards, gap=20
        )
        self._policy_tab = self.add_tab("Policy", policy)
        self.faults = PlannedFaults(context)
        self._faults_tab = self.add_tab("Faults", self.faults)
        self._add_freeze_tab()

    def _add_freeze_tab(self) -> None:
        context = self.context
        self._scope, self._changes = BlockView(context), BlockView(context)
        save = self.action(
            "Save the plan as PDF…",
            lambda: save_output(self, context, OutputKind.PLAN),
            icon="file-text",
        )
        identify = self.action(
            "Fill in the details", lambda: context.go_to.emit(Topic.IDENTIFICATION, ())
        )
        buttons = row(save, identify, None, gap=8)
        parts = (FreezeLine(context), buttons, self._changes, heading("Scope"), self._scope)
        self.add_tab("Freeze and print", scrolling(*parts))

    def refresh(self) -> None:
        sprint = self.context.sprint
        self.cases.present(sprint.cases)
        self.faults.refresh()
        self.show_tab(self._policy_tab, sprint.is_workflow)
        self.show_tab(self._faults_tab, bool(sprint.faults))
        self._scope.present(list(plan.scope(sprint)))
        self._changes.present(list(plan.changes_since_agreed(sprint)))

    def show_key(self, key: Sequence[str]) -> None:
        if key[0] == "cases":
            bring_into_view(self.cases)
            self.cases.select(key[1:2])
        elif tuple(key[:2]) == ("plan", "faults"):
            bring_into_view(self.faults.table)
            self.faults.table.select(key[2:3])
        else:
            super().show_key(key)

    def reveal(self, refs: Sequence[str]) -> None:
        self.show_key(refs[0].removeprefix("field:").split("."))


def _targets_form(context: Context) -> Form:
    def target(name: str, label: str, percent: bool = False) -> TypedField:
        return TypedField(context, ("plan", "targets", name), label, percent=percent)

    sampled = "The cases are a random, independent sample of production work"
    calls = "The customer agrees to model calls on healthy runs"
    form = Form(220)
    form.add(target("trials_per_case", "Valid trials a case, at least"))
    form.add(target("distinct_inputs", "Distinct inputs, at least"))
    form.add(target("verified_rate", "Verified rate, at least", percent=True), "verified")
    form.add(target("over_halt_rate", "Over-halts, at most", percent=True), "over-halt")
    form.add_row("Silent incorrect successes", Text("None. One is a no-go."), "silent")
    form.add(CheckField(context, "plan.targets.model_calls_agreed", calls))
    form.add(CheckField(context, "decision.independent_sample", sampled))
    reasons = TypedField(
        context,
        "plan.expected_exceptions",
        "Expected business exceptions",
        lines=5,
        placeholder="Reasons for which the robot may decline an item, one a line",
        notation=_ONE_A_LINE,
    )
    reasons.hint.show_text("Use the words of the robot's log. Any number in them becomes #.")
    form.add(reasons)
    tolerances = TypedField(
        context,
        "plan.tolerances",
        "Tolerances in reconciling",
        lines=3,
        placeholder="One a line, such as Amount = 0.01",
        notation=_SIZE_A_LINE,
    )
    tolerances.hint.show_text(
        "By how much a record may differ and still be right: an amount, a percentage, days, or "
        "the characters compared. Spell the column as the work list does."
    )
    return form.add(tolerances)


def _policy_grid(context: Context) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(12)
    for across, guard in enumerate(Guard, start=1):
        grid.addWidget(Text(guard.label.capitalize(), "strong"), 0, across)
        grid.setColumnStretch(across, 1)
        for down, risk in enumerate(list(Risk)[1:], start=1):
            key = ("plan", "policy", risk.name.lower(), guard.value)
            field = CheckField(context, key, f"{risk.label}: {guard.label}", "Required")
            grid.addWidget(field, down, across)
    for down, risk in enumerate(list(Risk)[1:], start=1):
        grid.addWidget(Text(risk.label, "muted"), down, 0)
    grid.setColumnStretch(0, 1)
    return grid
