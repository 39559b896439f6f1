"""Findings from the decision's own text."""

from collections.abc import Iterator

from workbench.base.formatting import sentence, shorten
from workbench.model.project.decision import Decision
from workbench.rules.finding import SPRINT_RULES, Finding, Topic, refs
from workbench.rules.sprint.identification import missing_fields


def stated_findings(decision: Decision) -> Iterator[Finding]:
    empty = {}
    if not decision.boundary.strip():
        empty["decision.boundary"] = "The boundary within which it holds"
    if not any(trigger.strip() for trigger in decision.triggers):
        empty["decision.triggers"] = "Requalification triggers"
    yield from missing_fields(Topic.DECISION, empty)

    for rule, key, texts in (
        (SPRINT_RULES["consultant-ground"], "grounds", decision.grounds),
        (
            SPRINT_RULES["consultant-condition"],
            "conditions",
            [item.text for item in decision.conditions],
        ),
    ):
        written = [sentence(shorten(text, 300)) for text in texts if text.strip()]
        if written:
            yield rule.found(" ".join(written), refs("field", [f"decision.{key}"]))
