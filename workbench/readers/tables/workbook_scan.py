"""A look at a workbook's XML before the spreadsheet library reads it.

That library allocates the whole rectangle between a sheet's outermost cells, gives an error cell
as a blank, and drops the zeros that a number format shows in front of an identifier.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.base.errors import Refusal
from workbench.base.limits import MAX_DOCUMENT_BYTES
from workbench.readers.tables.grid import Broken, NotATable, refuse_if_too_long
from workbench.readers.tables.spelling import column_index
from workbench.readers.xml_tree import parse_xml

_MOST_CELLS = 40_000_000
_MOST_UNPACKED = 4 * MAX_DOCUMENT_BYTES
_CHUNK = 1 << 22
_LETTERS = 26
_FAR_COLUMN = re.compile(rb' r="([A-Z][A-Z]+)\d+"[^>/]*>')
_PLACE = re.compile(rb' r="([A-Z]+)(\d{1,10})"')
_CELL = re.compile(rb"<(?:\w+:)?c( [^>]*[^/>])>(.{0,10000}?)</(?:\w+:)?c>", re.DOTALL)
_VALUE = re.compile(rb"<(?:\w+:)?v>([^<]+)<")
_STYLE = re.compile(rb' s="(\d+)"')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>|</c>)")
_NEVER_CALCULATED = Broken("=", "is a formula with no result. Open the workbook and save it again")

Place = tuple[int, int]


@dataclass
class Oddities:
    """By row and column, each counted from zero."""

    broken: dict[Place, Broken] = field(default_factory=dict)
    padded: dict[Place, int] = field(default_factory=dict)
    """How many digits the cell's format shows."""


def scan_workbook(content: bytes) -> dict[str, Oddities]:
    """For each sheet by name. Refuses what would exhaust the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sizes = [member.file_size for member in archive.infolist()]
        if max(sizes, default=0) > MAX_DOCUMENT_BYTES or sum(sizes) > _MOST_UNPACKED:
            raise Refusal(f"it unpacks to more than {MAX_DOCUMENT_BYTES >> 20} MiB of XML")
        if "xl/workbook.xml" not in archive.namelist():
            raise NotATable("it is not an XLSX workbook")
        paths, widths = _sheet_paths(archive), _padding_styles(archive)
        for name in set(archive.namelist()) - set(paths.values()):
            if name.lower().endswith((".xml", ".rels")):
                for _ in _chunks(archive, name):  # Reading it through proves its stated size.
                    pass
        return {sheet: _scan_sheet(archive, sheet, path, widths) for sheet, path in paths.items()}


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


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Pieces that end with a row, so that no cell is cut in two."""
    rest = b""
    with archive.open(name) as stream:
        while piece := stream.read(_CHUNK):
            if not rest and b"<!DOCTYPE" in piece[:4096]:
                raise Refusal("it declares a DTD or entities, which are never read")
            chunk = rest + piece
            end = chunk.rfind(b"row>")
            end = end if end > 0 else len(chunk) - 1
            yield chunk[:end]
            rest = chunk[end:]
    yield rest


def _scan_sheet(
    archive: zipfile.ZipFile, sheet: str, path: str, widths: dict[bytes, int]
) -> Oddities:
    found = Oddities()
    rows, columns = 0, _LETTERS
    marks = [b' t="e"', *(b' s="%b"' % style for style in widths)]
    for chunk in _chunks(archive, path):
        for letters in set(_FAR_COLUMN.findall(chunk)):
            columns = max(columns, column_index(letters[:8].decode()) + 1)
        last_value = max(chunk.rfind(b"v>"), chunk.rfind(b"is>"), 0)
        if place := _PLACE.match(chunk, max(chunk.rfind(b' r="', 0, last_value), 0)):
            rows = max(rows, int(place[2]))
        refuse_if_too_long(rows)
        if rows * columns > _MOST_CELLS:
            raise Refusal(
                f"the sheet ‘{sheet}’ spans {rows:,} rows by {columns:,} columns. "
                "Delete stray cells far from the table"
            )
        if any(mark in chunk for mark in marks) or _NO_RESULT.search(chunk):
            _note_oddities(chunk, widths, found)
    return found


def _note_oddities(chunk: bytes, widths: dict[bytes, int], found: Oddities) -> None:
    for attributes, inside in _CELL.findall(chunk):
        if not (reference := _PLACE.search(attributes)):
            continue
        place = (int(reference[2]) - 1, column_index(reference[1].decode()))
        value, style = _VALUE.search(inside), _STYLE.search(attributes)
        if b' t="e"' in attributes:
            shown = value[1].decode(errors="replace") if value else "#"
            found.broken[place] = Broken(shown, "is a spreadsheet error")
        elif not value and inside.startswith(b"<f") and b' t="str"' not in attributes:
            found.broken[place] = _NEVER_CALCULATED
        elif style and style[1] in widths:
            found.padded[place] = widths[style[1]]
