"""A tool's export, joined to the trials that the project has, item by item.

An export is a window on the tool's log, so it replaces a table only where the user says so. An item
that it updates is in both tables, and the later one counts.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.actions.importing.tables.export_items import Shows, match_items
from workbench.actions.importing.tables.ledger import Ledger, RunChange
from workbench.actions.importing.tables.overlap import SOURCE_ROW, Earlier
from workbench.actions.importing.tables.versions import NOTHING
from workbench.base.formatting import count, listing
from workbench.model.evidence.table import RUN_ID_COLUMN, StoredTable
from workbench.model.evidence.vocabulary import NotCounted
from workbench.readers.reading import ReadTable
from workbench.readers.tables.as_logged import CASE_BY_HAND, LEFT_OUT, MARKS, UNFINISHED
from workbench.readers.tables.exports.export_rows import ATTEMPTS, CASE_IS_DEFAULT, PROCESS, TOOL
from workbench.readers.tables.questions import Choice, NeedsAnswer, Question
from workbench.readers.tables.runs.executions import EXECUTION_ID, MAY_BE_COPY
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import TRIALS

_OF_ONE_ATTEMPT = (
    *("halt_reason", "wrote", "record_correct", "checked_by", "effect_verdict", "strength"),
    *("started_at", "ended_at", "latency_s", *MARKS),
)
_STATED = (
    *("outcome", "record_correct", "wrote"),
    *("case_id", "fault_class", "expected", "bundle_digest"),
)
"""Where a new row of the same attempt gives another value in one of these, it corrects the old."""

Row = dict[str, Any]


@dataclass
class JoinedExport:
    change: RunChange
    copies: list[str] = field(default_factory=list)
    """The runs of the rows that tell nothing new."""
    held_elsewhere: int = 0
    """How many of those rows no other page of this export has."""
    outgrows: list[str] = field(default_factory=list)
    """The tables whose items it has all of."""

    def not_counted(self, ledger: Ledger, replaces: str) -> dict[NotCounted, int]:
        read = self.change.read
        same = [t for t in ledger.current_tables() if _is_same_file(read, t) and t.id != replaces]
        if not same:
            return dict(read.table.not_counted + Counter({NotCounted.COPIED: len(self.copies)}))
        # The file is in the account already, with the process that is now chosen as left out.
        retries = self.change.rows["retries"]
        added = sum(1 + (retries[row] or 0) for row in self.change.added)
        regained = min(added, sum(t.not_counted.get(NotCounted.LEFT_OUT, 0) for t in same))
        return {NotCounted.LEFT_OUT: -regained} if regained else {}


@dataclass(frozen=True, slots=True)
class _Held:
    table: Earlier
    row: int
    shows: Shows


def latest_first(tables: list[ReadTable]) -> list[ReadTable]:
    """Reorder the exports of one import, so that a retry is known before the attempt it repeats."""

    def lateness(read: ReadTable) -> tuple[str, int]:
        starts, retries = read.table.column("started_at"), read.table.column("retries")
        return max(filter(None, starts), default=""), max(filter(None, retries), default=0)

    exports = iter(sorted((r for r in tables if r.table.export), key=lateness, reverse=True))
    return [next(exports) if read.table.export else read for read in tables]


def join_export(read: ReadTable, new_id: str, ledger: Ledger, replaces: str) -> JoinedExport:
    """Sort the rows into new items, updates and copies. `replaces` is as for `place`."""
    tables = [t for t in ledger.current_tables() if t.kind == TRIALS.name and not t.format]
    earlier = [ledger.earlier(table) for table in reversed(tables)]
    others = [table for table in earlier if table.stored.id != replaces]
    rows = Rows(read.table.columns).plus(**{SOURCE_ROW: read.table.numbers})
    rows = rows.plus(case_id=_cases(rows, others))
    held, doubtful = _find_held(read, rows, earlier, replaces)
    columns = {name: list(column) for name, column in rows.columns.items()}
    added = [row for row in range(len(rows)) if row not in held]
    joined = JoinedExport(RunChange(read, new_id, Rows(columns), added))
    _put(columns, MAY_BE_COPY, dict.fromkeys(doubtful.difference(held), True))
    if replaces in ("", NOTHING):
        _update(joined, columns, held)
        joined.change.notes += _notes(joined, held)
    else:
        _replace(joined, columns, held, ledger, replaces)
    _number_on(joined.change, columns, ledger)
    shown = {each.table.rows[RUN_ID_COLUMN][each.row] for each in held.values()}
    if added:
        joined.outgrows = [e.stored.id for e in earlier if shown.issuperset(e.rows[RUN_ID_COLUMN])]
    return joined


def _is_same_file(read: ReadTable, table: StoredTable) -> bool:
    return (read.sha256, read.sheet) == (table.sha256, table.sheet)


def _put(columns: dict[str, list[Any]], name: str, values: dict[int, Any]) -> None:
    for row, value in values.items():
        if name not in columns:
            columns[name] = [None] * len(columns[SOURCE_ROW])
        columns[name][row] = value


def _cases(rows: Rows, earlier: list[Earlier]) -> Sequence[Any]:
    """Give each process the case that earlier exports gave it.

    One export of a queue may name it, and the next not. Two queues never share a case.
    """
    if not any(rows[CASE_IS_DEFAULT]):
        return rows["case_id"]
    own_tool, cases = rows[TOOL][0], dict[str | None, str]()
    for table in reversed(earlier):
        named = dict.fromkeys(table.rows.each(TOOL, CASE_IS_DEFAULT, PROCESS, "case_id"))
        for tool, is_default, process, case in named:
            if is_default and tool == own_tool:
                cases.setdefault(process, case)
    for process, name in dict(rows.each(PROCESS, "case_id")).items():
        taken = {case for other, case in cases.items() if other}
        if process in cases:
            continue
        if process is None:
            cases[process] = taken.pop() if len(taken) == 1 else name
        elif None in cases and cases[None] not in taken:
            cases[process] = cases[None]
        else:
            cases[process] = f"{name} {process}" if name in taken else name
    return list(map(cases.__getitem__, rows[PROCESS]))


def _find_held(
    read: ReadTable, rows: Rows, earlier: list[Earlier], replaces: str
) -> tuple[dict[int, _Held], set[int]]:
    """Find the rows whose items the project has, and those that only an answer tells apart."""
    held: dict[int, _Held] = {}
    doubtful, seen = set[int](), set[str]()
    for table in earlier:
        run_ids = table.rows[RUN_ID_COLUMN]
        match = match_items(
            rows,
            (row for row in range(len(rows)) if row not in held),
            table.rows,
            (row for row, run_id in enumerate(run_ids) if run_id not in seen),
            is_same_file=_is_same_file(read, table.stored),
        )
        seen.update(run_ids)
        pairs = match.pairs
        if replaces == table.stored.id:
            pairs = pairs | match.doubtful
        elif replaces == NOTHING:
            doubtful.update(match.doubtful)
        elif match.doubtful:
            raise _copies_or_repeats(read, table, list(match.doubtful))
        held |= {row: _Held(table, *found) for row, found in pairs.items()}
    return held, doubtful


def _copies_or_repeats(read: ReadTable, table: Earlier, rows: list[int]) -> NeedsAnswer:
    numbers = listing(str(read.table.numbers[row]) for row in sorted(rows))
    text = (
        f"{count(len(rows), 'row')} ({numbers}) may be executions that {table.label} holds too, "
        "and no id says. Is this a correction?"
    )
    choices = [Choice(NOTHING, "these are further rows, and both tables count")]
    if not table.is_in_this_import:
        replacing = f"it takes the place of all of {table.stored.path}"
        choices.insert(0, Choice(table.stored.id, replacing))
    question = Question("replaces", text, tuple(choices))
    return NeedsAnswer(
        read.shown, questions=[question], path=read.file, member=read.member, sheet=read.sheet
    )


def _update(joined: JoinedExport, columns: dict[str, list[Any]], held: dict[int, _Held]) -> None:
    """Make each held row what both tables say of its item. The others are copies."""
    change, befores = joined.change, list[Row]()
    page = change.read.table.page
    for row, each in sorted(held.items()):
        old = _row(each.table.rows.columns, each.row)
        new = _row(columns, row)
        merged = _merged(old, new, each.shows, _is_same_file(change.read, each.table.stored))
        if merged == old:
            joined.copies.append(old[RUN_ID_COLUMN])
            is_same_page = page and page.series == each.table.stored.series
            if not (is_same_page and each.shows is Shows.SAME):
                joined.held_elsewhere += 1
            continue
        merged[SOURCE_ROW] = new[SOURCE_ROW]
        for name in (new.keys() | merged.keys()) - {RUN_ID_COLUMN}:
            _put(columns, name, {row: merged.get(name)})
        change.changed[row] = len(befores)
        befores.append(old)
        change.earlier = each.table
    if change.earlier:
        names = {name for before in befores for name in before}
        rows = Rows({name: [before.get(name) for before in befores] for name in names})
        change.earlier = Earlier(change.earlier.stored, rows)


def _replace(
    joined: JoinedExport,
    columns: dict[str, list[Any]],
    held: dict[int, _Held],
    ledger: Ledger,
    replaces: str,
) -> None:
    """Put the rows in the place of a table's. Those that another table has are copies."""
    change, tables = joined.change, ledger.current_tables()
    place = [table.id for table in tables].index(replaces)
    change.earlier = ledger.earlier(tables[place])
    for row, each in sorted(held.items()):
        old = _row(each.table.rows.columns, each.row)
        if each.table.stored.id != replaces:
            joined.copies.append(old[RUN_ID_COLUMN])
            continue
        new = _row(columns, row)
        columns["trial"][row] = old.get("trial") if old["case_id"] == new["case_id"] else None
        names = (old.keys() | new.keys()) - {"trial", SOURCE_ROW, RUN_ID_COLUMN}
        is_same = all(old.get(name) == new.get(name) for name in names)
        (change.kept if is_same else change.changed)[row] = each.row
    later = (
        ledger.earlier(table).rows for table in tables[place + 1 :] if table.kind == TRIALS.name
    )
    updated = {run_id for rows in later for run_id in rows[RUN_ID_COLUMN]}
    paired = {*change.kept.values(), *change.changed.values()}
    run_ids = enumerate(change.old[RUN_ID_COLUMN])
    change.removed = [row for row, run_id in run_ids if row not in paired and run_id not in updated]


