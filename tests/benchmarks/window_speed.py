"""Measure the real window: its start, each sort of edit, its longest freezes and its memory.

    python tests/benchmarks/window_speed.py EVIDENCE PROJECT [--only PART,...] [--json]

EVIDENCE is a campaign folder, and PROJECT a project that has imported it. Or EVIDENCE holds the
files of a work queue, and PROJECT has reconciled them, as `work_queue.py --keep` leaves both.
Neither is changed. It uses the display that there is, or else Xvfb, or else Qt's offscreen
platform. Exits 1 where a target is missed by the clock. On a busy machine, read the CPU times.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

TESTS = Path(__file__).resolve().parents[1]
PARTS = ("start", "pages", "tables", "rulings", "edits", "scrub", "export", "import")
STARTS = 9
TOUR = ("-m", "benchmarks.window_tour")
WEIGH_EVERY_SECONDS = 0.1
MOST_MS = 100
MOST_MEGABYTES = 900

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


def megabytes_of(process):
    with suppress(psutil.Error):
        return process.memory_info().rss / 1e6
    return 0


def weigh(window, printed):
    """By activity, the peak memory of the window alone and with its jobs, until it has ended."""
    peaks = {}
    while window.poll() is None:
        with suppress(psutil.Error):
            alone = megabytes_of(window)
            together = alone + sum(map(megabytes_of, window.children(recursive=True)))
            peak = peaks.setdefault(printed[-1].strip(), {"window": 0, "with_jobs": 0})
            peak["window"] = max(peak["window"], round(alone))
            peak["with_jobs"] = max(peak["with_jobs"], round(together))
        time.sleep(WEIGH_EVERY_SECONDS)
    return peaks


def measure_use(evidence, project, parts, scratch, env):
    copy_project(project, scratch / "project")
    command = [sys.executable, *TOUR, evidence, scratch, *parts]
    printed = ["starting"]

    def listen():
        for line in window.stdout:
            printed.append(line)

    with psutil.Popen(command, stdout=subprocess.PIPE, env=env, text=True) as window:
        listener = threading.Thread(target=listen)
        listener.start()
        peaks = weigh(window, printed)
        listener.join()
    if window.returncode:
        raise SystemExit(f"The tour failed at: {printed[-1]}")
    figures = json.loads(printed[-1])
    figures["quit_s"] = round(time.time() - figures.pop("quit_at"), 2)
    return figures | {
        "megabytes": {name: peaks[name] for name in figures["freeze_ms"] if name in peaks}
    }


def targets(figures):
    """Each gives its name, the figure, and the most that it may be."""
    if "start_ratio" in figures:
        yield "start page / bare window", figures["start_ratio"], 5
    for title, kind, measure, most in (
        ("slowest edit that judges no run, ms", "edit_ms", "clock", MOST_MS),
        ("longest freeze, ms", "freeze_ms", "clock", MOST_MS),
        ("window with its jobs, MB", "megabytes", "with_jobs", MOST_MEGABYTES),
    ):
        if figures.get(kind):
            yield title, max(each[measure] for each in figures[kind].values()), most


def print_activities(figures):
    def pair(kind, name):
        both = figures[kind].get(name)
        return "{:7}{:6}".format(*both.values()) if both else " " * 13

    print(f"{'':44}{'Freeze, ms':>13}{'Edit, ms':>13}{'Judging, ms':>13}{'Memory, MB':>13}")
    print(f"{'':44}{'  clock   CPU' * 3} window + jobs")
    for name in figures["freeze_ms"]:
        edit = name.removeprefix("edit: ")
        edits = pair("edit_ms", edit) + pair("judging_edit_ms", edit)
        print(f"{name:44}{pair('freeze_ms', name)}{edits}{pair('megabytes', name)}")


def print_targets(results):
    """Gives whether all are met."""
    for name, figure, most in results:
        print(f"{name:42}{figure:8.4g}   at most {most:<5g}{'met' if figure <= most else 'MISSED'}")
    return all(figure <= most for _, figure, most in results)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("evidence", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("--only", default=",".join(PARTS), help=f"some of {','.join(PARTS)}")
    parser.add_argument("--json", action="store_true", help="print the figures, and judge nothing")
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
    if given.json:
        print(json.dumps(figures))
        return 0
    if used:
        print_activities(figures)
    return 0 if print_targets(list(targets(figures))) else 1


if __name__ == "__main__":
    sys.exit(main())
