"""Business exceptions as they were found: right only where that was said beforehand."""

from datetime import UTC, datetime

from workbench.model.project.exceptions import ExceptionRuling
from workbench.model.project.project import Project
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.exceptions import describe_reasons
from workbench.rules.trials.trial import ExceptionStatus

# The history keeps that a ruling was made, and not who made it or why.
_ONCE_WRONG = ExceptionRuling(
    is_right=False, by="Not kept", reason="Not kept", at=datetime.fromtimestamp(0, UTC)
)


def restore_exceptions(project: Project, sprint: Sprint) -> tuple[Project, list[RulingSummary]]:
    """Take back each ruling of right. One of wrong supplies what was missing, and so it binds."""
    history = sprint.facts.history
    # The amendments report a reason that came into the plan after any results.
    planned = tuple(
        reason
        for reason in sprint.facts.project.plan.expected_exceptions
        if all(reason in result.terms.plan.expected_exceptions for result in history.results)
    )
    wrong = {reason: each for reason, each in project.exceptions.items() if not each.is_right}
    wrong = dict.fromkeys(history.wrong_exceptions, _ONCE_WRONG) | wrong

    groups = [
        group for group in sprint.tally.exceptions if group.status is not ExceptionStatus.WRONG
    ]
    overturned = [group for group in groups if group.reason in wrong]
    right = [g for g in groups if g.status is ExceptionStatus.RIGHT and g.reason not in wrong]
    rulings = [
        RulingSummary(
            f"{describe_reasons(some)} {what}",
            refs("exception", (group.reason for group in some)),
            is_plan=is_plan,
        )
        for some, what, is_plan in (
            (right, "ruled right", True),
            (overturned, "no longer ruled wrong", False),
        )
        if some
    ]
    plan = project.plan.model_copy(update={"expected_exceptions": planned})
    return project.model_copy(update={"plan": plan, "exceptions": wrong}), rulings
