"""Putting the runs of a new import into the parts of the cases that are split."""

from workbench.actions.importing.tables.intake import Intake
from workbench.actions.log_columns import columns_of, is_log, stored_rows
from workbench.actions.session import Session
from workbench.actions.splitting import find_column, split_of
from workbench.base.formatting import count
from workbench.model.evidence.batch import Batch
from workbench.model.evidence.split import CaseSplit
from workbench.model.evidence.table import RUN_ID_COLUMN
from workbench.readers.reading import Reading


def follow_splits(session: Session, reading: Reading, batch: Batch, intake: Intake) -> Batch:
    """Add the parts of the batch's runs. A table that lacks the column gets a note."""
    in_force, evidence = session.project.splits, session.evidence
    if not in_force:
        return batch
    # A run keeps the part that it had once it was finished, whatever a corrected file says.
    settled = {run.id for run in evidence.runs if not run.unfinished}
    cases = {r.id: r.case_id for r in batch.runs if r.case_id in in_force and r.id not in settled}
    files = {file.sha256: file for file in reading.files}
    tables = {table.id: table for table in batch.tables}
    added: list[CaseSplit] = []
    for taken in intake.tables:
        table = tables[taken.stored.id] if taken.stored else None
        if not (table and is_log(table) and cases.keys() & taken.run_ids):
            continue
        content = files[table.sha256].tree.read(files[table.sha256].location)
        log = columns_of(table, stored_rows(intake.blobs[table.rows_sha256]), content)
        for case_id, column in in_force.items():
            found = find_column(log, column)
            rows = log.each(RUN_ID_COLUMN, found or column)
            cells = {run_id: cell for run_id, cell in rows if cases.get(run_id) == case_id}
            if cells and found:
                own = (split for split in (*evidence.splits, *added) if split.case == case_id)
                known = [part for split in own for part in split.parts]
                added.append(split_of(case_id, column, cells, known))
            elif cells:
                taken.notes.append(
                    f"{case_id} is split by ‘{column}’, which is absent or empty here. "
                    f"So {count(len(cells), 'run')} went into no part."
                )
    return batch.model_copy(update={"splits": tuple(added)})
