"""Keeping the interpreter from holding up the GUI thread."""

import sys

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from workbench.base.memory import collect_everything, keep_collections_short
from workbench.gui.tasks import is_any_running

# While a worker computes, each call from Qt into Python waits this long for the interpreter.
# Painting a table makes hundreds of them, so Python's own 5 ms would add up to seconds.
_SWITCH_INTERVAL_S = 0.0001
_UNWATCHED_MS = 30_000
_MANY_RUNS = 1_000
_PAGES_GONE_MS = 50


def keep_pace(app: QGuiApplication) -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    keep_collections_short()
    tidying = QTimer(app, singleShot=True, interval=_UNWATCHED_MS)

    def tidy() -> None:
        """A whole collection is a long pause, so it is left until the user is elsewhere."""
        if app.applicationState() is Qt.ApplicationState.ApplicationActive:
            return
        if is_any_running():
            tidying.start()
        else:
            collect_everything()

    tidying.timeout.connect(tidy)
    app.applicationStateChanged.connect(lambda: tidying.start())


def reclaim_memory_of(runs: int, window: QObject) -> None:
    """Closed pages hold on to their project. A large one is worth the pause that frees it."""
    if runs > _MANY_RUNS:
        QTimer.singleShot(_PAGES_GONE_MS, window, collect_everything)
