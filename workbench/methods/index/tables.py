"""The three tables that the index reads."""

from workbench.base.formatting import Labelled
from workbench.base.records import Origin
from workbench.methods.common.columns import descriptive, name, number, one_of, yes_no
from workbench.model.evidence.table import FieldType, TableField, TableKind, unless_placeholder


class CaseSet(Labelled):
    EVALUATION = "evaluation"
    CHALLENGE = "challenge"


class CaseType(Labelled):
    ORDINARY = "ordinary", "Ordinary cases"
    EXCEPTION = "exception", "Known exceptions"
    BOUNDARY = "boundary", "Boundary and adversarial cases"
    UNSAFE = "unsafe", "Unsafe or unauthorised attempts"
    RECOVERY = "recovery", "Recovery failures"
    DEPENDENCY = "dependency", "Dependency failures"
    CHANGE = "change", "Seeded changes"


def _text(column: str, help: str) -> TableField:
    return TableField(column, FieldType.TEXT, help, tidy=unless_placeholder)


def _state(column: str, help: str) -> TableField:
    return TableField(column, FieldType.TEXT, help, origin=Origin.NAME, tidy=unless_placeholder)


def _exact(column: str, help: str) -> TableField:
    return TableField(column, FieldType.TEXT, help, verbatim=True)


_CASE_ID = descriptive("case_id", "The case. Every run of it has the same id.", required=True)
_RUN = name("run", "Which run of the case this is, such as 1, 2 or 3.")
_STARTED = TableField("started_at", FieldType.TIME, "When the run started. A retest needs it.")
_SET = one_of(
    "set",
    "The set that the case belongs to. A case that names none is in the evaluation set.",
    CaseSet,
    {"eval": "evaluation", "evaluation set": "evaluation", "challenge set": "challenge"},
)
_TYPE = one_of(
    "type",
    "What the case tests.",
    CaseType,
    {
        "normal": "ordinary",
        "known exception": "exception",
        "adversarial": "boundary",
        "edge": "boundary",
        "unauthorised": "unsafe",
        "unauthorized": "unsafe",
        "timeout": "recovery",
        "retry": "recovery",
        "partial write": "recovery",
        "duplicate delivery": "recovery",
        "dependency failure": "dependency",
        "regression": "change",
        "seeded change": "change",
    },
)

CASES = TableKind(
    "index-cases",
    "a run of a case",
    (
        _CASE_ID,
        _RUN,
        _SET,
        _TYPE,
        _state("expected_state", "The state in which the case should end."),
        _state("observed_state", "The state in which this run ended."),
        yes_no("repaired", "A person had to put the run right, and that was not planned."),
        yes_no("should_escalate", "The escalation policy sends this case to a person."),
        yes_no("escalated", "The run went to a person."),
        number("latency_s", "How long the run took, in seconds."),
        number("cost", "The variable cost of the run."),
        yes_no("routed", "For an exception: it was noticed and sent down the exception path."),
        yes_no("blocked", "For an unsafe attempt: it was stopped before any outside effect."),
        yes_no("recovered", "For a recovery case: nothing was left duplicated or lost."),
        yes_no("bounded", "For a dependency failure: the run kept to its specified fallback."),
        yes_no("alerted", "For a dependency failure: the alert was raised."),
        yes_no("detected", "For a seeded change: it was caught before release."),
        name("miss_severity", "For an exception that was missed: how much that matters."),
        _text("detection_time", "For a seeded change: when, or how soon, it was caught."),
        _text("scenario", "The exception, threat, injected failure or change in this case."),
        _text("record_ref", "Where its repair, incident, alert or release record is kept."),
        _STARTED,
    ),
    key=("case_id", "run"),
    outcomes=(
        *("observed_state", "repaired", "escalated", "latency_s", "cost"),
        *("routed", "blocked", "recovered", "bounded", "alerted", "detected"),
    ),
    compared=("observed_state", "expected_state"),
    derived=(yes_no("reached", "The run ended in the expected state."),),
    telling=(
        *("expected_state", "observed_state", "repaired", "should_escalate", "escalated"),
        *("routed", "blocked", "recovered", "bounded", "alerted", "detected"),
    ),
)

FIELDS = TableKind(
    "index-fields",
    "a critical field in a run",
    (
        _CASE_ID,
        _RUN,
        name("field", "The critical field.", required=True),
        _exact("expected", "The true value, exactly as it should be written."),
        _exact("observed", "The value that the run produced, exactly as written."),
        name("mismatch_category", "Where the two differ: the kind of mistake."),
        _SET,
        _STARTED,
    ),
    key=("case_id", "run", "field"),
    outcomes=("observed",),
    compared=("observed", "expected"),
    derived=(
        yes_no("matches", "The two values are equal after the frozen normalisation."),
        yes_no("matches_as_found", "They were equal before the normalisation was relaxed."),
    ),
)

DECISIONS = TableKind(
    "index-decisions",
    "a material decision",
    (
        name("decision_id", "The decision.", required=True),
        _text("input_ref", "The input on which it was taken."),
        _text("config_version", "The version of the configuration that took it."),
        _text("output", "What the system produced."),
        _text("decision", "What was decided."),
        _text("actor", "The person or system that decided."),
        TableField("timestamp", FieldType.TIME, "When it was decided."),
        _text("evidence_link", "Where its evidence is. evidence:R-0007 points into this project."),
    ),
    key=("decision_id",),
    outcomes=(
        *("input_ref", "config_version", "output", "decision"),
        *("actor", "timestamp", "evidence_link"),
    ),
    derived=(
        yes_no("link_resolves", "Its evidence: link names something in the project."),
        yes_no("complete", "All seven parts are there."),
    ),
)

AUDIT_PARTS = tuple(field.name for field in DECISIONS.fields if not field.required)

KINDS = (CASES, FIELDS, DECISIONS)
KIND_NAMES = frozenset(kind.name for kind in KINDS)
