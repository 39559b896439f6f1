"""Progress reports and cancellation for long work."""

import threading
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from workbench.base.errors import Cancelled

T = TypeVar("T")
Listener = Callable[[str, int, int], None]

_REPORTS_PER_STAGE = 100


class Progress:
    """Tells a listener the stage, the items done and the total (0 where unknown)."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop the work at its next report or check. Safe from any thread."""
        self._cancelled.set()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self.is_cancelled:
            raise Cancelled

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        self.check()
        if self._listener:
            self._listener(stage, done, total)

    def track(self, stage: str, items: Collection[T]) -> Iterator[T]:
        total = len(items)
        stride = max(1, total // _REPORTS_PER_STAGE)
        for done, item in enumerate(items):
            if done % stride == 0:
                self.report(stage, done, total)
            else:
                self.check()
            yield item
