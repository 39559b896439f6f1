"""What a test tool said of each of its records. None of it is a check of the system of record."""

import re
from collections import Counter
from collections.abc import Iterable, Sized
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.formatting import shorten
from workbench.base.jsonio import digest_of
from workbench.base.limits import MAX_FIGURE, MAX_RUNS, TOO_MANY_RUNS, OverLimit
from workbench.readers.tables.pages import Page
from workbench.readers.tables.questions import Question
from workbench.readers.tables.spelling import without_control_codes

_LONGEST_REASON = 500

SKIPPED_FAILURE = re.compile(
    r"xfail|expected (?:test )?failure|failed (?:test|task) skipped|original failure:"
    r"|earlier message:|(?:test|task) failed|assertion\s*(?:error|failed)|\btimed? ?out"
    r"|\binterrupted\b",
    re.IGNORECASE,
)
"""How tools say that a skipped test had run and failed."""


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "errors"
    SKIPPED = "skipped"
    UNSCORED = "unscored"


@dataclass(slots=True)
class Result:
    identity: str
    """Equal for this execution in any copy of the file, and for no other execution."""
    case: str
    status: Status
    trial: int | None = None
    """None where the tool does not number its repeats."""
    reason: str = ""
    seconds: float | None = None
    started: str = ""
    cost: float | None = None
    model_calls: int | None = None
    retries: int = 0
    input_id: str = ""
    cached: bool = False
    system: str = ""
    """Where a file compares several systems, the one that this record is of."""
    failed_anyway: bool = False
    """It ran and failed, though the tool counts it as skipped or passed."""
    failed_otherwise: bool = False
    """The file fails it by another scorer or pass mark than the chosen one, or before an edit."""
    batch_started: str = ""
    """When its suite began, where the tool does not say when each test did."""
    execution_id: str = ""
    """The tool's own id for it, which stays when the file is given another."""

    @property
    def has_passed(self) -> bool:
        return self.status is Status.PASSED and not self.failed_anyway


@dataclass
class Results:
    format: str
    records: list[Result]
    notes: list[str] = field(default_factory=list)
    crashes: list[Result] = field(default_factory=list)
    """Suites that failed outside any test. The tool's totals do not have them as records."""
    model: str = ""
    """The model that the whole file is of."""
    page: Page | None = None

    def totals(self) -> dict[str, int]:
        found = Counter(record.status for record in self.records)
        return {"records": len(self.records)} | {status.value: found[status] for status in Status}

    def compare(self, stated: dict[str, Any], found: dict[str, int] | None = None) -> None:
        """Warn where the file's own totals differ from its records."""
        found = found or self.totals()
        differences = [
            f"{name} {number:,.0f} against {found[name]:,}"
            for name, given in stated.items()
            if (number := amount(given)) is not None and number != found[name]
        ]
        if differences:
            self.notes.append(
                f"Its own totals disagree with its records: {'; '.join(differences)}. "
                "The records were counted."
            )

    def expect_failures(self, stated: Iterable[Any]) -> None:
        """Make it a partial export if its own totals have failures that its records lack."""
        statuses = (Status.FAILED, Status.ERROR)
        shown = sum(record.status in statuses for record in self.records)
        lacking = int(sum(amount(total) or 0 for total in stated)) - shown
        if lacking > 0:
            series = digest_of([record.identity for record in self.records])
            self.page = Page(series, len(self.records), len(self.records) + lacking, has_next=False)


class Undecided(Refusal):
    """A refusal with the question whose answer tells passed records from failed ones."""

    def __init__(self, question: Question) -> None:
        super().__init__(question.describe())
        self.question = question


def amount(value: Any) -> float | None:
    """A figure that is not negative, or None for anything else."""
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            return number if 0 <= (number := float(value)) < MAX_FIGURE else None
    return None


def brief(text: Any) -> str:
    """Make text one short line, without control codes."""
    start = without_control_codes(str(text or "")[: 4 * _LONGEST_REASON])
    return shorten(" ".join(start.split()), _LONGEST_REASON)


def refuse_if_too_many(records: Sized) -> None:
    if len(records) > MAX_RUNS:
        raise OverLimit(TOO_MANY_RUNS)


def part(holder: Any, *keys: str) -> dict[str, Any]:
    """The object under these keys, or an empty one."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, dict) else {}


def items(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """The objects listed under a key. Anything else there is refused, lest a record be lost."""
    listed = holder.get(key) or []
    if not isinstance(listed, list) or not all(isinstance(item, dict) for item in listed):
        raise Refusal(f"its ‘{key}’ is not a list of objects")
    return listed
