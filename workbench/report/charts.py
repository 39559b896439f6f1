"""Drawing charts with matplotlib. No global figure is used, so any one thread may draw."""

import io
import logging
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import FancyBboxPatch

from workbench.document.charts import (
    AMOUNT,
    COUNT,
    DURATION,
    SHARE,
    Bars,
    Boundary,
    Chart,
    Dots,
    Lines,
    Scale,
    Tornado,
    height_in_inches,
)
from workbench.document.tone import Tone
from workbench.report.axes import row_labels, ticks
from workbench.report.colours import Colours
from workbench.report.fonts import TEXT_FONTS, font_path

logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # Japanese has no bold.
for _name in (*TEXT_FONTS, "NotoSans-Bold.ttf"):
    font_manager.fontManager.addfont(font_path(_name))
matplotlib.rcParams.update(
    {
        "font.family": ["Noto Sans", "Noto Sans JP"],
        "font.size": 8.5,
        "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
        "svg.hashsalt": "workbench",
        "legend.frameon": False,
    }
)

_POINTS_PER_INCH = 72
_MARKERS = {Tone.GOOD: "o", Tone.WARN: "^", Tone.BAD: "X", Tone.INFO: "s"}
_STOP = "-[, widthB=0.45, lengthB=0"  # An arrow that ends in a bar.


def draw(
    chart: Chart, colours: Colours, width: float, kind: str, dpi: float = 200, height: float = 0
) -> bytes:
    """Draw the chart as "svg" or "png", `width` inches wide."""
    figure = plot(chart, colours, width, height or height_in_inches(chart))
    content = io.BytesIO()
    metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # A missing glyph, or a very narrow window.
        # Left to the figure, the layout would cost a whole drawing more.
        figure.set_dpi(_POINTS_PER_INCH if kind == "svg" else dpi)
        (FigureCanvasSVG if kind == "svg" else FigureCanvasAgg)(figure)
        ConstrainedLayoutEngine().execute(figure)
        figure.savefig(content, format=kind, dpi=dpi, transparent=True, metadata=metadata)
    return content.getvalue()


def plot(chart: Chart, colours: Colours, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height))
    _Drawing(figure, figure.add_subplot(), colours).draw(chart)
    return figure


