"""Putting work off until the window has had its turn."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def in_next_turn(owner: QObject, act: Callable[[], object]) -> None:
    """Act once the window has handled its events. `QTimer.singleShot(0)` would go before them."""
    timer = QTimer(owner, singleShot=True)
    timer.timeout.connect(timer.deleteLater)
    timer.timeout.connect(act)
    timer.start(0)
