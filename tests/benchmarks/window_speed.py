"""Measure the real window: its start, each sort of edit, its longest freezes and its memory.

    python tests/benchmarks/window_speed.py EVIDENCE PROJECT [--only PART,...]

EVIDENCE is a campaign folder, and PROJECT a project that has imported it. Neither is changed.
Prints JSON. It uses the display that there is, or else Xvfb, or else Qt's offscreen platform.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
PARTS = ("start", "pages", "tables", "edits", "scrub", "export", "import")
STARTS = 9

# Both programs say when their window has first been painted, and then end.
UNTIL_PAINTED = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: (os.write(1, b"painted\\n"), os._exit(0)))
        return False

def watched_exec(app, run=QApplication.exec):
    for window in app.topLevelWidgets():
        window.installEventFilter(Watch(window))
    return run()

QApplication.exec = watched_exec
"""
BARE = "app = QApplication([]); window = QMainWindow(); window.show(); app.exec()"
WORKBENCH = "from workbench.cli.main import main; main()"


@contextmanager
def display():
    """The variables that give a process its display."""
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        yield {}
    elif not shutil.which("Xvfb"):
        yield {"QT_QPA_PLATFORM": "offscreen"}
    else:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
            try:
                yield {"DISPLAY": f":{int(xvfb.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
            finally:
                xvfb.terminate()


def seconds_until_painted(program, env):
    command = [sys.executable, "-c", UNTIL_PAINTED + program]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as child:
        if child.stdout.readline() != b"painted\n":
            raise SystemExit(f"No window was painted by: {program}")
        return time.perf_counter() - began


def measure_start(env):
    """Medians, of starts taken in turn so that both see the same load."""
    pairs = [
        (seconds_until_painted(BARE, env), seconds_until_painted(WORKBENCH, env))
        for _ in range(STARTS)
    ]
    bare, start = map(statistics.median, zip(*pairs, strict=True))
    return {
        "bare_window_s": round(bare, 3),
        "start_page_s": round(start, 3),
        "start_ratio": round(start / bare, 2),
    }


def copy_project(project, copy):
    """Stored evidence never changes, so it is linked."""

    def link_or_copy(source, target):
        is_stored = Path(source).is_relative_to(project / "evidence")
        (os.link if is_stored else shutil.copy2)(source, target)

    shutil.copytree(project, copy, copy_function=link_or_copy)


def measure_use(evidence, project, parts, scratch, env):
    copy_project(project, scratch / "project")
    command = [sys.executable, "-m", "benchmarks.window_tour", evidence, scratch, *parts]
    ran = subprocess.run(command, stdout=subprocess.PIPE, env=env, check=True)
    figures = json.loads(ran.stdout)
    figures["quit_s"] = round(time.time() - figures.pop("quit_at"), 2)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("evidence", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("--only", default=",".join(PARTS), help=f"some of {','.join(PARTS)}")
    given = parser.parse_args()
    parts, project = given.only.split(","), given.project.resolve()
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory(dir=project.parent) as scratch, display() as shown:
        env = os.environ | shown
        env |= {
            "WORKBENCH_HOME": str(Path(scratch, "home")),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            "PYTHONPATH": os.pathsep.join([str(TESTS.parent), str(TESTS)]),
        }
        figures = measure_start(env) if "start" in parts else {}
        if used := [part for part in parts if part != "start"]:
            figures |= measure_use(given.evidence.resolve(), project, used, Path(scratch), env)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
