"""Leaving a project, after asking where that would lose something typed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from workbench.document.tone import Tone
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.widgets.basic import Holder, unsaved_in

if TYPE_CHECKING:
    from workbench.gui.context import Context

_MOST_LISTED = 5


def once_saved(window: QWidget, context: "Context | None", leave: Callable[[], object]) -> None:
    """Wait for queued changes, then `leave`. If one is refused, stay, so that it can be read."""
    all_saved = context is None or context.flush()
    if context and (holders := unsaved_in(window)):
        _ask_before_losing(holders, context.widget_wanted.emit, leave)
    elif all_saved:
        leave()


def _ask_before_losing(
    holders: list[Holder], show: Callable[[QWidget], None], leave: Callable[[], object]
) -> None:
    intro = "Everything else is saved. If you leave now, this is lost:"
    dialog = FormDialog(holders[0], "Something you typed is not saved", intro, "Go back to it")
    for holder in holders[:_MOST_LISTED]:
        dialog.notice(Tone.WARN, "", holder.unsaved)
    dialog.add_alternative("Leave without it", leave, place=1)
    dialog.accepted.connect(lambda: show(holders[0]))
    dialog.inform()
