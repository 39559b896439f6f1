"""Importing evidence: look first, then store and record, all or nothing.

In the window, `plan_import` is a job in a child process, so a plan must pickle. `store_files`
runs on a thread of the process that holds the lock. `commit_import` changes the session.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from workbench.actions.edit_checks import check_edit
from workbench.actions.importing.attaching import runs_named_by, target_changes
from workbench.actions.importing.follow_splits import follow_splits
from workbench.actions.importing.merge import MergedReading, merge_reading, new_checks
from workbench.actions.importing.repeated_logs import with_repeats_marked
from workbench.actions.importing.tables.intake import Intake, take_tables
from workbench.actions.importing.unreconciled import with_unreconciled
from workbench.actions.importing.void_runs import void_warnings
from workbench.actions.rulings import assignment, person_check, refuse_if_case_differs
from workbench.actions.session import Events, Session
from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import Closable
from workbench.base.formatting import count, joined, listing
from workbench.base.limits import MAX_RUNS, MAX_TRIALS, OverLimit, refuse_if_no_room
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.jobs.bulk_files import made_durable
from workbench.methods.registry import method_tables
from workbench.model.evidence.batch import (
    KEPT_ROLES,
    Batch,
    Evidence,
    FileRole,
    Import,
    KeptFile,
    Recognised,
)
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import Found, fault_class_id
from workbench.model.history import Terms
from workbench.model.journal import Event
from workbench.model.keys import Key, changed
from workbench.readers.reading import Reading, TakenFile
from workbench.readers.recognise import read_paths
from workbench.readers.tables.exports.export_rows import CASE_IS_DEFAULT
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import Question
from workbench.storage.content_store import Addition
from workbench.storage.early_copies import EarlyCopies
from workbench.storage.file_tree import Tree
from workbench.storage.record_files import batch_to_lines, files_to_lines

_ASSIGNING = "Assign imported runs"
_ATTACHING = "Say what attachments belong to"
_CASE_NOT_USED = "Every run names its own case, so the case given was not used."


@dataclass(frozen=True)
class LooseRuns:
    """What the user says of runs whose own files do not."""

    case: str = ""
    fault: str = ""
    record_correct: bool | None = None

    @property
    def case_id(self) -> str:
        return self.case.strip() or fault_class_id(self.fault)


@dataclass
class ImportPlan(Closable):
    reading: Reading
    merged: MergedReading
    batch: Batch
    statements: dict[Key, Any] = field(default_factory=dict)
    attached: dict[Key, Any] = field(default_factory=dict)
    """What is said of its attachments: their targets and captions."""
    warnings: list[str] = field(default_factory=list)
    voided: list[str] = field(default_factory=list)
    """Says which runs will not count, and why."""
    stored: dict[str, str] = field(default_factory=dict)
    """The hashes of the batch and its file list, once they are in the store."""
    compared_with: tuple[Import, ...] | None = None
    """The project's imports when the plan was made. Its ids follow on from those."""
    intake: Intake = field(default_factory=Intake)

    def close(self) -> None:
        self.reading.close()

    @property
    def adds_evidence(self) -> bool:
        return not self.batch.is_empty or bool(self.merged.files)

    @property
    def loose_runs(self) -> list[Run]:
        return [run for run in self.reading.runs if not run.case_id]

    @property
    def questions(self) -> list[Question]:
        """The open questions. They do not stop the import: until answered, runs have no case."""
        return [question for read in self.reading.tables for question in read.table.questions]

    def kept_in(self, evidence: Evidence, role: FileRole) -> list[KeptFile]:
        """List this import's kept files with their ids, whether they are new or were known."""
        own = {file.identity for file in self.reading.kept if file.role is role}
        known = {file.identity: file for file in (*evidence.kept, *self.batch.kept)}
        return [file for identity, file in known.items() if identity in own]

    def taken(self) -> list[str]:
        """What was recognised, a line for each kind."""
        reading, known = self.reading, len(self.reading.runs) - self.merged.new_runs
        lines = list(map(_describe_bundle, reading.bundles))
        if reading.runs:
            cases = {run.case_id for run in reading.runs if run.case_id}
            line = count(len(reading.runs), "run")
            if cases:
                line += f" in {count(len(cases), 'case')}"
            if self.loose_runs:
                line += f", {len(self.loose_runs):,} with no case of their own"
            if known:
                line += f", {known:,} already in the project"
            lines.append(line)
        if reading.checks:
            lines.append(count(len(reading.checks), "independent check"))
        lines += [table.describe() for table in self.intake.tables]
        for role in KEPT_ROLES:
            if names := [file.name for file in reading.kept if file.role is role]:
                lines.append(f"{role.label}: {listing(names, 4)}")
        if for_runs := [value for key, value in self.attached.items() if key[2] == "run" and value]:
            to = listing(dict.fromkeys(for_runs))
            lines.append(f"{count(len(for_runs), 'attachment')} for {to}")
        return lines

    def skipped(self) -> list[str]:
        """Describe the skipped files: a line for each reason, with an example."""
        totals = Counter(item.reason for item in self.reading.skipped)
        first = {item.reason: item.path for item in reversed(self.reading.skipped)}
        return [
            f"{first[reason]}{f' and {total - 1:,} more' if total > 1 else ''}: {reason}"
            for reason, total in totals.items()
        ]


