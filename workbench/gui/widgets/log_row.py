"""A trial's row as the customer's log has it, with the columns that were not read."""

import json
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.actions.log_columns import log_rows
from workbench.base.formatting import shorten
from workbench.document.blocks import Fields
from workbench.gui.context import Context, ProjectContext
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Text, column, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.jobs.runner import run_job

_LONGEST_CELL = 300
_MOST_COLUMNS = 80
_MANY_RUNS = 10_000
"""A longer log is read by a child, as it would hold up the window and swell it."""


class LogRow(QWidget):
    """It reads the stored logs once, and stays hidden where there are none, as in a pack."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._run_id = context, ""
        self._log: dict[str, str] | None = None
        self._cells = BlockView(context)
        self.setLayout(column(Text("Its row in the log", "strong"), scrolling(self._cells), gap=6))
        self.hide()
        self.reading = DebouncedTask(self)
        self.reading.succeeded.connect(self._take)

    def present(self, run_id: str) -> None:
        """Show this run's row, or nothing for an empty id."""
        self._run_id, context = run_id, self._context
        is_unread = self._log is None and not self.reading.is_busy
        if run_id and is_unread and isinstance(context, ProjectContext):
            evidence = context.assessment.facts.evidence
            job = partial(log_rows, evidence.tables, context.session.folder.store)
            self.reading.start(partial(run_job, job) if len(evidence.runs) > _MANY_RUNS else job)
        self._show()

    def forget(self) -> None:
        """Stop reading and drop the log, which a closed dialog would hold until a collection."""
        self.reading.stop()
        self._log = None

    def _take(self, log: dict[str, str]) -> None:
        self._log = log
        self._show()

    def _show(self) -> None:
        log = self._log
        if log is None or self._run_id not in log:
            self.hide()
            return
        cells = json.loads(log[self._run_id])
        rows = [(shorten(name, 40), shorten(text, _LONGEST_CELL)) for name, text in cells.items()]
        self._cells.present([Fields(rows[:_MOST_COLUMNS])])
        self.show()
