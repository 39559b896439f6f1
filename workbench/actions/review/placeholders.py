"""Which names on page one a scrubbed report would print as placeholders."""

from workbench.decision.assessment import Assessment
from workbench.rules.sprint.identification import LABELS
from workbench.scrub.text import approval_key
from workbench.scrub.vocabulary import is_plain

_ON_PAGE_ONE = ("workflow_name", "workflow_version", "application", "application_version")


def hidden_identification(assessment: Assessment) -> dict[str, str]:
    """Each such field's label, with the key under which its value can be approved."""
    approved = set(assessment.project.scrub.approved)
    fields = {name: assessment.sprint.identified.fields[name] for name in _ON_PAGE_ONE}
    return {
        LABELS[name]: approval_key(given.in_evidence)
        for name, given in fields.items()
        if given.in_evidence
        and not given.stated
        and not is_plain(given.in_evidence, name)
        and approval_key(given.in_evidence) not in approved
    }
