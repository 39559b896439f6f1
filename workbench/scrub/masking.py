"""Which parts of one text are masked: what the allow-list lacks, and what the watchlist has."""

import re
from collections.abc import Collection, Iterable, Iterator

from workbench.scrub import vocabulary
from workbench.scrub.allow_list.unlisted import PLACEHOLDER, outside, unlisted
from workbench.scrub.folding import fold
from workbench.scrub.hits import NEVER_LEAVES, Concern, Hit, release_key
from workbench.scrub.scan_targets import ScanTargets

_ASKED_FOR = (Concern.SECRET, Concern.WORD, Concern.LOOKALIKE)
"""These are masked even within the name of a stated party."""
_WORDS = (Concern.NAME, Concern.POSSIBLE_NAME, Concern.UNLISTED)
_OF_A_RECORD = (Concern.NAME, Concern.KNOWN_DATE, Concern.BIRTH_DATE, Concern.RECORD)
_VERSION_PART = re.compile(r"(?<![\w.])[A-Za-z]{0,3}\d[\w.+]{0,20}(?![\w.])")


class Masking:
    def __init__(self, targets: ScanTargets, released: Collection[str]) -> None:
        self._watchlist, self._known = targets.watchlist, targets.known
        self._released = set(released)
        self._parties = {fold(party) for party in targets.parties}
        spellings = (r"\s+".join(map(re.escape, party.split())) for party in targets.parties)
        self._party_patterns = [re.compile(rf"(?i)(?<!\w){each}(?!\w)") for each in spellings]

    def in_prose(self, text: str, field: str, *, from_evidence: bool) -> list[Hit]:
        """Find the masked parts of a text that leaves word by word, in order and apart."""
        hits = [*self._watchlist.find(text), *self._watchlist.find_short(text)]
        if not vocabulary.is_own_sentence(text):
            not_listed = unlisted(text, self._known, from_evidence=from_evidence)
            if field.endswith(("version", "versions")):
                versions = [match.span() for match in _VERSION_PART.finditer(text)]
                not_listed = [hit for hit in not_listed if not _is_of_version(hit, versions)]
            hits += not_listed
        return self._settled(text, hits)

    def in_value(self, text: str) -> list[Hit]:
        """Find what stays masked in a value from the evidence once it is approved."""
        hits = [*self._watchlist.find(text), *self._watchlist.find_short(text)]
        hits += unlisted(text, self._known)
        # That the evidence holds the value is what the person knew in approving it.
        standing = [h for h in hits if not (h.concern.yields_to_approval or _is_itself(h, text))]
        return self._settled(text, standing)

    def obstacle(self, text: str) -> Concern | None:
        """Give the gravest thing in a text that never leaves."""
        gravest = self._watchlist.gravest
        hits = gravest.find(text, shapes=False) if gravest else []
        if found := [hit.concern for hit in hits if hit.concern in NEVER_LEAVES]:
            return min(found, key=lambda concern: concern.rank)
        return Concern.LOOKALIKE if PLACEHOLDER.search(text) else None

    def is_party(self, text: str) -> bool:
        return bool(self._parties) and fold(text) in self._parties

    def is_released(self, hit: Hit) -> bool:
        return hit.can_be_released and release_key(hit.found) in self._released

    def _settled(self, text: str, hits: list[Hit]) -> list[Hit]:
        """Leave out the stated parties, join what is left, and keep released parts apart."""
        if not hits:
            return hits
        parties = [m.span() for pattern in self._party_patterns for m in pattern.finditer(text)]
        others = (hit for hit in hits if hit.concern not in _ASKED_FOR)
        hits = [
            *(hit for hit in hits if hit.concern in _ASKED_FOR),
            *(hit for hit in outside(others, parties) if not self._is_stated_word(hit)),
        ]
        released = list(merged(text, filter(self.is_released, hits), across_spaces=False))
        spans = [(hit.start, hit.end) for hit in released]
        standing = [hit for hit in hits if not hit.can_be_released]
        standing += outside((hit for hit in hits if hit.can_be_released), spans)
        standing = list(merged(text, standing))
        apart = (hit for hit in released if not any(_overlap(hit, other) for other in standing))
        return sorted([*standing, *apart], key=lambda hit: hit.start)

    def _is_stated_word(self, hit: Hit) -> bool:
        """A screen shows the customer's name too. Beside a name, such a word is part of that."""
        is_chance = hit.can_be_released and hit.concern is not Concern.POSSIBLE_NAME
        return is_chance and fold(hit.found) in self._known.stated


def _is_itself(hit: Hit, value: str) -> bool:
    return hit.concern in (Concern.SEEN, Concern.FRAGMENT) and fold(hit.found) == fold(value)


def _is_of_version(hit: Hit, versions: list[tuple[int, int]]) -> bool:
    return hit.concern.yields_to_approval and any(
        start <= hit.start < end for start, end in versions
    )


def _overlap(one: Hit, other: Hit) -> bool:
    return one.start < other.end and other.start < one.end


def merged(text: str, hits: Iterable[Hit], *, across_spaces: bool = True) -> Iterator[Hit]:
    """Hits that overlap become one, with the gravest of their concerns. So do a name's words."""
    current = None
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end, hit.concern.rank)):
        if current and (_overlap(current, hit) or (across_spaces and _runs_on(text, current, hit))):
            end = max(current.end, hit.end)
            concern = min(current.concern, hit.concern, key=lambda concern: concern.rank)
            if current.concern is Concern.SEEN and end == current.end and concern in _OF_A_RECORD:
                concern = Concern.SEEN  # A row of a screen is more than the name in it.
            current = Hit(current.start, end, text[current.start : end], concern)
        else:
            yield from filter(None, [current])
            current = hit
    yield from filter(None, [current])


def _runs_on(text: str, first: Hit, second: Hit) -> bool:
    are_words = first.concern in _WORDS and second.concern in _WORDS
    return are_words and text[first.end : second.start] in (" ", "-")
