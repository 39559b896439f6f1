"""Holding a result against the project's other exports and work lists, and their other sheets.

Otherwise a file that shows a wrong record could be previewed, and then left for a trimmed copy.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from workbench.actions.reconciling.own_reading import with_own_reading
from workbench.actions.reconciling.sources import Inputs
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.evidence.reconciliation import (
    EXPLAINABLE,
    Difference,
    DifferenceKind,
    MatchingRules,
    Reconciliation,
)
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found
from workbench.readers.reconciliation.fields import unpadded
from workbench.readers.reconciliation.items import Key
from workbench.readers.reconciliation.matching import match
from workbench.readers.reconciliation.proposal import decline_rule, document_column, propose
from workbench.readers.reconciliation.sheet import Sheet, read_sheet, sheet_titles
from workbench.readers.reconciliation.sides import Sides, Trials
from workbench.readers.reconciliation.values import Value, plain
from workbench.readers.tables.files import TABLE_SUFFIXES
from workbench.readers.tables.grid import each_cell

# An export that was taken early lacks records, and an early work list lacks items.
_OF_AN_EARLY_FILE = {
    FileRole.RECORDS: (DifferenceKind.MISSING, DifferenceKind.UNCLEAR),
    FileRole.EXPECTED: (DifferenceKind.UNEXPECTED, DifferenceKind.UNCLEAR),
}
_ROLES = (FileRole.RECORDS, FileRole.EXPECTED, FileRole.ATTACHMENT)


@dataclass(frozen=True)
class _Other:
    sha256: str
    role: FileRole
    """What its columns make it, whatever it is kept as."""
    sheet: Sheet


def with_other_files(session: Session, inputs: Inputs, result: Reconciliation) -> Reconciliation:
    """Say of each other file whether it would give a worse result."""
    evidence, rules = session.evidence, result.rules
    in_use = {file.kept.sha256 for file in inputs.files}
    earlier = [e for e in evidence.reconciliations if e.bundle == result.bundle and not e.is_held]
    superseded = {file.sha256 for each in earlier for file in (each.records, each.expected) if file}
    used = evidence.hashes_reconciled() | in_use
    passed = (used - superseded) | in_use
    kept = [f for role in _ROLES for f in evidence.kept_as(role) if f.sha256 not in passed]
    others = [other for file in kept for other in _read_kept(session, file, inputs, rules)]
    others += _other_sheets(inputs, rules)
    seen = [found for each in earlier for found in each.differences]

    worse, readable = set(), set()
    for other in others:
        listed = seen if other.sha256 in superseded - in_use else None
        for pair in _pairings(inputs, other, others):
            with suppress(Refusal):
                if _is_worse(other.role, pair, result, listed):
                    worse.add(other.sha256)
                readable.add(other.sha256)
        with suppress(Refusal):
            if listed is None and _adds_to(inputs, other, rules):
                worse.add(other.sha256)
    unused = {file.sha256 for file in kept if file.role is not FileRole.ATTACHMENT} - used
    # An export that these rules cannot read may hold anything. A list may be of other work.
    worse |= (unused - readable) & {file.sha256 for file in evidence.kept_as(FileRole.RECORDS)}
    unused |= readable - used
    return result.model_copy(
        update={"agreeing": tuple(sorted(unused - worse)), "worse": tuple(sorted(worse))}
    )


def _with(inputs: Inputs, other: _Other) -> Inputs:
    if other.role is FileRole.RECORDS:
        return replace(inputs, records=other.sheet)
    runs = inputs.trials.runs
    places = [place for place in inputs.trials.places if runs[place].reference]
    return replace(inputs, trials=Trials(runs, places), expected=other.sheet)


def _pairings(inputs: Inputs, other: _Other, others: list[_Other]) -> Iterator[Inputs]:
    """Put a file in its place, and also beside a partner where both have further columns."""

    def is_wider(each: _Other) -> bool:
        own = inputs.records if each.role is FileRole.RECORDS else inputs.expected
        return not each.sheet.columns.keys() <= own.columns.keys()

    alone = _with(inputs, other)
    yield alone
    if other.role is FileRole.RECORDS and is_wider(other):
        lists = (each for each in others if each.role is FileRole.EXPECTED and is_wider(each))
        yield from (_with(alone, each) for each in lists)


def _is_worse(
    role: FileRole, pair: Inputs, result: Reconciliation, seen: list[Difference] | None
) -> bool:
    """`seen` is given for a file that an earlier result has read: what that result listed."""
    found = match(pair.trials, pair.expected, pair.records, _rules_for(pair, result.rules))
    unmarked = dict.fromkeys(("unchecked", "beside_filter", "to_decline"), ())
    other = result.model_copy(update=unmarked | found)
    known = {(each.kind, each.reference) for each in result.differences}
    further = {
        each.kind
        for each in _not_found_before(other.differences, seen or [])
        if (each.kind, each.reference) not in known
    }
    further.difference_update(_OF_AN_EARLY_FILE[role])
    if further or seen is not None:
        return bool(further)
    other = with_own_reading(pair, other)
    return _doubts_more(other, result) or (
        role is FileRole.RECORDS and _is_worse_export(pair.trials, other, result)
    )


def _doubts_more(other: Reconciliation, result: Reconciliation) -> bool:
    return bool(
        len(other.second_opinions) > len(result.second_opinions)
        or set(result.to_decline).difference(other.to_decline)
        or set(other.beside_filter).difference(result.beside_filter)
        or set(other.passed_over.wrong).difference(result.passed_over.wrong)
    )


def _is_worse_export(trials: Trials, other: Reconciliation, result: Reconciliation) -> bool:
    return bool(
        set(other.passed_over.unexpected).difference(result.passed_over.unexpected)
        or len(other.marked) > len(result.marked)
        or _lacks_records_between(trials, other, result)
    )


def _lacks_records_between(trials: Trials, other: Reconciliation, result: Reconciliation) -> bool:
    """An early or a late export lacks the records at one end, and not a few in the middle."""
    runs = trials.runs
    places = [p for p in result.found.get(Found.RIGHT, ()) if runs[p].reported in CLAIMS_SUCCESS]
    missing = set(other.found.get(Found.NOTHING, ())).intersection(places)
    if not 0 < 2 * len(missing) < len(places):
        return False
    places.sort()
    if all(runs[place].started_at for place in places):
        places.sort(key=lambda place: runs[place].started_at or result.at)
    present = [number for number, place in enumerate(places) if place not in missing]
    return present[-1] - present[0] >= len(present)


def _adds_to(inputs: Inputs, other: _Other, rules: MatchingRules) -> bool:
    """Whether it goes on from the file in use, with what cannot be seen in its place."""
    if other.role is FileRole.RECORDS:
        return _has_other_postings(inputs, other.sheet, rules)
    if inputs.trials.is_log or other.sheet.columns.keys() != inputs.expected.columns.keys():
        return False
    ours, theirs = (
        set(zip(*(each_cell(plain, sheet.cells(key.expected)) for key in rules.keys), strict=True))
        for sheet in (inputs.expected, other.sheet)
    )
    runs = {plain(run.reference) for run in inputs.trials.runs}
    return any(any(key) and runs.isdisjoint(key) for key in theirs - ours)


def _has_other_postings(inputs: Inputs, other: Sheet, rules: MatchingRules) -> bool:
    """Whether it has an item under another document number, as next month's duplicate would be."""
    column = document_column(inputs.records, rules)
    if not (column and _has(other, [column])):
        return False
    by_key = MatchingRules(keys=rules.keys, where=rules.where, period=rules.period, form=rules.form)
    ours, theirs = (
        Sides(inputs.trials, inputs.expected, sheet, by_key) for sheet in (inputs.records, other)
    )

    def documents(sides: Sides, key: Key) -> set[Value]:
        cells = sides.records.cells(column)
        return {unpadded(plain(cells[row])) for row in sides.found[key]} - {""}

    shared = (ours.found.keys() & theirs.found.keys()) - {""}
    return any(documents(theirs, key) - documents(ours, key) for key in shared)


