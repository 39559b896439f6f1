"""Between what people type and what a key of the project holds."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any, get_origin

from PySide6.QtCore import QLocale

from workbench.base.errors import Refusal
from workbench.base.formatting import Labelled
from workbench.gui.field_labels import with_labels
from workbench.model.keys import InvalidValue, Remove, Slot

_DATE_FORMS = ("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d.%m.%Y")
_YES = ("yes", "y", "true", "1", "x")
_NO = ("no", "n", "false", "0")


def choices_of(slot: Slot) -> list[Labelled]:
    is_choice = isinstance(slot.type, type) and issubclass(slot.type, Labelled)
    return list(slot.type) if is_choice else []


def to_text(value: Any, percent: bool = False) -> str:
    if value is None:
        return ""
    if isinstance(value, Labelled):
        return value.label
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, Decimal | float | int):
        number = (Decimal(str(value)) * (100 if percent else 1)).normalize()
        return f"{number:f}".replace(".", QLocale().decimalPoint()) + ("%" if percent else "")
    if isinstance(value, tuple):
        return "\n".join(value)
    return str(value)


def from_text(slot: Slot, text: str, percent: bool = False) -> Any:
    """Parse what was typed. Blank puts the default back, and a refusal says what to type."""
    if get_origin(slot.type) is tuple:
        return tuple(line.strip() for line in text.splitlines() if line.strip())
    text = text.strip()
    if slot.type is str:
        return text
    if not text:
        return Remove
    if slot.type is date:
        return to_date(text)
    if slot.type is bool:
        return _to_bool(text)
    if choices_of(slot):
        return _to_choice(text, choices_of(slot))
    number = _to_number(text.removesuffix("%") if percent else text)
    if percent and not 0 <= number <= 100:
        raise Refusal("Type a percentage from 0 to 100.")
    number /= 100 if percent else 1
    return float(number) if slot.type is float else number


def to_date(text: str) -> date:
    for form in _DATE_FORMS:
        with suppress(ValueError):
            parsed = datetime.strptime(text.strip(), form).replace(tzinfo=UTC).date()
            if parsed.year >= 1900:
                return parsed
    raise Refusal("Type a date as year-month-day, such as 2027-03-31.")


def _to_bool(text: str) -> bool:
    if text.casefold() not in (*_YES, *_NO):
        raise Refusal("Type yes or no.")
    return text.casefold() in _YES


def fold(words: str) -> str:
    """Drop case, spaces and punctuation, so that two spellings of a name compare equal."""
    return re.sub(r"[\W_]+", "", words.casefold())


def _to_choice(text: str, choices: list[Labelled]) -> Labelled:
    wanted = {fold(text)}
    if fold(text) in (*_YES, *_NO):
        wanted.add("yes" if fold(text) in _YES else "no")
    for choice in choices:
        if {fold(choice.value), fold(choice.label)} & wanted:
            return choice
    raise Refusal(f"Choose one of: {', '.join(choice.label for choice in choices)}.")


def _to_number(text: str) -> Decimal:
    """Either decimal mark will do. Only "1,234" and its like are read by the user's locale."""
    digits = re.sub(r"[\s'’]", "", text).replace("−", "-")
    mark = QLocale().decimalPoint()
    group = "." if mark == "," else ","
    if re.fullmatch(rf"-?[1-9]\d{{0,2}}(\{group}\d{{3}})+(\{mark}\d*)?", digits):
        digits = digits.replace(group, "")
    if not re.fullmatch(r"-?(\d+[.,]?\d*|[.,]\d+)", digits):
        raise Refusal(f"Type a number, such as 1250 or 7{mark}5.")
    return Decimal(digits.replace(",", "."))


def explain(refusal: Refusal) -> str:
    """Beside its field, a refusal need not name the key."""
    return with_labels(f"{refusal.cause}." if isinstance(refusal, InvalidValue) else str(refusal))