def _describe_bundle(bundle: Bundle) -> str:
    steps = bundle.steps or bundle.defined_steps
    name = f"Bundle {bundle.setting.workflow_name} ({bundle.digest[:12]})"
    return joined(name, bundle.tool, count(len(steps), "step") if steps else "")


def plan_import(
    session: Session,
    paths: Sequence[Path],
    progress: Progress,
    kind: str = "",
    mapping: Mapping | None = None,
    replaces: str = "",
) -> ImportPlan:
    """Read and check everything, and change nothing. Close the plan when done with it.

    `replaces` names the table that this import corrects, or is "none" where its rows are further
    ones. A table that needs a mapping, an answer or mended cells raises `NeedsAnswer`.
    """
    session.refuse_if_read_only()
    reading = read_paths(paths, progress, kind, mapping, session.folder.path)
    return plan_reading(session, reading, replaces, progress)


def plan_reading(
    session: Session, reading: Reading, replaces: str, progress: Progress
) -> ImportPlan:
    """Hold a reading against the project. It is closed if that is refused."""
    evidence = session.evidence
    reading.unknown.clear()  # The guessing is done, and a plan is to be small.
    try:
        progress.report("Comparing with the project")
        merged = merge_reading(reading, evidence, session.folder.files())
        _refuse_too_many_runs(reading, evidence, merged.new_runs)
        intake = Intake()
        if reading.tables or replaces:
            merged.batch, intake = take_tables(
                session, reading.tables, merged.batch, replaces, progress
            )
            merged.problems += intake.problems
            merged.batch = follow_splits(session, reading, merged.batch, intake)
        merged.batch = with_repeats_marked(reading, merged.batch, evidence)
        merged.batch = with_unreconciled(session, reading, merged.batch)
        # Another copy of a table that the project holds is not kept.
        known = {read.sha256 for read in reading.tables} - {t.sha256 for t in merged.batch.tables}
        merged.files = [file for file in merged.files if file.owner not in known]
        reading.files = [file for file in reading.files if file.owner not in known]
        voided = void_warnings(session, merged.batch, [*merged.run_ids.values(), *intake.run_ids])
    except BaseException:
        reading.close()
        raise
    named = runs_named_by(merged.batch.kept, evidence.plus(merged.batch).runs)
    unread = [
        f"Not counted: {item.path}. {item.held}. {item.fate}. The report will say so."
        for item in merged.batch.unread
        if item.what not in (Recognised.EXPECTED, Recognised.ERRORS) or item.untried
    ]
    return ImportPlan(
        reading,
        merged,
        merged.batch,
        attached={("attachments", file_id, "run"): run_id for file_id, run_id in named.items()},
        warnings=[*unread, *reading.warnings, *intake.warnings(), *voided],
        voided=voided,
        compared_with=evidence.imports,
        intake=intake,
    )


def _refuse_too_many_runs(reading: Reading, evidence: Evidence, new_runs: int) -> None:
    refusal = f"{listing(reading.sources)}: a project holds at most"
    if sum(not run.is_table_row for run in evidence.runs) + new_runs > MAX_RUNS:
        raise OverLimit(f"{refusal} {MAX_RUNS:,} run folders.")
    if len(evidence.runs) + new_runs > MAX_TRIALS:
        raise OverLimit(f"{refusal} {MAX_TRIALS:,} trials.")


