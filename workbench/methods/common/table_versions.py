"""A method's tables as they stood before later files changed them.

Each function is cached by its evidence, so that the results of a version are worked out once.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import StoredTable, Value
from workbench.rules.rows import Rows

RowKeys = tuple[tuple[str, tuple[str, ...]], ...]
"""Each kind of table, with the columns that tell its rows apart."""

AS_FOUND = "_as_found"
"""Ends the name of a derived column that holds another's values as they were found."""


def with_rows(evidence: Evidence, rows_by_table: Mapping[str, Rows]) -> Evidence:
    tables = tuple(
        table.model_copy(update={"columns": dict(rows_by_table[table.id].columns)})
        if table.id in rows_by_table
        else table
        for table in evidence.tables
    )
    return evidence.model_copy(update={"tables": tables})


def columns_as_found(rows: Rows) -> dict[str, Sequence[Any]]:
    """The columns that are to stand in for others, by the names of those."""
    found = (name for name in rows.columns if name.endswith(AS_FOUND))
    return {name.removesuffix(AS_FOUND): rows[name] for name in found}


@cache_by_identity
def before_corrections(evidence: Evidence, keys: RowKeys) -> list[tuple[list[str], Evidence]]:
    """For each corrected file, the evidence without it and later ones, and the tables restored."""
    key_of = dict(keys)
    tables = [table for table in evidence.tables if table.kind in key_of]
    successors = {table.replaces: table for table in tables if table.replaces}
    versions = []
    for place in (place for place, table in enumerate(tables) if table.replaces):
        gone = {table.replaces for table in tables[:place]}
        restored, names = {}, []
        for old in (t for t in tables[:place] if t.id in successors and t.id not in gone):
            new = old
            while new.id in successors:
                new = successors[new.id]
            if (rows := _uncorrected(old, new, key_of[old.kind])) is not None:
                restored[new.id] = rows
                names.append(old.id)
        if restored:
            versions.append((names, with_rows(evidence, restored)))
    return versions


def _uncorrected(old: StoredTable, new: StoredTable, key: Sequence[str]) -> Rows | None:
    """The old rows, with what the new table merely supplies. None if that is all that it does."""
    old_places, new_places = (places_by_key(Rows(table.columns), key) for table in (old, new))
    pairs = [(place, new_places.get(identity)) for identity, place in old_places.items()]
    has_dropped = any(twin is None for _, twin in pairs)
    # Where rows have gone, new ones may be the same under other ids.
    added = [] if has_dropped else [p for own, p in new_places.items() if own not in old_places]
    columns, has_changed = {}, False
    for name in old.columns | new.columns:
        before, after = old.column(name), new.column(name)
        cells = [(before[place], None if twin is None else after[twin]) for place, twin in pairs]
        columns[name] = [
            now if was is None and name not in new.supplied else was for was, now in cells
        ]
        has_changed = has_changed or columns[name] != [now for _, now in cells]
        columns[name] += [after[place] for place in added]
    return Rows(columns) if has_dropped or has_changed else None


def places_by_key(rows: Rows, key: Sequence[str]) -> dict[tuple[Any, ...], int]:
    """Each row's place, by its key and by how many rows before it have that key."""
    seen: Counter[tuple[Any, ...]] = Counter()
    places = {}
    for place, identity in enumerate(rows.each(*key)):
        places[(*identity, seen[identity])] = place
        seen[identity] += 1
    return places


@cache_by_identity
def without_lookalikes(evidence: Evidence, kinds: tuple[str, ...]) -> tuple[int, Evidence] | None:
    """Drop the rows that may be copies under new ids, and count those of the current tables."""
    changed = {}
    for table in evidence.tables:
        if table.kind in kinds and (marked := set(table.lookalikes)):
            changed[table.id] = Rows(table.columns).where(
                n not in marked for n in range(table.size)
            )
    number = sum(len(t.lookalikes) for kind in kinds for t in evidence.current_tables(kind))
    return (number, with_rows(evidence, changed)) if number else None


@dataclass(frozen=True)
class Labels:
    """Columns in which a blank already counts as something, so filling one in is a ruling."""

    kind: str
    key: tuple[str, ...]
    result: str
    """A row that has a value here has its result."""
    defaults: tuple[tuple[str, Value], ...]
    """Each column, with what a blank counts as."""


@cache_by_identity
def without_late_labels(evidence: Evidence, labels: Labels) -> tuple[int, Evidence] | None:
    """Blank the labels that rows were given only after their results, and count those rows."""
    tables = [table for table in evidence.tables if table.kind == labels.kind]
    if len(tables) < 2:
        return None
    rows = {table.id: Rows(table.columns) for table in tables}
    changed: dict[str, Rows] = {}
    relabelled = set()
    for name, default in labels.defaults:
        labelled: set[Any] = set()
        unlabelled: set[Any] = set()
        for table in tables:
            own = rows[table.id]
            keys, cells = list(own.each(*labels.key)), list(own[name])
            for place, key in enumerate(keys):
                if key in unlabelled and cells[place] not in (None, default):
                    cells[place] = None
                    relabelled.add(key)
            if cells != own[name]:
                changed[table.id] = rows[table.id] = own.plus(**{name: cells})
            labelled.update(key for key, cell in zip(keys, cells, strict=True) if cell is not None)
            results = zip(keys, own[labels.result], strict=True)
            unlabelled.update(key for key, result in results if result and key not in labelled)
    return (len(relabelled), with_rows(evidence, changed)) if changed else None


@cache_by_identity
def without_repeats(
    evidence: Evidence, kind: str, key: tuple[str, ...], result: str
) -> tuple[int, Evidence] | None:
    """Drop the rows that give a second, different result for one key, and count them."""
    tables = list(evidence.current_tables(kind))
    if len(tables) < 2:
        return None
    first: dict[tuple[Any, ...], tuple[StoredTable, int]] = {}
    changed, dropped = {}, 0
    for table in tables:
        wanted = []
        for place, (*identity, outcome) in enumerate(table.rows(*key, result)):
            earlier, at = first.get(tuple(identity), (table, place))
            wanted.append(earlier is table or _agree(earlier, at, table, place))
            if outcome is not None:
                first.setdefault(tuple(identity), (table, place))
        if not all(wanted):
            changed[table.id] = Rows(table.columns).where(wanted)
            dropped += wanted.count(False)
    return (dropped, with_rows(evidence, changed)) if changed else None


def _agree(one: StoredTable, row: int, other: StoredTable, other_row: int) -> bool:
    shared = one.columns.keys() & other.columns.keys()
    pairs = ((one.columns[name][row], other.columns[name][other_row]) for name in shared)
    return all(old is None or new is None or old == new for old, new in pairs)


@cache_by_identity
def each_set_alone(evidence: Evidence, kind: str) -> list[tuple[str, int, Evidence]]:
    """For each of several sets of results: its name, its first table's place, and it alone."""
    places: dict[str | None, int] = {}
    current = {name for t in evidence.current_tables(kind) for name in t.column("result_set")}
    for place, table in enumerate(evidence.tables):
        for name in dict.fromkeys(table.column("result_set")) if table.kind == kind else ():
            if name in current:
                places.setdefault(name, place)
    if len(places) < 2:
        return []
    rows = {table.id: Rows(table.columns) for table in evidence.tables if table.kind == kind}

    def alone(name: str | None) -> Evidence:
        kept = {t: own.where(each == name for each in own["result_set"]) for t, own in rows.items()}
        return with_rows(evidence, kept)

    return [(name or "", place, alone(name)) for name, place in places.items()]
