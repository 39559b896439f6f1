"""An axis shows only possible values, spans its data, and repeats no label."""

import random
from decimal import Decimal

import pytest

from workbench.document import charts
from workbench.document.charts import AMOUNT, COUNT, DURATION, SHARE, Series
from workbench.report.axes import row_labels, ticks
from workbench.report.charts import plot
from workbench.report.colours import print_colours

UNITS = {"%": Decimal("0.01"), "bn": 10**9, "m": 10**6, "k": 10**3, "": 1}


def value_of(label):
    number = label.rstrip("%bnmk")
    return float(Decimal(number.replace(",", "").replace("−", "-")) * UNITS[label[len(number) :]])


def values_on(scale, chance):
    """Values far apart, nearly equal or equal, and often at an end of the scale."""
    size = 1 if scale is SHARE else 10 ** chance.randint(-3, 11)
    middle = chance.choice([0, size, chance.uniform(-size, size)])
    spread = size * chance.choice([0, 1e-9, 1e-4, 0.01, 1])
    drawn = (middle + chance.uniform(-spread, spread) for _ in range(chance.randint(1, 5)))
    possible = [min(max(value, scale.least), scale.most) for value in drawn]
    return [round(value) for value in possible] if scale.is_whole else possible


@pytest.mark.parametrize("scale", [AMOUNT, COUNT, DURATION, SHARE])
def test_any_values_get_possible_ticks_with_true_and_distinct_labels(scale):
    chance = random.Random(17)
    for _ in range(1500):
        values = values_on(scale, chance)
        found = ticks(values, scale)
        slack = 1e-11 * max(map(abs, values))
        assert 2 <= len(set(found.values())) == len(found) <= 9, values
        assert scale.least <= min(found) <= min(values) + slack, values
        assert max(values) - slack <= max(found) <= scale.most, values
        assert [value_of(label) for label in found.values()] == list(found), values
        assert not scale.is_whole or all(tick.is_integer() for tick in found), values


def lines(xs, ys, **more):
    return charts.Lines((Series("", xs, ys),), "x", "y", **more)


def bars(*values, **more):
    return charts.Bars(("row",), [charts.BarSegment("", (v,)) for v in values], "x", **more)


@pytest.mark.parametrize(
    ("chart", "across", "up"),
    [
        (
            lines((0.987, 1), (0, 0), percent=True),
            "98.5% 99% 99.5% 100%",
            "0% 20% 40% 60% 80% 100%",
        ),
        (lines((0, 2), (-900, 2400)), "0 1 2", "−1k 0 1k 2k 3k"),
        (bars(1), "0 1", "row"),
        (bars(0.1, 0.2, 0.7000000000000002, scale=SHARE), "0% 20% 40% 60% 80% 100%", "row"),
        (charts.Dots(("row",), (Series("", (0.3,), (0,)),), "x"), None, "row"),
        (charts.Tornado(("row",), (1e6,), (1e6 + 2,), 1e6 + 1, "x"), None, "row"),
    ],
)
def test_each_kind_of_chart_is_drawn_with_those_ticks(chart, across, up):
    (axes,) = plot(chart, print_colours("#1f4e79"), 6, 2).axes
    labels = [label.get_text() for label in axes.get_xticklabels()]
    assert axes.get_xlim() == (value_of(labels[0]), value_of(labels[-1]))
    assert len(set(labels)) == len(labels)
    assert across in (None, " ".join(labels))
    assert " ".join(label.get_text() for label in axes.get_yticklabels()) == up


def test_long_names_of_rows_stay_apart():
    start, end = "invoices from the northern region ", " of the second quarter"
    assert row_labels([f"{start}A", f"{start}B"])[1] == "invoices from th…northern region B"
    assert len(set(row_labels([f"{start}A{end}", f"{start}B{end}", "same", "same"]))) == 4
