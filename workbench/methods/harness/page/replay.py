"""Stepping through logged decisions, and comparing two sets of results."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from workbench.document.blocks import Block, Paragraph
from workbench.gui.context import Context
from workbench.gui.widgets.basic import Text, button, column, named, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.inputs import Choice
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.methods.common.result_sets import ResultSet
from workbench.methods.harness.annex.replay import (
    decision_blocks,
    drift_blocks,
    outcome_cell,
    replay_cell,
)
from workbench.methods.harness.decisions import Decision

_Sets = Sequence[ResultSet[Decision]]


class _SetChoice(Choice):
    """Keeps its choice through edits, and goes back to its default when a set is added."""

    def __init__(self, name: str, default: int, chosen: Callable[[], None]) -> None:
        super().__init__()
        named(self, name).setMinimumWidth(150)
        self._default = default
        self._names: list[str] = []
        self.activated.connect(lambda: chosen())

    def offer(self, sets: _Sets) -> None:
        names = [each.name for each in sets]
        place = self.currentIndex() if names == self._names else len(sets) + self._default
        self._names = names
        self.set_options((each.label, each) for each in sets)
        self.setCurrentIndex(max(place, 0))


class Replay(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.table = RowTable[Decision](
            context,
            "Decisions",
            [
                TableColumn("Vector", lambda each: each.id),
                TableColumn("Scored again", outcome_cell, 2),
                TableColumn("Log", replay_cell, 1.2),
            ],
            lambda each: each.id,
            empty="There are no results to replay yet.",
            row_height=30,
        )
        self._set = _SetChoice("Set of results", -1, self._list)
        self.table.bar.insertWidget(0, self._set)
        self._back = button("Previous decision", lambda: self._step(-1))
        self._next = button("Next decision", lambda: self._step(1))
        self._place, self._detail = Text(role="muted", wrap=False), BlockView(context)
        self.table.selection_changed.connect(self._show)
        steps = row(self._place, None, self._back, self._next)
        layout = row(gap=14)
        layout.addWidget(self.table, 2)
        layout.addLayout(column(steps, scrolling(self._detail)), 3)
        self.setLayout(layout)

    def present(self, sets: _Sets) -> None:
        self._set.offer(sets)
        self._set.setHidden(len(sets) < 2)
        self._list()

    def show_scored(self) -> None:
        self._set.setCurrentIndex(self._set.count() - 1)
        self._list()

    def _list(self) -> None:
        self.table.present(self._set.value.results if self._set.value else ())
        if self.table.model.shown and not self.table.selected():
            self.table.view.selectRow(0)

    def _step(self, by: int) -> None:
        self.table.view.selectRow(self.table.view.currentIndex().row() + by)

    def _show(self) -> None:
        shown, place = self.table.model.shown, self.table.view.currentIndex().row()
        is_chosen = 0 <= place < len(shown)
        self._back.setEnabled(place > 0)
        self._next.setEnabled(place < len(shown) - 1)
        self._place.setText(f"{place + 1:,} of {len(shown):,}" if is_chosen else "")
        self._detail.present(list(decision_blocks(shown[place])) if is_chosen else [])


class DriftView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._before = _SetChoice("Earlier set", -2, self._draw)
        self._after = _SetChoice("Later set", -1, self._draw)
        self._blocks = BlockView(context)
        self._choices = QWidget()
        self._choices.setLayout(
            row(Text("From", wrap=False), self._before, Text("to", wrap=False), self._after, None)
        )
        self.setLayout(column(self._choices, scrolling(self._blocks)))

    def present(self, sets: _Sets) -> None:
        self._before.offer(sets)
        self._after.offer(sets)
        self._choices.setHidden(len(sets) < 2)
        self._draw()

    def _draw(self) -> None:
        before, after = self._before.value, self._after.value
        blocks: list[Block] = [
            Paragraph(
                "Drift needs two sets of results on the same vectors. Collect again, or import a "
                "table with another name in its result_set column."
            )
        ]
        self._blocks.present(blocks if before is after else list(drift_blocks(before, after)))
