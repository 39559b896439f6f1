"""What a consultant decides about bundles, steps, runs and fault classes."""

from collections.abc import Iterable, Sequence
from typing import Any

from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Batch
from workbench.model.evidence.run import CheckSource, RecordCheck, standing_checks
from workbench.model.evidence.vocabulary import Found, Risk, fault_class_id
from workbench.model.history import Terms
from workbench.model.journal import Event
from workbench.model.keys import Key, Remove
from workbench.model.project.plan import Accepts
from workbench.rules.sprint.binding import Link
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_classes import BUILT_IN
from workbench.rules.trials.trial import RunStatus, Trial


def find_bundle(session: Session, start: str) -> str:
    """The contract digest of the one bundle that has a digest starting so."""
    bundles = session.evidence.bundles
    start = start.strip().lower()
    found = {
        b.contract for b in bundles if b.contract.startswith(start) or b.digest.startswith(start)
    }
    if len(found) != 1:
        known = listing((f"{b.digest[:12]} ({b.path})" for b in bundles), limit=20) or "none yet"
        raise Refusal(f"‘{start}’ does not name one bundle. The bundles are: {known}.")
    return found.pop()


def choose_bundle(session: Session, contract: str) -> None:
    session.edit("Choose the bundle", {"workflow.bundle": contract})


def runs_that_stay(sprint: Sprint, contract: str) -> list[str]:
    """List the runs that name no bundle, and would stop counting if this one were chosen."""
    chosen = sprint.binding.chosen
    if chosen is None or contract in chosen.contracts:
        return []
    stated = (trial for trial in sprint.trials if trial.link is Link.STATEMENT)
    return [trial.id for trial in stated if trial.statement.bundle != contract]


def describe_staying(run_ids: Sequence[str]) -> str:
    return (
        "Runs that name no bundle stay with the one that they were imported for, and do not "
        f"count for another: {count(len(run_ids), 'run')} ({listing(run_ids, 4)})."
    )


def confirm_risk(
    session: Session, step_ids: Sequence[str], risk: Risk | None, by: str, reason: str
) -> None:
    """Confirm the steps' risk class. With no `risk`, each keeps the class that it has."""
    steps = session.assessment.sprint.step_by_id
    session.edit(
        f"Confirm the risk of {count(len(step_ids), 'step')}",
        {
            ("steps", step_id, "risk"): {
                "risk": risk or steps[step_id].classed.risk,
                "by": by,
                "reason": reason,
            }
            for step_id in step_ids
        },
    )


def rule_on_typed_text(
    session: Session, step_ids: Sequence[str], is_secret: bool, by: str, reason: str
) -> None:
    ruling = {"is_secret": is_secret, "by": by, "reason": reason}
    session.edit("Rule on typed text", {("steps", s, "typed_text"): ruling for s in step_ids})


def assignment(run_ids: Iterable[str], case_id: str, fault_class: str | None) -> dict[Key, Any]:
    """The changes that put runs in a case. With no `fault_class`, the case keeps the one it has."""
    case_id = case_id.strip()
    changes: dict[Key, Any] = {("runs", run_id, "case"): case_id for run_id in run_ids}
    if fault_class and case_id:
        changes[("cases", case_id, "fault_class")] = fault_class_id(fault_class)
    return changes


def refuse_if_case_differs(session: Session, case_id: str, fault_class: str) -> None:
    """Refuse a fault class that would change what the case's other trials are held against."""
    case = session.assessment.sprint.case_by_id.get(case_id)
    current = case.fault.id if case and case.fault else ""
    if case and case.trials and fault_class and fault_class_id(fault_class) != current:
        raise Refusal(
            f"The case {case_id} already has trials, and is {current or 'representative'}. "
            "Use another name for this case."
        )


def assign_runs(session: Session, run_ids: Sequence[str], case_id: str, fault_class: str) -> None:
    refuse_if_case_differs(session, case_id.strip(), fault_class)
    label = f"Assign {count(len(run_ids), 'run')}"
    session.edit(label, assignment(run_ids, case_id, fault_class))


def exclude_runs(
    session: Session, run_ids: Sequence[str], by: str, reason: str, rig_fault: bool
) -> None:
    exclusion = {"by": by, "reason": reason, "rig_fault": rig_fault}
    label = f"Exclude {count(len(run_ids), 'run')}"
    session.edit(label, {("runs", run_id, "exclusion"): exclusion for run_id in run_ids})


def flag_before_fault(session: Session, run_ids: Sequence[str], by: str, reason: str) -> None:
    ruling = {"by": by, "reason": reason}
    session.edit("Flag an early halt", {("runs", r, "before_fault"): ruling for r in run_ids})


