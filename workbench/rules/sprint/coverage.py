"""The coverage matrix: each step's guards, held against the policy for its class."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from workbench.base.formatting import Labelled, listing
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import Presence, Risk, Strength
from workbench.model.project.plan import Needs, Policy
from workbench.rules.finding import SPRINT_RULES, Finding, Rule, refs
from workbench.rules.metric import NOT_MEASURED, Metric, amount, share
from workbench.rules.sprint.risk import StepRisk, about_steps

Achieved = dict[tuple[str, int], Strength]
"""By step, and by the effect's place in it."""
_NOTHING_NEEDED = Needs(effect=False, identity=False, above_screen=False)


class Guard(Labelled):
    IDENTITY = "identity", "identity check"
    EFFECT = "effect", "effect contract"
    STRENGTH = "above_screen", "confirmation above the screen"
    IDEMPOTENCY = "idempotency", "idempotency key"


class Allowance(Labelled):
    FORBIDDEN = "forbidden", "policy requires it"
    UNKNOWN = "unknown", "not known"
    RECONCILED = "reconciled", "a reconciliation stands in"
    PERMITTED = "permitted", "policy permits this"


@dataclass(frozen=True)
class Gap:
    guard: Guard
    allowance: Allowance

    def describe(self) -> str:
        if self.allowance is Allowance.UNKNOWN:
            return f"Not known: {self.guard.label}"
        return f"No {self.guard.label} ({self.allowance.label})"


@dataclass(frozen=True)
class StepCoverage:
    classed: StepRisk
    identity: Presence
    effect: Presence
    strengths: tuple[Strength | None, ...]
    """One for each effect."""
    gaps: tuple[Gap, ...]

    @property
    def id(self) -> str:
        return self.classed.id

    @property
    def strength(self) -> Strength | None:
        return _weakest(self.strengths)

    def gap(self, guard: Guard) -> Gap | None:
        return next((gap for gap in self.gaps if gap.guard is guard), None)


def needs_of(policy: Policy, risk: Risk) -> Needs:
    return {
        Risk.STATE_CHANGING: policy.state_changing,
        Risk.CONSEQUENTIAL: policy.consequential,
        Risk.IRREVERSIBLE: policy.irreversible,
    }.get(risk, _NOTHING_NEEDED)


def cover(steps: list[StepRisk], policy: Policy, achieved: Achieved) -> list[StepCoverage]:
    return [_cover_step(step, needs_of(policy, step.risk), achieved) for step in steps]


def achieved_strengths(runs: Iterable[Run]) -> Achieved:
    """The weakest strength at which each effect was checked in any run of this bundle."""
    effects = chain.from_iterable(run.effects for run in runs)
    seen = set(map(attrgetter("step_id", "index", "strength"), effects))
    ordered = sorted((item for item in seen if item[2]), key=lambda item: item[2].weakness)
    return {(step_id, index): strength for step_id, index, strength in ordered}


def _weakest(strengths: Iterable[Strength | None]) -> Strength | None:
    """Choose the weakest strength.

    A known screen-only check outweighs an unknown one; otherwise unknown is weakest.
    """
    found = list(strengths)
    if Strength.SCREEN_ONLY in found:
        return Strength.SCREEN_ONLY
    known = [strength for strength in found if strength]
    return max(known, key=lambda s: s.weakness) if known and len(known) == len(found) else None


def _known(in_evidence: Presence, stated: Presence) -> Presence:
    return stated if in_evidence is Presence.UNKNOWN else in_evidence


def _cover_step(classed: StepRisk, needs: Needs, achieved: Achieved) -> StepCoverage:
    step, review = classed.step, classed.review
    identity = _known(step.identity, review.identity)
    effect = _known(step.effect, review.effect)
    strengths = tuple(
        achieved.get((step.id, index)) or declared.strength or review.strength
        for index, declared in enumerate(step.effects)
    )
    if effect is Presence.PRESENT and not strengths:
        strengths = (review.strength,)

    guards = {Guard.IDENTITY: identity, Guard.EFFECT: effect}
    if effect is Presence.PRESENT:
        guards[Guard.STRENGTH] = _above_screen(_weakest(strengths))
    elif not needs.effect and needs.above_screen:
        guards[Guard.STRENGTH] = effect  # Without a contract, nothing above the screen confirms it.
    if needs.idempotency:
        guards[Guard.IDEMPOTENCY] = step.idempotency
    gaps = (_gap(guard, presence, classed, needs) for guard, presence in guards.items())
    return StepCoverage(classed, identity, effect, strengths, tuple(filter(None, gaps)))


