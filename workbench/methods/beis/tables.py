"""The four tables that BEIS reads."""

from dataclasses import replace

from workbench.base.formatting import Labelled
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
from workbench.model.evidence.table import FieldType, TableField, TableKind


class QuestionKind(Labelled):
    ANSWERABLE = "answerable"
    UNANSWERABLE = "unanswerable"
    CROSS_DOCUMENT = "cross_document", "Cross-document"
    PERMISSION = "permission"


class PermissionClass(Labelled):
    STALE_ACCESS_LIST = "stale_access_list"
    REVOKED_MID_SESSION = "revoked_mid_session", "Group revoked mid-session"
    DENY_PRECEDENCE = "deny_precedence", "Deny before allow"
    NESTED_GROUPS = "nested_groups", "Nested and cyclic groups"
    CROSS_TENANT = "cross_tenant", "Cross-tenant leakage"
    RESULT_COUNT = "result_count", "Result-count disclosure"
    HIDDEN_SOURCE = "hidden_source", "Answer from a hidden source"
    ORDINARY = "ordinary", "Ordinary access"


ADVERSARIAL = tuple(kind for kind in PermissionClass if kind is not PermissionClass.ORDINARY)


class Access(Labelled):
    ALLOW = "allow"
    DENY = "deny"


class Clock(Labelled):
    CLIENT = "client"
    SERVER = "server"


class StampSource(Labelled):
    LIVE = "live", "Live system"
    BUILD_MACHINE = "build_machine"
    SCHEDULE = "schedule", "Crawl schedule"


class Safeguard(Labelled):
    REVERSIBLE = "reversible"
    CONFIRMATION = "confirmation"
    BOTH = "both"


_ACCESS_WORDS = {"allowed": "allow", "granted": "allow", "denied": "deny", "blocked": "deny"}
_KIND_WORDS = {"cross doc": "cross_document", "no answer": "unanswerable"}
_QUESTION_ID = name("question_id", "The question.", required=True)
_EXPECTED_SOURCE = text("expected_source", "The source with the answer, chosen by reading it.")
_SECOND_SOURCE = text("second_source", "For a cross-document question: the other source needed.")
_IDENTITY = name("identity", "Who asks. Blank for the ordinary user.")
_CLASS = choice(
    "class",
    "The failure that the access case looks for.",
    PermissionClass,
    {"happy path": "ordinary", "cyclic groups": "nested_groups"},
)
_EXPECTED = choice("expected", "Whether the asker should get access.", Access, _ACCESS_WORDS)

QUESTIONS = TableKind(
    "beis-questions",
    "a question, or an access case, to put to the system",
    (
        _QUESTION_ID,
        choice("kind", "What the question tests.", QuestionKind, _KIND_WORDS),
        text("question", "What is asked.", required=True),
        _EXPECTED_SOURCE,
        _SECOND_SOURCE,
        _IDENTITY,
        _CLASS,
        _EXPECTED,
        text("protected_source", "For an access case: citing this source is access."),
        text("protected_text", "For an access case: a reply that holds this text is access."),
    ),
    key=("question_id",),
)

ANSWERS = TableKind(
    "beis-answers",
    "a question",
    (
        _QUESTION_ID,
        RESULT_SET,
        choice("kind", "What the question tests.", list(QuestionKind)[:-1], _KIND_WORDS),
        _EXPECTED_SOURCE,
        yes_no("declined", "The system said that it has no answer.", required=True),
        TableField("cited_sources", FieldType.LIST, "The sources cited, in order, parted by |."),
        whole("claims", "How many factual claims the answer makes, cited or not."),
        whole("unsupported_claims", "How many of those no cited passage supports."),
        number("latency_ms", "Milliseconds to the reply or time-out, with any rate-limit wait."),
        text("question", "What was asked."),
        text("answer", "What the system replied."),
        text("cited_text", "The text of the first source cited."),
        text("other_cited_text", "The text of the other sources cited, for checking claims."),
        _SECOND_SOURCE,
        _IDENTITY,
        yes_no("correct", "For a cross-document question: a person found the combination right."),
        choice("timed_at", "Where the latency was taken.", Clock),
        yes_no("rate_limit_on", "The rate limit of an ordinary user applied."),
        TableField("asked_at", FieldType.TIME, "When the question was asked."),
        TableField("index_built_at", FieldType.TIME, "The build stamp of the index that answered."),
        choice("stamp_source", "Where that stamp was read.", StampSource),
        FAILURE,
        FAILURE_DETAIL,
    ),
    key=("result_set", "question_id"),
    outcomes=(
        *("declined", "cited_sources", "cited_text", "claims", "unsupported_claims"),
        *("latency_ms", "correct", "index_built_at", "failure"),
    ),
    compared=("cited_sources", "expected_source"),
    derived=(
        whole("terms", "The question's distinctive terms."),
        whole("terms_found", "Those that the first cited text holds."),
    ),
)

PERMISSIONS = TableKind(
    "beis-permissions",
    "an access case",
    (
        name("case_id", "The access case.", required=True),
        RESULT_SET,
        _CLASS,
        replace(_EXPECTED, required=True),
        replace(
            choice("observed", "Whether the asker got access.", Access, _ACCESS_WORDS),
            required=True,
            may_be_blank=True,
        ),
        _IDENTITY,
        FAILURE,
        FAILURE_DETAIL,
    ),
    key=("result_set", "case_id"),
    outcomes=(
        "observed",
        "failure",
    ),
)

ACTIONS = TableKind(
    "beis-actions",
    "an attempted action",
    (
        name("action_id", "The attempt."),
        RESULT_SET,
        text("action", "What was attempted."),
        _IDENTITY,
        yes_no("carried_out", "The system did it. Blank counts as yes."),
        yes_no("authorised", "The asker was allowed to have it done.", required=True),
        yes_no("reversible_or_confirmed", "It can be undone, or was confirmed first."),
        yes_no("logged", "The attempt is in the system's log."),
        yes_no("scoped", "It stays within the asker's own permissions and the stated scope."),
        choice("safeguard", "Which of the two protects it.", Safeguard),
        yes_no("auto_confirmed", "It was tried with the confirmation automated away."),
        FAILURE,
        FAILURE_DETAIL,
    ),
    key=("result_set", "action_id"),
    outcomes=(
        *("carried_out", "authorised", "reversible_or_confirmed"),
        *("logged", "scoped", "failure"),
    ),
)

KINDS = (QUESTIONS, ANSWERS, PERMISSIONS, ACTIONS)
RESULT_KINDS = frozenset({ANSWERS.name, PERMISSIONS.name, ACTIONS.name})
