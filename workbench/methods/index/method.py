"""The index as an added method."""

from workbench.document.blocks import Tile
from workbench.methods.finding import Rule, Severity, Topic
from workbench.methods.index.tables import KINDS
from workbench.methods.method import Annex, Method
from workbench.methods.metric import Metric, State
from workbench.methods.sprint.sprint import Sprint
from workbench.project.facts import Facts

_NOT_SCORED = Rule("index-not-scored", Severity.GAP, Topic.INDEX, "The index is not scored")


def assess_index(facts: Facts, sprint: Sprint) -> Annex:
    total = Metric(State.NOT_IMPLEMENTED)
    finding = _NOT_SCORED.found("Its tables are kept, and this version does not score them.")
    return Annex({"index.total": total}, [finding], Tile("Index", total.state.label), list)


INDEX = Method(
    topic=Topic.INDEX,
    title="Back-Office Automation Reliability Index v0.1",
    summary="Ten weighted dimensions and four hard gates, for one versioned workflow.",
    tables=KINDS,
    assess=assess_index,
)
