"""Reconciling: propose rules, preview their result, and put it on record.

In the window, `describe_files`, `preview` and `outlook` are jobs in a child process, so what they
take and give must pickle. `record` and `explain` change the session.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.actions.reconciling.other_files import with_other_files
from workbench.actions.reconciling.own_reading import with_own_reading
from workbench.actions.reconciling.record_marks import missing_when_set_aside
from workbench.actions.reconciling.second_opinions import opinions_of_the_log
from workbench.actions.reconciling.sources import Inputs, Source, SourceFile, read_inputs
from workbench.actions.session import Events, Session
from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.formatting import count
from workbench.base.limits import refuse_if_no_room
from workbench.base.process.memory import without_collecting
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.decision.ruling_cost import RulingCost, ruling_cost
from workbench.model.evidence.batch import Batch, Evidence, Import, KeptFile, StoredFile
from workbench.model.evidence.ids import kept_file_id
from workbench.model.evidence.reconciliation import FileForm, MatchingRules, Reconciliation
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found
from workbench.model.journal import Event
from workbench.model.keys import Remove
from workbench.model.project.decision import Recommendation
from workbench.readers.reconciliation.matching import match
from workbench.readers.reconciliation.proposal import (
    ColumnSummary,
    decline_rule,
    propose,
    summarise,
)
from workbench.rules.sprint.binding import bind
from workbench.rules.sprint.reconciliation import doubt_findings
from workbench.storage.record_files import batch_to_lines, files_to_lines

_OF_A_HELD_ONE = {"at", "by", "bundle", "rules", "expected", "records", "doubts"}
_WHEN = {"at", "by", "checks_before"}


@dataclass(frozen=True)
class FileDescription:
    """The columns to choose from, and the rules that their names and values suggest."""

    expected: list[ColumnSummary]
    records: list[ColumnSummary]
    proposed: MatchingRules
    """It has no keys where no two columns share their values."""
    notes: list[str]


@dataclass(frozen=True)
class Preview:
    """A result that is not on record."""

    result: Reconciliation
    files: list[SourceFile] = field(repr=False)
    notes: list[str]
    imports: int
    """How many imports the project had."""

    @property
    def needs_confirming(self) -> bool:
        return bool(self.result.doubts)


@dataclass(frozen=True)
class Outlook:
    """The recommendation before and after a preview is recorded, and its cost as a ruling."""

    before: Recommendation
    after: Recommendation
    cost: RulingCost | None


@without_collecting()
def describe_files(
    session: Session,
    records: Source,
    expected: Source | None = None,
    form: FileForm | None = None,
    progress: Progress | None = None,
) -> FileDescription:
    """Read the files and propose rules. With no `expected`, the log's own columns serve."""
    form = form or FileForm()
    inputs = read_inputs(
        session, records, expected, MatchingRules(form=form), progress or Progress()
    )
    proposed = propose(inputs.trials, inputs.expected, inputs.records, form)
    columns = summarise(inputs.expected), summarise(inputs.records)
    return FileDescription(*columns, proposed, inputs.notes)


@without_collecting()
def preview(
    session: Session,
    rules: MatchingRules,
    records: Source,
    expected: Source | None = None,
    progress: Progress | None = None,
) -> Preview:
    """Reconcile, and record nothing."""
    progress, evidence = progress or Progress(), session.evidence
    if expected is None and rules.decline:
        raise Refusal("Only a work list can say beforehand that an item should be declined.")
    inputs = read_inputs(session, records, expected, rules, progress)
    if expected is not None and rules.decline is None:
        rules = rules.model_copy(update={"decline": decline_rule(inputs.expected)})
    progress.report("Reconciling")
    found = match(inputs.trials, inputs.expected, inputs.records, rules)
    chosen = bind(session.facts).chosen
    result = Reconciliation(
        at=clock.now(),
        by=session.user,
        bundle=chosen.bundle.contract if chosen else "",
        **inputs.compared_files(),
        not_compared=_not_compared(inputs, found["rules"]),
        runs_before=len(evidence.runs),
        replaced_before=len(evidence.replaced),
        **found,
    )
    result = with_other_files(session, inputs, with_own_reading(inputs, result))
    result = _with_doubts_of_the_log(session, inputs, result)
    doubts = doubt_findings([result])
    notes = [*inputs.notes, *(finding.message for finding in doubts)]
    if repeats := _repeats_after_export(result, evidence):
        result = result.without_confirming(repeats)
        notes.append(
            f"This export was used before {count(len(repeats), 'trial')} of the same items came "
            "in, so it cannot confirm them. Take a new export."
        )
    return Preview(result, inputs.files, notes, len(evidence.imports))


def _with_doubts_of_the_log(
    session: Session, inputs: Inputs, result: Reconciliation
) -> Reconciliation:
    opinions = opinions_of_the_log(session, inputs, result.rules)
    missing = missing_when_set_aside(session, inputs, result.rules)
    return result.model_copy(
        update={
            "second_opinions": (*result.second_opinions, *opinions),
            "marked": (*result.marked, *missing),
        }
    )


