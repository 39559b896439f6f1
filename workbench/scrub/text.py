"""What becomes of each text: it stays, turns into a placeholder, or has parts masked."""

import hmac
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from workbench.base.records import Origin
from workbench.model.project.scrubbing import Scrub
from workbench.scrub import vocabulary
from workbench.scrub.hits import NEVER_LEAVES, Concern, Hit, release_key
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.passages import Lifting, Mask, Passage, ValueKind, approval_key
from workbench.scrub.walk import Place, dotted, field_name
from workbench.scrub.watchlist import Watchlist

_SHA256 = re.compile(r"[0-9a-f]{64}")
_PLACEHOLDER = re.compile(r"\[[a-z]+ \d+\]")
_PLACES_KEPT = 20
_CALLED = {"workflow_name": "workflow", "application": "application", "environment": "environment"}


@dataclass(slots=True)
class Value:
    """One distinct text of the evidence, with all its uses."""

    kind: ValueKind
    original: str
    placeholder: str
    obstacle: Concern | None
    """Why it cannot be approved, where something that it holds is the reason."""
    can_be_approved: bool
    approved: bool
    count: int = 0
    places: list[Place] = field(default_factory=list)
    """The first few."""


@dataclass(frozen=True)
class OwnHit:
    """Something sensitive in the consultant's own text."""

    key: str
    text: str
    hit: Hit
    released: bool


def salted(salt: str, digest: str) -> str:
    return hmac.digest(salt.encode(), digest.encode(), "sha256").hex()


