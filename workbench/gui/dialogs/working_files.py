"""Saving a working file: the plan, the report as DOCX, or coverage and economics as sheets."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.actions.exporting.working_files import OutputKind, WrittenFile, write_output
from workbench.actions.snapshot import session_job
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_place
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.field_labels import with_labels
from workbench.gui.tasks import run_in_child


def save_output(parent: QWidget, context: Context, first: OutputKind = OutputKind.DOCX) -> None:
    context.flush()
    session = context.session
    title, intro = "Save a working file", "These are not signed. Only the PDF in a pack is."
    if first is OutputKind.PLAN:
        title, intro = "Save the plan", "The customer signs their edition, which names the cases."
    dialog = FormDialog(parent, title, intro, "Save", 620)
    kind = dialog.choice("File", ((item.label, item) for item in OutputKind))
    kind.choose(first)
    dialog.form.show_row(kind, first is not OutputKind.PLAN)
    raw = dialog.choice("Who is it for?", (("A reviewer", False), ("The customer", True)))
    # The plan is for the customer, who cannot agree to cases with placeholders for names.
    raw.choose(first is OutputKind.PLAN)
    place = ask_place(dialog, context.preferences, lambda: kind.value.suffix)

    def saved(written: WrittenFile) -> None:
        tell(parent, "Saved", "\n\n".join([str(written.path), *map(with_labels, written.warnings)]))

    def write() -> None:
        action = partial(write_output, kind=kind.value, out=place(), raw=raw.value)
        run_in_child(parent, "Saving", session_job(session, action), saved)

    dialog.accepted.connect(write)
    dialog.ask(place)
