"""Parsing untrusted XML as a stream, and keeping only the elements that are wanted."""

from collections.abc import Callable
from typing import IO, NoReturn, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.base.files import CHUNK
from workbench.base.limits import OverLimit

NO_DTD = "it declares a DTD or entities, which are never read"

Keep = Callable[[str, str], bool]
"""From the parent's tag and the element's own. The root is always kept."""

# The parser starts an unfinished tag again with each piece, so its time grows with the square.
_LONGEST_TAG = 32 * 2**20


class Visitor:
    """Is shown each part of a document in turn. Tags have lost their prefix."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        pass

    def end(self) -> None:
        pass

    def text(self, text: str) -> None:
        pass


_Visitor = TypeVar("_Visitor", bound=Visitor)


class _Pruner(Visitor):
    def __init__(self, keep: Keep, record: str) -> None:
        self.builder = TreeBuilder()
        self._keep, self._record = keep, record
        self._open: list[str] = []
        self._dropped = self._kept = self._records = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._dropped or (self._open and not self._keep(self._open[-1], tag)):
            self._dropped += 1
            return
        self._kept += 1
        self._records += tag == self._record
        if self._records > limits.MAX_RUNS:
            raise OverLimit(limits.TOO_MANY_RUNS)
        if self._kept > limits.MAX_ROWS:
            raise OverLimit(limits.TOO_MANY_ROWS)
        self._open.append(tag)
        self.builder.start(tag, attributes)

    def end(self) -> None:
        if self._dropped:
            self._dropped -= 1
        else:
            self.builder.end(self._open.pop())

    def text(self, text: str) -> None:
        if not self._dropped:
            self.builder.data(text)


def _refuse_dtd(*_: object) -> NoReturn:
    raise Refusal(NO_DTD)


def visit_xml(stream: IO[bytes], visitor: _Visitor) -> _Visitor:
    """The refusal gives the cause, for the caller to add the file."""
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_DEPTH:
            raise OverLimit(limits.TOO_DEEP)
        visitor.start(name.rpartition(":")[2], attributes)

    def end(_name: str) -> None:
        nonlocal depth
        depth -= 1
        visitor.end()

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_dtd
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = visitor.text
    given = 0
    try:
        while piece := stream.read(CHUNK):
            parser.Parse(piece)
            given += len(piece)
            if given - parser.CurrentByteIndex > _LONGEST_TAG:
                raise OverLimit(f"one of its tags is longer than {_LONGEST_TAG >> 20} MiB")
        parser.Parse(b"", True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise Refusal(f"it is cut short, or is not valid XML ({error})") from error
    return visitor


def parse_xml(
    stream: IO[bytes], keep: Keep = lambda _parent, _tag: True, record: str = ""
) -> Element:
    """`record` is the tag of the elements that each stand for a run."""
    return visit_xml(stream, _Pruner(keep, record)).builder.close()
