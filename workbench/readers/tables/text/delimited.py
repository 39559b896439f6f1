"""CSV and TSV, in whatever encoding and with whatever separator they were saved."""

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
from workbench.readers.text import decode

DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 1 << 16
_SAMPLE_ROWS = 50
_COMMA_IN_A_NUMBER = re.compile(r"\d,\d")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)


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
    line_ends = max(text.count("\n"), text.count("\r"))
    if line_ends > MAX_ROWS:
        counted = islice(_rows(text, delimiter, spaced), MAX_ROWS + 2)
        refuse_if_too_long(sum(1 for _ in counted))
    rows = list(_rows(text, delimiter, spaced))
    lines = line_ends if text.endswith(("\n", "\r")) else line_ends + 1
    return Grid(rows, delimiter=delimiter, notes=notes, has_line_breaks=lines > len(rows))


def _fit(sample: str, delimiter: str, known_headers: Collection[str]) -> tuple[int, float, int]:
    """Score a separator by the known names that it lays bare, its columns, and its full rows."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice(filter(None, reader), _SAMPLE_ROWS)) or [[]]
    known = max(sum(fold(cell[:100]) in known_headers for cell in row) for row in rows)
    width = median(map(len, rows))
    if delimiter == ",":
        # Decimal commas part the rows of figures, and never their header.
        in_words = (len(row) for row in rows if not _COMMA_IN_A_NUMBER.search(",".join(row)))
        width = min(width, max(in_words, default=width))
    return known, width, sum(len(row) >= width for row in rows)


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
