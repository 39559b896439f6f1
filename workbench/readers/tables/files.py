"""From a file's bytes to its sheets, by what it holds more than by how it is named."""

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.readers.tables.delimited import decode, read_delimited
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.json_rows import json_grids, read_json_lines
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.workbook import read_workbook

WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
JSON_LINES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", *JSON_LINES, *WORKBOOKS, *OTHER_WORKBOOKS)

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_grids(name: str, content: bytes, mapping: Mapping, *, any_list: bool) -> list[Grid]:
    """With `any_list`, every list in a JSON object is a sheet. A refusal gives only the cause."""
    name = name.lower()
    if content.startswith(_OLD_OFFICE):
        raise Refusal("it has a password, or is an old .xls file. Save it as a plain .xlsx or CSV")
    if content.startswith(_ZIP):
        if name.endswith(OTHER_WORKBOOKS):
            raise Refusal("this kind of workbook is not read. Save it as .xlsx or CSV")
        return read_workbook(content)
    if name.endswith(WORKBOOKS):
        raise Refusal("it is empty" if not content else "it is damaged, or is not a workbook")
    if name.endswith((".json", *JSON_LINES)):
        return _read_json(content, mapping, any_list, by_lines=name.endswith(JSON_LINES))
    fields = (field.name for kind in table_kinds().values() for field in kind.fields)
    known = {fold(header) for header in (*fields, *mapping.columns.values()) if header}
    return [read_delimited(content, mapping.encoding, known)]


def _read_json(content: bytes, mapping: Mapping, any_list: bool, *, by_lines: bool) -> list[Grid]:
    """Either form turns up under the other's extension."""
    text, notes = decode(content, mapping.encoding)
    text = text.strip()
    first_line = text.partition("\n")[0].strip()
    whole_object = first_line.startswith("{") and first_line.endswith("}")
    if (whole_object and first_line != text) or (by_lines and not text.startswith("[")):
        return [read_json_lines(content, mapping.encoding)]
    document = parse_json(text.encode(errors="replace"))
    grids = json_grids(document, table_kinds(), any_list)
    for grid in grids:
        grid.notes = notes
    return grids
