"""Trying confidence bands on the scored results, before agreeing them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from workbench.base.formatting import percent
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Text, button, column, named, row
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.chart import ChartView
from workbench.methods.harness.annex.blocks import band_chart, band_table
from workbench.methods.harness.calibration import are_set
from workbench.methods.harness.scorecard import Scorecard, breaking
from workbench.methods.harness.settings import Bands

_TO_START_FROM = Bands(accept_from=0.8, refuse_below=0.5)


class BandTrial(QWidget):
    """Sliders to try bands. They save nothing, since a change after results is an amendment."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._card: Scorecard | None = None
        self._refuse, self._accept = (
            named(QSlider(Qt.Orientation.Horizontal), name)
            for name in ("Try refusing below", "Try accepting from")
        )
        self._labels = Text(wrap=False), Text(wrap=False)
        for slider, label in zip((self._refuse, self._accept), self._labels, strict=True):
            slider.setRange(0, 100)
            label.setFixedWidth(125)
        self._refuse.valueChanged.connect(
            lambda to: self._moved(self._accept, to, self._accept.value() < to)
        )
        self._accept.valueChanged.connect(
            lambda to: self._moved(self._refuse, to, self._refuse.value() > to)
        )
        self._use = button("Agree these bands", self._agree)
        self._use.setHidden(bool(context.read_only))
        self._effect = Text(role="muted")
        self._table = BlockView(context)
        self._chart = ChartView(230)
        sliders = row(
            self._labels[0], self._refuse, self._labels[1], self._accept, self._use, gap=12
        )
        self.setLayout(column(sliders, self._effect, self._table, self._chart))

    @property
    def _tried(self) -> Bands:
        return Bands(
            accept_from=self._accept.value() / 100, refuse_below=self._refuse.value() / 100
        )

    def present(self, card: Scorecard) -> None:
        bands = card.settings.bands
        is_new = self._card is None or self._card.settings.bands != bands
        self._card = card
        if is_new:
            start = bands if are_set(bands) else _TO_START_FROM
            self._accept.setValue(round((start.accept_from or 0) * 100))
            self._refuse.setValue(round((start.refuse_below or 0) * 100))
        self._draw()

    def _moved(self, other: QSlider, to: int, is_passed: bool) -> None:
        if is_passed:
            other.setValue(to)
        self._draw()

    def _draw(self) -> None:
        if self._card is None:
            return
        tried, calibration = self._tried, self._card.measures.calibration
        self._labels[0].setText(f"Refuse below {percent(tried.refuse_below or 0)}")
        self._labels[1].setText(f"Accept from {percent(tried.accept_from or 0)}")
        is_agreed = tried == self._card.settings.bands
        self._use.setEnabled(not is_agreed)
        status = "These are the agreed bands." if is_agreed else "These bands are only being tried."
        if not calibration.size:
            self._effect.setText(f"{status} Their effect shows once results state a confidence.")
            self._table.present([])
            self._chart.present(None)
            return
        broken = len(breaking(self._card.scored, tried))
        self._effect.setText(f"{status} Decisions that break them: {broken:,}.")
        self._table.present([band_table(calibration, tried)])
        self._chart.present(band_chart(calibration, tried))

    def _agree(self) -> None:
        self._context.edit(
            "Agree the confidence bands", {"harness.bands": self._tried.dump_non_defaults()}
        )
