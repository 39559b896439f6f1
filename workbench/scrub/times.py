"""How exactly the times of runs leave. Whoever knows when a record was handled knows its run."""

from datetime import datetime
from enum import Enum


class Precision(Enum):
    """The coarsest first. Each value is the parts of a time that are set to zero."""

    DAY = ("hour", "minute", "second", "microsecond")
    HOUR = ("minute", "second", "microsecond")
    MINUTE = ("second", "microsecond")
    EXACT = ()

    def cut(self, moment: datetime) -> datetime:
        return moment.replace(**dict.fromkeys(self.value, 0))  # type: ignore[arg-type]
