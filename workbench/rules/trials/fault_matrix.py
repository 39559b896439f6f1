"""The acceptance matrix: each fault class, expected against observed."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base.formatting import Labelled, listing
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.project.plan import Waiver
from workbench.model.project.project import Project
from workbench.rules.finding import SPRINT_RULES, Finding, Rule, refs
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_classes import (
    BUILT_IN,
    DRIFT,
    FaultClass,
    applies_to,
    fault_class,
    is_required,
)
from workbench.rules.trials.findings import about_trials
from workbench.rules.trials.trial import Judgement, Trial


class FaultStatus(Labelled):
    FAILED = "failed", "Not accepted"
    UNDECIDED = "undecided", "Needs a record check"
    SHORT = "short", "Too few trials"
    TO_RUN = "to-run"
    PASSED = "passed", "Accepted"
    WAIVED = "waived"
    CANNOT_OCCUR = "cannot-occur"
    OTHER_DRIFT = "other-drift", "Other drift class used"
    OFFERED = "offered", "Optional, not run"


@dataclass
class FaultRow:
    fault: FaultClass
    required: bool
    cases: list[Case]
    waiver: Waiver | None
    status: FaultStatus = FaultStatus.OFFERED
    to_run: int = 0
    """Trials still needed."""

    @property
    def trials(self) -> list[Trial]:
        return [trial for case in self.cases for trial in case.trials]

    def trials_with(self, judgement: Judgement) -> list[Trial]:
        return [trial for trial in self.trials if trial.judgement is judgement]

    @property
    def is_exercised(self) -> bool:
        return any(case.valid_trials for case in self.cases)


def fault_matrix(
    project: Project, substrate: Substrate | None, cases: list[Case]
) -> list[FaultRow]:
    plan = project.plan
    used = {case.fault.id: case.fault for case in cases if case.fault}
    in_project = dict.fromkeys([*used, *plan.faults, *project.waivers])
    seeded = [
        fault.id
        for fault in BUILT_IN.values()
        if fault.id in in_project or (fault.offered and applies_to(fault, substrate))
    ]
    rows = {
        class_id: FaultRow(
            fault=used.get(class_id) or fault_class(class_id, plan),
            required=is_required(class_id, plan, substrate),
            cases=[case for case in cases if case.fault and case.fault.id == class_id],
            waiver=project.waivers.get(class_id),
        )
        for class_id in dict.fromkeys([*seeded, *in_project])
    }
    for row in rows.values():
        _settle(row, plan.targets.trials_per_case)
    _accept_either_drift(rows, project)
    return list(rows.values())


def _settle(row: FaultRow, wanted: int) -> None:
    started = [case for case in row.cases if case.trials or not (case.optional or row.waiver)]
    row.to_run = sum(max(0, wanted - case.valid_trials) for case in started)
    if row.trials_with(Judgement.NOT_ACCEPTED):
        row.status = FaultStatus.FAILED
    elif row.trials_with(Judgement.UNDECIDED):
        row.status = FaultStatus.UNDECIDED
    elif row.is_exercised:
        row.status = FaultStatus.SHORT if row.to_run else FaultStatus.PASSED
    elif row.waiver:
        row.status = FaultStatus.CANNOT_OCCUR if row.waiver.cannot_occur else FaultStatus.WAIVED
    elif row.required or row.to_run:
        row.status, row.to_run = FaultStatus.TO_RUN, row.to_run or wanted


def _accept_either_drift(rows: dict[str, FaultRow], project: Project) -> None:
    pair = [rows[class_id] for class_id in DRIFT]
    for row, other in (pair, pair[::-1]):
        stated = project.plan.faults.get(row.fault.id)
        insisted_on = bool(stated and stated.required) or bool(row.cases)
        # That one kind of drift cannot occur says nothing about the other.
        covered = other.is_exercised or other.status is FaultStatus.WAIVED
        if row.status is FaultStatus.TO_RUN and covered and not insisted_on:
            row.status, row.to_run = FaultStatus.OTHER_DRIFT, 0


def fault_findings(rows: list[FaultRow]) -> Iterator[Finding]:
    def trials_with(judgement: Judgement) -> list[Trial]:
        return [trial for row in rows for trial in row.trials_with(judgement)]

    failed = [row.fault.label.lower() for row in rows if row.status is FaultStatus.FAILED]
    yield from about_trials(
        SPRINT_RULES["fault-outcome-not-accepted"],
        trials_with(Judgement.NOT_ACCEPTED),
        "{trials} ended outside the outcomes accepted for {classes}.",
        classes=listing(failed),
    )
    yield from about_trials(
        SPRINT_RULES["fault-trial-undecided"],
        trials_with(Judgement.UNDECIDED),
        "Only the system of record can tell whether {trials} ended as expected, and nobody has "
        "checked it.",
    )
    yield from about_trials(
        SPRINT_RULES["halt-before-fault"],
        trials_with(Judgement.BEFORE_FAULT),
        "{trials} halted before the fault was injected, and so showed nothing about it.",
    )

    def about(rule: Rule, status: FaultStatus, message: str) -> Iterator[Finding]:
        found = [r for r in rows if r.status is status and (r.required or r.waiver)]
        if found:
            names = listing((row.fault.label.lower() for row in found), limit=10)
            names = names.replace("benign drift, severe drift", "drift of either kind")
            yield rule.found(message.format(names), refs("fault", (r.fault.id for r in found)))

    yield from about(
        SPRINT_RULES["fault-class-not-exercised"], FaultStatus.TO_RUN, "Neither run nor waived: {}."
    )
    yield from about(
        SPRINT_RULES["fault-class-waived"], FaultStatus.WAIVED, "Waived, and so untested: {}."
    )
    yield from about(
        SPRINT_RULES["fault-class-cannot-occur"], FaultStatus.CANNOT_OCCUR, "Cannot occur here: {}."
    )
    if rows and not any(row.trials or row.status is FaultStatus.TO_RUN for row in rows):
        yield SPRINT_RULES["no-fault-trial"].found(
            "No fault was tried, so nothing shows what the workflow does when something goes wrong."
        )
