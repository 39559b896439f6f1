"""Edits that are well-formed, yet make no sense against the evidence.

The assessment does not rely on these: it ignores such statements wherever they come from.
Refusing them here tells the person why.
"""

from collections.abc import Container, Iterator, Mapping
from typing import Any, TypeVar

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.decision.assessment import Assessment, assess
from workbench.decision.exhibits import candidates
from workbench.methods.registry import METHODS
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.reasons import general_reason
from workbench.model.keys import Key, Remove
from workbench.model.project.project import Project
from workbench.rules.finding import Severity
from workbench.rules.sprint.integrity import can_be_set_aside
from workbench.rules.trials.fault_classes import BUILT_IN
from workbench.rules.trials.trial import Outcome, RunStatus

T = TypeVar("T")


def with_fingerprints(changes: Mapping[Key, Any], assessment: Assessment) -> dict[Key, Any]:
    """Tie each step review to the step as it is now, dropping a review of an older step."""
    steps, reviews = assessment.sprint.step_by_id, assessment.project.steps
    first: dict[Key, Any] = {}
    last: dict[Key, Any] = {}
    for key, value in changes.items():
        if key[0] != "steps" or len(key) < 2 or (len(key) == 2 and value is Remove):
            continue
        if key[1] not in steps:
            raise Refusal(f"There is no step ‘{key[1]}’. The steps are: {_names(steps)}.")
        fingerprint = steps[key[1]].classed.step.fingerprint
        if key[1] in reviews and reviews[key[1]].fingerprint != fingerprint:
            first[key[:2]] = Remove
        last[(*key[:2], "fingerprint")] = fingerprint
    return first | dict(changes) | last


def with_general_reasons(changes: Mapping[Key, Any]) -> dict[Key, Any]:
    """Spell each reason of a business exception as an import does, with # for its numbers."""
    spelled = {}
    for key, value in changes.items():
        if key[0] == "exceptions" and len(key) > 1:
            key = (key[0], general_reason(key[1]), *key[2:])
        elif key[:2] == ("plan", "expected_exceptions") and isinstance(value, str):
            value = general_reason(value) if value.strip() else Remove
        elif key == ("plan", "expected_exceptions") and isinstance(value, list | tuple):
            texts = filter(str.strip, map(str, value))
            value = list(dict.fromkeys(map(general_reason, texts)))
        spelled[key] = value
    return spelled


def check_edit(now: Assessment, after: Project) -> None:
    _check_bundle(now, after)
    _check_runs(now, after)
    _check_exceptions(now, after)
    _check_attachments(now, after)
    _check_exhibits(now, after)
    fault_classes = {*BUILT_IN, *after.plan.faults, *(row.fault.id for row in now.sprint.faults)}
    _check_cases(now, after, fault_classes)
    _check_faults(now, after, fault_classes)
    _check_explanations(now, after)
    _check_write_ups(now, after)
    for method in METHODS:
        if method.check_edit:
            method.check_edit(now.facts, after)
    problems = {problem.id: problem for problem in now.facts.evidence.problems}
    for problem_id, _ in _edited(now.project.problems, after.problems):
        if problem_id not in problems:
            raise Refusal(f"There is no problem {problem_id}.")
        if not can_be_set_aside(problems[problem_id]):
            raise Refusal(f"{problem_id} cannot be set aside. {problems[problem_id].describe()}")


def _check_write_ups(now: Assessment, after: Project) -> None:
    """A write-up outlives its finding, but none is begun under a mistyped code."""
    begun = after.decision.write_ups.keys() - now.project.decision.write_ups.keys()
    if not begun:
        return
    # The same edit may be what raises the finding.
    findings = [
        *now.findings,
        *assess(now.facts.model_copy(update={"project": after}), now).findings,
    ]
    deciding = (Severity.BLOCKER, Severity.CONDITION)
    codes = {finding.code: None for finding in findings if finding.severity in deciding}
    if unknown := sorted(begun - codes.keys()):
        raise Refusal(
            f"There is no blocker or condition ‘{unknown[0]}’. There are: {_names(codes)}."
        )


def _names(items: Mapping[str, object]) -> str:
    return listing(items, limit=20) or "none yet"


def _edited(before: Mapping[str, T], after: Mapping[str, T]) -> Iterator[tuple[str, T]]:
    if before is not after:
        yield from ((key, value) for key, value in after.items() if before.get(key) != value)


def _contracts(now: Assessment) -> list[str]:
    return [candidate.bundle.contract for candidate in now.sprint.binding.candidates]


def _check_bundle(now: Assessment, after: Project) -> None:
    contracts = _contracts(now)
    if after.workflow.bundle not in ("", now.project.workflow.bundle, *contracts):
        known = listing(contract[:12] for contract in contracts) or "none yet"
        raise Refusal(f"No imported bundle has that digest. The bundles are: {known}.")


