"""Telling from a JSON reply or export whether more records follow, and where."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

# Names are matched in lower case, without their punctuation.
_STANDARD_NEXT = re.compile(r"(odata)?nextlink|nextrecordsurl")
_NEXT = re.compile(r"(x|odata)?next(?!js).*")
_MORE = re.compile(r"x?(has|is)?(more.*|truncated|partial)|x?hasnext.*|.*morerecords|incomplete.*")
_HAS_MORE = re.compile(r"x?has(more|next).*")
_LAST = re.compile(r"(is)?(done|last(page)?|complete)")
_TOKEN = re.compile(
    r"(?!prev|start|before).*(cursor|continuation.*|pag(e|ing)(token|cookie)|skiptoken|scrollid)"
    r"|after|marker|bookmark|lastevaluatedkey|querylocator"
)
_TOTAL = re.compile(
    r"(x|xwp|odata|records?|results?|items?|rows?)?"
    r"(count|total(count|size|results?|records?|recordcount|items|elements|entries|hits|rows)?)"
    r"|.*crmtotalrecordcount|numfound|contentrange"
)
_PAGES = re.compile(r"(x|xwp)?(totalpages|pagecount|numpages|pages|lastpage)")
_PAGE_NUMBER = re.compile(r"(current)?page(no|number)?")
_FROM_ZERO = re.compile(r"number|pageindex")
_PAGE_SIZE = re.compile(r"x?(sysparm)?(limit|top|pagesize|perpage|maxresults)")


class Envelope:
    """What one document says about the rest of the records."""

    def __init__(
        self, document: Any, records: Any, headers: Mapping[str, str] | None = None, url: str = ""
    ) -> None:
        """`records` is the part of `document` that holds them, whose own fields say nothing."""
        self._headers = headers or {}
        self._size = len(records) if isinstance(records, list) else 0
        self._said = list(_entries(document, records))
        self._said += [(_folded(name), value) for name, value in self._headers.items()]
        if document is records and isinstance(document, dict):
            own = ((_folded(name), value) for name, value in document.items())
            self._said += [entry for entry in own if _STANDARD_NEXT.fullmatch(entry[0])]
        self._asked = [(_folded(name), value) for name, value in parse_qsl(urlsplit(url).query)]

    @property
    def next_link(self) -> str:
        """The address of the next page, which may be relative. Empty where none is given."""
        if link := _next_in_header(self._headers.get("link", "")):
            return link
        for name, value in self._named(_NEXT):
            address = _address_in(value)
            is_named_link = name.endswith(("link", "url", "uri")) or isinstance(value, dict)
            if address and (is_named_link or re.match(r"https?://|[/?]|[\w./]+\?", address)):
                return address
        return ""

    def total(self) -> int:
        """The number of records that it says there are, or 0."""
        return max(self._numbers(_TOTAL), default=0)

    def number(self) -> int:
        """Which page it says that it is, from 1. Where it is called `number`, that starts at 0."""
        from_zero = [number + 1 for number in self._numbers(_FROM_ZERO)]
        return max([1, *self._numbers(_PAGE_NUMBER), *from_zero])

    def sign_of_more(self, pages_read: int) -> str:
        """What suggests that this is not the last page, apart from a total. Empty if nothing."""
        if self.next_link:
            return "a link to a next page"
        onward = [name for name, value in self._named(_MORE) if _truth(value)]
        onward += [name for name, value in self._named(_LAST) if value is False]
        if max(self._numbers(_PAGES), default=0) > pages_read:
            onward.append("the number of pages")
        # A last page may still carry a cursor, but then it says that there is no more.
        says_if_more = bool(self._named(_HAS_MORE))
        if not says_if_more:
            tokens = [*self._named(_NEXT), *self._named(_TOKEN)]
            tokens += [(n, v) for n, v in self._said if n == "offset" and not _whole(v)]
            onward += [name for name, value in tokens if _truth(value)]
        if onward:
            return f"a sign of more records ({onward[0]})"
        is_counted = says_if_more or self._numbers(_TOTAL) or self._numbers(_PAGES)
        return "a page that is full" if self._is_full() and not is_counted else ""

    def _is_full(self) -> bool:
        """Whether it holds as many records as the address asks for, or as a page can."""
        sizes = [n for name, v in self._asked if _PAGE_SIZE.fullmatch(name) for n in _whole(v)]
        if not self._named(_NEXT):  # An empty next link marks the last page.
            sizes += self._numbers(_PAGE_SIZE)
        return self._size > 0 and self._size in sizes

    def _named(self, names: re.Pattern[str]) -> list[tuple[str, Any]]:
        return [(name, value) for name, value in self._said if names.fullmatch(name)]

    def _numbers(self, names: re.Pattern[str]) -> list[int]:
        return [number for _, value in self._named(names) for number in _whole(value)]


def _next_in_header(header: str) -> str:
    if not header:
        return ""
    import httpx

    for link in httpx.Response(200, headers={b"link": header.encode()}).links.values():
        relations = (value for name, value in link.items() if name.lower() == "rel")
        if "next" in " ".join(relations).lower().split():
            return link["url"]
    return ""


def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _entries(node: Any, records: Any) -> Iterator[tuple[str, Any]]:
    """Yield the names and values around the records, at any depth."""
    if node is records:
        return
    if isinstance(node, dict):
        for name, value in node.items():
            if value is not records or value is None:
                yield _folded(name), value
                yield from _entries(value, records)
    elif isinstance(node, list):
        for link in node:
            if isinstance(link, dict) and link.get("rel", link.get("relation")) == "next":
                yield "next", link


def _address_in(value: Any) -> str:
    if isinstance(value, dict):
        value = next((value[key] for key in ("href", "url", "uri", "link") if key in value), None)
    return value if isinstance(value, str) else ""


def _truth(value: Any) -> bool:
    return bool(value) and str(value).lower() not in ("false", "null", "0")


def _whole(value: Any) -> Sequence[int]:
    """The whole number in a value, if any: 2, "2", {"value": 2} or the range "0-0/2"."""
    if isinstance(value, dict):
        value = value.get("value")
    found = re.fullmatch(r"(?:.*/)?([0-9]{1,18})(?:\.0)?", str(value))
    return [int(found[1])] if found else []
