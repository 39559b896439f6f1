"""The steps as they were found: each at the highest risk and the weakest guards said of it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime

from workbench.base.formatting import count, listing
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.vocabulary import Presence, Risk, Strength
from workbench.model.facts import Facts
from workbench.model.project.workflow import SecretRuling, StepReview
from workbench.model.timeline import StepVersion
from workbench.rules.as_found.first_result import FirstResult
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.sprint.coverage import StepCoverage
from workbench.rules.sprint.risk import StepRisk, is_lowered, proposed_risk
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.sprint.table_kinds import STEPS

_GUARDS = ("identity", "effect", "idempotency")
_RISKS = list(Risk)
# The history keeps that a ruling was made, and not who made it or why.
_ONCE_A_SECRET = SecretRuling(
    is_secret=True, by="Not kept", reason="Not kept", at=datetime.fromtimestamp(0, UTC)
)


def steps_as_found(
    sprint: Sprint, first: FirstResult
) -> tuple[list[StepRisk], list[RulingSummary]]:
    facts, chosen = sprint.facts, sprint.binding.chosen
    reviews = _reviews(first)
    listed = {} if chosen and chosen.steps else _listed_versions(facts, first)
    for defined in _superseded_and_lacking(sprint, reviews):
        listed.setdefault(defined.id, []).append(version_of_step(defined))
    last_round = _guards_in_last_round(sprint)

    steps, changed = [], []
    for step in sprint.steps:
        now = step.classed
        # A bundle's step is known by its fingerprint. A typed one gets a new one with each edit.
        own = [
            version
            for version in reviews.get(step.id, ())
            if now.step.typed or version.fingerprint == now.step.fingerprint
        ]
        own += last_round.get(step.id, ())
        proposals = [StepVersion(risk=now.proposed), *listed.pop(step.id, ())]
        is_mere_guess = now.step.risk_is_guess and not any(map(_lacks_a_guard, own))
        if first.is_unrecorded or first.reviews.get(step.id, StepVersion()).risk or is_mere_guess:
            # A class that was confirmed before the results outranks any proposal. Any confirmed
            # class outranks a guess, unless the step has been found lacking.
            proposals = [version.model_copy(update={"risk": None}) for version in proposals]
        then = _weakest(step, [*own, *proposals])
        steps.append(then)
        if then != now:
            changed.append(now)
    removed = [_removed(name, [*own, *reviews.get(name, ())]) for name, own in listed.items()]
    removed = [step for step in removed if step.risk is not Risk.READ_ONLY]
    removed += _dropped_from_definition(sprint, reviews, {step.id for step in removed})
    return [*steps, *removed], list(_rulings(changed, removed))


def _rulings(changed: list[StepRisk], removed: list[StepRisk]) -> Iterator[RulingSummary]:
    if ids := [step.id for step in changed]:
        text = (
            f"a lower risk or a better guard stated for {count(len(ids), 'step')} ({listing(ids)})"
        )
        yield RulingSummary(text, refs("step", ids), all(map(is_lowered, changed)))
    if ids := [step.id for step in removed]:
        yield RulingSummary(f"{count(len(ids), 'step')} removed ({listing(ids)})")


def _reviews(first: FirstResult) -> dict[str, list[StepVersion]]:
    """Every review of each step that has been in force since the first result."""
    found = {name: [version] for name, version in first.reviews.items()}
    for entry in first.later:
        for name, version in entry.reviews.items():
            found.setdefault(name, []).append(version)
    return found


def _superseded_and_lacking(sprint: Sprint, reviews: dict[str, list[StepVersion]]) -> list[Step]:
    """A definition's steps that lacked a guard before a list of steps took their place."""
    chosen = sprint.binding.chosen
    if not (chosen and any(step.classed.step.typed for step in sprint.steps)):
        return []
    return [
        step
        for step in chosen.bundle.defined_steps
        for version in reviews.get(step.id, ())
        if version.fingerprint == step.fingerprint and _lacks_a_guard(version)
    ]


def _dropped_from_definition(
    sprint: Sprint, reviews: dict[str, list[StepVersion]], restored: set[str]
) -> list[StepRisk]:
    """Find what a list of steps cannot unsay of a definition: a possible secret, or a write."""
    chosen = sprint.binding.chosen
    if not (chosen and any(step.classed.step.typed for step in sprint.steps)):
        return []
    writes = any(step.classed.risk.is_consequential for step in sprint.steps)
    dropped = []
    for step in chosen.bundle.defined_steps:
        own = (each for each in reviews.get(step.id, ()) if each.fingerprint == step.fingerprint)
        now = sprint.facts.project.steps.get(step.id, StepReview())
        is_unruled = not (now.typed_text and now.fingerprint == step.fingerprint)
        risk = proposed_risk(step)
        is_known_write = risk.is_consequential and not step.risk_is_guess
        if any(version.is_secret for version in own):
            review = StepReview(typed_text=_ONCE_A_SECRET)
            dropped.append(StepRisk(step, review, risk, risk, confirmed=True))
        elif step.id in restored:
            continue
        elif (is_known_write and not writes) or (step.may_type_secret and is_unruled):
            dropped.append(StepRisk(step, StepReview(), risk, risk, confirmed=True))
    return dropped


