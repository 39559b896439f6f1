"""What a go allows, in words for the window and the command line."""

from workbench.base.formatting import joined
from workbench.decision.assessment import Assessment
from workbench.model.project.decision import GoLiveStage, Recommendation
from workbench.model.project.project import Project


def stage_allowed(assessment: Assessment) -> str:
    """Give "for a pilot" or "for production". Empty where the result allows nothing."""
    if assessment.recommendation not in (Recommendation.GO, Recommendation.GO_WITH_CONDITIONS):
        return ""
    is_pilot = assessment.project.decision.stage is GoLiveStage.PILOT
    return "for a pilot" if is_pilot else "for production"


def verdict_with_stage(assessment: Assessment) -> str:
    return joined(assessment.recommendation.label, stage_allowed(assessment))


def stage_line(project: Project) -> str:
    if project.decision.stage is GoLiveStage.PILOT:
        return "A go allows a pilot, and not production."
    return "A go allows production."
