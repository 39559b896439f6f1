"""How the pilot's figures are written."""

from workbench.base.formatting import percent
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.methods.pilot.settings import LaneDecision
from workbench.rules.metric import Metric

DECISION_TONES = {
    None: Tone.INFO,
    LaneDecision.STOP: Tone.BAD,
    LaneDecision.REVISE: Tone.WARN,
    LaneDecision.SHADOW: Tone.WARN,
    LaneDecision.ADVISORY: Tone.GOOD,
    LaneDecision.AUTHORITY_REVIEW: Tone.GOOD,
}


def _absent(metric: Metric) -> Cell:
    return Cell(metric.state.label, Tone.MUTED)


def rate_cell(metric: Metric, tone: Tone = Tone.PLAIN) -> Cell:
    if metric.value is None:
        return _absent(metric)
    return Cell(metric.as_rate(), tone, metric.as_interval() or "No interval")


def rate_text(metric: Metric) -> str:
    interval = metric.as_interval()
    return f"{metric.as_rate()} ({interval})" if interval else metric.as_rate().lower()


def share_text(metric: Metric) -> str:
    if metric.numerator is None or metric.denominator is None:
        return "–"
    return f"{total_text(metric.numerator)} of {total_text(metric.denominator)}"


def total_text(total: float) -> str:
    return f"{total:,.1f}".removesuffix(".0")


def number_cell(metric: Metric, digits: int = 1, unit: str = "") -> Cell:
    return _absent(metric) if metric.value is None else Cell(f"{metric.value:,.{digits}f}{unit}")


def difference_cell(metric: Metric, scale: float = 100, unit: str = " points") -> Cell:
    def signed(value: float) -> str:
        return f"{value * scale:+,.1f}".replace("-", "−")

    if metric.value is None:
        return _absent(metric)
    interval = "No interval"
    if metric.low is not None and metric.high is not None:
        interval = f"{signed(metric.low)} to {signed(metric.high)}"
    return Cell(signed(metric.value) + unit, detail=interval)


def limit_text(limit: float | None) -> str:
    return "No limit agreed" if limit is None else f"Limit {percent(limit)}"


def stated_cell(text: str) -> Cell:
    return Cell(text) if text.strip() else Cell("Not stated", Tone.MUTED)
