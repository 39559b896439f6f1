"""What the decision allows, and its limits."""

from datetime import datetime

from workbench.base.formatting import count, day, joined
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import conditions_of
from workbench.document.blocks import Callout
from workbench.document.tone import Tone
from workbench.model.project.decision import GoLiveStage, Recommendation
from workbench.report.words import RECOMMENDATION_TONES


def subject(assessment: Assessment) -> str:
    return "workflow" if assessment.sprint.is_workflow else "assistant"


def expiry_notice(assessment: Assessment, written: datetime) -> str:
    """Say that the decision had expired when the report was written. Empty if it had not."""
    expires = assessment.project.decision.expires
    if assessment.is_draft or expires is None or expires >= written.astimezone().date():
        return ""
    return f"This decision expired on {day(expires)}, before this report was written."


def verdict(assessment: Assessment, written: datetime) -> Callout:
    signed = assessment.sign_off
    if signed is None:
        text = "Nobody has signed off on these results, so this report recommends nothing."
        return Callout(Tone.MUTED, "Draft: no recommendation", text)
    tone, title = RECOMMENDATION_TONES[signed.recommendation], signed.recommendation.label
    if expired := expiry_notice(assessment, written):
        tone = Tone.WARN if tone is Tone.GOOD else tone
        return Callout(tone, f"{title} (expired)", f"{expired} It allows nothing now.")
    is_no_go = signed.recommendation is Recommendation.NO_GO
    return Callout(tone, title, _refused(assessment) if is_no_go else _allowed(assessment))


def _allowed(assessment: Assessment) -> str:
    decision, conditions = assessment.project.decision, len(conditions_of(assessment))
    is_pilot = decision.stage is GoLiveStage.PILOT
    stage = "in a pilot (limited, supervised use)" if is_pilot else "in production (full live use)"
    allowed = joined(
        f"You may use this {subject(assessment)} {stage}",
        f"on {count(conditions, 'condition')}" if conditions else "",
    )
    return joined(
        f"{allowed}.",
        "This does not allow production (full live use)." if is_pilot else "",
        f"The decision holds until {day(decision.expires)}." if decision.expires else "",
        by=" ",
    )


def _refused(assessment: Assessment) -> str:
    do_not = f"Do not use this {subject(assessment)}, not even in a pilot"
    if assessment.computed is Recommendation.INCOMPLETE:
        return f"{do_not}: the evidence is not enough to decide."
    if assessment.computed is not Recommendation.NO_GO:
        return f"{do_not}. The test results alone would allow it, but we advise against it."
    return f"{do_not}, until it has been put right and assessed again."


def limitations(assessment: Assessment) -> list[str]:
    """List the limitations: the consultant's own, then those that the evidence carries."""
    project, tally = assessment.project, assessment.sprint.tally
    found = [text for text in project.decision.limitations if text.strip()]
    if tally.unchecked_successes:
        unchecked = count(tally.unchecked_successes, "reported success", "reported successes")
        found.append(f"{unchecked} had no check in your records.")
    if project.synthetic:
        found.append("This is a synthetic sample. No real system, person or customer is behind it.")
    return found
