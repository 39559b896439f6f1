"""Drawing a random sample of records to check, and saving its work list."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions import work_list
from workbench.actions.check_sample import DEFAULT_SIZE, can_be_sampled, draw_sample
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, percent
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_new_file
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.rules.finding import SPRINT_RULES
from workbench.rules.sprint.sprint import Sprint
from workbench.stats.proportions import zero_failure_bound

FINDINGS_FOR_A_SAMPLE = {
    SPRINT_RULES[name].code for name in ("successes-not-checked", "sample-not-checked")
}


def sample_label(sprint: Sprint) -> str:
    """Name what can be done about a sample now. Empty where nothing can."""
    if any(can_be_sampled(sprint)):
        return "Draw a sample…"
    return "Save the work list…" if work_list.sampled_trials(sprint) else ""


def sample_checks(parent: QWidget, context: Context) -> None:
    """Draw a sample if any success is yet to be drawn from, and save the work list."""
    context.flush()
    population = len(list(can_be_sampled(context.sprint)))
    intro = "Hand the list to whoever checks the records, and import it once it is filled in."
    if population:
        successes = count(population, "unchecked success", "unchecked successes")
        intro = (
            f"The sample is drawn at random from {successes}, once, and goes on record. If "
            f"{DEFAULT_SIZE} records are all right, then with 95% confidence fewer than "
            f"{percent(zero_failure_bound(DEFAULT_SIZE))} of the records are wrong. "
            f"That bound becomes a condition. {intro}"
        )
        dialog = FormDialog(parent, "Draw a sample to check", intro, "Draw and save", 620)
    else:
        intro = f"{work_list.describe_progress(context.sprint)}. {intro}"
        dialog = FormDialog(parent, "Save the work list", intro, "Save", 620)
    dialog.notice(Tone.WARN, "", work_list.STAYS_WITH_CUSTOMER)
    size = dialog.line("Sample size", str(DEFAULT_SIZE))
    dialog.form.show_row(size, bool(population))
    form = dialog.choice("Save as", [("A workbook (.xlsx)", ".xlsx"), ("CSV", ".csv")])
    stem = "work-list-stays-with-customer"
    place = ask_new_file(dialog, context.preferences, stem, lambda: str(form.value))

    def save() -> Change:
        typed = size.text().strip()
        if not (typed.isdecimal() and len(typed) < 10):
            raise Refusal("The sample size must be a whole number, such as 59.")
        return context.change(_draw_and_save, int(typed), place())

    dialog.ask(save)


def _draw_and_save(session: Session, size: int, path: Path) -> None:
    work_list.refuse_unless_writable(path)
    if any(can_be_sampled(session.assessment.sprint)):
        draw_sample(session, size)
    work_list.write_work_list(session, path)
