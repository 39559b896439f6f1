"""The signals that tell the workbench to stop."""

import _thread
import signal
import sys
import threading

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)
_AGAIN_AFTER_S = 0.01

stop_signals_heard: set[int] = set()
"""A library may turn the interruption into an error of its own, so the signal is noted here."""


class _Stopped(KeyboardInterrupt):
    """Python ends by SIGINT if a plain KeyboardInterrupt ever left an `exec`, even a caught one.

    Each dataclass and named tuple is built by one.
    """


def stop_as_on_ctrl_c() -> None:
    """Let Ctrl-C, `kill` and a closed terminal unwind the work, so that it clears up."""
    for number in STOP_SIGNALS:
        # One that `nohup` ignores stays ignored.
        if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
            signal.signal(number, _stop)
    sys.unraisablehook = _repeat_lost_stop


def ignore_stop_signals() -> None:
    """For a process that is ending anyway, where a signal could only print a traceback."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _stop(number: int, _frame: object) -> None:
    stop_signals_heard.add(number)
    raise _Stopped(number)


def _repeat_lost_stop(lost: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops what is raised in a finaliser, and the work would go on."""
    if isinstance(lost.exc_value, _Stopped):
        threading.Timer(_AGAIN_AFTER_S, _thread.interrupt_main, lost.exc_value.args).start()
    else:
        sys.__unraisablehook__(lost)
