"""A method's named sets of results, of which the newest is scored."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from workbench.methods.common.columns import Failure, in_utc
from workbench.model.evidence.table import StoredTable, TableKind
from workbench.rules.rows import Rows, joined


@dataclass(frozen=True, slots=True)
class Result:
    """A row of a result table. Each further field of a subclass is the column of its name."""

    id: str
    failure: Failure | None
    failure_detail: str | None

    @property
    def is_adverse(self) -> bool:
        raise NotImplementedError

    @property
    def truth(self) -> tuple[object, ...]:
        """What the row tested and what was expected of it. None is a part that it does not give."""
        raise NotImplementedError

    def is_same_test(self, other: "Result") -> bool:
        return self.has_truth(other.truth)

    def has_truth(self, truth: tuple[object, ...]) -> bool:
        pairs = zip(self.truth, truth, strict=True)
        return all(None in pair or pair[0] == pair[1] for pair in pairs)


R = TypeVar("R", bound=Result)


@dataclass(frozen=True, eq=False)
class ResultSet(Generic[R]):
    name: str
    results: Sequence[R]
    columns: Collection[str] = ()

    @property
    def label(self) -> str:
        return self.name or "Unnamed"

    @cached_property
    def ids(self) -> Counter[str]:
        return Counter(result.id for result in self.results)

    @cached_property
    def failures(self) -> list[R]:
        return [result for result in self.results if result.failure]


@dataclass(frozen=True, eq=False)
class ResultSets(Generic[R]):
    every: Sequence[ResultSet[R]]
    """Oldest first."""
    replaced: Sequence[R]
    """The rows of files that a corrected version has replaced."""
    passed_over: Sequence[str] = ()
    """Adverse ids that joined an older set after the scored one came, and that no time places."""

    @cached_property
    def scored(self) -> ResultSet[R]:
        return self.every[-1] if self.every else ResultSet("", ())

    @cached_property
    def earlier(self) -> list[R]:
        return [result for each in self.every[:-1] for result in each.results]

    @cached_property
    def dropped(self) -> dict[str, bool]:
        """The ids of earlier sets that the scored one lacks, and whether each was ever adverse."""
        found: dict[str, bool] = {}
        for result in self.earlier:
            if result.id not in self.scored.ids:
                found[result.id] = found.get(result.id) or result.is_adverse
        return found

    @cached_property
    def relabelled(self) -> list[str]:
        """The ids that were adverse before, and whose test is no longer the same one."""
        now = {result.id: result for result in self.scored.results}
        return [
            old.id
            for old in (*self.earlier, *self.replaced)
            if old.is_adverse and old.id in now and not old.is_same_test(now[old.id])
        ]

    @property
    def ever_adverse(self) -> list[str]:
        every = (*self.replaced, *self.earlier, *self.scored.results)
        return [result.id for result in every if result.is_adverse]

    @cached_property
    def corrected_away(self) -> list[str]:
        """The ids that were adverse in a replaced file, and are in no set now."""
        before = dict.fromkeys(result.id for result in self.replaced if result.is_adverse)
        current = (*self.earlier, *self.scored.results)
        still = {result.id for result in current if result.id in before and result.is_adverse}
        return [each for each in before if each not in still]


def read_sets(
    kind: TableKind,
    tables: Sequence[tuple[StoredTable, Rows]],
    record: type[R],
    outcomes: Sequence[str],
    time_column: str = "",
) -> ResultSets[R]:
    """Group results into sets. `tables` are all those of the kind, in the order of import."""
    gone = {table.replaces for table, _ in tables}
    # A row without an id is never the same row as one in another file.
    parts = [
        rows.plus(only_in=[None if own else table.id for own in rows[kind.key[-1]]])
        for table, rows in tables
        if table.id not in gone
    ]
    replaced = [r for t, rows in tables if t.id in gone for r in _records(kind, rows, record)]
    whole = joined(parts, (*kind.key, "only_in"), outcomes) if parts else Rows({})
    # A corrected file keeps its set's place, so mending an old set does not make it the newest.
    names = dict.fromkeys(name for _, rows in tables for name in rows["result_set"])
    by_name = {name: whole.where(own == name for own in whole["result_set"]) for name in names}
    by_name = {name: rows for name, rows in by_name.items() if len(rows)}
    order = list(by_name)
    is_timed = len(order) > 1 and all(rows.has(time_column) for rows in by_name.values())
    if is_timed:
        order.sort(key=lambda name: max(map(moment_of, filter(None, by_name[name][time_column]))))

    def columns_of(name: str | None) -> set[str]:
        return {column for rows in parts if name in rows["result_set"] for column in rows.columns}

    every = [ResultSet(n or "", _records(kind, by_name[n], record), columns_of(n)) for n in order]
    late = [] if is_timed or len(order) < 2 else _late_for_other_sets(tables, order[-1])
    passed_over = [r.id for rows in late for r in _records(kind, rows, record) if r.is_adverse]
    return ResultSets(every, replaced, passed_over)


def _late_for_other_sets(
    tables: Sequence[tuple[StoredTable, Rows]], scored: str | None
) -> list[Rows]:
    """The rows of other sets in files that came after the scored set began."""
    places: dict[str | None, int] = {}
    for place, (table, _) in enumerate(tables):
        places[table.id] = places.get(table.replaces, place)
    began = min(places[table.id] for table, rows in tables if scored in rows["result_set"])
    gone = {table.replaces for table, _ in tables}
    return [
        rows.where(own != scored for own in rows["result_set"])
        for table, rows in tables
        if table.id not in gone and places[table.id] > began
    ]


def moment_of(cell: str) -> datetime:
    return in_utc(datetime.fromisoformat(cell))


def _records(kind: TableKind, rows: Rows, record: type[R]) -> list[R]:
    ids = [own or f"row {n}" for n, own in enumerate(rows[kind.key[-1]], start=1)]
    failures = [cell and Failure(cell) for cell in rows["failure"]]
    given: dict[str, Sequence[Any]] = {"id": ids, "failure": failures}
    columns = [given.get(f.name) or rows[f.name.removesuffix("_")] for f in fields(record)]
    return list(map(record, *columns))
