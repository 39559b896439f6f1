"""Knowing the output of Robot Framework's `--dryrun`, in which tests pass and nothing has run."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any
from xml.sax.xmlreader import AttributesImpl

from workbench.base.errors import Refusal
from workbench.readers.xml_tree import Visitor, visit_xml

_NOT_RUN = ("NOT RUN", "NOT_RUN")
_RUN_EVEN_SO = ("import library", "import resource", "set library search order", "set tags")
_CAUSE = "it is the output of a dry run, in which no keyword ran"


class _HasRun(Exception):
    """Ends the search, which in any other output is over at the first keyword."""


class _Keywords(Visitor):
    """Looks at the keywords that call no other."""

    def __init__(self) -> None:
        self.has_any = False
        self._open: list[str] = []
        self._innermost = ""

    def start(self, tag: str, attributes: AttributesImpl) -> None:
        if tag == "kw":
            self._innermost = attributes.get("name") or "?"
        elif tag == "status" and self._open[-1:] == ["kw"] and self._innermost:
            self.see(self._innermost, attributes.get("status"))
            self._innermost = ""
        self._open.append(tag)

    def end(self) -> None:
        self._open.pop()

    def see(self, name: str, status: Any) -> None:
        if status in _NOT_RUN:
            self.has_any = True
        elif name.casefold() not in _RUN_EVEN_SO:
            raise _HasRun


def refuse_dry_xml(stream: IO[bytes]) -> None:
    with suppress(_HasRun):
        if visit_xml(stream, _Keywords()).has_any:
            raise Refusal(_CAUSE)


def refuse_dry_json(document: dict[str, Any]) -> None:
    keywords = _Keywords()
    with suppress(_HasRun):
        for step in _innermost_steps(document.get("suite")):
            keywords.see(str(step.get("name")), step.get("status"))
        if keywords.has_any:
            raise Refusal(_CAUSE)


def _innermost_steps(part: Any, *, is_step: bool = False) -> Iterator[dict[str, Any]]:
    if not isinstance(part, dict):
        return
    for key in ("suites", "tests", "body"):
        for inner in part[key] if isinstance(part.get(key), list) else ():
            yield from _innermost_steps(inner, is_step=key == "body")
    if is_step and part.get("owner") and not _calls_another(part.get("body")):
        yield part


def _calls_another(body: Any) -> bool:
    return isinstance(body, list) and any(isinstance(s, dict) and "status" in s for s in body)
