"""Making very many small objects without the garbage collector walking them over and over."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
            gc.unfreeze()
            gc.enable()
