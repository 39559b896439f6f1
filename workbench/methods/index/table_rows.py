"""The index's tables in a project: the rows that count, and those excluded or replaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

from workbench.base.cache import cache_by_identity
from workbench.base.errors import Refusal
from workbench.methods.common.table_rows import Tables, tables_of
from workbench.methods.index import derived_columns
from workbench.methods.index.measures import Sheets
from workbench.methods.index.settings import Index, Normalisation
from workbench.methods.index.tables import CASES, DECISIONS, FIELDS, CaseSet
from workbench.model.evidence.table import FieldType, TableKind
from workbench.model.facts import Facts
from workbench.model.project.project import Project
from workbench.rules.rows import Rows, joined

_EVALUATION = CaseSet.EVALUATION.value


@dataclass(frozen=True)
class Gathered:
    current: Sheets
    """With the excluded cases."""
    counted: Sheets
    replaced: Sheets


def gather(facts: Facts) -> Gathered:
    counted = current = _sheets(facts, replaced=False)
    if exclusions := frozenset(Index.of(facts.project).exclusions):
        cases, fields = (_without(rows, exclusions) for rows in (current.cases, current.fields))
        counted = Sheets(cases, fields, current.decisions)
    return Gathered(current, counted, _sheets(facts, replaced=True))


def check_exclusions(facts: Facts, after: Project) -> None:
    """Refuse an edit that excludes a case which no table has."""
    before = Index.of(facts.project).exclusions
    for case_id, ruling in Index.of(after).exclusions.items():
        if before.get(case_id) != ruling:
            current = _sheets(facts, replaced=False)
            if case_id not in current.cases["case_id"] and case_id not in current.fields["case_id"]:
                raise Refusal(
                    f"The index's tables have no case ‘{case_id}’. A trial of the sprint is "
                    "excluded where its case is shown."
                )


def _sheets(facts: Facts, *, replaced: bool) -> Sheets:
    tables = partial(tables_of, facts.evidence, replaced=replaced)
    cases = _cases(tables(CASES))
    fields = _fields(tables(FIELDS), Index.of(facts.project).normalisation)
    links = derived_columns.resolved_links(tables(DECISIONS), facts.evidence)
    decisions = _decisions(tables(DECISIONS), links)
    return Sheets(cases, _placed((fields, cases)), decisions)


def _joined(parts: Sequence[Rows], kind: TableKind) -> Rows:
    # Text is not compared: scrubbing may make two spellings of one value differ, or agree.
    not_outcomes = (FieldType.TEXT, FieldType.TIME)
    outcomes = [f.name for f in (*kind.fields, *kind.derived) if f.type not in not_outcomes]
    return joined(parts, kind.key, outcomes)


@cache_by_identity
def _cases(tables: Tables) -> Rows:
    """Join the runs, giving each its case's set and type, which any run of the case may name."""
    rows = _joined([derived_columns.derive_cases(table) for table in tables], CASES)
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
    return _joined(
        [derived_columns.derive_fields(table, normalisation) for table in tables], FIELDS
    )


@cache_by_identity
def _placed(sources: tuple[Rows, Rows]) -> Rows:
    """Give each field the set of its case. Its own column speaks only for an unknown case."""
    fields, cases = sources
    set_of = dict(compress(fields.each("case_id", "set"), fields["set"]))
    set_of.update(cases.each("case_id", "set") if len(fields) else ())
    return fields.plus(set=[set_of.get(case, _EVALUATION) for case in fields["case_id"]])


@cache_by_identity
def _decisions(tables: Tables, resolved: frozenset[str]) -> Rows:
    return _joined(
        [derived_columns.derive_decisions(table, resolved) for table in tables], DECISIONS
    )


@cache_by_identity
def _without(rows: Rows, exclusions: frozenset[str]) -> Rows:
    return rows.where([case not in exclusions for case in rows["case_id"]])
