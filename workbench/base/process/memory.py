"""Building very many objects without the cost of looking for cycles among them."""

import atexit
import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_NEW_OBJECTS = 100_000
_YOUNG_COLLECTIONS = 30
_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 4 * 2**20


def collect_rarely() -> None:
    """Look for cycles less often. Python's default walks a large project dozens of times."""
    gc.set_threshold(_NEW_OBJECTS, _YOUNG_COLLECTIONS)
    atexit.register(gc.freeze)  # Nor need it be walked as the process ends.


def give_back_large_buffers() -> None:
    """By default, glibc keeps what buffers of up to 32 MB took, long after they are freed."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)


def give_back_freed_memory() -> None:
    """glibc also keeps what each thread has freed, for that thread to use again."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


def give_back_garbage() -> None:
    """Free the cycles too. It walks every object, so it is for after a large piece of work."""
    gc.collect()
    give_back_freed_memory()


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
