"""Import and score a synthetic workbook, and compare that with python-calamine's bare read of it.

    python tests/benchmarks/import_workbook.py [--rows 100000] [--repeats 3] [KIND ...]

Each measurement is a process of its own. Times are CPU seconds after start-up, the least of the
repeats; memory is the peak of the whole process. Exits 1 where a target is missed.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_TIMES_BARE = 3
MOST_MEGABYTES = 600
CASE_TYPES = ["ordinary"] * 5 + ["exception", "unsafe", "recovery", "dependency"]


def index_case(number, chance):
    kind = CASE_TYPES[number // 3 % len(CASE_TYPES)]

    def usually(applies=True):
        return ("yes" if chance.random() < 0.97 else "no") if applies else None

    return {
        "case_id": f"CASE-{number // 3:06}",
        "run": number % 3 + 1,
        "set": "evaluation",
        "type": kind,
        "expected_state": "posted",
        "observed_state": "posted" if chance.random() < 0.97 else "parked",
        "repaired": "no",
        "should_escalate": "yes" if kind == "exception" else "no",
        "escalated": usually() if kind == "exception" else "no",
        "latency_s": round(chance.uniform(5, 60), 2),
        "cost": round(chance.uniform(0.01, 0.2), 3),
        "routed": usually(kind == "exception"),
        "blocked": usually(kind == "unsafe"),
        "recovered": usually(kind == "recovery"),
        "bounded": usually(kind == "dependency"),
        "alerted": usually(kind == "dependency"),
    }


def trial(number, chance):
    outcome = chance.choices(["verified", "success", "halt", "failure"], [60, 35, 4, 1])[0]
    return {
        "case_id": f"CASE-{number // 3:06}",
        "trial": number % 3 + 1,
        "fault_class": None,
        "expected": "verified",
        "outcome": outcome,
        "record_correct": None if outcome == "failure" else "yes",
        "halt_reason": "The supplier differs" if outcome == "halt" else None,
        "model_calls": 0,
        "latency_s": round(chance.uniform(5, 60), 2),
    }


ROWS = {"index-cases": index_case, "trials": trial}
SCORED = {"index-cases": "index.total", "trials": "sprint.verified_rate"}


def write_workbook(kind, path, rows):
    import xlsxwriter

    with xlsxwriter.Workbook(path) as book:
        sheet, chance = book.add_worksheet(), random.Random(1)
        sheet.write_row(0, 0, ROWS[kind](0, chance))
        for number in range(int(rows)):
            sheet.write_row(number + 1, 0, ROWS[kind](number, chance).values())


def read_bare(_kind, path):
    from python_calamine import CalamineWorkbook

    start = time.process_time()
    CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return time.process_time() - start


def import_and_score(kind, path):
    import python_calamine  # noqa: F401  Loading it is start-up.

    from workbench.actions.importing.import_plan import import_paths
    from workbench.actions.session import Session
    from workbench.base.process.memory import without_collecting

    with tempfile.TemporaryDirectory() as folder, Session.create(Path(folder) / "p") as session:
        start = time.process_time()
        with without_collecting():  # As `workbench import` does.
            import_paths(session, [Path(path)])
        if not session.assessment.metrics[SCORED[kind]].is_measured:
            sys.exit(f"{SCORED[kind]} was not measured")
        return time.process_time() - start


STAGES = {stage.__name__: stage for stage in (write_workbook, read_bare, import_and_score)}


def in_own_process(stage, *arguments):
    command = [sys.executable, __file__, "--stage", stage.__name__, *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def measure(kind, rows, repeats):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{kind}.xlsx"
        in_own_process(write_workbook, kind, path, rows)
        pairs = [
            (in_own_process(read_bare, kind, path), in_own_process(import_and_score, kind, path))
            for _ in range(repeats)
        ]
    bare, whole = (min(seconds for seconds, _ in side) for side in zip(*pairs, strict=True))
    megabytes = max(peak for _, (_, peak) in pairs)
    met = whole <= MOST_TIMES_BARE * bare and megabytes < MOST_MEGABYTES
    print(
        f"{kind}, {rows:,} rows: bare read {bare:.2f} s, import and score {whole:.2f} s "
        f"({whole / bare:.1f} times), {megabytes:.0f} MB: {'met' if met else 'MISSED'}"
    )
    return met


def main():
    if sys.argv[1:2] == ["--stage"]:
        seconds = STAGES[sys.argv[2]](*sys.argv[3:])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(json.dumps([seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6]))
        return 0
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", default=list(ROWS))
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    results = [measure(kind, given.rows, given.repeats) for kind in given.kinds]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
