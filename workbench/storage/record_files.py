"""An import's records and its list of files as they lie in the store: JSON Lines.

A line is short enough to parse in little memory, and the whole is the sum of them.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from workbench.model.evidence.batch import Batch, StoredFile
from workbench.model.evidence.run import CHECK_COLUMNS, RUN_COLUMNS

T = TypeVar("T")
_RECORDS_IN_A_LINE = 100
_FILES_IN_A_LINE = 1_000


def _pieces(items: Sequence[T], length: int) -> Iterator[Sequence[T]]:
    return (items[start : start + length] for start in range(0, len(items), length))


def batch_to_lines(batch: Batch) -> bytes:
    """Serialise a batch, a smaller batch a line. What came from tables is written by column."""
    lines = [b'{"runs":[%b]}' % entry for entry in RUN_COLUMNS.to_json(batch.runs)]
    lines += [b'{"checks":[%b]}' % entry for entry in CHECK_COLUMNS.to_json(batch.checks)]
    for name, records in batch:
        if name not in ("runs", "checks"):
            for piece in _pieces(records, _RECORDS_IN_A_LINE):
                part = Batch().model_copy(update={name: piece})
                lines.append(part.model_dump_json(exclude_defaults=True).encode())
    return b"\n".join([*lines, b""])


def batch_from_lines(content: bytes) -> Batch:
    fields: dict[str, list[Any]] = {name: [] for name in Batch.model_fields}
    for line in content.splitlines():
        for name, records in Batch.model_validate_json(line):
            fields[name] += records
    return Batch().model_copy(update={name: tuple(records) for name, records in fields.items()})


@cache
def _file_list() -> TypeAdapter[list[StoredFile]]:
    return TypeAdapter(list[StoredFile])


def files_to_lines(files: Sequence[StoredFile]) -> bytes:
    """Serialise a list of files as JSON Lines, each line an array of files."""
    pieces = _pieces(files, _FILES_IN_A_LINE)
    return b"".join(_file_list().dump_json(list(p), exclude_defaults=True) + b"\n" for p in pieces)


def files_from_lines(content: bytes) -> list[StoredFile]:
    return [file for line in content.splitlines() for file in _file_list().validate_json(line)]
