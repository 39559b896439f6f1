"""The money at stake in a difference, by currency."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from workbench.readers.reconciliation.fields import Field, as_amount, is_named_money
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.values import Amount, Value, written
from workbench.readers.tables.spelling import fold

Money = dict[str, Decimal]
"""Amounts by currency, which is "" where the files name none."""

_CURRENCY_NAME = re.compile(
    "^(doc(ument)?|invoice)?(currency|curr|ccy)(code)?$|währung|waers|devise"
)


def money_field(fields: Sequence[Field]) -> Field | None:
    """Choose the compared amount that is named like money, or else the first."""
    amounts = [field for field in fields if field.is_amount]
    named = (f for f in amounts if is_named_money(f.pair.expected) or is_named_money(f.pair.record))
    return next(named, amounts[0] if amounts else None)


def names_a_currency(column: str) -> bool:
    return bool(_CURRENCY_NAME.search(fold(column)))


def currency_cells(sheet: Sheet) -> Sequence[Any] | None:
    named = (cells for name, cells in sheet.columns.items() if names_a_currency(name))
    return next(named, None)


def in_currency(values: list[Value], sheet: Sheet, others: list[Value]) -> list[Value]:
    """Give amounts the currency that their file states beside them, if the others have one."""
    cells = currency_cells(sheet)
    if cells is None or not any(isinstance(other, Amount) and other.unit for other in others):
        return values
    codes = (written(cell).upper() for cell in cells)
    return [
        Amount((value,), code, code) if code and isinstance(value, Decimal) else value
        for value, code in zip(values, codes, strict=True)
    ]


class Amounts:
    """The money in the rows of one file."""

    def __init__(self, sheet: Sheet, values: Sequence[Value] | None) -> None:
        self._values = values
        self._currencies = currency_cells(sheet)

    def net(self, rows: Iterable[int]) -> Money:
        money: Money = {}
        for row in rows if self._values else ():
            amount = as_amount(self._values[row] if self._values else "")
            if len(amount.readings) == 1:
                stated = written(self._currencies[row]).upper() if self._currencies else ""
                unit = stated or amount.unit
                money[unit] = money.get(unit, Decimal(0)) + amount.readings[0]
        return money


def total(parts: Iterable[Money]) -> Money:
    """Add up the sizes, so that a credit does not cancel a debit."""
    money: Money = {}
    for part in parts:
        for unit, amount in part.items():
            money[unit] = money.get(unit, Decimal(0)) + abs(amount)
    if len(money) == 2 and "" in money:  # One file names the currency, and the other does not.
        return {max(money): sum(money.values(), Decimal(0))}
    return money


def apart(wanted: Money, found: Money) -> Money:
    """Give how far two amounts lie apart, or the expected one where they cannot be subtracted."""
    units = {*wanted, *found} - {""}
    if len(units) > 1 or len(wanted) != 1 or len(found) != 1:
        return wanted or found
    return {"".join(units): sum(wanted.values(), Decimal(0)) - sum(found.values())}


def money_text(money: Money) -> str:
    """Put the currency first, as the economics do."""
    return " and ".join(f"{unit} {amount:,.2f}".strip() for unit, amount in sorted(money.items()))
