"""The freeze, which the Plan step and each added method offer."""

from workbench.base.formatting import count, moment
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs import rulings
from workbench.gui.widgets.basic import Banner, button
from workbench.gui.widgets.help import HelpButton


class FreezeLine(Banner):
    def __init__(self, context: Context) -> None:
        super().__init__("strong")
        self._context = context
        self._freeze = button(
            "Freeze the plan…", lambda: rulings.freeze_plan(self, context), icon="lock"
        )
        self.line.addWidget(HelpButton("freeze"))
        self.line.addWidget(self._freeze)
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        history = self._context.assessment.facts.history
        amendments = self._context.sprint.amendments
        self._freeze.setHidden(bool(history.frozen or self._context.read_only))
        amended = f" {count(len(amendments), 'amendment')} will be printed." if amendments else ""
        if history.frozen:
            when = "before" if history.frozen_before_results else "after"
            detail = f"{moment(history.frozen.at)}, {when} results were imported.{amended}"
            detail += f"\nIts hash begins {history.frozen.sha256[:16]}."
            self.present(Tone.GOOD, "The plan is frozen", detail)
        elif history.results:
            self.present(
                Tone.PLAIN, "Results are in", f"Relaxing the plan now is a condition.{amended}"
            )
        else:
            self.present(
                Tone.PLAIN, "The plan is not frozen", "Agree it and freeze it before the trials."
            )
