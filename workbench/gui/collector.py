"""Keeping Python's cycle collector, and its lock, from freezing the window."""

from __future__ import annotations

import gc
import sys
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QTimer

from workbench.gui.window import MainWindow

if TYPE_CHECKING:
    from workbench.gui.workspace import Workspace

_NEVER = 2**31 - 1
_SWITCH_SECONDS = 0.0001
_APART_MS = 20


def keep_pauses_short(window: MainWindow) -> None:
    # A full collection walks the whole project, and no thread runs meanwhile.
    gc.set_threshold(5_000, 5, _NEVER)
    for signal in (window.project_changed, window.busy_changed):
        signal.connect(lambda: _collect_only_while_small(window))
    _collect_only_while_small(window)
    # The pages have cycles, so one is needed once they are gone. It skips what was there before
    # them, which has no cycle and goes with its last reference.
    window.first_loaded.connect(gc.freeze)
    window.closed.connect(_free_once_gone)
    # Painting takes the lock hundreds of times, and waits this long for a busy thread each time.
    sys.setswitchinterval(_SWITCH_SECONDS)


def _collect_only_while_small(window: MainWindow) -> None:
    """Even a young collection walks each new list of all the trials, and an edit makes dozens.

    A project that is being opened or changed may be about to be large.
    """
    context = window.context
    if context and context.is_small and not context.worker.is_busy:
        gc.enable()
    else:
        gc.disable()


def _free_once_gone(workspace: Workspace) -> None:
    """Take the project out of the pages' cycles first, so that the collection need not walk it."""
    holders = [*workspace.findChildren(QAbstractTableModel), workspace.context]

    def let_go() -> None:
        while holders:
            vars(holders.pop()).clear()
        QTimer.singleShot(_APART_MS, lambda: gc.collect())

    workspace.destroyed.connect(lambda: QTimer.singleShot(_APART_MS, let_go))
