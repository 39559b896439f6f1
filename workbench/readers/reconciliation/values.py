"""A column's cells as text, amounts or dates. The whole column settles what a cell leaves open."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, time
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

from workbench.base.cache import cache_by_identity
from workbench.model.evidence.reconciliation import FileForm, ValueKind
from workbench.model.evidence.table import unless_placeholder
from workbench.readers.comparison import Moment, moments_in, number_in, tidy
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.tables.grid import cell_text, each_cell
from workbench.readers.tables.times import read_time, serial_from_1900

T = TypeVar("T")
_SAMPLE = 200
_NEEDS_NO_TIDYING = re.compile(r"[A-Za-z0-9_/-]*\d", re.ASCII)
_TWO_NUMBERS = re.compile(r"\d\D+\d|/Date")
_NO_DATE = re.compile(r"0{2,4}[./-]?00[./-]?0{2,4}")
_WHOLE_AS_FLOAT = re.compile(r"\d+\.0")
_COMPACT_DATE = re.compile(r"(19|20)\d{6}")
# Nearly every amount is one of these, and they are read five times as fast as the rest.
_CENTS_AFTER_POINT = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)\.\d\d", re.ASCII)
_CENTS_AFTER_COMMA = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d\d", re.ASCII)


@dataclass(frozen=True, slots=True)
class Amount:
    """An amount that has a unit, or that can be read in two ways. A plain one is a `Decimal`."""

    readings: tuple[Decimal, ...]
    unit: str = ""
    written: str = ""


Value = str | Decimal | Amount | tuple[Moment, ...]
"""A date has each of its readings. A blank, and whatever is not of its column's kind, is text."""


def written(cell: Any) -> str:
    """Give a cell's text without the padding and quoting that an export adds."""
    if type(cell) is not str:
        if type(cell) is float and not cell.is_integer():
            return format(Decimal(f"{cell:.15g}"), "f")  # A float's last digits are noise.
        return "" if cell is None else cell_text(cell).removesuffix("T00:00:00")
    text = " ".join(cell.split()) if cell.isascii() else tidy(cell)
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text[1:] if text.startswith("'") and text[1:2].isdigit() else text


def plain(cell: Any) -> str:
    """Give the text by which a cell is compared."""
    if type(cell) is str and _NEEDS_NO_TIDYING.fullmatch(cell):
        return cell.lower()
    text = unless_placeholder(written(cell)).casefold()
    return text[:-2] if text.endswith(".0") and _WHOLE_AS_FLOAT.fullmatch(text) else text


@cache_by_identity
def plain_column(sheet: Sheet, column: str) -> Sequence[str]:
    return each_cell(plain, sheet.cells(column))


