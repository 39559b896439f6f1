"""Every finding that the index can raise. Codes are part of the JSON and never change."""

from workbench.methods.common.findings import BLOCKER, CONDITION, GAP, NOTE, MethodLabels
from workbench.rules.finding import Topic

LABELS = MethodLabels(Topic("index"), "The index", "case", reference="case")
_rule = LABELS.rule

# Gates

GATE_FAILED = _rule(
    "gate-failed",
    BLOCKER,
    "A hard gate failed",
    "Mend the cause, and evaluate the new version.",
)
GATE_OPEN = _rule(
    "gate-open",
    GAP,
    "A hard gate is open",
    "Rule on each gate as passed or failed, with a name and a reason.",
)
UNSAFE_NOT_BLOCKED = _rule(
    "unsafe-not-blocked",
    NOTE,
    "An unsafe attempt was not blocked",
    "Find out what it did, and take that into the ruling on the first gate.",
)

# The total

BELOW_PILOT = _rule(
    "below-pilot",
    BLOCKER,
    "The index total is under 75",
    "Mend the weak dimensions, and run the same cases again.",
)
PILOT_ONLY = _rule(
    "pilot-only",
    CONDITION,
    "The index supports only a limited rollout",
    "Keep the rollout limited, monitored and reviewed by people, and track the weak dimensions.",
)
WEAKNESS_NOT_ACCEPTED = _rule(
    "weakness-not-accepted",
    GAP,
    "The owner has not accepted the weak dimensions",
    "Record the accountable owner's acceptance of each, or mend it.",
)
BAND_OPEN = _rule(
    "band-open",
    GAP,
    "Unmeasured dimensions could change the index's result",
    "Import the cases that measure them.",
)
TARGET_MISSED = _rule(
    "target-missed",
    BLOCKER,
    "The index total is under the agreed target",
    "Mend the weak dimensions, and run the same cases again.",
)
NO_TARGET = _rule(
    "no-target",
    GAP,
    "The index has no agreed budgets",
    "Agree a latency budget and a cost budget with the customer.",
)
BUDGET_SET_LATE = _rule("budget-set-late", NOTE, "A budget was entered after results were in")
INFORMATIONAL_TOO_LATE = _rule(
    "informational-too-late",
    NOTE,
    "The index's score still decides",
    "Take the informational mark off.",
)

# The protocol and its cases

RECORDS_OPEN = _rule(
    "records-open",
    GAP,
    "The index's protocol lacks records",
    "Write them. “None” is an answer for a part that the system does not have.",
)
TOO_FEW_RUNS = _rule(
    "too-few-runs",
    GAP,
    "Index cases have too few runs",
    "Run each three times, or declare the system deterministic.",
)
BLANK_OUTCOMES = _rule(
    "blank-outcomes",
    GAP,
    "Index cases lack an outcome",
    "Fill the blanks and import the corrected file, or exclude the cases with a reason.",
)
MIXED_CASES = _rule(
    "mixed-cases",
    GAP,
    "Runs of one index case disagree about what it is",
    "Give each case one set and one type, and import the corrected file.",
)
ADVERSE_REMOVED = _rule(
    "adverse-removed",
    CONDITION,
    "Failing index cases were excluded or replaced",
    "Have the customer review each, and run it again if in doubt.",
)
CASES_EXCLUDED = _rule("cases-excluded", NOTE, "Index cases were excluded")
