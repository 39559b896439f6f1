"""Adding the tables of a reading to a batch, each in its own way."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.actions.importing.tables.checks import take_checks
from workbench.actions.importing.tables.exports import join_export, latest_first
from workbench.actions.importing.tables.ledger import Ledger, RunChange
from workbench.actions.importing.tables.lookalikes import find_lookalikes
from workbench.actions.importing.tables.overlap import SOURCE_ROW, Overlap
from workbench.actions.importing.tables.partial_exports import (
    raise_if_partial,
    settle_partial_exports,
)
from workbench.actions.importing.tables.run_records import steps_of_rows
from workbench.actions.importing.tables.selection import choose_model, drop_harmless_rows
from workbench.actions.importing.tables.trials import take_trials
from workbench.actions.importing.tables.versions import NOTHING, Placement, find_replaced, place
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.progress import Progress
from workbench.model.evidence.batch import Batch
from workbench.model.evidence.ids import table_id
from workbench.model.evidence.problem import Problem
from workbench.model.evidence.table import RUN_ID_COLUMN, StoredTable
from workbench.model.evidence.vocabulary import NotCounted
from workbench.readers.reading import ReadTable
from workbench.readers.results.formats import FORMATS
from workbench.readers.table_digest import digest_of_values
from workbench.readers.tables.as_logged import LEFT_OUT
from workbench.readers.tables.runs.executions import MAY_BE_COPY
from workbench.readers.tables.table import Table
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, SPRINT_TABLES, STEPS, TRIALS

_STEPS_NOT_USED = "The bundle lists its own steps, so these are not used."
_UNMAPPED = "The mapping skips rows or changes results, so the file's own rows are kept on record."


@dataclass
class TakenTable:
    read: ReadTable
    stored: StoredTable | None = None
    """None where the project held all of it already."""
    added: int = 0
    notes: list[str] = field(default_factory=list)
    run_ids: list[str] = field(default_factory=list)
    """The runs that its rows are, for a table of trials."""
    outgrows: list[str] = field(default_factory=list)
    """The shorter tables whose rows it has all of."""

    def describe(self) -> str:
        read, stored = self.read, self.stored
        what = f"{count(len(read.table.numbers), 'row')} of {read.table.kind.name}"
        if read.table.export:
            what = f"{read.table.export}, {count(read.table.size, 'row')}"
        if read.format:
            tally = [f"{n:,} {name}" for name, n in read.totals.items() if n and name != "records"]
            what = f"{FORMATS[read.format]}, {count(read.totals['records'], 'record')}"
            if tally:
                what += f" ({', '.join(tally)})"
        if stored is None:
            return f"{read.shown}: {what}, with nothing new"
        line = f"{read.shown}: {what}, as {stored.id}"
        if stored.replaces:
            line += (
                f". It replaces {stored.replaces}: {stored.changed:,} changed, "
                f"{stored.removed:,} removed, {self.added:,} added"
            )
        elif stored.changed:
            line += f": {self.added:,} added, {stored.changed:,} updated"
        return line


@dataclass
class Intake:
    tables: list[TakenTable] = field(default_factory=list)
    blobs: dict[str, bytes] = field(default_factory=dict)
    """Rows to put in the store, by their hash."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def run_ids(self) -> list[str]:
        return [run_id for table in self.tables for run_id in table.run_ids]

    def warnings(self) -> list[str]:
        return [
            f"{table.read.shown}: {note}"
            for table in self.tables
            for note in (*table.notes, *(q.describe() for q in table.read.table.questions))
        ]


def take_tables(
    session: Session, tables: list[ReadTable], batch: Batch, replaces: str, progress: Progress
) -> tuple[Batch, Intake]:
    """Add each table to the batch. `replaces` names the table that one of them corrects."""
    ledger = Ledger(session, batch)
    is_named = replaces.strip().casefold() not in ("", NOTHING)
    target = find_replaced(replaces, ledger.current_tables()) if is_named else None
    if target and sum(read.table.kind.name == target.kind for read in tables) != 1:
        raise Refusal(f"{target.id} is a {target.kind} table. Import exactly one in its place.")
    choose_model(tables, ledger, target)
    taken = []
    # Checks come last, to find the trials that the same import brings.
    for read in sorted(latest_first(tables), key=lambda read: read.table.kind is RECORD_CHECKS):
        progress.report(f"Comparing {read.shown} with the project")
        # A step has one row, so steps cannot be further ones with the same names.
        adds = bool(replaces.strip()) and not is_named and read.table.kind is not STEPS
        answer = NOTHING if adds else ""
        if target and target.kind == read.table.kind.name:
            answer = target.id
        if own := _take_unmapped(read, ledger, answer):
            taken.append(own)
            answer = own.stored.id if own.stored else answer
        taken.append(_take(read, ledger, answer))
    lengths = {i: t.read.table.size for t in taken for i in t.outgrows}
    settle_partial_exports(ledger, lengths)
    problems = [problem for problem in ledger.problems if problem.id not in ledger.settles]
    return ledger.batch(), Intake(taken, ledger.blobs, problems)


