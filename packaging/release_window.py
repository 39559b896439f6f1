"""Driving the window from outside, on a display of its own."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from workbench.base.errors import Refusal

TITLE = "Qualification Workbench"
PATIENCE_S = 300
_MOST_PAGES = 20


def expect(holds: object, what: str) -> None:
    if not holds:
        raise Refusal(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def expect_soon(
    happened: Callable[[], object], what: str, process: subprocess.Popen[bytes] | None = None
) -> None:
    """Nothing more is waited for once the process has ended."""
    end = time.monotonic() + PATIENCE_S
    while not happened() and time.monotonic() < end:
        if process and process.poll() is not None:
            return expect(happened(), what)
        time.sleep(0.1)
    return expect(time.monotonic() < end, what)


class Window:
    def __init__(self, process: subprocess.Popen[bytes] | None, display: str) -> None:
        """There is no process if something else started the window."""
        self.process, self.display = process, display

    def _xdotool(self, *arguments: str) -> str:
        command, variables = ["xdotool", *arguments], {**os.environ, "DISPLAY": self.display}
        return subprocess.run(command, env=variables, capture_output=True, text=True).stdout

    def wait_for(self, title: str, window_class: str) -> None:
        search = ("search", "--onlyvisible", "--class", f"^{window_class}$")

        def is_open() -> bool:
            return title in self._xdotool(*search, "getwindowname", "%@")

        expect_soon(is_open, "the window opens", self.process)
        self._xdotool(*search, "windowfocus", "--sync")

    def turn_the_pages(self) -> None:
        self._xdotool("key", "--delay", "300", *["ctrl+Next"] * _MOST_PAGES)
        expect_soon(self._is_rendering, "the preview is being laid out", self.process)
        expect_soon(lambda: not self._is_rendering(), "its layout ends", self.process)
        expect(self._has_loaded(b"Qt6Pdf."), "the PDF viewer is loaded")
        time.sleep(2)

    def close(self) -> None:
        self._xdotool("key", "ctrl+q")
        expect_soon(self._has_ended, "the window closes")

    def _has_ended(self) -> bool:
        return self.process.poll() is not None if self.process else not self._has_loaded(b"Qt6Gui.")

    def _is_rendering(self) -> bool:
        return self._has_loaded(b"libpango")  # Only the layout's job does.

    def _has_loaded(self, library: bytes) -> bool:
        """By any program on this display. Under Wine, a job is not the window's child."""
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # It has just ended, or is another user's.
                variables = (process / "environ").read_bytes().split(b"\0")
                is_ours = f"DISPLAY={self.display}".encode() in variables
                if is_ours and library in (process / "maps").read_bytes():
                    return True
        return False


@contextmanager
def screen() -> Iterator[str]:
    """A display of its own, which Xvfb chooses and prints once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with running(command, {"PATH": os.environ["PATH"]}, subprocess.DEVNULL) as server:
        assert server.stdout
        yield f":{int(server.stdout.readline())}"


@contextmanager
def running(
    command: Sequence[str | Path], variables: dict[str, str], errors: IO[bytes] | int
) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        command,
        cwd=variables.get("HOME"),
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=errors,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
