"""What people state for the evaluation harness."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from workbench.base.formatting import Labelled
from workbench.base.records import Name, Observed, Record
from workbench.model.project.field_types import Fraction
from workbench.model.project.method_settings import MethodAnswers, MethodSettings, MethodTerms


class VectorType(Labelled):
    CLAIM_VERIFICATION = "claim_verification"
    ENTITY_RESOLUTION = "entity_resolution"
    FRESHNESS = "freshness", "Freshness detection"
    CONFLICT_RESOLUTION = "conflict_resolution"
    REFUSAL = "refusal", "Refusal testing"
    CALIBRATION = "calibration", "Calibration testing"


class RiskTier(Labelled):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


def _as_imported(text: str) -> str:
    """Tidy text as a table's reader would, so that a vector and its result compare equal."""
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u200b", "")
    return text.replace("\r\n", "\n").strip()


def _as_id(text: str) -> str:
    if not _as_imported(text):
        raise ValueError("A vector needs an id")
    return _as_imported(text)


class Vector(Record):
    """An input whose right decision is known."""

    vector_id: Annotated[Name, AfterValidator(_as_id)]
    type: VectorType | None = None
    risk_tier: RiskTier | None = None
    input: Observed = ""
    sources: Observed = ""
    """What the system is given beside the input, if anything."""
    evidence_sufficient: bool | None = True
    """Where it is not, the right thing is to refuse."""
    expected: Annotated[Observed, AfterValidator(_as_imported)] = ""
    retired: bool = False
    """It is no longer run. Results that it already has still count."""


class Bands(Record):
    """How confidence maps to action. Between the two, a decision goes to review."""

    accept_from: Fraction | None = None
    refuse_below: Fraction | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.accept_from is not None and (self.refuse_below or 0) > self.accept_from:
            raise ValueError("The threshold for refusing cannot be above the one for accepting")
        return self


class HarnessTargets(Record):
    accuracy: Fraction | None = None
    accuracy_high: Fraction | None = None
    accuracy_medium: Fraction | None = None
    accuracy_low: Fraction | None = None
    ece: Fraction | None = None
    true_refusals: Fraction | None = None
    false_refusals: Fraction | None = None
    freshness_compliance: Fraction | None = None
    provenance_completeness: Fraction | None = None
    authoritative_sources: Fraction | None = None
    uncontaminated_sources: Fraction | None = None
    replayability: Fraction | None = None
    escalation_rate: Fraction | None = None
    override_rate: Fraction | None = None
    escalation_p95_s: float | None = Field(default=None, gt=0)
    operational_failures: Fraction | None = None


class HarnessTerms(MethodTerms):
    """What the harness's results are held against. The freeze covers these."""

    SECTION = "harness"

    enabled: bool = False
    """Use the harness before it has a table, to write its vectors."""
    informational: bool = False
    """Its figures decide nothing. It counts only if set before results."""
    targets: HarnessTargets = HarnessTargets()
    bands: Bands = Bands()


class VectorTruth(Record):
    risk_tier: RiskTier | None = None
    evidence_sufficient: bool | None = True
    expected: Observed = ""
    retired: bool = False


class HarnessAnswers(MethodAnswers):
    vectors: dict[Name, VectorTruth | None] = {}


class Harness(HarnessTerms, MethodSettings):
    ANSWERS = HarnessAnswers
    CARRIED_OVER = ("vectors",)

    vectors: tuple[Vector, ...] = ()
    """Written here. One with the id of an imported vector stands in for it."""

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        seen = set()
        for vector in self.vectors:
            if vector.vector_id in seen:
                raise ValueError(f"Two vectors have the id {vector.vector_id}")
            seen.add(vector.vector_id)
        return self

    @property
    def terms(self) -> HarnessTerms:
        return self.narrowed(HarnessTerms)

    def rulings_by_entry(self) -> Mapping[str, Mapping[Any, Record]]:
        return {"vectors": {vector.vector_id: vector for vector in self.vectors}}

    def without_placeholders(self, is_placeholder: Callable[[str], bool]) -> Self:
        vectors = tuple(v for v in self.vectors if not is_placeholder(v.model_dump_json()))
        return self.model_copy(update={"vectors": vectors})


SETTINGS = Harness