class TextRules:
    def __init__(
        self,
        scrub: Scrub,
        watchlist: Watchlist,
        salt: str,
        *,
        logins: Collection[str],
        public: Collection[str],
        picture: Callable[[str], str],
    ) -> None:
        """`public` holds the generated words and hashes that no grammar describes."""
        self._approved, self._released = set(scrub.approved), set(scrub.released)
        self.watchlist = watchlist
        self._salt = salt
        self._logins, self._public, self._picture = logins, public, picture
        self._placeholders: dict[str, str] = {}
        self._issued: Counter[str] = Counter()
        self._hits: dict[str, list[Hit]] = {}
        self.values: dict[str, Value] = {}
        self.own_hits: list[OwnHit] = []
        self._own: dict[str, Passage] = {}
        self.cleared: set[str] = set()
        """What was let through on purpose."""

    def __call__(self, text: str, origin: Origin | None, place: Place) -> str:
        if not text.strip():
            return text
        if origin is Origin.IMAGE:
            return self._picture(text)
        if origin is Origin.BUNDLE_DIGEST and _SHA256.fullmatch(text):
            return text
        if origin in (Origin.DIGEST, Origin.BUNDLE_DIGEST):
            return text if text in self._public else salted(self._salt, text)
        if origin is Origin.GENERATED and (text in self._public or vocabulary.is_generated(text)):
            return self.clear(text)
        if origin is Origin.AUTHORED:
            return self._authored(text, place)
        if origin in (Origin.NAME, Origin.OBSERVED):
            return self._from_evidence(text, origin, place)
        return self.placeholder(text, ValueKind.TEXT)

    def placeholder(self, text: str, kind: str) -> str:
        """Give a text's placeholder, numbered in order of first use, which says nothing of it."""
        if text not in self._placeholders:
            self._issued[kind] += 1
            self._placeholders[text] = f"[{kind} {self._issued[kind]}]"
        return self._placeholders[text]

    @property
    def passages(self) -> list[Passage]:
        """Every text that was met and may leave, in the order of first use."""
        passages = []
        for value in self.values.values():
            obstacle = "" if value.can_be_approved else "It reads like a placeholder."
            if value.obstacle:
                obstacle = f"It holds {value.obstacle.label}."
            never = (hit for hit in self._hits_in(value.original) if not hit.can_be_released)
            masks = tuple(self._mask(hit, "[masked]") for hit in _merged(value.original, [*never]))
            passage = Passage(value.kind, value.original, masks, value.placeholder, obstacle)
            passage.approved, passage.count = value.approved, value.count
            passage.places = value.places
            passages.append(passage)
        return [*passages, *self._own.values()]

    def originals(self) -> dict[str, str]:
        """By placeholder, what it stands for."""
        return {shown: self.without_secrets(text) for text, shown in self._placeholders.items()}

    def _mask(self, hit: Hit, placeholder: str) -> Mask:
        lifting = Lifting.RELEASE if hit.can_be_released else Lifting.NEVER
        return Mask(hit.start, hit.end, hit.found, placeholder, hit.concern, lifting, False)

    @property
    def met_a_secret(self) -> bool:
        in_evidence = any(value.obstacle is Concern.SECRET for value in self.values.values())
        return in_evidence or any(own.hit.concern is Concern.SECRET for own in self.own_hits)

    def is_released(self, hit: Hit) -> bool:
        return hit.can_be_released and release_key(hit.found) in self._released

    def without_secrets(self, message: str) -> str:
        """Hide keyring values in a message. A name in a place that it gives may be a secret."""
        for hit in self.watchlist.find(message, shapes=False):
            if hit.concern is Concern.SECRET and not is_own_wording(hit.found):
                message = message.replace(hit.found, "[secret]")
        return message

    def clear(self, text: str) -> str:
        self.cleared.add(text)
        return text

    def _hits_in(self, text: str) -> list[Hit]:
        if text not in self._hits:
            self._hits[text] = self.watchlist.find(text)
        return self._hits[text]

    def _obstacle(self, text: str) -> Concern | None:
        found = {hit.concern for hit in self.watchlist.find(text, shapes=False)}
        return min(found & NEVER_LEAVES, key=lambda concern: concern.rank, default=None)

    def _from_evidence(self, text: str, origin: Origin, place: Place) -> str:
        if text in vocabulary.FIXED_NAMES or vocabulary.is_own_phrase(text):
            return self.clear(text)
        name = field_name(place)
        if vocabulary.is_plain(text, name) and all(h.can_be_released for h in self._hits_in(text)):
            return self.clear(text)
        kind = ValueKind.NAME if origin is Origin.NAME else ValueKind.TEXT
        return self._use(text, ValueKind.PATH if name in ("path", "sources") else kind, place)

    def _use(self, text: str, kind: ValueKind, place: Place) -> str:
        value = self.values.get(text)
        if value is None:
            obstacle = self._obstacle(text)
            # An approved text that reads like a placeholder could not be told from one.
            possible = obstacle is None and not _PLACEHOLDER.search(text)
            approved = possible and approval_key(text) in self._approved
            placeholder = self.placeholder(text, _CALLED.get(field_name(place), kind))
            value = Value(kind, text, placeholder, obstacle, possible, approved)
            self.values[text] = value
        value.count += 1
        if len(value.places) < _PLACES_KEPT:
            value.places.append(place)
        return self.clear(text) if value.approved else value.placeholder

    def _leaves_anyway(self, hit: Hit) -> bool:
        """Whether the hit is an approved value, which stands in the pack and so may be quoted."""
        value = self.values.get(hit.found)
        return bool(value and value.approved and hit.can_be_released)

    def _authored(self, text: str, place: Place) -> str:
        if text in self._logins:
            return self._use(text, ValueKind.USER, place)
        if vocabulary.is_own_phrase(text):
            return self.clear(text)
        standing = []
        for hit in self._hits_in(text):
            if self._leaves_anyway(hit):
                continue
            if not self.is_released(hit):
                standing.append(hit)
            elif not _within(hit, standing):
                self.own_hits.append(OwnHit(dotted(place), text, hit, released=True))
        masks = []
        for hit in _merged(text, standing):
            self.own_hits.append(OwnHit(dotted(place), text, hit, released=False))
            masks.append(self._mask(hit, self.placeholder(hit.found, "masked")))
        passage = self._own.setdefault(text, Passage(ValueKind.OWN, text, tuple(masks)))
        passage.approved = approval_key(text) in self._approved
        passage.count += 1
        if len(passage.places) < _PLACES_KEPT:
            passage.places.append(place)
        return passage.outgoing


def _within(hit: Hit, others: list[Hit]) -> bool:
    return any(other.start <= hit.start and hit.end <= other.end for other in others)


def _merged(text: str, hits: list[Hit]) -> Iterator[Hit]:
    """Hits that overlap become one, with the gravest of their concerns."""
    current = None
    for hit in hits:
        if current and hit.start < current.end:
            end = max(current.end, hit.end)
            concern = min(current.concern, hit.concern, key=lambda concern: concern.rank)
            current = Hit(current.start, end, text[current.start : end], concern)
        else:
            yield from filter(None, [current])
            current = hit
    yield from filter(None, [current])
