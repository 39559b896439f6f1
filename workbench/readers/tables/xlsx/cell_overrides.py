"""A look at a workbook's XML before the spreadsheet library reads it.

That library gives an error cell as a blank, and drops the zeros that a number format shows in
front of an identifier.
"""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from workbench.readers.tables.grid import BrokenCell, NotATable
from workbench.readers.tables.spelling import column_index
from workbench.readers.tables.xlsx.size import chunks, refuse_large_parts, refuse_large_sheets
from workbench.readers.xml_tree import parse_xml

_PLACE = re.compile(rb' r="([A-Z]+)(\d{1,10})"')
_CELL = re.compile(rb"<(?:\w+:)?c( [^>]*[^/>])>(.{0,10000}?)</(?:\w+:)?c>", re.DOTALL)
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)<")
_STYLE = re.compile(rb' s="(\d+)"')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>|</c>)")
_ZERO_RESULT = re.compile(rb"(?:</f>|<f [^>]*/>)<v>0</v>")
_NEVER_CALCULATED = BrokenCell(
    "=", "is a formula with no result. Open the workbook, recalculate it and save it again"
)
_ON = ("1", "true")

Place = tuple[int, int]


@dataclass
class CellOverrides:
    """A sheet's cells that the library misreads, by row and column, each counted from zero."""

    broken: dict[Place, BrokenCell] = field(default_factory=dict)
    padded: dict[Place, int] = field(default_factory=dict)
    """How many digits the cell's format shows."""
    counts_from_1904: bool = False


def scan_workbook(content: bytes) -> dict[str, CellOverrides]:
    """Find each sheet's cell overrides. Refuses what would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        refuse_large_parts(archive)
        if "xl/workbook.xml" not in archive.namelist():
            raise NotATable("it is not an XLSX workbook")
        with archive.open("xl/workbook.xml") as stream:
            book = parse_xml(stream)
        paths, widths = _sheet_paths(archive, book), _padding_styles(archive)
        refuse_large_sheets(archive, paths)
        # A writer that cannot calculate stores 0 for each formula, and asks for recalculation.
        is_stale = any(part.get("fullCalcOnLoad") in _ON for part in book.iter("calcPr"))
        found = {name: _scan_sheet(archive, path, widths, is_stale) for name, path in paths.items()}
    for sheet in found.values():
        sheet.counts_from_1904 = any(p.get("date1904") in _ON for p in book.iter("workbookPr"))
    return found


def _sheet_paths(archive: zipfile.ZipFile, book: Element) -> dict[str, str]:
    with archive.open("xl/_rels/workbook.xml.rels") as stream:
        targets = {link.get("Id"): link.get("Target", "") for link in parse_xml(stream)}
    paths = {}
    for sheet in book.iter("sheet"):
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


def _scan_sheet(
    archive: zipfile.ZipFile, path: str, widths: dict[bytes, int], is_stale: bool
) -> CellOverrides:
    found = CellOverrides()
    marks = [b' t="e"', *(b' s="%b"' % style for style in widths)]
    for chunk in chunks(archive, path):
        has_stale = is_stale and bool(_ZERO_RESULT.search(chunk))
        if has_stale or any(mark in chunk for mark in marks) or _NO_RESULT.search(chunk):
            _note_overrides(chunk, widths, found, has_stale)
    return found


def _note_overrides(
    chunk: bytes, widths: dict[bytes, int], found: CellOverrides, is_stale: bool
) -> None:
    for attributes, inside in _CELL.findall(chunk):
        if not (reference := _PLACE.search(attributes)):
            continue
        place = (int(reference[2]) - 1, column_index(reference[1].decode()))
        value, style = _VALUE.search(inside), _STYLE.search(attributes)
        is_empty = not value and inside.startswith(b"<f") and b' t="str"' not in attributes
        is_stand_in = is_stale and b' t="b"' not in attributes and _ZERO_RESULT.search(inside)
        if b' t="e"' in attributes:
            shown = value[1].decode(errors="replace") if value else "#"
            found.broken[place] = BrokenCell(shown, "is a spreadsheet error")
        elif is_empty or is_stand_in:
            found.broken[place] = _NEVER_CALCULATED
        elif style and style[1] in widths:
            found.padded[place] = widths[style[1]]
