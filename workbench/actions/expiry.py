"""Whether a qualification has run out. It needs the clock, so the assessment cannot say."""

from datetime import date

from workbench.base import clock
from workbench.decision.assessment import Assessment


def expired_on(assessment: Assessment) -> date | None:
    """The last day on which a signed-off qualification held, once that day is past."""
    expires = assessment.project.decision.expires
    return expires if expires and expires < clock.today() and not assessment.is_draft else None
