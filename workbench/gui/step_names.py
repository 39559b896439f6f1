"""A finding's message as the window shows it: steps by their names, and fields by their labels."""

from workbench.decision.step_names import with_step_names
from workbench.gui.field_labels import with_labels
from workbench.rules.finding import Finding
from workbench.rules.sprint.sprint import Sprint


def finding_message(finding: Finding, sprint: Sprint) -> str:
    return with_labels(with_step_names(finding.message, finding.evidence, sprint))
