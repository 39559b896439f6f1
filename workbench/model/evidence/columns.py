"""Writing many like records by column, with each distinct value once, and reading them back.

In a stored list, a block of columns stands for its rows, in their place:

    {"values": {"id": ["R-0001", "R-0002"], "reported": ["halt"]}, "index": {"reported": [0, 0]}}

A field with an `index` gives each row the value at that position. One with none has a value for
each row. A field that is left out has its default in every row.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, islice, repeat
from operator import attrgetter
from types import GenericAlias
from typing import Any, Generic, TypeVar, cast, get_type_hints

from pydantic import (
    BeforeValidator,
    GetCoreSchemaHandler,
    NonNegativeInt,
    TypeAdapter,
    create_model,
)
from pydantic_core import CoreSchema

from workbench.base.records import Record

R = TypeVar("R")
_ROWS_IN_A_BLOCK = 5_000


class ByColumn(Generic[R]):
    """The block form of one type of light record. As an annotation, it lets a tuple read blocks."""

    def __init__(self, record: type[R], is_row: Callable[[R], bool]) -> None:
        """`is_row` picks the records that are written in blocks."""
        self._record: Any = record
        self._is_row = is_row
        self._defaults = {
            field.name: field.default for field in dataclasses.fields(cast(Any, record))
        }
        self._draft = dataclasses.make_dataclass("Draft", self._defaults, slots=True, eq=False)
        self._records = TypeAdapter(record)
        types = get_type_hints(record, include_extras=True)
        columns: dict[str, Any] = {name: (GenericAlias(list, types[name]), []) for name in types}
        values = create_model(f"{record.__name__}Values", __base__=Record, **columns)
        self._values: Any = values
        self._block: Any = create_model(
            f"{record.__name__}Block",
            __base__=Record,
            __doc__="Many records by column. An index gives each row's position among the values.",
            values=(values, values.model_construct()),
            index=(dict[str, list[NonNegativeInt]], {}),
        )

    def to_json(self, records: Sequence[R]) -> Iterator[bytes]:
        """Give the entries of the stored list: blocks of rows, and the other records one by one."""
        for are_rows, group in groupby(records, self._is_row):
            if are_rows:
                while rows := list(islice(group, _ROWS_IN_A_BLOCK)):
                    yield self._to_block(rows).model_dump_json(exclude_defaults=True).encode()
            else:
                yield from (self._records.dump_json(one, exclude_defaults=True) for one in group)

    def _to_block(self, rows: list[R]) -> Any:
        values: dict[str, Any] = {}
        index = {}
        columns = zip(*map(attrgetter(*self._defaults), rows), strict=True)
        for (name, default), column in zip(self._defaults.items(), columns, strict=True):
            if column[0] == default and column.count(default) == len(column):
                continue
            distinct = list(dict.fromkeys(column))
            values[name] = distinct
            if len(distinct) < len(column):
                position = {value: number for number, value in enumerate(distinct)}
                index[name] = [position[value] for value in column]
        return self._block.model_construct(
            values=self._values.model_construct(**values), index=index
        )

    def from_columns(self, columns: Mapping[str, Sequence[Any]]) -> list[R]:
        """Make a record of each row. A blank (None) takes its field's default."""
        values = {
            name: [self._defaults[name] if value is None else value for value in column]
            for name, column in columns.items()
        }
        return self._from_block({"values": values})

    def _from_block(self, stored: Any) -> list[R]:
        block = self._block.model_validate(stored)
        columns = {name: getattr(block.values, name) for name in block.values.model_fields_set}
        for name, index in block.index.items():
            distinct = columns.get(name, ())
            if max(index, default=0) >= len(distinct):
                raise ValueError(f"The index of {name} points past its values")
            columns[name] = [distinct[position] for position in index]
        lengths = {len(column) for column in columns.values()}
        if len(lengths) != 1:
            raise ValueError("A block needs columns of one length")
        for name, default in self._defaults.items():
            if name not in columns and default is dataclasses.MISSING:
                raise ValueError(f"A block needs the column {name}")

        # The values are validated. A draft has the record's slots, and is quick to fill as it is
        # neither validated again nor frozen. It then becomes the record.
        filled = (columns.get(name, repeat(default)) for name, default in self._defaults.items())
        records = list(map(self._draft, *filled))
        for record in records:
            record.__class__ = self._record
        return records

    def _expand_blocks(self, stored: Any) -> Any:
        if not isinstance(stored, list):
            return stored
        records: list[Any] = []
        for entry in stored:
            is_block = isinstance(entry, dict) and "values" in entry
            records += self._from_block(entry) if is_block else [entry]
        return records

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        stored = GenericAlias(list, self._record | self._block)
        expanding = BeforeValidator(self._expand_blocks, json_schema_input_type=stored)
        return expanding.__get_pydantic_core_schema__(source, handler)
