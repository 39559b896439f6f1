"""The two-page summary: the report's page one, and one page more."""

from dataclasses import dataclass, replace

from workbench.base.formatting import count, shorten
from workbench.document.blocks import Block, Section, Table
from workbench.document.report import Report
from workbench.document.text import map_text

SUMMARY_PAGES = 2
_ROOMS = ((12, 600), (7, 600), (5, 400), (4, 200), (2, 110))
"""The most rows in a table, and the most characters in a text."""


@dataclass(frozen=True)
class Summary(Report):
    """Page two has its sections, by importance. The last names the report, and is never cut."""

    terms: Section | None = None
    """A glossary of page two, which is printed only if nothing must be cut for it."""

    def ever_shorter(self) -> list["Summary"]:
        """List the forms to try until page two fits. The section before the last goes early."""
        *body, last = self.sections
        forms = [
            [_within(section, *room) for section in kept]
            for kept, rooms in ((body, _ROOMS[:2]), (body[:-1], _ROOMS[1:]))
            for room in rooms
        ]
        forms += [forms[-1][:kept] for kept in reversed(range(len(body) - 1))]
        shown = [replace(self, sections=[*form, last], terms=None) for form in forms]
        return [replace(shown[0], terms=self.terms), *shown[1:]]


def _within(section: Section, rows: int, characters: int) -> Section:
    def cut(block: Block) -> Block:
        if isinstance(block, Table) and len(block.rows) > rows:
            note = f"The full report has at least {count(len(block.rows) - rows, 'more row')}."
            return replace(block, rows=block.rows[:rows], note=note)
        return block

    shown = replace(section, blocks=[cut(block) for block in section.blocks])
    return map_text(shown, lambda text: shorten(text, characters))
