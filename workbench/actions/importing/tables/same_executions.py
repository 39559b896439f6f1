"""Finding the executions that two tables share, however each was saved, numbered or timed."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from workbench.readers.results.selection import BATCH_STARTED
from workbench.readers.tables.times import Precision, precision_of
from workbench.rules.rows import Rows

_SECONDS = {Precision.DAY: 86_400.0, Precision.MINUTE: 60.0, Precision.SECOND: 1.0}
_MILLISECOND = 0.001
_QUARTER_HOUR = 900
_ZONE_SHIFTS = sorted((n * _QUARTER_HOUR for n in range(-56, 57) if n), key=abs)
_ROWS_TRIED = 200
_LEAST_TELLING = 3


@dataclass
class Match:
    pairs: dict[int, int] = field(default_factory=dict)
    """For a new row, the earlier one that shows the same execution."""
    is_certain: bool = True


class _Starts:
    """The rows of a table that say when they started."""

    def __init__(self, rows: Rows) -> None:
        texts = {row: text for row, text in enumerate(rows["started_at"]) if text}
        self.at = {row: datetime.fromisoformat(text).timestamp() for row, text in texts.items()}
        self.precision = max(map(precision_of, set(texts.values())), default=Precision.DAY)
        self.cases = [(case or "").casefold() for case in rows["case_id"]]
        self.latencies, self.inputs = rows["latency_s"], rows["input_id"]


class _Comparison:
    """Compares start times at the precision of the coarser table, cut off or rounded."""

    def __init__(self, new: _Starts, old: _Starts, *, by_case: bool) -> None:
        self.is_swapped = len(new.at) > len(old.at)
        self._few, self._many = (old, new) if self.is_swapped else (new, old)
        self._by_case = by_case
        self._unit = _SECONDS.get(min(new.precision, old.precision), _MILLISECOND)
        self._may_be_rounded = new.precision != old.precision
        self._index: dict[Any, list[int]] = defaultdict(list)
        for row, at in self._many.at.items():
            self._index[self._case(self._many, row), self._slot(at)].append(row)

    def _case(self, starts: _Starts, row: int) -> str:
        return starts.cases[row] if self._by_case else ""

    def _slot(self, at: float) -> int:
        return round(at * 1000) // round(self._unit * 1000)

    def pairs(self, shift: int, rows: Iterable[int] | None = None) -> dict[int, int]:
        """Pair the rows of the shorter table, or these of them, with those of the longer."""
        few, many, found = self._few, self._many, {}
        unpaired: dict[Any, deque[int]] = {}
        for step in (0, 1, -1) if self._may_be_rounded else (0,):
            for row in few.at if rows is None else rows:
                at = few.at[row] + shift
                key = (self._case(few, row), self._slot(at) + step)
                if row in found or key not in self._index:
                    continue
                if key not in unpaired:
                    unpaired[key] = deque(self._index[key])
                # Where very many rows start together, only the next ones in order are tried.
                for other in islice(unpaired[key], _ROWS_TRIED):
                    is_near = not step or abs(many.at[other] - at) <= self._unit / 2
                    if is_near and _may_be_one(few, row, many, other):
                        found[row] = other
                        unpaired[key].remove(other)
                        break
        return {o: r for r, o in found.items()} if self.is_swapped else found

    def zone_shift(self) -> int:
        """Find the difference of time zones under which most rows pair, or give 0."""
        rows = list(self._few.at)
        tried = rows[:: 1 + len(rows) // _ROWS_TRIED]
        found = {shift: len(self.pairs(shift, tried)) for shift in (0, *_ZONE_SHIFTS)}
        best = max(found, key=found.__getitem__)
        return best if 2 * found[best] > len(tried) else 0


def _may_be_one(one: _Starts, row: int, other: _Starts, other_row: int) -> bool:
    inputs = {one.inputs[row], other.inputs[other_row]} - {None}
    first, second = one.latencies[row], other.latencies[other_row]
    return len(inputs) < 2 and (None in (first, second) or _is_rounded(first, second))


def _is_rounded(first: float, second: float) -> bool:
    """Whether two durations are one, perhaps with fewer decimals."""
    short, long = sorted((first, second), key=lambda number: len(f"{number:g}"))
    decimals = len(f"{short:g}".partition(".")[2])
    return abs(long - short) <= 0.5000001 * 10.0**-decimals


def match_by_start(rows: Rows, earlier: Rows, *, any_zone: bool) -> Match:
    """Pair the rows that started at the same time, with nothing to show that they differ."""
    if not (rows.has("started_at") and earlier.has("started_at")):
        return Match()
    new, old = _Starts(rows), _Starts(earlier)
    precision = min(new.precision, old.precision)
    if max(new.precision, old.precision) is Precision.DAY:
        return Match()
    comparison = _Comparison(new, old, by_case=True)
    shift = comparison.zone_shift() if any_zone and precision > Precision.DAY else 0
    pairs = comparison.pairs(shift)
    if not pairs and precision >= Precision.SECOND:  # The cases may have been renamed.
        pairs = _Comparison(new, old, by_case=False).pairs(0)
        timed = {n: o for n, o in pairs.items() if new.latencies[n] and old.latencies[o]}
        is_most = 2 * len(timed) > min(len(new.at), len(old.at))
        return Match(timed, _is_varied(new.latencies[n] for n in timed)) if is_most else Match()
    durations = [new.latencies[n] for n, o in pairs.items() if old.latencies[o] is not None]
    is_most = 2 * len(pairs) > min(len(new.at), len(old.at))
    if precision is Precision.DAY:
        return Match(pairs, _is_varied(durations)) if is_most else Match()
    if shift:
        # A robot on a schedule starts at the same minute of each hour.
        # Its next export would not also have lost or gained the seconds.
        is_resaved = new.precision != old.precision
        marks = (new.at[n] % (3600 if is_resaved else 60) for n in pairs)
        return Match(pairs, _is_varied(durations) or _is_varied(marks))
    has_durations = all(durations) and len(durations) == len(pairs)
    return Match(pairs, precision >= Precision.SECOND or is_most or has_durations)


def _is_varied(values: Iterable[Any]) -> bool:
    """Whether there are too many different values to agree by chance."""
    return len(set(values) - {None}) >= _LEAST_TELLING


def match_by_suite(rows: Rows, earlier: Rows) -> Match:
    """Pair the tests with one suite start and one duration, as in a merged report and its part."""
    old: dict[Any, deque[int]] = defaultdict(deque)
    for row, key in _in_suites(earlier).items():
        old[key].append(row)
    return Match({row: old[key].popleft() for row, key in _in_suites(rows).items() if old[key]})


def _in_suites(rows: Rows) -> dict[int, tuple[datetime, Any, float]]:
    found = {}
    for row, (began, test) in enumerate(zip(rows[BATCH_STARTED], _durations(rows), strict=True)):
        with suppress(ValueError):
            at = datetime.fromisoformat(began or "")
            if test[0]:
                found[row] = (at.replace(tzinfo=at.tzinfo or UTC), *test)
    return found


def match_by_duration(rows: Rows, earlier: Rows) -> Match:
    """Pair two files of one execution, where one of them gives no test's start."""
    began = [set(each[BATCH_STARTED]) - {None} for each in (rows, earlier)]
    if (rows.has("started_at") and earlier.has("started_at")) or (
        all(began) and not began[0] & began[1]
    ):
        return Match()
    old = {key: row for row, key in enumerate(_durations(earlier))}
    keys = _durations(rows)
    pairs = {row: old.pop(key) for row, key in enumerate(keys) if key in old}
    # Quick tests take the same thousandths of a second each time.
    is_telling = _is_varied(keys[row][1] for row in pairs if keys[row][1] > 0.1)
    if not is_telling and pairs and len(rows) != len(earlier):
        # One part of a merged report may hold a single test.
        outcomes, old_outcomes = rows["outcome"], earlier["outcome"]
        is_telling = all(
            _is_finely_timed(keys[n][1]) and outcomes[n] == old_outcomes[o]
            for n, o in pairs.items()
        )
    return Match(pairs) if is_telling and len(pairs) == min(len(rows), len(earlier)) else Match()


def _is_finely_timed(seconds: float) -> bool:
    """Whether a duration is too long and too exact for another run to be likely to match it."""
    return seconds > 1 and seconds != round(seconds, 1)


def _durations(rows: Rows) -> Sequence[tuple[Any, float]]:
    return [(case, round(seconds or 0, 3)) for case, seconds in rows.each("case_id", "latency_s")]
