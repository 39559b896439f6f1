"""The index's tables in a project: the rows that count, and those excluded or replaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from workbench.base.cache import cache_by_identity
from workbench.methods.index import derived_columns
from workbench.methods.index.measures import Sheets
from workbench.methods.index.settings import Normalisation
from workbench.methods.index.tables import CASES, DECISIONS, FIELDS, CaseSet
from workbench.model.evidence.table import FieldType, StoredTable, TableKind
from workbench.model.facts import Facts
from workbench.rules.rows import Rows, joined

Tables = tuple[StoredTable, ...]
_EVALUATION = CaseSet.EVALUATION.value


@dataclass(frozen=True)
class Gathered:
    current: Sheets
    """With the excluded cases."""
    counted: Sheets
    replaced: Sheets


def gather(facts: Facts) -> Gathered:
    counted = current = _sheets(facts, replaced=False)
    if exclusions := frozenset(facts.project.index.exclusions):
        cases, fields = (_without(rows, exclusions) for rows in (current.cases, current.fields))
        counted = Sheets(cases, fields, current.decisions)
    return Gathered(current, counted, _sheets(facts, replaced=True))


def case_ids(facts: Facts) -> set[str]:
    current = _sheets(facts, replaced=False)
    return {*current.cases["case_id"], *current.fields["case_id"]}


def _sheets(facts: Facts, *, replaced: bool) -> Sheets:
    evidence = facts.evidence

    def tables(kind: TableKind) -> Tables:
        current = evidence.current_tables(kind.name)
        if not replaced:
            return tuple(current)
        ids = {table.id for table in current}
        return tuple(t for t in evidence.tables if t.kind == kind.name and t.id not in ids)

    cases = _cases(tables(CASES))
    fields = _fields(tables(FIELDS), facts.project.index.normalisation)
    decisions = _decisions(
        tables(DECISIONS), derived_columns.resolved_links(tables(DECISIONS), evidence)
    )
    return Sheets(cases, _placed((fields, cases)), decisions)


def _joined(parts: Sequence[Rows], kind: TableKind) -> Rows:
    # Text is not compared: scrubbing may make two spellings of one value differ, or agree.
    not_outcomes = (FieldType.TEXT, FieldType.TIME)
    outcomes = [f.name for f in (*kind.fields, *kind.derived) if f.type not in not_outcomes]
    return joined(parts, kind.key, outcomes)


@cache_by_identity
def _cases(tables: Tables) -> Rows:
    """A case has one set and one type, which any of its runs may give."""
    rows = _joined([derived_columns.typed_cases(table) for table in tables], CASES)
    ids, sets, types = rows["case_id"], rows["set"], rows["type"]
    set_of = dict(compress(zip(ids, sets, strict=True), sets))
    type_of = dict(compress(zip(ids, types, strict=True), types))
    case_sets, case_types = [set_of.get(i, _EVALUATION) for i in ids], list(map(type_of.get, ids))
    mixed = [
        own_set not in (None, case_set) or own_type not in (None, case_type)
        for own_set, case_set, own_type, case_type in zip(
            sets, case_sets, types, case_types, strict=True
        )
    ]
    return rows.plus(set=case_sets, type=case_types, mixed=mixed)


@cache_by_identity
def _fields(tables: Tables, normalisation: Normalisation) -> Rows:
    return _joined([derived_columns.typed_fields(table, normalisation) for table in tables], FIELDS)


@cache_by_identity
def _placed(sources: tuple[Rows, Rows]) -> Rows:
    """Fields take the set of their case. Their own column speaks only for an unknown case."""
    fields, cases = sources
    set_of = dict(compress(fields.each("case_id", "set"), fields["set"]))
    set_of.update(cases.each("case_id", "set") if len(fields) else ())
    return fields.plus(set=[set_of.get(case, _EVALUATION) for case in fields["case_id"]])


@cache_by_identity
def _decisions(tables: Tables, resolved: frozenset[str]) -> Rows:
    return _joined(
        [derived_columns.typed_decisions(table, resolved) for table in tables], DECISIONS
    )


@cache_by_identity
def _without(rows: Rows, exclusions: frozenset[str]) -> Rows:
    return rows.where([case not in exclusions for case in rows["case_id"]])
