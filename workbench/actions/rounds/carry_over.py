"""What a new round takes from the one before. Whatever is not named here stays behind."""

from typing import Any

from workbench.base import clock
from workbench.decision.assessment import Assessment
from workbench.decision.outline import is_hidden
from workbench.methods.registry import METHODS
from workbench.model.evidence.vocabulary import Expected
from workbench.model.project.decision import Decision
from workbench.model.project.plan import Accepts, FaultPlan, Plan, Waiver
from workbench.model.project.project import Project
from workbench.model.project.retention import Retention
from workbench.model.project.scrubbing import Scrub
from workbench.model.project.trials import CaseStatement
from workbench.model.project.workflow import RiskRuling, StepReview
from workbench.rules.trials.cases import Case

_WHOLE = ("identification", "deployment", "economics", "branding", "running", "splits")
_OF_THE_DECISION = (
    "process",
    "boundary",
    "conditions",
    "grounds",
    "triggers",
    "limitations",
    "independent_sample",
)


def carried_over(old: Assessment, blank: Project, *, scrubbed: bool) -> Project:
    """Fill a blank project from the old round.

    `scrubbed` says that the old round was closed out, and has lost the evidence's names.
    """
    project = old.project
    sections: dict[str, Any] = {name: getattr(project, name) for name in _WHOLE}
    sections |= {
        "workflow": project.workflow.model_copy(update={"bundle": ""}),
        "steps": _reviews(old),
        "plan": _plan(old),
        "cases": _cases(old),
        "waivers": _waivers(old),
        "decision": Decision(
            **{name: getattr(project.decision, name) for name in _OF_THE_DECISION}
        ),
        "scrub": Scrub(words=project.scrub.words),
        "retention": Retention(location=project.retention.location),
        **_methods(old),
    }
    if scrubbed:
        sections = _without_placeholders(sections)
    return blank.model_copy(update=sections)


def _reviews(old: Assessment) -> dict[str, StepReview]:
    """Carry the step reviews over. Each lapses by itself if its step's fingerprint changes."""
    reviews = dict(old.project.steps)
    for classed in (step.classed for step in old.sprint.steps):
        if classed.confirmed and not classed.review.risk:
            # The operator's own reason is the evidence's text, which may not leave as a person's.
            ruling = RiskRuling(
                risk=classed.risk,
                by="An operator, in an earlier bundle",
                reason="Confirmed in an earlier round, and the step has not changed since",
                at=clock.now(),
            )
            stamp = {"fingerprint": classed.step.fingerprint, "risk": ruling}
            reviews[classed.id] = classed.review.model_copy(update=stamp)
    return reviews


def _plan(old: Assessment) -> Plan:
    """Carry the plan over. A class that only the evidence defined goes on accepting what it did."""
    plan = old.project.plan
    faults = dict(plan.faults)
    for fault in (case.fault for case in old.sprint.cases if case.fault):
        stated = faults.get(fault.id, FaultPlan())
        if not (fault.built_in or stated.accepts or fault.accepts is Accepts.HALT):
            faults[fault.id] = stated.model_copy(update={"accepts": fault.accepts})
    return plan.model_copy(update={"faults": faults})


def _cases(old: Assessment) -> dict[str, CaseStatement]:
    def statement(case: Case) -> CaseStatement:
        halts = case.fault is None and not case.expects_verified
        return CaseStatement(
            description=old.project.cases.get(case.id, CaseStatement()).description,
            fault_class=case.fault.id if case.fault else "",
            expected=Expected.HALT if halts else Expected.VERIFIED,
        )

    return {
        case.id: statement(case)
        for case in old.sprint.cases
        if case.trials or not case.optional or case.id in old.project.cases
    }


def _waivers(old: Assessment) -> dict[str, Waiver]:
    """Carry the waivers over, except of classes that were run after all, and so can occur."""
    exercised = {row.fault.id for row in old.sprint.faults if row.trials}
    return {name: waiver for name, waiver in old.project.waivers.items() if name not in exercised}


def _methods(old: Assessment) -> dict[str, Any]:
    sections = {}
    for method in METHODS:
        section = method.settings(old.project).for_next_round()
        # Its tables switched it on, and those stay behind.
        sections[method.name] = section.model_copy(update={"enabled": method.is_used(old.facts)})
    return sections


def _without_placeholders(sections: dict[str, Any]) -> dict[str, Any]:
    """Drop entries named by a placeholder or salted fingerprint, which no new evidence matches."""

    def named(entries: dict[str, Any]) -> dict[str, Any]:
        return {name: entry for name, entry in entries.items() if not is_hidden(name)}

    plan, workflow, cases = sections["plan"], sections["workflow"], named(sections["cases"])
    reasons = tuple(reason for reason in plan.expected_exceptions if not is_hidden(reason))
    typed = {step.step_id: step for step in workflow.steps if not is_hidden(step.step_id)}
    return sections | {
        "workflow": workflow.model_copy(update={"steps": tuple(typed.values())}),
        "steps": {name: review for name, review in sections["steps"].items() if name in typed},
        "plan": plan.model_copy(
            update={"faults": named(plan.faults), "expected_exceptions": reasons}
        ),
        "splits": {c: by for c, by in named(sections["splits"]).items() if not is_hidden(by)},
        "cases": {name: case for name, case in cases.items() if not is_hidden(case.fault_class)},
        "waivers": named(sections["waivers"]),
        **{m.name: sections[m.name].without_placeholders(is_hidden) for m in METHODS},
    }