def _take_unmapped(read: ReadTable, ledger: Ledger, replaces: str) -> TakenTable | None:
    """Store the rows as the file has them, for the mapped ones to replace. None if known."""
    own = read.table.unmapped
    if own is None:
        return None
    table = Table(read.table.kind, own.columns, own.numbers, notes=[_UNMAPPED])
    taken = _take(replace(read, table=table), ledger, replaces)
    return taken if taken.stored else None


def _take(read: ReadTable, ledger: Ledger, replaces: str) -> TakenTable:
    if read.table.kind is TRIALS:
        drop_harmless_rows(read.table, ledger)
    kind, rows = read.table.kind, Rows(read.table.columns)
    digest = digest_of_values(read.table, read.sha256, read.totals)
    taken = TakenTable(read, notes=list(read.table.notes))
    current = [table for table in ledger.current_tables() if table.kind == kind.name]
    if read.table.export:
        return _take_export(taken, digest, ledger, replaces)
    if replaces in ("", NOTHING) and _is_known(taken, digest, current, ledger, replaces):
        return taken

    if kind is TRIALS and not read.format:
        if replaces == NOTHING and (twin := _in_another_order(rows, current, ledger)):
            taken.notes.append(f"It has the rows of {twin} in another order, and counts once.")
            return taken
        rows = rows.plus(**{SOURCE_ROW: read.table.numbers})
    placement = place(read, rows, list(map(ledger.earlier, current)), replaces, digest)
    if placement.lookalikes:
        marks = enumerate(rows[MAY_BE_COPY])
        rows = rows.plus(**{MAY_BE_COPY: [n in placement.lookalikes or mark for n, mark in marks]})
    change = _change(read, table_id(len(ledger.every_table) + 1), rows, placement)
    if not replaces and placement.corrects and placement.corrects.finishes_runs:
        # An export of what has finished since takes nothing back.
        change.protected, change.removed = dict.fromkeys(change.removed), []
    overlaps = filter(None, {placement.corrects, *placement.shared.values()})
    taken.outgrows = [o.earlier.stored.id for o in overlaps if change.added and not o.removed]
    if kind is TRIALS:
        change.returned = _withdrawn_runs(change, ledger, are_further=replaces == NOTHING)
        take_trials(change, ledger, digest)
        taken.run_ids = [*change.run_ids.values(), *placement.shared_values(RUN_ID_COLUMN)]
    elif kind is RECORD_CHECKS:
        take_checks(change, ledger)
    elif kind is STEPS and (chosen := ledger.sprint().binding.chosen) and chosen.steps:
        change.notes.append(_STEPS_NOT_USED)
    taken.notes += [*change.notes, *_placement_notes(read, placement, current)]
    # A results file that gives no trial is still put on record, once.
    if change.is_empty and (len(rows) or any(table.digest == digest for table in current)):
        return taken
    _store(
        taken,
        change,
        ledger,
        digest=digest,
        replaces=change.earlier.stored.id if change.earlier else "",
        left_out=read.table.left_out,
        not_counted=_not_counted(change, placement, ledger) if kind is TRIALS else {},
    )
    return taken


def _take_export(taken: TakenTable, digest: str, ledger: Ledger, replaces: str) -> TakenTable:
    read, page = taken.read, taken.read.table.page
    joined = join_export(read, table_id(len(ledger.every_table) + 1), ledger, replaces)
    change = joined.change
    change.returned = _withdrawn_runs(change, ledger, are_further=replaces == NOTHING)
    take_trials(change, ledger, digest)
    if replaces in ("", NOTHING):
        replaces, change.protected = "", {}  # The earlier table still stands for those rows.
    taken.run_ids, taken.outgrows = [*change.run_ids.values(), *joined.copies], joined.outgrows
    taken.notes += change.notes
    # A page with no new item still counts towards the whole export.
    is_needed = page and page.total > page.rows and (joined.held_elsewhere or not joined.copies)
    is_new_file = all(table.sha256 != read.sha256 for table in ledger.every_table)
    if not change.is_empty or (is_new_file and (is_needed or not read.table.numbers)):
        _store(
            taken,
            change,
            ledger,
            digest=digest,
            replaces=replaces,
            left_out=read.table.left_out + joined.held_elsewhere,
            not_counted=joined.not_counted(ledger, replaces),
        )
    return taken


