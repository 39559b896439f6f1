"""The pilot's tabs that show one lane at a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from workbench.document.blocks import Callout, Paragraph, Tile
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.widgets.basic import Text, clear, column, named, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.inputs import Choice
from workbench.gui.widgets.tiles import TileRow
from workbench.methods.pilot.actions.rulings import add_lane
from workbench.methods.pilot.annex.cells import DECISION_TONES
from workbench.methods.pilot.annex.lane import in_plain_words, risk_figure
from workbench.methods.pilot.page.tab import Tab, form_for
from workbench.methods.pilot.registration import LANE_LABELS
from workbench.methods.pilot.results import LaneResult
from workbench.methods.pilot.scorecard import RECORD_LABELS, PilotResult
from workbench.model.keys import Remove

_NO_LANE = "No lane yet. Add one on the Lanes tab, or import a pilot-items table."


class LaneTab(Tab):
    def build(self) -> None:
        self._names: list[str] = []
        self._shown: str | None = None
        self.lane = named(Choice(), "Lane")
        self.lane.setMinimumWidth(200)
        self.lane.activated.connect(lambda: self.present(self.judged))
        self.bar = row(Text("Lane"), self.lane, None)
        self.empty = Text(_NO_LANE, "muted")
        self.body = column(self.bar, self.empty, gap=10)
        self.setLayout(self.body)

    def present(self, judged: PilotResult) -> None:
        self.show_lane(judged, self.lane.value)

    def show_lane(self, judged: PilotResult, name: str | None) -> None:
        self.judged = judged
        if self._names != list(judged.verdicts):
            self._names = list(judged.verdicts)
            self.lane.set_options([(each, each) for each in self._names])
        self.lane.choose(name)
        self.empty.setVisible(not self._names)
        result = judged.results.lanes.get(self.lane.value)
        if self._shown != self.lane.value:
            self._shown = self.lane.value
            self.lane_chosen(result)
        self.draw(result)

    def lane_chosen(self, result: LaneResult | None) -> None:
        """Another lane has come into view."""

    def draw(self, result: LaneResult | None) -> None:
        raise NotImplementedError


class _FormTab(LaneTab):
    section: str
    labels: dict[str, str]

    def build(self) -> None:
        super().build()
        self.summary, self._form = BlockView(self.context), column()
        self.body.addWidget(scrolling(self.summary, self._form), 1)

    def lane_chosen(self, result: LaneResult | None) -> None:
        for place in range(self._form.count()):
            # At once, so that a finding cannot lead to a field of the lane that is going.
            if (item := self._form.itemAt(place)) and (form := item.widget()):
                form.hide()
        clear(self._form)
        if result:
            self._form.addWidget(form_for(self.context, (self.section, result.name), self.labels))


class TermsTab(_FormTab):
    section, labels = "lanes", LANE_LABELS

    def build(self) -> None:
        super().build()
        self._remove = self.action("Remove the lane", self._remove_lane)
        self.bar.addWidget(self._remove)
        self.bar.addWidget(self.action("Add a lane…", self._add_lane))

    def draw(self, result: LaneResult | None) -> None:
        classes = ", ".join(result.lane.classes[:12]) if result else ""
        self.summary.present([Paragraph(f"Its classes: {classes}.", True)] if classes else [])
        self._remove.setEnabled(result is not None and not len(result.lane.items))

    def _remove_lane(self) -> None:
        self.context.edit("Remove a lane", {("pilot", "lanes", self.lane.value): Remove})

    def _add_lane(self) -> None:
        intro = "One kind of claim that the system judges. Name it as the items table will."
        dialog = FormDialog(self, "Add a lane", intro, "Add")
        name, unit = dialog.line("Name"), dialog.line("Unit of analysis", hint="What one item is")

        def add() -> Change:
            change = self.context.change(add_lane, name.text(), unit.text())
            return change.then(self, lambda _: self.show_lane(self.judged, name.text().strip()))

        dialog.ask(add)


class DecisionTab(_FormTab):
    section, labels = "decisions", RECORD_LABELS

    def draw(self, result: LaneResult | None) -> None:
        if result is None:
            self.summary.present([])
            return
        verdict = self.judged.verdicts[result.name]
        title = f"The most that the evidence allows: {verdict.ceiling.label.lower()}"
        text = f"{verdict.why} {in_plain_words(result)}"
        self.summary.present([Callout(DECISION_TONES[verdict.ceiling], title, text)])


class ThresholdTab(LaneTab):
    """Moving the slider explores. It changes nothing in the project."""

    def build(self) -> None:
        super().build()
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Least confidence to answer")
        self.slider.setRange(0, 100)
        self.slider.setMinimumWidth(320)
        self.slider.valueChanged.connect(lambda: self.present(self.judged))
        self.bar.addWidget(Text("Threshold"))
        self.bar.addWidget(self.slider)
        self._tiles, self._chart = TileRow(self.context), ChartView(260)
        note = "This only explores. A threshold chosen here needs new items to confirm it."
        self.body.addWidget(scrolling(self._tiles, self._chart, Text(note, "small")), 1)

    def lane_chosen(self, result: LaneResult | None) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(round(100 * (result.terms.threshold or 0)) if result else 0)
        self.slider.blockSignals(False)

    def draw(self, result: LaneResult | None) -> None:
        has_curve = bool(result and result.lane.curve)
        self.slider.setEnabled(has_curve)
        if result is None or not has_curve:
            self._tiles.present([])
            self._chart.present(None, "The curve needs answers with a confidence and a reference.")
            return
        threshold = self.slider.value() / 100
        coverage, risk = result.lane.at_threshold(threshold)
        self._tiles.present(
            [
                Tile("Threshold", f"{self.slider.value()}%", "Below it, the system abstains"),
                Tile("Candidates answered", coverage.as_rate(), coverage.as_interval()),
                Tile("Answers wrong", risk.as_rate(), risk.as_interval()),
            ]
        )
        self._chart.present(risk_figure(result.lane, threshold))
