"""The project as it will stand, while the tables of one import are added to it one by one."""

from dataclasses import dataclass, field
from typing import Any

import pydantic_core

from workbench.actions.importing.tables.overlap import SOURCE_ROW, Earlier
from workbench.actions.session import Session
from workbench.base.files import sha256_bytes
from workbench.methods.registry import method_inputs
from workbench.model.evidence.batch import Batch, Evidence
from workbench.model.evidence.problem import Problem
from workbench.model.evidence.run import RecordCheck, Run
from workbench.model.evidence.table import RUN_ID_COLUMN, ReplacedRun, StoredTable
from workbench.model.evidence.vocabulary import Found
from workbench.readers.reading import ReadTable
from workbench.readers.tables.questions import NeedsAnswer, RowError
from workbench.rules.rows import Rows
from workbench.rules.sprint.sprint import Sprint, assess_sprint


@dataclass
class RunChange:
    """What one table does to the project. Rows are places in the table's columns."""

    read: ReadTable
    id: str
    rows: Rows
    added: list[int]
    earlier: Earlier | None = None
    kept: dict[int, int] = field(default_factory=dict)
    """For a row that is as it was, its place in the earlier table. So for `changed`."""
    changed: dict[int, int] = field(default_factory=dict)
    removed: list[int] = field(default_factory=list)
    protected: dict[int, int | None] = field(default_factory=dict)
    """Rows of the earlier table that no correction may change or remove, each with its new row."""
    returned: dict[int, str] = field(default_factory=dict)
    """Those of the added rows that are runs which an earlier version withdrew."""
    run_ids: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def old(self) -> Rows:
        return self.earlier.rows if self.earlier else Rows({})

    @property
    def is_empty(self) -> bool:
        return not (self.added or self.changed or self.removed)

    def refusal(self, causes: list[tuple[int, str, str, str]]) -> NeedsAnswer:
        """Make the error for bad cells. Each cause is a row, a column, a message and the value."""
        read = self.read
        errors = [RowError(read.table.numbers[row], *rest) for row, *rest in causes]
        return NeedsAnswer(read.shown, errors, path=read.file, member=read.member, sheet=read.sheet)

    def result(self, with_runs: bool) -> Rows:
        """The rows that the new table stands for."""
        own = sorted([*self.added, *self.kept, *self.changed])
        if len(own) == len(self.rows) and not self.protected:
            columns: dict[str, Any] = dict(self.rows.columns)
        else:
            names = dict.fromkeys(
                [*self.rows.columns, *(self.old.columns if self.protected else ())]
            )
            columns = {
                name: [*map(self.rows[name].__getitem__, own), *self._protected_cells(name)]
                for name in names
            }
        if with_runs:
            columns[RUN_ID_COLUMN] = [
                *map(self.run_ids.get, own),
                *self._protected_cells(RUN_ID_COLUMN),
            ]
        return Rows(columns)

    def _protected_cells(self, name: str) -> list[Any]:
        if name == SOURCE_ROW:
            numbers = self.rows[name]
            return [None if new is None else numbers[new] for new in self.protected.values()]
        column = self.old[name]
        return [column[row] for row in self.protected]


class Ledger:
    def __init__(self, session: Session, batch: Batch) -> None:
        """`batch` is what the same import brings besides its tables."""
        self.session = session
        self._batch = batch
        self.before: Evidence = session.evidence.plus(batch)
        self.tables: list[StoredTable] = []
        self.runs: list[Run] = []
        self.run_count = len(self.before.runs)
        self.checks: list[RecordCheck] = []
        self.replaced: list[ReplacedRun] = []
        self.withdrawn_checks: list[int] = []
        self.problems: list[Problem] = []
        self.settles: list[str] = []
        self.blobs: dict[str, bytes] = {}
        self._rows: dict[str, Rows] = {}
        self._sprint = None if batch.runs or batch.bundles else session.assessment.sprint
        self._runs_assessed = (0, 0)

    def batch(self) -> Batch:
        added: dict[str, list[Any]] = {
            "tables": self.tables,
            "runs": self.runs,
            "checks": self.checks,
            "replaced": self.replaced,
            "withdrawn_checks": self.withdrawn_checks,
            "problems": self.problems,
            "settles": self.settles,
        }
        return self._batch.model_copy(
            update={name: (*getattr(self._batch, name), *more) for name, more in added.items()}
        )

    def sprint(self) -> Sprint:
        """Assess the sprint with the runs that this import has added so far."""
        state = (len(self.runs), len(self.replaced))
        if self._sprint is None or state != self._runs_assessed:
            evidence = self.session.evidence.plus(self.batch())
            facts = self.session.assessment.facts.model_copy(update={"evidence": evidence})
            self._sprint, self._runs_assessed = assess_sprint(facts, method_inputs(facts)), state
        return self._sprint

    @property
    def every_table(self) -> list[StoredTable]:
        return [*self.before.tables, *self.tables]

    def current_tables(self) -> list[StoredTable]:
        replaced = {table.replaces for table in self.every_table}
        return [table for table in self.every_table if table.id not in replaced]

    def earlier(self, table: StoredTable) -> Earlier:
        if table.id not in self._rows:
            columns = table.columns
            if table.rows_sha256:
                columns = pydantic_core.from_json(self.session.folder.store.read(table.rows_sha256))
            self._rows[table.id] = Rows(columns)
        return Earlier(table, self._rows[table.id], any(table is t for t in self.tables))

    def withdrawn(self) -> list[Earlier]:
        """For each replaced table, its rows whose runs are withdrawn still."""
        back = {run.id for run in self.runs}
        by_table: dict[str, set[str]] = {}
        for entry in self.before.replaced:
            if entry.withdrawn and entry.earlier.id not in back:
                by_table.setdefault(entry.table, set()).add(entry.earlier.id)
        tables, found = {table.id: table for table in self.before.tables}, []
        for table_id, run_ids in by_table.items():
            held = self.earlier(tables[tables[table_id].replaces])
            rows = held.rows.where(run_id in run_ids for run_id in held.rows[RUN_ID_COLUMN])
            found.append(Earlier(held.stored, rows))
        return found

    def add(self, table: StoredTable, rows: Rows, *, rows_apart: bool) -> None:
        """Add a table. With `rows_apart`, its rows go to the store and not into the facts."""
        update: dict[str, Any] = {"columns": rows.columns}
        if rows_apart:
            content = pydantic_core.to_json(rows.columns)
            update = {"rows_sha256": sha256_bytes(content)}
            self.blobs[update["rows_sha256"]] = content
        self.tables.append(table.model_copy(update=update))
        self._rows[table.id] = rows

    def withdraw_confirmations(self, change: RunChange) -> None:
        """Take back each yes that the corrected table no longer gives. A no always stays."""
        if change.earlier is None:
            return
        was, now = change.old["record_correct"], change.rows["record_correct"]
        run_ids = change.old[RUN_ID_COLUMN]
        dropped = [old for new, old in change.changed.items() if now[new] is not True]
        runs = {run_ids[old] for old in (*dropped, *change.removed) if was[old] is True}
        runs -= {run for row, run in change.run_ids.items() if now[row] is True}
        parents = {table.id: table.replaces for table in self.every_table}
        lineage = [change.earlier.stored.id]
        while parents[lineage[-1]]:
            lineage.append(parents[lineage[-1]])
        self.withdrawn_checks += [
            place
            for place, check in enumerate(self.before.checks)
            if check.run_id in runs and check.table in lineage and check.found is Found.RIGHT
        ]