def _not_found_before(
    differences: Iterable[Difference], seen: list[Difference]
) -> Iterator[Difference]:
    """Leave out what counts as found already. An item that had no trial yet was never judged."""
    listed = {each.reference for each in seen}
    unjudged = (*EXPLAINABLE, DifferenceKind.UNCLEAR)
    judged = {each.reference for each in seen if each.kind not in unjudged}
    return (d for d in differences if d.reference not in (listed if d.kind in unjudged else judged))


def _rules_for(pair: Inputs, rules: MatchingRules) -> MatchingRules:
    """Fit the chosen rules to a work list that may have other columns."""
    if not _has(pair.expected, _columns(rules, FileRole.EXPECTED)):
        proposed = propose(pair.trials, pair.expected, pair.records, rules.form)
        chosen = {field.record: field for field in rules.fields}
        fields = tuple(
            chosen.get(field.record, field).model_copy(update={"expected": field.expected})
            for field in proposed.fields
        )
        rules = rules.model_copy(update={"keys": proposed.keys, "fields": fields})
    if rules.decline and not _has(pair.expected, [rules.decline.column]):
        rules = rules.model_copy(update={"decline": decline_rule(pair.expected)})
    return rules


def _columns(rules: MatchingRules, role: FileRole) -> list[str]:
    pairs = (*rules.keys, *rules.fields)
    return [pair.record if role is FileRole.RECORDS else pair.expected for pair in pairs]


