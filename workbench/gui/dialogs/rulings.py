"""The dialogs in which a person rules on steps, runs and fault classes."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from workbench.actions import rulings
from workbench.base.formatting import count, listing, shorten
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.widgets.inputs import Choice, TextBox
from workbench.model.evidence.vocabulary import Found, Risk
from workbench.model.project.plan import Accepts
from workbench.rules.sprint.binding import Candidate
from workbench.rules.trials.trial import RunStatus, Trial

FIRST_CASE_BINDS = "A run's first case binds: changing it, or what it expects, is a ruling."


def who_and_why(
    dialog: FormDialog, context: Context, who: str = "Decided by"
) -> tuple[QLineEdit, TextBox]:
    return dialog.line(who, context.session.user), dialog.text("Reason", "The report prints this.")


def _ids(trials: Sequence[Trial]) -> list[str]:
    return [trial.id for trial in trials]


def confirm_risk(parent: QWidget, context: Context, step_ids: list[str]) -> None:
    title = f"Confirm the risk of {count(len(step_ids), 'step')}"
    steps = (context.sprint.step_by_id[each].classed for each in step_ids)
    named = [f"{shorten(s.step.description or s.step.id, 60)} ({s.risk})" for s in steps]
    dialog = FormDialog(parent, title, listing(named, 4), "Confirm")
    keep = "Keep the class that each has" if len(step_ids) > 1 else "Keep its class"
    risk = dialog.choice("Risk class", [(keep, None), *((risk.label, risk) for risk in Risk)])
    by, reason = who_and_why(dialog, context, "Agreed by")
    dialog.ask(
        lambda: context.change(rulings.confirm_risk, step_ids, risk.value, by.text(), reason.text())
    )


def rule_on_typed_text(parent: QWidget, context: Context, step_ids: list[str]) -> None:
    intro = (
        f"The bundle holds, in clear, the text typed by {listing(step_ids)}. The workbench never "
        "shows that text; look in the workflow itself. A secret in clear is a blocker."
    )
    dialog = FormDialog(parent, "Is the typed text a secret?", intro, "Record")
    answer = dialog.choice(
        "The text is", [("A password or other secret", True), ("No secret", False)]
    )
    by, reason = who_and_why(dialog, context)
    dialog.ask(
        lambda: context.change(
            rulings.rule_on_typed_text, step_ids, answer.value, by.text(), reason.text()
        )
    )


def case_fields(dialog: FormDialog, context: Context, *, needed: bool) -> tuple[QLineEdit, Choice]:
    """Add a case's name and kind to a form. Naming a case that exists shows its kind."""
    sprint = context.sprint
    name = dialog.line("Case", hint="An existing case, or a new name", needed=needed)
    name.setCompleter(QCompleter([case.id for case in sprint.cases], name))
    faults = ((f"Fault: {row.fault.label.lower()}", row.fault.id) for row in sprint.faults)
    kind = dialog.choice("Kind of case", [("Representative", ""), *faults])

    def follow(text: str) -> None:
        case = sprint.case_by_id.get(text.strip())
        kind.setEnabled(case is None)
        if case:
            kind.choose(case.fault.id if case.fault else "")

    name.textChanged.connect(follow)
    return name, kind


def assign_runs(parent: QWidget, context: Context, trials: Sequence[Trial]) -> None:
    intro = f"{listing(_ids(trials), 8)}. {FIRST_CASE_BINDS}"
    dialog = FormDialog(parent, f"Assign {count(len(trials), 'run')} to a case", intro, "Assign")
    name, kind = case_fields(dialog, context, needed=True)
    dialog.ask(lambda: context.change(rulings.assign_runs, _ids(trials), name.text(), kind.value))


def record_check(parent: QWidget, context: Context, trials: Sequence[Trial]) -> None:
    intro = (
        f"Say what the system of record showed after {listing(_ids(trials), 6)}. A check is "
        "evidence: it cannot be undone, and only a second person can correct it."
    )
    dialog = FormDialog(parent, "Record an independent check", intro, "Record the check", 560)
    found = dialog.choice("What was there", [("Choose", None), *((f.label, f) for f in Found)])
    by = dialog.line("Checked by", context.session.user)
    how = dialog.text("How", "For example: read the ledger entry in the database.")
    corrects = dialog.check("This corrects a mistaken earlier check")
    dialog.form.show_row(corrects, all(trial.checks for trial in trials))
    dialog.confirm.setEnabled(False)
    found.currentIndexChanged.connect(lambda: dialog.confirm.setEnabled(found.value is not None))

    def record() -> Change:
        check = (found.value, by.text(), how.text())
        is_correction = corrects.isChecked()
        return context.change(rulings.record_checks, _ids(trials), *check, corrects=is_correction)

    dialog.ask(record)
    found.setFocus()