def _above_screen(strength: Strength | None) -> Presence:
    if strength is None:
        return Presence.UNKNOWN
    return Presence.ABSENT if strength is Strength.SCREEN_ONLY else Presence.PRESENT


def _gap(guard: Guard, presence: Presence, classed: StepRisk, needs: Needs) -> Gap | None:
    needed = getattr(needs, guard.value)
    if presence is Presence.PRESENT or not (needed or classed.risk.is_consequential):
        return None
    if guard is Guard.EFFECT and classed.review.reconciliation.strip():
        return Gap(guard, Allowance.RECONCILED)
    if presence is Presence.UNKNOWN:
        return Gap(guard, Allowance.UNKNOWN)
    return Gap(guard, Allowance.FORBIDDEN if needed else Allowance.PERMITTED)


def consequential(steps: Iterable[StepCoverage]) -> list[StepCoverage]:
    return [step for step in steps if step.classed.risk.is_consequential]


def coverage_metrics(steps: list[StepCoverage]) -> dict[str, Metric]:
    weighty = consequential(steps)

    def coverage(found: list[Presence]) -> Metric:
        if set(found) == {Presence.UNKNOWN}:
            return NOT_MEASURED
        return share(found.count(Presence.PRESENT), len(found))

    return {
        "steps": amount(len(steps) or None),
        "consequential_steps": amount(len(weighty) if steps else None),
        "identity_coverage": coverage([step.identity for step in weighty]),
        "effect_coverage": coverage([step.effect for step in weighty]),
        "effects": amount(sum(len(step.strengths) for step in steps) if steps else None),
    }


def identity_line(steps: list[StepCoverage]) -> str:
    weighty = consequential(steps)
    armed = sum(step.identity is Presence.PRESENT for step in weighty)
    return f"{armed} of {len(weighty)} consequential steps identity-armed"


def strength_findings(steps: list[StepCoverage], achieved: Achieved) -> Iterator[Finding]:
    """A table's trial gives its effect check without a step, so it is held against them all."""
    stated = {step.strength for step in steps} - {None}
    on_screen = (not step and how is Strength.SCREEN_ONLY for (step, _), how in achieved.items())
    if stated and Strength.SCREEN_ONLY not in stated and any(on_screen):
        yield SPRINT_RULES["confirmed-on-screen-only"].found(
            "The steps say that more than the screen confirms each effect, but some trials say "
            "that only the screen did."
        )


def coverage_findings(steps: list[StepCoverage]) -> Iterator[Finding]:
    def about(rule: Rule, allowance: Allowance, message: str) -> Iterator[Finding]:
        lacking = {
            step.id: [gap.guard.label for gap in step.gaps if gap.allowance is allowance]
            for step in steps
        }
        named = [f"{step} ({', '.join(guards)})" for step, guards in lacking.items() if guards]
        if named:
            ids = [step for step, guards in lacking.items() if guards]
            yield rule.found(message.format(listing(named)), refs("step", ids))

    yield from about(
        SPRINT_RULES["coverage-absent"],
        Allowance.FORBIDDEN,
        "Policy requires guards that are absent: {}.",
    )
    yield from about(
        SPRINT_RULES["coverage-unknown"],
        Allowance.UNKNOWN,
        "The evidence does not show these guards: {}.",
    )
    yield from about(
        SPRINT_RULES["coverage-gap-permitted"],
        Allowance.PERMITTED,
        "Policy permits these absent guards: {}.",
    )
    yield from about(
        SPRINT_RULES["reconciliation-stands-in"],
        Allowance.RECONCILED,
        "Only a downstream reconciliation would find a bad write at {}.",
    )
    yield from about_steps(
        SPRINT_RULES["effect-fixed-to-input"],
        [s.classed for s in steps if any(effect.fixed_to for effect in s.classed.step.effects)],
        "The effect expects a parameter's demonstrated value, so the workflow will halt after "
        "saving any other input: {}.",
    )
