"""Each step's risk class, and whether it is confirmed."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base.formatting import count, listing
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.vocabulary import Presence, Risk
from workbench.model.facts import Facts
from workbench.model.project.project import Project
from workbench.model.project.workflow import StepReview
from workbench.rules.finding import SPRINT_RULES, Finding, Rule, refs
from workbench.rules.sprint.binding import Binding
from workbench.rules.sprint.table_kinds import STEPS

_ORDER = list(Risk)
_NO_REVIEW = StepReview()


@dataclass(frozen=True)
class StepRisk:
    step: Step
    review: StepReview
    """Empty unless it was made for this very step."""
    proposed: Risk
    """The class that the evidence alone gives."""
    risk: Risk
    confirmed: bool

    @property
    def id(self) -> str:
        return self.step.id

    @property
    def confirmed_by(self) -> str:
        if self.review.risk:
            return self.review.risk.by
        return "An operator, in the bundle" if self.confirmed else ""

    @property
    def reason(self) -> str:
        if self.review.risk:
            return self.review.risk.reason
        if self.step.risk_reason and self.confirmed:
            return self.step.risk_reason
        if self.step.marked_irreversible:
            return "Marked irreversible in the bundle"
        if self.step.risk:
            return self.step.risk_reason or "As the step list gives it"
        return "Declares an effect" if self.risk.is_consequential else "Declares no effect"

    @property
    def is_suspect_write(self) -> bool:
        return self.step.looks_like_write and self.risk is Risk.READ_ONLY


def steps_of(facts: Facts, binding: Binding) -> tuple[Step, ...]:
    """Choose the workflow's steps: the engine's, else listed and typed ones, else defined ones."""
    if binding.chosen and binding.chosen.steps:
        return binding.chosen.steps
    tables = facts.evidence.current_tables(STEPS.name)
    listed = {step.id: step for table in tables for step in table.steps}
    typed = (step for step in facts.project.workflow.steps if step.step_id not in listed)
    stated = (*listed.values(), *(step.as_step() for step in typed))
    return stated or (binding.chosen.bundle.defined_steps if binding.chosen else ())


def class_steps(project: Project, steps: tuple[Step, ...]) -> list[StepRisk]:
    classed = []
    for step in steps:
        review = project.steps.get(step.id, _NO_REVIEW)
        if review.fingerprint != step.fingerprint:
            review = _NO_REVIEW
        proposed = proposed_risk(step)
        risk = review.risk.risk if review.risk else proposed
        confirmed = bool(review.risk) or step.risk_confirmed
        classed.append(StepRisk(_with_stated_key(step, review), review, proposed, risk, confirmed))
    return classed


def _with_stated_key(step: Step, review: StepReview) -> Step:
    if step.idempotency is Presence.UNKNOWN and review.idempotency is not Presence.UNKNOWN:
        return step.model_copy(update={"idempotency": review.idempotency})
    return step


def proposed_risk(step: Step) -> Risk:
    if step.risk and step.risk_confirmed:
        return step.risk
    if step.marked_irreversible:
        return Risk.IRREVERSIBLE
    has_effect = step.effects or step.effect is Presence.PRESENT
    by_effect = Risk.CONSEQUENTIAL if has_effect else Risk.READ_ONLY
    return max(by_effect, step.risk or by_effect, key=_ORDER.index)


def about_steps(rule: Rule, steps: list[StepRisk], message: str) -> Iterator[Finding]:
    """One finding for all the steps, if there are any. The message names them at {}."""
    if steps:
        ids = [step.id for step in steps]
        named = f"{count(len(ids), 'step')} ({listing(ids)})"
        yield rule.found(message.format(named), refs("step", ids))


def risk_findings(steps: list[StepRisk]) -> Iterator[Finding]:
    yield from about_steps(
        SPRINT_RULES["unconfirmed-risk"],
        [step for step in steps if not step.confirmed],
        "Nobody has confirmed the risk class of {}.",
    )
    suspects = [step for step in steps if step.is_suspect_write]
    yield from about_steps(
        SPRINT_RULES["possible-write"],
        [step for step in suspects if not step.confirmed],
        "Proposed as read-only, but worded like a save, submit, delete or payment: {}.",
    )
    yield from about_steps(
        SPRINT_RULES["write-confirmed-harmless"],
        [step for step in suspects if step.confirmed],
        "Confirmed as read-only, though worded like a write: {}.",
    )
    yield from about_steps(
        SPRINT_RULES["risk-lowered"],
        [step for step in steps if is_lowered(step)],
        "The consultant confirmed a lower class than the evidence gives for {}.",
    )
    typing = [(step, step.review.typed_text) for step in steps]
    yield from about_steps(
        SPRINT_RULES["possible-secret"],
        [step for step, ruling in typing if step.step.may_type_secret and not ruling],
        "The bundle holds, in clear, typed text that may be a password or other secret: {}.",
    )
    yield from about_steps(
        SPRINT_RULES["secret-in-clear"],
        [step for step, ruling in typing if ruling and ruling.is_secret],
        "The bundle holds a confirmed secret in clear, typed by {}.",
    )


def is_lowered(step: StepRisk) -> bool:
    """Whether a step's class was lowered.

    Only a bundle's word counts here: a typed step's proposal is the consultant's own, and a guess
    is nobody's.
    """
    return (
        not (step.step.typed or step.step.risk_is_guess)
        and not step.risk.is_consequential
        and _ORDER.index(step.risk) < _ORDER.index(step.proposed)
    )
