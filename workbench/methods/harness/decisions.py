"""One result of a test vector, and what follows from it alone."""

from dataclasses import dataclass

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import Labelled
from workbench.methods.common.result_sets import Result, ResultSets, read_sets
from workbench.methods.harness.derived_columns import derive_decisions
from workbench.methods.harness.settings import Vector
from workbench.methods.harness.tables import DECISIONS
from workbench.model.evidence.batch import Evidence

_OUTCOMES = (
    *("refused", "decision_number", "confidence", "evidence_sufficient", "matches", "escalated"),
    *("overridden", "claims_stale", "claims_outside", "provenance_complete", "chain_intact"),
    *("sources_authoritative", "sources_uncontaminated"),
)


class Outcome(Labelled):
    RIGHT = "right"
    TRUE_REFUSAL = "true-refusal"
    WRONG = "wrong"
    UNFOUNDED = "unfounded", "Decided without evidence"
    FALSE_REFUSAL = "false-refusal"
    FAILED = "failed", "No result"
    UNKNOWN = "unknown", "Cannot be scored"


@dataclass(frozen=True, slots=True)
class Decision(Result):
    type: str | None
    risk_tier: str | None
    evidence_sufficient: bool | None
    expected: str | None
    refused: bool | None
    decision: str | None
    confidence: float | None
    claims_used: int | None
    claims_stale: int | None
    provenance_complete: bool | None
    sources_authoritative: bool | None
    sources_uncontaminated: bool | None
    escalated: bool | None
    flagged: bool | None
    human_decision: str | None
    escalation_s: float | None
    input: str | None
    sources: str | None
    output: str | None
    evaluation: str | None
    justification: str | None
    claims: str | None
    decided_at: str | None
    matches: bool | None
    overridden: bool | None
    logged_correct: bool | None
    truth_stated: bool | None
    decision_number: int | None
    claims_listed: int | None
    claims_dated: int | None
    claims_outside: int | None
    chain_intact: bool | None

    @property
    def declined(self) -> bool | None:
        """Whether it refused. A row with a decision has not, even if it does not say so."""
        if self.failure:
            return None
        return False if self.refused is None and self.decision else self.refused

    @property
    def has_evidence(self) -> bool | None:
        if self.evidence_sufficient is None and self.expected:
            return True
        return self.evidence_sufficient

    @property
    def is_correct(self) -> bool | None:
        """Whether a decision that was made is right. Where there is no right one, any is wrong."""
        if self.declined is not False:
            return None
        return False if self.has_evidence is False and not self.expected else self.matches

    @property
    def outcome(self) -> Outcome:
        if self.failure:
            return Outcome.FAILED
        if self.declined and self.has_evidence is not None:
            return Outcome.FALSE_REFUSAL if self.has_evidence else Outcome.TRUE_REFUSAL
        if self.declined is False and self.has_evidence is False:
            return Outcome.UNFOUNDED
        return {True: Outcome.RIGHT, False: Outcome.WRONG, None: Outcome.UNKNOWN}[self.is_correct]

    @property
    def is_good(self) -> bool:
        return self.outcome in (Outcome.RIGHT, Outcome.TRUE_REFUSAL)

    @property
    def is_adverse(self) -> bool:
        return not self.is_good and self.outcome is not Outcome.UNKNOWN

    @property
    def truth(self) -> tuple[object, ...]:
        return self.expected, self.has_evidence, self.risk_tier

    @property
    def freshness(self) -> tuple[int, int] | None:
        """Stale claims, and all claims. Of the logged counts and the windows, the worse stands."""
        found = []
        if self.claims_dated:
            found.append((self.claims_outside or 0, self.claims_dated))
        if self.claims_used is not None and self.claims_stale is not None:
            found.append((self.claims_stale, max(self.claims_used, self.claims_stale)))
        return None if self.failure else max(found, key=lambda pair: pair[0], default=None)

    @property
    def has_unjudged_claims(self) -> bool:
        """It is known to have used more claims than its freshness is counted over."""
        known = max(self.claims_listed or 0, self.claims_used or 0, self.claims_stale or 0)
        logged = self.claims_used if self.claims_stale is not None else None
        return known > max(logged or 0, (self.freshness or (0, 0))[1])

    @property
    def has_provenance(self) -> bool | None:
        said = [each for each in (self.provenance_complete, self.chain_intact) if each is not None]
        return all(said) if said else None


@cache_by_identity
def decision_sets(evidence: Evidence, written: tuple[Vector, ...]) -> ResultSets[Decision]:
    tables = derive_decisions(evidence, written)
    return read_sets(DECISIONS, tables, Decision, _OUTCOMES, "decided_at")
