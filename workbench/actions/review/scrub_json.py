"""The scrub review as JSON: `scrub list --json`."""

from typing_extensions import TypedDict

from workbench.actions.review.review_texts import Piece, ReviewText
from workbench.actions.review.scrub_review import ScrubListing
from workbench.scrub.hits import Concern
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


def scrub_list_json(listing: ScrubListing) -> dict[str, object]:
    """Give a `ScrubListJson` whose texts `text_json` has yet to convert: they may be very many."""
    return {
        "values": listing.values,
        "hits": [
            {
                "key": hit.key,
                "concern": hit.concern,
                "released": hit.released,
                "found": hit.found if hit.can_be_released else None,
            }
            for hit in listing.hits
        ],
        "own_texts": listing.own_texts,
        "groups": [
            {
                "key": group.key,
                "title": group.title,
                "printed": group.printed,
                "texts": [text.key for text in group.texts],
            }
            for group in listing.groups
        ],
    }
