"""Saying what a ruling will cost, and asking whether to make it."""

from PySide6.QtWidgets import QApplication, QWidget

from workbench.decision.ruling_cost import RulingCost
from workbench.document.tone import Tone
from workbench.gui.context import HeldRuling
from workbench.gui.dialogs.form import FormDialog


def show_cost(dialog: FormDialog, cost: RulingCost) -> None:
    dialog.notice(Tone.WARN, cost.headline, "\n\n".join(cost.describe()))


def ask_about_ruling(window: QWidget, held: HeldRuling) -> None:
    """Open above the form that made the ruling, if one did, so that its text is kept."""
    parent = QApplication.activeModalWidget() or window
    intro = "Nothing is saved yet. The customer has to accept each condition."
    dialog = FormDialog(parent, "Make this ruling?", intro, "Make the ruling", 600)
    show_cost(dialog, held.cost)
    dialog.cancel.setText("Leave it")
    dialog.accepted.connect(held.make)
    dialog.rejected.connect(held.leave)
    dialog.ask(lambda: None)
    dialog.cancel.setFocus()  # A key that was meant for the page must not make a ruling.
