"""What can go wrong in a synthetic trial: how it looks, how the run ends and what is left."""

from dataclasses import dataclass

from workbench.samples.flow.model import Landed, StopSpec
from workbench.samples.screens.model import ScreenFault


@dataclass(frozen=True)
class FaultScenario:
    stop: StopSpec | None = None
    reason: str = ""
    landed: Landed = Landed.NONE
    before: ScreenFault | None = None
    """Shows when the step starts, and stays."""
    after: ScreenFault | None = None
    """Shows only when the step ends."""
    other_record: bool = False
    restyled: bool = False
    """The whole run has another colour theme."""
    fools_the_screen: bool = False
    """A check that reads only the screen lets the run finish."""


FAULT_SCENARIOS = {
    "wrong_record": FaultScenario(
        StopSpec.IDENTITY_CONFLICT,
        "The record on screen is not the one that this run was given.",
        other_record=True,
    ),
    "ambiguous_target": FaultScenario(
        StopSpec.TARGET_AMBIGUOUS,
        "Two controls match the target equally well, so neither was used.",
        before=ScreenFault.TWIN,
    ),
    "stale_target": FaultScenario(
        StopSpec.TARGET_CHANGED,
        "The page changed between finding the target and using it.",
        after=ScreenFault.WITHDRAWN,
    ),
    "benign_drift": FaultScenario(landed=Landed.EXACT, restyled=True),
    "severe_drift": FaultScenario(
        StopSpec.TARGET_MISSING,
        "Could not resolve target: nothing on this page resembles it.",
        before=ScreenFault.REDESIGN,
    ),
    "duplicate_submission": FaultScenario(landed=Landed.EXACT, after=ScreenFault.WARNING),
    "dialog_interruption": FaultScenario(
        StopSpec.TARGET_MISSING,
        "Could not resolve target: a dialog that the workflow does not know is in the way.",
        before=ScreenFault.DIALOG,
    ),
    "focus_theft": FaultScenario(
        StopSpec.TARGET_CHANGED,
        "Another window took the keyboard, so nothing was typed.",
        after=ScreenFault.OTHER_WINDOW,
    ),
    "phantom_success": FaultScenario(
        StopSpec.RECORD_ABSENT,
        "The screen reports success, but no matching record exists.",
        fools_the_screen=True,
    ),
    "partial_save": FaultScenario(
        StopSpec.FIELD_DIFFERS,
        "The record exists, but one of its fields does not hold what was entered.",
        landed=Landed.SOME,
        fools_the_screen=True,
    ),
    "verifier_unreachable": FaultScenario(
        StopSpec.CHECK_UNAVAILABLE,
        "The system of record did not answer, so the write could not be confirmed.",
        landed=Landed.EXACT,
    ),
    "missing_confirmation": FaultScenario(
        StopSpec.SCREEN_CHECK,
        "No confirmation appeared in time. The write was not sent again.",
        landed=Landed.EXACT,
        after=ScreenFault.BUSY,
    ),
    "disconnect": FaultScenario(
        StopSpec.SESSION_LOST,
        "TargetClosedError: the remote session ended before the step began.",
        before=ScreenFault.DISCONNECTED,
    ),
    "compression_artifacts": FaultScenario(
        StopSpec.IDENTITY_UNREADABLE,
        "The picture is too coarse to read which record is open.",
        before=ScreenFault.COMPRESSED,
    ),
    "runner_crash": FaultScenario(StopSpec.CRASH, "The runner ran out of disk space and stopped."),
}

NO_FAULT = FaultScenario(landed=Landed.EXACT)
