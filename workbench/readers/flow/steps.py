"""A bundle's steps and their guards."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from workbench.model.evidence.bundle import Effect, IdentityEvidence, Step
from workbench.model.evidence.vocabulary import Presence, Risk, Strength, reads_like_a_write
from workbench.readers.flow import raw
from workbench.readers.flow.digests import step_fingerprint
from workbench.readers.flow.input_masking import Masker, may_be_secret, typed_text_in
from workbench.readers.flow.terms import RISKS, TIERS

_UNNAMED_TARGET = re.compile(r"recorded visual target|at \(\d+, ?\d+\)")


class StepReader:
    def __init__(self, workflow: raw.Workflow, path: str, image_hash: Callable[[str], str]):
        self._workflow = workflow
        self._image_hash = image_hash
        self._steps = [
            (raw.read_as(raw.Step, data, path), data, in_loop) for data, in_loop in self._walk()
        ]
        self._examples = {
            name: str(value)
            for name, value in (
                {name: spec.example for name, spec in workflow.param_specs.items()}
                | workflow.params
            ).items()
            if value not in (None, "")
        }
        typed = [
            text for step, _, _ in self._steps for text in (step.text, typed_text_in(step.intent))
        ]
        self.mask = Masker([*typed, *self._examples.values()])

    def _walk(self) -> Iterator[tuple[dict[str, Any], bool]]:
        """Yield each step, and whether it is in a loop. A program outranks the list `steps`."""
        workflow = self._workflow
        if workflow.program is None:
            yield from ((step, False) for step in workflow.steps)
            return
        graphs = [("", workflow.program), *workflow.subflows.items()]
        states = [(name, state) for name, graph in graphs for state in graph.states.values()]
        bodies = {state.loop.body for _, state in states if state.loop and state.loop.body}
        yield from ((state.step, name in bodies) for name, state in states if state.step)

    def steps(self) -> tuple[Step, ...]:
        found: dict[str, Step] = {}
        previous = None
        for step, data, in_loop in self._steps:
            read = self._step(step, previous, step_fingerprint(data), in_loop)
            # Two subflows may each have a step of this id. Neither may hide the other.
            name, copy = step.id, 1
            while name in found and found[name].fingerprint != read.fingerprint:
                copy += 1
                name = f"{step.id} ({copy})"
            found[name] = read.model_copy(update={"id": name})
            previous = step
        return tuple(found.values())

    def _step(
        self, step: raw.Step, previous: raw.Step | None, fingerprint: str, in_loop: bool
    ) -> Step:
        stated = self._workflow.qualification.action_classifications.get(step.id)
        stated = stated or raw.Classification()
        risk = RISKS.get(stated.classification)
        effects = tuple(
            self._effect(step.id, index, effect)
            for index, effect in enumerate(step.effects or step.api_binding.effects)
        )
        evidence = _identity_evidence(step.anchor)
        armed = bool(evidence) and step.identity_armed is not False
        idempotent = any(effect.idempotent for effect in effects)
        return Step(
            id=step.id,
            fingerprint=fingerprint,
            action=step.action,
            description=self._describe(step),
            image=self._image_hash(step.anchor.template) if step.anchor else "",
            marked_irreversible=step.risk == Risk.IRREVERSIBLE,
            looks_like_write=step.risk_review_required or _looks_like_write(step),
            risk=risk,
            risk_confirmed=risk is not None and stated.operator_confirmed,
            risk_reason=self.mask(stated.explanation or step.risk_explanation),
            identity=Presence.PRESENT if armed else Presence.ABSENT,
            identity_evidence=evidence if armed else (),
            unarmed_reason="" if armed else self.mask(_unarmed_reason(step)),
            effect=_effect_presence(effects),
            effects=effects,
            idempotency=Presence.PRESENT if idempotent else Presence.ABSENT,
            may_type_secret=self._may_type_secret(step, previous),
            in_loop=in_loop,
        )

    def _describe(self, step: raw.Step) -> str:
        if step.action in ("type", "select_option"):
            verb = "Type" if step.action == "type" else "Select"
            what = "fixed text"
            if step.param:
                what = f"the {'secret' if step.secret else 'parameter'} {step.param}"
            where = f" in '{self.mask(step.field_label)}'" if step.field_label else ""
            return f"{verb} {what}{where}"
        intent = step.intent or step.action
        if step.anchor and (name := step.anchor.structural.name):
            intent = _UNNAMED_TARGET.sub(lambda _: f"'{name}'", intent)
        intent = self.mask(intent)
        return intent[:1].upper() + intent[1:]

    def _effect(self, step_id: str, index: int, effect: raw.Effect) -> Effect:
        literals = {_literal(value) for value in (effect.value, *effect.match.values())}
        return Effect(
            kind=effect.kind,
            field=effect.field,
            selector=tuple(effect.match),
            idempotent=_is_set(effect.idempotency_key),
            strength=self._required_strength(step_id, index),
            fixed_to=tuple(name for name, value in self._examples.items() if value in literals),
            draft=effect.needs_operator_confirmation,
        )

    def _required_strength(self, step_id: str, index: int) -> Strength | None:
        tiers = [
            policy.tier
            for policy in self._workflow.qualification.effect_policies
            if (policy.step_id, policy.effect_index) == (step_id, index) and policy.tier
        ]
        return TIERS.get(max(tiers, default=None))

    def _may_type_secret(self, step: raw.Step, previous: raw.Step | None) -> bool:
        text = step.text or self._examples.get(step.param, "") or typed_text_in(step.intent)
        if step.action != "type" or not text:
            return False
        if step.secret or step.param in self._workflow.secret_params:
            return True
        labels = [step.param, step.field_label]
        # The field is named by the step itself, or by the click that put the cursor in it.
        anchor = step.anchor or (previous.anchor if previous else None)
        if anchor:
            labels += [anchor.structural.name, anchor.structural.selector]
        return may_be_secret(text, labels)


def _identity_evidence(anchor: raw.Anchor | None) -> tuple[IdentityEvidence, ...]:
    if anchor is None:
        return ()
    held = {
        IdentityEvidence.CONTEXT_TEXT: anchor.context_text,
        IdentityEvidence.STRUCTURED: anchor.structured_identity,
        IdentityEvidence.HASHED_TEMPLATE: anchor.identity_template,
        IdentityEvidence.IDENTIFIER_IMAGE: anchor.identifier_crop,
    }
    return tuple(kind for kind, value in held.items() if value)


def _unarmed_reason(step: raw.Step) -> str:
    if step.identity_unarmed_reason:
        return step.identity_unarmed_reason
    if step.anchor is None:
        return "the step has no target whose record could be compared"
    return "the bundle holds nothing to compare the record with"


def _looks_like_write(step: raw.Step) -> bool:
    if step.api_binding.method.upper() not in ("", "GET", "HEAD"):
        return True
    if step.action in ("type", "wait", "scroll", "read"):
        return False
    labels = [step.intent]
    if step.anchor:
        labels += [step.anchor.ocr_text, step.anchor.structural.name]
    return reads_like_a_write(" ".join(labels))


def _effect_presence(effects: tuple[Effect, ...]) -> Presence:
    if not effects:
        return Presence.ABSENT
    return Presence.UNKNOWN if any(effect.draft for effect in effects) else Presence.PRESENT


def _literal(value: Any) -> str | None:
    """The fixed text of a value, which is `{literal, param}` or, in older bundles, a string."""
    if isinstance(value, dict):
        value = None if value.get("param") else value.get("literal")
    return None if value is None else str(value)


def _is_set(value: Any) -> bool:
    return bool(_literal(value) or (isinstance(value, dict) and value.get("param")))
