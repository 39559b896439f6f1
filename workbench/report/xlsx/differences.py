"""The differences of a reconciliation as a workbook, for the customer to put right."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell

from workbench.base.formatting import moment
from workbench.base.limits import MAX_FIGURE
from workbench.document.tone import Tone
from workbench.model.evidence.reconciliation import Difference, DifferenceKind, Reconciliation
from workbench.model.project.field_types import Ruling
from workbench.report import reconciliation_words as words
from workbench.report.words import ruling_text
from workbench.report.xlsx.worksheet import FIRST_FREE_ROW, Style, Worksheet, to_xlsx
from workbench.rules.sprint.sprint import Sprint

_MARKS = ("RAW: keep inside the customer's boundary",)
_PLAIN_MONEY = re.compile(r"[\d,]+\.\d\d")
_LEADING = {"Difference": 22, "Reference": 20, "At stake": 16}
_TRAILING = {"Remark": 44, "Runs": 18, "Rows in the export": 18, "Explanation": 44}
_VALUE_WIDTH = 26


def differences_workbook(result: Reconciliation, sprint: Sprint) -> bytes:
    def write(book: Any) -> None:
        _write_differences(Worksheet(book, "Differences", sprint, _MARKS), result, explanations)
        _write_summary(Worksheet(book, "Summary", sprint, _MARKS), result)

    explanations = sprint.facts.project.explanations
    return to_xlsx(write)


def _write_differences(
    sheet: Worksheet, result: Reconciliation, explanations: Mapping[str, Ruling]
) -> None:
    sheet.text("A3", words.summary(result), sheet.muted)
    fields = list(dict.fromkeys(v.column for each in result.differences for v in each.values))
    sides = [f"{field}, {side}" for field in fields for side in ("expected", "found")]
    titles = [*_LEADING, *sides, *_TRAILING]
    sheet.widths(*_LEADING.values(), *[_VALUE_WIDTH] * len(sides), *_TRAILING.values())
    head = FIRST_FREE_ROW - 1
    for column, title in enumerate(titles):
        sheet.text(xl_rowcol_to_cell(head, column), title, sheet.head_style(title == "At stake"))
    for row, difference in enumerate(result.differences, start=head + 1):
        for column, (text, tone) in enumerate(_cells(difference, fields, explanations)):
            place, style = xl_rowcol_to_cell(row, column), sheet.ruled | sheet.toned(tone)
            if titles[column] == "At stake":
                _write_money(sheet, place, text, style)
            else:
                sheet.text(place, text, style)
    sheet.page.autofilter(head, 0, head + len(result.differences), len(titles) - 1)
    sheet.page.freeze_panes(FIRST_FREE_ROW, 2)
    sheet.page.repeat_rows(head)


def _cells(
    difference: Difference, fields: Sequence[str], explanations: Mapping[str, Ruling]
) -> list[tuple[str, Tone]]:
    tone, by_column = words.kind_tone(difference.kind), {v.column: v for v in difference.values}
    cells = [(difference.kind.label, tone)]
    cells += [(difference.reference, Tone.PLAIN), (difference.stake, Tone.PLAIN)]
    for values in map(by_column.get, fields):
        cells.append((values.expected if values else "", Tone.PLAIN))
        cells.append(
            (values.found, tone if values.differs else Tone.PLAIN) if values else cells[-1]
        )
    explanation = words.explanation_of(difference, explanations)
    trailing = (
        words.remark(difference),
        ", ".join(difference.runs),
        ", ".join(map(str, difference.rows)),
        ruling_text(explanation) if explanation else "",
    )
    return cells + [(text, Tone.PLAIN) for text in trailing]


def _write_money(sheet: Worksheet, place: str, text: str, style: Style) -> None:
    """Write a number that can be summed, unless it has a currency or more digits than a cell."""
    if _PLAIN_MONEY.fullmatch(text) and abs(Decimal(text.replace(",", ""))) <= MAX_FIGURE:
        sheet.value(place, Decimal(text.replace(",", "")), style | {"num_format": "#,##0.00"})
    else:
        sheet.text(place, text, style | {"align": "right"})


def _write_summary(sheet: Worksheet, result: Reconciliation) -> None:
    sheet.text("A3", f"Reconciled by {result.by}, {moment(result.at)}.", sheet.muted)
    sheet.widths(24, 80, 10, 20)
    sheet.head(FIRST_FREE_ROW, ["Difference", "What it means", "Items", "At stake"], (2, 3))
    for row, kind in enumerate(DifferenceKind, start=FIRST_FREE_ROW + 1):
        sheet.text(f"A{row}", kind.label, sheet.ruled)
        sheet.text(f"B{row}", words.MEANINGS[kind], sheet.ruled)
        sheet.value(f"C{row}", len(result.of_kind(kind)), sheet.ruled)
        _write_money(sheet, f"D{row}", result.stakes.get(kind, ""), sheet.ruled)
    first = FIRST_FREE_ROW + len(DifferenceKind) + 2
    for row, (label, text) in enumerate(words.rule_lines(result), start=first):
        sheet.fit(row, [label, text])
        sheet.text(f"A{row}", label, sheet.ruled | {"bold": True})
        sheet.text(f"B{row}", text, sheet.ruled | {"text_wrap": True})