def _has(sheet: Sheet, columns: list[str]) -> bool:
    try:
        return all(map(sheet.label, columns))
    except Refusal:
        return False


def _read_kept(
    session: Session, file: KeptFile, inputs: Inputs, rules: MatchingRules
) -> list[_Other]:
    """Read a file as what it is kept as, unless it has only the other side's columns."""
    if file.role is FileRole.ATTACHMENT and not file.name.lower().endswith(TABLE_SUFFIXES):
        return []
    roles = [FileRole.EXPECTED, FileRole.RECORDS]
    if file.role is FileRole.RECORDS or (file.role is FileRole.ATTACHMENT and inputs.trials.is_log):
        roles = [FileRole.RECORDS]
    read = []
    for role in roles:
        with suppress(Refusal):
            other = _Other(file.sha256, role, _read(session, file, role, rules))
            if _has(other.sheet, _columns(rules, role)):
                return [other]
            read.append(other)
    return [each for each in read if each.role is file.role]


def _read(session: Session, file: KeptFile, role: FileRole, rules: MatchingRules) -> Sheet:
    form, wanted = rules.form, _columns(rules, role)
    content = session.folder.store.read(file.sha256)
    try:
        title = form.records_sheet if role is FileRole.RECORDS else form.expected_sheet
        return read_sheet(file.name, content, wanted, title, form.encoding)
    except Refusal:
        return read_sheet(file.name, content, wanted)  # It may have been saved in another form.


def _other_sheets(inputs: Inputs, rules: MatchingRules) -> Iterator[_Other]:
    sides = {FileRole.EXPECTED: inputs.expected, FileRole.RECORDS: inputs.records}
    for file in inputs.files:
        kept, wanted = file.kept, _columns(rules, file.kept.role)
        if not sides[kept.role].title:
            continue
        taken = {sides[f.kept.role].title for f in inputs.files if f.kept.sha256 == kept.sha256}
        for title in set(sheet_titles(kept.name, file.content)) - taken:
            with suppress(Refusal):
                sheet = read_sheet(kept.name, file.content, wanted, title)
                if _has(sheet, wanted):
                    yield _Other(kept.sha256, kept.role, sheet)
