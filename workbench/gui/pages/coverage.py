"""The coverage matrix as a heat map, and its gaps against the policy."""

from collections.abc import Callable

from workbench.actions.exporting.working_files import OutputKind
from workbench.base.formatting import count, listing, sentence, shorten
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.working_files import save_output
from workbench.gui.edit_worker import Change
from workbench.gui.pages.page import Page
from workbench.gui.widgets.basic import Banner, Text, named
from workbench.gui.widgets.help import HelpButton, glossary
from workbench.gui.widgets.inputs import Choice
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.evidence.vocabulary import Presence, Risk, Strength
from workbench.model.project.workflow import StepReview
from workbench.report import figures, words
from workbench.rules.finding import SPRINT_RULES
from workbench.rules.sprint.coverage import StepCoverage, consequential, identity_line

_MOST_REASONS = 3


def _name(step: StepCoverage) -> str:
    return shorten(step.classed.step.description or step.id, 70)


def _step_cell(step: StepCoverage) -> Cell:
    return Cell(step.classed.step.description or step.id, detail=f"{step.id}, {step.classed.risk}")


def _guard_column(
    title: str, read: Callable[[StepCoverage], Cell], width: float, term: str = ""
) -> TableColumn[StepCoverage]:
    tip = glossary()[term]["text"] if term else ""
    return TableColumn(title, read, width, filled=True, tip=tip)


def _unarmed_reason(step: StepCoverage) -> str:
    return words.NONE if step.identity is Presence.PRESENT else words.unarmed_reason(step)


def _gap_cell(step: StepCoverage) -> Cell:
    if not step.gaps:
        return Cell("Permitted for its class", Tone.MUTED)
    return Cell(words.gaps_text(step), figures.gap_tone({gap.allowance for gap in step.gaps}))


def _shared_review(steps: list[StepCoverage]) -> StepReview:
    """What has been stated alike of all the steps. Where they differ, it is blank."""
    first = steps[0].classed.review
    alike = {
        name: getattr(first, name)
        for name in ("identity", "effect", "idempotency", "strength", "reconciliation")
        if all(getattr(step.classed.review, name) == getattr(first, name) for step in steps)
    }
    return StepReview.model_validate(alike)


def _may_state_key(step: StepCoverage) -> bool:
    return step.classed.step.idempotency in (Presence.UNKNOWN, step.classed.review.idempotency)


