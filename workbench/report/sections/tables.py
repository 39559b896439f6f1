"""Part of the identification: the imported tables, and what their corrections changed."""

from collections.abc import Iterator

from workbench.base.formatting import count, joined, listing
from workbench.document.blocks import Block, Cell, Column
from workbench.document.tone import Tone
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.run import Run
from workbench.model.evidence.table import ReplacedRun, StoredTable
from workbench.report.sections.common import Row, capped
from workbench.report.words import NONE

_PARTS = {
    "case_id": "case",
    "fault_class": "fault class",
    "expected": "expectation",
    "reported": "outcome",
    "stop": "reason",
    "wrote": "write",
    "effects": "effect verdict",
    "bundle_digest": "bundle",
    "inputs": "input",
    "model_calls": "model calls",
    "retries": "retries",
    "latency_s": "duration",
    "started_at": "start",
    "cost": "cost",
}


def imported_tables(evidence: Evidence) -> Iterator[Block]:
    successors = {table.replaces: table.id for table in evidence.tables}
    columns = [Column("Id", 1), Column("File", 5.4), Column("Rows", 1.8), Column("Standing", 2.4)]
    rows = [_table_row(table, successors.get(table.id, "")) for table in evidence.tables]
    yield from capped(columns, rows, "facts.json", title="Imported tables and results")
    yield from _replaced_runs(evidence)


def _table_row(table: StoredTable, successor: str) -> Row:
    kind = f"{table.format} results" if table.format else table.kind
    name = joined(table.path, table.sheet)
    left_out = f"{count(table.left_out, 'other')} left out" if table.left_out else ""
    correction = ""
    if table.replaces:
        correction = (
            f"Replaces {table.replaces}: {table.changed:,} changed, {table.removed:,} removed"
        )
    return (
        table.id,
        Cell(f"{name} ({kind})", detail=" ".join(table.notes)),
        Cell(f"{table.counted or table.size:,}", detail=left_out),
        Cell(f"Replaced by {successor}" if successor else "Counts", detail=correction),
    )


def _replaced_runs(evidence: Evidence) -> Iterator[Block]:
    if not evidence.replaced:
        return
    latest = {run.id: run for run in evidence.runs}
    rows: list[Row] = [
        (
            entry.earlier.id,
            _as_given(entry.earlier, Tone.WARN if entry.was_adverse else Tone.PLAIN),
            "Withdrawn" if entry.withdrawn else _as_given(latest[entry.earlier.id], Tone.PLAIN),
            Cell(entry.table, detail=_what_changed(entry, latest[entry.earlier.id])),
        )
        for entry in sorted(evidence.replaced, key=lambda entry: not entry.was_adverse)
    ]
    columns = [Column("Run", 1), Column("Was", 3.5), Column("Is now", 3.5), Column("By", 2.6)]
    yield from capped(columns, rows, "facts.json", title="Trials that a corrected file changed")


def _what_changed(entry: ReplacedRun, now: Run) -> str:
    changed = [
        word for name, word in _PARTS.items() if getattr(now, name) != getattr(entry.earlier, name)
    ]
    parts = [f"Changed: {listing(changed)}."] if changed else []
    if entry.was_adverse:
        parts.append("The earlier result was adverse.")
    return " ".join(parts)


def _as_given(run: Run, tone: Tone) -> Cell:
    expects = run.fault_class or (f"expects {run.expected}" if run.expected else "")
    place = joined(run.case_id or NONE, f"trial {run.trial}" if run.trial else "", expects)
    return Cell(run.reported.label, tone, place)
