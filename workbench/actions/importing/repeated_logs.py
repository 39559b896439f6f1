"""Telling when a log that is only kept shows no trouble beyond what the project counts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from workbench.base.errors import Refusal
from workbench.model.evidence.batch import Batch, Evidence, UnreadEvidence
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Reported
from workbench.readers.guessing.outcome_words import DECLINED, split_column, split_meaning
from workbench.readers.guessing.plain_table import PlainTable, tables_in
from workbench.readers.guessing.run_log import guess_log
from workbench.readers.keeping import grids_of
from workbench.readers.reading import LooseFile, Reading
from workbench.readers.source import Source
from workbench.readers.tables.as_logged import meaning_of
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.table_kinds import trial_name
from workbench.storage.file_tree import UnreadableFile

_Halt = tuple[str, ...]
"""A halted run, by its reference or else by its case and trial."""


def with_repeats_marked(reading: Reading, batch: Batch, evidence: Evidence) -> Batch:
    """Mark each such log whose only trouble is halts that the project has as trials."""
    files = {f.sha256: LooseFile(f.tree, f.location, f.path) for f in reading.files}
    logs = [log for log in batch.unread if log.unsuccessful and log.sha256 in files]
    if not logs:
        return batch
    known = Counter[_Halt]()
    for run in (*evidence.runs, *batch.runs):
        if run.reported not in (*CLAIMS_SUCCESS, Reported.FAILURE):
            known[_name(run.reference, run.case_id, run.trial)] += 1

    def marked(log: UnreadEvidence) -> UnreadEvidence:
        halts = Counter(_halts_in(files[log.sha256])) if log in logs else None
        if halts and halts.total() >= log.unsuccessful and halts <= known:
            return log.model_copy(update={"is_repeat": True})
        return log

    return batch.model_copy(update={"unread": tuple(map(marked, batch.unread))})


def _name(reference: str, case_id: str, trial: str) -> _Halt:
    return (fold(reference),) if reference else (case_id, trial_name(trial))


def _halts_in(file: LooseFile) -> Iterator[_Halt]:
    with suppress(Refusal, UnreadableFile):
        for table in tables_in(grids_of(Source.of_one(file, Reading()), file.path, Mapping())):
            yield from _halts_of(table)


def _halts_of(table: PlainTable) -> Iterator[_Halt]:
    mapping = guess_log(table, Mapping()).mapping
    kind = split_column(mapping)
    labels = [mapping.columns.get(n, "") for n in ("outcome", "reference", "case_id", "trial")]
    columns = (table.texts(label) if label else [""] * len(table.rows) for label in (kind, *labels))
    for of_kind, state, reference, case_id, trial in zip(*columns, strict=True):
        ending = split_meaning(mapping, state, kind, of_kind) or meaning_of(state)
        if ending in ("halt", "refusal", DECLINED) and (reference or trial):
            yield _name(reference, case_id, trial)
