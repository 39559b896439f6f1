"""Tables as evidence. A method declares the kinds that it reads; this layer only stores them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from workbench.base.records import Digest, Generated, Name, Observed, Origin, Record
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import NotCounted

Value = str | bool | int | float | None
"""A blank is None, which is unknown. A time is ISO 8601 text, and a list is text joined by |."""

RUN_ID_COLUMN = "project_run"
"""The column that the workbench adds to stored rows, with the id of each row's run."""

_PLACEHOLDERS = frozenset(("n/a", "n.a.", "#n/a", "nan", "null", "?", "-", "--", "–", "—"))


def unless_placeholder(text: str) -> str:
    """Blank the mark that an export leaves for no value, so that it does not count as one."""
    return "" if text.casefold() in _PLACEHOLDERS else text


class FieldType(StrEnum):
    TEXT = "text"
    LIST = "list"
    CHOICE = "choice"
    YES_NO = "yes-no"
    INTEGER = "integer"
    NUMBER = "number"
    FRACTION = "fraction"
    TIME = "time"


@dataclass(frozen=True)
class TableField:
    name: str
    type: FieldType
    help: str
    required: bool = False
    """The table is not of this kind without the column, and no row may leave it blank."""
    choices: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Other words for the choices."""
    origin: Origin = Origin.OBSERVED
    """For text and lists: how scrubbing treats it. Other types hold no text, and may leave."""
    may_be_blank: bool = False
    """The column is required, yet a row may leave it blank."""
    verbatim: bool = False
    """For text that is compared exactly: its spaces and accents stay as they were written."""
    tidy: Callable[[str], str] | None = None
    """Gives text its one spelling, or raises ValueError with a cause that reads on from it."""
    minimum: float | None = 0
    noun: str = ""
    """What its placeholders are called in a scrubbed pack: one word in lower case."""


@dataclass(frozen=True)
class TableKind:
    name: str
    row_is: str
    """What one row stands for, such as "a run of a case"."""
    fields: tuple[TableField, ...]
    key: tuple[str, ...] = ()
    """The columns that tell one row from another."""
    derived: tuple[TableField, ...] = ()
    """Columns without text that the method adds before scrubbing. No import may supply them."""
    telling: tuple[str, ...] = ()
    """A table that has foreign columns too is taken for this kind only with one of these."""
    outcomes: tuple[str, ...] = ()
    """For an added method: the columns that say what happened, which only the file can give."""
    compared: tuple[str, ...] = ()
    """For an added method: a result in free words, and the truth that it is held against."""

    @property
    def ids(self) -> tuple[str, ...]:
        """The parts of the key that only name a row, such as its case and run. Others place it."""
        return tuple(name for name in self.key if name.endswith("_id") or name == "run")


class StoredTable(Record):
    """One imported table, by column. A column that the file lacked is absent."""

    id: Generated = ""
    """T-0001 and onwards, given at import."""
    kind: Generated
    path: Observed
    sha256: Digest
    replaces: Generated = ""
    """The table of which this is a corrected version. Both stay on record."""
    columns: dict[Generated, list[Any]] = {}
    """Lists of `Value`, all of one length. The kind's fields say what each may hold.

    Empty for a table whose rows became steps, runs or checks.
    """
    steps: tuple[Step, ...] = ()
    sheet: Observed = ""
    encoding: Name = ""
    """The one that its mapping stated, with which the stored file can be read again."""
    format: Generated = ""
    """For a results file: the tool's format, such as junit."""
    digest: Digest = ""
    """Of the values as read, so it is equal for the same data in any saved form."""
    rows_sha256: Digest = ""
    """Where `columns` is empty: the stored rows, with which a later version is compared."""
    counted: int = 0
    """The rows that this table stands for."""
    left_out: int = 0
    """Rows that are no evidence, such as retries and skipped tests."""
    not_counted: dict[NotCounted, int] = {}
    """The executions among those rows, by reason. Retries that a run counts are not repeated."""
    series: Digest = ""
    """Equal for the pages of one export."""
    series_rows: int = 0
    """The rows that the whole export says it has."""
    has_next_page: bool = False
    changed: int = 0
    """Rows of the replaced table that this one changes. `removed` counts those that it lacks."""
    removed: int = 0
    supplied: tuple[Generated, ...] = ()
    """The columns in which a mapping filled blanks of the replaced table."""
    lookalikes: tuple[int, ...] = ()
    """The places of results that may be copies under new ids, or that repeat only some items."""
    notes: tuple[Observed, ...] = ()
    """What the import warned of."""

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def column(self, name: str) -> list[Any]:
        return self.columns.get(name) or [None] * self.size

    def rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        return zip(*map(self.column, names), strict=True)


class ReplacedRun(Record):
    """A trial as it stood before a corrected table changed or withdrew it."""

    table: Generated
    """The corrected table."""
    earlier: Run
    withdrawn: bool = False
    was_adverse: bool = False
    """It spoke against the workflow then, and the correction changes what it shows."""
