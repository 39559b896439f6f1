"""Noting the exports and work lists that the project is given, and that nothing would read.

A reconciliation answers for the files that are kept by then. These records cover a file that comes
later or is not kept, and a sprint that is never reconciled.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.batch import Batch, Evidence, FileRole, Recognised, UnreadEvidence
from workbench.readers.guessing import records
from workbench.readers.guessing.plain_table import PlainTable, tables_in
from workbench.readers.guessing.run_log import guess_log
from workbench.readers.keeping import grids_of
from workbench.readers.reading import LooseFile, Reading
from workbench.readers.source import Source, name_of
from workbench.readers.tables.files import TABLE_SUFFIXES, read_grids
from workbench.readers.tables.mapping import Mapping
from workbench.storage.file_tree import UnreadableFile

_ROLES = (FileRole.ATTACHMENT, FileRole.EXPECTED)


@dataclass(frozen=True)
class _Given:
    path: str
    sha256: str
    role: FileRole | None
    tables: list[PlainTable]


def with_unreconciled(session: Session, reading: Reading, batch: Batch) -> Batch:
    """Add a record of each such file that holds the runs' references."""
    if not (batch.runs or batch.kept or reading.loose):
        return batch
    evidence = session.evidence.plus(batch)
    references = {run.reference for run in evidence.runs} - {""}
    given = list(_given(session, reading, batch, evidence)) if references else []
    if not given:
        return batch
    keys = records.as_keys(references)
    last = {each.sha256: each for each in evidence.unread}
    new = {}
    for file in given:
        found = _unread(file, keys, evidence)
        before = last.get(file.sha256)
        is_adverse = found and (found.what is Recognised.RECORDS or found.untried)
        # A work list is recorded again when its items have been attempted since.
        if found and found != before and (is_adverse or (before and before.untried)):
            new[file.sha256] = found
    return batch.model_copy(update={"unread": (*batch.unread, *new.values())})


def _given(
    session: Session, reading: Reading, batch: Batch, evidence: Evidence
) -> Iterator[_Given]:
    exports = {file.sha256 for file in evidence.kept_as(FileRole.RECORDS)}
    answered = evidence.hashes_answered()
    passed = answered | exports | {table.sha256 for table in evidence.tables}
    # An export that waits is a gap, and its reconciliation will read all that is kept.
    kept = () if exports - answered else evidence.kept if batch.runs else batch.kept
    arriving = {f.sha256: LooseFile(f.tree, f.location, f.path) for f in reading.files}
    for file in kept:
        if file.role in _ROLES and file.sha256 not in passed and _is_table(file.name):
            with suppress(Refusal, UnreadableFile):
                if file.sha256 in arriving:
                    tables = _tables_of(arriving[file.sha256])
                else:
                    content = session.folder.store.read(file.sha256)
                    tables = tables_in(read_grids(file.name, content, Mapping(), any_list=True))
                yield _Given(file.path, file.sha256, file.role, tables)
    passed |= {file.sha256 for file in evidence.kept}
    for loose in (each for each in reading.loose if _is_table(each.path)):
        with suppress(Refusal, UnreadableFile):
            if (sha256 := loose.tree.sha256(loose.path)) not in passed:
                yield _Given(loose.shown, sha256, None, _tables_of(loose))


def _is_table(name: str) -> bool:
    return name.lower().endswith(TABLE_SUFFIXES)


def _tables_of(file: LooseFile) -> list[PlainTable]:
    return tables_in(grids_of(Source.of_one(file, Reading()), file.path, Mapping()))


def _unread(file: _Given, keys: set[str], evidence: Evidence) -> UnreadEvidence | None:
    unread = UnreadEvidence(
        what=Recognised.RECORDS, path=file.path, sha256=file.sha256, kept_as=file.role
    )
    untried = []
    for table in file.tables:
        label, shared = records.references_shared(table, keys)
        if not shared:
            continue
        if _has_reconciled_columns(table, evidence):
            return unread
        if file.role is FileRole.EXPECTED:
            untried.append(len(records.as_keys(table.texts(label)) - keys))
        elif records.signs_of_records(table, name_of(file.path)).are_enough:
            log = guess_log(table, Mapping())
            if not (log.is_sure and log.has_times):
                return unread
    if not untried:
        return None
    return unread.model_copy(update={"what": Recognised.EXPECTED, "untried": max(untried)})


def _has_reconciled_columns(table: PlainTable, evidence: Evidence) -> bool:
    """Whether it has the columns that were compared in an export, and not in a work list."""
    labels = set(table.labels)
    for each in evidence.standing_reconciliations():
        pairs = (*each.rules.keys, *each.rules.fields)
        if labels >= {p.record for p in pairs} and not labels >= {p.expected for p in pairs}:
            return True
    return False
