"""What the robot is, and what happens to the items of its queue."""

from typing import Literal

from workbench.base.records import Record


class Activity(Record):
    type: str
    name: str
    text: str = ""
    """What it types, as an expression."""


class Incident(Record):
    kind: Literal["declined", "failed", "retried", "posted-twice", "digit-lost", "not-posted"]
    items: tuple[int, ...] = ()
    """Their numbers in the batch, from 1. Empty for all."""
    says: str = ""
    """The exception's reason."""


class Batch(Record):
    """The items of one case, which are exported together."""

    case: str
    fault: str = ""
    items: int = 3
    incidents: tuple[Incident, ...] = ()

    def incident_of(self, number: int) -> Incident | None:
        return next((i for i in self.incidents if number in i.items or not i.items), None)


class Robot(Record):
    name: str
    version: str
    user: str
    clerks: tuple[str, ...]
    suppliers: tuple[str, ...]
    activities: tuple[Activity, ...]
    batches: tuple[Batch, ...]
