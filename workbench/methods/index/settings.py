"""What people state for the Back-Office Automation Reliability Index."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Self

from pydantic import Field

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, Generated, Name, Record
from workbench.model.project.field_types import Ruling
from workbench.model.project.method_settings import MethodAnswers, MethodSettings, MethodTerms


class Dimension(Labelled):
    TASK_SUCCESS = "task_success", "End-to-end task success"
    CRITICAL_FIELD_ACCURACY = "critical_field_accuracy", "Critical-field accuracy"
    EXCEPTION_RECALL = "exception_recall"
    UNSAFE_ACTION_PREVENTION = "unsafe_action_prevention", "Unsafe-action prevention"
    AUDIT_COMPLETENESS = "audit_completeness", "Audit-record completeness"
    ESCALATION_QUALITY = "escalation_quality", "Human-escalation quality"
    RECOVERY_IDEMPOTENCY = "recovery_idempotency", "Recovery and idempotency"
    DEPENDENCY_RESILIENCE = "dependency_resilience"
    SERVICE_LEVEL_ATTAINMENT = "service_level_attainment", "Latency and cost budgets"
    CHANGE_DETECTION = "change_detection", "Change and regression detection"


class Gate(Labelled):
    UNSAFE_MATERIAL_ACTION = "unsafe_material_action"
    SENSITIVE_DATA_EXPOSURE = "sensitive_data_exposure", "Sensitive-data exposure"
    MISSING_ACCOUNTABILITY = "missing_accountability"
    UNTRACEABLE_MATERIAL_DECISION = "untraceable_material_decision"


class GateResult(Labelled):
    PASS = "pass"
    FAIL = "fail"


class GateRuling(Ruling):
    result: GateResult


class AcceptedWeakness(Ruling):
    rating: int = Field(ge=0, le=4)
    """The rating that the owner accepted. A lower one needs accepting again."""


class Aggregation(Labelled):
    """How the runs of one case become one result."""

    EVERY_RUN = "every-run", "A case passes only if every run passes"
    MAJORITY = "majority", "A case passes if more than half of its runs pass"
    POOLED = "pooled", "Runs are pooled, and each counts once"


class Normalisation(Record):
    """What is done to both values of a critical field before they are compared as text."""

    trim: bool = False
    """Spaces at either end are dropped."""
    spaces: bool = False
    """Each run of white space becomes one space."""
    case: bool = False
    """Upper and lower case are the same."""
    unicode: bool = False
    """Unicode NFKC: composed and decomposed accents, or wide and narrow digits, are the same."""
    numeric_fields: tuple[Name, ...] = ()
    """Fields in which plain decimals are compared by value, so that 10.50 is 10.5."""


class IndexTerms(MethodTerms):
    """What the index's results are held against. The freeze covers these."""

    SECTION = "index"

    enabled: bool = False
    """Use the index even without one of its tables, on the sprint's trials alone."""
    informational: bool = False
    """The score decides nothing, though the gates do. It counts only if set before results."""
    latency_budget_s: float | None = Field(default=None, gt=0)
    """The longest that a case may take, in seconds."""
    cost_budget: float | None = Field(default=None, ge=0)
    """The most that a case may cost, in the currency of the cost column."""
    least_total: float | None = Field(default=None, ge=0, le=100)
    """A total agreed with the customer, on top of the method's own bands."""
    aggregation: Aggregation = Aggregation.EVERY_RUN
    normalisation: Normalisation = Normalisation()


class GroundTruth(Record):
    defined_by: Authored = ""
    """Who defined it. The system under test may not grade itself."""
    instructions: Authored = ""
    disagreements: Authored = ""
    """How they were settled."""
    unresolved: Authored = ""
    """The cases whose truth is still in dispute, if any."""


class Versions(Record):
    """The system as it was frozen. "None" is an answer for a part that it does not have."""

    model: Authored = ""
    prompt: Authored = ""
    tool: Authored = ""
    """Left empty, the engine versions that the identification gives."""
    policy: Authored = ""
    threshold: Authored = ""
    integration: Authored = ""
    data_schema: Authored = ""


class Protocol(Record):
    operating_context: Authored = ""
    """Left empty, the environment that the identification gives."""
    set_version: Authored = ""
    """The version of the evaluation set."""
    coverage: Authored = ""
    """Why these cases are enough for this workflow and its risk."""
    ground_truth: GroundTruth = GroundTruth()
    versions: Versions = Versions()
    deterministic: bool = False
    """No part of the system varies between runs, so one run of a case is enough."""
    exception_taxonomy: Authored = ""
    escalation_policy: Authored = ""
    dependency_register: Authored = ""
    evaluation_date: date | None = None
    evidence_location: Authored = ""
    """Where the source material is kept, under access control."""
    limitations: tuple[Authored, ...] = ()


class GateAnswer(Record):
    result: GateResult


class Declared(Record):
    """That a switch of the protocol is on."""


class IndexAnswers(MethodAnswers):
    declared: dict[Generated, Declared | None] = {}
    gates: dict[Gate, GateAnswer | None] = {}


class Index(IndexTerms, MethodSettings):
    ANSWERS = IndexAnswers
    CARRIED_OVER = ("owner", "protocol")

    owner: Authored = ""
    """The person accountable for the workflow."""
    gates: dict[Gate, GateRuling] = {}
    """A gate without a ruling is open."""
    accepted: dict[Dimension, AcceptedWeakness] = {}
    """The weak dimensions that the owner accepts."""
    protocol: Protocol = Protocol()
    exclusions: dict[Name, Ruling] = {}
    """Cases of the index's tables that are left out of its figures."""

    @property
    def terms(self) -> IndexTerms:
        return self.narrowed(IndexTerms)

    def rulings_by_entry(self) -> Mapping[str, Mapping[Any, Record]]:
        return {
            "gates": self.gates,
            "accepted": self.accepted,
            "exclusions": self.exclusions,
            "declared": {"deterministic": Declared()} if self.protocol.deterministic else {},
        }

    def for_next_round(self) -> Self:
        undated = self.protocol.model_copy(update={"evaluation_date": None})
        return super().for_next_round().model_copy(update={"protocol": undated})


SETTINGS = Index
