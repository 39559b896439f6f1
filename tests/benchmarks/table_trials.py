"""Measure each command on 10,000 and 100,000 trials from a CSV file.

    python tests/benchmarks/table_trials.py [--rows 10000 100000] [--keep FOLDER]

The table is a synthetic work queue: a few cases, and an input and a start time for each row. Times
are CPU seconds of the command and its children, with start-up. Memory is the peak of its largest
process. Exits 1 where a target is missed.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

WORKBENCH = (sys.executable, "-m", "workbench")
MOST_MEGABYTES = 600
MOST_EXPORT_GROWTH = 4
MOST_EDIT_SECONDS = 0.1
FAULTS = ("wrong_record", "stale_target", "dialog_interruption", "focus_theft")
REASONS = ("The supplier is blocked", "No order has this number", "The period is closed")


def queue_item(number, chance):
    fault = FAULTS[number // 100 % len(FAULTS)] if number % 100 == 0 else ""
    outcome = "halt" if fault else chance.choices(["success", "halt", "failure"], [95, 4, 1])[0]
    started = datetime(2026, 9, 1, tzinfo=UTC) + timedelta(seconds=25 * number)
    return {
        "case_id": fault or chance.choice(["invoice", "credit-note", "reminder"]),
        "trial": number + 1,
        "fault_class": fault,
        "input_id": f"INV-{4_000_000 + number}",
        "outcome": outcome,
        "record_correct": "yes" if chance.random() < 0.999 else "no",
        "halt_reason": chance.choice(REASONS) if outcome == "halt" else "",
        "started_at": started.isoformat(),
        "latency_s": round(chance.uniform(5, 24), 2),
    }


def write_table(path, rows):
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, queue_item(0, chance))
        writer.writeheader()
        writer.writerows(queue_item(number, chance) for number in range(rows))


def slowest_edit(project):
    """Of a few that judge no run again, each with its assessment and its save."""
    from workbench.actions.session import Session

    edits = {
        "identification.customer": "Example Ltd",
        "economics.runs_per_month.value": 4000,
        "plan.targets.trials_per_case": 4,
        "plan.targets.verified_rate": 0.99,
    }
    times = []
    with Session.open(project) as session:
        assert session.assessment.sprint.trials
        for key, value in edits.items():
            began = time.process_time()
            session.edit("Edit", {key: value})
            assert session.assessment.findings
            times.append(time.process_time() - began)
    return max(times)


def run(folder, *command):
    """Gives the command's CPU seconds and peak megabytes. What it printed is in printed.txt."""
    env = os.environ | {
        "WORKBENCH_HOME": str(folder / "home"),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }
    with (folder / "printed.txt").open("w") as printed:
        child = subprocess.Popen(command, stdout=printed, stderr=subprocess.STDOUT, env=env)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"Failed: {command}\n{(folder / 'printed.txt').read_text()}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak / 1e6


def measure(folder, rows):
    folder.mkdir(parents=True)
    table, project, pack = folder / "trials.csv", folder / "project", folder / "pack"
    write_table(table, rows)
    run(folder, *WORKBENCH, "new", project)
    commands = {
        "import": ("import", project, table),
        "status": ("status", project),
        "status --json": ("status", project, "--json"),
        "scrubbed export": ("export", project, "--out", pack, "--one-time-key"),
        "verify": ("verify", pack),
    }
    figures = {name: run(folder, *WORKBENCH, *command) for name, command in commands.items()}
    _, megabytes = run(folder, sys.executable, __file__, "--edit", project)
    figures["edit"] = float((folder / "printed.txt").read_text()), megabytes
    for name, (seconds, megabytes) in figures.items():
        print(f"{rows:>9,} trials  {name:<16} {seconds:7.3f} s {megabytes:5.0f} MB")
    return figures


def misses(smallest, largest):
    for name, (_, megabytes) in largest.items():
        if megabytes > MOST_MEGABYTES:
            yield f"{name} takes more than {MOST_MEGABYTES} MB"
    growth = largest["scrubbed export"][0] / smallest["scrubbed export"][0]
    if growth > MOST_EXPORT_GROWTH:
        yield f"the export grows {growth:.1f} times, and may grow {MOST_EXPORT_GROWTH} times"
    if largest["edit"][0] > MOST_EDIT_SECONDS:
        yield f"an edit takes more than {MOST_EDIT_SECONDS} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="a new folder for the projects and packs")
    parser.add_argument("--edit", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.edit:
        print(slowest_edit(options.edit))
        return 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        figures = [measure(folder / str(rows), rows) for rows in sorted(options.rows)]
    missed = list(misses(figures[0], figures[-1]))
    for miss in missed:
        print(f"MISSED: {miss}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
