"""Scrubbing a stored table by what its kind declares. What it does not declare is text."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from workbench.base.jsonio import parse_json
from workbench.base.records import Origin
from workbench.model.evidence.table import RUN_ID_COLUMN, FieldType, StoredTable, TableField
from workbench.readers.tables.kinds import table_kinds
from workbench.scrub.text import TextRules
from workbench.scrub.walk import Place
from workbench.storage.content_store import ContentStore

_TEXTS = (FieldType.TEXT, FieldType.LIST)


def declared_fields(table: StoredTable) -> dict[str, TableField]:
    kind = table_kinds().get(table.kind)
    return {field.name: field for field in (*kind.fields, *kind.derived)} if kind else {}


def observed_cells(table: StoredTable, store: ContentStore) -> Iterator[str]:
    fields = declared_fields(table)
    columns = parse_json(store.read(table.rows_sha256)) if table.rows_sha256 else table.columns
    for name, cells in columns.items():
        if name == RUN_ID_COLUMN:
            continue
        field = fields.get(name)
        if field is None or (field.type in _TEXTS and field.origin is Origin.OBSERVED):
            texts = (cell for cell in cells if isinstance(cell, str))
            is_list = field is not None and field.type is FieldType.LIST
            yield from (part for text in texts for part in (text.split("|") if is_list else [text]))


def scrub_columns(table: StoredTable, place: Place, rules: TextRules) -> dict[str, list[Any]]:
    fields = declared_fields(table)
    columns = {}
    for name, cells in table.columns.items():
        field, here = fields.get(name), (*place, name)
        shown = name if field else rules(name, None, place)
        columns[shown] = [
            None if cell is None else _cell(cell, field, here, rules) for cell in cells
        ]
    return columns


def _cell(cell: Any, field: TableField | None, place: Place, rules: TextRules) -> Any:
    if field is None:
        return rules(str(cell), None, place)
    # Whoever wrote a cell, it was not written for the report.
    origin = Origin.OBSERVED if field.origin is Origin.AUTHORED else field.origin
    if field.type is FieldType.TEXT:
        return rules(str(cell), origin, place)
    if field.type is FieldType.LIST:
        return "|".join(rules(part, origin, place) for part in str(cell).split("|"))
    if isinstance(cell, bool | int | float):
        return cell
    if cell in field.choices or (field.type is FieldType.TIME and _is_time(cell)):
        return rules.clear(cell)
    return rules(str(cell), None, place)


def _is_time(cell: Any) -> bool:
    try:
        datetime.fromisoformat(cell)
    except (TypeError, ValueError):
        return False
    return True
