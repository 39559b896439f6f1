"""What a reconciliation needs, and which of it is there. It shows until there is a result."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.base.formatting import count
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.pages.reconciliation.draft import Draft
from workbench.gui.pages.reconciliation.rules_tab import browse
from workbench.gui.widgets.basic import Card, Stretch, Text, button, clear, column, icon_label, row
from workbench.model.evidence.batch import FileRole

_LOG = (
    "One row for each item, with its reference. In UiPath Orchestrator, open the queue's "
    "transactions and export them."
)
_EXPECTED = (
    "The work list that the robot was given: each item's reference, and the values that it should "
    "have written. You can do without it if the log holds those values."
)
_RECORDS = (
    "An export from the application that the robot writes to, such as the ledger's line items. Ask "
    "for it after the trials, as Excel or CSV, for all users, with the reference, the values and "
    "who wrote each record."
)


class Guide(QWidget):
    def __init__(self, context: Context, draft: Draft) -> None:
        super().__init__()
        self._context, self._draft = context, draft
        self._cards = column(gap=10)
        self._shown: tuple[str, ...] = ()
        self.setLayout(self._cards)

    def present(self) -> None:
        context, draft = self._context, self._draft
        trials = len(context.sprint.trials)
        there = (
            count(trials, "trial") if trials else "",
            *(source.name if source else "" for source in (draft.expected, draft.records)),
        )
        if there == self._shown:
            return
        self._shown = there
        choose = partial(browse, self, context, draft)
        needs: tuple[tuple[str, str, str, Callable[[], object]], ...] = (
            ("The robot's log", _LOG, "Import the log…", context.import_wanted.emit),
            (
                "The expected records",
                _EXPECTED,
                "Choose the work list…",
                partial(choose, FileRole.EXPECTED),
            ),
            (
                "The system of record",
                _RECORDS,
                "Choose the export…",
                partial(choose, FileRole.RECORDS),
            ),
        )
        clear(self._cards)
        for (title, about, label, act), given in zip(needs, there, strict=True):
            heading = Text(f"{title}: {given}" if given else title, "strong")
            mark = icon_label(theme.tone_icon(Tone.GOOD if given else Tone.MUTED), 20)
            line = row(
                mark, Stretch(column(heading, Text(about, "muted"), gap=3)), margin=14, gap=12
            )
            if not context.read_only:
                pick = button(label, act)
                pick.setMinimumWidth(170)
                line.addWidget(pick)
            card = Card(heading.text())
            card.setLayout(line)
            self._cards.addWidget(card)
