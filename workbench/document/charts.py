"""Charts as data. One module draws them, for the window and the report alike."""

from dataclasses import dataclass
from math import inf

from workbench.document.tone import Tone


@dataclass(frozen=True)
class Scale:
    """The values that are possible along an axis. No tick lies outside them."""

    least: float = -inf
    most: float = inf
    is_whole: bool = False
    is_percent: bool = False


AMOUNT = Scale()
COUNT = Scale(least=0, is_whole=True)
DURATION = Scale(least=0)
SHARE = Scale(least=0, most=1, is_percent=True)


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
    """Both axes are fractions, shown as percentages. Otherwise x is a count, and y an amount."""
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
    scale: Scale = COUNT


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
        return 2.0 if isinstance(chart, Lines) else 2.6
    return 0.95 + 0.22 * max(2, len(chart.rows))
