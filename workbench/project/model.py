"""Everything that people stated about one qualification: the content of `project.json`."""

from datetime import date
from typing import Any

from pydantic import Field, model_validator

from workbench.base.records import Generated, Name, Record
from workbench.base.wording import Labelled
from workbench.project.beis import Beis
from workbench.project.decision import Acceptance, Branding, Decision, SignOff
from workbench.project.deployment import Deployment
from workbench.project.economics import Economics
from workbench.project.harness import Harness
from workbench.project.identification import Identification
from workbench.project.index import Index
from workbench.project.pilot import Pilot
from workbench.project.plan import Plan, Waiver
from workbench.project.retention import Retention
from workbench.project.running import Running
from workbench.project.scrubbing import Scrub
from workbench.project.stated import Ruling
from workbench.project.trials import CaseStatement, RunStatement
from workbench.project.versions import FORMAT_VERSION as FORMAT_VERSION
from workbench.project.versions import upgraded
from workbench.project.workflow import StepReview, Workflow


class Kind(Labelled):
    WORKFLOW = "workflow"
    ASSISTANT = "assistant"


class Project(Record):
    """What people stated about one qualification."""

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
    waivers: dict[Name, Waiver] = {}
    problems: dict[Generated, Ruling] = {}
    """Evidence that cannot be read or confirmed, and was set aside with a reason."""
    index: Index = Index()
    pilot: Pilot = Pilot()
    harness: Harness = Harness()
    beis: Beis = Beis()
    deployment: Deployment = Deployment()
    economics: Economics = Economics()
    decision: Decision = Decision()

    sign_off: SignOff | None = None
    acceptances: tuple[Acceptance, ...] = ()
    branding: Branding = Branding()
    scrub: Scrub = Scrub()
    retention: Retention = Retention()
    running: Running = Running()

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, stated: Any) -> Any:
        """Here, because the facts of a pack and of a closed project hold a project too."""
        return upgraded(stated)


UNASSESSED = frozenset(
    {
        "format_version",
        "as_of",
        "sign_off",
        "acceptances",
        "branding",
        "scrub",
        "retention",
        "running",
    }
)
"""Sections that may change without voiding a sign-off."""
