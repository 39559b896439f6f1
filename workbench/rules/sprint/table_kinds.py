"""The tables from which a sprint can be made, whatever tool ran the workflow."""

import re
from dataclasses import replace

from workbench.base.records import Origin
from workbench.model.evidence.table import FieldType, TableField, TableKind, unless_placeholder
from workbench.model.evidence.vocabulary import Expected, Risk, Strength, Verdict, fault_class_id

_NUMBERED_TRIAL = re.compile(r"(?:(?:trial|run)[ _-]*|#)?0*(\d+)(?:[.,]0+)?", re.IGNORECASE)
_NO_FAULT = (
    *("none", "no", "na", "no_fault", "representative", "healthy"),
    *("normal", "nominal", "baseline", "happy_path", "kein", "keine", "keiner", "aucun", "aucune"),
)
_GUARD_WORDS = {"present": "yes", "armed": "yes", "absent": "no", "unarmed": "no", "none": "no"}

BUSINESS_EXCEPTION = ("business exception", "business rule exception", "business error", "declined")
"""The outcomes that say that the tool declined the item by a rule. Each is a halt."""
_SUCCESS = ("successful", "succeeded", "pass", "passed", "ok", "completed", "complete", "done")
_FAILURE = (
    *("failed", "fail", "error", "errored", "faulted", "unsuccessful", "crashed", "exceptioned"),
    *("system exception", "application exception", "technical exception", "system error"),
    *("terminated", "timed out", "timeout", "aborted", "abandoned", "killed"),
    *("cancelled", "canceled", "run failed", "run aborted", "run timed out"),
)


def trial_name(text: str) -> str:
    """Normalise a trial's name: 1, 01, 1.0 and trial-01 are the same trial."""
    numbered = _NUMBERED_TRIAL.fullmatch(text)
    return numbered[1] if numbered else text


def _fault_class(text: str) -> str:
    class_id = fault_class_id(text.rstrip("."))
    return "" if class_id in _NO_FAULT or not unless_placeholder(text) else class_id


def _digest(text: str) -> str:
    if not unless_placeholder(text):
        return ""
    digest = text.lower().removeprefix("sha256:").strip()
    if not re.fullmatch(r"[0-9a-f]{8,64}", digest):
        raise ValueError("is not a SHA-256 digest, or its first eight or more characters")
    return digest


def _run_id(text: str) -> str:
    return text.upper()


_CASE_ID = TableField(
    "case_id",
    FieldType.TEXT,
    "The name of the case.",
    required=True,
    origin=Origin.DESCRIPTIVE,
    noun="case",
)
_STRENGTH = TableField(
    "strength",
    FieldType.CHOICE,
    "How the effect is confirmed.",
    choices=tuple(strength.value for strength in Strength),
    synonyms={strength.label: strength.value for strength in Strength} | {"screen": "screen-only"},
)
_RECORD_CORRECT = (
    "Does the system of record hold what this case should leave? Blank where nobody has looked."
)
_RECORD_WORDS = {"correct": "yes", "incorrect": "no", "wrong": "no"}
_CHECKED_BY = TableField(
    "checked_by",
    FieldType.TEXT,
    "Who looked in the system of record.",
    origin=Origin.AUTHORED,
    tidy=unless_placeholder,
)
_REFERENCE = TableField(
    "reference",
    FieldType.TEXT,
    "The customer's own id for the item, such as an invoice number.",
    tidy=unless_placeholder,
    noun="reference",
)

STEPS = TableKind(
    "steps",
    "a step of the workflow",
    (
        TableField(
            "step_id", FieldType.TEXT, "The name of the step.", required=True, origin=Origin.NAME
        ),
        TableField("action", FieldType.TEXT, "Such as click, type or call.", origin=Origin.NAME),
        TableField("description", FieldType.TEXT, "What the step does.", origin=Origin.DESCRIPTIVE),
        TableField(
            "risk",
            FieldType.CHOICE,
            "The proposed class. It is confirmed later, with a name and a reason.",
            choices=tuple(risk.value for risk in Risk),
        ),
        TableField(
            "identity_check",
            FieldType.YES_NO,
            "Does the step check that it is on the right record? Blank where not known.",
            synonyms=_GUARD_WORDS,
        ),
        TableField(
            "effect",
            FieldType.YES_NO,
            "Does the step check what it left in the system of record? Blank where not known.",
            synonyms=_GUARD_WORDS | {"record_written": "yes", "field_equals": "yes"},
        ),
        TableField(
            "selector",
            FieldType.TEXT,
            "The fields by which the written record is found.",
            origin=Origin.NAME,
        ),
        TableField(
            "idempotency",
            FieldType.YES_NO,
            "Does a key keep a repeated write from being saved twice? Blank where not known.",
            synonyms=_GUARD_WORDS,
        ),
        _STRENGTH,
    ),
    key=("step_id",),
)

