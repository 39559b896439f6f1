"""Counts, lists and numbers as they are written for people."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from enum import StrEnum


class Labelled(StrEnum):
    """A stored value with the words that people see for it."""

    label: str
    __hash__ = str.__hash__  # Enum's own is written in Python, and ten times slower.

    def __new__(cls, value: str, label: str = "") -> "Labelled":
        member = str.__new__(cls, value)
        member._value_ = value
        member.label = label or value.replace("-", " ").replace("_", " ").capitalize()
        return member


def count(number: int, singular: str, plural: str = "") -> str:
    noun = singular if number == 1 else plural or singular + "s"
    return f"{number:,} {noun}"


def listing(items: Iterable[str], limit: int = 5, joiner: str = "and") -> str:
    """ "a, b and c", or "a, b and 7 more" past the limit."""
    words = list(items)
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1:,} more"]
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"


def joined(*parts: str, by: str = ", ") -> str:
    """Join the parts that are not empty."""
    return by.join(part for part in parts if part)


def percent(fraction: float) -> str:
    """One decimal place, and never rounded to a false 0% or 100%."""
    if 0 < fraction < 0.0005:
        return "<0.1%"
    if 0.9995 <= fraction < 1:
        return ">99.9%"
    return f"{fraction * 100:.1f}".removesuffix(".0") + "%"


def day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def moment(value: datetime) -> str:
    value = value.astimezone(UTC)
    return f"{day(value)}, {value:%H:%M} UTC"


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    text = text.strip()
    if not text:
        return text
    return text[0].upper() + text[1:] + ("" if text[-1] in ".!?…。" else ".")


def lower_first(label: str) -> str:
    """A label as it reads within a sentence."""
    return label[0].lower() + label[1:]
