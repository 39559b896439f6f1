"""Pairing a missing record with an unexpected one that may be it, under a mistyped key."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from difflib import SequenceMatcher

from workbench.readers.tables.spelling import fold

_ALIKE = 0.6
_LONGEST_KEY = 60


def near_misses(
    missing: Mapping[str, Hashable], unexpected: Mapping[str, Hashable]
) -> dict[str, str]:
    """Pair references, each given with its compared values. Only a pair without a rival counts."""
    pairs: dict[str, str] = {}
    traits: tuple[Callable[[str, Hashable], Iterable[Hashable]], ...] = (
        lambda reference, _: [fold(reference)],
        lambda _, values: [values] if values else [],
        lambda reference, _: _one_character_less(fold(reference)),
    )
    for traits_of in traits if missing and unexpected else ():
        taken = set(pairs.values())
        holders = defaultdict(set)
        for reference, values in unexpected.items():
            for trait in traits_of(reference, values) if reference not in taken else ():
                holders[trait].add(reference)
        suitors = defaultdict(list)
        for reference, values in missing.items():
            if reference not in pairs:
                held = (holders[t] for t in traits_of(reference, values) if t in holders)
                if (other := _only(held)) and _are_alike(reference, other):
                    suitors[other].append(reference)
        pairs |= {own[0]: other for other, own in suitors.items() if len(own) == 1}
    return pairs


def _only(groups: Iterable[set[str]]) -> str:
    found: set[str] = set()
    for group in groups:
        if len(group) > 1:
            return ""
        found |= group
    return found.pop() if len(found) == 1 else ""


def _one_character_less(text: str) -> set[str]:
    """Two keys share one of these where a character is wrong, lost, added or out of turn."""
    text = text[:_LONGEST_KEY]
    return {text, *(text[:place] + text[place + 1 :] for place in range(len(text)))}


def _are_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, fold(one), fold(other)).ratio() >= _ALIKE
