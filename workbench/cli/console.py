"""Writing to the terminal. Results go to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from rich.console import Console
from rich.text import Text

from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.document.tone import Tone

_STYLES = {
    Tone.GOOD: "bold green",
    Tone.WARN: "bold yellow",
    Tone.BAD: "bold red",
    Tone.INFO: "bold blue",
    Tone.MUTED: "dim",
    Tone.PLAIN: "bold",
}
# Evidence is other people's text, and must not be able to drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

Part = str | tuple[str, Tone]

_PARTS_AT_ONCE = 10_000
_LONGEST_TERMINAL_LINE = 4095
"""Linux drops what is pasted beyond this."""


def _write(stream: IO[str], parts: tuple[Part, ...]) -> None:
    line = Text()
    encoding = getattr(stream, "encoding", None) or "utf-8"
    for part in parts:
        text, style = (part, "") if isinstance(part, str) else (part[0], _STYLES[part[1]])
        printable = _CONTROLS.sub("?", text).encode(encoding, "replace").decode(encoding)
        line.append(printable, style)
    Console(file=stream, soft_wrap=True).print(line)


def say(*parts: Part) -> None:
    _write(sys.stdout, parts)


def aside(*parts: Part) -> None:
    _write(sys.stderr, parts)


def warn(*messages: str) -> None:
    for message in messages:
        aside(("Warning: ", Tone.WARN), message)


def complain(message: str) -> None:
    aside(("Error: ", Tone.BAD), message)


def say_json(value: Any, convert: Callable[[Any], Any] | None = None) -> None:
    """Print a part at a time. `convert` gives the JSON of any other object, when its turn comes."""
    parts = json.JSONEncoder(indent=2, default=convert).iterencode(value)
    while text := "".join(islice(parts, _PARTS_AT_ONCE)):
        sys.stdout.write(text)
    sys.stdout.write("\n")
    sys.stdout.flush()


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Show a progress bar on a terminal, and nothing in a log."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress

    columns = (progress.TextColumn("{task.description}", markup=False), progress.BarColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("")

        def show(stage: str, done: int, total: int) -> None:
            bar.update(task, description=stage, completed=done, total=total or 1)

        yield Progress(show)


def read_secret(prompt: str) -> str:
    """Read from a hidden prompt or standard input. An argument could be seen by others."""
    if sys.stdin is not None and sys.stdin.isatty():
        import getpass

        value = getpass.getpass(prompt)
        if len(value.encode(errors="replace")) == _LONGEST_TERMINAL_LINE:
            raise Refusal("The terminal may have cut that value short. Give it on standard input.")
        return value
    return sys.stdin.read().removesuffix("\n").removesuffix("\r") if sys.stdin else ""
