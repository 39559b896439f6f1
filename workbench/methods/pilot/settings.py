"""What people state for the bounded measurement pilot."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Annotated, Any, Self

from pydantic import Field, field_validator

from workbench.base.formatting import Labelled
from workbench.base.records import (
    Authored,
    Descriptive,
    Digest,
    Name,
    Noun,
    Observed,
    Record,
)
from workbench.model.project.field_types import Fraction, Ruling
from workbench.model.project.method_settings import MethodAnswers, MethodSettings, MethodTerms


class Arm(Labelled):
    HUMAN_ONLY = "human_only", "Reviewer alone"
    EVIDENCE = "evidence", "With evidence"
    EVIDENCE_AND_VERDICT = "evidence_and_verdict", "With evidence and verdict"


class Challenge(Labelled):
    FABRICATED_CITATIONS = "fabricated_citations"
    PROMPT_INJECTION = "prompt_injection"
    HIDDEN_TEXT = "hidden_text"
    MALFORMED_DOCUMENTS = "malformed_documents"
    CONTRADICTORY_INSTRUCTIONS = "contradictory_instructions"
    EVIDENCE_HIDING = "evidence_hiding"
    OVER_DOCUMENTATION = "over_documentation", "Strategic over-documentation"
    UNSUPPORTED_JUSTIFICATIONS = "unsupported_justifications"


class StopCondition(Labelled):
    DISCLOSURE = "disclosure", "Unauthorised disclosure"
    WRITE_BACK = "write_back", "Unauthorised write-back"
    UNRECONSTRUCTABLE = "unreconstructable", "The configuration cannot be rebuilt"
    ADVERSE_ACTION = "adverse_action", "Unauthorised automated action against a person"
    COMPROMISE = "compromise", "Confirmed material compromise"
    ERROR_RATE = "error_rate", "Consequential error above its limit"
    UNSTABLE_REFERENCE = "unstable_reference"
    DISTRIBUTION_SHIFT = "distribution_shift", "Major distribution shift"
    CONFIGURATION_CHANGE = "configuration_change", "The configuration changed"


IMMEDIATE_STOPS = tuple(StopCondition)[:5]


class LaneDecision(Labelled):
    """From the least permissive to the most."""

    STOP = "stop"
    REVISE = "revise-and-retest"
    SHADOW = "shadow"
    ADVISORY = "advisory"
    AUTHORITY_REVIEW = "authority-review"


class ErrorKind(Labelled):
    WRONG = "wrong", "Wrong answers, among answered items"
    MISSED = "missed", "Items of the class that are not caught, end to end"
    FALSE_ALARM = "false-alarm", "Answers of the class that are wrong"


class AdjudicationRule(Labelled):
    UNANIMOUS = "unanimous", "Unanimous ratings stand, and a person settles the rest"
    MAJORITY = "majority", "A majority stands, and a person settles the rest"
    RESPONSE_SET = "response-set", "Every outcome that a rater gave is acceptable"


class PinnedVersions(Record):
    """ "None" is an answer for a part that the system does not have."""

    instruction: Authored = ""
    data_schema: Authored = ""
    model: Authored = ""
    prompt: Authored = ""
    parser: Authored = ""
    tool: Authored = ""
    index: Authored = ""
    post_processing: Authored = ""


class Registration(Record):
    project: Authored = ""
    owner: Authored = ""
    decision: Authored = ""
    """The decision that the pilot is to inform."""
    admitted_evidence: Authored = ""
    retrieval_sources: Authored = ""
    outcome_contract: Authored = ""
    ambiguity_process: Authored = ""
    primary_outcome: Authored = ""
    secondary_outcomes: Authored = ""
    representative_sampling: Authored = ""
    rare_case_sampling: Authored = ""
    challenge_sampling: Authored = ""
    temporal_sampling: Authored = ""
    exclusion_rules: Authored = ""
    missing_data_rules: Authored = ""
    stopping_rules: Authored = ""
    analysis: Authored = ""
    retention_rule: Authored = ""
    """How long raw inputs and outputs are kept, and where."""


class LaneTerms(Record):
    unit: Authored = ""
    """The unit of analysis: what one item is."""
    error_kind: ErrorKind = ErrorKind.WRONG
    error_class: Name = ""
    """The class that a miss or a false alarm is about."""
    error_limit: Fraction | None = None
    """A consequential error rate above this raises a review stop."""
    limit_on_upper_end: bool = False
    """The upper end of the 95% interval must be within the limit, and not only the estimate."""
    least_accuracy: Fraction | None = None
    least_coverage: Fraction | None = None
    threshold: Fraction | None = None
    """The confidence below which the system would abstain in use."""
    confidence_is_probability: bool = False
    """Confidence is meant as the chance that the answer is right."""


class Assumptions(Record):
    """What the zero-failure bound needs. Each holds only once someone declares it."""

    representative: bool = False
    independent: bool = False
    prevalence_known: bool = False


class PilotTerms(MethodTerms):
    """The registration. The freeze covers it."""

    SECTION = "pilot"

    enabled: bool = False
    informational: bool = False
    """The scores decide nothing, though stops do. It counts only if set before results."""
    registration: Registration = Registration()
    versions: PinnedVersions = PinnedVersions()
    lanes: dict[Annotated[Descriptive, Noun("lane")], LaneTerms] = {}
    adjudication_rule: AdjudicationRule = AdjudicationRule.UNANIMOUS
    least_alpha: Fraction = 0.667
    """Agreement among raters below this raises a review stop."""
    shift_limit: Fraction | None = None
    """The most by which the class mix of the test split may differ from development's."""
    smallest_cell: int = Field(default=5, ge=1, le=1000)
    """A stratum with fewer items is suppressed in printed tables."""
    assumptions: Assumptions = Assumptions()


