"""What one added method contributes to the sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = Mapping[str, str | bool | int | float | None]
CONSULTANT = "Sample consultant"
OWNER = "Head of customer support"


@dataclass(frozen=True)
class Part:
    agreed: Mapping[Any, Any]
    """Project keys and their values, stated before the freeze."""
    tables: Mapping[str, Sequence[Row]]
    """Rows by the kind of table. Each is written as a CSV file and imported."""
    concluded: Mapping[Any, Any] = field(default_factory=dict)
    """Stated once the results are in. That includes an owner for each condition they raise."""
