"""What identifies an execution, and so which records of two logs show the same one.

An execution is known by its tool's own id. Without one it is known by its start, where its
duration, input and reference do not differ. Without starts, only the durations of a whole log
can show that it is a copy. Importing and judging both go by this module.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from typing import Any, NamedTuple

from workbench.rules.trials.reread_times import EarlierTimes

_DAY, _HOUR, _MINUTE, _SECOND, _MILLISECOND = 86_400_000, 3_600_000, 60_000, 1000, 1
_ZONE_SHIFTS = sorted((quarters * _HOUR // 4 for quarters in range(-56, 57)), key=abs)
_RECORDS_TRIED = 200
_LEAST_TELLING = 3
_QUICK_S = 0.1


class Execution(NamedTuple):
    """What one record says of the execution that it shows. None is not known."""

    case: str
    outcome: str
    id: str | None = None
    """The tool's own."""
    start: int | None = None
    """In milliseconds, as is `suite_start`."""
    suite_start: int | None = None
    seconds: float | None = None
    input: str | None = None
    reference: str | None = None


@dataclass(frozen=True)
class Log:
    records: Sequence[Execution]
    is_exact: bool = False
    """It is a tool's own file, so nobody has rounded its times or moved their zone."""

    def given(self, name: str) -> dict[int, Any]:
        """One field's values by their places, for the records that have it."""
        column = Execution._fields.index(name)
        return {n: r[column] for n, r in enumerate(self.records) if r[column] is not None}


@dataclass
class Match:
    pairs: dict[int, int] = field(default_factory=dict)
    """For a record of the new log, the one of the old that shows the same execution."""
    is_certain: bool = True


def milliseconds(moment: datetime) -> int:
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def may_be_one(one: Execution, other: Execution, *, exact: bool = False) -> bool:
    """Whether nothing but their ids and starts tells two records apart."""
    if _differ(one.input, other.input) or _differ(one.reference, other.reference):
        return False
    if one.seconds is None or other.seconds is None or one.seconds == other.seconds:
        return True
    if exact:
        return round(one.seconds, 3) == round(other.seconds, 3)
    short, long = sorted((one.seconds, other.seconds), key=lambda number: len(f"{number:g}"))
    decimals = len(f"{short:g}".partition(".")[2])
    return abs(long - short) <= 0.5000001 * 10.0**-decimals


def are_told_apart(one: Execution, other: Execution) -> bool:
    """Whether the records themselves show two executions, so that nobody's word is needed."""
    if one.id and other.id:
        return one.id != other.id
    starts_differ = _differ(one.start, other.start) or _differ(one.suite_start, other.suite_start)
    return starts_differ or not may_be_one(one, other)


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other


def find_copies(new: Log, old: Log) -> Match:
    """Pair the records that show one execution, by the best evidence that both logs have."""
    ids, old_ids = new.given("id"), old.given("id")
    if by_id := _pair_equal(ids, old_ids):
        if len(ids) < len(new.records) or len(old_ids) < len(old.records):
            by_id |= _others_without_ids(new, old, by_id)
        return Match(by_id)
    match = _find_by_time(new, old)
    if ids and old_ids:
        # The ids differ. Two exports may name an execution differently, but cannot time it so.
        is_most = 2 * len(match.pairs) > min(len(new.records), len(old.records))
        timed = (n for n, o in match.pairs.items() if old.records[o].seconds is not None)
        return match if is_most and _are_telling(new, list(timed)) else Match()
    return match


def pair_with_reports(rows: Log, reports: Log) -> dict[int, int]:
    """Pair rows with an engine's reports, where nobody can be asked.

    One start is enough, so that no doubt adds a trial: under one case, or with both durations.
    """
    if unit_of(rows.given("start").values()) == _DAY:
        return {}
    match = find_copies(rows, reports)
    renamed = {
        row: report
        for row, report in _StartComparison(rows, reports, by_case=False).pairs().items()
        if None not in (rows.records[row].seconds, reports.records[report].seconds)
    }
    of_one_case = _StartComparison(rows, reports).pairs()
    return (match.pairs if match.is_certain else {}) | renamed | of_one_case


def _others_without_ids(new: Log, old: Log, by_id: dict[int, int]) -> dict[int, int]:
    match, taken = _find_by_time(new, old), set(by_id.values())
    return {
        n: o
        for n, o in match.pairs.items()
        if match.is_certain
        and not (n in by_id or o in taken or (new.records[n].id and old.records[o].id))
    }


