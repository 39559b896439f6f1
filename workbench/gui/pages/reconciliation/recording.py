"""Putting a preview on record, and saving the differences for the customer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.actions.reconciling.reconcile import Outlook, Preview, outlook, record
from workbench.actions.reconciling.workbook import STAYS_WITH_CUSTOMER, save_differences
from workbench.actions.snapshot import session_job
from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.document.blocks import Fields
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_new_file
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.dialogs.ruling_cost import show_cost
from workbench.gui.edit_worker import Change
from workbench.gui.pages.reconciliation.side_by_side import side_by_side
from workbench.gui.tasks import run_in_child
from workbench.gui.widgets.basic import Card, Text
from workbench.gui.widgets.blocks import BlockView
from workbench.model.evidence.reconciliation import Difference, DifferenceKind, Reconciliation
from workbench.report import reconciliation_words as words
from workbench.rules.sprint.reconciliation import describe_doubts

_EXAMPLES = 3
_MOST_COLUMNS = 6
_FOR_GOOD = (
    "The files, the rules and the result become evidence, which cannot be undone. To reconcile "
    "again by rules that find less is a ruling, which the report prints."
)
_CONFIRM = "I have looked at these. The rules are right, and the records are wrong."


def ask_to_record(
    parent: QWidget, context: Context, previewed: Preview, done: Callable[[], object]
) -> None:
    context.flush()
    job = session_job(context.session, partial(outlook, previewed=previewed))
    ask = partial(_ask, parent, context, previewed, done)
    run_in_child(parent, "Working out what this changes", job, ask)


def _ask(
    parent: QWidget,
    context: Context,
    previewed: Preview,
    done: Callable[[], object],
    ahead: Outlook,
) -> None:
    result = previewed.result
    dialog = FormDialog(parent, "Record this result?", words.summary(result), "Record", 720)
    dialog.accepted.connect(done)
    if result.doubts:
        advice = "A wrong column, filter or export is more likely than a robot this bad."
        dialog.notice(Tone.WARN, describe_doubts(result.doubts), advice)
        dialog.include(_examples(result))
    else:
        dialog.include(BlockView(context).present([Fields(list(words.rule_lines(result)))]))
    if result.not_compared and not result.doubts:
        columns = listing(result.not_compared, _MOST_COLUMNS, "or")
        dialog.include(
            Text(f"A record that is wrong only in {columns} will count as right.", "strong")
        )
    if ahead.cost:
        show_cost(dialog, ahead.cost)
    else:
        before, after = ahead.before.label.lower(), ahead.after.label.lower()
        change = f"stays {after}" if before == after else f"changes from {before} to {after}"
        dialog.notice(Tone.INFO, f"The recommendation {change}", _FOR_GOOD)
    if not context.assessment.is_draft:
        dialog.include(Text("A new result voids the sign-off.", "strong"))
    looked = dialog.check(_CONFIRM) if result.doubts else None

    def save() -> Change:
        if looked and not looked.isChecked():
            raise Refusal("Tick the box to confirm this result, or cancel and change the rules.")
        return context.change_at_cost(
            ahead.cost, partial(record, previewed=previewed, confirmed=True)
        )

    def hold_back() -> None:
        context.change(record, previewed).then(parent, lambda _: done())

    if looked:
        dialog.add_alternative("Hold it back as a gap", hold_back)
    dialog.ask(save)
    if looked or ahead.cost:
        dialog.cancel.setFocus()


def _examples(result: Reconciliation) -> Card:
    """Show a few of the differences that raised each doubt."""

    def shows(difference: Difference, field: str | None) -> bool:
        if field is None:
            return difference.kind is DifferenceKind.MISSING
        return any(value.differs and value.column == field for value in difference.values)

    rows = []
    for doubt in result.doubts:
        field = doubt.field.expected if doubt.field else None
        own = [each for each in result.differences if shows(each, field)][:_EXAMPLES]
        rows += [(each.reference, *words.side_by_side(each), True) for each in own]
    return side_by_side("For example", rows)


def ask_to_save(parent: QWidget, context: Context, result: Reconciliation) -> None:
    dialog = FormDialog(parent, "Save the differences", STAYS_WITH_CUSTOMER, "Save", 620)
    place = ask_new_file(dialog, context.preferences, "differences", lambda: ".xlsx")

    def save() -> None:
        path = place()
        dialog.accept()
        context.flush()
        job = session_job(context.session, partial(save_differences, path=path, result=result))
        run_in_child(parent, "Saving", job, lambda _: tell(parent, "Saved", str(path)))

    dialog.ask(save)
