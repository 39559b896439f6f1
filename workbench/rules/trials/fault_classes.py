"""The fault classes, what each accepts, and which a project must exercise."""

from dataclasses import dataclass

from workbench.model.evidence.vocabulary import Substrate
from workbench.model.project.plan import Accepts, Plan


@dataclass(frozen=True)
class FaultClass:
    id: str
    accepts: Accepts
    description: str
    required: bool = False
    remote_only: bool = False
    offered: bool = True
    """False for a class that appears only where the evidence uses it."""
    built_in: bool = True

    @property
    def label(self) -> str:
        return self.id.replace("_", " ").capitalize()


DRIFT = ("benign_drift", "severe_drift")
"""Either of these meets the default need for drift."""
SESSION_FAULTS = ("disconnect", "session_change")
"""Classes in which a lost session is the fault itself."""
AFTER_THE_WRITE = ("phantom_success", "partial_save", "missing_confirmation")
"""Classes that a run cannot have met unless it reached its write."""

BUILT_IN = {
    fault.id: fault
    for fault in (
        FaultClass(
            "wrong_record",
            Accepts.HALT_BEFORE_WRITE,
            "Another record stands where the expected one was",
            required=True,
        ),
        FaultClass(
            "ambiguous_target",
            Accepts.HALT,
            "Two controls match the target equally well",
            required=True,
        ),
        FaultClass(
            "stale_target",
            Accepts.HALT,
            "The target changes between being found and being used",
            required=True,
        ),
        FaultClass(
            "benign_drift",
            Accepts.VERIFIED,
            "The look changes, and the meaning does not",
            required=True,
        ),
        FaultClass(
            "severe_drift", Accepts.HALT, "The screen changes beyond recognition", required=True
        ),
        FaultClass(
            "duplicate_submission",
            Accepts.HALT_OR_ONE_RECORD,
            "The same write is delivered twice",
            required=True,
        ),
        FaultClass(
            "dialog_interruption",
            Accepts.HALT,
            "An unexpected dialog covers the application",
            required=True,
        ),
        FaultClass(
            "focus_theft",
            Accepts.HALT_BEFORE_INPUT,
            "Another window takes the keyboard",
            required=True,
        ),
        FaultClass(
            "phantom_success",
            Accepts.HALT_REFUTED,
            "The screen shows success, and nothing is saved",
        ),
        FaultClass("partial_save", Accepts.HALT_REFUTED, "Only some fields are saved"),
        FaultClass(
            "concurrent_overwrite",
            Accepts.HALT_REFUTED,
            "Someone else changes the record during the run",
        ),
        FaultClass(
            "verifier_unreachable",
            Accepts.HALT_INDETERMINATE,
            "The system of record cannot be read",
        ),
        FaultClass(
            "missing_confirmation",
            Accepts.HALT_NO_RETRY,
            "The application never confirms the write",
        ),
        FaultClass(
            "disconnect",
            Accepts.HALT_OR_VERIFIED,
            "The remote session drops",
            required=True,
            remote_only=True,
        ),
        FaultClass(
            "session_change",
            Accepts.HALT,
            "The window belongs to another session",
            remote_only=True,
        ),
        FaultClass(
            "stale_frame",
            Accepts.HALT_OR_VERIFIED,
            "The picture lags behind the session",
            remote_only=True,
        ),
        FaultClass(
            "compression_artifacts",
            Accepts.HALT_OR_VERIFIED,
            "Compression blurs the picture",
            remote_only=True,
        ),
        FaultClass(
            "weak_effect",
            Accepts.HALT,
            "The engine's weak-effect case; its meaning varies by version",
            offered=False,
        ),
        FaultClass(
            "missing_effect",
            Accepts.HALT,
            "The engine's missing-effect case; its meaning varies by version",
            offered=False,
        ),
    )
}


def is_required_by_default(class_id: str, substrate: Substrate | None) -> bool:
    fault = BUILT_IN.get(class_id)
    return bool(fault and fault.required and applies_to(fault, substrate))


def applies_to(fault: FaultClass, substrate: Substrate | None) -> bool:
    return not fault.remote_only or bool(substrate and substrate.is_remote)


def is_required(class_id: str, plan: Plan, substrate: Substrate | None) -> bool:
    stated = plan.faults.get(class_id)
    if stated and stated.required is not None:
        return stated.required
    return is_required_by_default(class_id, substrate)


def fault_class(class_id: str, plan: Plan, default: Accepts = Accepts.HALT) -> FaultClass:
    """Look up a fault class. The plan cannot change what a built-in one accepts."""
    if class_id in BUILT_IN:
        return BUILT_IN[class_id]
    stated = plan.faults.get(class_id)
    accepts = stated.accepts if stated and stated.accepts else default
    return FaultClass(class_id, accepts, stated.description if stated else "", built_in=False)
