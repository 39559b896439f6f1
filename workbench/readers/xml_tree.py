"""Parsing untrusted XML as a stream, and keeping only the elements that are wanted."""

import io
from collections.abc import Callable
from typing import IO, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException, sax

from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.base.files import CHUNK
from workbench.base.limits import OverLimit

NO_DTD = "it declares a DTD or entities, which are never read"

Keep = Callable[[str, str], bool]
"""From the parent's tag and the element's own. The root is always kept."""

# The parser starts an unfinished tag again with each piece, so its time grows with the square.
_LONGEST_TAG = 32 * 2**20


class Visitor(ContentHandler):
    """Is shown each part of a document in turn, by `start`, `end` and `text`."""

    _depth = 0
    unparsed = 0
    """The bytes read since the parser last showed something."""

    def startElement(self, name: str, attributes: AttributesImpl) -> None:
        self._depth, self.unparsed = self._depth + 1, 0
        if self._depth > limits.MAX_DEPTH:
            raise OverLimit(limits.TOO_DEEP)
        self.start(name.rpartition(":")[2], attributes)

    def endElement(self, name: str) -> None:
        self._depth -= 1
        self.end()

    def characters(self, content: str) -> None:
        self.unparsed = 0
        self.text(content)

    def start(self, tag: str, attributes: AttributesImpl) -> None:
        """The tag has lost its prefix."""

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

    def start(self, tag: str, attributes: AttributesImpl) -> None:
        if self._dropped or (self._open and not self._keep(self._open[-1], tag)):
            self._dropped += 1
            return
        self._kept += 1
        if tag == self._record:
            self._records += 1
        if self._records > limits.MAX_RUNS:
            raise OverLimit(limits.TOO_MANY_RUNS)
        if self._kept > limits.MAX_ROWS:
            raise OverLimit(limits.TOO_MANY_ROWS)
        self._open.append(tag)
        self.builder.start(tag, dict(attributes.items()))

    def end(self) -> None:
        if self._dropped:
            self._dropped -= 1
        else:
            self.builder.end(self._open.pop())

    def text(self, text: str) -> None:
        if not self._dropped:
            self.builder.data(text)


class _Pieces(io.RawIOBase):
    """Gives the parser large pieces of a stream, and stops at a tag that does not end."""

    def __init__(self, stream: IO[bytes], visitor: Visitor) -> None:
        self._stream, self._visitor = stream, visitor

    def read(self, size: int = -1) -> bytes:
        if self._visitor.unparsed > _LONGEST_TAG:
            raise OverLimit(f"one of its tags is longer than {_LONGEST_TAG >> 20} MiB")
        piece = self._stream.read(CHUNK if size else 0)
        self._visitor.unparsed += len(piece)
        return piece


def visit_xml(stream: IO[bytes], visitor: _Visitor) -> _Visitor:
    """Show a document to the visitor. A refusal gives the cause, for the caller to add the file."""
    try:
        sax.parse(_Pieces(stream, visitor), visitor, forbid_dtd=True)
    except DefusedXmlException as error:
        raise Refusal(NO_DTD) from error
    except (SAXParseException, LookupError, ValueError) as error:
        cause = error.getException() if isinstance(error, SAXParseException) else error
        raise Refusal(f"it is cut short, or is not valid XML ({cause})") from error
    return visitor


def parse_xml(
    stream: IO[bytes], keep: Keep = lambda _parent, _tag: True, record: str = ""
) -> Element:
    """Parse a document into a tree. Each element with the tag `record` counts as a run."""
    return visit_xml(stream, _Pruner(keep, record)).builder.close()
