"""The method's registration."""

from workbench.document.blocks import Tile
from workbench.methods.finding import Rule, Severity, Topic
from workbench.methods.harness.tables import KINDS
from workbench.methods.method import Annex, Method
from workbench.methods.sprint.sprint import Sprint
from workbench.project.facts import Facts

TITLE = "LLMO evaluation harness"
_NOT_SCORED = Rule("harness-no-results", Severity.GAP, Topic.HARNESS, "No results are scored")


def assess_harness(facts: Facts, sprint: Sprint) -> Annex:
    finding = _NOT_SCORED.found("Its tables are stored, and not scored.")
    return Annex({}, [finding], Tile(TITLE, "Not measured"), list)


HARNESS = Method(
    topic=Topic.HARNESS,
    title=TITLE,
    summary="Accuracy, calibration, refusal, escalation and replay, on test vectors.",
    tables=KINDS,
    assess=assess_harness,
)
