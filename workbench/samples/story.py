"""A sample's story, as its file in sample_projects/ tells it."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import Any, Literal

from workbench.base.records import Record
from workbench.model.evidence.table import Value
from workbench.samples.catalog import story_data
from workbench.samples.queue.script import Robot
from workbench.samples.script import Campaign

Sections = dict[str, dict[str, Any]]
"""Fields of the project, by section."""
Row = Mapping[str, Value]
Tables = dict[str, Sequence[Row]]
"""Generated rows, by the kind of table."""


class Ruled(Record):
    by: str
    reason: str


class RiskAgreed(Ruled):
    steps: tuple[str, ...]


class Excluded(Ruled):
    case: str
    trial: int
    rig_fault: bool = False


class Waived(Ruled):
    fault: str
    cannot_occur: bool = False


class Signer(Record):
    name: str
    role: str


class Story(Record):
    """What the consultant states of a workflow."""

    title: str
    summary: str
    before_trials: Sections
    risks: tuple[RiskAgreed, ...] = ()
    excluded: tuple[Excluded, ...] = ()
    waived: tuple[Waived, ...] = ()
    after_trials: Sections
    signer: Signer


class FlowStory(Story):
    campaign: Campaign


class QueueStory(Story):
    robot: Robot


class PilotLane(Record):
    name: str
    prefix: str
    mix: dict[str, float]
    population: dict[str, int]
    """By stratum."""
    size: int
    skill: float
    per_ticket: int = 1
    oversample: dict[str, float] = {}


class AssistantStory(Record):
    title: str
    summary: str
    kind: Literal["assistant"]
    configuration: dict[str, Any]
    withheld: dict[str, tuple[str, ...]]
    """By the kind of table, the columns whose text is not approved for export."""
    pilot_lanes: tuple[PilotLane, ...]
    before_trials: Sections
    after_trials: Sections
    signer: Signer


def load_assistant_story(name: str, today: date) -> AssistantStory:
    return AssistantStory.model_validate(_dated(story_data(name), today))


def load_story(name: str, today: date) -> FlowStory | QueueStory:
    data = _dated(story_data(name), today)
    return QueueStory.model_validate(data) if "robot" in data else FlowStory.model_validate(data)


def _dated(node: Any, today: date) -> Any:
    """Turn each `{ days = N }` into a date from today, so that a sample never looks expired."""
    if isinstance(node, list):
        return [_dated(item, today) for item in node]
    if not isinstance(node, dict):
        return node
    if node.keys() == {"days"}:
        return today + timedelta(days=node["days"])
    return {key: _dated(value, today) for key, value in node.items()}