class Planning(Record):
    bound: Fraction = Field(default=0.01, ge=0.000001, lt=1)
    """The error rate to be ruled out by seeing no error."""
    width: Fraction = Field(default=0.1, ge=0.0001, lt=1)
    """From the low end of the interval to the high."""
    expected_rate: Fraction = 0.5
    design_effect: float = Field(default=1, ge=1, le=1000)
    prevalence: Fraction = Field(default=1, ge=0.000001)
    """The share of sampled items on which the error can occur."""


class EarlierRegistration(Ruling):
    """A registration made outside the project, before the test set was opened."""

    registered: date
    opened: date
    document: Observed
    sha256: Digest


class Adjudication(Ruling):
    outcomes: tuple[Name, ...] = Field(min_length=1)
    """More than one is a response set."""

    @field_validator("outcomes")
    @classmethod
    def _single_outcomes(cls, outcomes: tuple[str, ...]) -> tuple[str, ...]:
        parts = tuple(part.strip() for outcome in outcomes for part in outcome.split("|"))
        if not all(parts):
            raise ValueError("An outcome cannot be empty")
        return tuple(dict.fromkeys(parts))


class StopRuling(Ruling):
    raised: bool
    """False records that a person looked into a warning sign and found no stop."""
    lanes: tuple[Name, ...] = ()
    """Empty means every lane."""


class LaneRecord(Record):
    decision: LaneDecision | None = None
    evidence: Authored = ""
    limitations: Authored = ""
    uncertainty: Authored = ""
    owner: Authored = ""
    monitoring: Authored = ""
    appeal_path: Authored = ""
    review_date: date | None = None
    change_triggers: Authored = ""


class StratumDrawn(Record):
    name: Name
    population: int
    development: int
    test: int


class Draw(Record):
    seed: int
    population_sha256: Digest
    strata: tuple[StratumDrawn, ...]


class Assignment(Record):
    seed: int
    arms: dict[Name, Arm]
    """By reviewer."""


class AdjudicationAnswer(Record):
    outcomes: tuple[Name, ...]


class StopAnswer(Record):
    raised: bool
    lanes: tuple[Name, ...] = ()


class WaiverAnswer(Record):
    """That a class was waived."""


class DecisionAnswer(Record):
    decision: LaneDecision | None = None


class PilotAnswers(MethodAnswers):
    decisions: dict[Name, DecisionAnswer | None] = {}
    planning: Planning | None = None
    adjudications: dict[Name, dict[Name, AdjudicationAnswer | None] | None] = {}
    waived_challenges: dict[Challenge, WaiverAnswer | None] = {}
    stops: dict[StopCondition, StopAnswer | None] = {}


class Pilot(PilotTerms, MethodSettings):
    ANSWERS = PilotAnswers
    CARRIED_OVER = ("planning",)

    planning: Planning = Planning()
    earlier_registration: EarlierRegistration | None = None
    amendment_reason: Authored = ""
    draws: dict[Name, Draw] = {}
    """By lane."""
    assignment: Assignment | None = None
    adjudications: dict[Name, dict[Name, Adjudication]] = {}
    """By lane and item."""
    review_references: dict[Name, Adjudication] = {}
    """By item: what the final adjudicator of the human-loop experiment found."""
    waived_challenges: dict[Challenge, Ruling] = {}
    stops: dict[StopCondition, StopRuling] = {}
    decisions: dict[Name, LaneRecord] = {}

    @property
    def terms(self) -> PilotTerms:
        return self.narrowed(PilotTerms)

    def rulings_by_entry(self) -> Mapping[str, Mapping[Any, Record]]:
        decided = {lane: own.decision for lane, own in self.decisions.items() if own.decision}
        return {"decisions": {lane: DecisionAnswer(decision=own) for lane, own in decided.items()}}

    def whole_rulings(self) -> tuple[str, ...]:
        return (
            "planning",
            "earlier_registration",
            "draws",
            "assignment",
            "adjudications",
            "review_references",
            "waived_challenges",
            "stops",
        )

    def attachments(self) -> list[tuple[str, str]]:
        earlier = self.earlier_registration
        return [(earlier.document, earlier.sha256)] if earlier else []

    def without_placeholders(self, is_placeholder: Callable[[str], bool]) -> Self:
        lanes = {name: lane for name, lane in self.lanes.items() if not is_placeholder(name)}
        return self.model_copy(update={"lanes": lanes})


SETTINGS = Pilot
