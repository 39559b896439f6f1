"""What is to be asked, and the row of a result table that each reply gives."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workbench.methods.common.columns import Failure
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.model.project.running import Target
from workbench.runner.calls import Call, CallInput
from workbench.runner.replies import Malformed, MappedReply

Row = dict[str, Any]


@dataclass(frozen=True)
class Observation:
    call: Call
    target: Target
    stamp: datetime | None
    """The index's build time, from the target's own address for it, where it has one."""

    @property
    def reply(self) -> MappedReply:
        return MappedReply(self.call.reply, self.target)

    @property
    def failure(self) -> Row:
        return {"failure": self.call.failure, "failure_detail": self.call.detail}


@dataclass(frozen=True)
class Item:
    """One question to ask, and how its reply becomes a row."""

    kind: TableKind
    asking: CallInput
    known: Row
    """The columns that do not depend on the reply."""
    read: Callable[[Observation], Row]
    """Reads the other columns from the reply. For a failed call, it gives `failure`."""

    def row(self, seen: Observation) -> Row:
        call = seen.call
        try:
            read = self.read(seen)
        except Malformed as error:
            read = {"failure": Failure.MALFORMED, "failure_detail": f"The reply {error}."}
        columns = {field.name for field in self.kind.fields}
        times = {name: call.at.isoformat() for name in ("decided_at", "asked_at")}
        blank = {field.name: None for field in self.kind.fields if field.required}
        whole = blank | times | self.known | read
        return {name: None if v == "" else v for name, v in whole.items() if name in columns}


@dataclass(frozen=True)
class Collector:
    """What one method asks the system under test."""

    key: str
    """The method's name, which is also that of its target under `running`."""
    noun: str
    kinds: tuple[TableKind, ...]
    items: Callable[[Facts, Target], list[Item]]
    text_column: str
    """The column of its results that holds what was asked."""
