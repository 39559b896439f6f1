"""Everything that people stated about one qualification: the content of `project.json`."""

from datetime import date
from typing import Any

from pydantic import Field, model_validator

from workbench.base.formatting import Labelled
from workbench.base.records import CaseName, Descriptive, Generated, Name, Record
from workbench.model.evidence.reconciliation import Reference
from workbench.model.evidence.split import ColumnName
from workbench.model.migrations import upgraded
from workbench.model.project.attachments import AttachmentStatement
from workbench.model.project.decision import Acceptance, Branding, Decision, SignOff
from workbench.model.project.deployment import Deployment
from workbench.model.project.economics import Economics
from workbench.model.project.exceptions import ExceptionRuling
from workbench.model.project.field_types import Ruling
from workbench.model.project.identification import Identification
from workbench.model.project.method_settings import blank_settings, with_sections
from workbench.model.project.plan import Plan, Waiver
from workbench.model.project.retention import Retention
from workbench.model.project.running import Running
from workbench.model.project.scrubbing import Scrub
from workbench.model.project.trials import CaseStatement, RunStatement
from workbench.model.project.workflow import StepReview, Workflow


class Kind(Labelled):
    WORKFLOW = "workflow"
    ASSISTANT = "assistant"


@with_sections(blank_settings())
class _Testing(Record):
    """The first part of a project, in the order of its file. Each method's section follows it."""

    format_version: int = Field(ge=1)
    id: Generated
    """Random. A later round names the earlier one by it."""
    kind: Kind = Kind.WORKFLOW
    synthetic: bool = False
    """Its evidence was generated as a sample. The window and the report say so."""
    as_of: date
    """The date of the last change to anything assessed."""

    identification: Identification = Identification()
    workflow: Workflow = Workflow()
    steps: dict[Name, StepReview] = {}
    plan: Plan = Plan()
    cases: dict[Name, CaseStatement] = {}
    runs: dict[Generated, RunStatement] = {}
    splits: dict[CaseName, ColumnName] = {}
    """For each case that is split, the column of its log."""
    exceptions: dict[Descriptive, ExceptionRuling] = {}
    """By the `general_reason` of the business exceptions."""
    waivers: dict[Name, Waiver] = {}
    problems: dict[Generated, Ruling] = {}
    """Evidence that cannot be read or confirmed, and was set aside with a reason."""
    explanations: dict[Reference, Ruling] = {}
    """By reference, for a record that nobody asked for or an item that was never attempted."""


class Project(_Testing):
    """What people stated about one qualification."""

    deployment: Deployment = Deployment()
    economics: Economics = Economics()
    decision: Decision = Decision()
    attachments: dict[Generated, AttachmentStatement] = {}

    sign_off: SignOff | None = None
    acceptances: tuple[Acceptance, ...] = ()
    branding: Branding = Branding()
    exhibits: dict[Generated, bool] = {}
    """By the id of a run or an attachment, whether it is printed, where not as by default."""
    scrub: Scrub = Scrub()
    retention: Retention = Retention()
    running: Running = Running()

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, stated: Any) -> Any:
        """Migrate older formats here, since packs and closed projects hold a project too."""
        return upgraded(stated)


UNASSESSED = frozenset(
    {
        "format_version",
        "as_of",
        "sign_off",
        "acceptances",
        "branding",
        "exhibits",
        "scrub",
        "retention",
        "running",
    }
)
"""Sections that may change without voiding a sign-off."""
