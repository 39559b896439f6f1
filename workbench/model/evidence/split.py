"""Which part of a split case each run belongs to, as a column of its log says."""

from typing import Annotated

from workbench.base.records import CaseName, Descriptive, Generated, Noun, Record

ColumnName = Annotated[Descriptive, Noun("column")]


class CaseSplit(Record):
    """The parts of some runs. Each later import adds another of these, for its own runs."""

    case: CaseName
    column: ColumnName
    parts: dict[CaseName, tuple[Generated, ...]]
    """The runs, by the case id of their part."""
