"""The whole input of an assessment."""

from workbench.base.records import Record
from workbench.evidence.batch import Evidence
from workbench.project.history import History
from workbench.project.model import Project


class Facts(Record):
    project: Project
    evidence: Evidence = Evidence()
    history: History = History()
