"""Measure the workbench at 500 and 5,000 runs, each figure beside its baseline.

    python tests/benchmarks/scale.py [--runs 500 5000] [--repeats 3] [--only PART,...] [--in FOLDER]

With `--runs 5000 --repeats 1 --only import,verify,window` it takes a few minutes and 12 GB.
Everything takes about 25 GB in FOLDER. It needs a machine that does nothing else, and exits 1 where
a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from window_speed import print_activities, print_targets
from window_speed import targets as window_targets

TESTS = Path(__file__).resolve().parents[1]
WORKBENCH = Path(sys.executable).with_name("workbench")
BAGIT = (sys.executable, "-m", "bagit", "--quiet", "--validate")
STEP = (sys.executable, "-m", "benchmarks.scale_steps")
BASELINES = ("hashing", "cp -r", "bagit", "floor of import", "floor of verify")
PARTS = ("import", "verify", "export", "window")


class Bench:
    """Stays small: a child's peak memory counts from its parent's size."""

    def __init__(self, folder, runs):
        self.folder, self.runs = folder / str(runs), runs
        self.evidence = self.folder / "evidence"
        self.times, self.megabytes = defaultdict(list), defaultdict(int)
        self.processor_times = defaultdict(list)
        self.pages, self.window = 0, {}
        self._env = os.environ | {
            "WORKBENCH_HOME": str(folder / "home"),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
            "PYTHONPATH": str(TESTS),
        }
        self._env.pop("PYTHONDONTWRITEBYTECODE", None)

    def seconds(self, name):
        return statistics.median(self.times[name])

    def run(self, *command):
        """Gives what it printed, its time, the peak memory of its largest process, and CPU time."""
        began = time.perf_counter()
        child = subprocess.Popen(command, stdout=subprocess.PIPE, env=self._env, text=True)
        with child.stdout:
            printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise SystemExit(f"Failed: {' '.join(map(str, command))}\n{printed}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return printed, time.perf_counter() - began, round(peak / 1e6), sum(usage[:2])

    def measure(self, name, reads, *command):
        """What it reads is in the system's cache, and nothing waits to be written."""
        os.sync()
        self.run(*STEP, "hash_every_file", reads)
        printed, seconds, megabytes, processor = self.run(*command)
        self.processor_times[name].append(processor)
        self.times[name].append(seconds)
        self.megabytes[name] = max(self.megabytes[name], megabytes)
        print(f"{self.runs:,} runs, {name}: {seconds:.2f} s, {megabytes} MB", file=sys.stderr)
        return printed

    def generate(self):
        self.run(sys.executable, "-m", "benchmarks.large_campaign", str(self.runs), self.evidence)

    def one_round(self, number, parts):
        """Nothing is deleted meanwhile: a file system is slow to reuse what was just freed."""
        here, evidence = self.folder / f"round-{number}", self.evidence
        self.project = project = here / "project"
        self.run(WORKBENCH, "new", project)
        if parts & {"import", "export"}:
            self.measure("hashing", evidence, *STEP, "hash_every_file", evidence)
            self.measure("cp -r", evidence, "cp", "-r", evidence, here / "copy")
            self.measure("floor of import", evidence, *STEP, "files_alone", evidence, here / "bare")
        self.measure("import", evidence, WORKBENCH, "import", project, evidence)
        if parts == {"import"}:
            return
        self.run(*STEP, "sign", project)
        if parts & {"verify", "export"}:
            printed = self.export("raw export", here / "raw", "--raw")
            self.times["PDF"].append(float(printed.splitlines()[-1]))
        if "verify" in parts:
            self.measure("bagit", here / "raw", *BAGIT, here / "raw")
            self.measure("floor of verify", here / "raw", *STEP, "files_alone", here / "raw")
            self.measure("verify", here / "raw", WORKBENCH, "verify", here / "raw")
        if "export" in parts:
            self.measure("status", project, WORKBENCH, "status", project)
            self.pages = int(self.run(*STEP, "count_pages", here / "raw/report.pdf")[0])

    def export(self, name, out, *options):
        command = (*STEP, "export", self.project, "--out", out, "--one-time-key", *options)
        return self.measure(name, self.project, *command)

    def other_packs(self):
        """They have no baseline, and count towards memory and growth."""
        zipped = self.folder / "zipped"
        zipped.mkdir()
        self.export("scrubbed export", self.folder / "scrubbed")
        self.export("raw export as ZIP", zipped / "raw.zip", "--raw")
        self.measure("verify the ZIP", zipped, WORKBENCH, "verify", zipped / "raw.zip")

    def use_window(self):
        for folder in (self.evidence, self.project):
            self.run(*STEP, "hash_every_file", folder)
        program = (sys.executable, "-m", "benchmarks.window_speed")
        self.window = json.loads(self.run(*program, self.evidence, self.project, "--json")[0])


def targets(small, large, parts):
    """Each gives its name, the figure, and the most that it may be."""
    at = large.seconds
    ours = [name for name in large.times if name not in BASELINES]
    if "import" in parts:
        yield "import / (cp -r + hashing)", at("import") / (at("cp -r") + at("hashing")), 1.2
    if "verify" in parts:
        yield "verify / bagit", at("verify") / at("bagit"), 0.3
    if "export" in parts:
        ratio = (at("raw export") - at("PDF")) / (at("cp -r") + at("hashing"))
        yield "(raw export - PDF) / (cp -r + hashing)", ratio, 1.5
        yield "pages", large.pages, 59
        yield "status / import", at("status") / at("import"), 0.15
    if "export" in parts and small is not large:
        yield "PDF / PDF of the small project", at("PDF") / small.seconds("PDF"), 1.5
    yield from window_targets(large.window)
    yield "peak memory of a command, MB", max(large.megabytes[name] for name in ours), 600
    if small is not large:
        growth = max(at(name) / small.seconds(name) for name in ours)
        yield "steepest growth in time", growth, 1.1 * large.runs / small.runs


def report(benches):
    large = benches[-1]
    sizes = "".join(f"{bench.runs:>8,} runs" for bench in benches)
    print(f"{'':24}{sizes}   least to most        CPU   peak memory")
    for name, times in large.times.items():
        medians = "".join(f"{bench.seconds(name):11.2f} s" for bench in benches)
        peak = f"{large.megabytes[name]:8} MB" if large.megabytes[name] else ""
        processor = f"{statistics.median(large.processor_times[name] or times):9.2f} s"
        print(f"{name:24}{medians}{min(times):8.2f} to{max(times):6.2f}{processor}{peak}")
    if large.window:
        print(f"\nThe window at {large.runs:,} runs")
        print_activities(large.window)
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default=",".join(PARTS), help=f"some of {','.join(PARTS)}")
    parser.add_argument("--in", dest="folder", type=Path, help="else the temporary folder")
    given = parser.parse_args()
    parts = set(given.only.split(","))
    if unknown := parts - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory(dir=given.folder) as folder:
        benches = [Bench(Path(folder).resolve(), runs) for runs in sorted(set(given.runs))]
        for bench in benches:
            bench.generate()
            for number in range(given.repeats):
                bench.one_round(number, parts)
            if "export" in parts:
                bench.other_packs()
        if "window" in parts:
            benches[-1].use_window()
        report(benches)
        return 0 if print_targets(list(targets(benches[0], benches[-1], parts))) else 1


if __name__ == "__main__":
    sys.exit(main())
