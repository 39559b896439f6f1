"""Where the window starts: recent projects, the samples, New, Open and Verify a pack."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from workbench import __version__
from workbench.base import clock
from workbench.base.formatting import shorten
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.preferences import Preferences, Recent
from workbench.gui.widgets.basic import (
    Card,
    Text,
    clear,
    column,
    holding,
    icon_label,
    row,
    scrolling,
)
from workbench.samples.catalog import samples

# By their stored names, so that the start page shows before the rules are loaded.
_STANDINGS = {
    "go": (Tone.GOOD, "Go"),
    "go-with-conditions": (Tone.WARN, "Go with conditions"),
    "no-go": (Tone.BAD, "No-go"),
    "incomplete": (Tone.INFO, "Incomplete"),
}


def _card(icon: str, title: str, text: str, act: Callable[[], object]) -> Card:
    card = Card(title, clickable=True)
    card.setAccessibleDescription(text)
    card.clicked.connect(act)
    line = row(icon_label(theme.icon(icon, theme.current().accent), 22), margin=14, gap=12)
    line.addLayout(column(Text(title, "heading"), Text(text, "muted"), None, gap=2), 1)
    card.setLayout(line)
    return card


class StartPage(QWidget):
    new_wanted = Signal()
    open_wanted = Signal()
    verify_wanted = Signal()
    path_chosen = Signal(object)
    sample_chosen = Signal(str)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        title = row(icon_label(QApplication.windowIcon(), 54), gap=16)
        lead = "Decide, on evidence, whether one automated workflow may go into production."
        title.addLayout(
            column(Text("Qualification Workbench", "display"), Text(lead, "muted"), gap=0), 1
        )
        actions = row(gap=12)
        for card in (
            _card(
                "folder-plus", "New project", "Start a qualification sprint.", self.new_wanted.emit
            ),
            _card(
                "folder-open",
                "Open a project",
                "Carry on where you left off.",
                self.open_wanted.emit,
            ),
            _card(
                "shield-check",
                "Verify a pack",
                "Check a signed pack, offline.",
                self.verify_wanted.emit,
            ),
        ):
            actions.addWidget(card, 1)

        self._recent = column(gap=8)
        offered = column(gap=8)
        for sample in samples():
            offered.addWidget(
                _card(
                    "flask-conical",
                    sample.title,
                    sample.summary,
                    partial(self.sample_chosen.emit, sample.name),
                )
            )
        lists = QGridLayout()
        lists.setHorizontalSpacing(28)
        lists.setVerticalSpacing(8)
        for across, (name, cards) in enumerate(
            (("Recent projects", self._recent), ("Synthetic samples", offered))
        ):
            lists.addWidget(Text(name, "heading"), 0, across)
            lists.addLayout(column(cards, None), 1, across)
            lists.setColumnStretch(across, 1)
        version = Text(
            f"Version {__version__}. Nothing leaves this machine unless you export it.", "small"
        )
        body = holding(column(title, actions, lists, version, margin=24, gap=26))
        body.setMaximumWidth(1040)
        centred = row(None, None)
        centred.insertWidget(1, body, 100)
        centred.setContentsMargins(10, 22, 0, 0)
        self.setLayout(column(scrolling(centred)))
        self.load()

    def load(self) -> None:
        clear(self._recent)
        recent = self._preferences.recent()
        for entry in recent:
            self._recent.addWidget(self._recent_card(entry))
        if not recent:
            self._recent.addWidget(
                Text(
                    "Projects that you open are listed here. To look around, open a sample.",
                    "muted",
                )
            )

    def _recent_card(self, entry: Recent) -> Card:
        tone, standing = _STANDINGS.get(entry.recommendation, (Tone.MUTED, ""))
        if entry.draft:
            standing += ", draft"
        if entry.expires and entry.expires < clock.today().isoformat():
            tone, standing = Tone.BAD, "Expired"
        card = Card(f"{entry.name}: {standing}", clickable=True)
        card.clicked.connect(lambda: self.path_chosen.emit(Path(entry.path)))
        word = Text(standing, "small", wrap=False)
        word.set_tone(tone)
        place = entry.path if len(entry.path) <= 52 else "…" + entry.path[-51:]
        line = row(icon_label(theme.tone_icon(tone)), word, margin=10, gap=10)
        line.insertLayout(
            1, column(Text(shorten(entry.name, 70), "strong"), Text(place, "small"), gap=0), 1
        )
        card.setLayout(line)
        return card
