"""Finding dates in a text, however they are written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from workbench.scrub.allow_list.dictionary import MONTHS

_MONTH = rf"(?P<month>{'|'.join([*MONTHS, 'sept', *(name[:3] for name in MONTHS)])})\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d|(?<=[-/'’])\d\d)"
_SPELLINGS = tuple(
    re.compile(rf"(?<![^\W_])(?<!\d[.,/-]){spelling}(?!\d|[.,/-]\d)", re.IGNORECASE)
    for spelling in (
        r"(?P<year>(?:19|20)\d\d)([-/.]?)(?P<month>[01]\d)\2(?P<day>[0-3]\d)",
        r"(?P<year>(?:19|20)\d\d)([-/.])(?P<month>[01]?\d)\2(?P<day>[0-3]?\d)",
        r"(?P<day>[0-3]?\d)([-/.])(?P<month>[0-3]?\d)\2(?P<year>(?:19|20)\d\d)",
        r"(?P<day>[0-3]?\d)([-/])(?P<month>[0-3]?\d)\2(?P<year>\d\d)",
        r"(?P<day>[0-3]\d)\.(?P<month>[0-3]\d)\.(?P<year>\d\d)",
        rf"{_DAY}(?:\.? | of |[-/])?{_MONTH}(?:,? ['’]?|[-/])?{_YEAR}",
        rf"{_DAY} {_MONTH} (?P<year>\d\d)(?![%:]| (?:of|[a-z]+s)\b)",  # And no count follows.
        rf"{_MONTH} (?:the )?{_DAY},? ['’]?{_YEAR}",
    )
)
_SHORT_MONTHS = [name[:3] for name in MONTHS]


@dataclass(frozen=True)
class WrittenDate:
    start: int
    end: int
    readings: frozenset[date]
    """More than one where the day and the month can change places, or the century is open."""


def dates_in(text: str) -> Iterator[WrittenDate]:
    for spelling in _SPELLINGS:
        for match in spelling.finditer(text):
            if readings := frozenset(_readings(match["year"], match["month"], match["day"])):
                yield WrittenDate(*match.span(), readings)


def _readings(year: str, month: str, day: str) -> Iterator[date]:
    years = [int(year)] if len(year) == 4 else [1900 + int(year), 2000 + int(year)]
    if month.isdigit():
        orders = [(int(month), int(day)), (int(day), int(month))]
    else:
        orders = [(_SHORT_MONTHS.index(month[:3].lower()) + 1, int(day))]
    for number in years:
        for order in orders:
            with suppress(ValueError):
                yield date(number, *order)