def describe_loose_runs(session: Session, plan: ImportPlan, loose: LooseRuns) -> None:
    """Add what the user says to the plan, refusing now what could not be saved later."""
    ids, runs = plan.merged.run_ids, plan.reading.runs
    if loose.fault and (from_tables := set(plan.intake.run_ids)):
        every = (*session.evidence.runs, *plan.merged.batch.runs)
        runs = [*runs, *(run for run in every if run.id in from_tables and run.case_id)]
    case = loose.case_id
    unplaced = [ids[run.id] for run in plan.loose_runs]
    statements = assignment(unplaced, case, loose.fault) if case and unplaced else {}
    has_export = any(CASE_IS_DEFAULT in read.table.columns for read in plan.reading.tables)
    is_of_export = has_export and any(run.case_id == case for run in plan.merged.batch.runs)
    if statements:
        refuse_if_case_differs(session, case, loose.fault)
    elif is_of_export and loose.fault:
        refuse_if_case_differs(session, case, loose.fault)
        statements = assignment([], case, loose.fault)
    elif loose.fault and not (loose.case or has_export):
        # Runs in cases/<case>/ folders name their case, and not its kind.
        for name in {run.case_id for run in runs if not (run.fault_class or run.expected)}:
            refuse_if_case_differs(session, name, loose.fault)
            statements |= assignment([], name, loose.fault)
    if case and not (statements or is_of_export):
        plan.warnings.append(_CASE_NOT_USED)
    if moved := _moved_by(session, statements):
        plan.warnings.append(f"Moved from another case to {case}: {listing(moved)}.")
    about_cases = {key: value for key, value in statements.items() if key[0] == "cases"}
    check_edit(session.assessment, changed(session.project, about_cases))
    plan.statements = statements

    plan.batch = plan.merged.batch
    if loose.record_correct is not None:
        found = Found.RIGHT if loose.record_correct else Found.WRONG
        checked = dict.fromkeys(unplaced or [*ids.values(), *plan.intake.run_ids])
        checks = [
            person_check(session, r, found, session.user, "Stated at import") for r in checked
        ]
        checks_now = (*plan.batch.checks, *new_checks(checks, session.evidence))
        plan.batch = plan.batch.model_copy(update={"checks": checks_now})


def describe_attachments(session: Session, plan: ImportPlan, target: str, caption: str) -> None:
    """Say what the plan's attachments belong to. With no target, what is proposed stands."""
    ids = [file.id for file in plan.kept_in(session.evidence, FileRole.ATTACHMENT)]
    if target:
        plan.attached |= target_changes(session.assessment, ids, target)
    if caption.strip():
        plan.attached |= {("attachments", file_id, "caption"): caption.strip() for file_id in ids}


def _moved_by(session: Session, statements: dict[Key, Any]) -> list[str]:
    return [
        run_id
        for run_id, stated in session.project.runs.items()
        if stated.case and statements.get(("runs", run_id, "case"), stated.case) != stated.case
    ]


def store_files(
    session: Session, plan: ImportPlan, progress: Progress, early: EarlyCopies | None = None
) -> None:
    """Copy the files in. They are no part of the project until the import is committed."""
    folder = session.folder
    distinct = {file.sha256: file for file in plan.reading.files}
    with (
        refusing_os_errors(f"import into {folder.path}"),
        folder.storing_import() if plan.adds_evidence else nullcontext(),
        folder.store.adding() as addition,
    ):
        copied = early.keep_only(distinct) if early else set()
        sizes = {sha256: file.size for sha256, file in distinct.items() if sha256 not in copied}
        targets = addition.targets(sizes, progress)
        lacking = [distinct[sha256] for sha256 in targets]
        refuse_if_no_room("The evidence", sum(file.size for file in lacking), folder.path)
        with made_durable(list(targets.values())):
            for tree, files in groupby(lacking, key=lambda file: file.tree):
                _copy(tree, list(files), targets, progress)
            progress.report("Saving")
            stored = _store_records(plan, addition) if plan.adds_evidence else {}
        addition.settle()
        if early:
            early.make_durable()
        plan.stored = stored


def _copy(tree: Tree, files: list[TakenFile], targets: dict[str, str], progress: Progress) -> None:
    hashes = tree.copy_out([(file.location, targets[file.sha256]) for file in files], progress)
    for file, sha256 in zip(files, hashes, strict=True):
        if sha256 != file.sha256:
            raise Refusal(f"{file.path}: it changed during the import. Try again.")


