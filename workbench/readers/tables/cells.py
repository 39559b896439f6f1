"""Turning one column's cells into a field's values. Each distinct cell is read once."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from workbench.base.formatting import listing
from workbench.model.evidence.table import FieldType, TableField, Value
from workbench.readers.tables.grid import BrokenCell, cell_text, often_repeat
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.numbers import read_number, seconds_in
from workbench.readers.tables.spelling import fold, without_control_codes
from workbench.readers.tables.times import (
    from_serial,
    instant,
    read_time,
    usual_instant,
    usual_local_instants,
)

_YES = ("yes", "y", "true", "t", "1", "ja", "j", "wahr", "oui", "vrai", "sí", "si", "✓", "✔", "✅")
_NO = ("no", "n", "false", "f", "0", "nein", "falsch", "non", "faux", "nee", "✗", "✘", "❌")
_YES_OR_NO = dict.fromkeys(_YES, "yes") | dict.fromkeys(_NO, "no")
_UNKNOWN = frozenset(("", "n/a", "na", "n.a.", "nan", "null", "none", "?", "-", "–", "—")) | {
    "unknown",
    "not checked",
    "unchecked",
}
_WHOLE_WITH_POINT = re.compile(r"([01])[.,]0+")
_LARGEST = 1e15
_NUMERIC = (FieldType.INTEGER, FieldType.NUMBER, FieldType.FRACTION)
_AMBIGUOUS = {
    "decimal_mark": "is ambiguous: its mark may be a decimal one, or stand between thousands",
    "date_order": "is ambiguous: the order of day and month is not known",
}


@dataclass(frozen=True, slots=True)
class BadCell:
    cause: str


@dataclass(frozen=True, slots=True)
class _Either:
    """A cell whose value depends on a convention, with its value under each."""

    by_answer: dict[str, Any]


class Column:
    def __init__(self, field: TableField, cells: Sequence[Any], mapping: Mapping) -> None:
        self.field = field
        self.option = "date_order" if field.type is FieldType.TIME else "decimal_mark"
        """The convention that its cells may depend on."""
        self.shown: set[str] | None = None
        """The conventions that fit every cell which fits only some; None where no cell tells."""
        self.is_numeric = field.type in _NUMERIC
        self.is_ambiguous = False
        self._is_list = field.type is FieldType.LIST
        self._given: str | None = getattr(mapping, self.option)
        self._zone = ZoneInfo(mapping.time_zone) if mapping.time_zone else UTC
        self._renamed = {fold(old): new for old, new in mapping.values.get(field.name, {}).items()}
        self._words = words_of(field)
        self._seconds = seconds_in(field.name) if self.is_numeric else None
        self._currency = ""
        self._reader = self._reader_for(field.type)
        self.cells = cells = _with_truths_apart(cells)
        self._keys = dict.fromkeys(cells) if often_repeat(cells) else None
        self._read = self._read_all(self._keys or cells)
        del self._reader  # It makes a cycle, which would keep the cells long after their import.

    def values(self, elsewhere: set[str] | None) -> tuple[list[Any], bool]:
        """The values, and whether any is `Bad`. `elsewhere` is what the rest of the file shows."""
        fitting = elsewhere if self.shown is None else self.shown
        read, types = self._read, set(map(type, self._read))
        if _Either in types:
            read = [self._settle(v, fitting) if type(v) is _Either else v for v in read]
            types = set(map(type, read))
        if self._keys is None:
            return list(read), BadCell in types
        by_cell = dict(zip(self._keys, read, strict=True))
        return list(map(by_cell.__getitem__, self.cells)), BadCell in types

    def _settle(self, cell: _Either, fitting: set[str] | None) -> Any:
        values = {value for name, value in cell.by_answer.items() if name in (fitting or ())}
        if len(values) == 1:
            return values.pop()
        self.is_ambiguous = True
        return BadCell(_AMBIGUOUS[self.option])

    def _reader_for(self, kind: FieldType) -> Callable[[Any], Any]:
        if kind in _NUMERIC:
            return self._number
        if kind in (FieldType.CHOICE, FieldType.YES_NO):
            return self._word
        return self._time if kind is FieldType.TIME else self._text

    def _read_all(self, cells: Iterable[Any]) -> list[Any]:
        if self.field.type is FieldType.TIME and self._zone is UTC and not self._renamed:
            return [(type(c) is str and self._usual_time(c)) or self._read_cell(c) for c in cells]
        return list(map(self._read_cell, cells))

    def _usual_time(self, text: str) -> Any:
        read = usual_instant(text) or usual_local_instants(text, self._given)
        return self._choose(read) if type(read) is dict else read

    def _read_cell(self, cell: Any) -> Any:
        if type(cell) is str and cell.startswith('="') and cell.endswith('"'):
            cell = cell[2:-1]  # An export writes ="007" so that a spreadsheet keeps the zeros.
        if self._renamed:
            cell = self._renamed.get(fold(cell_text(cell)), cell)
        if type(cell) is BrokenCell:
            return BadCell(cell.cause)
        try:
            value = self._reader(cell)
        except ValueError as error:
            return BadCell(str(error))
        if value is None and self.field.required and not self.field.may_be_blank:
            return BadCell("gives no value, and one is needed" if cell else "it is blank")
        return value

    def _text(self, cell: Any) -> Value:
        if type(cell) is float and abs(cell) >= _LARGEST:
            raise ValueError("has more digits than a spreadsheet keeps. Enter it as text")
        text = cell if type(cell) is str else cell_text(cell)
        if self.field.verbatim:
            return text or None
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u200b", "")
        text = without_control_codes(text).strip()
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if self._is_list:
            text = "|".join(filter(None, map(str.strip, re.split(r"[|\n]", text))))
        return (self.field.tidy(text) if text and self.field.tidy else text) or None

    def _word(self, cell: Any) -> Value:
        text = cell_text(cell).strip()
        # Folding drops signs and marks, which would make 1 of -1 and of 0.1.
        if whole := _WHOLE_WITH_POINT.fullmatch(text):
            text = whole[1]
        doubtful = "?" in text or (text[-1:].isdigit() and not text[0].isalnum())
        word = None if doubtful else self._words.get(fold(text))
        if word is None:
            if text.casefold() in _UNKNOWN:
                return None
            raise ValueError(f"is not {listing(self.field.choices or ('yes', 'no'), 12, 'or')}")
        return word == "yes" if self.field.type is FieldType.YES_NO else word

    def _number(self, cell: Any) -> Any:
        if type(cell) is float or type(cell) is int:
            return self._checked(cell)
        if isinstance(cell, timedelta):
            return self._checked(cell.total_seconds() / float(self._scale("seconds")))
        if isinstance(cell, date):
            raise ValueError("is a date. A spreadsheet may have made it of a number such as 1.5")
        text = cell_text(cell).strip()
        if text.casefold() in _UNKNOWN:
            return None
        written = read_number(text)
        scale = self._scale(written.unit)
        by_mark = {mark: self._checked(float(n / scale)) for mark, n in written.by_mark.items()}
        return self._choose(by_mark)

    def _scale(self, unit: str) -> Decimal:
        if unit == "seconds" and self._seconds:
            return self._seconds
        is_amount = self.field.type is FieldType.NUMBER and not self._seconds
        if unit == "%" and (is_amount or self.field.type is FieldType.FRACTION):
            return Decimal(1)
        if unit and (unit == "seconds" or not is_amount):
            raise ValueError("has a unit that this column cannot have")
        if unit:
            self._currency = self._currency or unit
            if unit != self._currency:
                raise ValueError(f"is not in {self._currency}, as the rows above it are")
        return Decimal(1)

    def _checked(self, number: float) -> Any:
        field = self.field
        if not -_LARGEST < number < _LARGEST:
            return BadCell("is not a number" if number != number else "is too large")
        if field.minimum is not None and number < field.minimum:
            return BadCell(f"is less than {field.minimum:g}")
        if field.type is FieldType.INTEGER:
            return int(number) if number == math.floor(number) else BadCell("is not a whole number")
        if field.type is FieldType.FRACTION and number > 1:
            return BadCell("is more than 1. Write a share as 0.85 or as 85%")
        return float(number)

    def _time(self, cell: Any) -> Any:
        if isinstance(cell, date):
            return instant(cell, self._zone)
        if type(cell) is float or type(cell) is int:
            return from_serial(cell, self._zone)
        text = cell_text(cell).strip()
        if text.casefold() in _UNKNOWN:
            return None
        read = read_time(text, self._zone, self._given)
        return read if isinstance(read, str) else self._choose(read)

    def _choose(self, by_answer: dict[str, Any]) -> Any:
        if self._given:
            cause = f"does not fit the {self.option.replace('_', ' ')} given ({self._given})"
            return by_answer.get(self._given, BadCell(cause))
        if len(by_answer) == 1 and by_answer.keys() != self.shown:
            self.shown = by_answer.keys() & (by_answer if self.shown is None else self.shown)
        values = set(by_answer.values())
        return values.pop() if len(values) == 1 else _Either(by_answer)


def _with_truths_apart(cells: Sequence[Any]) -> Sequence[Any]:
    """As keys of a dictionary, True and 1 are one."""
    types = set(map(type, cells))
    if bool in types and types & {int, float}:
        return [cell_text(cell) if isinstance(cell, bool) else cell for cell in cells]
    return cells


def words_of(field: TableField) -> dict[str, str]:
    is_yes_or_no = field.type is FieldType.YES_NO or {"yes", "no"} <= set(field.choices)
    words = (_YES_OR_NO if is_yes_or_no else {}) | dict(field.synonyms)
    words |= {choice: choice for choice in field.choices}
    return {fold(word): meant for word, meant in words.items()}
