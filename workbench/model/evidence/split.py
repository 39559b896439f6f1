"""Which part of a split case each run belongs to, as a column of its log says."""

from workbench.base.records import Generated, Name, Record


class CaseSplit(Record):
    """The parts of some runs. Each later import adds another of these, for its own runs."""

    case: Name
    column: Name
    parts: dict[Name, tuple[Generated, ...]]
    """The runs, by the case id of their part."""
