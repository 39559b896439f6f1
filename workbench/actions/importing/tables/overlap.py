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
from workbench.readers.tables.as_logged import MARKS, UNFINISHED
from workbench.readers.tables.runs.executions import EXECUTION_ID, executions_of
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import TRIALS
from workbench.rules.trials.same_execution import Log, Match, are_told_apart, find_copies

SOURCE_ROW = "source_row"
"""The column that is added to stored trials, with each row's number in its file."""

_RESULT = ["case_id", "outcome", *MARKS]
_FORM = ("trial", "started_at", "latency_s")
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


def _is_timed_alike(one: tuple[Any, ...], other: tuple[Any, ...]) -> bool:
    """Compare two rows' start and duration. A copy may have lost its starts."""
    (start, seconds), (other_start, other_seconds) = one, other
    if seconds is None or seconds != other_seconds:
        return False
    return start == other_start or None in (start, other_start)


class Overlap:
    def __init__(self, read: ReadTable, rows: Rows, earlier: Earlier) -> None:
        self.earlier = earlier
        self.has_same_name = _stem(read.path) == _stem(earlier.stored.path)
        self._rows, self._fields = rows, read.table.kind.fields
        every = [field.name for field in self._fields]
        key = (IDENTITY,) if read.format else read.table.kind.key or every
        self.has_same_format = read.format == earlier.stored.format
        self.is_same_file = (read.sha256, read.sheet) == (
            earlier.stored.sha256,
            earlier.stored.sheet,
        )
        self.pairs: dict[int, int] = {}
        """For a new row, the earlier one with its key, or that shows the same execution."""
        if self.has_same_format:
            old = {key: index for index, key in enumerate(_keys(earlier.rows, key))}
            self.pairs = {n: old[k] for n, k in enumerate(_keys(rows, key)) if k in old}
        self._match = Match()
        self._compared = [name for name in every if name not in key]
        if read.table.kind is TRIALS:
            self._compared += MARKS
            self._log = Log(executions_of(rows), is_exact=bool(read.format))
            self._old_log = Log(executions_of(earlier.rows), is_exact=bool(earlier.stored.format))
            self._match = self._find_executions(read)
            self._pair_by_execution()
        if read.format or earlier.stored.format:
            self._compared = _RESULT  # Two forms of one log differ in how much else they keep.
        self.changed: set[int] = set()
        """New rows that differ from their earlier ones."""
        self.contradicting: set[int] = set()
        """Those of them that do more than fill blanks."""
        self.differing: set[int] = set()
        """Those of them that differ in more than how the same execution was written down."""
        for name in self._compared:
            if name in rows.columns or name in earlier.rows.columns:
                self._compare(name)
        if not self.has_same_format and rows.has("record_correct"):
            self._compare("record_correct")

    def _find_executions(self, read: ReadTable) -> Match:
        rows, old = self._rows, self.earlier.rows
        if read.format and self.pairs:
            return Match(self.pairs)  # A results file's key names the execution.
        if self.is_same_file and self.has_same_format and not read.format and old.has(SOURCE_ROW):
            places = {number: row for row, number in enumerate(old[SOURCE_ROW])}
            return Match({n: places[k] for n, k in enumerate(rows[SOURCE_ROW]) if k in places})
        match = find_copies(self._log, self._old_log)
        have_starts = rows.has("started_at") and old.has("started_at")
        # Durations alone are weaker evidence than the rows' keys.
        return Match() if self.pairs and not (match.is_certain or have_starts) else match

    def _pair_by_execution(self) -> None:
        """Pair by execution first. Keys pair the other rows, unless the rows were renumbered."""
        found, by_key = self._match.pairs, self.pairs
        if found is by_key:
            return
        ids, old_ids = self._rows[EXECUTION_ID], self.earlier.rows[EXECUTION_ID]
        self.pairs = by_key = {n: o for n, o in by_key.items() if not (ids[n] and old_ids[o])}
        if not found:
            return
        is_renumbered = any(by_key.get(new) != old for new, old in found.items())
        starts, old_starts = self._rows["started_at"], self.earlier.rows["started_at"]
        taken = set(found.values())
        self.pairs = found | {
            new: old
            for new, old in by_key.items()
            if new not in found
            and old not in taken
            and not (is_renumbered and starts[new] and old_starts[old])
        }
        self._compared += ["trial"]
        cases, old_cases = self._rows["case_id"], self.earlier.rows["case_id"]
        if any(
            (cases[n] or "").casefold() != (old_cases[o] or "").casefold() for n, o in found.items()
        ):
            self._compared += ["case_id"]

    def _compare(self, name: str) -> None:
        new, old = self._rows[name], self.earlier.rows[name]
        is_form = name in _FORM and self._match.is_certain
        for row, earlier_row in self.pairs.items():
            if new[row] != old[earlier_row]:
                self.changed.add(row)
                if old[earlier_row] is not None:
                    self.contradicting.add(row)
                if not (is_form and row in self._match.pairs):
                    self.differing.add(row)

    @property
    def is_doubtful(self) -> bool:
        """Whether its rows may as well be copies as repeats."""
        return bool(self._match.pairs) and not self._match.is_certain

    @cached_property
    def copies(self) -> dict[int, int]:
        """The pairs that are one execution, whatever the user says."""
        if self._match.pairs:
            return self._match.pairs if self._match.is_certain else {}
        if not self.same_executions:
            return {}
        new, old = (
            list(r.each("started_at", "latency_s")) for r in (self._rows, self.earlier.rows)
        )
        return {n: o for n, o in self.pairs.items() if _is_timed_alike(new[n], old[o])}

    def respelled(self, key: Sequence[str]) -> list[int]:
        """The new rows that differ from their earlier ones only in the letter case of the key."""
        new, old = (list(rows.each(*key)) for rows in (self._rows, self.earlier.rows))
        return [n for n, o in self.pairs.items() if n not in self.changed and new[n] != old[o]]

    @property
    def lookalikes(self) -> list[int]:
        """The paired trials that ended as an earlier one did, with nothing to tell them apart."""
        new, old = self._log.records, self._old_log.records
        bundles, old_bundles = self._rows["bundle_digest"], self.earlier.rows["bundle_digest"]
        held = set(zip(old, old_bundles, strict=True))

        def is_alike(n: int, o: int) -> bool:
            if new[n].outcome != old[o].outcome or are_told_apart(new[n], old[o]):
                return False
            return len({bundles[n], old_bundles[o]} - {None}) < 2

        return [n for n, o in self.pairs.items() if is_alike(n, o) or (new[n], bundles[n]) in held]

    @property
    def finishes_runs(self) -> bool:
        """Whether all that it changes are runs that had not finished, known by their starts."""
        unfinished = self.earlier.rows[UNFINISHED]
        return bool(self.differing) and all(
            row in self.copies and unfinished[self.pairs[row]] for row in self.differing
        )

    @cached_property
    def removed(self) -> list[int]:
        paired = set(self.pairs.values())
        return [row for row in range(len(self.earlier.rows)) if row not in paired]

    @property
    def holds_it_all(self) -> bool:
        is_version = self.is_same_file or self.has_same_name
        news = self.changed if is_version else self.differing
        return len(self.pairs) == len(self._rows) and not news and not self.is_doubtful

    @property
    def covers_most(self) -> bool:
        return 2 * len(self.pairs) >= len(self.earlier.rows)

    @property
    def mostly_agrees(self) -> bool:
        return 2 * len(self.contradicting) <= len(self.pairs)

    @property
    def drops_a_column(self) -> bool:
        absent = (name for name in self._compared if name not in (*self._rows.columns, *MARKS))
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
        if self._match.pairs and self._match.is_certain:
            return True
        columns = self._measured(FieldType.TIME, FieldType.NUMBER)
        telling = [pairs for pairs in columns if 2 * len({old for _, old in pairs}) > len(pairs)]
        if not telling:
            return None
        return any(2 * sum(new == old for new, old in pairs) >= len(pairs) for pairs in telling)

    @property
    def ran_at_other_times(self) -> bool:
        times = self._measured(FieldType.TIME)
        differ = bool(times) and all(new != old for pairs in times for new, old in pairs)
        return differ and not self.same_executions and not self.is_doubtful
