"""The coverage matrix, the economic model and the key to the placeholders as workbooks."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from workbench.document.blocks import Cell
from workbench.model.evidence.vocabulary import Presence
from workbench.report import words
from workbench.report.xlsx.economics import write_economics
from workbench.report.xlsx.worksheet import FIRST_FREE_ROW, Worksheet, to_xlsx
from workbench.rules.sprint.coverage import StepCoverage
from workbench.rules.sprint.sprint import Sprint

_COVERAGE_COLUMNS = {
    "Step": 11,
    "Action": 14,
    "Description": 26,
    "Risk class": 15,
    "Confirmed by": 17,
    "Identity check": 17,
    "Evidence, or why not": 23,
    "Effect contract": 18,
    "Effects": 22,
    "Selector": 15,
    "Idempotency": 16,
    "Strength": 17,
    "Gaps": 24,
}


def coverage_workbook(sprint: Sprint, marks: Sequence[str]) -> bytes:
    return to_xlsx(lambda book: _write_coverage(book, sprint, marks))


def economics_workbook(sprint: Sprint, marks: Sequence[str]) -> bytes:
    return to_xlsx(lambda book: write_economics(book, sprint, marks))


def key_workbook(
    sprint: Sprint, marks: Sequence[str], about: str, rows: Sequence[tuple[str, str]]
) -> bytes:
    def write(book: Any) -> None:
        sheet = Worksheet(book, "Key to the placeholders", sprint, marks)
        sheet.text("A3", about, sheet.muted)
        sheet.widths(20, 110)
        sheet.head(FIRST_FREE_ROW, ("Placeholder", "Original"))
        style = sheet.ruled | {"text_wrap": True}
        for row, (placeholder, original) in enumerate(rows, start=FIRST_FREE_ROW + 1):
            sheet.text(f"A{row}", placeholder, style)
            sheet.text(f"B{row}", original, style)
        head = FIRST_FREE_ROW - 1
        sheet.page.autofilter(head, 0, head + len(rows), 1)
        sheet.page.freeze_panes(FIRST_FREE_ROW, 0)

    return to_xlsx(write)


def _write_coverage(book: Any, sprint: Sprint, marks: Sequence[str]) -> None:
    sheet = Worksheet(book, "Coverage matrix", sprint, marks)
    sheet.text("A3", _coverage_note(sprint), sheet.muted)
    sheet.widths(*_COVERAGE_COLUMNS.values())
    sheet.head(FIRST_FREE_ROW, list(_COVERAGE_COLUMNS))
    for row, step in enumerate(sprint.steps, start=FIRST_FREE_ROW + 1):
        cells = _coverage_row(step)
        sheet.fit(row, [cell.text for cell in cells])
        for column, cell in zip(ascii_uppercase, cells, strict=False):
            style = sheet.ruled | {"text_wrap": True} | sheet.toned(cell.tone)
            sheet.text(f"{column}{row}", cell.text, style)
    head = FIRST_FREE_ROW - 1
    sheet.page.autofilter(head, 0, head + len(sprint.steps), len(_COVERAGE_COLUMNS) - 1)
    sheet.page.freeze_panes(FIRST_FREE_ROW, 1)
    sheet.page.repeat_rows(head)


def _coverage_note(sprint: Sprint) -> str:
    if not sprint.is_workflow:
        return "Not applicable: an assistant has no compiled steps."
    if not sprint.steps:
        return "Not measured: no steps are known."
    caution = "Screen-only confirmation is never a check of the system of record."
    return f"{words.identity_summary(sprint.steps)}. {caution}"


def _coverage_row(step: StepCoverage) -> list[Cell]:
    classed, risk = step.classed, words.risk_cell(step)
    identity, effect = words.identity_cell(step), words.effect_cell(step)
    armed = step.identity is Presence.PRESENT
    return [
        Cell(step.id),
        Cell(classed.step.action),
        Cell(classed.step.description),
        risk,
        Cell(classed.confirmed_by) if classed.confirmed else Cell("Not confirmed", risk.tone),
        identity,
        Cell(identity.detail if armed else words.unarmed_reason(step)),
        effect,
        Cell(effect.detail),
        words.selector_cell(step),
        words.idempotency_cell(step),
        words.strength_cell(step),
        Cell(words.gaps_text(step)),
    ]
