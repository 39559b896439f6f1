"""What was typed and has not reached the project: a wrong value, or a save that failed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.document.tone import Tone
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.widgets.basic import Banner, button

if TYPE_CHECKING:
    from workbench.gui.context import Context

_MOST_LISTED = 5


class Holder(QWidget):
    """A widget that is typed into."""

    @property
    def unsaved(self) -> str:
        """What was typed here and has not reached the project, and why; else empty."""
        return ""


def unsaved_in(parent: QWidget) -> list[Holder]:
    return [holder for holder in parent.findChildren(Holder) if holder.unsaved]


def once_saved(window: QWidget, context: "Context | None", leave: Callable[[], object]) -> None:
    """Do what leaves the project, after asking where that would lose something typed."""
    if context:
        context.flush()
        if holders := unsaved_in(window):
            _ask_before_losing(holders, context.widget_wanted.emit, leave)
            return
    leave()


def _ask_before_losing(
    holders: list[Holder], show: Callable[[QWidget], None], leave: Callable[[], object]
) -> None:
    intro = "Everything else is saved. If you leave now, this is lost:"
    dialog = FormDialog(holders[0], "Something you typed is not saved", intro, "Go back to it")
    for holder in holders[:_MOST_LISTED]:
        dialog.include(Banner("strong").present(Tone.WARN, "", holder.unsaved))

    def discard() -> None:
        dialog.reject()
        leave()

    dialog.cancel.hide()
    dialog.buttons.insertWidget(1, button("Leave without it", discard))
    dialog.accepted.connect(lambda: show(holders[0]))
    dialog.ask(lambda: None)
