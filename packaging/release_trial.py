"""Trying an installed `workbench` from outside, as a new user with an empty home folder."""

import configparser
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from release_window import PATIENCE_S, TITLE, Window, expect, running, screen

from workbench.base.errors import Refusal

_SAMPLES = {
    "invoice-posting": "go",
    "claims-citrix": "go-with-conditions",
    "refund-desk": "no-go",
    "supplier-invoices": "no-go",
    "support-assistant": None,
}
MANY_FILES = 2_001
"""More than `bulk_files.FEW_FILES`, which cannot be imported before anything is installed."""
_WORKING_FILES = {"docx": "docx", "coverage-xlsx": "xlsx", "economics-xlsx": "xlsx"}
# A robot's log, its work list and the ledger, in which one amount is wrong and one record missing.
_RECONCILED = {
    "log.csv": ["Reference,Status", *(f"INV-{number},Successful" for number in range(1, 6))],
    "work list.csv": ["Invoice,Amount", *(f"INV-{number},{number}.50" for number in range(1, 6))],
    "Hauptbuch ä.csv": [
        "Beleg;Währung;Betrag",
        *("INV-1;EUR;1,50", "INV-2;EUR;2,50", "INV-3;EUR;3,50", "INV-4;EUR;45,00"),
    ],
}
_UNLOCK_THEN_RUN = (
    'printf trial | gnome-keyring-daemon --unlock --components=secrets >/dev/null; exec "$@"'
)


def outside_variables() -> dict[str, str]:
    """Without what would lead a program to the checkout, or to this user's desktop and keyring."""
    own = ("PYTHON", "WORKBENCH_", "QT_", "XDG_", "DBUS_", "DISPLAY", "WAYLAND_", "GNOME_")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)}


