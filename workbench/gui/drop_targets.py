"""Finding the run, step or finding that lies under a drop."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from workbench.gui.findings_panel import FindingCard
from workbench.gui.pages.page import Page


def target_at(window: QWidget, page: Page, spot: QPoint) -> str:
    """Give a reference such as step:ID, or nothing. `spot` is in the window's coordinates."""
    under = window.childAt(spot)
    for kind in ("run", "step"):
        table = page.tables.get(kind)
        if table and under and table.view.isAncestorOf(under):
            index = table.view.indexAt(table.view.viewport().mapFrom(window, spot))
            return f"{kind}:{table.model.shown_ids[index.row()]}" if index.isValid() else ""
    while under and not isinstance(under, FindingCard):
        under = under.parentWidget()
    return f"finding:{under.finding.code}" if isinstance(under, FindingCard) else ""
