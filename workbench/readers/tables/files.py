"""From a file's bytes to its sheets, by what it holds more than by how it is named."""

import re

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.readers.tables.exports.recognition import is_export_row
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.kinds import are_columns_of_evidence, table_kinds
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.text.delimited import read_delimited
from workbench.readers.tables.text.json_rows import json_grids, read_json_lines
from workbench.readers.tables.xlsx.sheets import read_workbook
from workbench.readers.text import decode

WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
JSON_LINES = (".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", *JSON_LINES, *WORKBOOKS, *OTHER_WORKBOOKS)

_START = 1 << 13
_KEY = re.compile(r'"([^"]*)"\s*:')
_SEPARATOR = re.compile(r"[,;\t|]")
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_grids(
    name: str, content: bytes, mapping: Mapping, *, any_list: bool, is_named: bool = False
) -> list[Grid]:
    """Read a file's sheets.

    With `any_list`, every list in a JSON object is a sheet. A refusal gives only the cause.
    """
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
        return _read_json(content, mapping, any_list, is_named, by_lines=name.endswith(JSON_LINES))
    fields = (field.name for kind in table_kinds().values() for field in kind.fields)
    known = {fold(header) for header in (*fields, *mapping.columns.values()) if header}
    return [read_delimited(content, mapping.encoding, known)]


def starts_as_evidence(name: str, content: bytes) -> bool:
    """For a text file that cannot be read whole: whether a line near its top names the columns."""
    if name.endswith((".json", *WORKBOOKS, *OTHER_WORKBOOKS)):
        return False
    names_in = _KEY.findall if name.endswith(JSON_LINES) else _SEPARATOR.split
    lines = decode(content[:_START], errors="ignore")[0].replace("\0", "").splitlines()
    return any(
        are_columns_of_evidence(names)
        or is_export_row(dict.fromkeys(names, ""))
        or (len(names) > 2 and "status" in map(fold, names))  # A home-made log.
        for names in map(names_in, lines)
    )


def _read_json(
    content: bytes, mapping: Mapping, any_list: bool, is_named: bool, *, by_lines: bool
) -> list[Grid]:
    """Read JSON or JSON Lines. Either form turns up under the other's extension."""
    text, notes = decode(content, mapping.encoding)
    text = text.strip()
    first_line = text.partition("\n")[0].strip()
    whole_object = first_line.startswith("{") and first_line.endswith("}")
    if (whole_object and first_line != text) or (by_lines and not text.startswith("[")):
        return [read_json_lines(content, mapping.encoding)]
    document = parse_json(text.encode(errors="replace"))
    grids = json_grids(document, any_list, is_named)
    for grid in grids:
        grid.notes = notes
    return grids
