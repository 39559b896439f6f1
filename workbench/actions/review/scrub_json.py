"""The scrub review as JSON: `scrub list --json`."""

from typing_extensions import TypedDict

from workbench.actions.review.scrub_review import ScrubSurvey, ValueGroup
from workbench.scrub.hits import Concern
from workbench.scrub.passages import ValueKind


class ScrubValueJson(TypedDict):
    key: str
    """For `scrub approve`."""
    kind: ValueKind
    original: str
    placeholder: str
    count: int
    where: list[str]
    approved: bool
    obstacle: str
    """Why it cannot be approved."""
    caution: str


class ScrubHitJson(TypedDict):
    key: str
    """The dotted key of the field."""
    concern: Concern
    released: bool
    found: str | None


class ScrubListJson(TypedDict):
    """The values of the evidence, and what is masked in the consultant's own text."""

    values: list[ScrubValueJson]
    hits: list[ScrubHitJson]


def printable_text(group: ValueGroup) -> str:
    """Give a value for a terminal, which is often logged. What cannot leave may be a password."""
    return group.original if group.can_be_approved else f"({group.obstacle})"


def scrub_list_json(survey: ScrubSurvey) -> ScrubListJson:
    return {
        "values": [
            {
                "key": group.key,
                "kind": group.kind,
                "original": printable_text(group),
                "placeholder": group.placeholder,
                "count": group.count,
                "where": list(group.where),
                "approved": group.approved,
                "obstacle": group.obstacle,
                "caution": group.caution,
            }
            for group in survey.values
        ],
        "hits": [
            {
                "key": hit.key,
                "concern": hit.concern,
                "released": hit.released,
                "found": hit.found if hit.can_be_released else None,
            }
            for hit in survey.hits
        ],
    }
