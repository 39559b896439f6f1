"""Text with paragraphs, lists and emphasis, and the little Markdown in which people write it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

BULLET = "•"
_DEEPEST = 3


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False
    italic: bool = False


@dataclass(frozen=True)
class Line:
    """A paragraph. In a list it has a depth from 1, and an item's first one has a marker."""

    spans: Sequence[Span]
    depth: int = 0
    marker: str = ""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@dataclass(frozen=True)
class Prose:
    lines: Sequence[Line]
    label: str = ""
    """Stands beside it, as a field's name does."""
    is_compact: bool = False
    """For looking up: a page sets it small, in two columns."""


def paragraphs(*texts: str) -> list[Line]:
    """Make a paragraph of each text that is not empty. No markup is read into it."""
    return [Line([Span(text)]) for text in texts if text]


def bullets(*texts: str) -> list[Line]:
    return [Line([Span(text)], 1, BULLET) for text in texts if text]


def as_markdown(lines: Sequence[Line]) -> str:
    """Write plain paragraphs and bullets as a person would type them."""
    parts = (f"- {line.text}\n" if line.marker else f"\n{line.text}\n\n" for line in lines)
    return "".join(parts).replace("\n\n\n", "\n\n").strip()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Past its limit on nesting the parser drops text, so `from_markdown` looks for that.
    return MarkdownIt("zero", {"maxNesting": 20}).enable(["list", "emphasis"])


def from_markdown(text: str) -> list[Line]:
    """Read paragraphs, lists, *italic* and **bold**. All other markup stays as it was typed."""
    tokens = _parser().parse(text)
    if any(token.level >= _parser().options.maxNesting - 1 for token in tokens):
        return paragraphs(text)
    lines: list[Line] = []
    depth, marker = 0, ""
    for token in tokens:
        if marker and token.type in ("list_item_open", "list_item_close"):
            lines.append(Line([], min(depth, _DEEPEST), marker))  # An item with no text.
            marker = ""
        if token.type == "list_item_open":
            depth += 1
            # Numbers stay as typed: "2026. A good year" must not become "1."
            marker = token.info + token.markup if token.info else BULLET
        elif token.type == "list_item_close":
            depth -= 1
        elif token.type == "inline":
            lines.append(Line(list(_spans(token.children or [])), min(depth, _DEEPEST), marker))
            marker = ""
    return lines


def _spans(tokens: Sequence["Token"]) -> Iterator[Span]:
    literal = _literal_marks(tokens)
    levels = {"strong": 0, "em": 0}
    for place, token in enumerate(tokens):
        if token.nesting and place not in literal:
            levels[token.tag] += token.nesting
        elif text := token.markup if token.nesting else token.content:
            yield Span(text, bool(levels["strong"]), bool(levels["em"]))


def _literal_marks(tokens: Sequence["Token"]) -> set[int]:
    """Find the marks that are no emphasis: underscores, and stars within a word.

    Names such as __init__ and sums such as 2*3*4 then print as typed. Nor can the halves of a
    name pass the scrub as two harmless words, and be joined on the page.
    """
    literal, opened = set[int](), []
    text = "".join(token.content for token in tokens)
    ends = list(accumulate(len(token.content) for token in tokens))
    for place, token in enumerate(tokens):
        if token.nesting > 0:
            opened.append(place)
        elif token.nesting < 0:
            start = opened.pop()
            before = text[max(ends[start] - 1, 0) : ends[start]]
            after = text[ends[place] : ends[place] + 1]
            if "_" in token.markup or before.isalnum() or after.isalnum():
                literal |= {start, place}
    return literal
