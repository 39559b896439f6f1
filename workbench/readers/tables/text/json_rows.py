"""Tables held as JSON or JSON Lines: one object, or one list, for each row."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_CELLS, OverLimit
from workbench.readers.tables.exports.nested import cell_of
from workbench.readers.tables.exports.recognition import FIRST_ROWS, is_export_row
from workbench.readers.tables.grid import Grid, NotATable, refuse_if_too_long
from workbench.readers.tables.kinds import are_columns_of_evidence, table_kinds
from workbench.readers.tables.pages import page_of
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.trouble_words import ending_told
from workbench.readers.text import decode

_LISTS_OF_ROWS = ("rows", "data", "records", "items", "value")
_LINES_NAMED = 20


def read_json_lines(content: bytes, encoding: str = "") -> Grid:
    text, notes = decode(content, encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    refuse_if_too_long(text.rstrip().count("\n") + 2)
    records, numbers, bad = [], [], list[str]()
    for number, line in enumerate(text.split("\n"), start=1):
        if len(bad) > _LINES_NAMED:
            break
        if not line.strip():
            continue
        try:
            record = parse_json(line.encode(errors="replace"))
        except OverLimit as error:
            raise OverLimit(f"line {number}: {error}") from error
        except Refusal as error:
            bad.append(f"line {number}: {error}")
            continue
        if isinstance(record, dict):
            records.append(record)
            numbers.append(number)
        else:
            bad.append(f"line {number}: it is not an object")
    if bad:
        more = ["and more"] if len(bad) > _LINES_NAMED else []
        raise Refusal("; ".join([*bad[:_LINES_NAMED], *more]))
    if not records:
        raise NotATable("it is empty")
    grid = _of_objects(records, "", numbers)
    grid.notes = notes
    return grid


def json_grids(document: Any, any_list: bool, is_named: bool) -> list[Grid]:
    """A list of rows, or an object that holds such lists as a workbook holds sheets.

    Other tools' files hold lists of objects too. So a list counts only under a telling name,
    unless the user has said that this is a table, or chose the file and its keys are a table's.
    """
    if not isinstance(document, dict):
        lists = {"": document}
    elif rows := _rows_of_frame(document):
        lists = {"": rows}
    elif is_export_row(document):  # PowerShell writes a list of one without its brackets.
        lists = {"": [document]}
    else:
        telling = {*_LISTS_OF_ROWS, *map(fold, table_kinds())}
        lists = {key: rows for key, rows in document.items() if any_list or fold(key) in telling}
        if is_named or any(map(_holds_rows, lists.values())):
            lists |= {key: rows for key, rows in document.items() if _starts_as_table(rows)}
        lists |= {key: rows for key, rows in document.items() if _starts_as_export(rows)}
    grids = [_grid(name, rows) for name, rows in lists.items() if _holds_rows(rows)]
    if not grids:
        raise NotATable("it holds no list of rows")
    for grid in grids:
        if grid.name:
            page = page_of(document, grid.name)
            # A total beside several lists may be that of any of them.
            grid.page = page if len(grids) == 1 else replace(page, total=0)
    return grids + _lists_of_errors(document, lists) if "" not in lists else grids


def _lists_of_errors(document: dict[str, Any], taken: Collection[str]) -> list[Grid]:
    """A tool may list the items that failed beside its results, with other keys."""
    return [
        _grid(key, rows)
        for key, rows in document.items()
        if key not in taken and ending_told(key) and _holds_rows(rows)
        if all(isinstance(row, dict) for row in rows)
    ]


def _starts_as_table(rows: Any) -> bool:
    first = rows[0] if isinstance(rows, list) and rows else None
    return isinstance(first, dict) and are_columns_of_evidence(first)


def _starts_as_export(rows: Any) -> bool:
    return isinstance(rows, list) and any(map(is_export_row, rows[:FIRST_ROWS]))


def _rows_of_frame(document: dict[str, Any]) -> list[Any] | None:
    """A data frame's other forms: the names apart from the rows, or a list for each column."""
    names, data = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(data, list) and data and isinstance(data[0], list):
        return [names, *data]
    if not are_columns_of_evidence(document):
        return None
    columns = list(document.values())
    if all(isinstance(column, dict) for column in columns):
        labels = dict.fromkeys(chain.from_iterable(columns))
        return [{name: cells.get(label) for name, cells in document.items()} for label in labels]
    if not all(isinstance(column, list) for column in columns):
        return None
    if len(set(map(len, columns))) > 1:
        raise Refusal("its columns are not all of one length")
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def _holds_rows(rows: Any) -> bool:
    return isinstance(rows, list) and any(isinstance(row, dict | list) for row in rows)


def _grid(name: str, rows: list[Any]) -> Grid:
    refuse_if_too_long(len(rows) + 1)
    if all(isinstance(row, list) for row in rows):
        return Grid([list(map(cell_of, row)) for row in rows], name)
    others = [str(n) for n, row in enumerate(rows, start=1) if not isinstance(row, dict)]
    if others:
        raise Refusal(f"these rows are not objects: {', '.join(others[:_LINES_NAMED])}")
    return _of_objects(rows, name, list(range(1, len(rows) + 1)))


def _of_objects(records: list[dict[str, Any]], name: str, numbers: list[int]) -> Grid:
    # One object may spell a key differently from the others, and its value must not be lost.
    spellings: dict[str, list[str]] = {}
    for key in dict.fromkeys(chain.from_iterable(records)):
        spellings.setdefault(fold(key), []).append(key)
    columns: list[list[str]] = []
    for keys in spellings.values():
        clash = len(keys) > 1 and any(len(record.keys() & keys) > 1 for record in records)
        columns += [[key] for key in keys] if clash else [keys]
    if len(columns) * len(records) > MAX_CELLS:
        raise NotATable("its objects have too many different keys to be rows of a table")
    cells = [_column(records, keys) for keys in columns]
    rows = [[keys[0] for keys in columns], *map(list, zip(*cells, strict=True))]
    return Grid(rows, name, numbers=[0, *numbers], has_fixed_header=True)


def _column(records: list[dict[str, Any]], keys: list[str]) -> list[Any]:
    if len(keys) == 1:
        return [cell_of(record.get(keys[0])) for record in records]
    return [cell_of(next((r[key] for key in keys if key in r), None)) for r in records]
