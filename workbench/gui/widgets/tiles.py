"""A row of headline figures. A click on one goes to the trials or steps behind it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from workbench.document.blocks import Tile
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Card, Text, column, discard, icon_label, row
from workbench.gui.widgets.help import HelpButton, glossary
from workbench.rules.finding import refs


class TileRow(QWidget):
    def __init__(self, context: Context, across: int = 4) -> None:
        super().__init__()
        self._context = context
        self._across = across
        self.tiles: Sequence[Tile] = ()
        self._looks: list[Tile] = []
        self._cards: dict[int, Card] = {}
        self._making = DebouncedTask(self)
        self._making.succeeded.connect(self.present)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def work_out(self, tiles: Callable[[], Sequence[Tile]]) -> None:
        """Present tiles that go through all the trials. They may be made on another thread."""
        self._making.work_out(tiles, at_once=self._context.is_small)

    def present(self, tiles: Sequence[Tile]) -> "TileRow":
        """A card that looks as it did is kept."""
        looks = [replace(tile, refs=tile.refs[:1], runs=tile.runs[:1]) for tile in tiles]
        for place, (was, now) in enumerate(zip_longest(self._looks, looks)):
            down, across = divmod(place, self._across)
            if was and was != now:
                discard(self._cards.pop(place))
            if now and was != now:
                self._cards[place] = self._card(now, place)
                self._grid.addWidget(self._cards[place], down, across)
                self._grid.setColumnStretch(across, 1)
        self.tiles, self._looks = tiles, looks
        return self

    def _go_behind(self, tile: Tile) -> None:
        self._context.go_to.emit(None, tile.refs + refs("run", tile.runs))

    def _card(self, tile: Tile, place: int) -> Card:
        leads_on = bool(tile.refs or tile.runs)
        card = Card(f"{tile.label}: {tile.value}, {tile.detail}", clickable=leads_on)
        card.clicked.connect(lambda: self._go_behind(self.tiles[place]))
        top = row(Text(tile.label, "small", wrap=False), gap=2)
        if tile.term in glossary():
            top.addWidget(HelpButton(tile.term))
        top.addStretch()
        top.addStrut(20)
        value = Text(tile.value, "figure", wrap=False)
        value.set_tone(tile.tone)
        middle = row(value, None)
        if tile.tone not in (Tone.PLAIN, Tone.MUTED):
            symbol = icon_label(theme.tone_icon(tile.tone), 16)
            symbol.setContentsMargins(0, 6, 0, 0)
            middle.insertWidget(0, symbol)
            middle.setSpacing(6)
        detail = Text(tile.detail or " ", "small")
        card.setLayout(column(top, middle, detail, None, margin=(12, 7, 8, 9), gap=0))
        card.setMinimumWidth(120)
        return card
