"""A user of the real window whose every action is timed. `window_tour.py` says what they do."""

import sys
import time
from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from support.window import User

from workbench.gui.menus import Menus

BEAT_MS = 5


def pause(ms):
    loop = QEventLoop()
    QTimer.singleShot(ms, loop.quit)
    loop.exec()


class Waiter:
    """In place of qtbot, whose waiting sleeps and so would look like a freeze."""

    def waitUntil(self, condition, timeout):
        limit = time.monotonic() + timeout / 1000
        while not condition():
            if time.monotonic() > limit:
                raise TimeoutError("The window did not get there.")
            pause(20)


class TimedUser(User):
    """A freeze is the time between two beats of a timer on the GUI thread."""

    def __init__(self, window):
        self.qtbot, self.window = Waiter(), window
        self.menus = window.findChild(Menus)
        self.activity = "starting"
        self.freezes, self.edits = {}, {}
        self._last_beat = time.perf_counter()
        self._heart = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self.beat)
        self._heart.start()

    def beat(self):
        now = time.perf_counter()
        _keep_worst(self.freezes, self.activity, now - self._last_beat)
        self._last_beat = now

    def find(self, name, *kinds):
        """Searching the widgets is the benchmark's work, not the window's."""
        self.beat()
        found = super().find(name, *kinds)
        self._last_beat = time.perf_counter()
        return found

    @contextmanager
    def doing(self, activity):
        self.beat()
        self.activity = activity
        print(activity, file=sys.stderr)
        yield
        pause(100)  # What it set off, such as painting, belongs to it.

    def edit(self, name, act):
        """From the key or click that makes the edit until the result has been painted."""
        with self.doing(f"edit: {name}"):
            before, began = self.assessment, time.perf_counter()
            act()
            worker, saved = self.window.context.worker, QEventLoop()
            worker.drained.connect(saved.quit)
            if worker.is_busy:
                saved.exec()
            QApplication.processEvents()  # Layouts.
            QApplication.processEvents()  # Painting.
            _keep_worst(self.edits, name, time.perf_counter() - began)
            assert self.assessment is not before, f"{name} changed nothing: {self.text()}"
        self.settle()


def _keep_worst(figures, name, seconds):
    figures[name] = max(figures.get(name, 0), round(seconds * 1000))
