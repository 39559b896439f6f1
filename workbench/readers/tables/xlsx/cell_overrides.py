"""A look at a workbook's XML before the spreadsheet library reads it.

That library gives an error cell as a blank, and drops the zeros that a number format shows in
front of an identifier.
"""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, field

from workbench.readers.tables.grid import BrokenCell, NotATable
from workbench.readers.tables.spelling import column_index
from workbench.readers.tables.xlsx.size import chunks, refuse_large_parts, refuse_large_sheets
from workbench.readers.xml_tree import parse_xml

_PLACE = re.compile(rb' r="([A-Z]+)(\d{1,10})"')
_CELL = re.compile(rb"<(?:\w+:)?c( [^>]*[^/>])>(.{0,10000}?)</(?:\w+:)?c>", re.DOTALL)
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)<")
_STYLE = re.compile(rb' s="(\d+)"')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>|</c>)")
_NEVER_CALCULATED = BrokenCell(
    "=", "is a formula with no result. Open the workbook and save it again"
)

Place = tuple[int, int]


@dataclass
class CellOverrides:
    """A sheet's cells that the library misreads, by row and column, each counted from zero."""

    broken: dict[Place, BrokenCell] = field(default_factory=dict)
    padded: dict[Place, int] = field(default_factory=dict)
    """How many digits the cell's format shows."""


def scan_workbook(content: bytes) -> dict[str, CellOverrides]:
    """Find each sheet's cell overrides. Refuses what would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        refuse_large_parts(archive)
        if "xl/workbook.xml" not in archive.namelist():
            raise NotATable("it is not an XLSX workbook")
        paths, widths = _sheet_paths(archive), _padding_styles(archive)
        refuse_large_sheets(archive, paths)
        return {sheet: _scan_sheet(archive, path, widths) for sheet, path in paths.items()}


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    with archive.open("xl/_rels/workbook.xml.rels") as stream:
        targets = {link.get("Id"): link.get("Target", "") for link in parse_xml(stream)}
    with archive.open("xl/workbook.xml") as stream:
        sheets = list(parse_xml(stream).iter("sheet"))
    paths = {}
    for sheet in sheets:
        link = next((value for key, value in sheet.items() if key.endswith(":id")), "")
        path = posixpath.normpath(posixpath.join("/xl", targets[link]))
        paths[sheet.get("name", "")] = path.lstrip("/")
    return paths


def _padding_styles(archive: zipfile.ZipFile) -> dict[bytes, int]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    with archive.open("xl/styles.xml") as stream:
        styles = parse_xml(stream)
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.findall("numFmts/numFmt")}
    used = (codes.get(style.get("numFmtId"), "") for style in styles.findall("cellXfs/xf"))
    return {b"%d" % n: len(code) for n, code in enumerate(used) if re.fullmatch("00+", code)}


def _scan_sheet(archive: zipfile.ZipFile, path: str, widths: dict[bytes, int]) -> CellOverrides:
    found = CellOverrides()
    marks = [b' t="e"', *(b' s="%b"' % style for style in widths)]
    for chunk in chunks(archive, path):
        if any(mark in chunk for mark in marks) or _NO_RESULT.search(chunk):
            _note_overrides(chunk, widths, found)
    return found


def _note_overrides(chunk: bytes, widths: dict[bytes, int], found: CellOverrides) -> None:
    for attributes, inside in _CELL.findall(chunk):
        if not (reference := _PLACE.search(attributes)):
            continue
        place = (int(reference[2]) - 1, column_index(reference[1].decode()))
        value, style = _VALUE.search(inside), _STYLE.search(attributes)
        if b' t="e"' in attributes:
            shown = value[1].decode(errors="replace") if value else "#"
            found.broken[place] = BrokenCell(shown, "is a spreadsheet error")
        elif not value and inside.startswith(b"<f") and b' t="str"' not in attributes:
            found.broken[place] = _NEVER_CALCULATED
        elif style and style[1] in widths:
            found.padded[place] = widths[style[1]]