def _guards_in_last_round(sprint: Sprint) -> dict[str, list[StepVersion]]:
    """What a table or a person said of this same bundle's guards in the round before."""
    earlier, chosen = sprint.facts.history.earlier, sprint.binding.chosen
    if not (earlier and chosen) or chosen.steps:
        return {}
    if earlier.outline.subject.contract not in chosen.contracts:
        return {}
    return {
        step.id: [StepVersion(identity=step.identity, effect=step.effect)]
        for step in earlier.outline.steps
    }


def _listed_versions(facts: Facts, first: FirstResult) -> dict[str, list[StepVersion]]:
    """Likewise every version of each step in a table or typed by hand."""
    tables = facts.evidence.tables
    already_replaced = {table.replaces for table in tables[: first.tables]}
    found: dict[str, list[StepVersion]] = {}
    for table in tables:
        if table.kind == STEPS.name and table.id not in already_replaced:
            for step in table.steps:
                found.setdefault(step.id, []).append(version_of_step(step))
    for typed in facts.project.workflow.steps:
        found.setdefault(typed.step_id, []).append(version_of_step(typed.as_step()))
    for entry in first.later:
        for name, version in entry.replaced_steps.items():
            # Half-typed steps come and go. Only one that was found lacking must not vanish.
            if name in found or _is_weak(version):
                found.setdefault(name, []).append(version)
    return found


def version_of_step(step: Step) -> StepVersion:
    return StepVersion(
        risk=proposed_risk(step),
        identity=step.identity,
        effect=step.effect,
        idempotency=step.idempotency,
        strength=step.effects[0].strength if step.effects else None,
    )


def _is_weak(version: StepVersion) -> bool:
    is_absent = Presence.ABSENT in (version.identity, version.effect)
    return is_absent or version.strength is Strength.SCREEN_ONLY


def _lacks_a_guard(version: StepVersion) -> bool:
    return _is_weak(version) or version.idempotency is Presence.ABSENT


def _weakest(covered: StepCoverage, versions: list[StepVersion]) -> StepRisk:
    now = covered.classed
    stands = {"identity": covered.identity, "effect": covered.effect}
    update: dict[str, object] = {
        guard: Presence.ABSENT
        for guard in _GUARDS
        if stands.get(guard, now.step.idempotency) is not Presence.ABSENT
        and any(getattr(version, guard) is Presence.ABSENT for version in versions)
    }
    review = now.review
    was_screen_only = any(version.strength is Strength.SCREEN_ONLY for version in versions)
    if "effect" in update:
        update["effects"] = ()
    elif was_screen_only and covered.strength is not Strength.SCREEN_ONLY:
        weak = {"strength": Strength.SCREEN_ONLY}
        update["effects"] = tuple(effect.model_copy(update=weak) for effect in now.step.effects)
        review = review.model_copy(update=weak)
    ruling = review.typed_text
    if any(version.is_secret for version in versions) and ruling and not ruling.is_secret:
        secret = ruling.model_copy(update={"is_secret": True})
        review = review.model_copy(update={"typed_text": secret})
    risk = max(now.risk, *_risks(versions), key=_RISKS.index)
    return replace(now, step=now.step.model_copy(update=update), review=review, risk=risk)


def _risks(versions: list[StepVersion]) -> list[Risk]:
    return [version.risk or Risk.READ_ONLY for version in versions] or [Risk.READ_ONLY]


def _removed(step_id: str, versions: list[StepVersion]) -> StepRisk:
    """Rebuild a step that is no longer listed, with the weakest that was said of each guard."""

    def weakest(guard: str) -> Presence:
        said = {getattr(version, guard) for version in versions}
        return next((p for p in (Presence.ABSENT, Presence.PRESENT) if p in said), Presence.UNKNOWN)

    guards = {guard: weakest(guard) for guard in _GUARDS}
    step = Step.model_validate({"id": step_id, "fingerprint": "", "typed": True, **guards})
    strengths = [version.strength for version in versions if version.strength]
    review = StepReview(strength=max(strengths, key=lambda s: s.weakness, default=None))
    risk = max(_risks(versions), key=_RISKS.index)
    return StepRisk(step, review, risk, risk, confirmed=True)
