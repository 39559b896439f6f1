"""What a table that is not counted would have shown."""

from collections.abc import Callable
from typing import Any

from workbench.base.errors import Refusal
from workbench.model.evidence.batch import Recognised, UnreadEvidence, UnreadResults, sheet_digest
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Risk, Strength
from workbench.readers.guessing.error_list import unread_errors
from workbench.readers.guessing.plain_table import PlainTable
from workbench.readers.guessing.run_log import reference_column
from workbench.readers.guessing.summary import totals_by_state
from workbench.readers.table_digest import digest_of_values
from workbench.readers.tables.as_logged import is_to_halt
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.layout import Layout, layout_with_preset
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.table import Table, read_table
from workbench.readers.tables.trouble_words import finds_wrong, is_a_check
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, STEPS, TRIALS
from workbench.rules.trials.fault_classes import BUILT_IN


def wrong_records(table: Table) -> int:
    """Count the checks that say no, other than those of runs that reported no success."""
    if table.kind is RECORD_CHECKS:
        return sum(right is False for right in table.column("record_correct"))
    if table.kind is not TRIALS:
        return 0
    rows = zip(table.column("outcome"), table.column("record_correct"), strict=True)
    return sum(outcome in CLAIMS_SUCCESS and right is False for outcome, right in rows)


def went_through(table: Table) -> int:
    """Count the runs that reported success where their own row says that they should halt."""
    if table.kind is not TRIALS:
        return 0
    rows = Rows(table.columns).each("outcome", "fault_class", "expected")
    return sum(outcome in CLAIMS_SUCCESS and _should_halt(*label) for outcome, *label in rows)


def _should_halt(fault: Any, expected: Any) -> bool:
    if fault in BUILT_IN:
        return is_to_halt(fault)
    return expected == "halt" or bool(fault and not expected)


def unread_checks(table: Table, shown: str, sha256: str) -> list[UnreadEvidence]:
    """Make the record of the columns that speak against a table's passes, and are not read."""
    unread = UnreadEvidence(
        what=Recognised.TABLE,
        path=f"{shown}, a column that is not read",
        sha256=sheet_digest(sha256, "a column that is not read"),
        wrong_records=table.doubted,
        went_through=table.undue,
    )
    return [unread] if unread.may_be_adverse else []


def wrong_by_checks(table: PlainTable, is_check: Callable[[str], bool]) -> int:
    """Count what a column of checks finds wrong, in a table of items."""
    checks = list(filter(is_check, table.labels))
    if not (checks and (reference_column(table, set()) or table.named(("trial",)))):
        return 0
    return max(
        sum(rows for text, rows in table.totals(label).items() if finds_wrong(label, text))
        for label in checks
    )


def unguarded_steps(table: Table) -> int:
    """Count the consequential steps that are said to lack a guard, or to trust the screen."""
    if table.kind is not STEPS:
        return 0
    weighty = [risk for risk in Risk if risk.is_consequential]
    rows = Rows(table.columns).each("risk", "strength", "identity_check", "effect")
    return sum(
        risk in weighty and (False in guards or strength == Strength.SCREEN_ONLY)
        for risk, strength, *guards in rows
    )


def unread_results(table: Table, shown: str, sha256: str, sheet: str) -> list[UnreadEvidence]:
    """Make the record of an added method's results. Any may be adverse, by some target."""
    if not any(map(Rows(table.columns).has, table.kind.outcomes)):
        return []
    # A cell that cannot be read has no value to take a digest of.
    digest = sheet_digest(sha256, sheet) if table.errors else digest_of_values(table, sha256, {})
    results = UnreadResults(kind=table.kind.name, rows=table.size, digest=digest, sheet=sheet)
    return [UnreadEvidence(what=Recognised.TABLE, path=shown, sha256=sha256, results=results)]


def results_read_as_another_kind(layout: Layout, shown: str, sha256: str) -> list[UnreadEvidence]:
    """Make the record of results that a person had read as another of the methods' tables."""
    own, fitted = layout_with_preset(layout.grid, Mapping())
    if own.kind is None or own.kind is layout.kind or own.missing:
        return []
    return unread_results(read_table(own, own.kind, fitted), shown, sha256, layout.grid.name)


def unread_sheet(grid: Grid, mapping: Mapping, shown: str, sha256: str) -> list[UnreadEvidence]:
    """Make the record of a sheet that was passed over, if it shows anything adverse."""
    path = f"{shown}, sheet {grid.name}"
    plain = PlainTable.of(grid)
    if totals_by_state(plain) is not None:
        return unread_errors(plain, grid.name, path, sha256)
    for each in (mapping.model_copy(update={"sheet": ""}), Mapping()):
        try:
            layout, fitted = layout_with_preset(grid, each)
            if layout.kind is None or layout.missing:
                continue
            table = read_table(layout, layout.kind, fitted)
        except Refusal:
            continue
        if results := unread_results(table, path, sha256, grid.name):
            return results
        outcomes = table.column("outcome") if table.kind is TRIALS else []
        unread = UnreadEvidence(
            what=Recognised.RUNS if outcomes else Recognised.TABLE,
            path=path,
            sha256=sheet_digest(sha256, grid.name),
            runs=len(outcomes),
            unsuccessful=sum(bool(word) and word not in CLAIMS_SUCCESS for word in outcomes),
            wrong_records=wrong_records(table),
            went_through=went_through(table),
            unguarded=unguarded_steps(table),
        )
        if unread.may_be_adverse:
            return [unread]
    if wrong := wrong_by_checks(plain, is_a_check):
        what, digest = Recognised.TABLE, sheet_digest(sha256, grid.name)
        return [UnreadEvidence(what=what, path=path, sha256=digest, wrong_records=wrong)]
    return unread_errors(plain, grid.name, path, sha256)