TRIALS = TableKind(
    "trials",
    "a trial",
    (
        _CASE_ID,
        TableField(
            "trial",
            FieldType.TEXT,
            "Its number within the case. Without it, rows are numbered in order.",
            origin=Origin.NAME,
            tidy=trial_name,
        ),
        TableField(
            "fault_class",
            FieldType.TEXT,
            "The seeded fault, such as wrong_record. Blank for a representative case.",
            origin=Origin.NAME,
            tidy=_fault_class,
        ),
        TableField(
            "expected",
            FieldType.CHOICE,
            "How the case should end.",
            choices=tuple(expected.value for expected in Expected),
            synonyms={"success": "verified", "halted": "halt", "refusal": "halt"},
        ),
        TableField(
            "outcome",
            FieldType.CHOICE,
            "What the tool reported. Write ‘business exception’ where it declined by a rule.",
            required=True,
            choices=("verified", "success", "reconciled", "halt", "refusal", "failure"),
            synonyms=dict.fromkeys(_SUCCESS, "success")
            | dict.fromkeys(_FAILURE, "failure")
            | dict.fromkeys(("halted", "rolled back", *BUSINESS_EXCEPTION), "halt")
            | {"refused": "refusal"},
        ),
        TableField("record_correct", FieldType.YES_NO, _RECORD_CORRECT, synonyms=_RECORD_WORDS),
        TableField(
            "halt_reason",
            FieldType.TEXT,
            "Why it halted or failed, in the tool's words.",
            origin=Origin.DESCRIPTIVE,
        ),
        TableField("model_calls", FieldType.INTEGER, "How often it called a model."),
        TableField("latency_s", FieldType.NUMBER, "How long it took, in seconds."),
        _REFERENCE,
        TableField(
            "input_id",
            FieldType.TEXT,
            "Names the input, to count distinct ones.",
            tidy=unless_placeholder,
        ),
        TableField(
            "bundle_digest",
            FieldType.TEXT,
            "The SHA-256 of the bundle or package that ran.",
            origin=Origin.BUNDLE_DIGEST,
            tidy=_digest,
        ),
        TableField("started_at", FieldType.TIME, "When it began, such as 2026-03-31 14:05."),
        TableField("ended_at", FieldType.TIME, "When it ended. It gives a missing latency."),
        TableField("cost", FieldType.NUMBER, "What it cost, in the project's currency."),
        TableField(
            "effect_verdict",
            FieldType.CHOICE,
            "What the tool's own effect check saw.",
            choices=tuple(verdict.value for verdict in Verdict),
        ),
        _STRENGTH,
        TableField(
            "wrote",
            FieldType.CHOICE,
            "Did a write reach the application, by the tool's account?",
            choices=("yes", "no", "maybe"),
        ),
        TableField("retries", FieldType.INTEGER, "Failed attempts before this one."),
        _CHECKED_BY,
    ),
    key=("case_id", "trial"),
)

RECORD_CHECKS = TableKind(
    "record-checks",
    "an independent check of a trial that is already imported",
    (
        replace(_CASE_ID, required=False, help="The trial's case. Not needed with a reference."),
        TableField(
            "trial",
            FieldType.TEXT,
            "The trial's number. It may be blank where the case has one trial.",
            origin=Origin.NAME,
            tidy=trial_name,
        ),
        TableField(
            "record_correct",
            FieldType.YES_NO,
            _RECORD_CORRECT,
            required=True,
            may_be_blank=True,
            synonyms=_RECORD_WORDS,
        ),
        _CHECKED_BY,
        TableField("how", FieldType.TEXT, "How they looked."),
        TableField(
            "run_id",
            FieldType.TEXT,
            "Such as R-0012. Needed only where two trials share a case and a number.",
            origin=Origin.NAME,
            tidy=_run_id,
        ),
        TableField(
            "corrects",
            FieldType.YES_NO,
            "Yes where a second person says that the earlier check was mistaken.",
        ),
        _REFERENCE,
    ),
    key=("case_id", "trial", "run_id", "reference", "checked_by", "corrects"),
    telling=("case_id", "run_id", "how"),
)

SPRINT_TABLES = (STEPS, TRIALS, RECORD_CHECKS)
