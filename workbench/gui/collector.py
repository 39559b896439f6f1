"""Keeping Python's cycle collector, and its lock, from freezing the window."""

from __future__ import annotations

import gc
import sys
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QCoreApplication, QEvent, QObject, QTimer
from shiboken6 import delete

from workbench.base.process.memory import give_back_freed_memory
from workbench.gui.window import MainWindow

if TYPE_CHECKING:
    from workbench.gui.pages.page import Page
    from workbench.gui.workspace import Workspace

_NEVER = 2**31 - 1
_SWITCH_SECONDS = 0.0001
_APART_MS = 10


def keep_pauses_short(window: MainWindow) -> None:
    # A full collection walks the whole project, and no thread runs meanwhile.
    gc.set_threshold(5_000, 5, _NEVER)
    for signal in (window.project_changed, window.busy_changed):
        signal.connect(lambda: _collect_only_while_small(window))
    _collect_only_while_small(window)
    cleaner = _Cleaner(window)
    window.first_loaded.connect(cleaner.skip_what_is_there)
    window.closed.connect(cleaner.free)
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


class _Cleaner(QObject):
    """Frees a closed project and its pages, a step at a time."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._freeing: deque[Iterator[bool]] = deque()
        self._timer = QTimer(self, interval=_APART_MS)
        self._timer.timeout.connect(self._step)

    def skip_what_is_there(self) -> None:
        """A project without pages has no cycle, so no collection need ever walk it."""
        if not self._freeing:
            gc.freeze()

    def free(self, workspace: Workspace) -> None:
        # Qt would delete its thousands of widgets at once.
        QCoreApplication.removePostedEvents(workspace, QEvent.Type.DeferredDelete)
        self._freeing.append(_free(workspace, workspace.give_up_pages()))
        self._timer.start()

    def _step(self) -> None:
        if not next(self._freeing[0], False):
            self._freeing.popleft()
        if not self._freeing:
            self._timer.stop()


def _free(workspace: Workspace, pages: list[Page]) -> Iterator[bool]:
    """The pages have cycles. The project is taken out of them, and not walked with them."""
    context = workspace.context
    holders = [*workspace.findChildren(QAbstractTableModel), context]
    large = [context.assessment.facts.evidence, context.sprint.trials, context.sprint]
    for widget in (*pages, workspace):
        yield True
        delete(widget)
    yield True
    for holder in holders:
        vars(holder).clear()
    del workspace, pages, widget, context, holders, holder
    while large:
        yield True
        large.pop()
    yield True
    gc.collect()
    yield True
    give_back_freed_memory()
