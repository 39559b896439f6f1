"""The campaign: running the trials that are missing, and the plan by which they are run."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from workbench.actions.running.campaign import CampaignWork
from workbench.actions.running.pending_results import TRIALS
from workbench.actions.running.work import Work
from workbench.base.errors import Refusal
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.pages.campaign.fields import SettingsForm
from workbench.gui.pages.campaign.run_panel import WorkPanel
from workbench.gui.pages.page import Page
from workbench.gui.pages.runs import CaseGrid
from workbench.gui.widgets.basic import Text, scrolling
from workbench.gui.widgets.table.model import TableColumn
from workbench.model.keys import Key, Remove
from workbench.model.project.running import CasePlan, Tool, Via
from workbench.rules.trials.cases import Case

_CAMPAIGN = ("running", "campaign")
_CHECKED = (Via.SQL, Via.HTTP, Via.COMMAND)
_AS_CAMPAIGN = "As the campaign"


def _campaign_form(context: Context) -> SettingsForm:
    form = SettingsForm(context, _CAMPAIGN)
    form.switch("tool", "Tool")
    form.typed("flow.program", "Engine's program", only=[Tool.FLOW])
    form.typed("flow.url", "Application's address", only=[Tool.FLOW])
    hint = (
        "A program and its arguments; no shell reads them. {{name}} is a case's parameter. "
        "{{case}}, {{trial}}, {{trial_id}}, {{run_dir}} and {{bundle}} are always there."
    )
    form.typed("command", "Run command", "robot --variable N:{{invoice}} post.robot", hint)
    form.typed("halt_codes", "Exit codes of a halt", "Such as 3, 4", only=[Tool.ANY])
    form.typed("bundle", "Bundle", "The file or folder that the command runs")
    form.typed("reset", "Reset command", "Runs before each trial")
    form.typed("timeout_s", "Time limit, seconds")
    form.launch()
    return form


def _check_form(context: Context, key: Key) -> SettingsForm:
    form = SettingsForm(context, key)
    form.switch("via", "Check by")
    form.typed("database", "Database", "A SQLite file, or a SQLAlchemy URL", only=[Via.SQL])
    query = "SELECT amount FROM invoices WHERE number = :invoice"
    form.typed("query", "Query", query, only=[Via.SQL])
    form.typed("url", "Address", "It may hold {{name}}", only=[Via.HTTP])
    form.ticked("not_found_is_absent", "A 404 means that there is no record", [Via.HTTP])
    form.typed("command", "Check command", "It prints JSON", only=[Via.COMMAND])
    path = "Such as data.items. Empty if the reply is the records"
    form.typed("records", "Records are at", path, only=[Via.HTTP, Via.COMMAND])
    form.typed("secret", "Secret", "Its name in the keyring", only=[Via.SQL, Via.HTTP])
    form.typed("secret_header", "Secret's header", only=[Via.HTTP])
    form.typed("headers", "Headers", "Name = value, one a line", only=[Via.HTTP])
    fetched = "For OAuth client credentials. The secret above is then the client's secret."
    form.typed(
        "token_url", "Token address", "Empty if the secret is the token", fetched, [Via.HTTP]
    )
    form.typed("client_id", "Client id", only=[Via.HTTP])
    form.typed("scope", "Scope", only=[Via.HTTP])
    form.chosen("finds", "Must find", only=_CHECKED)
    form.typed("fields", "With fields", "amount = {{amount}}, one a line", only=_CHECKED)
    form.typed("wait_s", "Wait first, seconds", only=_CHECKED)
    form.typed("timeout_s", "Check's limit, seconds", only=_CHECKED)
    return form


def _plan_case(page: Page, case: Case) -> Change | None:
    context, key = page.context, (*_CAMPAIGN, "cases", case.id)
    campaign = context.project.running.campaign
    if case.id not in campaign.cases:
        change = context.edit("Plan a case", {key: CasePlan()})
        return change.then(page, lambda _: _plan_case(page, case))
    form = SettingsForm(context, key)
    form.typed("parameters", "Parameters", "invoice = INV-{{trial_id}}, one a line")
    form.typed("reset", "Reset command", _AS_CAMPAIGN)
    form.typed("inject", "Inject the fault", "Runs after the reset")
    form.typed("command", "Run command", _AS_CAMPAIGN)
    form.typed("restore", "Take the fault away", "Runs before the check")
    form.chosen("finds", "The case must leave", "What the check says")
    form.typed("fields", "Further fields", "status = posted, one a line")
    form.ticked("met_before", "The check is met before the run, as for a case that only reads")
    own, own_form = QCheckBox("Use a check of its own"), _check_form(context, (*key, "check"))
    form.add_row("", own)
    own.setChecked(campaign.cases[case.id].check is not None)
    own_form.setHidden(not own.isChecked())

    def choose_check(is_own: bool) -> None:
        context.edit("Plan a case", {(*key, "check"): campaign.check if is_own else Remove})
        own_form.setHidden(not is_own)

    own.clicked.connect(choose_check)
    dialog = FormDialog(page, f"Plan of {case.id}", confirm="Done", width=760)
    dialog.cancel.hide()
    area = scrolling(form, own_form, gap=8)
    area.setMinimumHeight(430)
    dialog.include(area, 1)
    dialog.finished.connect(context.flush)
    dialog.ask(context.flush)
    return None


class _LiveGrid(CaseGrid):
    def __init__(self, context: Context, panel: WorkPanel) -> None:
        super().__init__(context, "Planned cases", "No cases yet. Add one on the Cases tab.")
        self._panel = panel

    def _trial_column(self, place: int, wanted: int) -> TableColumn[Case]:
        column = super()._trial_column(place, wanted)

        def read(case: Case) -> Cell | str:
            step, is_next = self._panel.step, place == len(case.trials)
            if step and step.case_id == case.id and is_next:
                return Cell("Running", Tone.INFO)
            is_planned = case.id in self.context.project.running.campaign.cases
            if not is_planned and len(case.trials) <= place and case.valid_trials < wanted:
                return Cell("Not planned" if is_next else "", Tone.MUTED)
            return column.read(case)

        return replace(column, read=read)


class CampaignTabs:
    def __init__(self, page: Page) -> None:
        self._page, context = page, page.context
        self.panel = WorkPanel(context, "Run missing trials", self._work, TRIALS)
        self.grid = _LiveGrid(context, self.panel)
        self.grid.add_action(
            "Plan this case…", lambda rows: _plan_case(page, rows[0]), lambda rows: len(rows) == 1
        )
        self.grid.add_action("Take out of the plan", self._unplan, self._any_planned)
        self.panel.stepped.connect(self._follow)
        page.refresh_in_view(page.add_tab("Run", self.panel, self.grid), self.refresh)
        checking = Text("Check in the system of record", "heading")
        check_form = _check_form(context, (*_CAMPAIGN, "check"))
        page.add_tab("Run plan", scrolling(_campaign_form(context), checking, check_form))

    def _work(self) -> Work:
        work = CampaignWork(self._page.context.session)
        if not (work.total or self._page.context.project.running.campaign.cases):
            raise Refusal(
                "Give the command and the check under Run plan. Then choose a case below, and "
                "plan it."
            )
        return work

    def _any_planned(self, cases: list[Case]) -> bool:
        return any(c.id in self._page.context.project.running.campaign.cases for c in cases)

    def _unplan(self, cases: list[Case]) -> Change:
        changes = {(*_CAMPAIGN, "cases", case.id): Remove for case in cases}
        return self._page.context.edit("Take out of the plan", changes)

    def refresh(self) -> None:
        self.grid.present_cases(self._page.context.sprint.cases)

    def _follow(self) -> None:
        self.refresh()
        running = self.panel.step.case_id if self.panel.step else None
        for place, case in enumerate(self.grid.model.shown):
            if case.id == running:
                self.grid.view.scrollTo(self.grid.model.index(place, 0))
