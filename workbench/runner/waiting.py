"""Waiting that Cancel and a time limit can end."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from workbench.base.progress import Progress

T = TypeVar("T")
TICK = 0.05


def pause(seconds: float, progress: Progress) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        progress.check()
        time.sleep(min(left, TICK))


def within(seconds: float, progress: Progress, call: Callable[[], T]) -> T:
    """Call with a time limit, or raise TimeoutError. A call given up ends by its own limits."""
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    progress.check()
    end = time.monotonic() + seconds
    threading.Thread(target=work, name="workbench call", daemon=True).start()
    while not wait([result], TICK).done:
        progress.check()
        if time.monotonic() > end:
            raise TimeoutError
    return result.result()
