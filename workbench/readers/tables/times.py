"""Dates and times as people and spreadsheets write them, each as an instant in UTC."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from enum import IntEnum
from functools import cache, lru_cache

_CLOCK = re.compile(
    r"(?:^|[T ,]+|\s+at\s+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:(z|utc|gmt)?\s*(?:([+-])(\d\d?)(?::?(\d\d))?)?)$",
    re.IGNORECASE,
)
_USUAL = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{3})?Z?", re.ASCII)
_USUAL_LOCAL = re.compile(
    r"(\d\d?[./]\d\d?[./]\d{4}) ([01]?\d|2[0-3])(:[0-5]\d)(:[0-5]\d)?(?: ([AP])M)?", re.ASCII
)
_THREE_NUMBERS = re.compile(r"(\d{1,4})([./-]) ?(\d\d?)\2 ?(\d{1,4})\.?")
_WORD_OR_NUMBER = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d_]+)")
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?|\d{10}(?:\.\d+)?|\d{13}")
ODATA_DATE = re.compile(r"/Date\((\d{13})(?:[+-]\d{4})?\)/")
"""Unix milliseconds as OData 2 and Windows PowerShell write them. An offset changes nothing."""
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001  A spreadsheet knows no zone.
_SERIAL_DAYS = (20_000, 80_000)
_DAYS_TO_1904 = 1462
_UNIX_SECONDS = (1e9, 4e9)
_LONGEST = 200
"""No date is longer, and the search for its clock takes the square of its length."""
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_FILLERS = ("of", "de")
_NOT_A_TIME = "is not a date, such as 2026-03-31 or 2026-03-31 14:05"


class Precision(IntEnum):
    DAY = 0
    MINUTE = 1
    SECOND = 2
    FRACTION = 3


def precision_of(moment: str) -> Precision:
    """Say how finely a time that `instant` wrote was given, as far as its zeros show."""
    if "." in moment:
        return Precision.FRACTION
    if moment[17:19] != "00":
        return Precision.SECOND
    return Precision.DAY if moment[11:16] == "00:00" else Precision.MINUTE


def instant(value: datetime | date, zone: tzinfo) -> str:
    """Write a time as ISO 8601 in UTC, to the millisecond: a spreadsheet holds no finer time."""
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    try:
        moment = datetime.combine(moment, moment.time(), moment.tzinfo or zone).astimezone(UTC)
        if spare := moment.microsecond % 1000:
            moment += timedelta(microseconds=1000 - spare if spare >= 500 else -spare)
    except OverflowError:
        raise ValueError(_NOT_A_TIME) from None
    return moment.isoformat()


def usual_instant(text: str) -> str | None:
    """Give what `instant` does for a time in UTC as most logs write it, only faster."""
    if not _USUAL.fullmatch(text):
        return None
    try:
        has_fraction = datetime.fromisoformat(text).microsecond
    except ValueError:
        return None
    return (text[:23] + "000+00:00" if has_fraction else text[:19] + "+00:00").replace(" ", "T")


def usual_local_instants(text: str, order: str | None) -> str | dict[str, str] | None:
    """Give what `read_time` does in UTC for 3/2/2026 9:00:00 AM and the like, only faster."""
    if not (written := _USUAL_LOCAL.fullmatch(text)):
        return None
    day, hour, minute, second, half = written.groups()
    clock = f"T{_two_digit_hours(hour, half)}{minute}{second or ':00'}+00:00"
    try:
        days = _iso_days(day, order)
    except ValueError:
        return None
    return days + clock if isinstance(days, str) else {name: d + clock for name, d in days.items()}


@cache
def _two_digit_hours(hour: str, half: str | None) -> str:
    return f"{_hours(hour, half):02}"


@lru_cache(maxsize=1024)
def _iso_days(text: str, order: str | None) -> str | dict[str, str]:
    days = _days(text, order)
    return str(days) if isinstance(days, date) else {name: str(d) for name, d in days.items()}


def serial_from_1900(cell: object) -> object:
    """Convert a count of days from 1904 to the usual one. Any other cell stays as it is."""
    return cell + _DAYS_TO_1904 if type(cell) is float and cell <= _SERIAL_DAYS[1] else cell


def from_serial(number: float, zone: tzinfo) -> str:
    """Read a time from a spreadsheet's count of days, or from Unix seconds or milliseconds."""
    if _SERIAL_DAYS[0] <= number <= _SERIAL_DAYS[1]:
        return instant(_SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400)), zone)
    for divisor in (1, 1000):
        if _UNIX_SECONDS[0] * divisor <= number <= _UNIX_SECONDS[1] * divisor:
            return instant(datetime.fromtimestamp(number / divisor, UTC), zone)
    raise ValueError(_NOT_A_TIME)


