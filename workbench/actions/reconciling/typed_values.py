"""Reading the tolerances and times that a person types. A refusal starts with the label."""

from datetime import datetime, time
from decimal import Decimal
from typing import Any

from workbench.base.errors import Refusal
from workbench.readers.comparison import moments_in, number_in


def read_tolerance(label: str, size: str) -> dict[str, Any]:
    """Give the fields of a `ColumnPair` for a size."""
    number = number_in(size.removesuffix("%").strip())
    value: Decimal | None = next(iter(number.by_mark.values())) if number else None
    if number is None or number.unit or value is None or value < 0:
        raise Refusal(f"{label}: ‘{size}’ is no size, such as 0.01, 2 or 0.5%.")
    return {"tolerance": value, "is_percent": size.endswith("%")}


def read_time(label: str, text: str, *, is_end: bool) -> datetime:
    """Read one end of a period. A day with no time belongs to it whole."""
    readings = set(moments_in(text).values())
    if len(readings) != 1:
        raise Refusal(f"{label}: write the time as 2026-03-31 or 2026-03-31T14:05.")
    moment = readings.pop()
    at = moment.written
    return datetime.combine(at, time.max, at.tzinfo) if is_end and not moment.has_time else at