def _find_by_time(new: Log, old: Log) -> Match:
    if new.given("start") and old.given("start"):
        return _find_by_start(new, old)
    if new.given("suite_start") and old.given("suite_start"):
        return Match(_pair_equal(_in_suites(new), _in_suites(old)))
    return _find_by_durations(new, old)


def _pair_equal(new: Mapping[int, Hashable], old: Mapping[int, Hashable]) -> dict[int, int]:
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for place, key in old.items():
        waiting[key].append(place)
    return {place: waiting[key].popleft() for place, key in new.items() if waiting.get(key)}


def _timed_case(record: Execution) -> tuple[str, float]:
    return record.case, round(record.seconds or 0, 3)


def _in_suites(log: Log) -> dict[int, Hashable]:
    starts = log.given("suite_start").items()
    return {n: (at, _timed_case(log.records[n])) for n, at in starts if log.records[n].case}


def _find_by_durations(new: Log, old: Log) -> Match:
    """Pair logs with no starts in common, where one has the cases and durations of the other."""
    pairs = _pair_equal(*(dict(enumerate(map(_timed_case, log.records))) for log in (new, old)))
    if not pairs or len(pairs) < min(len(new.records), len(old.records)):
        return Match()
    are_exact = new.is_exact and old.is_exact
    if _are_telling(new, list(pairs)):
        return Match(pairs, is_certain=are_exact)
    is_part = len(new.records) != len(old.records)
    if not is_part or any(
        new.records[n].outcome != old.records[o].outcome for n, o in pairs.items()
    ):
        return Match()
    # One part of a merged report may hold a single test.
    if all(_is_finely_timed(new.records[n].seconds or 0) for n in pairs):
        return Match(pairs, is_certain=are_exact)
    return Match(pairs, is_certain=False) if are_exact else Match()


def _are_telling(log: Log, places: list[int]) -> bool:
    """Whether these records' durations are too varied for another run to repeat them."""
    timed = {_timed_case(log.records[place]) for place in places}
    # Quick tests take the same thousandths of a second each time.
    slow = (seconds for _, seconds in timed if seconds > _QUICK_S)
    return 2 * len(timed) > len(places) and _is_varied(slow)


def _is_finely_timed(seconds: float) -> bool:
    """Whether a duration is too long and too exact for another run to be likely to match it."""
    return seconds > 1 and round(seconds, 3) != round(seconds, 1)


def _is_varied(values: Iterable[Any]) -> bool:
    """Whether there are too many different values to agree by chance."""
    return len(set(values) - {None}) >= _LEAST_TELLING


def _find_by_start(new: Log, old: Log) -> Match:
    starts = _StartComparison(new, old)
    if starts.finer_unit == _DAY:
        return Match()
    shift = starts.zone_shift()
    pairs = starts.pairs(shift)
    is_renamed = not pairs and starts.unit <= _SECOND
    if is_renamed and (reread := _pairs_as_reread(new, old)):
        return Match(reread)
    if is_renamed:
        pairs = _pairs_under_other_cases(new, old)
    is_most = 2 * len(pairs) > starts.fewer
    durations = [
        new.records[n].seconds for n, o in pairs.items() if old.records[o].seconds is not None
    ]
    if is_renamed or starts.unit == _DAY:
        return Match(pairs, _is_varied(durations)) if is_most else Match()
    if shift:
        # A robot on a schedule starts at the same minute of each hour.
        # Its next export would not also have lost or gained the seconds.
        period = _HOUR if starts.is_resaved else _MINUTE
        marks = ((new.records[n].start or 0) % period for n in pairs)
        return Match(pairs, _is_varied(durations) or _is_varied(marks))
    has_durations = all(durations) and len(durations) == len(pairs)
    return Match(pairs, starts.unit <= _SECOND or is_most or has_durations)


