"""How many differences there are of each kind, and the money at stake in them."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.base.formatting import joined
from workbench.document.tone import Tone
from workbench.gui.widgets.basic import Card, Stretch, Text, add, column, restyle, row
from workbench.model.evidence.reconciliation import (
    DifferenceKind,
    Reconciliation,
)
from workbench.report import reconciliation_words as words


class KindCounts(QWidget):
    """A card for each kind of difference. A click on one asks for that kind alone."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._cards: dict[DifferenceKind, tuple[Card, Text, Text]] = {}
        line = row(gap=6)
        for kind in DifferenceKind:
            card = Card(clickable=True)
            card.setToolTip(f"{words.MEANINGS[kind]} The amount is the money at stake.")
            card.clicked.connect(partial(self.chosen.emit, kind))
            number, stake = Text(role="heading", wrap=False), Text(role="small", wrap=False)
            label = Text(kind.label, "small", wrap=False)
            card.setLayout(column(label, row(number, None, stake), margin=(9, 4, 9, 4), gap=0))
            card.setMinimumWidth(60)
            stake.setMinimumWidth(1)  # A long sum is cut short, and never the count.
            add(line, Stretch(card, max(len(kind.label), 16)))
            self._cards[kind] = card, number, stake
        self.setLayout(line)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def present(self, results: Sequence[Reconciliation]) -> None:
        totals = Counter(each.kind for result in results for each in result.differences)
        for kind, (card, number, stake) in self._cards.items():
            number.setText(f"{totals[kind]:,}")
            number.set_tone(words.kind_tone(kind) if totals[kind] else Tone.MUTED)
            stake.setText(" + ".join(r.stakes[kind] for r in results if kind in r.stakes))
            card.setAccessibleName(joined(f"{kind.label}: {totals[kind]:,}", stake.text()))
            card.setHidden(kind is DifferenceKind.UNCLEAR and not totals[kind])

    def mark(self, chosen: DifferenceKind | None) -> None:
        for kind, (card, _, _) in self._cards.items():
            restyle(card, "chosen", kind is chosen)