def _store_records(plan: ImportPlan, addition: Addition) -> dict[str, str]:
    for content in plan.intake.blobs.values():
        addition.put(content)
    return {
        "records": addition.put(batch_to_lines(plan.batch)),
        "files": addition.put(files_to_lines(plan.merged.files)),
    }


def commit_import(session: Session, plan: ImportPlan) -> None:
    if plan.compared_with not in (None, session.evidence.imports):
        raise Refusal("Other evidence was imported in the meantime. Import this again.")
    label = _ATTACHING if plan.attached and not plan.statements else _ASSIGNING
    if not plan.adds_evidence:
        session.edit(label, _all_statements(plan, session.assessment))
        return
    if not plan.stored:
        raise Refusal("The import's files were not stored, so it cannot be recorded.")
    events, evidence = _as_recorded(session, plan, plan.stored)
    if plan.statements or plan.attached:
        session.record_and_edit(events, evidence, label, partial(_all_statements, plan))
    else:
        session.record(events, evidence)


def foresee_import(session: Session, plan: ImportPlan) -> Assessment:
    """Assess the project as it would be with this evidence. Nothing is stored or saved."""
    return session.foresee({}, *_as_recorded(session, plan, {"records": "", "files": ""}))


def _as_recorded(
    session: Session, plan: ImportPlan, stored: dict[str, str]
) -> tuple[Events, Evidence]:
    record = Import(
        sources=tuple(plan.reading.sources),
        at=clock.now(),
        by=session.user,
        files=len(plan.merged.files),
        size=sum(file.size for file in plan.merged.files),
    )
    detail: dict[str, Any] = {
        "by": session.user,
        "import": record.dump_non_defaults(),
        **stored,
        "with_statements": False,
    }
    # Terms that follow kept results, or a kept log of failures, were set after them too.
    kept = {each.results.kind for each in plan.batch.unread if each.results}
    if kinds := (kept | {table.kind for table in plan.batch.tables}) & method_tables().keys():
        detail["tables"] = sorted(kinds)
    if plan.batch.runs or kinds or any(log.unsuccessful for log in plan.batch.unread):
        detail["terms"] = Terms.of(session.project).dump_non_defaults()
    return [(Event.IMPORT, detail)], session.evidence.plus(plan.batch, [record])


def _all_statements(plan: ImportPlan, imported: Assessment) -> dict[Key, Any]:
    return _statements_needed(plan, imported) | plan.attached


def _statements_needed(plan: ImportPlan, imported: Assessment) -> dict[Key, Any]:
    """Keep the statements that still apply once the evidence is in.

    A run that came loose may turn out to have a case, through a bundle that lists it.
    """
    trials = imported.sprint.trial_by_id
    statements = {
        key: value
        for key, value in plan.statements.items()
        if key[0] != "runs" or not trials[key[1]].case_id or trials[key[1]].case_is_stated
    }
    if statements.keys() != plan.statements.keys() and all(k[0] != "runs" for k in statements):
        plan.warnings.append(_CASE_NOT_USED)  # An empty case would stay behind as a gap.
        return {}
    return statements


def import_paths(
    session: Session,
    paths: Sequence[Path],
    progress: Progress | None = None,
    *,
    kind: str = "",
    loose: LooseRuns | None = None,
    mapping: Mapping | None = None,
    replaces: str = "",
) -> ImportPlan:
    progress = progress or Progress()
    loose = loose or LooseRuns()
    if loose.case_id:
        mapping = (mapping or Mapping()).model_copy(update={"case": loose.case_id})
    with plan_import(session, paths, progress, kind, mapping, replaces) as plan:
        describe_loose_runs(session, plan, loose)
        store_files(session, plan, progress)
        commit_import(session, plan)
    return plan


def attach_paths(
    session: Session,
    paths: Sequence[Path],
    target: str = "",
    caption: str = "",
    progress: Progress | None = None,
) -> list[KeptFile]:
    """Keep files as attachments. One that is attached already gets the new target and caption."""
    progress = progress or Progress()
    with plan_import(session, paths, progress, FileRole.ATTACHMENT.value) as plan:
        describe_attachments(session, plan, target, caption)
        store_files(session, plan, progress)
        commit_import(session, plan)
    return plan.kept_in(session.evidence, FileRole.ATTACHMENT)
