"""Building very many objects without the cost of looking for cycles among them."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 100_000
_YOUNG_COLLECTIONS = 30


def collect_rarely() -> None:
    """Look for cycles less often. Python's default walks a large project dozens of times."""
    gc.set_threshold(_NEW_OBJECTS, _YOUNG_COLLECTIONS)
    atexit.register(gc.freeze)  # Nor need it be walked as the process ends.


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pause the cycle collector, which would walk a large project again and again meanwhile."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
