"""The job that draws a chart for the window, which keeps matplotlib out of the window's process."""

from workbench.base.progress import Progress
from workbench.document.charts import Chart
from workbench.report.colours import Colours


def draw_png(
    chart: Chart, colours: Colours, width: float, height: float, dpi: float, progress: Progress
) -> bytes:
    """Draw a chart as a PNG. The width and height are in inches."""
    from workbench.report.charts import draw

    return draw(chart, colours, width, "png", dpi, height)
