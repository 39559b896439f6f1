"""Sets and types that a later file gave a case, where they take a failure out of the score."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.methods.common.as_found import Version, with_evidence
from workbench.methods.common.table_versions import with_rows
from workbench.methods.index.measures import BY_TYPE
from workbench.methods.index.tables import CASES, FIELDS, CaseSet, CaseType
from workbench.model.evidence.batch import Evidence
from workbench.rules.rows import Rows

_OWN_COLUMNS = {CaseType.EXCEPTION: ("routed",), **dict(BY_TYPE.values())}


def before_late_types(version: Version) -> Iterator[Version]:
    cases, evidence = _with_shown_types(version.facts.evidence)
    if cases:
        text = f"{count(len(cases), 'failing case')} given another type ({listing(cases, 4)})"
        yield version.before(text, with_evidence(version.facts, evidence))


@cache_by_identity
def _with_shown_types(evidence: Evidence) -> tuple[list[str], Evidence]:
    """Give each case that failed while it had no type the type that its outcome shows."""
    tables = {t.id: Rows(t.columns) for t in evidence.tables if t.kind == CASES.name}
    if len(tables) < 2:
        return [], evidence
    given: dict[str, str] = {}
    shown: dict[str, str] = {}
    for rows in tables.values():
        given |= {case: own for case, own in rows.each("case_id", "type") if own}
        shown |= dict(_failures(rows.where(case not in given for case in rows["case_id"])))
    moved = {case: own for case, own in shown.items() if given.get(case, own) != own}
    restored = {
        table: rows.plus(type=[moved.get(case, own) for case, own in rows.each("case_id", "type")])
        for table, rows in (tables.items() if moved else ())
    }
    return list(moved), with_rows(evidence, restored)


def _failures(rows: Rows) -> Iterator[tuple[str, str]]:
    """Yield each failing case and its type. A row that answers for several types shows none."""
    by_type = (rows.each(*columns) for columns in _OWN_COLUMNS.values())
    for case, *answers in zip(rows["case_id"], *by_type, strict=True):
        pairs = zip(_OWN_COLUMNS, answers, strict=True)
        said = [(own, False in cells) for own, cells in pairs if set(cells) != {None}]
        if len(said) == 1 and said[0][1]:
            yield case, said[0][0].value


def before_fields_moved(version: Version) -> Iterator[Version]:
    cases, evidence = _without_moving_cases(version.facts.evidence)
    if cases:
        text = f"the fields of {count(len(cases), 'case')} moved to the challenge set"
        yield version.before(text, with_evidence(version.facts, evidence), must_block=True)


@cache_by_identity
def _without_moving_cases(evidence: Evidence) -> tuple[set[str], Evidence]:
    """Drop the challenge cases that came after their fields had been rated.

    The first table of cases may still give the set of fields that name none.
    """
    listed: set[str] = set()
    stated: set[str] = set()
    unplaced: set[str] = set()
    moved: set[str] = set()
    tables = {}
    for table in evidence.tables:
        if table.kind == FIELDS.name:
            new = [(case, own) for case, own in table.rows("case_id", "set") if case not in listed]
            stated.update(case for case, own in new if own == CaseSet.EVALUATION)
            unplaced.update(case for case, own in new if own is None)
        elif table.kind == CASES.name:
            apart = {case for case, own in table.rows("case_id", "set") if own == CaseSet.CHALLENGE}
            moved |= (apart - listed) & (stated | unplaced if listed else stated)
            listed.update(table.column("case_id"))
            tables[table.id] = Rows(table.columns)
    kept = {
        table: rows.where(case not in moved for case in rows["case_id"])
        for table, rows in (tables.items() if moved else ())
    }
    return moved, with_rows(evidence, kept)
