"""Finding all of a text that is not on the allow-list."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from workbench.scrub.allow_list.figures import spelled_terms, unlisted_dates, unlisted_figures
from workbench.scrub.allow_list.words import listed_phrases, unlisted_words
from workbench.scrub.hits import Concern, Hit

PLACEHOLDER = re.compile(r"\[[a-z]+ \d+\]")
_PATH = re.compile(r"""(?<![\w/.)\]])(?:[A-Za-z]:[\\/]|\\\\|~?/(?=[\w.-]+/))[^\s'"<>,;]*[\w/\\]""")
_RECORD_DATA = re.compile(
    r"""(?i)\b(?:expected|observed|actual|got|found|was|is|read|value|typed?|enter(?:ed)?|for)"""
    r""":? ['"‘“]([^'"‘’“”\n\[<][^\n]*?)['"’”](?!\w)"""
)
_NAMES_CONTROL = re.compile(r"(?i) (?:button|tab|screen|field|menu|dialog|page|window|link)\b")


@dataclass(frozen=True)
class Known:
    """What one project adds to the word lists. Words are folded."""

    as_of: date
    names: Collection[str] = frozenset()
    """The words that the evidence shows to be part of a name."""
    dates: Collection[date] = frozenset()
    """The dates of the evidence's records."""
    stated: Collection[str] = frozenset()
    """The words of the stated parties, workflow and application."""
    signers: Collection[str] = frozenset()
    """Those of them that name the consultant or someone who signs."""


def unlisted(text: str, known: Known, *, from_evidence: bool = False) -> list[Hit]:
    """Find every name, identifier and unknown word. Hits may overlap.

    In text `from_evidence`, a number, date or quoted value is taken to be from a record.
    """
    phrases = [match.span() for match in listed_phrases().finditer(text)]
    words = unlisted_words(text, known.names, known.stated, known.signers, from_evidence)
    hits = list(outside(words, [*phrases, *spelled_terms(text)]))
    hits += unlisted_figures(text, from_evidence=from_evidence)
    hits += unlisted_dates(text, known.dates, known.as_of, from_evidence=from_evidence)
    hits += (Hit(*match.span(), match[0], Concern.PATH) for match in _PATH.finditer(text))
    hits += (Hit(*m.span(), m[0], Concern.LOOKALIKE) for m in PLACEHOLDER.finditer(text))
    if from_evidence:
        quoted = (m for m in _RECORD_DATA.finditer(text) if not _NAMES_CONTROL.match(text, m.end()))
        hits += (Hit(*match.span(1), match[1], Concern.VALUE) for match in quoted)
    return hits


def outside(hits: Iterable[Hit], spans: Collection[tuple[int, int]]) -> Iterator[Hit]:
    """Give the hits that lie within none of the spans."""
    for hit in hits:
        if not any(start <= hit.start and hit.end <= end for start, end in spans):
            yield hit
