"""Findings from the decision's own text."""

from collections.abc import Iterable, Iterator

from workbench.base.formatting import listing, sentence, shorten
from workbench.model.project.decision import Decision, GoLiveStage
from workbench.model.project.project import Project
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


def stage_findings(project: Project, from_methods: Iterable[str]) -> Iterator[Finding]:
    """Hold a go for production against the open items, and against what the methods allow."""
    reasons = list(filter(None, from_methods))
    if any(item.is_open for item in project.deployment.open_items):
        reasons.append("an item must be closed before the pilot")
    if reasons and project.decision.stage is GoLiveStage.PRODUCTION:
        yield SPRINT_RULES["production-ruled-out"].found(
            f"The stage is production, but {listing(reasons)}.", refs("field", ["decision.stage"])
        )
