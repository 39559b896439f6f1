"""A user of the real window whose every action is timed. `window_tour.py` says what they do."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication
from support.window import User

from workbench.gui.menus import Menus

BEAT_MS = 5


def pause(ms):
    # The window's own loop would do this by itself, but a nested one does not.
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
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


def clocks():
    """The time of day, and the CPU time of all of the window's threads."""
    return time.perf_counter(), time.process_time()


class Worst:
    """The longest time that each activity took, in milliseconds."""

    def __init__(self):
        self.by_activity = {}

    def note(self, activity, began):
        clock, cpu = (round((now - then) * 1000) for now, then in zip(clocks(), began, strict=True))
        worst = self.by_activity.setdefault(activity, {"clock": 0, "cpu": 0})
        worst.update(clock=max(worst["clock"], clock), cpu=max(worst["cpu"], min(cpu, clock)))


class TimedUser(User):
    """A freeze is the time between two beats of a timer on the GUI thread."""

    def __init__(self, window):
        self.qtbot, self.window = Waiter(), window
        self.menus = window.findChild(Menus)
        self.activity = "starting"
        self.freezes, self.edits, self.judging_edits = Worst(), Worst(), Worst()
        self._last_beat = clocks()
        self._heart = QTimer(interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self.beat)
        self._heart.start()

    def beat(self):
        self.freezes.note(self.activity, self._last_beat)
        self._last_beat = clocks()

    def find(self, name, *kinds):
        """Searching the widgets is the benchmark's work, not the window's."""
        self.beat()
        found = super().find(name, *kinds)
        self._last_beat = clocks()
        return found

    @contextmanager
    def doing(self, activity):
        self.beat()
        self.activity = activity
        print(activity, flush=True)
        yield
        pause(100)  # What it set off, such as painting, belongs to it.

    def edit(self, name, act, *, judges=False):
        """From the key or click that makes the edit until the result has been painted.

        One that `judges` runs again may take longer, as long as the window does not freeze.
        """
        with self.doing(f"edit: {name}"):
            before, began = self.assessment, clocks()
            self._until_painted(act)
            if self.assessment is before and self.dialog:  # It is a ruling, and asks first.
                began = clocks()
                self._until_painted(self.dialog.confirm.click)
            (self.judging_edits if judges else self.edits).note(name, began)
            assert self.assessment is not before, f"{name} changed nothing: {self.text()}"
        self.settle()

    def _until_painted(self, act):
        act()
        worker, saved = self.window.context.worker, QEventLoop()
        worker.drained.connect(saved.quit)
        if worker.is_busy:
            saved.exec()
        QApplication.processEvents()  # Layouts.
        QApplication.processEvents()  # Painting.
