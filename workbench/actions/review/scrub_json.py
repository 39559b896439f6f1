"""The scrub review as JSON: `scrub list --json`."""

from typing_extensions import TypedDict

from workbench.actions.review.review_texts import Piece, ReviewText, group_key
from workbench.actions.review.scrub_review import Outgoing, hits_in
from workbench.scrub.hits import Concern
from workbench.scrub.outgoing import Placed
from workbench.scrub.passages import Lifting, Mask, ValueKind


class ScrubMaskJson(TypedDict):
    found: str | None
    """Null for what never leaves."""
    placeholder: str
    concern: Concern
    lifting: Lifting
    """What lets it out."""
    released: bool


class ScrubValueJson(TypedDict):
    key: str
    """For `scrub approve`."""
    kind: ValueKind
    original: str
    placeholder: str
    """What leaves of it without an approval."""
    count: int
    where: list[str]
    approved: bool
    obstacle: str
    """Why it cannot be approved."""
    caution: str
    label: str
    printed: bool
    """The report prints it."""
    outgoing: str
    masks: list[ScrubMaskJson]


class ScrubHitJson(TypedDict):
    key: str
    """The dotted key of the field."""
    concern: Concern
    released: bool
    found: str | None


class ScrubGroupJson(TypedDict):
    key: str
    """For `scrub approve`, until a text of the group changes or is added."""
    title: str
    printed: bool
    texts: list[str]
    """Their keys."""


class ScrubListJson(TypedDict):
    """The values of the evidence, and what is masked in the consultant's own text."""

    values: list[ScrubValueJson]
    hits: list[ScrubHitJson]
    own_texts: list[ScrubValueJson]
    groups: list[ScrubGroupJson]


def printable(piece: Piece) -> str:
    """Give a piece for a terminal, which is often logged. What never leaves may be a password."""
    if piece.mask and piece.mask.lifting is Lifting.NEVER:
        return f"({piece.mask.concern.label})"
    return piece.text


def _found(mask: Mask) -> str | None:
    return None if mask.lifting is Lifting.NEVER else mask.found


def text_json(text: ReviewText) -> ScrubValueJson:
    return {
        "key": text.key,
        "kind": text.kind,
        "original": "".join(map(printable, text.pieces)),
        "placeholder": text.placeholder,
        "count": text.count,
        "where": list(text.where),
        "approved": text.approved,
        "obstacle": text.obstacle,
        "caution": text.caution,
        "label": text.label,
        "printed": text.printed,
        "outgoing": text.outgoing,
        "masks": [
            {
                "found": _found(mask),
                "placeholder": mask.placeholder,
                "concern": mask.concern,
                "lifting": mask.lifting,
                "released": mask.released,
            }
            for mask in text.masks
        ],
    }


def scrub_list_json(found: Outgoing) -> dict[str, object]:
    """Give a `ScrubListJson`, but for the evidence's texts, which are left to convert."""
    texts = [text for group in found.groups.values() for text in group]
    own = [found.listed(text) for text in texts if text.passage.kind is ValueKind.OWN]
    return {
        "values": [text for text in texts if text.passage.kind is not ValueKind.OWN],
        "hits": [
            {
                "key": hit.key,
                "concern": hit.concern,
                "released": hit.released,
                "found": hit.found if hit.can_be_released else None,
            }
            for hit in hits_in(own)
        ],
        "own_texts": list(map(text_json, own)),
        "groups": [_group(title, group) for title, group in found.groups.items()],
    }


def _group(title: str, texts: list[Placed]) -> ScrubGroupJson:
    keys = [text.passage.key for text in texts]
    return {
        "key": group_key(title, keys),
        "title": title,
        "printed": texts[0].printed,
        "texts": keys,
    }
