"""What people state about the workflow's steps."""

from pydantic import field_validator

from workbench.base.jsonio import digest_of
from workbench.base.records import (
    Authored,
    BundleDigest,
    Descriptive,
    Digest,
    Record,
    StepName,
)
from workbench.model.evidence.bundle import Effect, Step
from workbench.model.evidence.vocabulary import Presence, Risk, Strength, reads_like_a_write
from workbench.model.project.field_types import Ruling


class RiskRuling(Ruling):
    """`by` is who agreed the class."""

    risk: Risk


class SecretRuling(Ruling):
    is_secret: bool


class StepReview(Record):
    fingerprint: Digest = ""
    """The step that this review is of. It does not apply to another step with the same id."""
    risk: RiskRuling | None = None
    typed_text: SecretRuling | None = None
    identity: Presence = Presence.UNKNOWN
    """Used only where the evidence does not say. So are the next three."""
    effect: Presence = Presence.UNKNOWN
    idempotency: Presence = Presence.UNKNOWN
    strength: Strength | None = None
    reconciliation: Authored = ""
    """A downstream reconciliation that stands in for an effect contract."""


class TypedStep(Record):
    """A step of a workflow whose bundle does not list its steps."""

    step_id: StepName
    action: Authored = ""
    description: Descriptive = ""
    risk: Risk | None = None
    identity_check: Presence = Presence.UNKNOWN
    effect: Presence = Presence.UNKNOWN
    selector: Authored = ""
    idempotency: Presence = Presence.UNKNOWN
    strength: Strength | None = None

    def as_step(self) -> Step:
        """Its class is a proposal until someone confirms it, and rewording it undoes that."""
        effect = Effect(
            kind="",
            selector=(self.selector,) if self.selector else (),
            idempotent=self.idempotency is Presence.PRESENT,
            strength=self.strength,
        )
        return Step(
            id=self.step_id,
            fingerprint=digest_of([self.step_id, self.action, self.description]),
            action=self.action,
            description=self.description,
            looks_like_write=reads_like_a_write(f"{self.action} {self.description}"),
            risk=self.risk,
            identity=self.identity_check,
            effect=self.effect,
            effects=(effect,) if self.effect is Presence.PRESENT else (),
            idempotency=self.idempotency,
            typed=True,
        )


class TypedParameter(Record):
    name: Authored
    type: Authored = ""
    secret: bool = False


class Workflow(Record):
    bundle: BundleDigest = ""
    """The contract digest of the bundle under qualification. Empty means the first imported."""
    steps: tuple[TypedStep, ...] = ()
    parameters: tuple[TypedParameter, ...] = ()
    exclusions: tuple[Authored, ...] = ()

    @field_validator("steps")
    @classmethod
    def _ids_are_distinct(cls, steps: tuple[TypedStep, ...]) -> tuple[TypedStep, ...]:
        seen: set[str] = set()
        for step in steps:
            if not step.step_id.strip():
                raise ValueError("Every step needs an id")
            if step.step_id in seen:
                raise ValueError(f"Two steps have the id {step.step_id}")
            seen.add(step.step_id)
        return steps
