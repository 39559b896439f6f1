"""Knows a log's times again, after it was read in another time zone or order of dates.

Either moves a time by whole quarters of an hour, so its place in the quarter survives both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache

_QUARTER, _DAY = 900, 86_400
_EPOCH = date(1970, 1, 1)
_TIMES_TRIED = 200
_LEAST_TELLING = 3

Reading = tuple[bool, int]
"""Whether day and month changed places, and by how many seconds the time zone differs."""
_UNCHANGED: Reading = (False, 0)


def seconds_of(moment: datetime) -> int:
    return int(moment.timestamp())


class EarlierTimes:
    """The times of an earlier log, in whole seconds."""

    def __init__(self, times: Iterable[int]) -> None:
        self._times = set(times)
        self._by_place: dict[int, list[int]] = defaultdict(list)
        for at in self._times:
            self._by_place[at % _QUARTER].append(at)

    def unchanged(self, times: set[int]) -> set[int]:
        """Give the times that both logs have, if that is most of the shorter one."""
        same = times & self._times
        return same if 2 * len(same) > min(len(times), len(self._times)) else set()

    def reread(self, times: set[int]) -> dict[int, int]:
        """Give the earlier time for each of these, if one other reading explains most of them."""
        fewer = min(len(times), len(self._times))
        reading = self._likeliest(sorted(times)[:: 1 + fewer // _TIMES_TRIED])
        if reading is None:
            return {}
        found = self._matches(times, reading)
        if 2 * len(found) <= fewer or not _follow_no_schedule(found):
            return {}
        # A busy robot has some run at almost any second.
        swapped, shift = reading
        by_chance = max(len(self._matches(times, (swapped, shift + off))) for off in (-1, 1))
        stands_out = len(found) >= fewer or len(found) >= 4 * by_chance
        # The longer the earlier log, the more places it has where a few times fit by chance.
        least = max(_LEAST_TELLING, len(self._times).bit_length() - 2)
        return found if stands_out and len(found) - by_chance >= least else {}

    def _likeliest(self, times: list[int]) -> Reading | None:
        votes = Counter[Reading]()
        for at in times:
            readings = ((False, (at,)), (True, _swapped(at)))
            votes.update(
                (swapped, each - old)
                for swapped, candidates in readings
                for each in candidates
                for old in self._by_place.get(at % _QUARTER, ())
                if abs(each - old) < _DAY
            )
        del votes[_UNCHANGED]
        return max(sorted(votes), key=votes.__getitem__, default=None)

    def _matches(self, times: set[int], reading: Reading) -> dict[int, int]:
        swapped, shift = reading
        return {
            at: each - shift
            for at in times
            for each in (_swapped(at) if swapped else (at,))
            if each - shift in self._times
        }


def _follow_no_schedule(times: Iterable[int]) -> bool:
    """A schedule starts at round seconds, or within a few seconds of one."""
    seconds = {at % 60 for at in times}
    bands, places = {second // 5 for second in seconds}, {second % 5 for second in seconds}
    return min(len(bands), len(places)) >= _LEAST_TELLING


def _swapped(at: int) -> list[int]:
    return [at + days * _DAY for days in _days_moved(at // _DAY)]


@cache
def _days_moved(day: int) -> frozenset[int]:
    """Say how far swapping day and month may move a day. The local date may be a day off UTC's."""
    if not (date.min - _EPOCH).days < day < (date.max - _EPOCH).days:
        return frozenset()
    dates = (_EPOCH + timedelta(days=day + off) for off in (-1, 0, 1))
    return frozenset((date(d.year, d.day, d.month) - d).days for d in dates if d.day <= 12)
