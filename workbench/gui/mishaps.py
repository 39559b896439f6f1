"""An error that nobody foresaw: save the work, log where it happened, and say so."""

import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from workbench import __version__
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.places import user_data
from workbench.gui.dialogs.form import tell
from workbench.gui.unsaved import unsaved_in
from workbench.gui.window import MainWindow


def write_log(error: BaseException) -> Path:
    """Only the error's type and the lines of code: its message could quote evidence or a secret."""
    lines = [f"{clock.now().isoformat()} version {__version__}: {type(error).__name__}"]
    for frame in traceback.extract_tb(error.__traceback__):
        lines.append(
            f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}"
        )
    path = user_data() / "errors.log"
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as log:
            log.write("\n".join(lines) + "\n")
    return path


def report_mishaps(window: MainWindow) -> None:
    told: set[tuple[type, int]] = set()

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
            return
        if isinstance(error, Refusal):
            tell(window, "That could not be done", str(error))
            return
        frames = traceback.extract_tb(trace)
        place = (kind, frames[-1].lineno or 0 if frames else 0)
        if place in told:  # An error in painting would otherwise come back with every dialog.
            return
        told.add(place)
        log = write_log(error)
        if window.context:
            window.context.flush()
        saved = "Something you typed is not saved" if unsaved_in(window) else "Your work is saved"
        message = f"{saved}. Where it happened is in {log}, which holds no evidence."
        tell(window, "Something unexpected went wrong", message)

    sys.excepthook = hook
