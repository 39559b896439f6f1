"""Measure each command on a month of queue items, beside a script of pandas and DataComPy.

    python -m pip install -e '.[benchmark]'
    python tests/benchmarks/work_queue.py [--items 10000 100000] [--repeats 3] [--all] [--keep DIR]

The files are synthetic, and both programs must find the errors planted in them. Each step is a
process of its own, timed with its start-up and its children. Memory is the peak of all its
processes together. The targets hold by the clock at the largest size. Exits 1 where one is missed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from work_queue_files import ROBOT

HERE = Path(__file__).parent
WORKBENCH = (sys.executable, "-m", "workbench")
BASELINE, EXPORT, EDIT = "pandas and DataComPy", "scrubbed export", "slowest edit"
IMPORTS = ("import", "import, AM and PM", "import, whole folder")
HELD_TO_BASELINE = (*IMPORTS, "reconcile", "status", "status --json", "verify")
MOST_TIMES_BASELINE = 2
MOST_EXPORT_GROWTH = 4
MOST_EDIT_SECONDS = 0.1
MOST_MEGABYTES = 600
WEIGH_EVERY_SECONDS = 0.1
EDITS = {
    "identification.customer": "Example Ltd",
    "decision.boundary": "Supplier invoices in euros",
    "economics.runs_per_month.value": 90_000,
    "plan.targets.trials_per_case": 4,
    "plan.targets.verified_rate": 0.99,
    "plan.targets.over_halt_rate": 0.001,
}


class Figure(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def slowest_edit(project):
    """Of a few that judge no run again, each with its assessment and its save."""
    from workbench.actions.session import Session

    times = []
    with Session.open(project) as session:
        for key, value in EDITS.items():
            began, cpu_began = time.perf_counter(), time.process_time()
            session.edit("Edit", {key: value})
            times.append((time.perf_counter() - began, time.process_time() - cpu_began))
    return max(times)


class Scales(threading.Thread):
    """Keeps the most memory that a process and its children held at one time."""

    def __init__(self, pid):
        super().__init__(daemon=True)
        self.process, self.peak, self.ended = psutil.Process(pid), 0, threading.Event()

    def run(self):
        while not self.ended.wait(WEIGH_EVERY_SECONDS):
            with suppress(psutil.Error):
                family = [self.process, *self.process.children(recursive=True)]
                self.peak = max(self.peak, sum(each.memory_info().rss for each in family))


class Bench:
    """One size of queue, in a folder of its own."""

    def __init__(self, folder, items):
        self.folder, self.files = folder, folder / "files"
        self.project, self.pack = folder / "project", folder / "pack"
        self.printed = folder / "printed.txt"
        folder.mkdir(parents=True)
        # A child's peak memory starts from its parent's, so this process stays small.
        self.run(sys.executable, HERE / "work_queue_files.py", self.files, str(items))

    def run(self, *command):
        env = os.environ | {
            "WORKBENCH_HOME": str(self.folder / "home"),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        errors = self.folder / "errors.txt"
        with self.printed.open("w") as stdout, errors.open("w") as stderr:
            began = time.perf_counter()
            child = subprocess.Popen(command, stdout=stdout, stderr=stderr, env=env)
            scales = Scales(child.pid)
            scales.start()
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            scales.ended.set()
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"Failed: {command}\n{self.printed.read_text()}{errors.read_text()}")
        peak = max(scales.peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
        return Figure(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6)

    def check_errors(self, program, reference_of):
        found = json.loads(self.printed.read_text())
        for error, planted in json.loads((self.folder / "planted.json").read_text()).items():
            references = sorted(map(reference_of, found[error]))
            if references != sorted(planted):
                sys.exit(f"WRONG: as {error}, {program} found {references[:20]} for {planted}")

    def baseline(self):
        figure = self.run(sys.executable, HERE / "work_queue_baseline.py", self.files, ROBOT)
        self.check_errors(BASELINE, str)
        return figure

    def reconcile(self):
        figure = self.run(
            *(*WORKBENCH, "reconcile", self.project, "--json"),
            *("--expected", self.files / "work-list.csv", "--records", self.files / "ledger.csv"),
            *("--key", "Invoice=Referenz", "--where", f"Benutzer={ROBOT}"),
            *("--compare", "Supplier=Name", "--compare", "Amount=Betrag"),
            *("--compare", "Invoice date=Belegdatum"),
        )
        self.check_errors("the workbench", lambda item: item["reference"])
        return figure

    def edit(self):
        megabytes = self.run(sys.executable, __file__, "--edit", self.project).megabytes
        return Figure(*json.loads(self.printed.read_text()), megabytes)

    def vacant(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    def imported(self, path, project):
        self.run(*WORKBENCH, "new", self.vacant(project))
        return self.run(*WORKBENCH, "import", self.folder / project, path)

    def measure(self):
        project, pack = self.project, self.vacant("pack")
        return {
            BASELINE: self.baseline(),
            "import, AM and PM": self.imported(self.folder / "american-times.csv", "other"),
            "import, whole folder": self.imported(self.files, "other"),
            "import": self.imported(self.files / "queue-items.csv", "project"),
            "reconcile": self.reconcile(),
            "status": self.run(*WORKBENCH, "status", project),
            "status --json": self.run(*WORKBENCH, "status", project, "--json"),
            EXPORT: self.run(*WORKBENCH, "export", project, "--out", pack, "--one-time-key"),
            "verify": self.run(*WORKBENCH, "verify", pack),
            EDIT: self.edit(),
        }

    def measure_the_rest(self):
        """The commands that have a target for memory alone. A copy of the project is closed out."""
        project, both, key = self.vacant("other"), self.vacant("both"), "--one-time-key"
        shutil.copytree(self.project, project)
        raw, last = self.vacant("raw"), self.vacant("last")
        steps = {
            "export --raw": ("export", project, "--raw", "--out", raw, key),
            "export --both": ("export", project, "--both", "--out", both, key),
            "diff": ("diff", self.pack, raw),
            "new-round": ("new-round", project, self.vacant("round")),
            "scrub list": ("scrub", "list", project),
            "scrub list --json": ("scrub", "list", project, "--json"),
        }
        figures = {step: self.run(*WORKBENCH, *command) for step, command in steps.items()}
        self.run(*WORKBENCH, "export", project, "--out", last, key)
        closing = ("close-out", project, "--pack", last, "--delete-raw-evidence", key)
        return figures | {"close-out": self.run(*WORKBENCH, *closing)}


def measure(folder, items, repeats, with_the_rest):
    """Gives each step's run of the median time, and prints it beside the baseline's."""
    bench = Bench(folder / str(items), items)
    rounds = [bench.measure() for _ in range(repeats)]
    figures = {step: sorted(each[step] for each in rounds)[repeats // 2] for step in rounds[0]}
    if with_the_rest:
        figures |= bench.measure_the_rest()
    baseline = figures[BASELINE]
    print(f"{f'{items:,} items':<22}{'Clock':>10}{'Ratio':>7}{'CPU':>11}{'Ratio':>7}{'Peak':>9}")
    for step, (seconds, cpu_seconds, megabytes) in figures.items():
        clock = f"{seconds:8.3f} s {seconds / baseline.seconds:6.2f}"
        cpu = f"{cpu_seconds:8.3f} s {cpu_seconds / baseline.cpu_seconds:6.2f}"
        print(f"{step:<22}{clock} {cpu} {megabytes:5.0f} MB", flush=True)
    return figures


def targets(smallest, largest):
    """Gives each target's name, what was measured, and the most that is allowed."""
    for step in HELD_TO_BASELINE:
        ratio = largest[step].seconds / largest[BASELINE].seconds
        yield f"{step}, in times the baseline", ratio, MOST_TIMES_BASELINE
    if largest is not smallest:
        growth = largest[EXPORT].seconds / smallest[EXPORT].seconds
        yield f"{EXPORT}, in times that of the smallest size", growth, MOST_EXPORT_GROWTH
    yield f"{EDIT}, in seconds", largest[EDIT].seconds, MOST_EDIT_SECONDS
    peak, step = max((each.megabytes, step) for step, each in largest.items() if step != BASELINE)
    yield f"peak memory ({step}), in MB", peak, MOST_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--repeats", type=int, default=1, help="the median is reported")
    parser.add_argument("--all", action="store_true", help="also the commands with no time target")
    parser.add_argument("--keep", type=Path, help="a new folder for the files, projects and packs")
    parser.add_argument("--edit", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.edit:
        print(json.dumps(slowest_edit(options.edit)))
        return 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        sizes = [
            measure(folder, items, options.repeats, options.all and items == max(options.items))
            for items in sorted(options.items)
        ]
    results = list(targets(sizes[0], sizes[-1]))
    for name, measured, most in results:
        verdict = "MISSED" if measured > most else "Met"
        print(f"{verdict}: {name}: {measured:.3g}, and at most {most}")
    return int(any(measured > most for _, measured, most in results))


if __name__ == "__main__":
    sys.exit(main())
