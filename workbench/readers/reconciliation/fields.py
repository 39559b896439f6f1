"""A pair of columns, read for comparing: what kind they hold, and whether two values agree."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import ColumnPair, FileForm, ValueKind
from workbench.readers.comparison import (
    Match,
    Moment,
    agreed,
    compare,
    compare_currencies,
    compare_moments,
)
from workbench.readers.reconciliation.encodings import in_fitting_code_page
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.values import (
    Amount,
    Value,
    is_whole,
    kind_of,
    plain,
    plain_column,
    read_values,
    written,
)
from workbench.readers.tables.grid import each_cell
from workbench.readers.tables.spelling import fold

_MONEY_NAME = re.compile(
    "amount|total|price|value|gross|net$|cost|betrag|summe|preis|brutto|netto|wert|montant|importe"
    "|^(debit|credit|wrbtr|dmbtr)$"
)
_IDENTIFIER_NAME = re.compile("(cent(er|re)|stelle|code|id|no|nr|number|type|key|account|date)$")
DATE_NAME = re.compile("^date|date$|datum|fecha")
_QUANTITY_NAME = re.compile("quantity|qty|menge|anzahl")
_ZERO_LED = re.compile(r"0\d+")
_LEAST_TO_SHOW_PADDING = 3


@dataclass
class Field:
    pair: ColumnPair
    """With its columns as the files spell them, and nothing left for the values to decide."""
    expected: list[Value]
    found: list[Value]
    expected_cells: Sequence[Any]
    found_cells: Sequence[Any]

    @property
    def is_amount(self) -> bool:
        return self.pair.kind is ValueKind.AMOUNT

    def of_rows(self, values: list[Value], rows: Sequence[int]) -> list[Value]:
        """Give what the lines of one record say: the sum of amounts, or each distinct value."""
        filled = [values[row] for row in rows if values[row] != ""]
        if self.is_amount and len(filled) > 1 and (total := _sum(filled)) is not None:
            return [total]
        if self.is_amount and len(filled) > 1:
            return [" + ".join(map(str, filled))]
        return list(dict.fromkeys(filled)) or [""]

    def match(self, expected: Sequence[int], found: Sequence[int], *, exactly: bool) -> Match:
        """Compare the lines of an expected item with those of its record."""
        wanted, there = self.of_rows(self.expected, expected), self.of_rows(self.found, found)
        if wanted == there:
            return Match.SAME
        table = [[self._compare(a, b, exactly) for b in there] for a in wanted]
        # Every value on either side needs its like on the other.
        return worst(map(_best, (*table, *zip(*table, strict=True))))

    def _compare(self, wanted: Value, found: Value, exactly: bool) -> Match:
        tolerance = None if exactly else self.pair.tolerance
        if wanted == found:
            return Match.SAME
        if "" in (wanted, found):
            is_zero = self.is_amount and Decimal(0) in (wanted, found)
            return Match.SAME if is_zero else Match.DIFFERENT
        if isinstance(wanted, str) and isinstance(found, str):
            if tolerance and self.pair.kind is ValueKind.TEXT:
                wanted, found = wanted[: int(tolerance)], found[: int(tolerance)]
            return compare(wanted, found)
        if isinstance(wanted, str) or isinstance(found, str):
            # Digits may be the right value in a form that is not read. Words are not.
            unread = wanted if isinstance(wanted, str) else str(found)
            return Match.UNCLEAR if re.search(r"\d", unread) else Match.DIFFERENT
        if isinstance(wanted, tuple) and isinstance(found, tuple):
            return agreed({_compare_dates(a, b, tolerance) for a in wanted for b in found})
        return self._compare_amounts(as_amount(wanted), as_amount(found), tolerance or Decimal(0))

    def _compare_amounts(self, wanted: Amount, found: Amount, tolerance: Decimal) -> Match:
        def one(a: Decimal, b: Decimal) -> Match:
            allowed = abs(a) * tolerance / 100 if self.pair.is_percent else tolerance
            return Match.SAME if abs(a - b) <= allowed else Match.DIFFERENT

        units = {wanted.unit, found.unit}
        if len(units) == 2 and units & {"%", "seconds"}:
            return Match.UNCLEAR
        match = agreed({one(a, b) for a in wanted.readings for b in found.readings})
        if match is Match.SAME and len(units - {""}) == 2:
            return compare_currencies(wanted.written, wanted.unit, found.written, found.unit)
        return match


def worst(matches: Iterable[Match]) -> Match:
    seen = set(matches)
    return next((m for m in (Match.DIFFERENT, Match.UNCLEAR) if m in seen), Match.SAME)


def _best(matches: Sequence[Match]) -> Match:
    return next((m for m in (Match.SAME, Match.UNCLEAR) if m in matches), Match.DIFFERENT)


def as_amount(value: Value) -> Amount:
    """Give any value as an amount. One that is none has no reading."""
    if isinstance(value, Amount):
        return value
    return Amount((value,) if isinstance(value, Decimal) else ())


def _sum(values: list[Value]) -> Value | None:
    amounts = [as_amount(value) for value in values]
    units = {amount.unit for amount in amounts} - {""}
    if len(units) > 1 or any(len(amount.readings) != 1 for amount in amounts):
        return None
    total = sum((amount.readings[0] for amount in amounts), Decimal(0))
    return Amount((total,), units.pop(), amounts[0].written) if units else total


def _compare_dates(wanted: Moment, found: Moment, days: Decimal | None) -> Match:
    if days:
        apart = wanted.written - found.written
        if not (wanted.has_time and found.has_time):
            apart = wanted.written.date() - found.written.date()
        if abs(apart) / timedelta(days=1) <= days:
            return Match.SAME
    return compare_moments(wanted, found)


def shown(cells: Sequence[Any], rows: Sequence[int], *, is_amount: bool) -> str:
    """Write what the lines of one record hold, as their file has it."""
    texts = [text for row in rows if (text := written(cells[row]))]
    return " + ".join(texts) if is_amount else ", ".join(dict.fromkeys(texts))


def kind_of_pair(pair: ColumnPair, expected: Sheet, records: Sheet) -> ValueKind:
    columns = expected.cells(pair.expected), records.cells(pair.record)
    kinds = set(map(kind_of, columns))
    names = fold(pair.expected), fold(pair.record)
    if ValueKind.DATE in kinds:
        return ValueKind.DATE
    are_days = all(DATE_NAME.search(name) and not _MONEY_NAME.search(name) for name in names)
    if ValueKind.AMOUNT in kinds and are_days:
        return ValueKind.DATE
    if ValueKind.AMOUNT in kinds or pair.opposite_sign or pair.is_percent:
        return ValueKind.AMOUNT
    if not all(map(is_whole, columns)):
        return ValueKind.TEXT
    # Whole numbers do not show what they are, so their names must.
    if any(map(DATE_NAME.search, names)):
        return ValueKind.DATE
    is_counted = any(is_named_money(name) or _QUANTITY_NAME.search(name) for name in names)
    return ValueKind.AMOUNT if is_counted or pair.tolerance else ValueKind.TEXT


def is_named_money(column: str) -> bool:
    """Whether a name says money, as "Net amount" does and "Cost centre" does not."""
    return bool(_MONEY_NAME.search(fold(column))) and not _IDENTIFIER_NAME.search(fold(column))


def read_field(pair: ColumnPair, expected: Sheet, records: Sheet, form: FileForm) -> Field:
    kind = pair.kind or kind_of_pair(pair, expected, records)
    if kind is not ValueKind.AMOUNT and (pair.opposite_sign or pair.is_percent):
        raise Refusal(f"{pair.expected} holds no amounts, so it has no sign and no percentage.")
    if kind is ValueKind.TEXT and pair.tolerance and pair.tolerance % 1:
        raise Refusal(f"{pair.expected} holds text, so its tolerance is a number of characters.")
    cells = expected.cells(pair.expected), records.cells(pair.record)
    if kind is ValueKind.TEXT:
        recoded = in_fitting_code_page(records, pair.record, cells[0])
        cells = in_fitting_code_page(expected, pair.expected, recoded), recoded
        wanted = _texts(expected, pair.expected, cells[0])
        found = _texts(records, pair.record, cells[1])
    else:
        wanted = read_values(expected, pair.expected, kind, form)
        found = read_values(records, pair.record, kind, form)
    padded = pair.padded
    if padded is None:
        padded = kind is ValueKind.TEXT and _shows_padding(wanted, found)
    if padded:
        wanted, found = list(map(unpadded, wanted)), list(map(unpadded, found))
    if pair.opposite_sign:
        found = list(map(negated, found))
    decided = {
        "expected": expected.label(pair.expected),
        "record": records.label(pair.record),
        "kind": kind,
        "padded": padded,
    }
    return Field(pair.model_copy(update=decided), wanted, found, *cells)


def _texts(sheet: Sheet, column: str, cells: Sequence[Any]) -> list[Value]:
    is_as_read = cells is sheet.cells(column)
    return list(plain_column(sheet, column) if is_as_read else each_cell(plain, cells))


def unpadded(value: Value) -> Value:
    if isinstance(value, str) and value[:1] == "0" and _ZERO_LED.fullmatch(value):
        return value.lstrip("0") or "0"
    return value


def _shows_padding(expected: list[Value], records: list[Value]) -> bool:
    """Whether one file pads its numbers as a rule. A zero lost here and there is an error."""
    starting = [v for v in (*expected, *records) if isinstance(v, str) and v[:1] == "0"]
    if not (led := set(filter(_ZERO_LED.fullmatch, starting))):
        return False
    wanted, found = set(expected), set(records)
    bare_wanted, bare_found = set(map(unpadded, wanted)), set(map(unpadded, found))
    if len(bare_wanted) < len(wanted):
        return False  # The zeros tell two expected items apart.
    exact = len(led & wanted & found)
    loose = len(bare_wanted & bare_found) - len(wanted & found)
    is_enough = loose >= _LEAST_TO_SHOW_PADDING or 2 * loose > len(wanted)
    return is_enough and loose > 2 * exact


def negated(value: Value) -> Value:
    if isinstance(value, Amount):
        return Amount(tuple(-reading for reading in value.readings), value.unit, value.written)
    return -value if isinstance(value, Decimal) else value