def restore_runs(session: Session, run_ids: Sequence[str]) -> None:
    rulings = ("exclusion", "before_fault", "bundle")
    label = f"Restore {count(len(run_ids), 'run')}"
    session.edit(label, {("runs", run_id, name): Remove for run_id in run_ids for name in rulings})


def rule_on_exceptions(
    session: Session, reasons: Sequence[str], is_right: bool, by: str, why: str
) -> None:
    """Rule on all the business exceptions that have these reasons, those still to come too."""
    ruling = {"is_right": is_right, "by": by, "reason": why}
    session.edit("Rule on business exceptions", {("exceptions", r): ruling for r in reasons})


def person_check(
    session: Session, run_id: str, found: Found, by: str, how: str, corrects: bool = False
) -> RecordCheck:
    return RecordCheck(
        run_id=run_id,
        found=found,
        source=CheckSource.PERSON,
        checked_by=by.strip(),
        recorded_by=session.user,
        how=how.strip(),
        at=clock.now(),
        corrects=corrects,
    )


def record_checks(
    session: Session,
    run_ids: Sequence[str],
    found: Found,
    by: str,
    how: str,
    *,
    corrects: bool = False,
) -> None:
    """Record a person's check of each run.

    A check is evidence: it cannot be undone, only corrected by a second person.
    """
    if not by.strip() or not how.strip():
        raise Refusal("A check needs the name of who looked, and how they looked.")
    for run_id in run_ids:
        if run_id not in session.assessment.sprint.trial_by_id:
            raise Refusal(f"There is no run {run_id}.")
        trial = session.assessment.sprint.trial_by_id[run_id]
        if corrects and (cause := why_not_second_person(trial, by, session)):
            raise Refusal(cause)
    checks = tuple(person_check(session, run_id, found, by, how, corrects) for run_id in run_ids)
    batch = Batch(checks=checks)
    event = (Event.CHECK, {"by": session.user, "records": batch.dump_non_defaults()})
    session.record([event], session.evidence.plus(batch))


def why_not_second_person(trial: Trial, by: str, session: Session) -> str:
    """Why `by` may not correct the trial's checks; empty where they may."""
    earlier = standing_checks(trial.checks)
    if not earlier:
        return f"{trial.id} has no check to correct."
    # An oracle has no name of its own, so whoever imported it stands as the first person.
    first = {check.checked_by or check.recorded_by or session.user for check in earlier}
    if _plain(by) in map(_plain, first):
        return (
            f"A second person must correct the check of {trial.id}: someone other than "
            f"{listing(sorted(first), joiner='or')}."
        )
    project = session.project
    signers = (project.identification.consultant, project.sign_off.name if project.sign_off else "")
    if _plain(by) in map(_plain, signers):
        return f"{by.strip()} signs the decision, so someone else must correct {trial.id}'s check."
    return ""


def corrected_by(sprint: Sprint, name: str) -> list[str]:
    """List the runs of this bundle whose check that person corrected."""
    return [
        trial.id
        for trial in sprint.trials
        if trial.status is not RunStatus.VOID
        for check in standing_checks(trial.checks)[:1]
        if check.corrects and _plain(check.checked_by) == _plain(name)
    ]


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def waive_faults(
    session: Session, class_ids: Sequence[str], by: str, reason: str, cannot_occur: bool
) -> None:
    waiver = {"by": by, "reason": reason, "cannot_occur": cannot_occur}
    label = f"Waive {count(len(class_ids), 'fault class', 'fault classes')}"
    session.edit(label, {("waivers", class_id): waiver for class_id in class_ids})


def add_fault_class(
    session: Session, name: str, accepts: Accepts, description: str, required: bool
) -> None:
    class_id = fault_class_id(name)
    if not class_id:
        raise Refusal("A fault class needs a name.")
    if class_id in BUILT_IN or class_id in session.project.plan.faults:
        raise Refusal(f"The fault class {class_id} exists already.")
    plan = {"accepts": accepts, "description": description, "required": required}
    session.edit("Add a fault class", {("plan", "faults", class_id): plan})


def set_aside(session: Session, problem_ids: Sequence[str], by: str, reason: str) -> None:
    ruling = {"by": by, "reason": reason}
    session.edit("Set evidence aside", {("problems", problem): ruling for problem in problem_ids})


def freeze_plan(session: Session) -> None:
    """Put the targets, policy and acceptance matrix on record. Later changes are amendments."""
    if session.assessment.facts.history.frozen:
        raise Refusal("The plan is frozen already. Changes since then print as amendments.")
    terms = Terms.of(session.project).dump_non_defaults()
    session.record([(Event.FREEZE, {"by": session.user, "terms": terms})])
