"""The note that a fault may be in place. It is written before `inject`, and outlives a crash."""

from pathlib import Path

from pydantic import BaseModel

from workbench.runner.process import Identity, end_orphan
from workbench.runner.spool import Spool

_NAME = "fault.json"


class InjectedFault(BaseModel):
    case_id: str
    trial: int
    trial_id: str
    injection: str
    """A digest of how it was injected. Another fault's `restore` need not take it away."""
    needs_restore: bool
    """Its plan had a `restore`, so a reset is not known to take it away."""
    process: Identity | None = None


class FaultNote:
    def __init__(self, project: Path) -> None:
        self._spool = Spool.of(project, "fault")

    @property
    def exists(self) -> bool:
        return self._spool.has(_NAME)

    def read(self) -> InjectedFault:
        return self._spool.load(_NAME, InjectedFault)

    def write(self, fault: InjectedFault) -> None:
        self._spool.save(_NAME, fault)

    def end_injection(self) -> None:
        """End an `inject` command that survived a crash, or it could put the fault back."""
        if self.exists and (process := self.read().process):
            end_orphan(process)

    def clear(self) -> None:
        self._spool.discard()
