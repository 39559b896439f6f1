"""A sheet to fill in. Text is written as text, so 007 stays 007 and =1 is no formula."""

import io
from collections.abc import Sequence

from workbench.base.errors import Refusal
from workbench.scrub.keyring_values import KeyringValues
from workbench.vault import secrets

RAW_MARK = "RAW: keep inside the customer's boundary"
_LONGEST_CELL = 32_767
_WIDE = ("content", "retrieved", "rationale", "evidence", "reason")


def sheet_to_fill(
    instruction: str, header: Sequence[str], rows: Sequence[Sequence[str | float]]
) -> bytes:
    """Make the workbook. What a row leaves of the header is for the person to write."""
    import xlsxwriter

    cells = [cell for row in rows for cell in row if isinstance(cell, str)]
    texts = "\n".join(cells)
    KeyringValues(secrets.all_values()).refuse_if_in(
        "The sheet", io.BytesIO(texts.encode(errors="replace"))
    )
    if any(len(cell) > _LONGEST_CELL for cell in cells):
        raise Refusal(f"An item has more than the {_LONGEST_CELL:,} characters that a cell holds.")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet")
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        plain = book.add_format({"valign": "top"})
        bold = book.add_format({"bold": True})
        sheet.set_header(f"&C{RAW_MARK}")
        sheet.write_string(0, 0, RAW_MARK, bold)
        sheet.write_string(1, 0, instruction)
        for place, name in enumerate(header):
            sheet.set_column(place, place, 50 if name in _WIDE else 18, text)
            sheet.write_string(3, place, name, bold)
        for number, row in enumerate(rows, start=4):
            for place, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, place, cell, text)
                else:
                    sheet.write_number(number, place, cell, plain)
        sheet.freeze_panes(4, 1)
    return content.getvalue()