def _pairs_as_reread(new: Log, old: Log) -> dict[int, int]:
    """Pair logs of which one was read with another order of dates."""
    if new.is_exact and old.is_exact:
        return {}
    starts = new.given("start")
    earlier = EarlierTimes(at // _SECOND for at in old.given("start").values())
    was = earlier.reread({at // _SECOND for at in starts.values()})
    if not was:
        return {}
    records = list(new.records)
    for place, at in starts.items():
        second, rest = divmod(at, _SECOND)
        records[place] = records[place]._replace(start=was.get(second, second) * _SECOND + rest)
    return _StartComparison(Log(records), old).pairs()


def _pairs_under_other_cases(new: Log, old: Log) -> dict[int, int]:
    """Pair by start alone. That takes durations, or starts that no schedule would repeat."""
    found = _StartComparison(new, old, by_case=False).pairs()
    seconds = ((new.records[n].start or 0) % _MINUTE for n in found)
    if _is_varied(seconds) and not (new.is_exact or old.is_exact):
        return found
    return {n: o for n, o in found.items() if new.records[n].seconds and old.records[o].seconds}


def unit_of(starts: Iterable[int]) -> int:
    """Say how finely the starts are given, in milliseconds, as far as their zeros show."""
    times = set(starts)
    units = (unit for unit in (_DAY, _MINUTE, _SECOND) if not any(at % unit for at in times))
    return next(units, _MILLISECOND)


class _StartComparison:
    """Pairs records by their starts, as finely as the coarser log has them, cut off or rounded."""

    def __init__(self, new: Log, old: Log, *, by_case: bool = True) -> None:
        starts, old_starts = new.given("start"), old.given("start")
        self._is_exact = new.is_exact and old.is_exact
        units = [unit_of(starts.values()), unit_of(old_starts.values())]
        self.finer_unit, self.unit = [_MILLISECOND] * 2 if self._is_exact else sorted(units)
        self.is_resaved = self.unit != self.finer_unit
        self.fewer = min(len(starts), len(old_starts))
        # The shorter log is looked up in the longer, so that any sample of it can be found.
        self._is_swapped = len(starts) > len(old_starts)
        few, many = (old, new) if self._is_swapped else (new, old)
        self._few, self._many = few.records, many.records
        self._few_starts, self._many_starts = sorted((starts, old_starts), key=len)
        self._by_case = by_case
        self._indexes: dict[Callable[..., Hashable], dict[Hashable, list[int]]] = {}

    def _loose_key(self, record: Execution, slot: int) -> Hashable:
        return record.case if self._by_case else "", slot

    def _close_key(self, record: Execution, slot: int) -> Hashable:
        return self._loose_key(record, slot), record.outcome, record.input, record.reference

    def _index(self, key_of: Callable[[Execution, int], Hashable]) -> dict[Hashable, list[int]]:
        if key_of not in self._indexes:
            index = self._indexes[key_of] = defaultdict(list)
            for place, at in self._many_starts.items():
                index[key_of(self._many[place], at // self.unit)].append(place)
        return self._indexes[key_of]

    def pairs(self, shift: int = 0, places: Sequence[int] | None = None) -> dict[int, int]:
        """Give the old record for each new one. `places` are some of the shorter log's."""
        found: dict[int, int] = {}
        # Of the records that started together, those that are most alike are paired first.
        for key_of in (self._close_key, self._loose_key):
            wanted = [n for n in places or self._few_starts if n not in found]
            if wanted:
                self._add_pairs(found, wanted, key_of, shift)
        return {old: new for new, old in found.items()} if self._is_swapped else found

    def _add_pairs(
        self,
        found: dict[int, int],
        wanted: list[int],
        key_of: Callable[[Execution, int], Hashable],
        shift: int,
    ) -> None:
        index, taken = self._index(key_of), set(found.values())
        unpaired: dict[Hashable, deque[int]] = {}
        for step in (0, 1, -1) if self.is_resaved else (0,):
            for place in wanted:
                record, at = self._few[place], self._few_starts[place] + shift
                key = key_of(record, at // self.unit + step)
                if place in found or key not in index:
                    continue
                if key not in unpaired:
                    unpaired[key] = deque(other for other in index[key] if other not in taken)
                # Where very many start together, only the next ones in order are tried.
                for other in islice(unpaired[key], _RECORDS_TRIED):
                    is_near = not step or 2 * abs(self._many_starts[other] - at) <= self.unit
                    if is_near and may_be_one(record, self._many[other], exact=self._is_exact):
                        found[place] = other
                        unpaired[key].remove(other)
                        break

    def zone_shift(self) -> int:
        """Find the difference of time zones under which most records pair, or give 0."""
        if self._is_exact or self.unit == _DAY:
            return 0
        tried = list(self._few_starts)[:: 1 + self.fewer // _RECORDS_TRIED]
        found = {shift: len(self.pairs(shift, tried)) for shift in _ZONE_SHIFTS}
        best = max(found, key=found.__getitem__)
        return best if 2 * found[best] > len(tried) else 0
