"""Comparing a table with an earlier one of its kind, row by row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from workbench.model.evidence.table import FieldType, StoredTable
from workbench.readers.reading import ReadTable
from workbench.readers.results.selection import IDENTITY
from workbench.rules.rows import Rows

_RESULT = ["case_id", "outcome"]
_COPY_MARK = re.compile(r"\s*\(\d+\)$")


@dataclass(frozen=True)
class Earlier:
    stored: StoredTable
    rows: Rows
    is_in_this_import: bool = False

    @property
    def label(self) -> str:
        return f"{self.stored.id} ({self.stored.path})"


def _stem(path: str) -> str:
    """The file's name without the mark that a browser gives a copy, as in trials (1).csv."""
    return _COPY_MARK.sub("", PurePosixPath(path).stem).casefold()


def _keys(rows: Rows, names: Sequence[str]) -> list[tuple[Any, ...]]:
    """Each row's key, ignoring letter case. Rows with one key are told apart by their order."""
    folded = []
    for name in names:
        spelling = {v: v.casefold() if isinstance(v, str) else v for v in set(rows[name])}
        folded.append(map(spelling.__getitem__, rows[name]))
    seen, keys = Counter[Any](), []
    for key in zip(*folded, strict=True):
        keys.append((key, seen[key]))
        seen[key] += 1
    return keys


class Overlap:
    def __init__(self, read: ReadTable, rows: Rows, earlier: Earlier) -> None:
        self.earlier = earlier
        self.has_same_name = _stem(read.path) == _stem(earlier.stored.path)
        self._rows, self._fields = rows, read.table.kind.fields
        every = [field.name for field in self._fields]
        key = (IDENTITY,) if read.format else read.table.kind.key or every
        # A tool's two forms of one log differ in how much else they keep.
        self._compared = _RESULT if read.format else [name for name in every if name not in key]
        self.pairs: dict[int, int] = {}
        """For a new row, the earlier one with its key."""
        if read.format == earlier.stored.format:
            old = {key: index for index, key in enumerate(_keys(earlier.rows, key))}
            self.pairs = {n: old[k] for n, k in enumerate(_keys(rows, key)) if k in old}
        self.changed: set[int] = set()
        """New rows that differ from their earlier ones."""
        self.contradicting: set[int] = set()
        """Those of them that do more than fill blanks."""
        for name in self._compared:
            if name in rows.columns or name in earlier.rows.columns:
                self._compare(rows[name], earlier.rows[name])

    def _compare(self, new: Sequence[Any], old: Sequence[Any]) -> None:
        for row, earlier_row in self.pairs.items():
            if new[row] != old[earlier_row]:
                self.changed.add(row)
                if old[earlier_row] is not None:
                    self.contradicting.add(row)

    @cached_property
    def removed(self) -> list[int]:
        paired = set(self.pairs.values())
        return [row for row in range(len(self.earlier.rows)) if row not in paired]

    @property
    def holds_it_all(self) -> bool:
        return len(self.pairs) == len(self._rows) and not self.changed

    @property
    def covers_most(self) -> bool:
        return 2 * len(self.pairs) >= len(self.earlier.rows)

    @property
    def mostly_agrees(self) -> bool:
        return 2 * len(self.contradicting) <= len(self.pairs)

    @property
    def drops_a_column(self) -> bool:
        absent = (name for name in self._compared if name not in self._rows.columns)
        return any(map(self.earlier.rows.has, absent))

    def _measured(self, *types: FieldType) -> list[list[tuple[Any, Any]]]:
        """For each such column, the values that both tables give for the same rows."""
        found = []
        for field in self._fields:
            if field.type in types and field.name in self._compared:
                new, old = self._rows[field.name], self.earlier.rows[field.name]
                both = ((new[n], old[o]) for n, o in self.pairs.items())
                found.append([pair for pair in both if None not in pair])
        return [pairs for pairs in found if 2 * len(pairs) >= len(self.pairs) > 0]

    @cached_property
    def same_executions(self) -> bool | None:
        """Whether the rows share times or durations, as two executions hardly do. None if blank."""
        columns = self._measured(FieldType.TIME, FieldType.NUMBER)
        telling = [pairs for pairs in columns if 2 * len({old for _, old in pairs}) > len(pairs)]
        if not telling:
            return None
        return any(2 * sum(new == old for new, old in pairs) >= len(pairs) for pairs in telling)

    @property
    def ran_at_other_times(self) -> bool:
        times = self._measured(FieldType.TIME)
        differ = bool(times) and all(new != old for pairs in times for new, old in pairs)
        return differ and not self.same_executions
