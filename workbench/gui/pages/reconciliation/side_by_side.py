"""Values side by side in a dialog. They wrap, so that none is cut short."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from workbench.document.tone import Tone
from workbench.gui.widgets.basic import Card, Text
from workbench.report.words import NONE


def side_by_side(title: str, rows: Sequence[tuple[str, str, str, bool]]) -> Card:
    """Each row has its name, what was expected, what was found, and whether that is wrong."""
    grid = QGridLayout()
    grid.setContentsMargins(12, 10, 12, 10)
    grid.setHorizontalSpacing(16)
    for across, heading in enumerate((title, "Expected", "In the system of record")):
        grid.addWidget(Text(heading, "strong"), 0, across)
        grid.setColumnStretch(across, 3 if across else 2)
    for down, (name, expected, found, is_wrong) in enumerate(rows, 1):
        texts = Text(name, "muted"), Text(expected or NONE), Text(found or NONE)
        texts[-1].set_tone(Tone.BAD if is_wrong else Tone.PLAIN)
        for across, text in enumerate(texts):
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(text.selectable(), down, across)
    card = Card()
    card.setLayout(grid)
    return card
