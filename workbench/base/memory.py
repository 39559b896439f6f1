"""Making very many small objects without the garbage collector walking them over and over."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_OLDEST = 2
_M_ARENA_MAX = -8


@contextmanager
def collector_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # Counted as old, the new objects are not all walked by the very next collection.
            gc.freeze()
            if _set_survivors_aside not in gc.callbacks:
                gc.unfreeze()
            gc.enable()


def keep_collections_short() -> None:
    """From now on, what survives a full collection is left out of later ones.

    It is still freed with its last reference. Only its cycles wait for `collect_everything`.
    """
    gc.freeze()
    gc.callbacks.append(_set_survivors_aside)


def _set_survivors_aside(phase: str, info: dict[str, int]) -> None:
    if phase == "stop" and info["generation"] == _OLDEST:
        gc.freeze()


def collect_everything() -> None:
    gc.unfreeze()
    gc.collect()


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, where no other can reuse what it freed."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # Other C libraries have no such setting.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
