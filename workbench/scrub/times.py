"""How exactly the times of runs leave. Whoever knows when a record was handled knows its run."""

from datetime import datetime
from enum import Enum
from typing import Any


class Precision(Enum):
    """The coarsest first. Each value is the parts of a time that are set to zero."""

    DAY = ("hour", "minute", "second", "microsecond")
    HOUR = ("minute", "second", "microsecond")
    MINUTE = ("second", "microsecond")
    EXACT = ()

    def __init__(self, *parts: str) -> None:
        self._zeros: dict[str, Any] = dict.fromkeys(parts, 0)

    def cut(self, moment: datetime) -> datetime:
        return moment.replace(**self._zeros)
