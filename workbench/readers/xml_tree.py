"""Parsing untrusted XML as a stream, and keeping only the elements that are wanted."""

from collections.abc import Callable
from typing import IO, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from workbench.base.errors import Refusal
from workbench.base.limits import MAX_DEPTH

Keep = Callable[[str, str], bool]
"""From the parent's tag and the element's own. The root is always kept."""


class _Pruner:
    def __init__(self, keep: Keep) -> None:
        self.builder = TreeBuilder()
        self._keep = keep
        self._open: list[str] = []
        self._dropped = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) + self._dropped >= MAX_DEPTH:
            raise Refusal(f"it is nested more than {MAX_DEPTH} levels deep")
        tag = name.rpartition(":")[2]
        if self._dropped or (self._open and not self._keep(self._open[-1], tag)):
            self._dropped += 1
        else:
            self._open.append(tag)
            self.builder.start(tag, attributes)

    def end(self, _name: str) -> None:
        if self._dropped:
            self._dropped -= 1
        else:
            self.builder.end(self._open.pop())

    def text(self, text: str) -> None:
        if not self._dropped:
            self.builder.data(text)


def _refuse_dtd(*_: object) -> NoReturn:
    raise Refusal("it declares a DTD or entities, which are never read")


def parse_xml(stream: IO[bytes], keep: Keep = lambda _parent, _tag: True) -> Element:
    """Tags lose their prefix. The refusal gives the cause, for the caller to add the file."""
    pruner = _Pruner(keep)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_dtd
    parser.StartElementHandler = pruner.start
    parser.EndElementHandler = pruner.end
    parser.CharacterDataHandler = pruner.text
    try:
        parser.ParseFile(stream)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Refusal(f"it is cut short, or is not valid XML ({error})") from error
    return pruner.builder.close()
