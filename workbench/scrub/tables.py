"""Scrubbing a stored table by what its kind declares. What it does not declare is text."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

from workbench.base.records import Origin
from workbench.model.evidence.table import FieldType, StoredTable, TableField
from workbench.scrub.harvest import declared_fields
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.text import TextRules
from workbench.scrub.times import Precision
from workbench.scrub.walk import Place

_QUOTES_THE_FILE = re.compile(r"(?<=: )|(?=‘)")
_SHORTEST_LEAD = 3
_REMEMBERED = 4096


def scrub_notes(table: StoredTable, place: Place, rules: TextRules) -> tuple[str, ...]:
    """Keep the reader's own words, up to where a note begins to quote the file."""
    notes = []
    for number, note in enumerate(table.notes):
        lead = _QUOTES_THE_FILE.split(note)[0]
        if len(lead.split()) < _SHORTEST_LEAD or not is_own_wording(lead):
            lead = ""
        rest = rules(note[len(lead) :], Origin.OBSERVED, (*place, number))
        notes.append(lead + rest)
    return tuple(notes)


def scrub_columns(
    table: StoredTable, place: Place, rules: TextRules, times: Precision = Precision.EXACT
) -> dict[str, list[Any]]:
    fields = declared_fields(table)
    columns = {}
    for name, cells in table.columns.items():
        field, here = fields.get(name), (*place, name)
        shown = name if field else rules(name, None, place)
        columns[shown] = _column(cells, field, here, rules, times)
    return columns


def _column(
    cells: list[Any], field: TableField | None, place: Place, rules: TextRules, times: Precision
) -> list[Any]:
    def scrub(cell: Any) -> Any:
        return None if cell is None else _cell(cell, field, place, rules, times)

    # Only a review counts how often a text occurs. An export scrubs a repeated one once.
    scrub_text = scrub if rules.keeps_every_passage else lru_cache(_REMEMBERED)(scrub)
    return [scrub_text(cell) if type(cell) is str else scrub(cell) for cell in cells]


def _cell(
    cell: Any, field: TableField | None, place: Place, rules: TextRules, times: Precision
) -> Any:
    if field is None:
        return rules(str(cell), None, place)
    # Whoever wrote a cell, it was not written for the report.
    origin = Origin.OBSERVED if field.origin is Origin.AUTHORED else field.origin
    if field.type is FieldType.TEXT:
        return rules(str(cell), origin, place, field.noun)
    if field.type is FieldType.LIST:
        return "|".join(rules(part, origin, place, field.noun) for part in str(cell).split("|"))
    if isinstance(cell, bool | int | float):
        return cell
    if cell in field.choices:
        return rules.clear(cell)
    if field.type is FieldType.TIME and _is_time(cell):
        moment = datetime.fromisoformat(cell)
        return rules.clear(cell if times.cut(moment) == moment else times.cut(moment).isoformat())
    return rules(str(cell), None, place)


def has_times(table: StoredTable) -> bool:
    fields = declared_fields(table).values()
    return any(any(table.columns.get(f.name, ())) for f in fields if f.type is FieldType.TIME)


def _is_time(cell: Any) -> bool:
    try:
        datetime.fromisoformat(cell)
    except (TypeError, ValueError):
        return False
    return True
