"""Work that must stay on the GUI thread, done a little at a time so that the window answers."""

import time
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")
Pausing = Generator[None, None, T]
"""Work that yields wherever it may pause, and returns its result."""

_SLICE_S = 0.012
_BATCH = 100


def each(act: Callable[[Any], T], items: Iterable[Any]) -> Pausing[list[T]]:
    """Like `map`. A short list never pauses."""
    results: list[T] = []
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        if results:
            yield
        results += map(act, batch)
    return results


class Slices(QObject):
    """Newer work replaces older. What takes no longer than one slice is done at once."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: tuple[Pausing[Any], Callable[[Any], object]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, work: Pausing[T], done: Callable[[T], object]) -> None:
        self._job = (work, done)
        self._advance()

    def start_soon(self, work: Pausing[T], done: Callable[[T], object]) -> None:
        """For a caller that has kept the window waiting already."""
        self._job = (work, done)
        self._timer.start()

    def finish(self) -> None:
        while self._job:
            self._advance()

    def _advance(self) -> None:
        if self._job is None:
            return
        (work, done), self._job = self._job, None
        limit = time.perf_counter() + _SLICE_S
        try:
            next(work)
            while time.perf_counter() < limit:
                next(work)
        except StopIteration as end:
            result = end.value
        else:
            self._job = (work, done)
            self._timer.start()
            return
        done(result)
