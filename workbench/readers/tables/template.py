"""Empty tables to fill in: a line of CSV, or a workbook with drop-down lists and help."""

import io
from collections.abc import Sequence
from typing import Any

from workbench.model.evidence.table import FieldType, TableField, TableKind
from workbench.rules.trials.fault_classes import BUILT_IN

_LAST_ROW = 1_048_575
_LONGEST_INLINE_LIST = 255
_LONGEST_PROMPT = 255
_HELP_SHEET = "How to fill in"
_LISTS_SHEET = "Lists"
_TYPE_WORDS = {
    FieldType.TEXT: "Text",
    FieldType.LIST: "One or more, with | between them",
    FieldType.INTEGER: "A whole number",
    FieldType.NUMBER: "A number",
    FieldType.FRACTION: "A share, such as 0.85 or 85%",
    FieldType.TIME: "A date, with or without a time",
}
_ADVICE = (
    "Fill in one row for each item, and leave the first row as it is. Leave a cell blank where "
    "you do not know: a blank is never taken for a yes or a no."
)


def csv_template(kind: TableKind) -> str:
    return ",".join(field.name for field in kind.fields) + "\n"


def workbook_template(kinds: Sequence[TableKind]) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheets = [book.add_worksheet(kind.name) for kind in kinds]
        _write_help(book, kinds)
        lists = _Lists(book)
        for sheet, kind in zip(sheets, kinds, strict=True):
            _write_table(book, sheet, kind, lists)
    return content.getvalue()


def _choices(field: TableField) -> tuple[str, ...]:
    if field.name == "fault_class":
        return tuple(fault.id for fault in BUILT_IN.values() if fault.offered)
    return ("yes", "no") if field.type is FieldType.YES_NO else field.choices


class _Lists:
    """A list that is too long for a cell's own rule goes on a hidden sheet."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._rows = 0

    def source(self, choices: tuple[str, ...]) -> list[str] | str:
        if len(",".join(choices)) <= _LONGEST_INLINE_LIST:
            return list(choices)
        sheet = self._book.get_worksheet_by_name(_LISTS_SHEET)
        if sheet is None:
            sheet = self._book.add_worksheet(_LISTS_SHEET)
            sheet.hide()
        sheet.write_column(self._rows, 0, choices)
        first, self._rows = self._rows + 1, self._rows + len(choices)
        return f"={_LISTS_SHEET}!$A${first}:$A${self._rows}"


def _write_table(book: Any, sheet: Any, kind: TableKind, lists: _Lists) -> None:
    head = {"bold": True, "bottom": 1}
    needed = book.add_format(head | {"bg_color": "#1F3A5F", "font_color": "#FFFFFF"})
    optional = book.add_format(head | {"bg_color": "#E4EAF1"})
    # The text format keeps 007 from becoming 7, and 1-2 from becoming a date.
    text = book.add_format({"num_format": "@"})
    formats = {
        FieldType.TEXT: text,
        FieldType.LIST: text,
        FieldType.TIME: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
    }
    sheet.freeze_panes(1, 0)
    for place, field in enumerate(kind.fields):
        width = max(len(field.name), *map(len, _choices(field)), 16) + 4
        sheet.set_column(place, place, width, formats.get(field.type))
        sheet.write_string(0, place, field.name, needed if field.required else optional)
        prompt = {"input_title": field.name[:32], "input_message": field.help[:_LONGEST_PROMPT]}
        sheet.data_validation(1, place, _LAST_ROW, place, _rule(field, lists) | prompt)


def _rule(field: TableField, lists: _Lists) -> dict[str, Any]:
    if choices := _choices(field):
        is_closed = field.type is not FieldType.TEXT
        return {"validate": "list", "source": lists.source(choices), "show_error": is_closed}
    if field.type is FieldType.FRACTION:
        return {"validate": "decimal", "criteria": "between", "minimum": 0, "maximum": 1}
    if field.type in (FieldType.INTEGER, FieldType.NUMBER) and field.minimum is not None:
        validate = "integer" if field.type is FieldType.INTEGER else "decimal"
        return {"validate": validate, "criteria": ">=", "value": field.minimum}
    return {"validate": "any"}


def _write_help(book: Any, kinds: Sequence[TableKind]) -> None:
    sheet = book.add_worksheet(_HELP_SHEET)
    bold = book.add_format({"bold": True})
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    for place, width in enumerate((24, 10, 44, 70)):
        sheet.set_column(place, place, width, wrapped)
    sheet.merge_range(0, 0, 0, 3, _ADVICE, wrapped)
    sheet.set_row(0, 32)
    row = 2
    for kind in kinds:
        sheet.write_string(row, 0, f"Sheet {kind.name}: one row is {kind.row_is}", bold)
        sheet.write_row(row + 1, 0, ("Column", "Needed", "Holds", "Meaning"), bold)
        row += 2
        for field in kind.fields:
            holds = ", ".join(_choices(field)) or _TYPE_WORDS[field.type]
            needed = "Needed" if field.required else ""
            sheet.write_row(row, 0, (field.name, needed, holds, field.help))
            row += 1
        row += 1
