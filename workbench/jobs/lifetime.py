"""The signals that tell the workbench to stop."""

import signal

STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
)


def stop_as_on_ctrl_c() -> None:
    """Let `kill` and a closed terminal unwind the work, so that it clears up after itself."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is signal.SIG_DFL:  # One that `nohup` ignores stays ignored.
            signal.signal(number, signal.default_int_handler)
