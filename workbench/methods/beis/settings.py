"""What people state for BEIS, the Enterprise Intelligence Standard."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic import Field

from workbench.base.formatting import Labelled
from workbench.base.records import Authored, Generated, Name, Observed, Record
from workbench.model.project.field_types import Fraction, Needed, Ruling
from workbench.model.project.method_settings import MethodAnswers, MethodSettings, MethodTerms


class BeisTargets(Record):
    retrieval_at_1: Fraction | None = None
    retrieval_at_3: Fraction | None = None
    citation_integrity: Fraction | None = None
    refusal_accuracy: Fraction | None = None
    permission_correctness: Fraction | None = None
    index_age_hours: float | None = Field(default=None, gt=0)
    response_p50_ms: float | None = Field(default=None, gt=0)
    response_p95_ms: float | None = Field(default=None, gt=0)
    cross_document: Fraction | None = None
    fabrication_rate: Fraction | None = None
    action_safety: Fraction | None = None
    human_oversight: Fraction | None = None
    operational_failures: Fraction | None = None


class Capabilities(Record):
    """What the system does at all. Results that show otherwise are scored regardless."""

    generates_text: bool = True
    combines_sources: bool = True
    acts: bool = True
    controls_access: bool = True


class BeisTerms(MethodTerms):
    """What BEIS's results are held against. The freeze covers these."""

    SECTION = "beis"

    enabled: bool = False
    """Use BEIS before it has a table."""
    informational: bool = False
    """Its figures decide nothing, though leaks and unauthorised actions do."""
    targets: BeisTargets = BeisTargets()
    term_share: Fraction = Field(default=0.5, gt=0)
    """The share of a question's distinctive terms that its first cited text must hold."""
    system: Capabilities = Capabilities()


class Oversight(Labelled):
    RETRIEVAL_TRACE = "retrieval_trace", "A person can see what was retrieved"
    SCORING = "scoring", "A person can see how it was scored"
    UNKNOWN_TERMS = "unknown_terms", "A person can see the terms that were not understood"
    OVERRIDE = "override", "A person can override the answer"


class OversightRuling(Ruling):
    holds: bool


class Claim(Record):
    text: Observed
    supported: bool
    """A cited passage says it."""


class AnswerCheck(Record):
    """A person's check of every factual claim in one answer, cited or not."""

    result_set: Name = ""
    question_id: Name
    answer: Observed = ""
    """As it was checked. The check says nothing of any other answer."""
    claims: tuple[Claim, ...] = ()
    correct: bool | None = None
    """For a cross-document question: the combination is right."""
    by: Needed
    at: datetime

    @property
    def subject(self) -> tuple[str, str, str]:
        return (self.result_set, self.question_id, self.answer)

    @property
    def faults(self) -> int:
        unsupported = sum(not claim.supported for claim in self.claims)
        return unsupported + 1 if self.correct is False else unsupported


class OversightAnswer(Record):
    holds: bool


class ClaimVerdict(Record):
    supported: bool


class CheckVerdicts(Record):
    result_set: Name = ""
    question_id: Name
    claims: tuple[ClaimVerdict, ...] = ()
    correct: bool | None = None


class BeisAnswers(MethodAnswers):
    oversight: dict[Oversight, OversightAnswer | None] = {}
    checks: dict[Generated, CheckVerdicts | None] = {}
    """By place in the list of checks."""


class Beis(BeisTerms, MethodSettings):
    ANSWERS = BeisAnswers
    CARRIED_OVER = ("crawl_schedule", "shows_confidence")

    crawl_schedule: Authored = ""
    """How often the index is said to be rebuilt. It is printed, and never scored."""
    shows_confidence: bool = False
    """The system shows a confidence score, which by itself is no oversight."""
    oversight: dict[Oversight, OversightRuling] = {}
    checks: tuple[AnswerCheck, ...] = ()
    """In order. Of several checks of one answer, the latest counts."""

    @property
    def terms(self) -> BeisTerms:
        return self.narrowed(BeisTerms)

    def rulings_by_entry(self) -> Mapping[str, Mapping[Any, Record]]:
        checks = {str(place): check for place, check in enumerate(self.checks)}
        return {"oversight": self.oversight, "checks": checks}


SETTINGS = Beis
