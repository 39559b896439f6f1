"""The added methods at a glance. An assistant's report leads with this."""

from dataclasses import replace
from string import ascii_uppercase

from workbench.base.formatting import joined, sentence
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Cell, Column, Table
from workbench.report.sections.common import Row

TITLE = "Results by method"


def overview(assessment: Assessment) -> Table:
    rows: list[Row] = []
    for letter, (method, annex) in zip(ascii_uppercase, assessment.annexes, strict=False):
        headline, parts = annex.headline, annex.parts()
        whole = replace(headline, detail=joined(method.summary, sentence(headline.detail), by=" "))
        rows += [
            (Cell(tile.label, detail=f"Annex {letter}"), Cell(tile.value, tile.tone), tile.detail)
            for tile in parts or [whole]
        ]
    columns = [Column("Measure", 2.6), Column("Result", 1.5), Column("What it means", 8)]
    return Table(columns, rows)
