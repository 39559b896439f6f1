"""Splitting a case by a column of its log, and joining it again."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from workbench.actions.log_columns import log_columns
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Batch
from workbench.model.evidence.split import CaseSplit
from workbench.model.evidence.table import RUN_ID_COLUMN
from workbench.model.journal import Event
from workbench.model.keys import Key, Remove
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.spelling import fold, without_control_codes
from workbench.rules.rows import Rows
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus, Trial
from workbench.storage.content_store import ContentStore

MOST_PARTS = 200
_BLANK = "(blank)"


@dataclass(frozen=True)
class SplitPreview:
    split: CaseSplit
    parts: dict[str, list[Trial]]
    """The counted trials of each case that would result, the largest first."""
    cautions: list[str]


def whole_case(sprint: Sprint, case_id: str) -> str:
    """Give the case that this one is a part of, or else its own id."""
    if case := sprint.case_by_id.get(case_id):
        return case.whole
    if case_id in sprint.facts.project.splits:
        return case_id
    known = listing(dict.fromkeys(case.whole for case in sprint.cases), 20) or "none yet"
    raise Refusal(f"There is no case ‘{case_id}’. The cases are: {known}.")


def case_log(sprint: Sprint, store: ContentStore, case_id: str) -> Rows:
    """Read the log rows of a whole case's runs, with the columns that hold anything for them."""
    evidence = sprint.facts.evidence
    runs = {run.id for run in evidence.runs if run.case_id == case_id}
    log = log_columns(evidence.tables, store)
    log = log.where(run_id in runs for run_id in log[RUN_ID_COLUMN])
    if not len(log):
        raise Refusal(f"No run of {case_id} came from a table, so it has no columns to split by.")
    return log.only(*filter(log.has, log.columns))


def values_by_column(log: Rows) -> dict[str, int]:
    """Count each column's distinct values."""
    return {name: len(set(cells)) for name, cells in log.columns.items() if name != RUN_ID_COLUMN}


def find_column(log: Rows, wanted: str) -> str | None:
    """Find a column however it is spelled. The last part of a nested name is enough, if unique."""
    names = [name for name in log.columns if name != RUN_ID_COLUMN]
    if wanted in names:
        return wanted
    found = [name for name in names if fold(name) == fold(wanted)]
    found = found or [name for name in names if fold(name.rpartition(".")[2]) == fold(wanted)]
    return found[0] if len(found) == 1 else None


def split_of(
    case_id: str, column: str, cells: dict[str, Any], known: Collection[str] = ()
) -> CaseSplit:
    """Make a part of each value among the runs' cells. Letter case makes no further part."""
    spellings = {part.casefold(): part for part in known}
    parts: dict[str, list[str]] = {}
    for run_id, cell in cells.items():
        value = "" if cell is None else " ".join(without_control_codes(cell_text(cell)).split())
        part = f"{case_id}: {value or _BLANK}"
        parts.setdefault(spellings.setdefault(part.casefold(), part), []).append(run_id)
    return CaseSplit(case=case_id, column=column, parts={p: tuple(r) for p, r in parts.items()})


def preview_split(sprint: Sprint, log: Rows, case_id: str, wanted: str) -> SplitPreview:
    """Work out the cases that a split would make. `log` is the case's `case_log`."""
    column = find_column(log, wanted)
    if column is None:
        names = listing((f"‘{name}’" for name in values_by_column(log)), 40)
        raise Refusal(f"The log of {case_id} has no column ‘{wanted}’. It has: {names}.")
    split = split_of(case_id, column, dict(log.each(RUN_ID_COLUMN, column)))
    if len(split.parts) > MOST_PARTS:
        raise Refusal(
            f"‘{column}’ has {len(split.parts):,} values, and a split makes at most {MOST_PARTS} "
            "cases. Choose a column that says what kind of item it is."
        )
    others = (case.id for case in sprint.cases if case.trials and case.whole != case_id)
    if taken := sorted(split.parts.keys() & set(others)):
        raise Refusal(f"There is another case {taken[0]} already.")
    counted = {trial.id: trial for trial in sprint.tally.by_status[RunStatus.COUNTED]}
    parts = {
        part: [counted[run_id] for run_id in run_ids if run_id in counted]
        for part, run_ids in sorted(split.parts.items(), key=lambda part: -len(part[1]))
    }
    parts = {part: trials for part, trials in parts.items() if trials}
    return SplitPreview(split, parts, _cautions(sprint, parts))


def _cautions(sprint: Sprint, parts: dict[str, list[Trial]]) -> list[str]:
    least = sprint.facts.project.plan.targets.trials_per_case
    totals = Counter[str]()
    for trials in parts.values():
        rated = [trial for trial in trials if trial.is_rated]
        if len(trials) < least:
            totals[f"fewer than {least} trials, which is a gap"] += 1
        if any(t.is_adverse for t in rated) and not any(t.claims_success for t in rated):
            totals["no success, which is a blocker. Joining again then leaves a condition"] += 1
    return [f"{count(total, 'case')} would have {what}." for what, total in totals.items()]


def split_case(session: Session, split: CaseSplit) -> None:
    """Put the parts on record and the split in force, in place of any other of that case."""
    if session.project.splits.get(split.case) == split.column:
        raise Refusal(f"{split.case} is split by ‘{split.column}’ already.")
    batch = Batch(splits=(split,))
    event = (Event.SPLIT, {"by": session.user, "records": batch.dump_non_defaults()})
    changes = _without_parts(session, split.case) | {("splits", split.case): split.column}
    session.record_and_edit(
        [event], session.evidence.plus(batch), "Split a case", lambda _: changes
    )


def join_case(session: Session, case_id: str) -> None:
    if case_id not in session.project.splits:
        raise Refusal(f"{case_id} is not split.")
    session.edit("Join a case", _without_parts(session, case_id) | {("splits", case_id): Remove})


def _without_parts(session: Session, case_id: str) -> dict[Key, Any]:
    """Remove what was stated of the parts, which would stay behind as cases with no trials."""
    parts = (case.id for case in session.assessment.sprint.cases if case.split_from == case_id)
    return {("cases", part): Remove for part in parts}