@dataclass
class _Drawing:
    figure: Figure
    axes: Axes
    colours: Colours

    def draw(self, chart: Chart) -> None:
        match chart:
            case Lines():
                self._lines(chart)
            case Dots():
                self._dots(chart)
            case Bars():
                self._bars(chart)
            case Tornado():
                self._tornado(chart)
            case Boundary():
                self._boundary(chart)

    def _scale(self, axis: str, values: Iterable[float], scale: Scale) -> None:
        """Set the ticks and the ends of "x" or "y". Every axis of numbers gets them here."""
        found = ticks(values, scale)
        own = self.axes.xaxis if axis == "x" else self.axes.yaxis
        own.set_ticks(list(found), list(found.values()))
        self.axes.set(**{f"{axis}lim": (min(found), max(found))})

    def _frame(self, x_label: str, grid: str) -> None:
        axes, colours = self.axes, self.colours
        for side, spine in axes.spines.items():
            spine.set_visible(side == "bottom")
            spine.set_color(colours.line)
        axes.tick_params(length=0, pad=5, labelcolor=colours.muted)
        (axes.xaxis if grid == "x" else axes.yaxis).grid(color=colours.line, linewidth=0.6)
        axes.set_axisbelow(True)
        axes.set_xlabel(x_label, color=colours.muted)
        if axes.get_legend_handles_labels()[1]:
            self.figure.legend(
                loc="outside upper right",
                ncols=5,
                labelcolor=colours.text,
                handlelength=1.3,
                columnspacing=1.1,
                handletextpad=0.5,
            )

    def _frame_rows(self, chart: Dots | Bars | Tornado) -> None:
        """Frame a chart that has one named row for each thing."""
        rows = chart.rows
        self._frame(chart.x_label, "x")
        self.axes.set_yticks(range(len(rows)), row_labels(rows))
        self.axes.set_ylim(len(rows) - 0.4, -0.6)
        self.axes.tick_params(axis="y", labelcolor=self.colours.text)

    def _lines(self, chart: Lines) -> None:
        axes, colours = self.axes, self.colours
        for series in chart.series:
            axes.plot(
                series.xs,
                series.ys,
                label=series.label or None,
                color=colours.of(series.tone),
                linestyle="--" if series.dashed else "-",
                linewidth=1.3 if series.dashed else 2,
                marker="o" if series.dots else "",
                markersize=4,
                clip_on=False,  # A line along the axis's end keeps its whole width.
            )
        xs = [x for series in chart.series for x in series.xs]
        ys = [y for series in chart.series for y in series.ys]
        marked = [] if chart.marker_x is None else [chart.marker_x]
        self._scale("x", xs + marked, SHARE if chart.percent else COUNT)
        self._scale("y", [*ys, 0] if chart.zero_line else ys, SHARE if chart.percent else AMOUNT)
        if chart.zero_line:
            axes.axhline(0, color=colours.text, linewidth=0.8)
        if chart.marker_x is not None:
            axes.axvline(chart.marker_x, color=colours.muted, linewidth=0.8, linestyle=":")
            on_right = chart.marker_x > sum(axes.get_xlim()) / 2
            axes.annotate(
                chart.marker_label,
                (chart.marker_x, 0.97),
                xycoords=("data", "axes fraction"),
                xytext=(-4 if on_right else 4, 0),
                textcoords="offset points",
                ha="right" if on_right else "left",
                va="top",
                color=colours.text,
            )
        axes.set_ylabel(chart.y_label, color=colours.muted)
        self._frame(chart.x_label, "y")

    def _dots(self, chart: Dots) -> None:
        for series in chart.series:
            self.axes.scatter(
                series.xs,
                series.ys,
                label=series.label,
                color=self.colours.of(series.tone),
                marker=_MARKERS.get(series.tone, "D"),
                s=30,
                alpha=0.75,
                linewidths=0,
                clip_on=False,
            )
        self._scale("x", [0, *(x for series in chart.series for x in series.xs)], DURATION)
        self._frame_rows(chart)

    def _bars(self, chart: Bars) -> None:
        starts = [0.0] * len(chart.rows)
        for part in chart.parts:
            colour = self.colours.line if part.tone is Tone.MUTED else self.colours.of(part.tone)
            self.axes.barh(
                range(len(starts)), part.values, 0.6, starts, label=part.label, color=colour
            )
            starts = [start + value for start, value in zip(starts, part.values, strict=True)]
        self._scale("x", [0, *starts], chart.scale)
        self._frame_rows(chart)

    def _tornado(self, chart: Tornado) -> None:
        ends = (("Input low", chart.at_low, Tone.WARN), ("Input high", chart.at_high, Tone.PLAIN))
        for label, values, tone in ends:
            widths = [value - chart.centre for value in values]
            colour = self.colours.of(tone)
            self.axes.barh(range(len(widths)), widths, 0.6, chart.centre, label=label, color=colour)
        self.axes.axvline(chart.centre, color=self.colours.text, linewidth=0.8)
        self._scale("x", [chart.centre, *chart.at_low, *chart.at_high], AMOUNT)
        self._frame_rows(chart)

    def _box(self, left: float, top: float, width: float, height: float, **style: object) -> None:
        shape = "round,pad=0,rounding_size=0.8"
        self.axes.add_patch(FancyBboxPatch((left, top), width, height, shape, **style))  # type: ignore[arg-type]

    def _boundary(self, chart: Boundary) -> None:
        axes, colours = self.axes, self.colours
        axes.set(xlim=(-0.5, 100.5), ylim=(38, -0.5))
        axes.set_axis_off()
        self._box(0, 0, 58, 37.5, facecolor="none", edgecolor=colours.accent, linestyle="--")
        self._box(71, 0, 29, 37.5, facecolor="none", edgecolor=colours.muted, linestyle=":")
        zones = (
            (2.5, "Inside the customer's boundary", chart.inside),
            (73.5, "Outside", chart.outside),
        )
        for left, title, boxes in zones:
            axes.text(left, 3.2, title, color=colours.text, weight="bold", va="center")
            pitch = 30.5 / max(1, len(boxes))
            for place, name in enumerate(boxes):
                top = 6.5 + place * pitch
                self._box(left, top, 24, pitch - 2, facecolor=colours.fill, edgecolor=colours.line)
                middle = (left + 12, top + pitch / 2 - 1)
                axes.text(*middle, name, color=colours.text, ha="center", va="center")
        for place, (name, leaves) in enumerate(chart.flows):
            level = 10.5 + place * 23.5 / (len(chart.flows) - 1) if len(chart.flows) > 1 else 21
            self._flow(name, leaves, level)

    def _flow(self, name: str, leaves: bool, level: float) -> None:
        if leaves:
            tone, head, end, word, word_at, side = Tone.WARN, "-|>", 71, "crosses", 60, "left"
        else:
            tone, head, end, word, word_at, side = Tone.GOOD, _STOP, 54, "stays", 53, "right"
        colour = self.colours.of(tone)
        arrow = {"arrowstyle": head, "color": colour, "linewidth": 1.4}
        self.axes.annotate("", (end, level), (28, level), arrowprops=arrow)
        self.axes.text(29, level - 1.1, name, color=self.colours.text)
        self.axes.text(word_at, level - 1.1, word, color=colour, ha=side)
