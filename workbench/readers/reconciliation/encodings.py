"""A column of a file that names no encoding, in the code page that the other file bears out."""

from collections.abc import Sequence
from typing import Any

from workbench.base.code_pages import ANSI_CODE_PAGES
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.values import plain
from workbench.readers.tables.grid import each_cell
from workbench.readers.text import ASSUMED_ENCODING

_CELLS_TO_TRY = 500


def in_fitting_code_page(sheet: Sheet, column: str, other: Sequence[Any]) -> Sequence[Any]:
    """Give the column's cells in the one code page that makes most of them equal one of `other`.

    Where the file's encoding is known, garbled letters are in the record itself, and stay.
    """
    cells = sheet.cells(column)
    if not sheet.is_encoding_assumed:
        return cells
    accented = _accented(cells)
    known = set(map(plain, _accented(other))) if accented else set()
    unknown = [cell for cell in accented if plain(cell) not in known]
    if not (known and unknown):
        return cells
    tried = {*unknown[:_CELLS_TO_TRY], *accented[:_CELLS_TO_TRY]}
    best = max(
        (ASSUMED_ENCODING, *ANSI_CODE_PAGES),
        key=lambda page: sum(plain(_read_in(page, cell)) in known for cell in tried),
    )
    return (
        cells if best == ASSUMED_ENCODING else each_cell(lambda cell: _read_in(best, cell), cells)
    )


def _accented(cells: Sequence[Any]) -> list[str]:
    return [cell for cell in dict.fromkeys(cells) if type(cell) is str and not cell.isascii()]


def _read_in(page: str, cell: Any) -> Any:
    try:
        return cell.encode(ASSUMED_ENCODING).decode(page) if type(cell) is str else cell
    except UnicodeError:
        return cell