def _row(columns: Any, row: int) -> Row:
    return {name: column[row] for name, column in columns.items() if column[row] is not None}


def _merged(old: Row, new: Row, shows: Shows, is_read_again: bool) -> Row:
    """Give one row for an item. Its last attempt decides, and the other row fills what it can."""
    kept = ["trial", SOURCE_ROW, MAY_BE_COPY, CASE_IS_DEFAULT, CASE_BY_HAND]
    if CASE_IS_DEFAULT in new:  # Only a column of the file moves an item to another case.
        new = new | {"case_id": old["case_id"]}
    if shows is Shows.EARLIER or (shows is Shows.SAME and new.get(UNFINISHED)):
        merged = _without_result(new) | old
    elif shows is Shows.LATER or old.get(UNFINISHED):
        merged = _without_result(old) | new
    elif (is_read_again and TOOL in old) or _corrects(new, old):
        checks = {name: old[name] for name in ("record_correct", "checked_by") if name in old}
        merged = _without_result(old) | checks | new
    elif TOOL in old:
        merged = new | old
    else:
        return old  # It was read as a plain table, in words that need not be these.
    merged |= _chain(old, new, shows) | {name: old.get(name) for name in kept}
    return {name: value for name, value in merged.items() if value is not None}


def _corrects(new: Row, old: Row) -> bool:
    differs = any(new[name] != old.get(name) for name in _STATED if name in new)
    return differs or new.get(LEFT_OUT) != old.get(LEFT_OUT)


