"""The sheets of an XLSX workbook."""

import io
from typing import Any

from workbench.base.errors import Refusal
from workbench.readers.tables.grid import Grid, refuse_if_too_many_cells
from workbench.readers.tables.xlsx.cell_overrides import CellOverrides, scan_workbook
from workbench.storage.file_tree import ZIP_DAMAGE

_DAMAGE = (*ZIP_DAMAGE, KeyError)


def read_workbook(content: bytes) -> list[Grid]:
    import python_calamine as calamine

    try:
        overrides = scan_workbook(content)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            grids, cells = [], 0
            for about in book.sheets_metadata:
                if about.typ == calamine.SheetTypeEnum.WorkSheet:
                    sheet = book.get_sheet_by_name(about.name)
                    last_row, last_column = sheet.end or (0, 0)
                    cells += (last_row + 1) * (last_column + 1)
                    refuse_if_too_many_cells(cells)
                    rows = sheet.to_python(skip_empty_area=False)
                    own = overrides.get(about.name, CellOverrides())
                    _apply_overrides(rows, own)
                    _fill_merged(rows, sheet.merged_cell_ranges or [])
                    hidden = about.visible != calamine.SheetVisibleEnum.Visible
                    grids.append(
                        Grid(rows, about.name, hidden=hidden, counts_from_1904=own.counts_from_1904)
                    )
            return grids
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise Refusal(f"the workbook is cut short or damaged ({error})") from error
    except BaseException as error:
        # The library's own crash has no class that can be imported.
        if type(error).__name__ == "PanicException":
            raise Refusal(f"the workbook is damaged ({error})") from error
        raise


def _apply_overrides(rows: list[list[Any]], overrides: CellOverrides) -> None:
    def exists(row: int, column: int) -> bool:
        return 0 <= row < len(rows) and column < len(rows[row])

    for (row, column), broken in overrides.broken.items():
        if exists(row, column):
            rows[row][column] = broken
    for (row, column), digits in overrides.padded.items():
        cell = rows[row][column] if exists(row, column) else None
        if isinstance(cell, float) and cell.is_integer():
            rows[row][column] = str(int(cell)).zfill(digits)


def _fill_merged(
    rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]
) -> None:
    """Copy a cell that is merged down over several rows into each of them."""
    for (top, left), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row):
                row[left] = rows[top][left]
