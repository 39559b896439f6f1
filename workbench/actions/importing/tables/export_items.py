"""Finding the items of a tool's export among the project's trials, in whichever attempt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, auto
from itertools import islice

from workbench.actions.importing.tables.overlap import SOURCE_ROW
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.tables.as_logged import UNFINISHED
from workbench.readers.tables.exports.export_rows import ATTEMPTS, CASE_IS_DEFAULT, PROCESS, TOOL
from workbench.readers.tables.runs.executions import EXECUTION_ID, executions_of
from workbench.rules.rows import Rows
from workbench.rules.trials.same_execution import Execution, Log, find_copies

_MINUTE, _QUARTER_HOUR = 60, 900
_ITEMS_TRIED = 50


class Shows(Enum):
    """Which attempt at an item a new row shows, compared with the earlier row."""

    SAME = auto()
    LATER = auto()
    EARLIER = auto()


@dataclass
class ItemMatch:
    pairs: dict[int, tuple[int, Shows]] = field(default_factory=dict)
    """For a new row, the earlier row of the same item."""
    doubtful: dict[int, tuple[int, Shows]] = field(default_factory=dict)
    """Likewise, for rows with no id that may as well be copies as repeats."""


class _Items:
    """Rows of trials, and those of them that are not paired yet."""

    def __init__(self, rows: Rows, free: Iterable[int]) -> None:
        self.rows, self.free = rows, dict.fromkeys(free)
        self.ids, self.retries, self.starts = (
            rows[EXECUTION_ID],
            rows["retries"],
            rows["started_at"],
        )
        self.tools, self.processes, self.unfinished = rows[TOOL], rows[PROCESS], rows[UNFINISHED]
        self.inputs, self._attempts = rows["input_id"], rows[ATTEMPTS]
        self._outcomes, self._checks = rows["outcome"], rows["record_correct"]
        named = rows.each("case_id", CASE_IS_DEFAULT)
        self.own_cases = [case if mark is None else None for case, mark in named]
        """The cases that a column of the file gave."""

    def attempts(self, row: int) -> list[str]:
        joined = self._attempts[row] or self.ids[row]
        return joined.split("|") if joined else []

    def may_be_retried(self, row: int) -> bool:
        return self._outcomes[row] not in CLAIMS_SUCCESS and self._checks[row] is not False

    def unseen(self, row: int) -> int:
        """Count the first attempts that its number tells of, and no id."""
        return (self.retries[row] or 0) + 1 - max(1, len(self.attempts(row)))


def match_items(
    rows: Rows, free: Iterable[int], earlier: Rows, old_free: Iterable[int], *, is_same_file: bool
) -> ItemMatch:
    """Pair the `free` rows with the `old_free` rows of one earlier table, each at most once."""
    new, old, match = _Items(rows, free), _Items(earlier, old_free), ItemMatch()

    def pair(found: Iterable[tuple[int, int, Shows]]) -> None:
        for row, old_row, shows in found:
            if row in new.free and old_row in old.free:
                match.pairs[row] = old_row, shows
                del new.free[row], old.free[old_row]

    if is_same_file:
        pair(_by_row_number(new, old))
    pair(_by_id(new, old))
    pair(_by_attempts(new, old))
    pair(_by_start(new, old, match))
    if match.doubtful:
        return match
    pair((n, o, Shows.LATER) for n, o in _by_number(new, old))
    pair((n, o, Shows.EARLIER) for o, n in _by_number(old, new))
    return match


def _by_row_number(new: _Items, old: _Items) -> list[tuple[int, int, Shows]]:
    numbers, old_numbers = new.rows[SOURCE_ROW], old.rows[SOURCE_ROW]
    # A row that an earlier attempt added to keeps the id of the later one.
    places = {(old_numbers[row], old.ids[row]): row for row in old.free}
    keys = ((row, (numbers[row], new.ids[row])) for row in new.free)
    return [(row, places[key], Shows.SAME) for row, key in keys if key in places]


def _by_id(new: _Items, old: _Items) -> list[tuple[int, int, Shows]]:
    places = {old.ids[row]: row for row in old.free if old.ids[row]}
    found = ((row, places[new.ids[row]]) for row in new.free if new.ids[row] in places)
    return [(n, o, Shows.SAME) for n, o in found if not _share_only_an_id(new, n, old, o)]


def _share_only_an_id(new: _Items, row: int, old: _Items, old_row: int) -> bool:
    """Whether two executions have one id by chance: each tool and installation counts from 1."""
    start, old_start = new.starts[row], old.starts[old_row]
    if start and start == old_start:
        return False
    if not _is_of_one_source(new, row, old, old_row):
        return True
    if not (start and old_start) or new.unfinished[row] or old.unfinished[old_row]:
        return False  # An item that is postponed starts again.
    # Another time zone, or a spreadsheet's rounding, leaves the minute within its quarter-hour.
    apart = (datetime.fromisoformat(start) - datetime.fromisoformat(old_start)).total_seconds()
    return new.ids[row].isdecimal() and _MINUTE <= apart % _QUARTER_HOUR <= _QUARTER_HOUR - _MINUTE


def _is_of_one_source(new: _Items, row: int, old: _Items, old_row: int) -> bool:
    is_one_tool: bool = new.tools[row] == old.tools[old_row]
    if not (new.ids[row] or "0").isdecimal():
        return is_one_tool  # The id is unique, and its process may be named in another way.
    return is_one_tool and len({new.processes[row], old.processes[old_row]} - {None}) < 2


def _may_be_one_chain(one: _Items, row: int, other: _Items, other_row: int) -> bool:
    cases = {one.own_cases[row], other.own_cases[other_row]} - {None}
    return len(cases) < 2 and _is_of_one_source(one, row, other, other_row)


def _by_attempts(new: _Items, old: _Items) -> Iterator[tuple[int, int, Shows]]:
    """Pair the rows whose chains of retries have an attempt in common."""
    places = {each: row for row in old.free for each in old.attempts(row)}
    for row in list(new.free):
        shared = (places[each] for each in reversed(new.attempts(row)) if each in places)
        old_row = next(shared, None)
        if old_row is None or new.ids[row] == old.ids[old_row]:
            continue
        is_earlier = new.ids[row] in old.attempts(old_row) or (
            old.ids[old_row] not in new.attempts(row) and _starts_before(new, row, old, old_row)
        )
        may_be_retried = new.may_be_retried(row) if is_earlier else old.may_be_retried(old_row)
        if may_be_retried and _may_be_one_chain(new, row, old, old_row):
            yield row, old_row, Shows.EARLIER if is_earlier else Shows.LATER


def _starts_before(one: _Items, row: int, other: _Items, other_row: int) -> bool:
    start, other_start = one.starts[row], other.starts[other_row]
    return bool(start and other_start and start < other_start)


def _by_start(new: _Items, old: _Items, items: ItemMatch) -> list[tuple[int, int, Shows]]:
    """Pair by time where a side has no id. A reference, if there is one, stands for the case."""
    rows, old_rows = list(new.free), list(old.free)
    if all(new.ids[row] for row in rows):
        old_rows = [row for row in old_rows if not old.ids[row]]
    if not (rows and old_rows):
        return []
    records, old_records = _records(new.rows, rows), _records(old.rows, old_rows)
    # One table may give the tool's own duration, and the other the time from start to end.
    known = {record.case for record in old_records}
    records = [r._replace(seconds=None) if r.reference and r.case in known else r for r in records]
    match = find_copies(Log(records), Log(old_records))
    found = ((rows[n], old_rows[o]) for n, o in match.pairs.items())
    pairs = [(n, o, Shows.SAME) for n, o in found if not (new.ids[n] and old.ids[o])]
    if match.is_certain:
        return pairs
    items.doubtful = {row: (old_row, shows) for row, old_row, shows in pairs}
    return []


def _records(rows: Rows, wanted: list[int]) -> list[Execution]:
    records = executions_of(rows)
    return [
        record._replace(id=None, input=None, case=(record.reference or record.case).casefold())
        for record in map(records.__getitem__, wanted)
    ]


def _by_number(later: _Items, earlier: _Items) -> Iterator[tuple[int, int]]:
    """Pair each retry whose first attempts no id names with a failed attempt at the same input."""
    retries = [row for row in later.free if later.inputs[row] and later.unseen(row) > 0]
    failed = defaultdict(list)
    for row in earlier.free if retries else ():
        if earlier.may_be_retried(row):
            failed[earlier.inputs[row]].append(row)
    for row in retries:
        candidates = failed[later.inputs[row]]
        for other in islice(reversed(candidates), _ITEMS_TRIED):
            if (
                (later.ids[row] or earlier.unfinished[other])
                and (earlier.retries[other] or 0) < later.unseen(row)
                and not _starts_before(later, row, earlier, other)
                and _may_be_one_chain(later, row, earlier, other)
            ):
                candidates.remove(other)
                yield row, other
                break
