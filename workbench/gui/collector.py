"""Keeping Python's cycle collector, and its lock, from freezing the window."""

import gc
import sys

from workbench.gui.window import MainWindow

_NEVER = 2**31 - 1
_SWITCH_SECONDS = 0.0002


def keep_pauses_short(window: MainWindow) -> None:
    # A full collection walks the whole project, and no thread runs meanwhile.
    gc.set_threshold(5_000, 5, _NEVER)
    # The pages' cycles hold their project, so one is needed once they are gone. It skips what was
    # there before them, which has no cycle and goes with its last reference.
    window.first_loaded.connect(gc.freeze)
    window.pages_gone.connect(lambda: gc.collect())
    # Painting takes the lock hundreds of times, and waits this long for a busy thread each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
