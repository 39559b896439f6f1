"""The entry point. Exit 0: done. 1: a check failed. 2: refused, and nothing changed."""

import sys
from typing import NoReturn

from workbench.jobs.lifetime import ignore_stop_signals, stop_as_on_ctrl_c, stop_signals_heard

_FAILED = 1
_REFUSED = 2
_INTERRUPTED = 130


def main() -> NoReturn:
    """Everything else is imported within this, so that an early Ctrl-C is heard too."""
    try:
        stop_as_on_ctrl_c()
        try:
            code = _run_as_process()
        finally:
            ignore_stop_signals()
    except KeyboardInterrupt:
        code = _INTERRUPTED
    sys.exit(code)


def _run_as_process() -> int:
    from workbench.base.process.memory import collect_rarely, give_back_large_buffers
    from workbench.base.process.streams import prepare_streams

    collect_rarely()
    give_back_large_buffers()
    prepare_streams()
    try:
        return run(sys.argv[1:])
    except Exception as error:
        if stop_signals_heard:
            return _INTERRUPTED
        from workbench.base.process.error_log import report_unexpected

        sys.stderr.write(f"Error: {report_unexpected(error)} What was saved before is kept.\n")
        return _FAILED


def run(arguments: list[str]) -> int:
    from workbench.base.errors import Cancelled, Refusal, describe_os_error
    from workbench.base.system_packages import expose_homebrew_libraries

    expose_homebrew_libraries()
    try:
        if not arguments:  # The start page does not wait for the table of commands.
            from workbench.cli.display import show_window

            return show_window()
        from workbench.cli.app import dispatch

        return dispatch(arguments)
    except Refusal as refusal:
        message = str(refusal)
    except BrokenPipeError:
        sys.stdout = None  # The reader has gone, as with `| head`; nothing more can be flushed.
        return _FAILED  # The check that was being printed may have failed.
    except OSError as error:
        from workbench.base.process.error_log import failed_library

        message = failed_library(error) or describe_os_error(error)
    except (Cancelled, KeyboardInterrupt):
        return _INTERRUPTED
    if stop_signals_heard:
        return _INTERRUPTED
    from workbench.cli.console import complain

    complain(message)
    return _REFUSED