def _without_result(row: Row) -> Row:
    return {name: value for name, value in row.items() if name not in _OF_ONE_ATTEMPT}


def _chain(old: Row, new: Row, shows: Shows) -> Row:
    """Count the attempts that the two rows show between them."""
    first, last = (new, old) if shows is Shows.EARLIER else (old, new)
    joined = (row.get(ATTEMPTS) or row.get(EXECUTION_ID) or "" for row in (old, new))
    ids = list(dict.fromkeys(each for text in joined for each in text.split("|") if each))
    before = first.get("retries", 0) if shows is Shows.SAME else first.get("retries", 0) + 1
    retries = max(last.get("retries", 0), before, len(ids) - 1)
    return (
        {"retries": retries, ATTEMPTS: "|".join(ids) if len(ids) > 1 else None} if retries else {}
    )


def _number_on(change: RunChange, columns: dict[str, list[Any]], ledger: Ledger) -> None:
    """Number the new trials on from the last of their case, unless their own numbers are free."""
    trials, cases, marks = columns["trial"], columns["case_id"], change.rows[LEFT_OUT]
    unnumbered = (row for row in change.changed if not trials[row])
    rows = [row for row in (*change.added, *unnumbered) if not marks[row]]
    used = {(run.case_id, run.trial) for run in (*ledger.before.runs, *ledger.runs)}
    own = {(cases[row], trials[row]) for row in rows if trials[row]}
    if len(own - used) == len(rows):
        return
    last: dict[str, int] = defaultdict(int)
    for case, trial in used:
        if trial.isdecimal() and len(trial) < 10:
            last[case] = max(last[case], int(trial))
    for row in rows:
        last[cases[row]] += 1
        trials[row] = str(last[cases[row]])


def _notes(joined: JoinedExport, held: dict[int, _Held]) -> list[str]:
    notes = []
    if joined.copies and not joined.change.is_empty:
        notes.append(
            f"Counted once, being in the project already: {count(len(joined.copies), 'row')}."
        )
    tables = {each.table.stored.id: each.table.rows for each in held.values()}
    for table_id in (table_id for table_id, rows in tables.items() if not rows.has(TOOL)):
        notes.append(
            f"{table_id} has some of these items in cases of its own, where they stay. To move "
            f"them into one case, import an export with all of them with --replaces {table_id}."
        )
    return notes