def _store(taken: TakenTable, change: RunChange, ledger: Ledger, **fields: Any) -> None:
    """Put the table on record, with these further fields of a `StoredTable`."""
    read, kind, page = taken.read, taken.read.table.kind, taken.read.table.page
    result = change.result(with_runs=kind is TRIALS or kind is RECORD_CHECKS)
    stored = StoredTable(
        id=change.id,
        kind=kind.name,
        path=read.path,
        sha256=read.sha256,
        steps=steps_of_rows(result) if kind is STEPS else (),
        sheet=read.sheet,
        encoding=read.table.encoding,
        format=read.format,
        counted=len(result) - sum(map(bool, result[LEFT_OUT])),
        series=page.series if page else "",
        series_rows=page.total if page else 0,
        has_next_page=bool(page and page.has_next),
        changed=len(change.changed),
        removed=len(change.removed),
        supplied=read.table.unmapped.supplied if read.table.unmapped else (),
        lookalikes=find_lookalikes(kind, result, ledger.session.evidence, bool(fields["replaces"])),
        notes=tuple(taken.notes),
        **fields,
    )
    ledger.add(stored, result, rows_apart=any(kind is own for own in SPRINT_TABLES))
    raise_if_partial(read, ledger)
    taken.stored, taken.added = stored, len(change.added)


def _not_counted(change: RunChange, placement: Placement, ledger: Ledger) -> dict[NotCounted, int]:
    """Count the executions that became no run, nor were one when the file was read before."""
    read = change.read
    totals = read.table.not_counted + Counter({NotCounted.COPIED: len(placement.shared)})
    withdrawn = sum(len(e.rows) for e in ledger.withdrawn() if e.stored.sha256 == read.sha256)
    if change.earlier and change.earlier.stored.sha256 == read.sha256:
        withdrawn += len(change.removed)
    for reason in (NotCounted.LEFT_OUT, NotCounted.COPIED):
        known = min(withdrawn, totals[reason])
        totals[reason] -= known
        withdrawn -= known
    return dict(+totals)


def _withdrawn_runs(change: RunChange, ledger: Ledger, *, are_further: bool) -> dict[int, str]:
    """Find the added rows that are withdrawn runs, so that each comes back as itself."""
    found: dict[int, str] = {}
    added = set(change.added)
    for earlier in ledger.withdrawn():
        overlap, run_ids = Overlap(change.read, change.rows, earlier), earlier.rows[RUN_ID_COLUMN]
        unchanged = {new: old for new, old in overlap.pairs.items() if new not in overlap.changed}
        pairs = overlap.copies if are_further else overlap.copies | unchanged
        if overlap.is_doubtful and change.earlier:
            pairs = overlap.pairs  # As a correction, the table shows executions that were there.
        found |= {new: run_ids[old] for new, old in pairs.items() if new in added}
    return found


def _is_known(
    taken: TakenTable, digest: str, current: list[StoredTable], ledger: Ledger, replaces: str
) -> bool:
    read = taken.read
    if twin := next((table for table in current if table.digest == digest), None):
        # Otherwise its rows are compared: some may be protected, or were counted once.
        return replaces == NOTHING and NotCounted.COPIED not in twin.not_counted
    if read.table.questions and any(table.sha256 == read.sha256 for table in current):
        read.table.questions.clear()  # An earlier import of this file has answered them.
        return True
    old = next((table for table in ledger.every_table if table.digest == digest), None)
    if old:
        taken.notes.append(
            f"It equals {old.id}, which a later version replaced, and was not taken again. "
            "To go back to it, name the table that it replaces with --replaces."
        )
    return old is not None


def _in_another_order(rows: Rows, current: list[StoredTable], ledger: Ledger) -> str:
    """Find a table of trials that has just these rows, as a copy that was sorted does."""
    names = [field.name for field in TRIALS.fields]
    for table in current:
        earlier = ledger.earlier(table).rows
        if len(earlier) == len(rows) and Counter(earlier.each(*names)) == Counter(
            rows.each(*names)
        ):
            return table.id
    return ""


def _change(read: ReadTable, new_id: str, rows: Rows, placement: Placement) -> RunChange:
    overlap = placement.corrects
    pairs = overlap.pairs if overlap else {}
    added = [row for row in range(len(rows)) if row not in pairs and row not in placement.shared]
    change = RunChange(read, new_id, rows, added)
    if overlap:
        change.earlier, change.removed = overlap.earlier, overlap.removed
        change.kept = {new: old for new, old in pairs.items() if new not in overlap.changed}
        change.changed = {new: old for new, old in pairs.items() if new in overlap.changed}
    return change


def _placement_notes(
    read: ReadTable, placement: Placement, current: list[StoredTable]
) -> list[str]:
    may_be_further = any(overlap.is_doubtful for overlap in set(placement.shared.values()))
    if may_be_further or 0 < len(placement.shared) < len(read.table.numbers):
        holders = listing(
            sorted({overlap.earlier.stored.id for overlap in placement.shared.values()})
        )
        are_copies = read.table.kind is TRIALS and all(
            row in overlap.copies for row, overlap in placement.shared.items()
        )
        further = "" if are_copies else " If they are further ones, give --replaces none."
        rows = count(len(placement.shared), "row")
        return [f"Counted once, being in {holders} already: {rows}.{further}"]
    namesakes = [t.id for t in current if (t.path, t.sheet) == (read.path, read.sheet)]
    if namesakes and not (placement.shared or placement.corrects or read.format):
        return [
            f"It counts beside {listing(namesakes)}, of the same name. If it is a correction, "
            f"import it again with --replaces {namesakes[-1]}."
        ]
    return []
