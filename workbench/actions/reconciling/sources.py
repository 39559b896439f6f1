"""The inputs of a reconciliation: its two files, and the trials that take part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Any

from workbench.actions.log_columns import log_columns
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.limits import naming
from workbench.base.progress import Progress
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.evidence.reconciliation import ComparedFile, MatchingRules
from workbench.model.evidence.table import RUN_ID_COLUMN
from workbench.readers.reconciliation.sheet import Sheet, read_sheet
from workbench.readers.reconciliation.sides import Trials
from workbench.readers.tables.length import read_within_limits
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.binding import Link, bind
from workbench.storage.file_tree import FolderTree

Source = Path | KeptFile
"""A file on disk, or one that the project keeps already."""

_REFERENCE = "reference"
_TELLING_COLUMNS = 3


@dataclass(frozen=True)
class SourceFile:
    kept: KeptFile
    content: bytes


@dataclass(frozen=True)
class Inputs:
    trials: Trials
    expected: Sheet
    records: Sheet
    files: list[SourceFile]
    """The work list if there is one, and then the export."""

    @property
    def notes(self) -> list[str]:
        return [*self.expected.notes, *self.records.notes]

    def compared_files(self) -> dict[str, Any]:
        sheets = {FileRole.EXPECTED: self.expected, FileRole.RECORDS: self.records}
        return {
            kept.role.value: ComparedFile(
                name=kept.name, sha256=kept.sha256, rows=len(sheets[kept.role].numbers)
            )
            for kept in (file.kept for file in self.files)
        }


def read_inputs(
    session: Session,
    records: Source,
    expected: Source | None,
    rules: MatchingRules,
    progress: Progress,
) -> Inputs:
    runs, form, pairs = session.evidence.runs, rules.form, (*rules.keys, *rules.fields)
    ours = _own_places(session)
    if not ours:
        raise Refusal("There are no trials to reconcile. Import the robot's log first.")

    progress.report("Reading the export")
    export = _read_file(session, records, FileRole.RECORDS, form.encoding)
    wanted = [pair.record for pair in pairs]
    found = read_sheet(export.kept.name, export.content, wanted, form.records_sheet, form.encoding)
    _refuse_unless_independent(session, export.kept, found.title)
    progress.report("Reading the expected records")
    if expected is None:
        sheet, places = _own_columns(session, {runs[place].id: place for place in ours})
        _refuse_a_copy_of_the_log(sheet, [bool(runs[place].reference) for place in places], found)
        return Inputs(Trials(runs, places, is_log=True), sheet, found, [export])

    places = [place for place in ours if runs[place].reference]
    if not places:
        raise Refusal(
            "No trial has a reference, so none can be joined to the work list. Import the log "
            "with a reference column, or leave the work list out and use the log's own columns."
        )
    work = _read_file(session, expected, FileRole.EXPECTED, form.encoding)
    wanted = [pair.expected for pair in pairs]
    sheet = read_sheet(work.kept.name, work.content, wanted, form.expected_sheet, form.encoding)
    if (work.kept.sha256, sheet.title) == (export.kept.sha256, found.title):
        raise Refusal(f"{sheet.name} is given on both sides, so comparing would show nothing.")
    return Inputs(Trials(runs, places), sheet, found, [work, export])


def with_log_as_expected(session: Session, inputs: Inputs) -> Inputs:
    runs = inputs.trials.runs
    sheet, places = _own_columns(session, {runs[place].id: place for place in inputs.trials.places})
    return replace(inputs, trials=Trials(runs, places, is_log=True), expected=sheet)


def _own_places(session: Session) -> list[int]:
    """Find the runs that are neither void nor withdrawn."""
    evidence, link, void = session.evidence, bind(session.facts).link, Link.NONE
    if withdrawn := {entry.earlier.id for entry in evidence.replaced if entry.withdrawn}:
        withdrawn -= session.assessment.sprint.trial_by_id.keys()  # Harm cannot be withdrawn.
    runs = enumerate(evidence.runs)
    return [place for place, run in runs if link(run) is not void and run.id not in withdrawn]


def _read_file(session: Session, source: Source, role: FileRole, encoding: str) -> SourceFile:
    if isinstance(source, KeptFile):
        content = session.folder.store.read(source.sha256)
        return SourceFile(source.model_copy(update={"role": role}), content)
    if not source.is_file():
        raise Refusal(f"{source} {'is no file' if source.exists() else 'does not exist'}.")
    path = source.resolve()
    try:
        tree = FolderTree(path.parent, only=path.name.__eq__)
        if path.name not in tree.sizes:
            raise Refusal(next(iter(tree.refused.values()), "it cannot be read"))
        content = read_within_limits(tree, path.name, Mapping(encoding=encoding))
    except Refusal as refusal:
        raise naming(str(source), refusal) from refusal
    kept = KeptFile(role=role, path=path.name, sha256=sha256_bytes(content), size=len(content))
    return SourceFile(kept, content)


def _refuse_unless_independent(session: Session, export: KeptFile, sheet: str) -> None:
    earlier = session.facts.history.earlier
    if earlier and export.sha256 in earlier.tables:
        raise Refusal(
            f"{export.name} was evidence in an earlier round, so it cannot show what this "
            "round's trials wrote. Take a new export."
        )
    if any((t.sha256, t.sheet) == (export.sha256, sheet) for t in session.evidence.tables):
        raise Refusal(
            f"{export.name} is the robot's own log, which cannot confirm itself. Give an export "
            "of the system of record."
        )


def _refuse_a_copy_of_the_log(log: Sheet, is_item: list[bool], export: Sheet) -> None:
    """A log that was saved again has another hash, and still the same columns."""
    filled = (name for name, cells in log.columns.items() if any(compress(cells, is_item)))
    own = set(map(_outer_name, filled)) - {_REFERENCE}
    if len(own) >= _TELLING_COLUMNS and own <= set(map(_outer_name, export.columns)):
        raise Refusal(
            f"{export.name} has every column of the robot's own log, which cannot confirm itself. "
            "Give an export of the system of record."
        )


def _outer_name(column: str) -> str:
    """A key inside a JSON cell goes by the name of that cell's column."""
    return fold(column.partition(".")[0])


def _own_columns(session: Session, ours: dict[str, int]) -> tuple[Sheet, list[int]]:
    """Make a sheet of the trials' own rows, and give each row's run."""
    rows = log_columns(session.evidence.tables, session.folder.store)
    rows = rows.where(run_id in ours for run_id in rows[RUN_ID_COLUMN])
    if not len(rows):
        raise Refusal("No trial came from a table, so there are no columns. Give a work list.")
    places = [ours[run_id] for run_id in rows[RUN_ID_COLUMN]]
    columns: dict[str, Sequence[Any]] = {
        name: cells for name, cells in rows.columns.items() if name != RUN_ID_COLUMN
    }
    references = [session.evidence.runs[place].reference for place in places]
    if any(references) and _REFERENCE not in map(str.casefold, columns):
        columns = {_REFERENCE: references, **columns}
    return Sheet("The log", columns, range(1, len(places) + 1)), places
