"""The conditions of a conditional go, each with its owner and date."""

from dataclasses import dataclass
from datetime import date

from workbench.decision.assessment import Assessment
from workbench.model.keys import Key
from workbench.model.project.deployment import Commitment
from workbench.rules.finding import Severity

WRITTEN_CODES = ("open-item", "consultant-condition")
"""Of the findings that stand for conditions which a person wrote."""


@dataclass(frozen=True)
class Condition:
    key: Key
    """Where its owner and date are kept."""
    title: str
    detail: str
    action: str
    owner: str
    due: date | None

    @property
    def is_owned(self) -> bool:
        return bool(self.owner.strip()) and self.due is not None


def conditions_of(assessment: Assessment) -> list[Condition]:
    project = assessment.project
    conditions = []
    for finding in assessment.of_severity(Severity.CONDITION):
        if finding.code not in WRITTEN_CODES:
            agreed = project.decision.owners.get(finding.code, Commitment())
            key = ("decision", "owners", finding.code)
            action = agreed.text or finding.action
            conditions.append(
                Condition(key, finding.title, finding.message, action, agreed.owner, agreed.due)
            )
    for index, item in enumerate(project.deployment.open_items):
        if item.is_open:
            key = ("deployment", "open_items", str(index))
            conditions.append(Condition(key, "Open item", "", item.text, item.owner, item.due))
    for index, own in enumerate(project.decision.conditions):
        if own.text.strip():
            key = ("decision", "conditions", str(index))
            title = "Set by the consultant"
            conditions.append(Condition(key, title, "", own.text, own.owner, own.due))
    return conditions
