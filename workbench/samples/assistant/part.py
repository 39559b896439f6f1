"""What one added method contributes to the sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = Mapping[str, str | bool | int | float | None]
CONSULTANT = "Sample consultant"
OWNER = "Head of customer support"


@dataclass(frozen=True)
class MethodSample:
    agreed: Mapping[Any, Any]
    """Project keys and their values, stated before the freeze."""
    tables: Mapping[str, Sequence[Row]]
    """Rows by the kind of table. Each is written as a CSV file and imported."""
    concluded: Mapping[Any, Any] = field(default_factory=dict)
    """Stated once the results are in. That includes an owner for each condition they raise."""
    withheld: Sequence[str] = ()
    """Columns of questions and answers. Their text is left unapproved, as a real one's would be."""

    def withheld_texts(self) -> set[object]:
        rows = (row for table in self.tables.values() for row in table)
        return {row.get(column) for row in rows for column in self.withheld}
