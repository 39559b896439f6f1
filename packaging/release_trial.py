"""Trying an installed `workbench` from outside, as a new user with an empty home folder."""

import configparser
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from workbench.base.errors import Refusal

_SAMPLES = {
    "invoice-posting": "go",
    "claims-citrix": "go-with-conditions",
    "refund-desk": "no-go",
    "support-assistant": None,
}
MANY_FILES = 2_001
"""More than `bulk_files.FEW_FILES`, which cannot be imported before anything is installed."""
_WORKING_FILES = {"docx": "docx", "coverage-xlsx": "xlsx", "economics-xlsx": "xlsx"}
_TITLE = "Qualification Workbench"
_MOST_PAGES = 20
_PATIENCE_S = 300
_UNLOCK_THEN_RUN = (
    'printf trial | gnome-keyring-daemon --unlock --components=secrets >/dev/null; exec "$@"'
)


def outside_variables() -> dict[str, str]:
    """Without what would lead a program to the checkout, or to this user's desktop and keyring."""
    own = ("PYTHON", "WORKBENCH_", "QT_", "XDG_", "DBUS_", "DISPLAY", "WAYLAND_", "GNOME_")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)}


def _expect(holds: object, what: str) -> None:
    if not holds:
        raise Refusal(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


class Trial:
    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home = program, home
        self._variables = outside_variables() | {
            "HOME": str(home),
            "WORKBENCH_HOME": str(home / "settings"),
            "PATH": str(home / "nothing"),
        }

    def _output(self, *command: str | Path, **variables: str) -> str:
        done = subprocess.run(
            command,
            cwd=self.home,
            env=self._variables | variables,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_S,
        )
        if done.returncode != 0:
            line = shlex.join(map(str, command))
            raise Refusal(f"FAILED: {line} gave {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout

    def _run(self, *arguments: str) -> str:
        return self._output(self.program, *arguments)

    def _tool(self, *command: str | Path) -> str:
        return self._output(*command, PATH=os.environ["PATH"])

    def install(self, installer: Path) -> None:
        """From here on, the installed copy is the one on trial."""
        self._tool(installer)
        self.program = self.home / ".local/bin/workbench"
        (entry,) = self.home.glob(".local/share/applications/*.desktop")
        _expect(not self._tool("desktop-file-validate", entry), "the menu entry is valid")

    def doctor(self) -> None:
        _expect("Pango and Qt's libraries load" in self._run("doctor"), "doctor finds no fault")

    def demo(self) -> None:
        self._run("demo", "--out", "demo")
        self._verify("demo")

    def _verify(self, pack: str, *options: str) -> None:
        found = json.loads(self._run("verify", pack, "--json", *options))
        answers = ["intact", "signed", "reproduced", *["trusted"] * bool(options)]
        _expect(all(found[answer] for answer in answers), f"{pack} is {', '.join(answers)}")

    def samples(self) -> None:
        for name, wanted in _SAMPLES.items():
            self._run("new", name, "--sample", name)
            found = json.loads(self._run("status", name, "--json"))["recommendation"]
            _expect(found == wanted if wanted else found != "incomplete", f"{name} gives {found}")
        self._run("export", "support-assistant", "--out", "annexes.zip", "--one-time-key")
        self._verify("annexes.zip")
        for kind, ending in _WORKING_FILES.items():
            out = self.home / f"{kind}.{ending}"
            self._run("write", "claims-citrix", kind, "--out", out.name)
            _expect(out.read_bytes().startswith(b"PK"), f"{out.name} is written")

    def large_import(self) -> None:
        """So many files are copied by child processes, which the program must be able to start."""
        folder = self.home / "many"
        folder.mkdir()
        for number in range(MANY_FILES):
            (folder / f"{number}.txt").write_text(f"Synthetic file {number}", "ascii")
        self._run("new", "large")
        self._run("import", "large", "many", "--as", "bundle")
        stored = list(self.home.glob("large/evidence/*/*"))
        _expect(len(stored) >= MANY_FILES, "a large import is stored")

    def signing(self) -> None:
        """Through a GNOME Keyring of its own, so that the user's is not touched."""
        session = ("dbus-run-session", "--", "sh", "-c", _UNLOCK_THEN_RUN, "sh")
        workbench = (*session, "env", f"PATH={self._variables['PATH']}", self.program)
        self._tool(*workbench, "signer", "create", "--name", "Synthetic signer")
        self._tool(*workbench, "export", "refund-desk", "--raw", "--out", "signed")
        self._verify("signed", "--trust", "settings/signer.pem")

    def surroundings(self) -> None:
        """A robot gets the user's variables, and none that lead into the application."""
        seen = self.home / "seen.txt"
        robot = ["/bin/sh", "-c", 'export -p > "$1"', "sh", str(seen)]
        self._run("new", "robot")
        plan = {"command": robot, "cases": {"one": {}}}
        self._run("set", "robot", "running.campaign", json.dumps(plan))
        self._output(self.program, "run", "robot", "--yes", LD_LIBRARY_PATH="/opt/robot")
        given = seen.read_text("utf-8")
        leaks = ("_internal", "_PYI_", "_ORIG", "MPLCONFIGDIR")
        is_clean = "/opt/robot" in given and not any(leak in given for leak in leaks)
        _expect(is_clean, "a program that it starts gets the user's own variables")

    def window(self, *arguments: str) -> None:
        """Open the demo, turn through every page to the report's preview, and quit."""
        if sys.platform != "linux":
            print("NOT TRIED: the window. Open it by hand.", flush=True)
            return
        log = self.home / "window.log"
        with _screen() as display, log.open("wb") as complaints:
            variables = self._variables | {"DISPLAY": display}
            with _running([self.program, "demo", *arguments], variables, complaints) as window:
                try:
                    _turn_the_pages(window, display)
                finally:
                    print(log.read_text("utf-8", "replace"), end="")
        settings = configparser.ConfigParser(interpolation=None)
        settings.read(self.home / "settings" / "window.ini", "utf-8")
        is_at_end = r"\"page\": \"report\"" in settings["General"]["recent"]
        has_errors = (self.home / "settings" / "errors.log").exists()
        _expect(window.returncode == 0 and is_at_end and not has_errors, "every page opens")


def _turn_the_pages(window: subprocess.Popen[bytes], display: str) -> None:
    def xdotool(*arguments: str) -> str:
        command, variables = ["xdotool", *arguments], {**os.environ, "DISPLAY": display}
        return subprocess.run(command, env=variables, capture_output=True, text=True).stdout

    def until(happened: Callable[[], object], what: str) -> None:
        end = time.monotonic() + _PATIENCE_S
        while not (found := happened()) and window.poll() is None and time.monotonic() < end:
            time.sleep(0.1)
        _expect(found, what)

    # By this class a desktop knows the window for that of the menu entry.
    search = ("search", "--onlyvisible", "--class", f"^{_TITLE}$")
    until(lambda: f" {_TITLE}" in xdotool(*search, "getwindowname", "%@"), "the sample opens")
    xdotool(*search, "windowfocus", "--sync")
    xdotool("key", "--delay", "300", *["ctrl+Next"] * _MOST_PAGES)
    maps = Path(f"/proc/{window.pid}/maps")
    until(lambda: _is_rendering(window.pid), "the preview is being laid out")
    until(lambda: not _is_rendering(window.pid), "the preview is done")
    _expect("libQt6Pdf." in maps.read_text("utf-8"), "the PDF viewer is loaded")
    time.sleep(2)
    xdotool("key", "ctrl+q")
    until(lambda: window.poll() is not None, "the window closes")


def _is_rendering(parent: int) -> bool:
    """Whether a job of the window has Pango loaded, as only the layout does."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has just ended.
            is_child = f"\nPPid:\t{parent}\n".encode() in (process / "status").read_bytes()
            if is_child and (
                b"libpango" in (process / "maps").read_bytes() or _is_rendering(int(process.name))
            ):
                return True
    return False


@contextmanager
def _screen() -> Iterator[str]:
    """A display of its own, which Xvfb chooses and prints once it is ready."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"]
    with _running([*command, "-noreset"], outside_variables(), subprocess.DEVNULL) as server:
        assert server.stdout
        yield f":{int(server.stdout.readline())}"


@contextmanager
def _running(
    command: Sequence[str | Path], variables: dict[str, str], errors: IO[bytes] | int
) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        command, cwd=variables.get("HOME"), env=variables, stdout=subprocess.PIPE, stderr=errors
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
