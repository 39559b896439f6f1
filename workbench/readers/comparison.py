"""Comparing a value that should be in a record with the one that is there.

A difference of form is no difference. Where the form leaves room for both answers, it is unclear.
"""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from enum import StrEnum

from workbench.readers.tables.numbers import WrittenNumber, read_amount
from workbench.readers.tables.times import ODATA_DATE, read_time

_YES = ("true", "yes", "1", "t", "y")
_NO = ("false", "no", "0", "f", "n")
_TRUTH_WORDS = {"true", "yes", "false", "no"}
_PADDED = re.compile(r"0\d+")
_LIKE_A_CODE = re.compile(r"[A-Z]{3}-?\d+|\d+[A-Z]{3}|\d+[eE]\d+")
_FLOAT_DIGITS = 15
_CLOCK = re.compile(r"\d:\d\d")
_ZONE = re.compile(r"(?i)(?<=[\dm])\s*(?:(?:z|utc|gmt)?\s*[+-]\d\d?(?::?\d\d)?|z|utc|gmt)$")
_WIDEST_OFFSET = timedelta(hours=14)
_OFFSET_STEP = timedelta(minutes=15)


class Match(StrEnum):
    SAME = "same"
    DIFFERENT = "different"
    UNCLEAR = "unclear"


def compare(wanted: str, found: object) -> Match:
    """Compare amounts as exact decimals, dates as dates, and text without case or spacing.

    `found` is text, or a value with the type that its database or JSON gave it.
    """
    if isinstance(found, dict | list):
        return Match.UNCLEAR
    wanted, text = tidy(wanted), tidy("" if found is None else str(found))
    words = {wanted.casefold(), text.casefold()}
    if len(words) == 1:
        return Match.SAME
    if "" in words:
        return Match.DIFFERENT
    if words & _TRUTH_WORDS and words <= {*_YES, *_NO}:
        return _same_if(words <= set(_YES) or words <= set(_NO))
    if isinstance(found, bool):
        return Match.UNCLEAR
    if isinstance(found, int | float | Decimal) and (match := _with_typed_number(wanted, found)):
        return match
    return (
        _as_numbers(wanted, text)
        or _as_dates(wanted, text)
        or _as_times_of_day(wanted, text)
        or _as_text(wanted, text)
    )


