"""A text that would leave in a scrubbed pack, with what is masked in it."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.base.files import sha256_bytes
from workbench.base.formatting import Labelled
from workbench.scrub.hits import Concern
from workbench.scrub.walk import Place


class ValueKind(Labelled):
    NAME = "name"
    TEXT = "text"
    PATH = "path"
    USER = "user", "Login name"
    OWN = "own", "Your own text"


class Lifting(Labelled):
    """What it takes to let a masked part out."""

    APPROVAL = "approval", "Leaves once the text is approved, or the word released"
    RELEASE = "release", "Stays masked until it is released"
    NEVER = "never", "Never leaves"


@dataclass(frozen=True, slots=True)
class Mask:
    """A part of a passage that is not on the allow-list."""

    start: int
    end: int
    found: str
    """The original from `start` to `end`. This is what a release names."""
    placeholder: str
    concern: Concern
    """Its label is the reason, and reads on from "it holds"."""
    lifting: Lifting
    released: bool

    def stands(self, *, approved: bool) -> bool:
        return not (self.released or (approved and self.lifting is Lifting.APPROVAL))


@dataclass(slots=True)
class Passage:
    """One distinct text with all its uses. Approving it approves every use."""

    kind: ValueKind
    original: str
    """It may hold a keyring value, under a mask whose concern is `SECRET`."""
    masks: tuple[Mask, ...]
    """In the order of the text, and without overlap. Released ones are among them."""
    placeholder: str = ""
    """Stands for the whole text until it is approved. Empty if the text goes word by word."""
    obstacle: str = ""
    """Why it cannot be approved, as a sentence. Empty where it can."""
    approved: bool = False
    count: int = 0
    places: tuple[Place, ...] = ()
    """The first few uses."""

    @property
    def key(self) -> str:
        """What `Scrub.approved` holds for it. A person's text and the evidence's may share one."""
        return approval_key(self.original)

    @property
    def outgoing(self) -> str:
        return self.reads(approved=self.approved)

    def reads(self, *, approved: bool) -> str:
        """Give the text as it leaves with an approval, or without."""
        if self.placeholder and not approved:
            return self.placeholder
        if not self.masks:
            return self.original
        return masked(self.original, (m for m in self.masks if m.stands(approved=approved)))


def masked(text: str, masks: Iterable[Mask]) -> str:
    parts, done = [], 0
    for mask in masks:
        parts += [text[done : mask.start], mask.placeholder]
        done = mask.end
    return "".join([*parts, text[done:]])


def approval_key(text: str) -> str:
    return sha256_bytes(text.encode(errors="replace"))
