"""The log of errors that nobody foresaw. It is safe to send to whoever mends the workbench.

It holds the types of errors and the lines of code that they passed. A message, a path or a
variable could quote evidence or a secret, so none is written.
"""

import platform
import sys
import traceback
from collections.abc import Iterator
from types import FrameType

from workbench import __version__
from workbench.base import clock
from workbench.base.formatting import shorten
from workbench.base.paths import user_data

_MOST_CAUSES = 5
_MOST_FRAMES = 60
_LONGEST_CAUSE = 300
_OURS = ("workbench", "__main__")


def describe_code(error: BaseException) -> str:
    """List an error's types and code lines: the same text for the same fault, whatever the data."""
    lines: list[str] = []
    cause: BaseException | None = error
    for depth in range(_MOST_CAUSES):
        if cause is None:
            break
        lines.append(f"after {type(cause).__name__}" if depth else type(cause).__name__)
        lines += list(_frames(cause))[-_MOST_FRAMES:]
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


def _frames(error: BaseException) -> Iterator[str]:
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__")
        # A template's frame is named after its file, which may lie in a customer's folder.
        is_code = _is_module(frame)
        yield f"  {module}:{line} in {frame.f_code.co_name}" if is_code else "  (generated code)"


def _is_module(frame: FrameType) -> bool:
    """Not asked of `sys.modules`, from which a module that failed to load has gone."""
    return "__spec__" in frame.f_globals


def failed_library(error: BaseException) -> str:
    """Say which library could not be loaded, and why. Empty if the error has another cause.

    Loading a library reads no evidence, so its message can be shown.
    """
    loading = [
        frame.f_globals["__name__"]
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_name == "<module>" and _is_module(frame)
    ]
    if isinstance(error, ImportError) and error.name:
        loading.append(error.name)
    packages = (name.partition(".")[0] for name in reversed(loading))
    library = next((name for name in packages if name not in _OURS), "")
    if not library:
        return ""
    return f"The library {library} could not be loaded: {shorten(str(error), _LONGEST_CAUSE)}"


def report_unexpected(error: BaseException) -> str:
    """Log an error, and say what can safely be said of it. Its message could quote a secret."""
    what = failed_library(error) or f"Something unexpected went wrong ({type(error).__name__})"
    return f"{what.rstrip('.')}. {log_error(error)}"


def log_error(error: BaseException) -> str:
    """Log an error, and return a sentence that says where the log is, or why there is none."""
    path = user_data() / "errors.log"
    system = f"Python {platform.python_version()} on {sys.platform}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as log:
            log.write(f"{clock.now().isoformat()} version {__version__}, {system}\n")
            log.write(f"{describe_code(error)}\n\n")
    except OSError as failure:
        return f"No log could be written to {path} ({failure.strerror})."
    return f"Where it happened is in {path}, which holds no evidence and no secret."
