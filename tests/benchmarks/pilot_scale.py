"""Ten lanes over 10,000 and 100,000 items: python tests/benchmarks/pilot_scale.py"""

import random
import sys
import time
from datetime import date

from workbench.decision.assessment import assess
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.model.migrations import FORMAT_VERSION
from workbench.model.project.project import Project

CLASSES = ("fine", "curt", "offensive")


def table(kind, rows):
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return StoredTable(id=kind, kind=kind, path=kind, sha256=kind, columns=columns)


def facts_of(size):
    """Weighted and clustered items, each with two ratings, and a review for every tenth."""
    chance, items, ratings, reviews = random.Random(1), [], [], []

    def near(truth):
        return truth if chance.random() < 0.9 else chance.choice(CLASSES)

    for number in range(size):
        truth, named = chance.choice(CLASSES), {"item_id": f"item-{number}"}
        item = named | {"lane": f"lane-{number % 10}"}
        design = {"stratum": f"s{number % 3}", "weight": 1.0 + number % 3}
        answer = {"predicted": near(truth), "confidence": chance.random(), "latency_s": 1.0}
        items.append(item | design | answer | {"reference": truth, "cluster": f"c{number // 40}"})
        ratings += [item | {"rater": rater, "outcome": near(truth)} for rater in "AB"]
        if number % 10 == 0:
            arm = ("human_only", "evidence", "evidence_and_verdict")[number % 3]
            review = {"arm": arm, "reviewer": f"r{number % 90}", "order": number}
            reviews.append(named | review | {"reference": truth, "decision": near(truth)})
    kinds = {"pilot-items": items, "pilot-ratings": ratings, "pilot-reviews": reviews}
    project = Project(format_version=FORMAT_VERSION, id="0" * 16, as_of=date(2026, 1, 5))
    tables = tuple(table(kind, rows) for kind, rows in kinds.items())
    return Facts(project=project, evidence=Evidence(tables=tables))


def seconds(size):
    """Processor time from nothing, and again with the tables unchanged, as after an edit."""
    facts, taken = facts_of(size), []
    for _ in range(2):
        start = time.process_time()
        assess(facts)
        taken.append(time.process_time() - start)
    return taken


def main():
    seconds(100)  # Loads the libraries.
    best = {size: min(seconds(size) for _ in range(3)) for size in (10_000, 100_000)}
    for size, (first, again) in best.items():
        print(f"{size:,} items: {first:.3f} s, and {again:.3f} s after an edit")
    ratio = best[100_000][0] / best[10_000][0]
    print(f"Ratio: {ratio:.1f}")
    return 0 if ratio <= 12 else 1


if __name__ == "__main__":
    sys.exit(main())
