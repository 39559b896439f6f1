"""Reconciliations as they were found: by the proposed rules, none superseded, none explained."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.reconciliation import (
    EXPLAINABLE,
    Difference,
    DifferenceKind,
    Doubt,
    PassedOver,
    Reconciliation,
)
from workbench.model.evidence.run import RecordCheck
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found
from workbench.model.project.project import Project
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.as_found.runs import RunsAsFound
from workbench.rules.finding import refs
from workbench.rules.sprint.reconciliation import describe_kinds
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus


def restore_explanations(project: Project, sprint: Sprint) -> tuple[Project, list[RulingSummary]]:
    listed = sprint.run_results.reconciled.explainable if project.explanations else []
    kinds = [each.kind for each in listed if each.reference in project.explanations]
    rulings = [RulingSummary(f"{describe_kinds(kinds)} explained", has_own_condition=True)]
    return project.model_copy(update={"explanations": {}}), rulings if kinds else []


def restore_reconciliations(runs: RunsAsFound, sprint: Sprint) -> RunsAsFound:
    """Put back what the proposed rules or an earlier reconciliation found, and the last lacks."""
    result, evidence = sprint.run_results.reconciled, sprint.facts.evidence
    if not result.standing:
        return runs
    last = result.standing[-1]
    earlier = result.own[: next(n for n, each in enumerate(result.own) if each is last)]
    recorded = [each for each in earlier if not each.is_held]
    if not earlier and last.passed_over == PassedOver():
        return runs

    checks = _cleared_checks([*recorded, last], last, evidence)
    differences = _cleared_differences([*recorded, last], last, sprint)
    declined = _declined_later(recorded, last)
    unclear = _left_unclear(recorded, last, evidence)
    hidden = {
        place
        for each in recorded
        if each.records.sha256 != last.records.sha256
        for place in each.beside_filter
    }.difference(last.beside_filter)
    doubted = [
        held
        for number, held in enumerate(earlier)
        if held.is_held and not _is_answered(held, [*earlier[number:], last])
    ]

    cleared = sorted({check.run_id for check in checks})
    effects = {
        f"cleared {count(len(cleared), 'run')} ({listing(cleared, 4)})": cleared,
        f"dropped {describe_kinds([each.kind for each in differences])}": differences,
        f"said that {count(len(declined), 'run')} should be declined": declined,
        f"passed over unclear values for {count(len(unclear), 'run')}": unclear,
        f"lost the further records of {count(len(hidden), 'run')}": hidden,
        "passed over a result in which most records were missing or differed": doubted,
    }
    if not (done := [text for text, things in effects.items() if things]):
        return runs
    shown = refs("run", (run_id for run_id in cleared if run_id in sprint.trial_by_id))
    ruling = RulingSummary(f"{_cause(earlier, last)} {listing(done)}", shown)
    restored = last.without_confirming(unclear).model_copy(
        update={
            "differences": (*last.differences, *differences),
            "to_decline": tuple(place for place in last.to_decline if place not in declined),
            "beside_filter": (*last.beside_filter, *sorted(hidden)),
        }
    )
    every = (restored if each is last else each for each in evidence.reconciliations)
    as_found = runs.evidence.model_copy(
        update={
            "checks": (*runs.evidence.checks, *checks),
            "reconciliations": (*every, *doubted[-1:]),
        }
    )
    return replace(runs, evidence=as_found, rulings=[*runs.rulings, ruling])


def _cause(earlier: list[Reconciliation], last: Reconciliation) -> str:
    passed = last.passed_over
    causes = {
        "reconciling again": earlier,
        f"not comparing {listing(passed.columns)} as proposed": passed.columns,
        "the choice of rules": (passed.wrong or passed.unclear) and not passed.columns,
        "the choice of filter, period or reversal mark": passed.unexpected,
    }
    return listing(text for text, applies in causes.items() if applies)


def cleared_by_reconciling(sprint: Sprint) -> set[str]:
    """Name the runs whose record other rules or files found wrong, and the last do not."""
    result = sprint.run_results.reconciled
    if not result.standing:
        return set()
    checks = _cleared_checks(result.own, result.standing[-1], sprint.facts.evidence)
    return {check.run_id for check in checks}


def _adverse(each: Reconciliation, evidence: Evidence) -> Iterator[tuple[str, Found]]:
    for run, found in evidence.checked_by(each):
        if found is Found.WRONG or (found is Found.NOTHING and run.reported in CLAIMS_SUCCESS):
            yield run.id, found


def _cleared_checks(
    earlier: list[Reconciliation], last: Reconciliation, evidence: Evidence
) -> list[RecordCheck]:
    standing = dict(_adverse(last, evidence))
    checks = {}
    for each in earlier:
        passed = ((evidence.runs[place].id, Found.WRONG) for place in each.passed_over.wrong)
        for run_id, found in (*passed, *_adverse(each, evidence)):
            if run_id not in standing:
                checks[run_id] = each.check(found, run_id)
    return list(checks.values())


def _cleared_differences(
    earlier: list[Reconciliation], last: Reconciliation, sprint: Sprint
) -> list[Difference]:
    """List what belonged to no trial, and is gone.

    A trial of this bundle that was imported since closes it by right. To close an unexpected
    record, that trial must have been found to have it.
    """
    runs, trials = sprint.facts.evidence.runs, sprint.trial_by_id
    with_record = {*last.found.get(Found.RIGHT, ()), *last.found.get(Found.WRONG, ())}
    with_record.update(last.unchecked)
    standing = {(each.kind, each.reference) for each in last.differences}
    cleared = {}
    for each in earlier:
        since = [
            place
            for place in range(each.runs_before, last.runs_before)
            if runs[place].id in trials and trials[runs[place].id].status is not RunStatus.VOID
        ]
        attempted = {runs[place].reference for place in since}
        written = {runs[place].reference for place in since if place in with_record}
        passed = (
            Difference(kind=DifferenceKind.UNEXPECTED, reference=reference, records=1)
            for reference in each.passed_over.unexpected
        )
        for difference in (*passed, *each.differences):
            name = (difference.kind, difference.reference)
            supplied = written if difference.kind is DifferenceKind.UNEXPECTED else attempted
            is_closed = difference.reference in supplied and not difference.runs
            if difference.kind in EXPLAINABLE and name not in standing and not is_closed:
                cleared[name] = difference
    return list(cleared.values())


def _left_unclear(
    earlier: list[Reconciliation], last: Reconciliation, evidence: Evidence
) -> set[int]:
    """Find the runs that are right only because a field with unclear values is not compared."""
    pairs = (*last.rules.keys, *last.rules.fields)
    ours, theirs = {pair.expected for pair in pairs}, {pair.record for pair in pairs}
    doubted = set[str]()
    for each in earlier:
        fields = each.rules.fields
        dropped = {p.expected for p in fields if p.expected not in ours and p.record not in theirs}
        for found in each.of_kind(DifferenceKind.UNCLEAR):
            if any(value.differs and value.column in dropped for value in found.values):
                doubted.update(found.runs)
    right = last.found.get(Found.RIGHT, ()) if doubted else ()
    return {*last.passed_over.unclear, *(p for p in right if evidence.runs[p].id in doubted)}


def _declined_later(earlier: list[Reconciliation], last: Reconciliation) -> set[int]:
    """Find the runs that were first reconciled without the word that they should be declined."""
    later: set[int] = set()
    for each in earlier:
        covered = {place for place in last.to_decline if place < each.runs_before}
        later |= covered.difference(each.to_decline)
    return later


def _is_answered(held: Reconciliation, later: list[Reconciliation]) -> bool:
    """Whether each doubt of a held result was confirmed, or shown to come from its rules."""
    recorded = [each for each in later if not each.is_held]
    return all(any(_answers(each, doubt, held) for each in recorded) for doubt in held.doubts)


def _answers(later: Reconciliation, doubt: Doubt, held: Reconciliation) -> bool:
    field = doubt.field
    if any(each.field == field for each in later.doubts):
        return True
    # Only the same files can show that the rules were at fault.
    if later.records.sha256 != held.records.sha256:
        return False
    if field is None:
        return True
    if len({each.expected and each.expected.sha256 for each in (held, later)}) > 1:
        return False
    pairs = [p for p in later.rules.fields if p.tolerance in (None, 0, field.tolerance)]
    shared = [(p.expected == field.expected, p.record == field.record) for p in pairs]
    # Two columns that agree in some records were rightly paired.
    return any(map(any if doubt.affected == doubt.among else all, shared))
