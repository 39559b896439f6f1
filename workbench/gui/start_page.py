"""Where the window starts: recent projects, the samples, New, Open and Verify a pack."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from workbench import __version__
from workbench.base import clock
from workbench.base.formatting import shorten
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.preferences import Recent
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Card, Stretch, Text, column, icon_label, row
from workbench.samples.catalog import samples

_NONE_RECENT = "Projects that you open are listed here. To look around, open a sample."
_ORDER = (
    "Plan › Identification › Workflow and risk › Coverage › Representative cases › "
    "Fault campaign › Reconciliation › Deployment › Economics › Scrub review › Decision › Report\n"
    "Agree and freeze the plan before any trial. Then drop the customer's files on the window. "
    "The Help menu has files to practise on."
)
# By their stored names, so that the start page shows before the rules are loaded.
_STATUSES = {
    "go": (Tone.GOOD, "Go"),
    "go-with-conditions": (Tone.WARN, "Go with conditions"),
    "no-go": (Tone.BAD, "No-go"),
    "incomplete": (Tone.INFO, "Incomplete"),
}


def _card(icon: str, title: str, text: str, act: Callable[[], object]) -> Card:
    card = Card(title, clickable=True)
    card.setAccessibleDescription(text)
    card.clicked.connect(act)
    symbol = icon_label(theme.icon(icon, theme.current().accent), 22)
    words = column(Text(title, "heading"), Text(text, "muted"), None, gap=2)
    card.setLayout(row(symbol, Stretch(words), margin=14, gap=12))
    return card


def _recent_card(entry: Recent, open_path: Callable[[Path], object]) -> Card:
    tone, status = _STATUSES.get(entry.recommendation, (Tone.MUTED, ""))
    if entry.draft:
        status += ", draft"
    if entry.expires and entry.expires < clock.today().isoformat():
        tone, status = Tone.BAD, "Expired"
    card = Card(f"{entry.name}: {status}", clickable=True)
    card.clicked.connect(lambda: open_path(Path(entry.path)))
    word = Text(status, "small", wrap=False)
    word.set_tone(tone)
    place = entry.path if len(entry.path) <= 52 else "…" + entry.path[-51:]
    names = column(Text(shorten(entry.name, 70), "strong"), Text(place, "small"), gap=0)
    card.setLayout(row(icon_label(theme.tone_icon(tone)), Stretch(names), word, margin=10, gap=10))
    return card


def start_page(
    recent: list[Recent],
    *,
    new: Callable[[], object],
    browse: Callable[[], object],
    verify: Callable[[], object],
    open_path: Callable[[Path], object],
    open_sample: Callable[[str], object],
) -> QWidget:
    lead = "Decide, on evidence, whether one automated workflow may go into production."
    names = column(Text("Qualification Workbench", "display"), Text(lead, "muted"), gap=0)
    title = row(icon_label(QApplication.windowIcon(), 54), Stretch(names), gap=16)
    actions = row(
        Stretch(_card("folder-plus", "New project", "Start a sprint with its plan.", new)),
        Stretch(_card("folder-open", "Open a project", "Carry on where you left off.", browse)),
        Stretch(_card("shield-check", "Verify a pack", "Check a signed pack, offline.", verify)),
        gap=12,
    )
    order = column(Text("A sprint, in order", "heading"), Text(_ORDER, "muted"), gap=4)
    opened = column(*(_recent_card(entry, open_path) for entry in recent))
    if not recent:
        opened.addWidget(Text(_NONE_RECENT, "muted"))
    offered = column()
    for sample in samples():
        copy = partial(open_sample, sample.name)
        offered.addWidget(_card("flask-conical", sample.title, sample.summary, copy))
    lists = QGridLayout()
    lists.setHorizontalSpacing(28)
    lists.setVerticalSpacing(8)
    groups = {"Recent projects": opened, "Synthetic samples": offered}
    for across, (name, cards) in enumerate(groups.items()):
        lists.addWidget(Text(name, "heading"), 0, across)
        lists.addLayout(column(cards, None), 1, across)
        lists.setColumnStretch(across, 1)
    version = f"Version {__version__}. Nothing leaves this machine unless you export it."
    parts = (title, actions, order, lists, Text(version, "small"))
    body = basic.holding(column(*parts, margin=20, gap=18))
    body.setMaximumWidth(1040)
    return basic.scrolling(row(None, Stretch(body, 100), None, margin=(10, 22, 0, 0)))
