"""Where the workflow will run, what data crosses which boundary, and who looks after it."""

from workbench.document.tone import Tone
from workbench.gui.pages.page import Page
from workbench.gui.widgets.basic import Banner, Text, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.fields import CheckField, ChoiceField, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.help import HelpButton
from workbench.gui.widgets.table.list_table import ListTable
from workbench.report import figures
from workbench.report.sections.operations import flow_table, intervention_text, lane_callout
from workbench.rules.finding import SPRINT_RULES
from workbench.rules.sprint.deployment import LABELS, PROVIDER_LABELS

COMMITMENT_FIELDS = (("text", "What", 5), ("owner", "Owner", 2.4), ("due", "By", 1.6))
_FLOW_FIELDS = (("data", "Data", 2.5), ("crossing", "Boundary", 1.6), ("route", "Route", 5))
_NO_DIAGRAM = (
    "Say which data the workflow moves under Stated data flows. "
    "For openadapt-flow, they are drawn here once there is a lane."
)
_HINTS = {
    "scheduling": "When and how often it runs",
    "halt_routing": "Where a halt goes, and how soon someone takes it up",
    "report_review": "Who reads which run reports, and how often",
}


class DeploymentPage(Page):
    lead = "Who will run the workflow and where, which is called its lane, and who looks after it."

    def build(self) -> None:
        context = self.context
        self.banner = Banner()
        self.banner.line.addWidget(HelpButton("lane"))
        self.body.addWidget(self.banner)
        choices = (
            ChoiceField(context, "deployment.data_class", LABELS["data_class"]),
            ChoiceField(context, "deployment.reach", LABELS["reach"]),
            ChoiceField(context, "deployment.lane", "Lane", blank="As recommended"),
        )
        self._diagram, self._flows = ChartView(235), BlockView(context)
        across = row(*(Form(stacked=True).add(choice) for choice in choices), gap=12)
        provider = [self._provider()] if context.sprint.lane.has_model else []
        self.add_tab(
            "Lane and data flows", scrolling(across, *provider, self._diagram, self._flows)
        )

        self.stated_flows = ListTable(
            context,
            "Stated data flows",
            "deployment.flows",
            _FLOW_FIELDS,
            add_label="Add a data flow",
            empty="Say which data this tool moves, and whether it crosses the customer's boundary. "
            "Flows stated here replace the engine's usual ones.",
            fit_rows=0,
        )

        form = Form()
        for name, hint in _HINTS.items():
            form.add(
                TypedField(context, ("deployment", name), LABELS[name], lines=3, placeholder=hint)
            )
        self._interventions = Text()
        form.add_row("Expected intervention rate", self._interventions)
        self.add_tab("Operational model", scrolling(form))

        self.items = ListTable(
            context,
            "Open items",
            "deployment.open_items",
            (*COMMITMENT_FIELDS, ("closed", "Closed", 1)),
            add_label="Add an item",
            empty="Access, security or legal items to settle first. Each open one is a condition.",
            fit_rows=0,
        )
        self.add_tab("Open items", self.items)
        self.add_tab("Stated data flows", self.stated_flows)

    def _provider(self) -> Form:
        form = Form()
        for name, label in PROVIDER_LABELS.items():
            field = CheckField if name == "model_inside" else TypedField
            form.add(field(self.context, ("deployment", name), label))
        return form

    def refresh(self) -> None:
        sprint = self.context.sprint
        findings, code = (
            self.context.assessment.findings,
            SPRINT_RULES["lane-breaks-data-rules"].code,
        )
        callout = lane_callout(sprint)
        if broken := next((finding for finding in findings if finding.code == code), None):
            self.banner.present(Tone.BAD, broken.title, broken.message)
        else:
            self.banner.present(Tone.PLAIN, callout.title, callout.text)
        self._diagram.present(figures.flow_figure(sprint), _NO_DIAGRAM)
        self._diagram.setVisible(not sprint.lane.flows_are_stated)
        self._flows.present([flow_table(sprint)] if sprint.lane.flows else [])
        self._interventions.setText(
            f"{intervention_text(sprint)}. The assumed rate is an input on the Economics page."
        )
