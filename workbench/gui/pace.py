"""Keeping the interpreter from holding up the GUI thread."""

import sys

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from workbench.base.memory import collect_everything, keep_collections_short, share_one_heap
from workbench.gui.tasks import is_any_running

# While a worker computes, each call from Qt into Python waits this long for the interpreter.
# Painting a table makes hundreds of them, so Python's own 5 ms would add up to seconds.
_SWITCH_INTERVAL_S = 0.0001
_UNWATCHED_MS = 30_000


def keep_pace(app: QGuiApplication) -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    keep_collections_short()
    share_one_heap()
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


def free_with(leaving: QObject) -> None:
    """Once Qt has deleted it, free all that it and its parts refer to, such as their project.

    They refer to each other too, and so would wait for a whole collection.
    """
    parts = [leaving, *leaving.findChildren(QObject)]

    def free() -> None:
        while parts:
            vars(parts.pop()).clear()

    leaving.destroyed.connect(lambda: QTimer.singleShot(0, free))
