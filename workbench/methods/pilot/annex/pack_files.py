"""The pilot's figures, decisions and whole tables, for the pack."""

from collections import Counter
from collections.abc import Iterator, Sequence

from workbench.base.csvio import Value, to_csv
from workbench.base.jsonio import readable
from workbench.methods.common.table_rows import table_csv
from workbench.methods.pilot.results import Results
from workbench.methods.pilot.scorecard import PilotResult
from workbench.methods.pilot.table_rows import current_rows, held_against
from workbench.methods.pilot.tables import KINDS

Sheet = Iterator[Sequence[Value]]


def pack_files(judged: PilotResult) -> dict[str, bytes]:
    results = judged.results
    tables = {kind.name: (kind, current_rows(results.facts, kind)) for kind in KINDS}
    return {
        "pilot-decisions.json": readable(_decisions(judged)),
        "pilot-references.csv": to_csv(_references(results)),
        "pilot-confusion.csv": to_csv(_confusion(results)),
        "pilot-risk-coverage.csv": to_csv(_curves(results)),
        **{f"{name}.csv": table_csv(*table) for name, table in tables.items() if table[1]},
    }


def _decisions(judged: PilotResult) -> dict[str, object]:
    lanes = [
        {
            "lane": name,
            **judged.results.lanes[name].record.model_dump(mode="json"),
            "decision": verdict.decision,
            "stated_decision": verdict.chosen,
            "most_allowed": verdict.ceiling,
        }
        for name, verdict in judged.verdicts.items()
    ]
    stops = [
        {
            "stop": each.stop,
            "immediate": each.is_immediate,
            "lanes": list(each.lanes),
            "by": each.by,
        }
        for each in judged.stops
    ]
    return {"registration": judged.results.registered.standing, "lanes": lanes, "stops": stops}


def _references(results: Results) -> Sheet:
    names = ("item_id", "split", "reference", "basis")
    yield ("lane", *names)
    for name, result in results.lanes.items():
        yield from ((name, *row) for row in result.lane.items.each(*names))


def _confusion(results: Results) -> Sheet:
    yield ("lane", "reference", "predicted", "items", "weight")
    for name, result in results.lanes.items():
        scored = result.lane.test.only("reference", "predicted", "weight").where(result.lane.scored)
        items: Counter[tuple[str | None, str]] = Counter()
        weights: dict[tuple[str | None, str], float] = {}
        for reference, answer, weight in scored.each("reference", "predicted", "weight"):
            cell = (held_against(reference, answer), answer)
            items[cell] += 1
            weights[cell] = weights.get(cell, 0) + (weight or 1)
        yield from ((name, *cell, number, weights[cell]) for cell, number in items.items())


def _curves(results: Results) -> Sheet:
    yield ("lane", "threshold", "coverage", "risk")
    for name, result in results.lanes.items():
        if curve := result.lane.curve:
            columns = (curve.thresholds.tolist(), curve.coverage.tolist(), curve.risk.tolist())
            yield from (
                (name, *(round(n, 9) for n in point)) for point in zip(*columns, strict=True)
            )
