"""The added methods at a glance. An assistant's report leads with this."""

from string import ascii_uppercase

from workbench.base.formatting import joined, sentence
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Cell, Column, Table
from workbench.report.sections.common import Row

TITLE = "Results by method"


def overview(assessment: Assessment) -> Table:
    rows: list[Row] = []
    for letter, (method, annex) in zip(ascii_uppercase, assessment.annexes, strict=False):
        tile, parts = annex.headline, annex.parts()
        name = Cell(tile.label, detail=f"Annex {letter}")
        said = joined(method.summary, "" if parts else sentence(tile.detail), by=" ")
        rows.append((name, "See below" if parts else Cell(tile.value, tile.tone), said))
        rows += [(part.label, Cell(part.value, part.tone), part.detail) for part in parts]
    return Table(
        [Column("Measure", 2.6), Column("Result", 1.6), Column("What it means", 7.6)], rows
    )
