"""Refusing a workbook for which the spreadsheet library would exhaust the memory.

That library allocates the whole rectangle between a sheet's outermost cells, and a copy of a
shared string for each cell that uses it. Where it cannot, it ends the process.
"""

import re
import zipfile
from collections.abc import Iterator
from xml.sax.xmlreader import AttributesImpl

from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.base.limits import OverLimit
from workbench.readers.tables.grid import refuse_if_too_long
from workbench.readers.tables.spelling import column_index
from workbench.readers.xml_tree import NO_DTD, Visitor, visit_xml

_MOST_UNPACKED = 4 * limits.MAX_DOCUMENT_BYTES
_MOST_TEXT = 2 * limits.MAX_DOCUMENT_BYTES
_CHUNK = 1 << 22
_SHARED_STRINGS = "sharedstrings.xml"
_STATED_COUNT = re.compile(rb"""uniqueCount\s*=\s*["']\+?0*(\d{1,30})""")
_REFERENCE = re.compile(r"([A-Za-z]{1,8})(\d{1,20})")
_LAST_ROW = re.compile(rb'.*<c r="[A-Z]+(\d{1,20})"[^>/]*><(?:v|is)>', re.DOTALL)
# Each finds a cell that may lie outside a rectangle of a harmless size: one tall, and one wide.
_OUTSIDE = (
    re.compile(rb'<c(?! r="(?:[A-Z]|A[A-N])\d{1,6}")[\s>]'),
    re.compile(rb'<c(?! r="[A-N]?[A-Z]\d{1,5}")[\s>]'),
)
_PREFIXED_CELL = re.compile(rb":c[\s>]")


def chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Pieces that end with a row, so that no cell is cut in two."""
    rest = b""
    with archive.open(name) as stream:
        while piece := stream.read(_CHUNK):
            if not rest and b"<!DOCTYPE" in piece[:4096]:
                raise Refusal(NO_DTD)
            chunk = rest + piece
            end = chunk.rfind(b"row>")
            end = end if end > 0 else len(chunk) - 1
            yield chunk[:end]
            rest = chunk[end:]
    yield rest


def refuse_large_parts(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise Refusal("it is packed as no spreadsheet program does. Save it again as .xlsx")
    sizes = [member.file_size for member in members]
    if max(sizes, default=0) > limits.MAX_DOCUMENT_BYTES or sum(sizes) > _MOST_UNPACKED:
        raise OverLimit(f"it unpacks to more than {limits.MAX_DOCUMENT_BYTES >> 20} MiB of XML")


def refuse_large_sheets(archive: zipfile.ZipFile, sheets: dict[str, str]) -> None:
    """Refuse sheets that would exhaust the memory. `sheets` gives each one's path by its name."""
    lengths: list[int] = []
    for name in set(archive.namelist()) - set(sheets.values()):
        if name.lower().endswith((".xml", ".rels")):
            longest = _read_through(archive, name)
            if name.lower().endswith(_SHARED_STRINGS) and _could_swell(archive, sheets, longest):
                with archive.open(name) as stream:
                    lengths = visit_xml(stream, _Strings()).lengths
    text = 0
    for name, path in sheets.items():
        if lengths or all(_has_cell(outside, archive, path) for outside in _OUTSIDE):
            with archive.open(path) as stream:
                text = visit_xml(stream, _Sheet(name, lengths, text)).text_length


def _read_through(archive: zipfile.ZipFile, name: str) -> int:
    """Read a part to prove its stated size, and give a bound on its longest string."""
    longest, current = 0, 0
    for chunk in chunks(archive, name):
        stated = _STATED_COUNT.search(chunk)
        if stated and int(stated[1]) > limits.MAX_CELLS:
            raise OverLimit(limits.TOO_MANY_CELLS)
        first, *others = map(len, chunk.split(b"</si>"))
        longest = max([longest, current + first, *others])
        current = others[-1] if others else current + first
    return longest


def _could_swell(archive: zipfile.ZipFile, sheets: dict[str, str], longest: int) -> bool:
    size = sum(archive.getinfo(path).file_size for path in sheets.values())
    return longest * size // len('<c t="s"><v>0</v></c>') > _MOST_TEXT


def _has_cell(outside: re.Pattern[bytes], archive: zipfile.ZipFile, path: str) -> bool:
    found = False
    for chunk in chunks(archive, path):
        found = found or bool(outside.search(chunk) or _PREFIXED_CELL.search(chunk))
        if found and (last := _LAST_ROW.match(chunk[-4096:])):
            refuse_if_too_long(int(last[1]))  # Far sooner than visiting every cell would.
    return found


class _Strings(Visitor):
    def __init__(self) -> None:
        self.lengths: list[int] = []

    def start(self, tag: str, attributes: AttributesImpl) -> None:
        if tag == "si":
            self.lengths.append(0)

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _Sheet(Visitor):
    """Measures a sheet. A row or a cell that gives no place follows on from the one before it."""

    def __init__(self, name: str, lengths: list[int], text_length: int) -> None:
        self.text_length = text_length
        self._name, self._lengths = name, lengths
        self._row = self._column = self._rows = self._columns = 0
        self._is_shared = False

    def start(self, tag: str, attributes: AttributesImpl) -> None:
        place = attributes.get("r", "")
        if tag == "row":
            self._row, self._column = int(place) if place else self._row + 1, 0
        elif tag == "c":
            self._is_shared = attributes.get("t") == "s"
            self._column += 1
            if place:
                if not (parts := _REFERENCE.fullmatch(place)):
                    raise Refusal(f"the sheet ‘{self._name}’ is damaged: a cell has no valid place")
                self._row, self._column = int(parts[2]), column_index(parts[1].upper()) + 1
        elif tag in ("v", "is"):
            self._rows, self._columns = max(self._rows, self._row), max(self._columns, self._column)
            refuse_if_too_long(self._rows)
            if self._rows * self._columns > limits.MAX_CELLS:
                raise OverLimit(
                    f"the sheet ‘{self._name}’ spans {self._rows:,} rows by {self._columns:,} "
                    "columns. Delete stray cells far from the table"
                )

    def text(self, text: str) -> None:
        if self._is_shared and text.isdecimal() and int(text) < len(self._lengths):
            self.text_length += self._lengths[int(text)]
            if self.text_length > _MOST_TEXT:
                raise OverLimit(f"its cells hold more than {_MOST_TEXT >> 30} GiB of text")
