"""Drawing the window's charts in a child process, which keeps matplotlib out of the window's."""

import atexit
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

from workbench.document.charts import Chart
from workbench.jobs.children import DRAW_CHARTS, start_child
from workbench.report.colours import Colours


@dataclass(frozen=True)
class Order:
    chart: Chart
    colours: Colours
    width: float
    height: float
    """Both in inches."""
    dpi: float

    def draw(self) -> bytes:
        from workbench.report.charts import draw

        return draw(self.chart, self.colours, self.width, "png", self.dpi, self.height)


class ChartChild:
    """Started on first use, and kept. For one thread at a time."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        atexit.register(self.close)

    def draw(self, order: Order) -> bytes:
        try:
            child = self._child = self._child or start_child(DRAW_CHARTS)
            assert child.stdin and child.stdout
            child.stdin.write(pickle.dumps(order))
            child.stdin.flush()
            png: bytes = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            return order.draw()  # If the fault is in the drawing, this says where.
        return png

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(OSError), child:
                child.kill()


def child_main() -> int:
    """Answer each order with its PNG, until the parent closes the pipe."""
    answer, sys.stdout = sys.stdout.buffer, sys.stderr  # Libraries print to standard output.
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer).draw(), answer)
            answer.flush()
    return 0
