"""Charts as data. One module draws them, for the window and the report alike."""

from dataclasses import dataclass

from workbench.document.tone import Tone


@dataclass(frozen=True)
class Series:
    label: str
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    tone: Tone = Tone.PLAIN
    dashed: bool = False
    dots: bool = False


@dataclass(frozen=True)
class Lines:
    series: tuple[Series, ...]
    x_label: str
    y_label: str
    percent: bool = False
    """Both axes are fractions, shown as percentages."""
    zero_line: bool = False
    marker_x: float | None = None
    marker_label: str = ""


@dataclass(frozen=True)
class Dots:
    """One dot a value, in rows. Each series' ys are row numbers."""

    rows: tuple[str, ...]
    series: tuple[Series, ...]
    x_label: str


@dataclass(frozen=True)
class BarSegment:
    label: str
    values: tuple[float, ...]
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True)
class Bars:
    """Stacked horizontal bars."""

    rows: tuple[str, ...]
    parts: tuple[BarSegment, ...]
    x_label: str


@dataclass(frozen=True)
class Tornado:
    """How far a result moves from `centre` with each input at its low and at its high."""

    rows: tuple[str, ...]
    at_low: tuple[float, ...]
    at_high: tuple[float, ...]
    centre: float
    x_label: str


@dataclass(frozen=True)
class Boundary:
    """What runs on each side of the customer's boundary, and which data crosses it."""

    inside: tuple[str, ...]
    outside: tuple[str, ...]
    flows: tuple[tuple[str, bool], ...]


Chart = Lines | Dots | Bars | Tornado | Boundary


def height_in_inches(chart: Chart) -> float:
    if isinstance(chart, Lines | Boundary):
        return 2.6
    return 0.95 + 0.22 * max(2, len(chart.rows))
