"""Tables as evidence. A method declares the kinds that it reads; this layer only stores them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from workbench.base.records import Digest, Generated, Observed, Origin, Record

Value = str | bool | int | float | None
"""A blank is None, which is unknown. A time is ISO 8601 text, and a list is text joined by |."""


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


@dataclass(frozen=True)
class TableKind:
    name: str
    row_is: str
    """What one row stands for, such as "a run of a case"."""
    fields: tuple[TableField, ...]
    key: tuple[str, ...] = ()
    """The columns that tell one row from another."""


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
    """Lists of `Value`, all of one length. The kind's fields say what each may hold."""

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def column(self, name: str) -> list[Any]:
        return self.columns.get(name) or [None] * self.size

    def rows(self, *names: str) -> Iterator[tuple[Any, ...]]:
        return zip(*map(self.column, names), strict=True)