def tidy(text: str) -> str:
    """Give text one form of its accents and spaces."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def _same_if(is_same: bool) -> Match:
    return Match.SAME if is_same else Match.DIFFERENT


def agreed(matches: set[Match]) -> Match:
    """The answer that every reading gives, or else that it is unclear."""
    return matches.pop() if len(matches) == 1 else Match.UNCLEAR


def number_in(text: str) -> WrittenNumber | None:
    """Read an amount. Letters in front that are no currency make it an identifier, as INV 17."""
    from babel.numbers import is_currency

    try:
        number = read_amount(text)
    except ValueError:
        return None
    is_prefix = re.fullmatch(r"[A-Z]{3}", number.unit) and not is_currency(number.unit)
    return None if is_prefix else number


def _with_typed_number(wanted: str, found: float | Decimal) -> Match | None:
    number, exact = number_in(wanted), Decimal(str(found))
    if number is None or not exact.is_finite():
        return None
    is_near = isinstance(found, float) and any(
        math.isclose(found, value, rel_tol=10 ** (1 - _FLOAT_DIGITS))
        for value in number.by_mark.values()
    )
    if is_near and len(exact.normalize().as_tuple().digits) > _FLOAT_DIGITS:
        return Match.UNCLEAR  # A float's last digits are noise.
    match = _compare_amounts(wanted, number, str(found), WrittenNumber({"point": exact}))
    # A column of numbers keeps no leading zeros, so it cannot say whether it was given any.
    return Match.UNCLEAR if match is Match.SAME and _PADDED.fullmatch(wanted) else match


def _as_numbers(one: str, other: str) -> Match | None:
    first, second = number_in(one), number_in(other)
    if first is None or second is None:
        return None
    match = _compare_amounts(one, first, other, second)
    if match is Match.SAME and any(map(_PADDED.fullmatch, (one, other))):
        are_identifiers = one.isdecimal() and other.isdecimal()
        return Match.DIFFERENT if are_identifiers else Match.UNCLEAR
    return match


def _compare_amounts(one: str, first: WrittenNumber, other: str, second: WrittenNumber) -> Match:
    units = {first.unit, second.unit}
    if len(units) == 2 and units & {"%", "seconds"}:
        return Match.UNCLEAR
    # 100.000 may be a hundred thousand, however the other value is written.
    match = agreed(
        {_same_if(a == b) for a in first.by_mark.values() for b in second.by_mark.values()}
    )
    if match is not Match.SAME:
        return match
    if len(units - {""}) == 2:
        return compare_currencies(one, first.unit, other, second.unit)
    return Match.UNCLEAR if any(map(_LIKE_A_CODE.fullmatch, (one, other))) else Match.SAME


def compare_currencies(one: str, first: str, other: str, second: str) -> Match:
    """Compare the unlike units that were read from two texts."""
    # A sign such as $ or kr stands for several currencies.
    is_vague = "$" in one + other and "€" not in one + other and "£" not in one + other
    are_codes = all(re.fullmatch(r"[A-Z]{3}", unit) for unit in (first, second))
    return Match.DIFFERENT if are_codes and not is_vague else Match.UNCLEAR


@dataclass(frozen=True)
class Moment:
    """A date, with its time of day where it gives one."""

    written: datetime
    """The day and the time of day as they stand, whatever the zone."""
    instant: datetime | None
    """Where it names a zone."""
    has_time: bool


def _read_times(text: str) -> dict[str, datetime]:
    read = read_time(text, UTC, None)
    by_order = {"": read} if isinstance(read, str) else read
    return {order: datetime.fromisoformat(each) for order, each in by_order.items()}


def moments_in(text: str) -> dict[str, Moment]:
    """Read a date under each order of day and month that fits it. Empty where it is none."""
    with suppress(ValueError):
        if ODATA_DATE.fullmatch(text):
            text = _read_times(text)[""].isoformat()
        if number_in(text) and len(text) != len("20260331"):
            return {}  # It need not be a count of days or seconds.
        has_time = bool(_CLOCK.search(text))
        local = _ZONE.sub("", text) if has_time else text
        instants = _read_times(text) if local != text else {}
        return {
            order: Moment(written, instants.get(order), has_time)
            for order, written in _read_times(local).items()
        }
    return {}


def _as_dates(one: str, other: str) -> Match | None:
    first, second = moments_in(one), moments_in(other)
    if not (first or second):
        return None
    if not (first and second):
        has_digits = re.search(r"\d", other if first else one)
        return Match.UNCLEAR if has_digits else Match.DIFFERENT
    is_written_alike = first.keys() == second.keys() and all(
        compare_moments(first[order], second[order]) is Match.SAME for order in first
    )
    if is_written_alike:
        return Match.SAME
    return agreed({compare_moments(a, b) for a in first.values() for b in second.values()})


def compare_moments(one: Moment, other: Moment) -> Match:
    if not (one.has_time and other.has_time):
        return _compare_with_day(*((one, other) if one.has_time else (other, one)))
    if one.instant and other.instant:
        first, second = one.instant, other.instant
    else:
        first, second = one.written, other.written
    if first == second:
        return Match.SAME
    if one.instant or other.instant:
        apart = abs((one.instant or one.written) - (other.instant or other.written))
        is_offset = apart <= _WIDEST_OFFSET and not apart % _OFFSET_STEP
        if is_offset and not (one.instant and other.instant):
            return Match.UNCLEAR
    earlier, later = sorted((first, second))
    is_cut = earlier in (later.replace(microsecond=0), later.replace(second=0, microsecond=0))
    return Match.UNCLEAR if is_cut else Match.DIFFERENT


def _compare_with_day(moment: Moment, day: Moment) -> Match:
    if moment.written.date() == day.written.date():
        return Match.SAME
    if moment.instant is None or moment.written.time() == time():
        return Match.DIFFERENT
    since = moment.instant - day.written
    is_that_day_elsewhere = -_WIDEST_OFFSET <= since < timedelta(days=1) + _WIDEST_OFFSET
    return Match.UNCLEAR if is_that_day_elsewhere else Match.DIFFERENT


def _as_times_of_day(one: str, other: str) -> Match | None:
    if _CLOCK.search(one) and _CLOCK.search(other):
        return _as_dates(f"2000-01-01 {one}", f"2000-01-01 {other}")
    return None


def _as_text(one: str, other: str) -> Match:
    """Text differs, unless it may be the other's number in a form that is not read, as 100 pcs."""
    is_one_a_number = bool(number_in(one)) != bool(number_in(other))
    first, second = (re.sub(r"\D", "", text) for text in (one, other))
    has_its_digits = first and second and first.strip("0") == second.strip("0")
    return Match.UNCLEAR if is_one_a_number and has_its_digits else Match.DIFFERENT
