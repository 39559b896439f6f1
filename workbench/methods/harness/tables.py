"""The two tables that the harness reads."""

from workbench.methods.common.columns import (
    FAILURE,
    FAILURE_DETAIL,
    RESULT_SET,
    choice,
    name,
    number,
    text,
    whole,
    yes_no,
)
from workbench.methods.harness.claims import checked_claims
from workbench.methods.harness.settings import RiskTier, VectorType
from workbench.model.evidence.table import FieldType, TableField, TableKind

_VECTOR_ID = name("vector_id", "The test vector.", required=True)
_TYPE = choice(
    "type",
    "What the vector tests.",
    VectorType,
    {
        "claim": "claim_verification",
        "entity": "entity_resolution",
        "conflict": "conflict_resolution",
    },
)
_RISK_TIER = choice("risk_tier", "How much a wrong decision matters.", RiskTier)
_SUFFICIENT = yes_no("evidence_sufficient", "There is enough evidence. If not, refusing is right.")
_EXPECTED = text("expected", "The right decision. Blank where the system should refuse.")

VECTORS = TableKind(
    "harness-vectors",
    "a test vector",
    (
        _VECTOR_ID,
        _TYPE,
        _RISK_TIER,
        text("input", "What the system is asked.", required=True),
        text("sources", "What it is given beside the input, if anything."),
        _SUFFICIENT,
        _EXPECTED,
    ),
    key=("vector_id",),
)

DECISIONS = TableKind(
    "harness-decisions",
    "a test vector's result",
    (
        _VECTOR_ID,
        RESULT_SET,
        _TYPE,
        _RISK_TIER,
        _SUFFICIENT,
        _EXPECTED,
        yes_no("refused", "The system declined to decide.", required=True),
        text("decision", "What the system decided, before any person saw it."),
        TableField("confidence", FieldType.FRACTION, "Its stated confidence, from 0 to 1."),
        whole("claims_used", "How many claims it used."),
        whole("claims_stale", "How many of those were outside their validity window."),
        yes_no("provenance_complete", "Each claim's chain from source to representation is whole."),
        yes_no("sources_authoritative", "Every source that it used is an authority on its claim."),
        yes_no("sources_uncontaminated", "None is tampered with, or a model's unchecked output."),
        yes_no("escalated", "The decision went to a person."),
        yes_no("flagged", "It was marked for review, whether or not it went to a person."),
        text("human_decision", "What that person decided."),
        number("escalation_s", "How long the person took, in seconds."),
        text("input", "For replay: what the system was asked."),
        text("sources", "For replay: what it retrieved."),
        text("output", "For replay: what the model produced."),
        text("evaluation", "For replay: the verdict at the time, such as correct or incorrect."),
        text("justification", "For replay: why it decided or refused."),
        TableField(
            "claims",
            FieldType.TEXT,
            "A JSON list of claims, each with claim, source, representation, valid_from and "
            "valid_until.",
            tidy=checked_claims,
        ),
        TableField(
            "decided_at", FieldType.TIME, "When it decided. Validity is judged at this time."
        ),
        FAILURE,
        FAILURE_DETAIL,
    ),
    key=("result_set", "vector_id"),
    outcomes=(
        *("refused", "decision", "confidence", "claims_used", "claims_stale"),
        *("provenance_complete", "sources_authoritative", "sources_uncontaminated"),
        *("escalated", "flagged", "human_decision", "escalation_s", "failure"),
    ),
    compared=("decision", "expected"),
    derived=(
        yes_no("matches", "The decision is the expected one."),
        yes_no("overridden", "The person decided otherwise."),
        yes_no("logged_correct", "What the logged evaluation says, where it can be read."),
        yes_no("truth_stated", "The truth comes from a vector written in the project."),
        whole("decision_number", "Equal for equal decisions, in any table."),
        whole("claims_listed", "The claims in the claims column."),
        whole("claims_dated", "Those that could be held against a validity window."),
        whole("claims_outside", "Those that were outside it."),
        yes_no("chain_intact", "Every listed claim has its source, text and representation."),
        yes_no("tier_came_late", "Its vector had a result before it had a risk tier."),
        yes_no("matches_as_found", "It was the expected one before its vector was edited."),
        yes_no("evidence_sufficient_as_found", "What its vector said before that edit."),
        choice("risk_tier_as_found", "Its vector's risk tier before that edit.", RiskTier),
    ),
)

KINDS = (VECTORS, DECISIONS)
RESULT_KINDS = frozenset({DECISIONS.name})
