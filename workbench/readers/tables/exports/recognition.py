"""Finding the mapping that says it is for a file, by the file's columns."""

from itertools import islice
from typing import Any

from workbench.readers.tables.exports.nested import object_in
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.mapping import Mapping, recognising_mappings
from workbench.readers.tables.spelling import fold

FIRST_ROWS = 20
"""How many rows are looked at, for a header or for nested keys."""

_LONGEST_NAME = 200


def find_preset(grid: Grid, given: Mapping) -> Mapping | None:
    """Find the mapping that recognises a sheet, and add the user's answers and columns to it."""
    if given.recognise or given.values or given.constants or given.overrides or given.executions:
        return None  # It is a mapping of its own, and more than answers.
    if grid.has_fixed_header:
        header, *rows = grid.rows[: FIRST_ROWS + 1]
        pairs = (pair for row in rows for pair in zip(header, map(object_in, row), strict=True))
        headers = [{name for key, value in pairs for name in _names({key: value})}]
    else:
        rows = list(islice(filter(any, grid.rows), FIRST_ROWS))
        headers = [{fold(cell_text(cell)[:_LONGEST_NAME]) for cell in row} for row in rows]
    for preset in recognising_mappings():
        if given.kind in ("", preset.kind) and any(_recognises(preset, h) for h in headers):
            answers = given.model_dump(include=set(Mapping.model_fields), exclude_defaults=True)
            return preset.with_answers(**answers | {"columns": preset.columns | given.columns})
    return None


def is_export_row(record: Any) -> bool:
    """Whether a JSON value is a row of an export that some mapping recognises."""
    if not isinstance(record, dict):
        return False
    names = _names(record)
    return any(_recognises(preset, names) for preset in recognising_mappings())


def _names(record: dict[str, Any]) -> set[str]:
    """Fold an object's keys, and the paths of the keys one level down."""
    names = set(map(fold, record))
    for key, value in record.items():
        if isinstance(value, dict):
            names.update(fold(f"{key}.{inner}") for inner in value)
    return names


def _recognises(mapping: Mapping, names: set[str]) -> bool:
    def has(label: str) -> bool:
        return not names.isdisjoint(map(fold, mapping.spellings_of(label)))

    return any(all(map(has, labels)) for labels in mapping.recognise)
