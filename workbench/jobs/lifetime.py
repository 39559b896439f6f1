"""How the workbench's processes end."""

import os
import signal
import threading
import time
from contextlib import suppress

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)
_PARENT = "WORKBENCH_PARENT"
_LOOK_EVERY_SECONDS = 0.2


def stop_as_on_ctrl_c() -> None:
    """Let `kill` and a closed terminal unwind the work, so that it clears up after itself."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # One that `nohup` ignores stays ignored.
            signal.signal(number, signal.default_int_handler)


def child_environment() -> dict[str, str]:
    """For a child that calls `end_with_parent`."""
    return os.environ | {_PARENT: str(os.getpid())}


def end_with_parent() -> None:
    """A parent that is killed cannot stop its child, so the child watches."""
    if parent := os.environ.get(_PARENT):
        threading.Thread(target=_watch, args=(int(parent),), daemon=True).start()


def _watch(pid: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_LOOK_EVERY_SECONDS)
    os._exit(1)