class Trial:
    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home = program, home
        self.settings = home / "settings"
        self._variables = outside_variables() | {
            "HOME": str(home),
            "WORKBENCH_HOME": str(self.settings),
            "PATH": str(home / "nothing"),
        }

    def _output(self, *command: str | Path, **variables: str) -> str:
        done = subprocess.run(
            command,
            cwd=self.home,
            env=self._variables | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE_S,
        )
        if done.returncode != 0:
            line = shlex.join(map(str, command))
            raise Refusal(f"FAILED: {line} gave {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout

    def _command(self, *arguments: str) -> list[str | Path]:
        return [self.program, *arguments]

    def run(self, *arguments: str, **variables: str) -> str:
        return self._output(*self._command(*arguments), **variables)

    def _run_with_keyring(self, *arguments: str) -> str:
        """A GNOME Keyring of its own, so that the user's is not touched."""
        session = ("dbus-run-session", "--", "sh", "-c", _UNLOCK_THEN_RUN, "sh")
        path = f"PATH={self._variables['PATH']}"
        return self._tool(*session, "env", path, *self._command(*arguments))

    def _tool(self, *command: str | Path) -> str:
        return self._output(*command, PATH=os.environ["PATH"])

    def install(self, installer: Path) -> None:
        """From here on, the installed copy is the one on trial."""
        self._tool(installer)
        self.program = self.home / ".local/bin/workbench"
        (entry,) = self.home.glob(".local/share/applications/*.desktop")
        expect(not self._tool("desktop-file-validate", entry), "the menu entry is valid")

    def doctor(self) -> None:
        expect("A test page was laid out" in self.run("doctor"), "doctor finds no fault")

    def demo(self) -> None:
        self.run("demo", "--out", "demo")
        self.verify("demo")

    def verify(self, pack: str, *options: str) -> None:
        found = json.loads(self.run("verify", pack, "--json", *options))
        answers = ["intact", "signed", "reproduced", *["trusted"] * bool(options)]
        expect(all(found[answer] for answer in answers), f"{pack} is {', '.join(answers)}")

    def samples(self) -> None:
        for name, wanted in _SAMPLES.items():
            self.run("new", name, "--sample", name)
            found = json.loads(self.run("status", name, "--json"))["recommendation"]
            expect(found == wanted if wanted else found != "incomplete", f"{name} gives {found}")
        self.run("export", "support-assistant", "--out", "annexes.zip", "--one-time-key")
        self.verify("annexes.zip")
        for kind, ending in _WORKING_FILES.items():
            out = self.home / f"{kind}.{ending}"
            self.run("write", "claims-citrix", kind, "--out", out.name)
            expect(out.read_bytes().startswith(b"PK"), f"{out.name} is written")

    def large_import(self) -> None:
        """So many files are copied by child processes, which the program must be able to start."""
        folder = self.home / "many"
        folder.mkdir()
        for number in range(MANY_FILES):
            (folder / f"{number}.txt").write_text(f"Synthetic file {number}", "ascii")
        self.run("new", "large")
        self.run("import", "large", "many", "--as", "bundle")
        stored = list(self.home.glob("large/evidence/*/*"))
        expect(len(stored) >= MANY_FILES, "a large import is stored")

    def reconcile(self) -> None:
        for name, lines in _RECONCILED.items():
            (self.home / name).write_text("\n".join(lines), "utf-8")
        log, expected, records = _RECONCILED
        self.run("new", "Müller 請求")
        self.run("import", "Müller 請求", log, "--as", "run-log")
        files = ("--expected", expected, "--records", records)
        columns = ("--key", "Invoice=Beleg", "--compare", "Amount=Betrag")
        found = json.loads(self.run("reconcile", "Müller 請求", *files, *columns, "--json"))
        wrong = [item["reference"] for item in (*found["different"], *found["missing"])]
        is_right = wrong == ["INV-4", "INV-5"] and found["right"] == 3
        expect(is_right, "reconciling an imported log finds its two false successes")

    def signing(self) -> None:
        self._run_with_keyring("signer", "create", "--name", "Zoë Synthetic")
        self.export_signed("signed")

    def export_signed(self, pack: str) -> None:
        shutil.copy(self.settings / "signer.pem", self.home)
        self._run_with_keyring("export", "refund-desk", "--raw", "--out", pack)
        self.verify(pack, "--trust", "signer.pem")

    def surroundings(self) -> None:
        """A robot gets the user's variables, and none that lead into the application."""
        seen = self.home / "seen.txt"
        robot = ["/bin/sh", "-c", 'export -p > "$1"', "sh", str(seen)]
        self.run("new", "robot")
        plan = {"command": robot, "cases": {"one": {}}}
        self.run("set", "robot", "running.campaign", json.dumps(plan))
        self._output(self.program, "run", "robot", "--yes", LD_LIBRARY_PATH="/opt/robot")
        given = seen.read_text("utf-8")
        leaks = ("_internal", "_PYI_", "_ORIG", "MPLCONFIGDIR")
        is_clean = "/opt/robot" in given and not any(leak in given for leak in leaks)
        expect(is_clean, "a program that it starts gets the user's own variables")

    def window(self, *arguments: str) -> None:
        """Open the demo, turn through every page to the report's preview, and quit."""
        # By the class, a desktop knows the window for that of the menu entry.
        with screen() as display, self._open(self._command("demo", *arguments), display) as window:
            window.wait_for(f" {TITLE}", window_class=TITLE)
            window.turn_the_pages()
            window.close()
        self._expect_every_page_opened(window)

    @contextmanager
    def _open(self, command: list[str | Path], display: str) -> Iterator[Window]:
        # Through a pipe: under Wine, Python cannot start with a file as its output.
        with running(command, self._variables | {"DISPLAY": display}, subprocess.STDOUT) as process:
            assert process.stdout
            try:
                yield Window(process, display)
            finally:
                os.set_blocking(process.stdout.fileno(), False)
                print((process.stdout.read() or b"").decode(errors="replace"), end="")

    def _expect_every_page_opened(self, window: Window) -> None:
        settings = configparser.ConfigParser(interpolation=None)
        settings.read(self.settings / "window.ini", "utf-8")
        is_at_end = r"\"page\": \"report\"" in settings["General"]["recent"]
        has_errors = (self.settings / "errors.log").exists()
        has_ended_well = window.process and window.process.returncode == 0
        expect(has_ended_well and is_at_end and not has_errors, "every page opens")