def read_time(text: str, zone: tzinfo, order: str | None) -> str | dict[str, str]:
    """The instant, or where it depends on the order of day and month, one for each order."""
    if len(text) > _LONGEST:
        raise ValueError(_NOT_A_TIME)
    if odata := ODATA_DATE.fullmatch(text):
        text = odata[1]
    if _SERIAL.fullmatch(text):
        return from_serial(float(text.replace(",", ".")), zone)
    try:
        return instant(datetime.fromisoformat(text), zone)
    except ValueError:
        text = unicodedata.normalize("NFKC", text)
    clock = _CLOCK.search(text)
    try:
        at = _time_of(clock) if clock else time()
        days = _days(text[: clock.start()] if clock else text, order)
        if isinstance(days, date):
            return instant(datetime.combine(days, at), zone)
        return {name: instant(datetime.combine(day, at), zone) for name, day in days.items()}
    except (ValueError, OverflowError):
        raise ValueError(_NOT_A_TIME) from None


def _time_of(clock: re.Match[str]) -> time:
    hour, minute, second, part, half, named, sign, zone_hours, zone_minutes = clock.groups()
    hours = _hours(hour, half)
    zone = UTC if named else None
    if sign:
        offset = timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0))
        zone = timezone(-offset if sign == "-" else offset)
    return time(hours, int(minute), int(second or 0), int((part or "").ljust(6, "0")[:6]), zone)


def _hours(hour: str, half: str | None) -> int:
    hours = int(hour)
    return hours % 12 + (12 if half in "pP" else 0) if half and hours <= 12 else hours


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    return 2000 + int(digits) if len(digits) == 2 else int(digits)


@lru_cache(maxsize=1024)
def _days(text: str, order: str | None) -> date | dict[str, date]:
    numbers = _THREE_NUMBERS.fullmatch(text)
    if not numbers:
        return _day_in_words(text)
    first, separator, second, third = numbers.groups()
    if len(first) == 4:
        return date(int(first), int(second), int(third))
    if separator == "." and not order:  # Nowhere is the month put first with points.
        return date(_year(third), int(second), int(first))
    parts = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if order == "ymd" or (separator == "-" and len(third) == 2):
        parts["ymd"] = (first, second, third)
    days = {}
    for name, (year, month, day) in parts.items():
        with suppress(ValueError):
            days[name] = date(_year(year), int(month), int(day))
    if not days:
        raise ValueError(text)
    return days


def _day_in_words(text: str) -> date:
    months, weekdays = _calendar_words()
    found = _WORD_OR_NUMBER.findall(text.casefold())
    numbers = [number for number, _ in found if number]
    words = [word for _, word in found if word and word not in _FILLERS]
    if len(words) == 2 and words[0] in weekdays:
        del words[0]
    if len(words) != 1 or words[0] not in months or len(numbers) != 2:
        raise ValueError(text)
    day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return date(_year(year), months[words[0]], int(day))


@cache
def _calendar_words() -> tuple[dict[str, int], set[str]]:
    from babel.dates import get_day_names, get_month_names

    months, weekdays = {"sept": 9, "mär": 3, "mrz": 3}, set[str]()
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months.setdefault(name.casefold().rstrip("."), number)
            weekdays |= {
                n.casefold().rstrip(".") for n in get_day_names(width, locale=language).values()
            }
    return months, weekdays