def _not_compared(inputs: Inputs, rules: MatchingRules) -> tuple[str, ...]:
    used = {pair.expected for pair in (*rules.keys, *rules.fields)}
    if rules.decline:
        used.add(inputs.expected.label(rules.decline.column))
    return (
        () if inputs.trials.is_log else tuple(c for c in inputs.expected.columns if c not in used)
    )


def _repeats_after_export(result: Reconciliation, evidence: Evidence) -> set[int]:
    """Find the trials that would be verified by a record that an earlier trial had left."""
    same = (e for e in evidence.reconciliations if e.records.sha256 == result.records.sha256)
    held = min((each.runs_before for each in same if not each.is_held), default=0)
    runs = evidence.runs
    done = {run.reference for run in runs[:held] if run.reported in CLAIMS_SUCCESS} - {""}
    later = (place for place in result.found.get(Found.RIGHT, ()) if place >= held)
    return {p for p in later if runs[p].reference in done and runs[p].reported in CLAIMS_SUCCESS}


def record(session: Session, previewed: Preview, *, confirmed: bool = False) -> bool:
    """Put a preview on record with its files, and say whether the project changed.

    One that needs confirming and is not `confirmed` is held back: it leaves a gap, and no checks.
    """
    session.refuse_if_read_only()
    if previewed.imports != len(session.evidence.imports):
        raise Refusal("Other evidence was imported in the meantime. Reconcile again.")
    batch, files = _additions(session, previewed, confirmed)
    earlier = session.evidence.reconciliations[-1:]
    if earlier and _is_repeat(batch.reconciliations[0], earlier[0]):
        with refusing_os_errors(f"save to {session.folder.path}"):
            for file in previewed.files:  # This mends a stored copy that was lost.
                session.folder.store.put(file.content)
        return False
    folder = session.folder
    with (
        refusing_os_errors(f"import into {folder.path}"),
        folder.storing_import(),
        folder.store.adding() as addition,
    ):
        refuse_if_no_room("The evidence", sum(file.size for file in files), folder.path)
        for file in previewed.files:
            addition.put(file.content)
        stored = {
            "records": addition.put(batch_to_lines(batch)),
            "files": addition.put(files_to_lines(files)),
        }
        addition.settle()
    session.record(*_as_recorded(session, previewed, batch, files, stored))
    return True


def foresee(session: Session, previewed: Preview) -> Assessment:
    """Assess the project as it would be with this result confirmed. Nothing is saved."""
    batch, files = _additions(session, previewed, True)
    stored = {"records": "", "files": ""}
    return session.foresee({}, *_as_recorded(session, previewed, batch, files, stored))


def outlook(session: Session, previewed: Preview, progress: Progress | None = None) -> Outlook:
    """Say what recording would do, in a form light enough for a job to give back."""
    (progress or Progress()).report("Assessing")
    before, after = session.assessment, foresee(session, previewed)
    return Outlook(before.today.computed, after.today.computed, ruling_cost(before, after))


def _is_repeat(one: Reconciliation, other: Reconciliation) -> bool:
    return all(value == getattr(other, name) for name, value in one if name not in _WHEN)


def _additions(
    session: Session, previewed: Preview, confirmed: bool
) -> tuple[Batch, list[StoredFile]]:
    evidence, result = session.evidence, previewed.result
    result = result.model_copy(update={"checks_before": len(evidence.checks)})
    if previewed.needs_confirming and not confirmed:
        result = Reconciliation(is_held=True, **{n: getattr(result, n) for n in _OF_A_HELD_ONE})
    known = {file.identity for file in evidence.kept}
    kept: list[KeptFile] = []
    for file in previewed.files:
        if file.kept.identity not in known:
            number = len(evidence.kept) + len(kept) + 1
            kept.append(file.kept.model_copy(update={"id": kept_file_id(number)}))
    files = [
        StoredFile(f.path, f.sha256, f.size, f.role, f"{f.role.value}-{f.sha256}", f.name)
        for f in kept
    ]
    return Batch(kept=tuple(kept), reconciliations=(result,)), files


def _as_recorded(
    session: Session,
    previewed: Preview,
    batch: Batch,
    files: list[StoredFile],
    stored: dict[str, str],
) -> tuple[Events, Evidence]:
    imported = Import(
        sources=tuple(file.kept.path for file in previewed.files),
        at=clock.now(),
        by=session.user,
        files=len(files),
        size=sum(file.size for file in files),
    )
    detail: dict[str, Any] = {
        "by": session.user,
        "import": imported.dump_non_defaults(),
        **stored,
        "with_statements": False,
    }
    return [(Event.IMPORT, detail)], session.evidence.plus(batch, [imported])


def explain(session: Session, references: Sequence[str], by: str, reason: str) -> None:
    """Explain records that nobody asked for, or items never attempted. It costs a condition."""
    ruling = {"by": by, "reason": reason}
    label = f"Explain {count(len(references), 'difference')}"
    session.edit(label, {("explanations", reference): ruling for reference in references})


def withdraw_explanations(session: Session, references: Sequence[str]) -> None:
    label = f"Withdraw {count(len(references), 'explanation')}"
    session.edit(label, {("explanations", reference): Remove for reference in references})
