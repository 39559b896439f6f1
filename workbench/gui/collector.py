"""Keeping Python's cycle collector, and its lock, from freezing the window."""

import gc
import sys

_NEVER = 2**31 - 1
_SWITCH_SECONDS = 0.0002


def keep_pauses_short() -> None:
    # A full collection walks the whole project, and no thread runs meanwhile.
    gc.set_threshold(5_000, 5, _NEVER)
    # Painting takes the lock hundreds of times, and waits this long for a busy thread each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
