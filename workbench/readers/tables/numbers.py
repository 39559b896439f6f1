"""Numbers as people write them: with a decimal comma, thousands marks, a unit or a currency."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|[A-Z]{3}|kr\.?|zł|Kč|Fr\.?)"
_PARTS = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY})? ?"
    r"(?P<digits>[+-]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?(?:[eE][+-]?[0-9]{1,3})?)"
    r" ?(?P<after>[^\d.,]\D{0,11})?"
)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '](?=\d{3}(?!\d))")
_CLOCK = re.compile(r"(\d{1,5}):([0-5]\d):([0-5]\d)(?:[.,](\d{1,9}))?")
_IS_CURRENCY = re.compile(_CURRENCY)
_BOOKED = re.compile(
    r"(?P<before>[^\d()]*)\((?P<bracketed>[^()+-]+)\)(?P<after>[^\d()]*)"
    r"|(?P<trailed>[^+-]*\d[^+-]*?) ?(?P<sign>[+-])(?P<unit>[^\d+-]*)"
    r"|(?P<sided>[^+-]*\d(?:[^+-]*[^A-Za-z+-])?)(?P<side>(?i:[CD]R))\.?"
    r"|(?P<first>(?i:[CD]R)) (?P<led>[^+-]+)"
)
_SIGN_CODES = {"€": "EUR", "£": "GBP", "$": "USD", "US$": "USD"}
_SECONDS = (
    dict.fromkeys(("ms", "msec", "milliseconds"), Decimal("0.001"))
    | dict.fromkeys(("s", "sec", "secs", "second", "seconds"), Decimal(1))
    | dict.fromkeys(("min", "mins", "minute", "minutes"), Decimal(60))
    | dict.fromkeys(("h", "hr", "hour", "hours"), Decimal(3600))
)
_LONGEST = 60


def _convention(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"\d*|[1-9]\d{{0,2}}(?:\{group}\d{{2,3}})*\{group}\d{{3}}"
    return re.compile(rf"[+-]?(?:{whole})(?:\{mark}\d*)?(?:[eE][+-]?\d+)?")


_POINT, _COMMA = _convention(".", ","), _convention(",", ".")


@dataclass(frozen=True, slots=True)
class WrittenNumber:
    by_mark: dict[str, Decimal]
    """Its value with each decimal mark under which it is a number at all."""
    unit: str = ""
    """Empty, %, a currency, or "seconds", into which any unit of time has been turned."""


def seconds_in(field_name: str) -> Decimal | None:
    """The length of a field's unit, where its name ends in a unit of time."""
    return _SECONDS.get(field_name.rpartition("_")[2])


def read_number(text: str) -> WrittenNumber:
    """Parse a number, or raise ValueError with a cause that reads on from the text."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds, part = clock.groups()
        total = int(hours) * 3600 + int(minutes) * 60 + Decimal(f"{seconds}.{part or 0}")
        return WrittenNumber({"point": total, "comma": total}, "seconds")
    parts = _PARTS.fullmatch(text) if len(text) <= _LONGEST else None
    if not parts or (parts["before"] and parts["after"]):
        raise ValueError("is not a number")
    digits = parts["sign"] + _SPACED_THOUSANDS.sub("", parts["digits"])
    by_mark = {}
    if _POINT.fullmatch(digits):
        by_mark["point"] = Decimal(digits.replace(",", ""))
    if _COMMA.fullmatch(digits):
        by_mark["comma"] = Decimal(digits.replace(".", "").replace(",", "."))
    if not by_mark:
        raise ValueError("is not a number")
    unit = parts["before"] or parts["after"]
    return _with_unit(by_mark, unit) if unit else WrittenNumber(by_mark)


def read_amount(text: str) -> WrittenNumber:
    """Parse a number that may have a ledger's sign: 5.00-, (5.00) and 5.00 CR are all negative."""
    booked = _BOOKED.fullmatch(text.replace("−", "-")) if len(text) <= _LONGEST else None
    if booked is None:
        return read_number(text)
    if booked["bracketed"]:
        unsigned, is_negative = booked["before"] + booked["bracketed"] + booked["after"], True
    elif booked["trailed"]:
        unsigned, is_negative = booked["trailed"] + booked["unit"], booked["sign"] == "-"
    else:
        unsigned = booked["sided"] or booked["led"]
        is_negative = (booked["side"] or booked["first"]).upper() == "CR"
    number = read_number(unsigned.strip())
    if not is_negative:
        return number
    return WrittenNumber({mark: -value for mark, value in number.by_mark.items()}, number.unit)


def _with_unit(by_mark: dict[str, Decimal], unit: str) -> WrittenNumber:
    if unit == "%":
        return WrittenNumber({mark: value / 100 for mark, value in by_mark.items()}, unit)
    if length := _SECONDS.get(unit.lower()):
        return WrittenNumber({mark: value * length for mark, value in by_mark.items()}, "seconds")
    if _IS_CURRENCY.fullmatch(unit):
        return WrittenNumber(by_mark, _SIGN_CODES.get(unit, unit))
    raise ValueError("is not a number")
