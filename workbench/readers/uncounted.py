"""What a table that is not counted would have shown."""

from workbench.base.errors import Refusal
from workbench.model.evidence.batch import Recognised, UnreadEvidence, sheet_digest
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Risk
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.layout import layout_with_preset
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.table import Table, read_table
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, STEPS, TRIALS


def wrong_records(table: Table) -> int:
    """Count the checks that say no, other than those of runs that reported no success."""
    if table.kind is RECORD_CHECKS:
        return sum(right is False for right in table.column("record_correct"))
    if table.kind is not TRIALS:
        return 0
    rows = zip(table.column("outcome"), table.column("record_correct"), strict=True)
    return sum(outcome in CLAIMS_SUCCESS and right is False for outcome, right in rows)


def unguarded_steps(table: Table) -> int:
    """Count the consequential steps that are said to check no identity or no effect."""
    if table.kind is not STEPS:
        return 0
    rows = zip(*map(table.column, ("risk", "identity_check", "effect")), strict=True)
    return sum(
        bool(risk) and Risk(risk).is_consequential and False in guards for risk, *guards in rows
    )


def unread_sheet(grid: Grid, mapping: Mapping, shown: str, sha256: str) -> list[UnreadEvidence]:
    """Make the record of a sheet that was passed over, if it shows anything adverse."""
    for each in (mapping.model_copy(update={"sheet": ""}), Mapping()):
        try:
            layout, fitted = layout_with_preset(grid, each)
            if layout.kind is None or layout.missing:
                continue
            table = read_table(layout, layout.kind, fitted)
        except Refusal:
            continue
        outcomes = table.column("outcome") if table.kind is TRIALS else []
        unread = UnreadEvidence(
            what=Recognised.RUNS if outcomes else Recognised.TABLE,
            path=f"{shown}, sheet {grid.name}",
            sha256=sheet_digest(sha256, grid.name),
            runs=len(outcomes),
            unsuccessful=sum(bool(word) and word not in CLAIMS_SUCCESS for word in outcomes),
            wrong_records=wrong_records(table),
            unguarded=unguarded_steps(table),
        )
        if unread.unsuccessful or unread.wrong_records or unread.unguarded:
            return [unread]
    return []
