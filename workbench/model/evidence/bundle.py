"""The thing under qualification: a workflow's steps, guards and declared cases."""

from workbench.base.formatting import Labelled
from workbench.base.records import BundleDigest, Digest, Generated, Image, Name, Observed, Record
from workbench.model.evidence.vocabulary import Expected, Presence, Risk, Strength, Substrate


class IdentityEvidence(Labelled):
    CONTEXT_TEXT = "context-text", "Text around the target"
    STRUCTURED = "structured", "Structured record identity"
    HASHED_TEMPLATE = "hashed-template", "Hashed identity template"
    IDENTIFIER_IMAGE = "identifier-image", "Picture of the identifier"


class Effect(Record):
    """What a step should leave in the system of record. Values are never kept, only names."""

    kind: Name
    field: Name = ""
    selector: tuple[Name, ...] = ()
    """The record fields by which the written record is found."""
    idempotent: bool = False
    strength: Strength | None = None
    """The strength that the bundle requires. What was achieved is in the runs."""
    fixed_to: tuple[Name, ...] = ()
    """Parameters whose demonstrated value this effect expects, whatever the input."""
    draft: bool = False


class Step(Record):
    id: Name
    fingerprint: Digest
    """Changes when the step does, so that a decision about it does not pass to another step."""
    action: Name = ""
    description: Observed = ""
    """Never holds text that the step types."""
    image: Image = ""
    marked_irreversible: bool = False
    looks_like_write: bool = False
    risk: Risk | None = None
    """The class that the evidence gives, confirmed or not."""
    risk_confirmed: bool = False
    risk_reason: Observed = ""
    risk_is_guess: bool = False
    """The definition does not show whether it writes, so `risk` only errs on the safe side."""
    identity: Presence = Presence.UNKNOWN
    identity_evidence: tuple[IdentityEvidence, ...] = ()
    unarmed_reason: Observed = ""
    effect: Presence = Presence.UNKNOWN
    effects: tuple[Effect, ...] = ()
    idempotency: Presence = Presence.UNKNOWN
    may_type_secret: bool = False
    """The bundle holds the text that this step types, and it may be a password or token."""
    in_loop: bool = False
    typed: bool = False
    """A person listed it; no bundle holds it."""


class Parameter(Record):
    name: Name
    type: Name = ""
    required: bool = True
    secret: bool = False


class DeclaredCase(Record):
    id: Name
    description: Observed = ""
    fault_class: Name = ""
    """Empty for a representative case."""
    expected: Expected | None = None
    required: bool = True


class Setting(Record):
    """What the evidence says about where and with what the workflow ran."""

    workflow_name: Observed = ""
    workflow_version: Observed = ""
    application: Observed = ""
    application_version: Observed = ""
    substrate: Substrate | None = None
    environment: Observed = ""
    engine_versions: Observed = ""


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
    exclusions: tuple[Observed, ...] = ()
    cases: tuple[DeclaredCase, ...] = ()
    attested_reports: dict[Digest, Name] = {}
    """Hashes of the run reports that its case results vouch for, each with its case."""
    certified: bool = False
    """The tool's own verdict. It is printed, and decides nothing."""
