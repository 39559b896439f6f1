"""A trial's row as the customer's log has it, with the columns that were not read."""

from PySide6.QtWidgets import QWidget

from workbench.actions.log_columns import log_columns
from workbench.base.formatting import shorten
from workbench.document.blocks import Fields
from workbench.gui.context import Context, ProjectContext
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Text, column, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.model.evidence.table import RUN_ID_COLUMN
from workbench.readers.tables.grid import cell_text
from workbench.rules.rows import Rows

_LONGEST_CELL = 300
_MOST_COLUMNS = 80


class LogRow(QWidget):
    """It reads the stored logs once, and stays hidden where there are none, as in a pack."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._run_id = context, ""
        self._log: Rows | None = None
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
            tables, store = context.assessment.facts.evidence.tables, context.session.folder.store
            self.reading.start(lambda _progress: log_columns(tables, store))
        self._show()

    def _take(self, log: Rows) -> None:
        self._log = log
        self._show()

    def _show(self) -> None:
        log = self._log
        if log is None or self._run_id not in log[RUN_ID_COLUMN]:
            self.hide()
            return
        place = log[RUN_ID_COLUMN].index(self._run_id)
        rows = [
            (shorten(name, 40), shorten(cell_text(cells[place]), _LONGEST_CELL))
            for name, cells in log.columns.items()
            if name != RUN_ID_COLUMN and cells[place] is not None
        ]
        self._cells.present([Fields(rows[:_MOST_COLUMNS])])
        self.show()
