"""Telling a row of a table from a title, a footnote, a total or a further header."""

from typing import Any

from workbench.model.evidence.table import FieldType
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold

_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt")
_FREE_TEXT = (FieldType.TEXT, FieldType.LIST)
_LONGEST_NAME = 200
_LEAST_WORDS_OF_A_REMARK = 3


def _texts(row: list[Any]) -> list[str]:
    return [text for cell in row if (text := cell_text(cell).strip())]


def folded_names(row: list[Any]) -> list[str]:
    """Fold a row's cells as names, without the empty ones at its end."""
    names = [fold(cell_text(cell)[:_LONGEST_NAME]) for cell in row]
    while names and not names[-1]:
        names.pop()
    return names


def is_header(row: list[Any], layout: Layout) -> bool:
    """Whether most of its cells name the columns of this table, or those of one known kind."""
    names = set(filter(None, folded_names(row)))
    headers = [{fold(field.name) for field in kind.fields} for kind in table_kinds().values()]
    known = max(len(names & header) for header in (*headers, set(folded_names(layout.names))))
    return known >= 2 and 2 * known > len(names)


def _values(row: list[Any], layout: Layout, mapping: Mapping) -> dict[str, Any] | None:
    """Its values that are not blank, or None where it could not be a row of the table."""
    values = {}
    for field in layout.kind.fields if layout.kind else ():
        if (place := layout.places.get(field.name)) is not None:
            column = Column(field, row[place : place + 1] or [""], mapping)
            (value,), _ = column.values(None)
            if type(value) is BadCell and not column.is_ambiguous:
                return None
            if value is not None:
                values[field.name] = value
    return values


def is_data(row: list[Any], layout: Layout, mapping: Mapping) -> bool:
    """Whether a row reads as data.

    Any words pass for free text, so where there is nothing else the row must be full.
    """
    values = _values(row, layout, mapping)
    if layout.kind is None or values is None or len(values) < 2:
        return False
    typed = {f.name for f in layout.kind.fields if f.type not in _FREE_TEXT} & layout.places.keys()
    return bool(typed & values.keys()) if typed else len(values) == len(layout.places) > 2


def is_total(row: list[Any], layout: Layout, mapping: Mapping) -> bool:
    label, *figures = _texts(row) or [""]
    if fold(label) not in _TOTALS or not all(any(map(str.isdigit, cell)) for cell in figures):
        return False
    # An invoice has a field called total, and its row names a case as well.
    required = sum(field.required for field in layout.kind.fields) if layout.kind else 0
    return required < 2 or not _values(row, layout, mapping)


def is_remark(row: list[Any]) -> bool:
    texts = _texts(row)
    return len(texts) == 1 and len(texts[0].split()) >= _LEAST_WORDS_OF_A_REMARK
