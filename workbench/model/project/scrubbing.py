"""What the consultant allows to leave in a scrubbed pack. None of it is copied into a pack."""

from collections.abc import Sequence

from pydantic import Field

from workbench.base.jsonio import digest_of
from workbench.base.records import Authored, Digest, Record


class Box(Record):
    """In pixels of the original picture, from its top left corner."""

    x: int = Field(ge=0)
    y: int = Field(ge=0)
    width: int = Field(gt=0)
    height: int = Field(gt=0)


def picture_approval(sha256: str, boxes: Sequence[Box]) -> str:
    return digest_of([sha256, [box.dump_non_defaults() for box in boxes]])


class PictureReview(Record):
    boxes: tuple[Box, ...] = ()
    approval: Digest = ""
    """Covers the picture and its boxes, so that changing a box withdraws it."""


class Scrub(Record):
    approved: tuple[Digest, ...] = ()
    """The hashes of texts in the evidence that may leave as they are."""
    released: tuple[Digest, ...] = ()
    """The hashes of values that the scan may let pass."""
    words: tuple[Authored, ...] = ()
    """Further words that must not leave."""
    pictures: dict[Digest, PictureReview] = {}

    def approves_picture(self, sha256: str) -> bool:
        review = self.pictures.get(sha256)
        return review is not None and review.approval == picture_approval(sha256, review.boxes)