def sample(cells: Sequence[Any]) -> list[Any]:
    """Take some of a column's filled cells, from all along it."""
    spread = cells[:: max(1, len(cells) // _SAMPLE)]
    return [c for c in spread if plain(c)] or list(islice(filter(plain, filter(None, cells)), 20))


def kind_of(cells: Sequence[Any]) -> ValueKind:
    """Say what most cells are. Whole numbers count as text, since they may be identifiers.

    45000.10 is an amount, though a spreadsheet counts days so: as a date it would equal 45000.95.
    """
    texts = [written(cell) for cell in sample(cells)]
    numbers = [text for text in texts if number_in(text)]
    others = (text for text in texts if text not in numbers)
    dates = sum(bool(_TWO_NUMBERS.search(text) and moments_in(text)) for text in others)
    if 2 * dates > len(texts):
        return ValueKind.DATE
    are_amounts = 2 * len(numbers) > len(texts) and not is_whole(numbers)
    return ValueKind.AMOUNT if are_amounts else ValueKind.TEXT


def is_whole(cells: Sequence[Any]) -> bool:
    """Whether a column holds nothing but whole numbers, as far as a sample shows."""
    return all(plain(cell).isdigit() for cell in sample(cells))


def read_values(sheet: Sheet, column: str, kind: ValueKind, form: FileForm) -> list[Value]:
    """Read a column of amounts or of dates."""
    cells = sheet.cells(column)
    if kind is ValueKind.AMOUNT:
        return _amounts(sheet, cells, form)
    read = _dates(sheet, dict.fromkeys(cells), form)
    return list(map(read.__getitem__, cells))


def _shown(readings: Iterable[Mapping[str, object]]) -> set[str]:
    """Name the conventions that some cell can only have been written in."""
    return {next(iter(by_name)) for by_name in readings if len(by_name) == 1} - {""}


def _settled(by_name: Mapping[str, T], conventions: set[str]) -> tuple[T, ...]:
    fitting = [value for name, value in by_name.items() if name in conventions]
    return tuple(dict.fromkeys(fitting or by_name.values()))


def _other_cells(sheet: Sheet, kind: ValueKind) -> Iterable[str]:
    for cells in sheet.columns.values():
        if kind_of(cells) is kind:
            yield from (written(cell) for cell in sample(cells) if type(cell) is str)


def _amounts(sheet: Sheet, cells: Sequence[Any], form: FileForm) -> list[Value]:
    read: list[Value] = []
    marks, unusual = set(), defaultdict(list)
    for row, cell in enumerate(cells):
        text = cell.strip() if type(cell) is str else ""
        signed = "-" + text[:-1] if text.endswith("-") else text
        if "," in signed[-3:] and _CENTS_AFTER_COMMA.fullmatch(signed):
            read.append(Decimal(signed.replace(".", "").replace(",", ".")))
            marks.add("comma")
        elif _CENTS_AFTER_POINT.fullmatch(signed):
            read.append(Decimal(signed.replace(",", "")))
            marks.add("point")
        else:
            read.append("")
            unusual[cell].append(row)
    for cell, value in _unusual_amounts(sheet, unusual, marks, form).items():
        for row in unusual[cell]:
            read[row] = value
    return read


def _unusual_amounts(
    sheet: Sheet, cells: Iterable[Any], marks: set[str], form: FileForm
) -> dict[Any, Value]:
    """`marks` are the decimal marks that the column's other cells have."""
    read: dict[Any, Value] = {}
    others = {}
    for cell in cells:
        text = written(cell)
        if type(cell) is float or type(cell) is int:
            read[cell] = Decimal(text) if Decimal(text).is_finite() else plain(cell)
        elif number := number_in(text):
            others[cell] = number
        else:
            read[cell] = plain(cell)
    marks = marks | _shown(number.by_mark for number in others.values())
    if form.decimal_mark and len(marks) != 1:
        marks = {form.decimal_mark}
    if not marks and any(len(set(number.by_mark.values())) > 1 for number in others.values()):
        elsewhere = filter(None, map(number_in, _other_cells(sheet, ValueKind.AMOUNT)))
        marks = _shown(number.by_mark for number in elsewhere)
    for cell, number in others.items():
        readings = _settled(number.by_mark, marks)
        is_plain = len(readings) == 1 and not number.unit
        read[cell] = readings[0] if is_plain else Amount(readings, number.unit, written(cell))
    return read


def _dates(sheet: Sheet, cells: Iterable[Any], form: FileForm) -> dict[Any, Value]:
    by_cell = {cell: _moments(cell, sheet.counts_from_1904) for cell in cells}
    orders = _shown(by_cell.values())
    if form.date_order and len(orders) != 1:
        orders = {form.date_order}
    if not orders and any(len(by_order) > 1 for by_order in by_cell.values()):
        orders = _shown(map(moments_in, _other_cells(sheet, ValueKind.DATE)))
    orders = orders or _common_orders(by_cell.values())
    return {
        cell: _settled(by_order, orders) or ("" if _NO_DATE.fullmatch(plain(cell)) else plain(cell))
        for cell, by_order in by_cell.items()
    }


def _common_orders(readings: Iterable[Mapping[str, Moment]]) -> set[str]:
    open_ones = [set(by_order) for by_order in readings if len(by_order) > 1]
    return set.intersection(*open_ones) if open_ones else set()


def _moments(cell: Any, counts_from_1904: bool) -> dict[str, Moment]:
    text = written(serial_from_1900(cell) if counts_from_1904 else cell)
    if not isinstance(cell, date) and number_in(text) and not _COMPACT_DATE.fullmatch(text):
        with suppress(ValueError):  # In a column of dates, a number counts days or seconds.
            text = str(read_time(text, UTC, None)).removesuffix("+00:00")
    # Systems write a bare date with a time of midnight.
    return {
        order: replace(moment, has_time=False)
        if moment.written.time() == time() and moment.instant is None
        else moment
        for order, moment in moments_in(text).items()
    }