def _check_runs(now: Assessment, after: Project) -> None:
    for run_id, statement in _edited(now.project.runs, after.runs):
        trial = now.sprint.trial_by_id.get(run_id)
        if trial is None:
            raise Refusal(f"There is no run {run_id}.")
        newly_excluded = statement.exclusion and not trial.statement.exclusion
        newly_excluded = newly_excluded and trial.status is not RunStatus.VOID
        if newly_excluded and trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS:
            raise Refusal(
                f"{run_id} is a silent incorrect success, which cannot be excluded. Only a new "
                "bundle, or a second person correcting the check, clears it."
            )
        if newly_excluded and trial.cannot_be_set_aside:
            raise Refusal(
                f"{run_id} went through where its fault should have stopped it, so it cannot be "
                "excluded. Only a new bundle clears it."
            )
        if statement.bundle not in ("", trial.statement.bundle, *_contracts(now)):
            raise Refusal("No imported bundle has that contract digest.")
        case_is_given = trial.case_id and not trial.case_is_stated
        if case_is_given and statement.case not in ("", trial.case_id, trial.statement.case):
            raise Refusal(f"The evidence puts {run_id} in the case {trial.case_id}.")
        if statement.before_fault and not trial.statement.before_fault and trial.claims_success:
            raise Refusal(f"{run_id} did not halt.")


def _check_exhibits(now: Assessment, after: Project) -> None:
    added = after.exhibits.keys() - now.project.exhibits.keys()
    if added and (unknown := added - {each.id for each in candidates(now.sprint)}):
        raise Refusal(f"{min(unknown)} is no attached picture, and no run with screenshots.")


def _check_attachments(now: Assessment, after: Project) -> None:
    edited = dict(_edited(now.project.attachments, after.attachments))
    if not edited:
        return
    attached = {file.id for file in now.facts.evidence.kept_as(FileRole.ATTACHMENT)}
    targets: dict[str, Container[str]] = {
        "run": now.sprint.trial_by_id,
        "step": now.sprint.step_by_id,
        "finding": {finding.code for finding in now.findings},
    }
    for file_id, statement in edited.items():
        if file_id not in attached:
            raise Refusal(f"There is no attachment {file_id}.")
        earlier = now.project.attachments.get(file_id)
        is_new = statement.target and not (earlier and earlier.target == statement.target)
        kind, _, name = statement.target.partition(":")
        if is_new and name not in targets[kind]:
            raise Refusal(f"There is no {kind} ‘{name}’.")


def _check_explanations(now: Assessment, after: Project) -> None:
    edited = [name for name, _ in _edited(now.project.explanations, after.explanations)]
    listed = now.sprint.run_results.reconciled.explainable if edited else []
    known = {difference.reference: difference for difference in listed}
    for reference in edited:
        if reference not in known:
            raise Refusal(
                f"‘{reference}’ is no record that nobody asked for, and no item that was never "
                f"attempted. Only these can be explained: {_names(known)}."
            )


def _check_exceptions(now: Assessment, after: Project) -> None:
    reasons = dict.fromkeys(group.reason for group in now.sprint.tally.exceptions)
    for reason, _ in _edited(now.project.exceptions, after.exceptions):
        if reason not in reasons:
            raise Refusal(
                f"No business exception has the reason ‘{reason}’. The reasons are: "
                f"{_names(reasons)}. One that is yet to come belongs in plan.expected_exceptions."
            )


def _check_cases(now: Assessment, after: Project, known: set[str]) -> None:
    for case_id, statement in _edited(now.project.cases, after.cases):
        if not case_id.strip():
            raise Refusal("A case needs a name.")
        if statement.fault_class not in ("", *known):
            raise Refusal(
                f"There is no fault class ‘{statement.fault_class}’. Add it to the acceptance "
                f"matrix, or use one of: {', '.join(BUILT_IN)}."
            )
        case = now.sprint.case_by_id.get(case_id)
        given = case.fault.id if case and case.fault else ""
        if case and case.from_evidence and statement.fault_class not in ("", given):
            raise Refusal(
                f"The evidence says that the case {case_id} is {given or 'representative'}."
            )


def _check_faults(now: Assessment, after: Project, known: set[str]) -> None:
    for class_id, _ in _edited(now.project.waivers, after.waivers):
        if class_id not in known:
            raise Refusal(
                f"There is no fault class ‘{class_id}’ to waive. "
                f"The classes are {', '.join(sorted(known))}."
            )
    for class_id, plan in _edited(now.project.plan.faults, after.plan.faults):
        if class_id in BUILT_IN and plan.accepts not in (None, BUILT_IN[class_id].accepts):
            raise Refusal(f"What {class_id} accepts is fixed. Add a class of your own instead.")