def exclude_runs(parent: QWidget, context: Context, trials: Sequence[Trial]) -> None:
    intro = (
        f"{listing(_ids(trials), 6)} will stay in the report, uncounted, with your reason. "
        "Excluding a run that was adverse, unchecked or unfinished is a condition, whatever "
        "the reason."
    )
    if any(trial.status in (RunStatus.VOID, RunStatus.UNFINISHED) for trial in trials):
        intro += " Say why the run never finished, or why it is not of this bundle."
    dialog = FormDialog(parent, f"Exclude {count(len(trials), 'run')}", intro, "Exclude")
    by, reason = who_and_why(dialog, context)
    rig = dialog.check("The test rig failed, not the workflow")
    dialog.ask(
        lambda: context.change(
            rulings.exclude_runs, _ids(trials), by.text(), reason.text(), rig.isChecked()
        )
    )


def count_for_bundle(parent: QWidget, context: Context, trials: Sequence[Trial]) -> None:
    chosen = context.sprint.binding.chosen
    assert chosen
    intro = (
        f"Nothing in {listing(_ids(trials), 6)} names a bundle, and another was under "
        f"qualification at the import. State this only if {chosen.bundle.path} "
        f"({chosen.bundle.digest[:12]}) is what ran."
    )
    title = f"Count {count(len(trials), 'run')} for this bundle"
    changes = {("runs", trial.id, "bundle"): chosen.bundle.contract for trial in trials}
    FormDialog(parent, title, intro, "Count for this bundle").ask(
        lambda: context.edit(title, changes)
    )


def choose_bundle(parent: QWidget, context: Context, candidate: Candidate) -> Change | None:
    """Choose it at once, unless runs that name no bundle would be left behind."""

    def choose() -> Change:
        return context.change(rulings.choose_bundle, candidate.bundle.contract)

    staying = rulings.runs_that_stay(context.sprint, candidate.bundle.contract)
    if not staying:
        return choose()
    intro = (
        f"{rulings.describe_staying(staying)} If they did run this one, select them under "
        "Representative cases, All runs, and choose ‘Count here’."
    )
    FormDialog(parent, "Qualify another bundle", intro, "Qualify this bundle").ask(choose)
    return None


def flag_before_fault(parent: QWidget, context: Context, trials: Sequence[Trial]) -> None:
    intro = "Such a halt stays a trial, but shows nothing about the fault, so another is needed."
    dialog = FormDialog(parent, "Halted before the fault was injected", intro, "Flag")
    by, reason = who_and_why(dialog, context)
    dialog.ask(
        lambda: context.change(rulings.flag_before_fault, _ids(trials), by.text(), reason.text())
    )


def waive_faults(parent: QWidget, context: Context, class_ids: list[str]) -> None:
    names = listing((name.replace("_", " ") for name in class_ids), 10)
    intro = (
        f"{names.capitalize()}. A waiver is a condition. A fault that cannot occur is a note, if "
        "you say so before results come in."
    )
    dialog = FormDialog(
        parent, f"Waive {count(len(class_ids), 'fault class', 'fault classes')}", intro, "Waive"
    )
    by, reason = who_and_why(dialog, context)
    impossible = dialog.check("This fault cannot occur here")
    dialog.ask(
        lambda: context.change(
            rulings.waive_faults, class_ids, by.text(), reason.text(), impossible.isChecked()
        )
    )


def add_fault_class(parent: QWidget, context: Context) -> None:
    dialog = FormDialog(parent, "Add a fault class", confirm="Add")
    name = dialog.line("Name", hint="Such as: Power cut")
    description = dialog.line("The fault", hint="What goes wrong, in a sentence", needed=False)
    accepts = dialog.choice("Accepts", ((item.label, item) for item in Accepts))
    required = dialog.check("Required for a go", checked=True)

    def add() -> Change:
        fault = (name.text(), accepts.value, description.text(), required.isChecked())
        return context.change(rulings.add_fault_class, *fault)

    dialog.ask(add)


def set_aside(parent: QWidget, context: Context, problem_ids: list[str]) -> None:
    intro = "Its result stays unknown, so this becomes a condition that the customer must accept."
    dialog = FormDialog(parent, f"Set aside {listing(problem_ids)}", intro, "Set aside")
    by, reason = who_and_why(dialog, context)
    dialog.ask(lambda: context.change(rulings.set_aside, problem_ids, by.text(), reason.text()))


def freeze_plan(parent: QWidget, context: Context) -> None:
    context.flush()
    intro = (
        "The cases, targets, policy and faults go on record as they stand, with a hash and the "
        "time. You can still change them; the printed plan then says what changed. "
        "Freezing cannot be undone."
    )
    FormDialog(parent, "Freeze the plan", intro, "Freeze").ask(
        lambda: context.change(rulings.freeze_plan)
    )
