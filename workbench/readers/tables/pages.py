"""Exports that come in pages, and what one page says of the others."""

from dataclasses import dataclass, field
from typing import Any

from workbench.base.jsonio import digest_of
from workbench.readers.tables.exports.nested import value_at
from workbench.readers.tables.mapping import Paging
from workbench.readers.tables.spelling import fold

_TOTALS = ("odatacount", "count", "total", "totalcount", "totalsize", "totalrecords", "totalitems")
_NEXT = (
    *("odatanextlink", "nextlink", "next", "nextpage", "nextpagetoken", "nextrecordsurl"),
    *("nextcursor", "pagingtoken", "continuationtoken", "hasmore", "hasnextpage"),
)
_ENVELOPES = ("meta", "links", "paging", "pagination", "pageinfo")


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
    said = {fold(name): value for name, value in document.items()}
    for name in _ENVELOPES:
        if isinstance(inner := said.get(name), dict):
            said |= {fold(inner_name): value for inner_name, value in inner.items()}
    total = max(_whole_number(said.get(name)) for name in _TOTALS)
    has_next = any(said.get(name) for name in _NEXT)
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