class CoveragePage(Page):
    lead = "What guards each step: a check of the record before it, and of the effect after it."

    def build(self) -> None:
        context = self.context
        self.banner = Banner()
        self.banner.line.addWidget(HelpButton("identity"))
        self.body.addWidget(self.banner)
        self.matrix = self.tables["step"] = RowTable[StepCoverage](
            context,
            "Coverage matrix",
            [
                TableColumn("Step", _step_cell, 2.3),
                _guard_column("Identity check", words.identity_cell, 1.65, "identity"),
                _guard_column("Effect contract", words.effect_cell, 1.65, "effect"),
                TableColumn("Selector", words.selector_cell, 1.25),
                _guard_column("Idempotency", words.idempotency_cell, 1.45, "idempotency"),
                _guard_column("Strength", words.strength_cell, 2, "strength"),
            ],
            lambda step: step.id,
            empty="The matrix appears when the workflow's steps are known.",
        )
        self.matrix.view.whole = ["Step"]
        self.matrix.add_action("State coverage…", self._state_coverage)
        self.matrix.add_button(
            "Save as a file…", lambda: save_output(self, context, OutputKind.COVERAGE_XLSX)
        )
        self.add_tab("Matrix", self.matrix)

        self._gaps = RowTable[StepCoverage](
            context,
            "Gaps",
            [
                TableColumn("Step", _step_cell, 3),
                TableColumn("Against the policy", _gap_cell, 3),
                TableColumn("Why it is not identity-armed", _unarmed_reason, 3),
            ],
            lambda step: step.id,
            empty="No known step lacks a guard.",
        )
        self._gaps.view.whole = [col.title for col in self._gaps.model.columns]
        self.add_tab("Gaps and unarmed steps", self._gaps)

    def _state_coverage(self, steps: list[StepCoverage]) -> None:
        intro = (
            f"For {listing(f'‘{_name(step)}’' for step in steps)}. Your word fills in only what "
            "the evidence leaves unknown. It never overrides it."
        )
        dialog = FormDialog(self, "State coverage", intro, "Save", 640)
        review = _shared_review(steps)
        presences = [(item.label, item) for item in reversed(Presence)]
        strengths = [("Unknown", None), *((item.label, item) for item in Strength)]

        def explained(label: str, term: str, choice: Choice) -> Choice:
            dialog.form.add_row(label, named(choice, label))
            dialog.form.add_row("", Text(glossary()[term]["text"], "small"))
            return choice

        identity = explained("Identity check", "identity", Choice(presences))
        effect = explained("Effect contract", "effect", Choice(presences))
        idempotency = explained("Idempotency key", "idempotency", Choice(presences))
        strength = explained("Strength", "strength", Choice(strengths))
        identity.choose(review.identity)
        effect.choose(review.effect)
        idempotency.choose(review.idempotency)
        strength.choose(review.strength)
        identity.setEnabled(any(s.classed.step.identity is Presence.UNKNOWN for s in steps))
        effect.setEnabled(any(s.classed.step.effect is Presence.UNKNOWN for s in steps))
        idempotency.setEnabled(any(map(_may_state_key, steps)))
        for guard in (identity, effect, idempotency):
            if not guard.isEnabled():
                guard.setItemText(guard.currentIndex(), "Known from the evidence")
        hint = "A downstream check that stands in for an effect contract"
        reconciliation = dialog.line("Reconciliation", review.reconciliation, hint, needed=False)

        def stated() -> dict[str, object]:
            return {
                "identity": identity.value,
                "effect": effect.value,
                "idempotency": idempotency.value,
                "strength": strength.value,
                "reconciliation": reconciliation.text().strip(),
            }

        def save() -> Change:
            """Only what was changed, so that each step keeps whatever else was said of it."""
            new = {name: value for name, value in stated().items() if value != at_first[name]}
            changes = {("steps", s.id, name): value for s in steps for name, value in new.items()}
            return self.context.edit("State coverage", changes)

        at_first = stated()
        dialog.ask(save)

    def refresh(self) -> None:
        sprint = self.context.sprint
        unarmed = [step for step in sprint.steps if step.identity is not Presence.PRESENT]
        # The steps that can do harm come first; the header sorts them back into order.
        self.matrix.present(sorted(sprint.steps, key=lambda s: s.classed.risk is Risk.READ_ONLY))
        with_gaps = [step for step in sprint.steps if step.gaps]
        self._gaps.present(with_gaps + [step for step in unarmed if not step.gaps])
        if not sprint.steps:
            self.banner.present(Tone.MUTED, "Not measured", "No steps are known yet.")
            return
        lacking = consequential(unarmed)
        lines = [f"{_name(step)}: {words.unarmed_reason(step)}" for step in lacking[:_MOST_REASONS]]
        if len(lacking) > _MOST_REASONS:
            lines.append(f"{len(lacking) - _MOST_REASONS} more are on the next tab.")
        lines.append(figures.effects_line(sprint))
        tone, title = figures.guarded_tile(sprint).tone, identity_line(sprint.steps)
        failing = [step for step in with_gaps if _gap_cell(step).tone is Tone.BAD]
        if failing:  # Or a red banner might lead with good news about identity checks.
            lines.insert(0, sentence(title))
            title = f"A required guard is absent on {count(len(failing), 'step')}"
        if any(effect.fixed_to for step in sprint.steps for effect in step.classed.step.effects):
            lines.append(sentence(SPRINT_RULES["effect-fixed-to-input"].title))
            tone = Tone.WARN if tone is Tone.GOOD else tone
        self.banner.present(tone, title, "\n".join(lines))
