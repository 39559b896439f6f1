"""What stands between a file and its import: bad cells, and things that only the user knows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.formatting import count, shorten

_LISTED_ONE_BY_ONE = 200


@dataclass(frozen=True, slots=True)
class RowError:
    row: int
    """As a spreadsheet or an editor numbers it."""
    column: str
    cause: str
    """Reads on from the value, where there is one."""
    value: str = ""

    def what(self) -> str:
        return f"‘{shorten(self.value, 60)}’ {self.cause}" if self.value else self.cause

    def describe(self) -> str:
        return f"row {self.row}{_in_column(self.column)}: {self.what()}"


@dataclass(frozen=True)
class Choice:
    value: str
    label: str


@dataclass(frozen=True)
class Question:
    option: str
    """The key of a Mapping that answers it, or `replaces`, which `plan_import` takes."""
    text: str
    choices: tuple[Choice, ...] = ()
    """Empty where the answer is typed."""
    how: str = ""
    """How to answer on the command line, where the option's own flag does not say enough."""

    def describe(self) -> str:
        flag = "--" + self.option.replace("_", "-")
        labels = {c.value: c.label.removeprefix(f"{c.value}: ") for c in self.choices}
        ways = " or ".join(
            f"{flag} {value} ({label})" if label else f"{flag} {value}"
            for value, label in labels.items()
        )
        return f"{self.text} {self.how or f'Answer with {ways or flag}.'}"


class NeedsAnswer(Refusal):
    """A table or results file needs a mapping, an answer or mended cells. Nothing was imported."""

    def __init__(
        self,
        shown: str,
        errors: Sequence[RowError] = (),
        questions: Sequence[Question] = (),
        *,
        path: Path,
        member: str = "",
        sheet: str = "",
    ) -> None:
        """`path` is the file on disk, and `member` the table's path in it where that is a ZIP."""
        self.errors = sorted(errors, key=lambda error: error.row)
        self.questions = list(questions)
        self.path, self.member, self.sheet = path, member, sheet
        self.others: list[NeedsAnswer] = []
        """The further sheets and files of this import that need something."""
        lines = [question.describe() for question in questions]
        if errors:
            bad_rows = count(len({error.row for error in errors}), "row")
            lines = [f"{bad_rows} cannot be taken.", *_error_lines(self.errors), *lines]
        super().__init__(f"{shown}: " + "\n".join(lines))

    def along_with(self, others: Sequence["NeedsAnswer"]) -> "NeedsAnswer":
        """Join further refusals to this one, so that it names the bad rows of every sheet."""
        self.others = list(others)
        self.args = ("\n".join(map(str, (self, *others))),)
        return self


def _in_column(column: str) -> str:
    return f", column {column}" if column else ""


def _error_lines(errors: Sequence[RowError]) -> Iterator[str]:
    """Name every bad row. Where they are many, those with one cause share a line."""
    if len(errors) <= _LISTED_ONE_BY_ONE:
        yield from (f"  {error.describe()}" for error in errors)
        return
    alike: dict[tuple[str, str], list[RowError]] = {}
    for error in errors:
        alike.setdefault((error.column, error.cause), []).append(error)
    for first, *others in alike.values():
        likewise = f"; likewise row {_ranges([e.row for e in others])}" if others else ""
        yield f"  {first.describe()}{likewise}"


def _ranges(rows: list[int]) -> str:
    spans: list[list[int]] = []
    for row in rows:
        if spans and row <= spans[-1][1] + 1:
            spans[-1][1] = row
        else:
            spans.append([row, row])
    return ", ".join(f"{low}" if low == high else f"{low}–{high}" for low, high in spans)
