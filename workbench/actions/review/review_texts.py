"""The outgoing texts as a reviewer meets them: whole, in sections, and with no keyring value."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from workbench.base.jsonio import digest_in_parts
from workbench.model.evidence.batch import Evidence
from workbench.scrub.hits import Concern
from workbench.scrub.outgoing import Placed, uses_of
from workbench.scrub.passages import Lifting, Mask, Passage, ValueKind
from workbench.scrub.text import TextRules

PAGE_ONE = "Page one"
_SECRET = "[secret]"


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a text. A text's pieces, joined, are all of it."""

    text: str
    mask: Mask | None = None


@dataclass(frozen=True, slots=True)
class ReviewText:
    """One distinct text that would leave. Approving it approves every use."""

    key: str
    kind: ValueKind
    section: str
    label: str
    where: tuple[str, ...]
    """The first few uses."""
    count: int
    printed: bool
    """The report prints it. Any other text leaves only in the pack's data files."""
    pieces: tuple[Piece, ...]
    is_replaced_whole: bool
    placeholder: str
    """What leaves of it without an approval."""
    once_approved: str
    approved: bool
    obstacle: str
    """Why it cannot be approved; empty where it can."""

    @property
    def original(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def outgoing(self) -> str:
        return self.once_approved if self.approved else self.placeholder

    @property
    def masks(self) -> list[Mask]:
        return [piece.mask for piece in self.pieces if piece.mask]

    @property
    def can_be_approved(self) -> bool:
        return not self.obstacle

    @property
    def gains_by_approval(self) -> bool:
        return self.can_be_approved and self.once_approved != self.placeholder

    @property
    def is_approved_with_its_group(self) -> bool:
        """No reviewer needs a login name, so one is approved only by itself."""
        return self.gains_by_approval and self.kind is not ValueKind.USER

    @property
    def held_masks(self) -> list[Mask]:
        """Each distinct mask that an approval does not lift, and each that was released."""
        held = (m for m in self.masks if m.released or m.lifting is not Lifting.APPROVAL)
        return list({mask.found: mask for mask in held}.values())

    @property
    def why_masked(self) -> list[str]:
        """The reason for each kind of mask that an approval lifts."""
        lifted = (m for m in self.masks if m.lifting is Lifting.APPROVAL and not m.released)
        return list(dict.fromkeys(mask.concern.label for mask in lifted))

    @property
    def caution(self) -> str:
        """The gravest thing that the scan sees in it."""
        concerns = [mask.concern for mask in self.masks]
        if self.obstacle or not concerns:
            return ""
        return f"It holds {min(concerns, key=lambda concern: concern.rank).label}."


@dataclass(frozen=True)
class Group:
    """The texts of one section that the report prints, or those that it does not."""

    title: str
    printed: bool
    texts: list[ReviewText]

    @property
    def key(self) -> str:
        """It changes with any of the texts, so it names only the group as it was listed."""
        return group_key(self.title, (text.key for text in self.texts))


def group_key(title: str, keys: Iterable[str]) -> str:
    return digest_in_parts([title, sorted(keys)])


def _section(placed: Placed) -> str:
    return PAGE_ONE if placed.on_page_one else placed.topic.label


def review_text(placed: Placed, rules: TextRules, evidence: Evidence) -> ReviewText:
    passage = placed.passage
    return ReviewText(
        key=passage.key,
        kind=passage.kind,
        section=_section(placed),
        label=placed.label,
        where=tuple(rules.without_secrets("\0".join(uses_of(passage, evidence))).split("\0")),
        count=passage.count,
        printed=placed.printed,
        pieces=tuple(piece for piece in _pieces(passage) if piece.text),
        is_replaced_whole=bool(passage.placeholder),
        placeholder=passage.reads(approved=False),
        once_approved=passage.reads(approved=not passage.obstacle),
        approved=passage.approved,
        obstacle=passage.obstacle,
    )


def _pieces(passage: Passage) -> Iterator[Piece]:
    done = 0
    for mask in passage.masks:
        yield Piece(passage.original[done : mask.start])
        shown = replace(mask, found=_SECRET) if mask.concern is Concern.SECRET else mask
        yield Piece(shown.found, shown)
        done = mask.end
    yield Piece(passage.original[done:])


def grouped(texts: Iterable[Placed]) -> dict[str, list[Placed]]:
    """Group by title: page one, the report's sections, and then what only the data files hold."""
    groups: dict[str, list[Placed]] = {}
    for text in sorted(texts, key=lambda text: 0 if text.on_page_one else 1 if text.printed else 2):
        title = _section(text) if text.printed else f"{_section(text)}: in the data files only"
        groups.setdefault(title, []).append(text)
    return groups
