"""Finding any of a great many sensitive values in a text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from workbench.scrub.allow_list.words import is_listed, words_in
from workbench.scrub.folding import is_word_edge, readings, spans, weight
from workbench.scrub.hits import NEVER_LEAVES, Concern, Hit
from workbench.scrub.names import is_capitalised
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.shapes.patterns import find_shapes

SHORT = 6
"""A value with fewer characters matches only a whole field."""
_UNMISTAKABLE = 14
"""From this length, a value matches even inside a longer word."""
_HEAD = 48
"""A longer value is found by its start, which keeps the matcher small."""
_TRIVIAL = re.compile(r".?|[\W\d_]{,3}", re.DOTALL)
_TOKEN = re.compile(r"\w+(?:[.-]\w+)*")
_GRAVEST = NEVER_LEAVES | {Concern.INPUT}
_DOUBTFUL = (
    *(Concern.SEEN, Concern.LOGIN, Concern.NAME, Concern.RECORD),
    *(Concern.PLAN, Concern.FRAGMENT),
)


class Watchlist:
    def __init__(self, values: Iterable[tuple[str, Concern]]) -> None:
        from ahocorasick_rs import AhoCorasick, Implementation

        self._whole_fields: dict[str, Concern] = {}
        self._gravest: list[tuple[str, Concern]] = []
        inside: dict[str, Concern] = {}
        for value, concern in values:
            self._add(value.strip(), concern, inside)
        # By the matcher's index. It alone keeps the values that are not long, to spare memory.
        self._concerns = list(inside.values())
        self._long = {index: value for index, value in enumerate(inside) if len(value) > _HEAD}
        self._matcher = AhoCorasick(
            (value[:_HEAD] for value in inside),
            store_patterns=False,
            implementation=Implementation.ContiguousNFA,
        )

    def __bool__(self) -> bool:
        return bool(self._concerns or self._whole_fields)

    @cached_property
    def gravest(self) -> "Watchlist":
        """The part of the list that may never leave. It is short, however many rows there are."""
        return Watchlist(self._gravest)

    def _add(self, value: str, concern: Concern, inside: dict[str, Concern]) -> None:
        if concern in _GRAVEST:
            self._gravest.append((value, concern))
        for folded in readings(value).values():
            if weight(folded) >= SHORT or (folded and _is_asked_for(value, concern)):
                _keep_gravest(inside, folded, concern)
            elif not _TRIVIAL.fullmatch(value):
                _keep_gravest(self._whole_fields, value.casefold(), concern)

    def find(self, text: str, *, shapes: bool = True) -> list[Hit]:
        """Every hit, overlapping ones too, in the order of the text."""
        hits = self._inside(text)
        if shapes:
            hits += find_shapes(text)
        if concern := self._whole_fields.get(text.strip().casefold()):
            hits.append(Hit(0, len(text), text, concern))
        if not hits:
            return hits
        # Among other words an input such as a category may be chance. Alone, it is what was typed.
        hits = [
            replace(hit, concern=Concern.TYPED)
            if hit.concern is Concern.INPUT and hit.found.strip() == text.strip()
            else hit
            for hit in hits
        ]
        kept = {hit for hit in hits if not _is_chance(hit)}
        return sorted(kept, key=lambda hit: (hit.start, -hit.end, hit.concern.rank))

    def find_short(self, text: str) -> Iterator[Hit]:
        """Find the short values that stand as words. Any word or count would match by chance."""
        for match in _TOKEN.finditer(text):
            concern = self._whole_fields.get(match[0].casefold())
            if concern is None or concern is Concern.FRAGMENT or is_listed(match[0]):
                continue
            if concern is Concern.SECRET or words_in(match[0]):
                yield Hit(*match.span(), match[0], concern)

    def _inside(self, text: str) -> list[Hit]:
        hits = []
        for unescape, folded in readings(text).items():
            matches = self._matcher.find_matches_as_indexes(folded, overlapping=True)
            if not matches:
                continue
            places = spans(text, unescape)
            for index, first, last in matches:
                value, concern = self._long.get(index, folded[first:last]), self._concerns[index]
                length = _shared_length(value, folded[first : first + len(value)])
                start, end = places[first][0], places[first + length - 1][1]
                anywhere = length >= (SHORT if concern is Concern.SECRET else _UNMISTAKABLE)
                if anywhere or (is_word_edge(text, start) and is_word_edge(text, end)):
                    hits.append(Hit(start, end, text[start:end], concern))
        return hits


def _is_asked_for(value: str, concern: Concern) -> bool:
    return concern is Concern.WORD or (concern is Concern.SECRET and len(value) >= SHORT)


def _is_chance(hit: Hit) -> bool:
    """Whether anyone might have written the words that the evidence also holds."""
    if hit.concern not in _DOUBTFUL:
        return False
    words = words_in(hit.found)
    if hit.concern is Concern.RECORD and words:
        return False
    if not any(map(str.isdigit, hit.found)) and all(map(is_listed, words)):
        if len(words) < 2 or hit.concern in (Concern.PLAN, Concern.FRAGMENT):
            return True
        if hit.concern is Concern.NAME and not is_capitalised(hit.found):
            return True
    return is_own_wording(hit.found)


def _shared_length(value: str, text: str) -> int:
    pairs = enumerate(zip(value, text, strict=False))
    return next((at for at, (wanted, found) in pairs if wanted != found), len(text))


def _keep_gravest(concerns: dict[str, Concern], key: str, concern: Concern) -> None:
    if key not in concerns or concern.rank < concerns[key].rank:
        concerns[key] = concern
