"""The economic model. Its figures and charts follow the inputs as they are typed."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from workbench.base import clock
from workbench.document.blocks import Paragraph
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.pages.page import Page
from workbench.gui.widgets.basic import Stretch, Text, holding, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.fields import ChoiceField, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.tiles import TileRow
from workbench.gui.widgets.values import to_date
from workbench.model.keys import Key
from workbench.report import figures
from workbench.report.sections.operations import results_table
from workbench.rules.sprint.economics import LABELS, OPTIONAL, inputs_of

_PARTS = {
    "low": ("Low", 76),
    "value": ("Expected", 84),
    "high": ("High", 76),
    "source": ("Source", 0),
    "date": ("Date", 122),
}
_CHART_HEIGHT = 220
_MOST_SWINGS = 6
_INPUTS_AT_ONCE = 5


class EconomicsPage(Page):
    lead = "The customer's own figures, each with its source. A range gives a conservative case."

    def build(self) -> Iterator[None]:
        context = self.context
        self.header.addWidget(self.action("Attribute inputs…", self._attribute))
        self.tiles = TileRow(context)
        self.payback, self.sensitivity = ChartView(_CHART_HEIGHT), ChartView(_CHART_HEIGHT)
        self._charts = holding(row(Stretch(self.payback), Stretch(self.sensitivity), gap=12))
        self._waiting = Text("The charts appear when every input has an expected value.", "muted")
        self.body.addWidget(self.tiles)
        self.body.setSpacing(8)
        self._ranges: dict[str, Text] = {}
        grid = QGridLayout()
        self.add_tab("Inputs", scrolling(holding(grid), self._waiting, self._charts))
        yield from self._fill_with_inputs(grid)
        self._results = BlockView(context)
        results = self.add_tab("Results and break-even", scrolling(self._results))
        self.refresh_in_view(results, self._list_results)

        def field(key: str, label: str, hint: str = "") -> TypedField:
            return TypedField(context, f"economics.{key}", label, placeholder=hint)

        currency = field("currency", "Currency")
        currency.box.setMaximumWidth(170)
        least_net = field("thresholds.net_monthly", "Agreed least net saving a month", "None")
        terms = Form(290).add(currency).add(least_net, "conservative")
        terms.add(field("thresholds.first_year", "Agreed least first year", "None"))
        terms.add(field("thresholds.payback_months", "Agreed longest payback, in months", "None"))
        terms.add(field("runner_hours", "Runner hours available a month"))
        terms.add(ChoiceField(context, "economics.recovered_stage", "Stage of the recovered value"))
        self.add_tab("Currency and thresholds", scrolling(terms))

    def arrange(self) -> None:
        super().arrange()
        if self.context.assessment.facts.withheld_economics:
            self.subtitle.setText("The signer left the economics out of this pack.")
            self.tabs.hide()
            self.body.addStretch(1)

    def _fill_with_inputs(self, grid: QGridLayout) -> Iterator[None]:
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(4, 1)
        for across, (title, _) in enumerate(_PARTS.values(), start=1):
            grid.addWidget(Text(title, "small"), 0, across)
        for place, (name, label) in enumerate(LABELS.items()):
            down = 1 + 2 * place
            grid.addWidget(Text(label, "muted", wrap=False), down, 0)
            # Messages go under the whole row: a narrow field has no room for a sentence.
            messages, self._ranges[name] = QGridLayout(), Text(role="small")
            self._ranges[name].hide()
            messages.addWidget(self._ranges[name])
            grid.addLayout(messages, down + 1, 1, 1, 5)
            for across, (part, (title, width)) in enumerate(_PARTS.items(), start=1):
                is_rate = name == "intervention_rate" and part in ("low", "value", "high")
                hint = "Optional" if name in OPTIONAL and part == "value" else ""
                field = TypedField(
                    self.context,
                    ("economics", name, part),
                    f"{label}: {title.lower()}",
                    percent=is_rate,
                    live=True,
                    placeholder=hint,
                )
                if width:
                    field.box.setFixedWidth(width)
                messages.addWidget(field.error)
                grid.addWidget(field, down, across, Qt.AlignmentFlag.AlignTop)
            if place % _INPUTS_AT_ONCE == _INPUTS_AT_ONCE - 1:
                yield

    def _attribute(self) -> None:
        self.context.flush()
        intro = "For every input that has a value and lacks its source or date."
        dialog = FormDialog(self, "Attribute inputs", intro, "Fill in")
        source = dialog.line("Source", hint="Who or what the figures came from")
        when = dialog.line("Date", clock.today().isoformat(), date=True)

        def fill() -> Change:
            changes: dict[Key, object] = {}
            for name, given in inputs_of(self.context.project.economics).items():
                if given.value is not None:
                    changes["economics", name, "source"] = given.source or source.text().strip()
                    changes["economics", name, "date"] = given.date or to_date(when.text())
            return self.context.edit("Attribute inputs", changes)

        dialog.ask(fill)

    def _list_results(self) -> None:
        model, given = self.context.sprint.economics, self.context.project.economics
        missing = Paragraph("The results appear when every input has an expected value.")
        self._results.present([results_table(model, given.currency) if model else missing])

    def refresh(self) -> None:
        sprint, given = self.context.sprint, self.context.project.economics
        model = sprint.economics
        self.tiles.present(figures.economics_tiles(sprint))
        payback = swings = None
        if model:
            payback = figures.payback_figure(model, given.currency)
        if model and model.swings:
            swings = figures.sensitivity_figure(model, given.currency, _MOST_SWINGS)
        self._waiting.setHidden(model is not None)
        self._charts.setHidden(model is None)
        self.payback.present(payback, caption=False)
        no_range = "Give an input a low and a high to see how much it matters."
        self.sensitivity.present(swings, no_range, caption=False)
        for name, item in inputs_of(given).items():
            ordered = [end for end in (item.low, item.value, item.high) if end is not None]
            advice = "Low, expected and high are out of order; the model uses the widest range."
            self._ranges[name].show_text("" if ordered == sorted(ordered) else advice)
        measured = sprint.tally.metrics["intervention_rate"]
        if measured.is_measured and given.intervention_rate.value is None:
            # Offered and not filled in, because chosen cases need not be production's mix.
            self._ranges["intervention_rate"].show_text(
                f"In the trials, {measured.as_rate()} needed a person ({measured.as_share()})."
            )
