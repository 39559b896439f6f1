"""What the writer is told about a workflow and its trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto

from workbench.base.jsonio import digest_of
from workbench.model.evidence.vocabulary import Risk, Strength, Substrate
from workbench.readers.flow.terms import TIERS

ENGINE_VERSION = "2.4.0 format, synthetic"

_ENGINE_KINDS = {
    "": "representative",
    "ambiguous_target": "ambiguity",
    "wrong_record": "wrong_identity",
    "stale_target": "stale_identity",
}


@dataclass(frozen=True)
class Effect:
    """A record is written or, where `field` is given, that field equals the parameter so named."""

    match: tuple[str, ...]
    """The parameters that select the record."""
    field: str = ""
    idempotency_key: str = ""
    """A parameter."""


@dataclass(frozen=True)
class Target:
    png: bytes
    region: tuple[int, int, int, int]
    """Left, top, width and height."""


@dataclass(frozen=True)
class StepSpec:
    id: str
    action: str
    label: str
    param: str = ""
    risk: Risk = Risk.READ_ONLY
    identity: str = ""
    """The text that the step's identity check was recorded with. Empty leaves it unarmed."""
    effects: tuple[Effect, ...] = ()
    target: Target | None = None

    @property
    def intent(self) -> str:
        return f"{self.action} <{self.param}>" if self.param else f"{self.action} '{self.label}'"

    @property
    def engine_risk(self) -> str:
        return "irreversible" if self.risk is Risk.IRREVERSIBLE else "reversible"


@dataclass(frozen=True)
class Workflow:
    name: str
    created: datetime
    steps: tuple[StepSpec, ...]
    examples: Mapping[str, str] = field(default_factory=dict)
    """Each parameter's demonstrated value."""
    secrets: tuple[str, ...] = ()
    application: str = "Synthetic application"
    application_version: str = "1"
    revision: int = 1
    substrate: Substrate = Substrate.BROWSER
    strength: Strength = Strength.INDEPENDENT_SYSTEM
    profile: str = "standard"

    @property
    def tier(self) -> int:
        return next(tier for tier, name in TIERS.items() if tier and name is self.strength)

    @property
    def target_kind(self) -> str:
        return "web" if self.substrate is Substrate.BROWSER else self.substrate.value

    @property
    def environment_digest(self) -> str:
        return digest_of([self.application, self.application_version, self.target_kind])


@dataclass(frozen=True)
class CaseSpec:
    id: str
    fault_class: str = ""
    expects_halt: bool = False

    @property
    def kind(self) -> str:
        """The engine's name for the fault class, or the workbench's where it has none."""
        return _ENGINE_KINDS.get(self.fault_class, self.fault_class)


class StopSpec(Enum):
    """Why a run ends at its last step."""

    IDENTITY_CONFLICT = auto()
    IDENTITY_UNREADABLE = auto()
    TARGET_AMBIGUOUS = auto()
    TARGET_CHANGED = auto()
    TARGET_MISSING = auto()
    SESSION_LOST = auto()
    CRASH = auto()
    SCREEN_CHECK = auto()
    RECORD_ABSENT = auto()
    FIELD_DIFFERS = auto()
    CHECK_UNAVAILABLE = auto()

    @property
    def acted(self) -> bool:
        """The step's input was delivered before the run stopped."""
        return self in (
            StopSpec.SCREEN_CHECK,
            StopSpec.RECORD_ABSENT,
            StopSpec.FIELD_DIFFERS,
            StopSpec.CHECK_UNAVAILABLE,
        )


class Landed(Enum):
    """What the independent read finds in the system of record."""

    EXACT = "exact"
    NONE = "none"
    SOME = "some"


@dataclass(frozen=True)
class StepRun:
    """One step as it ran. The pictures are PNG files, and may be left empty."""

    seconds: float
    before: bytes = b""
    after: bytes = b""
    identity: str = ""
    healed: bool = False


@dataclass(frozen=True)
class TrialSpec:
    case: CaseSpec
    number: int
    started: datetime
    params: Mapping[str, str]
    moments: Sequence[StepRun]
    """One for each step that was reached, in order."""
    stop: StopSpec | None = None
    reason: str = ""
    landed: Landed = Landed.EXACT
