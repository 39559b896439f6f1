"""The part of a story from which run evidence is made: an application, its steps and the cases."""

from workbench.base.records import Record
from workbench.model.evidence.vocabulary import Risk, Strength, Substrate
from workbench.samples.flow.model import Effect
from workbench.samples.screens.model import Application


class ScriptStep(Record):
    id: str
    action: str
    target: str
    """The label of a control on the page that is showing."""
    param: str = ""
    seconds: float
    risk: Risk = Risk.READ_ONLY
    checks_identity: bool = False
    effects: tuple[Effect, ...] = ()
    opens: str = ""
    """The page that follows."""
    banner: str = ""
    sets: dict[str, str] = {}
    """Values on the screen that change once the step is done."""


class Incident(Record):
    """Something that goes wrong in a case's trials, whether seeded or not."""

    scenario: str
    at: str
    trials: tuple[int, ...] = ()
    """Empty means every trial."""
    says: str = ""
    """The words of the dialog or banner that it brings."""
    sets: dict[str, str] = {}


class ScriptCase(Record):
    id: str
    record: int = 0
    trials: int = 3
    fault: str = ""
    incident: Incident | None = None


class Campaign(Record):
    workflow: str
    revision: int
    substrate: Substrate
    application_version: str
    strength: Strength
    """How the workflow's own effect checks look at the record."""
    profile: str = "standard"
    secrets: tuple[str, ...] = ()
    identity: str
    """What an identity check reads, with a record's values in braces."""
    application: Application
    defaults: dict[str, str] = {}
    """Values that all records start with."""
    records: tuple[dict[str, str], ...]
    steps: tuple[ScriptStep, ...]
    cases: tuple[ScriptCase, ...]
