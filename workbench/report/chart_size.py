"""How tall a chart is, known without loading matplotlib."""

from workbench.document.charts import Boundary, Chart, Lines


def height_in_inches(chart: Chart) -> float:
    if isinstance(chart, Lines | Boundary):
        return 2.6
    return 0.95 + 0.22 * max(2, len(chart.rows))
