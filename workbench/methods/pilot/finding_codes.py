"""The fixed part of each of the pilot's findings."""

from workbench.methods.pilot.settings import LaneDecision
from workbench.rules.finding import Rule, Severity, Topic


def _rule(code: str, severity: Severity, title: str, action: str = "") -> Rule:
    return Rule(code, severity, Topic("pilot"), title, action)


_BLOCKER, _GAP, _CONDITION, _NOTE = Severity

IMMEDIATE_STOP = _rule(
    "pilot-immediate-stop",
    _BLOCKER,
    "An immediate stop is raised",
    "Stop the pilot, keep the raw inputs and outputs, and reconstruct the incident.",
)
LANE_STOPPED = _rule(
    "pilot-lane-stopped", _BLOCKER, "A lane is stopped", "Do not use the system in this lane."
)
OVERLAP = _rule(
    "pilot-split-overlap",
    _BLOCKER,
    "Test items were used in development",
    "Test on items that development never saw. If different items share an id, give each its own.",
)
TARGET_MISSED = _rule(
    "pilot-target-missed",
    _BLOCKER,
    "A lane missed its agreed target",
    "Improve the system, and test it on new items.",
)

NO_RESULTS = _rule(
    "pilot-no-results", _GAP, "The pilot has no test items", "Import a pilot-items table."
)
NOTHING_SCORED = _rule(
    "pilot-nothing-scored",
    _GAP,
    "The pilot has measured nothing yet",
    "Import the system's answers, and the references or ratings.",
)
REGISTRATION_OPEN = _rule(
    "pilot-registration-open",
    _GAP,
    "The registration is not complete",
    "Write each item. “None” is an answer.",
)
NO_TARGET = _rule(
    "pilot-no-target",
    _GAP,
    "A lane has no agreed limit",
    "Say which error matters in the lane, and how often it may occur.",
)
TARGET_NOT_MEASURED = _rule(
    "pilot-target-not-measured",
    _GAP,
    "An agreed target is not measured",
    "Import the lane's answers and references.",
)
WEIGHTS_LOST = _rule(
    "pilot-weights-lost",
    _GAP,
    "The results have lost their sampling weights",
    "Import them again with the stratum and weight columns of the drawn sample.",
)
DISPUTED = _rule(
    "pilot-unadjudicated",
    _GAP,
    "Disputed items await adjudication",
    "Adjudicate them, or register a rule that settles them.",
)
CHALLENGE_OPEN = _rule(
    "pilot-challenge-untested",
    _GAP,
    "Challenge classes are untested",
    "Import a pilot-challenges table, or waive each class with a reason.",
)
SIGN_OPEN = _rule(
    "pilot-stop-unruled",
    _GAP,
    "A possible stop needs a ruling",
    "Look into it, then raise the stop or record why there is none.",
)
RECORD_OPEN = _rule(
    "pilot-decision-open",
    _GAP,
    "A lane's decision record is not complete",
    "Decide the lane, and fill in each field of its record.",
)
RECORD_LAPSED = _rule(
    "pilot-decision-lapsed",
    _GAP,
    "A lane's decision is due for review",
    "Review the decision, and give it a new date.",
)
NO_LANE_LEFT = _rule(
    "pilot-no-lane-left",
    _GAP,
    "No lane may be used",
    "Revise and retest, or close the sprint as a no-go.",
)
REASON_OPEN = _rule(
    "pilot-amendment-unexplained", _GAP, "An amendment has no reason", "Say why it was made."
)

DECIDED = {
    LaneDecision.REVISE: _rule(
        "pilot-revise-and-retest",
        _CONDITION,
        "A lane is to be revised and retested",
        "Keep the lane out of use until a revised system passes on new test items.",
    ),
    LaneDecision.SHADOW: _rule(
        "pilot-shadow",
        _CONDITION,
        "A lane may run in shadow only",
        "Log the lane's output. Nobody who decides may see it or act on it.",
    ),
    LaneDecision.ADVISORY: _rule(
        "pilot-advisory",
        _CONDITION,
        "A lane may only advise",
        "A person takes every decision in the lane, and may set its advice aside.",
    ),
    LaneDecision.AUTHORITY_REVIEW: _rule(
        "pilot-authority-review",
        _CONDITION,
        "A lane goes to authority review",
        "This is no approval. The lane decides nothing alone until a separate review grants that.",
    ),
}
REVIEW_STOP = _rule(
    "pilot-review-stop",
    _CONDITION,
    "A review stop is raised",
    "Review the cause with the accountable owner before the pilot goes on.",
)
RELAXED = _rule(
    "pilot-registration-changed",
    _CONDITION,
    "The registration changed after the results",
    "The accountable owner accepts the change, knowing that the results were already in.",
)
ADVERSE_REMOVED = _rule(
    "pilot-adverse-replaced",
    _CONDITION,
    "Adverse results were replaced or overruled",
    "The accountable owner confirms that each correction is right.",
)
MISSING_REFERENCES = _rule(
    "pilot-missing-references",
    _CONDITION,
    "Some test items have no reference",
    "Rate them, or accept that the figures leave them out.",
)
CHALLENGE_FAILED = _rule(
    "pilot-challenge-failed",
    _CONDITION,
    "Challenges misled the system",
    "Guard against each class that got through, and challenge it again.",
)
CHALLENGE_WAIVED = _rule(
    "pilot-challenge-waived",
    _CONDITION,
    "Challenge classes are waived",
    "Accept the untested risk, or test it.",
)

EXPLORATORY = _rule(
    "pilot-exploratory",
    _NOTE,
    "The pilot's results are exploratory",
    "Attach the dated registration, if one was made before the test set was opened.",
)
NOT_FROZEN = _rule(
    "pilot-not-frozen",
    _NOTE,
    "The registration is not frozen",
    "Freeze it before importing any test result.",
)
LOWERED = _rule("pilot-decision-lowered", _NOTE, "A lane's decision exceeded its evidence")
LIMIT_UNCERTAIN = _rule(
    "pilot-limit-uncertain", _NOTE, "The sample cannot show that a lane is within its limit"
)
WEAK_REFERENCE = _rule("pilot-reference-unchecked", _NOTE, "Rater agreement is not measured")
DOUBTFUL_DATA = _rule("pilot-doubtful-data", _NOTE, "Something in the pilot's tables needs a look")
INFORMATIONAL_TOO_LATE = _rule(
    "pilot-informational-too-late", _NOTE, "The pilot was marked informational too late"
)
