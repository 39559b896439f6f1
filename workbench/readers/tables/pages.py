"""Exports that come in pages, and what one page says of the others."""

from dataclasses import dataclass, field
from typing import Any

from workbench.base.jsonio import digest_of
from workbench.readers.paging import Envelope
from workbench.readers.tables.exports.nested import value_at
from workbench.readers.tables.mapping import Paging


@dataclass(frozen=True)
class Page:
    series: str
    """A digest that the pages of one export share."""
    rows: int
    total: int
    """The rows of the whole export, or 0 where it does not say."""
    has_next: bool
    beside: dict[str, Any] = field(default_factory=dict, compare=False)
    """The other keys of the JSON object that holds the rows."""

    @property
    def lacking(self) -> str:
        """Say what it lacks, reading on from the file's name. Empty where it is whole."""
        if self.total > self.rows:
            return f"it holds {self.rows:,} of the {self.total:,} records that it says there are"
        return "it says that there are more records than it holds" if self.has_next else ""


def page_of(document: dict[str, Any], key: str) -> Page:
    """Read what a JSON object says, in the usual words, beside the list of rows under `key`."""
    envelope = Envelope(document, document[key])
    total, has_next = envelope.total(), bool(envelope.sign_of_more(envelope.number()))
    beside = {name: value for name, value in document.items() if name != key}
    return Page(digest_of([key, total]), len(document[key]), total, has_next, beside)


def as_mapped(page: Page, paging: Paging) -> Page:
    """Read the keys that a mapping names. Its total goes before one in the usual words."""
    total = _whole_number(value_at(page.beside, paging.total)) or page.total
    has_next = page.has_next or bool(value_at(page.beside, paging.next))
    series = page.series if total == page.total else digest_of([paging.total, total])
    return Page(series, page.rows, total, has_next)


def _whole_number(value: Any) -> int:
    text = str(value)
    return int(text) if text.isdecimal() and len(text) < 16 else 0
