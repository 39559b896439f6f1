"""Measuring a large text file as a stream, so that one over a limit is never held in memory."""

import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.base.files import CHUNK
from workbench.base.json_size import refuse_oversized_json
from workbench.base.limits import OverLimit
from workbench.readers.tables.body import find_body
from workbench.readers.tables.files import JSON_LINES, read_grids
from workbench.readers.tables.grid import refuse_if_too_long, refuse_if_too_many_cells
from workbench.readers.tables.layout import layout_with_preset
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.text.delimited import DELIMITERS
from workbench.readers.text import encoding_of
from workbench.rules.sprint.table_kinds import TRIALS
from workbench.storage.file_tree import Tree

_HARMLESS_BYTES = 4 * 2**20
_START = 400
_ZIP = b"PK"
_TOP_LINES = 1_000
"""Enough to hold the header."""


def read_within_limits(tree: Tree, path: str, mapping: Mapping) -> bytes:
    """The file's content. A refusal gives only the cause."""
    if tree.sizes[path] > limits.MAX_DOCUMENT_BYTES:
        raise OverLimit(limits.TOO_LARGE)
    if tree.sizes[path] > _HARMLESS_BYTES:
        with tree.open(path) as stream:
            start = stream.read(_START)
            if not start.startswith(_ZIP):
                encoding = encoding_of(start, mapping.encoding)
                with suppress(UnicodeError):  # Reading it whole says which encoding it is not.
                    _measure(path.lower(), stream, encoding, mapping)
    return tree.read(path)


def _measure(name: str, stream: IO[bytes], encoding: str, mapping: Mapping) -> None:
    text = io.TextIOWrapper(stream, encoding, errors="replace")

    def pieces() -> Iterator[bytes]:
        text.seek(0)
        while piece := text.read(CHUNK):
            yield piece.encode("ascii", "replace")

    if name.endswith((".json", *JSON_LINES)):
        text.seek(0)
        first_line = text.readline(CHUNK).strip("\ufeff \t\n")
        is_by_lines = first_line.startswith("{") and first_line.endswith("}")
        rows = sum(piece.count(b"\n") for piece in pieces()) if is_by_lines else 0
        refuse_if_too_long(rows + 1)
        refuse_oversized_json(pieces())
    else:
        rows = _count_delimited(pieces())
    if rows > (2 * limits.MAX_RUNS if name.endswith((".json", *JSON_LINES)) else limits.MAX_TRIALS):
        text.seek(0)
        _refuse_too_many_trials(name, text, mapping)


def _count_delimited(pieces: Iterator[bytes]) -> int:
    """Count a CSV file's rows.

    A stray quotation mark can mislead this count. The reader's own then has the last word.
    """
    rows, cells, is_quoted = 0, 0, False
    for piece in pieces:
        parts = piece.split(b'"')
        unquoted = b"".join(parts[is_quoted::2])
        is_quoted ^= len(parts) % 2 == 0
        rows += unquoted.count(b"\n")
        cells += max(map(unquoted.count, DELIMITERS.encode()))
        refuse_if_too_long(rows)
        refuse_if_too_many_cells(cells)
    return rows


def _refuse_too_many_trials(name: str, lines: Iterator[str], mapping: Mapping) -> None:
    """Count a table's trials a part at a time, each part under the top of the file."""
    as_utf8 = mapping.model_copy(update={"encoding": ""})

    def trials_in(text: str) -> int:
        grids = read_grids(name, text.encode(errors="replace"), as_utf8, any_list=False)
        return sum(
            len(find_body(layout, used).rows)
            for layout, used in (layout_with_preset(grid, mapping) for grid in grids)
            if layout.kind is TRIALS and layout.is_recognised
        )

    top = "".join(islice(lines, _TOP_LINES))
    try:
        total = in_top = trials_in(top)
        while in_top and (part := "".join(islice(lines, limits.MAX_RUNS))):
            total += trials_in(top + part) - in_top
            if total > limits.MAX_TRIALS:
                raise OverLimit(limits.TOO_MANY_TRIALS)
    except OverLimit:
        raise
    except Refusal:
        return  # A part may end within a cell. A real fault shows again in the whole file.
