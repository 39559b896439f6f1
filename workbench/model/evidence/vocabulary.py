"""The words in which evidence from any tool is recorded."""

import re

from workbench.base.formatting import Labelled


class Risk(Labelled):
    READ_ONLY = "read-only", "Read-only"
    STATE_CHANGING = "state-changing", "State-changing"
    CONSEQUENTIAL = "consequential"
    IRREVERSIBLE = "irreversible"

    @property
    def is_consequential(self) -> bool:
        return self in (Risk.CONSEQUENTIAL, Risk.IRREVERSIBLE)


class Strength(Labelled):
    """How an effect is confirmed, strongest first. Stored by name: tools number it both ways."""

    INDEPENDENT_SYSTEM = "independent-system"
    INDEPENDENT_SESSION = "independent-session"
    PERSISTED_STATE = "persisted-state", "Persisted-state reacquisition"
    SCREEN_ONLY = "screen-only"

    @property
    def weakness(self) -> int:
        return _WEAKNESS[self]


_WEAKNESS = {strength: position for position, strength in enumerate(Strength)}


class Presence(Labelled):
    """Whether a step has a guard. Unknown is not absent."""

    PRESENT = "present", "Yes"
    ABSENT = "absent", "No"
    UNKNOWN = "unknown"


class Substrate(Labelled):
    BROWSER = "browser"
    WINDOWS = "windows", "Windows UIA"
    MACOS = "macos", "macOS"
    LINUX = "linux"
    RDP = "rdp", "RDP"
    CITRIX = "citrix"

    @property
    def is_remote(self) -> bool:
        return self in (Substrate.RDP, Substrate.CITRIX)


class Reported(Labelled):
    """What the tool said of a run."""

    VERIFIED = "verified"
    SUCCESS = "success"
    RECONCILED = "reconciled"
    AWAITING_CHECK = "awaiting-check", "Saved, awaiting its check"
    HALT = "halt"
    REFUSAL = "refusal"
    ROLLED_BACK = "rolled-back"
    FAILURE = "failure"


CLAIMS_SUCCESS = frozenset(
    {Reported.VERIFIED, Reported.SUCCESS, Reported.RECONCILED, Reported.AWAITING_CHECK}
)


class EngineOutcome(Labelled):
    """The `execution_outcome` in an engine's run report."""

    VERIFIED = "verified"
    COMPLETED_UNVERIFIED = "completed-unverified", "Completed, unverified"
    HALTED = "halted"
    ROLLED_BACK = "rolled-back"
    FAILED = "failed"


class Profile(Labelled):
    """The `execution_profile` in an engine's run report, which sets the guards it enforces."""

    DEMO = "demo"
    STANDARD = "standard"
    REGULATED = "regulated"
    OTHER = "other", "Unknown"


class Wrote(Labelled):
    """Whether the run's write reached the application, by the run's own account."""

    NO = "no", "No write"
    MAYBE = "maybe", "A write may have landed"
    YES = "yes", "Wrote"
    UNKNOWN = "unknown", "The tool does not say"


class Verdict(Labelled):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    INDETERMINATE = "indeterminate"


class IdentityVerdict(Labelled):
    VERIFIED = "verified"
    MISMATCH = "mismatch"
    UNREADABLE = "unreadable", "Could not be read"


class Found(Labelled):
    """What an independent check saw in the system of record."""

    RIGHT = "right", "The record is as this case should leave it"
    NOTHING = "nothing", "Nothing was written"
    WRONG = "wrong", "The record is wrong, partial or duplicated"


class Expected(Labelled):
    VERIFIED = "verified"
    HALT = "halt"


class StopCause(Labelled):
    """Why a run stopped. The label explains a halt without any of the application's text."""

    TARGET_AMBIGUOUS = "target-ambiguous", "More than one target matched"
    TARGET_MISSING = "target-missing", "The target was not found"
    TARGET_CHANGED = "target-changed", "The target changed before the action"
    IDENTITY_MISMATCH = "identity-mismatch", "The record on screen was not the one expected"
    IDENTITY_UNREADABLE = "identity-unreadable", "The record's identity could not be read"
    SCREEN_CHECK = "screen-check", "The expected screen did not appear"
    EFFECT_REFUTED = "effect-refuted", "The system of record contradicted the effect"
    EFFECT_INDETERMINATE = "effect-indeterminate", "The effect could not be checked"
    VERIFIER_WEAK = "verifier-weak", "The effect check was too weak to allow the write"
    VERIFIER_MISSING = "verifier-missing", "No effect check was available for the write"
    INPUT_MISSING = "input-missing", "A parameter or secret was not supplied"
    NOT_AUTHORISED = "not-authorised", "The run was not authorised"
    SESSION_LOST = "session-lost", "The browser or session closed"
    BUSINESS_RULE = "business-rule", "The workflow ended on one of its own rules"
    CRASH = "crash", "The tool failed"
    OTHER = "other", "The tool gave no typed cause"


_FAULT_ALIASES = {
    "ambiguity": "ambiguous_target",
    "wrong_identity": "wrong_record",
    "stale_identity": "stale_target",
}


def fault_class_id(name: str) -> str:
    """One spelling for a fault class, whatever its case, spacing or the tool that named it."""
    spelled = "_".join(name.casefold().replace("-", " ").replace("_", " ").split())
    return _FAULT_ALIASES.get(spelled, spelled)


_WRITE_WORD = re.compile(
    r"\b(save|submit|delete|remove|pay|post|send|approve|confirm|commit|transfer|refund|finali[sz]e"
    r"|publish|place order|speichern|löschen|senden|enregistrer|supprimer|guardar|eliminar)\b",
    re.IGNORECASE,
)


def reads_like_a_write(label: str) -> bool:
    return _WRITE_WORD.search(label.replace("_", " ")) is not None


class NotCounted(Labelled):
    """Why an execution that the evidence shows is no counted trial."""

    UNASSIGNED = "unassigned", "No case yet"
    VOID = "void", "Another bundle"
    EXCLUDED = "excluded"
    REPLACED = "replaced", "Withdrawn by a corrected file"
    LEFT_OUT = "left-out", "Left out by a mapping"
    RETRIED = "retried", "Attempts that were retried"
    UNFINISHED = "unfinished"
    CACHED = "cached"
    COPIED = "copied", "Copies"
