"""Ways to declare a table's columns, and the columns that several methods share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from workbench.base.formatting import Labelled
from workbench.base.records import Origin
from workbench.model.evidence.table import FieldType, TableField


class Failure(Labelled):
    """Why a call gave no result. It is never a refusal and never a pass."""

    TIMEOUT = "timeout", "Time-out"
    MALFORMED = "malformed", "Malformed reply"
    RATE_LIMITED = "rate_limited", "Rate limit never lifted"
    UNREACHABLE = "unreachable"
    ERROR = "error", "Error reply"
    TRUNCATED = "truncated", "Answer cut off"
    TOOL_CALL = "tool_call", "Tool call, no answer"
    FILTERED = "filtered", "Stopped by a content filter"


def name(column: str, help: str, *, required: bool = False) -> TableField:
    """Declare a name that rules compare. Those in `item_id` leave as [item 1] and so on."""
    noun = column.removesuffix("_id").rpartition("_")[2]
    return TableField(
        column, FieldType.TEXT, help, required=required, origin=Origin.NAME, noun=noun
    )


def descriptive(column: str, help: str, *, required: bool = False) -> TableField:
    """Declare a name that says what is tested, and so leaves word by word."""
    return replace(name(column, help, required=required), origin=Origin.DESCRIPTIVE)


def text(column: str, help: str, *, required: bool = False) -> TableField:
    return TableField(column, FieldType.TEXT, help, required=required)


def yes_no(column: str, help: str, *, required: bool = False) -> TableField:
    """Declare a yes-or-no column. A required one may be blank: a failed call has no outcome."""
    return TableField(column, FieldType.YES_NO, help, required=required, may_be_blank=required)


def whole(column: str, help: str) -> TableField:
    return TableField(column, FieldType.INTEGER, help)


def number(column: str, help: str) -> TableField:
    return TableField(column, FieldType.NUMBER, help)


def one_of(
    column: str,
    help: str,
    values: Iterable[str],
    synonyms: Mapping[str, str] | None = None,
    *,
    required: bool = False,
) -> TableField:
    """Declare a column that holds one of `values`, or a synonym of one."""
    words = {word: str(value) for word, value in (synonyms or {}).items()}
    return TableField(column, FieldType.CHOICE, help, required, tuple(map(str, values)), words)


def choice(
    column: str, help: str, among: Iterable[Labelled], synonyms: Mapping[str, str] | None = None
) -> TableField:
    """Declare a column like `one_of`, which takes the members' labels too."""
    members = list(among)
    labels: dict[str, str] = {member.label: member for member in members}
    return one_of(column, help, members, labels | dict(synonyms or {}))


RESULT_SET = name(
    "result_set",
    "The set of results that the row belongs to, such as a build or a date. The newest is scored.",
)
FAILURE = choice(
    "failure",
    "Why the call gave no result. Blank where it gave one.",
    Failure,
    {"timed out": "timeout", "429": "rate_limited", "http error": "error"},
)
FAILURE_DETAIL = text("failure_detail", "What went wrong with the call.")


def in_utc(moment: datetime) -> datetime:
    """Take a time without a zone as UTC."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
