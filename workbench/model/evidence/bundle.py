"""The thing under qualification: a workflow's steps, guards and declared cases."""

from typing import Annotated

from workbench.base.formatting import Labelled
from workbench.base.records import (
    BundleDigest,
    CaseName,
    Descriptive,
    Digest,
    FaultName,
    Generated,
    Image,
    Noun,
    Observed,
    Record,
    StepName,
)
from workbench.model.evidence.vocabulary import Expected, Presence, Risk, Strength, Substrate

FieldName = Annotated[Descriptive, Noun("field")]
_Version = Annotated[Descriptive, Noun("version")]


class IdentityEvidence(Labelled):
    CONTEXT_TEXT = "context-text", "Text around the target"
    STRUCTURED = "structured", "Structured record identity"
    HASHED_TEMPLATE = "hashed-template", "Hashed identity template"
    IDENTIFIER_IMAGE = "identifier-image", "Picture of the identifier"


class Effect(Record):
    """What a step should leave in the system of record. Values are never kept, only names."""

    kind: Descriptive
    field: FieldName = ""
    selector: tuple[FieldName, ...] = ()
    """The record fields by which the written record is found."""
    idempotent: bool = False
    strength: Strength | None = None
    """The strength that the bundle requires. What was achieved is in the runs."""
    fixed_to: tuple[FieldName, ...] = ()
    """Parameters whose demonstrated value this effect expects, whatever the input."""
    draft: bool = False


class Step(Record):
    id: StepName
    fingerprint: Digest
    """Changes when the step does, so that a decision about it does not pass to another step."""
    action: Descriptive = ""
    description: Descriptive = ""
    """Never holds text that the step types."""
    image: Image = ""
    marked_irreversible: bool = False
    looks_like_write: bool = False
    risk: Risk | None = None
    """The class that the evidence gives, confirmed or not."""
    risk_confirmed: bool = False
    risk_reason: Descriptive = ""
    risk_is_guess: bool = False
    """The definition does not show whether it writes, so `risk` only errs on the safe side."""
    identity: Presence = Presence.UNKNOWN
    identity_evidence: tuple[IdentityEvidence, ...] = ()
    unarmed_reason: Descriptive = ""
    effect: Presence = Presence.UNKNOWN
    effects: tuple[Effect, ...] = ()
    idempotency: Presence = Presence.UNKNOWN
    may_type_secret: bool = False
    """The bundle holds the text that this step types, and it may be a password or token."""
    in_loop: bool = False
    typed: bool = False
    """A person listed it; no bundle holds it."""


class Parameter(Record):
    name: FieldName
    type: Descriptive = ""
    required: bool = True
    secret: bool = False


class DeclaredCase(Record):
    id: CaseName
    description: Descriptive = ""
    fault_class: FaultName = ""
    """Empty for a representative case."""
    expected: Expected | None = None
    required: bool = True


class Setting(Record):
    """What the evidence says about where and with what the workflow ran."""

    workflow_name: Annotated[Descriptive, Noun("workflow")] = ""
    workflow_version: _Version = ""
    application: Annotated[Descriptive, Noun("application")] = ""
    application_version: _Version = ""
    substrate: Substrate | None = None
    environment: Annotated[Descriptive, Noun("environment")] = ""
    engine_versions: _Version = ""


class Bundle(Record):
    """One saved copy of a bundle. Copies with equal `contract` are the same workflow."""

    digest: BundleDigest
    """The content digest, as recomputed here."""
    contract: BundleDigest
    """A digest of the steps and their files alone, which certification does not change."""
    sealed: bool = True
    """The bundle states a digest of its own."""
    damaged: bool = False
    """Its steps or case results differ from that digest, or from their signatures."""
    stated_digest: BundleDigest = ""
    """For a damaged copy: the digest of the bundle that it claims to be."""
    path: Observed = ""
    setting: Setting = Setting()
    environment_digest: Digest = ""
    steps: tuple[Step, ...] = ()
    """The engine's steps, with their guards."""
    tool: Generated = ""
    """The other tool whose definition it is, such as UiPath."""
    defined_steps: tuple[Step, ...] = ()
    """The steps that such a definition shows. A table or typed steps take their place."""
    parameters: tuple[Parameter, ...] = ()
    exclusions: tuple[Descriptive, ...] = ()
    cases: tuple[DeclaredCase, ...] = ()
    attested_reports: dict[Digest, CaseName] = {}
    """Hashes of the run reports that its case results vouch for, each with its case."""
    certified: bool = False
    """The tool's own verdict. It is printed, and decides nothing."""
