"""The whole input of an assessment."""

from workbench.base.records import Generated, Record
from workbench.model.evidence.batch import Evidence
from workbench.model.history import History
from workbench.model.project.project import Project


class AttestedFinding(Record):
    code: Generated
    topic: Generated


class WithheldEconomics(Record):
    """Stands in for the economic inputs and thresholds, in a pack that leaves them out."""

    findings: tuple[AttestedFinding, ...] = ()
    """Those that the economics gave."""


class Facts(Record):
    project: Project
    evidence: Evidence = Evidence()
    history: History = History()
    withheld_economics: WithheldEconomics | None = None
