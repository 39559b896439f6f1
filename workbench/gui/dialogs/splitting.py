"""Splitting a case by a column of its log, with a preview of the cases that result."""

from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.actions import splitting
from workbench.actions.splitting import MOST_PARTS, SplitPreview
from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.base.progress import Progress
from workbench.document.blocks import Cell
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets.basic import Text
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import RowTable
from workbench.report import words
from workbench.rules.rows import Rows

_HEIGHT = 540
_Part = tuple[str, int, Cell]
_Log = tuple[Rows, dict[str, int]]


def split_case(parent: QWidget, context: Context, case_id: str) -> None:
    """Read the case's log in the background, and then ask for the column."""
    context.flush()
    sprint, store = context.sprint, context.session.folder.store

    def read(progress: Progress) -> _Log:
        progress.report("Reading the log")
        log = splitting.case_log(sprint, store, case_id)
        return log, splitting.values_by_column(log)

    def ask(log: _Log) -> None:
        SplitDialog(parent, context, case_id, *log).start()

    run_task(parent, "Reading the columns", read, ask)


class SplitDialog(FormDialog):
    def __init__(
        self, parent: QWidget, context: Context, case_id: str, log: Rows, values: dict[str, int]
    ) -> None:
        # The columns that part the items into a few kinds come first.
        names = sorted(values, key=lambda name: (values[name] == 1, values[name]))
        options = [
            (f"{name} ({count(values[name], 'value')})", name)
            for name in names
            if values[name] <= MOST_PARTS
        ]
        if not options:
            raise Refusal(f"Every column of the log has more than {MOST_PARTS} values.")
        intro = (
            "Each value of the column becomes a case of its own, and items that are imported "
            "later follow. Choose a column that says what kind of item it is, not how it ended."
        )
        super().__init__(parent, f"Split {case_id}", intro, "Split", 900)
        self._context, self._case_id, self._log = context, case_id, log
        self._preview: SplitPreview | None = None
        self.column = self.choice("Column", options)
        columns: list[TableColumn[_Part]] = [
            TableColumn("Case", lambda part: part[0], 3),
            number_column("Trials", lambda part: part[1], 0.9),
            TableColumn("Observed", lambda part: part[2], 7),
        ]
        self.parts = RowTable(context, "Resulting cases", columns, row_height=34)
        self.parts.filter.hide()
        self._cautions = Text(role="error")
        self._frame.insertWidget(1, self.parts, 1)
        self._frame.insertWidget(2, self._cautions)
        self._previewing = DebouncedTask(self)
        self._previewing.succeeded.connect(self._show)
        self._previewing.refused.connect(self._cautions.show_text)
        self.column.currentIndexChanged.connect(self._look)

    def start(self) -> None:
        self.ask(self._split)
        self.resize(self.width(), _HEIGHT)
        self.column.setFocus()
        self._look()

    def _look(self) -> None:
        self.confirm.setEnabled(False)
        self.parts.present([])
        arguments = (self._context.sprint, self._log, self._case_id, self.column.value)
        self._previewing.start(partial(_work_out, partial(splitting.preview_split, *arguments)))

    def _show(self, result: tuple[SplitPreview, list[_Part]]) -> None:
        self._preview, parts = result
        self.parts.present(parts)
        self._cautions.show_text(" ".join(self._preview.cautions))
        self.confirm.setEnabled(True)

    def _split(self) -> Change:
        assert self._preview
        return self._context.change(splitting.split_case, self._preview.split)


def _work_out(make: partial[SplitPreview], _: Progress) -> tuple[SplitPreview, list[_Part]]:
    preview = make()
    parts = preview.parts.items()
    return preview, [(name, len(trials), words.observed_cell(trials)) for name, trials in parts]
