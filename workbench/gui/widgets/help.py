"""Short help for a term, in place."""

import html
import tomllib
from functools import cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLayout, QToolButton, QToolTip

from workbench.base.paths import shipped
from workbench.gui import theme
from workbench.gui.widgets.basic import Text, row


@cache
def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads(shipped("resources", "glossary.toml").read_text(encoding="utf-8"))


class HelpButton(QToolButton):
    def __init__(self, term: str) -> None:
        super().__init__()
        entry = glossary()[term]
        self.setIcon(theme.icon("circle-help"))
        self.setIconSize(QSize(14, 14))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(f"Help: {entry['term']}")
        self.setAccessibleDescription(entry["text"])
        self.setToolTip(f"<b>{html.escape(entry['term'])}</b><br>{html.escape(entry['text'])}")
        self.clicked.connect(self._explain)

    def _explain(self) -> None:
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), self.toolTip(), self)


def heading(title: str, term: str = "") -> QLayout:
    help_button = [HelpButton(term)] if term else []
    return row(Text(title, "heading", wrap=False), *help_button, None, margin=(0, 6, 0, 0), gap=4)
