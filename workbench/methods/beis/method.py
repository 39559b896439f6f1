"""The method's registration."""

from workbench.document.blocks import Tile
from workbench.methods.beis.tables import KINDS
from workbench.methods.finding import Rule, Severity, Topic
from workbench.methods.method import Annex, Method
from workbench.methods.sprint.sprint import Sprint
from workbench.project.facts import Facts

TITLE = "BEIS 0.1, the Enterprise Intelligence Standard"
_NOT_SCORED = Rule("beis-no-results", Severity.GAP, Topic.BEIS, "No results are scored")


def assess_beis(facts: Facts, sprint: Sprint) -> Annex:
    finding = _NOT_SCORED.found("Its tables are stored, and not scored.")
    return Annex({}, [finding], Tile(TITLE, "Not measured"), list)


BEIS = Method(
    topic=Topic.BEIS,
    title=TITLE,
    summary="Eleven metrics for a system that answers from documents, and no total.",
    tables=KINDS,
    assess=assess_beis,
)
