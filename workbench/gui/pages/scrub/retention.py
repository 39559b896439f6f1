"""The key to a pack, where the raw evidence may be kept and until when, and close-out."""

from functools import partial
from pathlib import Path

from workbench.actions.exporting.close_out import (
    KEY_IS_DELETED,
    CloseOutPlan,
    delete_raw_evidence,
    plan_close_out,
    seal,
)
from workbench.actions.exporting.retention import retention_warnings
from workbench.actions.snapshot import session_job
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_pack
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.placeholder_key import ABOUT_THE_KEY, ask_to_save_key
from workbench.gui.tasks import run_in_child, run_task
from workbench.gui.widgets.basic import Banner, Text, button, column, holding, row
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.form import Form
from workbench.jobs.runner import run_job
from workbench.model.journal import Entry
from workbench.vault import signer

_CONFIRMATION = "delete"


class RetentionForm(Form):
    def __init__(self, context: Context) -> None:
        super().__init__(220)
        self._context = context
        save = button("Save the key…", lambda: ask_to_save_key(self, context))
        self.add_row(
            "Key to the placeholders", holding(column(Text(ABOUT_THE_KEY), row(save, None)))
        )
        hint = "In words, or the folder within which the project must lie"
        self.add(
            TypedField(
                context, "retention.location", "Raw evidence may be kept in", placeholder=hint
            )
        )
        self.add(TypedField(context, "retention.until", "Until"))
        self._warnings = Banner("strong")
        self.add_row("", self._warnings)
        about = Text(
            "When the work is over, close-out deletes the project's raw evidence. It keeps a "
            "reviewer's edition that you have exported, and a signed record of the deletion."
        )
        start = button("Close out…", self._choose_pack, icon="trash-2")
        start.setEnabled(not context.read_only)
        self.add_row("Close-out", holding(column(about, row(start, None))))
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        warnings = retention_warnings(self._context.session)
        self._warnings.present(Tone.WARN, "", "\n".join(warnings))
        self.show_row(self._warnings, bool(warnings))

    def _choose_pack(self) -> None:
        session = self._context.session

        def plan(pack: Path) -> None:
            job = session_job(session, partial(plan_close_out, pack=pack))
            run_in_child(self, "Checking the pack", job, self._confirm)

        self._context.flush()
        ask_pack(self, self._context.preferences, "Choose the reviewer's edition to keep", plan)

    def _offer_key(self, dialog: FormDialog, export: Entry) -> None:
        notice = Banner("strong").present(Tone.WARN, "Save the key first", KEY_IS_DELETED)

        def saved(path: Path) -> None:
            notice.present(Tone.GOOD, "The key is saved", str(path))

        save = partial(ask_to_save_key, dialog, self._context, [export], saved)
        notice.line.addWidget(button("Save the key…", save))
        dialog.include(notice)

    def _confirm(self, plan: CloseOutPlan) -> None:
        context, session = self._context, self._context.session
        title = "Delete the raw evidence for good?"
        dialog = FormDialog(self, title, plan.confirmation, "Delete and close out", 620)
        dialog.notice(Tone.WARN, "", "\n".join(plan.warnings))
        if plan.key_export:
            self._offer_key(dialog, plan.key_export)
        typed = dialog.line(f"Type ‘{_CONFIRMATION}’")
        one_time = signer.current_certificate() is None

        def check() -> None:
            if typed.text().strip().casefold() != _CONFIRMATION:
                raise Refusal(f"Type ‘{_CONFIRMATION}’ to confirm.")

        def delete() -> None:
            job = session_job(session, partial(seal, plan=plan, one_time_key=one_time))

            def work(progress: Progress) -> None:
                run_job(job, progress)
                delete_raw_evidence(session)  # Not in the child, which Cancel may end.

            run_task(self, "Closing out", work, lambda _: None).ended.connect(context.reopen_wanted)

        dialog.accepted.connect(delete)
        dialog.ask(check)
