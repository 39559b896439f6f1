"""Whole documents: the report with its page one, and the test plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto

from workbench.base.formatting import shorten
from workbench.document.blocks import Cell, Section, Tile
from workbench.document.tone import Tone

_ROOMS = (1.0, 0.85, 0.7, 0.55, 0.4, 0.3, 0.15, 0.1)
_LONG_WORD = 20
_THE_REST = " The rest is in section 2."


def one_line(text: str, limit: int) -> str:
    """Shorten a text to one line. Half a word, or half an amount, would read as something else."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    whole_words = line[:limit].rpartition(" ")[0].rstrip(",;:.")
    return f"{whole_words}…" if len(whole_words) >= limit - _LONG_WORD else shorten(line, limit)


def _passage(text: str, limit: int) -> str:
    """Shorten a text that section 2 has whole, and say so."""
    line = " ".join(text.split())
    if len(line) <= limit + len(_THE_REST):
        return line
    sentences = line[: limit + 1].rpartition(". ")[0]
    return (f"{sentences}." if len(sentences) >= limit / 2 else one_line(line, limit)) + _THE_REST


class Role(StrEnum):
    """What a list on page one is for, which says how it is drawn."""

    REASONS = auto()
    RECORDS = auto()
    RISKS = auto()
    STEPS = auto()
    """Each item's detail says who and by when."""
    CAVEATS = auto()


# The most items that each shows, and the fewest that it is cut to.
_ITEMS = {Role.REASONS: (5, 1), Role.RISKS: (2, 2), Role.STEPS: (8, 2), Role.CAVEATS: (4, 1)}
_WHOLE_THOUGHT = 220
"""The characters that a risk needs, or a finding and what to do about it."""


@dataclass(frozen=True)
class CoverList:
    """A short list on page one, whose whole is in the sections."""

    title: str
    items: Sequence[Cell]
    more: int = 0
    is_whole: bool = False
    """It is never cut, however crowded the page."""
    role: Role = Role.REASONS

    @property
    def where(self) -> str:
        """Where the rest of it is."""
        return "under Next steps" if self.role is Role.STEPS else "in section 2"

    def within(self, room: float) -> "CoverList":
        """Cut the list to its share of the room, and count the rest."""
        if self.is_whole:
            return self
        most, fewest = _ITEMS[self.role]
        least = 130 if room > _ROOMS[-1] else 90
        items, characters = max(fewest, round(most * room)), max(least, round(320 * room))
        if self.role is Role.RISKS or (self.role is Role.STEPS and room > _ROOMS[-2]):
            characters = max(characters, _WHOLE_THOUGHT)
        if len(self.items) == items + 1 and room > _ROOMS[-1] and self.role is not Role.CAVEATS:
            items += 1  # The line that counts the rest would take its place.
        kept = [replace(item, text=one_line(item.text, characters)) for item in self.items[:items]]
        return replace(self, items=kept, more=self.more + len(self.items) - len(kept))


@dataclass(frozen=True)
class Cover:
    """Page one of the report."""

    workflow: str
    subtitle: str
    verdict: str
    tone: Tone
    verdict_detail: str
    summary: str
    tiles: Sequence[Tile]
    boundary: str
    lists: Sequence[CoverList]
    signer: Sequence[tuple[str, Cell]]
    is_dense: bool = False
    """It is set in smaller type."""
    boundary_label: str = "Boundary"

    @property
    def reasons_title(self) -> str:
        reasons = self.of_role(Role.REASONS)
        return reasons[0].title if reasons else "Why" if self.summary else "Results"

    def of_role(self, role: Role) -> list[CoverList]:
        return [each for each in self.lists if each.role == role]

    def ever_shorter(self) -> list["Cover"]:
        """List the forms to try until one fits a page. The type shrinks before more is cut."""
        dense = replace(self, is_dense=True)
        return [self.within(1), *(dense.within(room) for room in _ROOMS)]

    def within(self, room: float) -> "Cover":
        """Shorten the cover to fit one page. `room` is 1 for the most that might fit."""
        return replace(
            self,
            workflow=one_line(self.workflow, 100),
            subtitle=one_line(self.subtitle, 240),
            verdict_detail=one_line(self.verdict_detail, 260),
            summary=_passage(self.summary, round(600 * room)),
            # It limits what a go allows, so it is the last to be cut.
            boundary=_passage(self.boundary, 450 if room > _ROOMS[-2] else 160),
            lists=[digest.within(room) for digest in self.lists],
            signer=[(name, replace(v, text=one_line(v.text, 120))) for name, v in self.signer],
        )


@dataclass(frozen=True)
class Look:
    """The firm's branding."""

    firm: str
    colour: str
    paper: str
    logo: bytes = b""
    """A PNG."""
    edition_line: str = ""
    """Names the edition at the foot of every page."""


@dataclass(frozen=True)
class Report:
    title: str
    author: str
    created: datetime
    marks: Sequence[str]
    """Printed on every page, whatever the templates say: draft, raw, synthetic."""
    look: Look
    cover: Cover
    sections: Sequence[Section]
    can_be_countersigned: bool = False
    """It is signed off and will be certified, so it has a field for the customer's signature."""


@dataclass(frozen=True)
class PlanDocument:
    """The test plan. Its last section is followed by lines on which each party signs."""

    title: str
    author: str
    created: datetime
    marks: Sequence[str]
    look: Look
    workflow: str
    subtitle: str
    sections: Sequence[Section]
    parties: Sequence[tuple[str, str]]
    """Each one's role and name."""
    annexes: Sequence[Section]


Document = Report | PlanDocument
