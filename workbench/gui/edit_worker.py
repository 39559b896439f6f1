"""The one thread on which the window changes a project, one change after another."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from workbench.base.errors import Refusal, refusing_os_errors

Done = Callable[[Any], object]
Refused = Callable[[Refusal], object]
_SLOW_MS = 400


class Declined(Refusal):
    """The change was a ruling, and was left unmade. That is no error, so nothing complains."""

    def __init__(self) -> None:
        super().__init__("The ruling was not made.")


def _never(_error: BaseException) -> bool:
    return False


class Change:
    """A change that is queued for the worker."""

    def __init__(self, future: Future[Any]) -> None:
        self.future = future
        self.holds: Callable[[BaseException], bool] = _never
        """Takes over an error that is no outcome yet, and says whether it did."""
        self._followers: list[tuple[QObject, Done | None, Refused | None]] = []

    def then(
        self, owner: QObject, done: Done | None = None, refused: Refused | None = None
    ) -> "Change":
        """Call one of the two on the GUI thread, after the refresh, if `owner` still exists."""
        self._followers.append((owner, done, refused))
        return self

    def deliver(self, unheeded: Refused) -> None:
        error = self.future.exception()
        if error is None:
            self.holds = _never  # Or a cycle would keep the action, and all that it imported.
            for owner, done, _ in list(self._followers):
                if done and isValid(owner):
                    done(self.future.result())
        elif self.holds(error):
            return
        elif isinstance(error, Refusal):
            if not self.refuse(error):
                unheeded(error)
        else:
            self.refuse(Refusal("An unexpected error kept this from being saved."))
            raise error

    def refuse(self, refusal: Refusal) -> bool:
        """Tell whoever waits for the change that it was not made. False if nobody does."""
        heeding = [refused for owner, _, refused in self._followers if refused and isValid(owner)]
        for refused in heeding:
            refused(refusal)
        return bool(heeding)


def follow(owner: QObject, act: Callable[[], object], done: Done | None, refused: Refused) -> None:
    """Call `act`, then `done` or `refused`. If it returns a `Change`, that decides which."""
    try:
        result = act()
    except Refusal as refusal:
        refused(refusal)
        return
    if isinstance(result, Change):
        result.then(owner, done, refused)
    elif done:
        done(result)


class EditWorker(QObject):
    """Results come back only once the queue is empty, so no refresh is older than an edit."""

    started = Signal()
    drained = Signal()
    """The queue is empty, and the results are about to be delivered."""
    slow = Signal()
    refused = Signal(object)
    """A refusal that no field, table or form is waiting to show."""
    _finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._executor = ThreadPoolExecutor(1, "workbench edits")
        self._queued: list[Change] = []
        self._patience = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._patience.timeout.connect(self.slow)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self) -> threading.Thread:
        return self._executor.submit(threading.current_thread).result()

    @property
    def is_busy(self) -> bool:
        return bool(self._queued)

    def submit(self, work: Callable[[], object], again: Change | None = None) -> Change:
        """Queue the work. With `again`, those who wait for that change get its result."""
        if not self._queued:
            self._patience.start()
        future = self._executor.submit(refusing_os_errors("save the change")(work))
        change = again or Change(future)
        change.future = future
        self._queued.append(change)
        self.started.emit()
        change.future.add_done_callback(lambda _: self._finished.emit())
        return change

    def wait(self) -> bool:
        """Block until everything queued is done and delivered. False if any of it failed."""
        all_saved = True
        while self._queued:
            futures = [change.future for change in self._queued]
            wait(futures)
            all_saved &= not any(future.exception() for future in futures)
            self._deliver()
        return all_saved

    def close(self) -> None:
        self.wait()
        self._executor.shutdown()

    def _deliver(self) -> None:
        if not self._queued or not self._queued[-1].future.done():
            return
        changes, self._queued = self._queued, []
        self._patience.stop()
        self.drained.emit()
        errors = []
        for change in changes:
            try:
                change.deliver(self.refused.emit)
            except Exception as error:
                errors.append(error)
        # Last, since the crash handler says whether everything typed was saved.
        for unforeseen in errors:
            sys.excepthook(type(unforeseen), unforeseen, unforeseen.__traceback__)
