"""CSV and TSV, in whatever encoding and with whatever separator they were saved."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice
from statistics import median

from workbench.base.errors import Refusal
from workbench.base.limits import MAX_DOCUMENT_BYTES, MAX_ROWS
from workbench.readers.tables.grid import (
    Grid,
    NotATable,
    refuse_if_too_long,
    refuse_if_too_many_cells,
)
from workbench.readers.tables.spelling import fold

DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 1 << 16
_SAMPLE_ROWS = 50
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WINDOWS_NOTE = (
    "It is not UTF-8, and was read as Windows-1252. If letters look wrong, give --encoding."
)


def encoding_of(content: bytes, given: str = "") -> str:
    """Empty where neither the start of the file nor the user names one."""
    marked = next((name for mark, name in _MARKS if content.startswith(mark)), "")
    return marked or given or _unmarked_utf16(content[:400])


def decode(content: bytes, encoding: str = "") -> tuple[str, list[str]]:
    """The text, and a note where its encoding had to be assumed."""
    encoding = encoding_of(content, encoding)
    try:
        return content.decode(encoding or "utf-8").lstrip("\ufeff"), []
    except UnicodeError as error:
        if encoding:
            raise Refusal(f"it is not valid {encoding} text") from error
    try:
        return content.decode("cp1252"), [_WINDOWS_NOTE]
    except UnicodeError as error:
        raise Refusal("it is neither UTF-8, UTF-16 nor Windows-1252. Give --encoding") from error


def _unmarked_utf16(start: bytes) -> str:
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) * 4 <= len(start):
        return ""
    return "utf-16-be" if even > odd else "utf-16-le"


def read_delimited(content: bytes, encoding: str, known_headers: Collection[str]) -> Grid:
    text, notes = decode(content, encoding)
    text = text.replace("\0", "")  # Fixed-width exports pad with it.
    if not text.strip():
        raise NotATable("it is empty")
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    stated = _SEPARATOR_LINE.match(text)
    text = text[stated.end() :] if stated else text
    sample = text[:_SAMPLE_CHARACTERS]
    delimiter = (
        stated[1]
        if stated and stated[1] in DELIMITERS
        else max(DELIMITERS, key=lambda candidate: _fit(sample, candidate, known_headers))
    )
    # Elsewhere, a space at the start of a cell may be part of a value that is compared exactly.
    spaced = sample.count(delimiter + " ") * 2 > sample.count(delimiter)
    spaced = spaced or f'{delimiter} "' in sample
    refuse_if_too_many_cells(text.count(delimiter))
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        counted = islice(_rows(text, delimiter, spaced), MAX_ROWS + 2)
        refuse_if_too_long(sum(1 for _ in counted))
    return Grid(list(_rows(text, delimiter, spaced)), delimiter=delimiter, notes=notes)


def _fit(sample: str, delimiter: str, known_headers: Collection[str]) -> tuple[int, float]:
    """The separator that lays bare the most known column names, or else the most columns."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice(filter(None, reader), _SAMPLE_ROWS)) or [[]]
    known = max(sum(fold(cell[:100]) in known_headers for cell in row) for row in rows)
    return known, median(map(len, rows))


def _rows(text: str, delimiter: str, spaced: bool) -> Iterator[list[str]]:
    # Unless it is strict, the reader lets a stray quotation mark swallow the rows after it.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error as error:
        raise Refusal(
            f"row {number} has a quotation mark that is not closed, or text after a closing one"
        ) from error
