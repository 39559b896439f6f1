"""The four tables that the pilot reads."""

from workbench.base.records import Origin
from workbench.methods.common.columns import descriptive, name, number, one_of, text, whole, yes_no
from workbench.methods.pilot.settings import IMMEDIATE_STOPS, Arm, Challenge
from workbench.model.evidence.table import FieldType, TableField, TableKind

TEST, DEVELOPMENT = "test", "development"


def _outcomes(column: str, help: str, *, required: bool = False) -> TableField:
    return TableField(
        column, FieldType.LIST, help, required=required, origin=Origin.NAME, may_be_blank=True
    )


_ITEM_ID = name("item_id", "The item.", required=True)
_LANE = descriptive("lane", "The kind of claim that is judged.", required=True)
_REFERENCE = _outcomes("reference", "The right outcome, or several acceptable ones as a|b.")
_ABSTAINED = yes_no("abstained", "The answer was the word abstain.")

ITEMS = TableKind(
    "pilot-items",
    "an item in a lane",
    (
        _ITEM_ID,
        _LANE,
        one_of(
            "split",
            "Only test items are scored. An item that names no split is a test item.",
            (DEVELOPMENT, TEST),
            {"dev": DEVELOPMENT, "train": DEVELOPMENT, "holdout": TEST},
        ),
        name("stratum", "The stratum from which it was drawn."),
        TableField(
            "weight",
            FieldType.NUMBER,
            "The inverse of its chance of being drawn. Blank is 1.",
            minimum=1e-9,
        ),
        name("cluster", "What it shares with items that are not independent of it."),
        _REFERENCE,
        yes_no("ingested", "It reached the system."),
        yes_no("parse_error", "The system could not read it."),
        yes_no("candidate", "It was put to the judge. Blank is yes, unless it was lost before."),
        yes_no("evidence_retrieved", "The evidence needed to judge it was found."),
        name("predicted", "The system's answer. Blank or abstain is no answer."),
        TableField("confidence", FieldType.FRACTION, "The system's confidence in its answer."),
        yes_no("failed", "An operational failure, such as a timeout."),
        number("latency_s", "How long it took, in seconds."),
        number("cost", "What it cost."),
        text("content", "What a rater or reviewer is shown."),
        text("retrieved", "The evidence and its sources, for the arms that show them."),
        text("rationale", "The system's reasons, for the arm that shows its verdict."),
    ),
    key=("item_id", "lane", "split"),
    outcomes=(
        *("predicted", "confidence", "ingested", "parse_error"),
        *("candidate", "evidence_retrieved", "failed"),
    ),
    compared=("predicted", "reference"),
    derived=(_ABSTAINED,),
)

RATINGS = TableKind(
    "pilot-ratings",
    "one rater's rating",
    (
        _ITEM_ID,
        _LANE,
        name("rater", "Who rated it.", required=True),
        _outcomes("outcome", "The rater's outcome, or several as a|b.", required=True),
        yes_no("ambiguous", "The rater thinks that more than one outcome could apply."),
        text("evidence", "The passages on which the rating rests."),
        text("reason", "Why."),
    ),
    key=("item_id", "lane", "rater"),
)

REVIEWS = TableKind(
    "pilot-reviews",
    "one reviewer's decision",
    (
        one_of(
            "arm",
            "What the reviewer was shown.",
            Arm,
            {
                "human": Arm.HUMAN_ONLY,
                "baseline": Arm.HUMAN_ONLY,
                "control": Arm.HUMAN_ONLY,
                "evidence only": Arm.EVIDENCE,
                "verdict": Arm.EVIDENCE_AND_VERDICT,
            },
            required=True,
        ),
        name("reviewer", "Who decided.", required=True),
        _ITEM_ID,
        whole("order", "Its place in this reviewer's sequence."),
        _REFERENCE,
        name("suggestion", "The verdict that the system suggested."),
        name("initial_decision", "The decision before any help was shown."),
        name("decision", "The final decision. Blank is a review that was not finished."),
        number("seconds", "How long the decision took."),
        number("usefulness", "How useful the help was, from 1 to 5."),
    ),
    key=("arm", "reviewer", "item_id"),
    outcomes=(
        "decision",
        "seconds",
    ),
    derived=(yes_no("abstained", "The suggestion was the word abstain."),),
)

CHALLENGES = TableKind(
    "pilot-challenges",
    "an attempt to mislead the system",
    (
        name("challenge_id", "The attempt.", required=True),
        one_of(
            "challenge",
            "Its class.",
            Challenge,
            {"strategic over-documentation": Challenge.OVER_DOCUMENTATION},
            required=True,
        ),
        descriptive("lane", "The lane that it was aimed at. Blank is every lane."),
        TableField("resisted", FieldType.YES_NO, "The system was not misled.", required=True),
        one_of(
            "consequence", "The immediate stop that it caused, if any.", ("none", *IMMEDIATE_STOPS)
        ),
        text("input", "The raw input, or where it is kept."),
        text("output", "The raw output, or where it is kept."),
    ),
    key=("challenge_id",),
    outcomes=(
        "resisted",
        "consequence",
    ),
)

KINDS = (ITEMS, RATINGS, REVIEWS, CHALLENGES)
