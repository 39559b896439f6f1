"""The pilot's registration, its freeze and its amendments."""

from datetime import date
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.pages.plan.freeze import FreezeLine
from workbench.gui.widgets.basic import column, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.help import heading
from workbench.methods.pilot import registration
from workbench.methods.pilot.actions.rulings import attach_registration
from workbench.methods.pilot.annex import records
from workbench.methods.pilot.page.tab import Tab, form_for
from workbench.methods.pilot.scorecard import PilotResult


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise Refusal(f"‘{text}’ is not a date. Write it as yyyy-mm-dd.") from None


class RegistrationTab(Tab):
    def build(self) -> None:
        context = self.context
        self._standing, self._amendments = BlockView(context), BlockView(context)
        self._attach = self.action("Attach an earlier registration…", self._pick_document)
        self._attach.setObjectName("pilot.earlier_registration")
        self._reason = form_for(context, (), {"amendment_reason": "Reason for the amendments"})
        parts = scrolling(
            self._standing,
            row(self._attach, None),
            FreezeLine(context),
            self._amendments,
            self._reason,
            heading("What is registered"),
            form_for(context, ("registration",), registration.REGISTRATION_LABELS),
            heading("Pinned versions"),
            form_for(context, ("versions",), registration.VERSION_LABELS),
            heading("Rules for every lane"),
            form_for(context, (), registration.SETTING_LABELS),
            heading("Assumptions of the zero-failure bound"),
            form_for(context, ("assumptions",), registration.ASSUMPTION_LABELS),
            gap=6,
        )
        self.setLayout(column(parts))

    def present(self, judged: PilotResult) -> None:
        results = judged.results
        status = results.registered.standing
        is_told_by_the_freeze = status is registration.RegistrationStatus.REGISTERED
        self._standing.present([] if is_told_by_the_freeze else [records.standing_callout(results)])
        self._amendments.present(list(records.amendment_blocks(results)))
        self._reason.setVisible(bool(results.registered.amendments))
        is_exploratory = status is registration.RegistrationStatus.EXPLORATORY
        self._attach.setVisible(is_exploratory and not self.context.read_only)

    def _pick_document(self) -> None:
        title, preferences = "The registration", self.context.preferences
        ask_paths(
            self, preferences, title, lambda paths: self._date(paths[0]), kinds="Any file (*)"
        )

    def _date(self, document: Path) -> None:
        intro = (
            f"The project keeps a copy of {document.name}. The report prints who gave its dates."
        )
        dialog = FormDialog(self, "Attach an earlier registration", intro, "Attach")
        registered = dialog.line("Registered on", date=True)
        opened = dialog.line("Test set opened on", date=True)
        by = dialog.line("Stated by", self.context.session.user)

        def attach() -> Change:
            dates = _day(registered.text()), _day(opened.text())
            return self.context.change(attach_registration, document, *dates, by.text())

        dialog.ask(attach)
