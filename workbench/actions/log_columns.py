"""The columns of the log row that each trial came from, read again from the stored file."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pydantic_core

from workbench.actions.importing.tables.overlap import SOURCE_ROW
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.evidence.table import RUN_ID_COLUMN, StoredTable
from workbench.readers.tables.files import read_grids
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import TRIALS
from workbench.storage.content_store import ContentStore


def log_columns(tables: Sequence[StoredTable], store: ContentStore) -> Rows:
    """Give a row for each run that a table of trials brought, with its id in `RUN_ID_COLUMN`.

    The other columns have the file's names and cells, and None for a blank. A key inside a JSON
    cell is a column such as `Specific Data.Amount`. Of several files, the last counts.
    """
    parts = [
        columns_of(table, stored_rows(store.read(table.rows_sha256)), content)
        for table in tables
        if is_log(table) and (content := store.read(table.sha256))
    ]
    names = dict.fromkeys(name for part in parts for name in part.columns)
    whole = Rows({name: [cell for part in parts for cell in part[name]] for name in names})
    last = {run_id: row for row, run_id in enumerate(whole[RUN_ID_COLUMN])}
    return whole.where(last[run_id] == row for row, run_id in enumerate(whole[RUN_ID_COLUMN]))


def log_rows(
    tables: Sequence[StoredTable], store: ContentStore, progress: Progress
) -> dict[str, str]:
    """By run, its row's filled cells as a JSON object. Text is small, and quick to send."""
    columns = dict(log_columns(tables, store).columns)
    run_ids = columns.pop(RUN_ID_COLUMN, [])

    def row(place: int) -> str:
        cells = ((name, column[place]) for name, column in columns.items())
        return json.dumps({name: cell_text(cell) for name, cell in cells if cell is not None})

    return {run_id: row(place) for place, run_id in enumerate(progress.track("Reading", run_ids))}


def stored_rows(content: bytes) -> Rows:
    return Rows(pydantic_core.from_json(content))


def is_log(table: StoredTable) -> bool:
    """Whether it is a table of trials, and no results file of a test tool."""
    return table.kind == TRIALS.name and not table.format and bool(table.rows_sha256)


def columns_of(table: StoredTable, stored: Rows, content: bytes) -> Rows:
    """Read one table's `log_columns`, given its stored rows and its file."""
    numbers = {run: number for run, number in stored.each(RUN_ID_COLUMN, SOURCE_ROW) if number}
    if not numbers:
        return Rows({})
    grid = _grid_of(table, content)
    by_number = dict(zip(grid.row_numbers(), grid.rows, strict=True))
    header = _header(grid, min(numbers.values()))
    rows = [by_number[number] for number in numbers.values()]
    columns: dict[str, list[Any]] = {}
    for place, label in enumerate(Layout(grid, 0, header, None, {}, []).labels):
        cells = [_unless_blank(row[place]) if place < len(row) else None for row in rows]
        if header[place]:
            columns |= _opened(label, cells)
    return Rows(columns | {RUN_ID_COLUMN: list(numbers)})


def _grid_of(table: StoredTable, content: bytes) -> Grid:
    for grid in read_grids(
        table.path, content, Mapping(encoding=table.encoding), any_list=True, is_named=True
    ):
        if grid.name == table.sheet:
            return grid
    raise Refusal(f"{table.path}: its rows cannot be found in the stored file. Import it again.")


def _header(grid: Grid, first: int) -> list[str]:
    """The fullest row above the first trial's. A title has fewer cells."""
    above = (
        row for number, row in zip(grid.row_numbers(), grid.rows, strict=True) if number < first
    )
    names = ([" ".join(cell_text(cell).split()) for cell in row] for row in above)
    return max(names, key=lambda row: sum(map(bool, row)))


def _unless_blank(cell: Any) -> Any:
    return None if isinstance(cell, str) and not cell.strip() else cell


def _opened(label: str, cells: list[Any]) -> dict[str, list[Any]]:
    """Give the column, or one for each key where its cells hold JSON objects."""
    columns: dict[str, list[Any]] = {}
    for row, cell in enumerate(cells):
        for name, value in _leaves(label, cell):
            if name not in columns:
                columns[name] = [None] * len(cells)
            columns[name][row] = value
    return columns


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):  # It is text that only starts like JSON.
            value = pydantic_core.from_json(value)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(f"{name}.{key}", inner)
    elif isinstance(value, list):
        yield name, pydantic_core.to_json(value).decode()
    elif _unless_blank(value) is not None:
        yield name, value
