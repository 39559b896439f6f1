"""Names and record numbers, picked out of text that is otherwise harmless.

A results file, a table's other columns and a folder's name are mostly the words of the workflow
itself. Looking for all of them would mask half of what a consultant writes.
"""

import html
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import filterfalse

from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES
from workbench.readers.text import decode
from workbench.scrub.allow_list.dictionary import is_given_name, lists, may_be_name
from workbench.scrub.allow_list.words import is_common, is_listed, words_in
from workbench.scrub.folding import zeroed

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

_CAPITALISED = r"(?:[OD]['’])?[^\W\d_a-z][^\W\d_]{1,30}(?:['’-][^\W\d_]{1,30})?"
_PAIR = re.compile(rf"(?<![^\W_])(?=({_CAPITALISED})(?:[ _-]|, )({_CAPITALISED})(?![^\W\d_]))")
# A cell, a quoted string or a line of up to three words, with a capital or in another alphabet.
_FIELD = re.compile(
    r"""(?:^|(?<=[,;\t">]))(?=[^\W\d_a-z])[^\W\d_]{2,30}(?:[ '’-][^\W\d_]{1,30}){0,2}"""
    r"""(?=[,;\t"<\r]|$)""",
    re.MULTILINE,
)
_RECORD_NUMBER = re.compile(
    r"(?<![^\W_])(?:[A-Z]{1,5}[-/]?\d(?:[-/]?\d){5,19}|(?<!\d\.)\d{7,20}|\d{3}-\d\d-\d{4})(?![^\W_]|\.\d)"
)
_DAY = re.compile(r"20\d\d[-/]?[01]\d[-/]?[0-3]\d")
_LONGEST_CODE = 4
_CHARACTERS_AT_ONCE = 1_000_000
_CELL_TEXT = re.compile(r"<(?:\w+:)?t(?: [^>]*)?>([^<]+)")
_SHEETS = ("xl/sharedStrings.xml", "xl/worksheets/")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


def is_capitalised(text: str) -> bool:
    return not any(word[0].islower() for word in text.replace("_", " ").split())


def names_in(text: str) -> Iterator[str]:
    """Find the names in a text, each whole and as those of its words that tell of it."""
    # No name has a digit or a line break in it, and many of a table's rows differ only in digits.
    text = "\n".join(dict.fromkeys(zeroed(text).split("\n")))
    for first, second in dict.fromkeys(match.groups() for match in _PAIR.finditer(text)):
        if words := _words_of_name(first, second):
            yield from words
            if all(word[0].isupper() and not _is_filler(word) for word in (first, second)):
                yield f"{first} {second}"
    for field in dict.fromkeys(_FIELD.findall(text)):
        yield from unlisted_words_in(field)


def unlisted_words_in(text: str) -> Iterator[str]:
    """Give the words that are on no list. A few capitals are a code, which many records share."""
    for word in words_in(text):
        if not is_listed(word) and not (word.isupper() and len(word) <= _LONGEST_CODE):
            yield word


def _is_filler(word: str) -> bool:
    return word.lower() in lists().function_words and not may_be_name(word.lower())


def _words_of_name(first: str, second: str) -> list[str]:
    """Of two capitalised words, give those that are part of a name."""
    unlisted = list(unlisted_words_in(f"{first} {second}"))
    possible = [word for word in (first, second) if may_be_name(word.lower())]
    if first.lower() in lists().titles and first.istitle():
        return [second]
    if is_given_name(first.lower()) and (unlisted or second in possible):
        return [word for word in (first, second) if not _is_filler(word)]
    if not unlisted:
        return []
    rare = (word for word in (first, second) if word.istitle() and not is_common(word))
    return [word for word in dict.fromkeys([*unlisted, *possible, *rare]) if not _is_filler(word)]


def record_numbers_in(text: str) -> Iterator[str]:
    lines = text.split("\n")
    # Lines that differ only in their digits have their numbers in the same places.
    places: dict[str, list[tuple[int, int]]] = {}
    numbers: dict[str, None] = {}
    for line, form in zip(lines, zeroed(text).split("\n"), strict=True):
        if form not in places:
            places[form] = [match.span() for match in _RECORD_NUMBER.finditer(form)]
        for start, end in places[form]:
            numbers[line[start:end]] = None
    return filterfalse(_DAY.search, numbers)


def texts_of_table(content: bytes) -> Iterator[str]:
    """All the text of a table or results file, also what its reader passes over."""
    if not content.startswith(b"PK\x03\x04"):
        yield from map(html.unescape, _in_parts(_decoded(content)))
        return
    # A member that the import never needed may be damaged, and each method has its own errors.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.file_size > MAX_DOCUMENT_BYTES:
                continue
            if member.filename.startswith(_SHEETS):
                cells = _CELL_TEXT.findall(_decoded(archive.read(member)))
                yield from map(html.unescape, _in_parts("\n".join(cells)))
            elif member.filename.endswith(".json"):
                text = json.dumps(parse_json(archive.read(member)), ensure_ascii=False)
                yield from _in_parts(_ESCAPED_SPACE.sub("\n", text))


def _in_parts(text: str) -> Iterator[str]:
    """Cut a long text at the ends of lines. Searching it whole takes ten times its memory."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
        yield text[start:end]
        start = end


def _decoded(content: bytes) -> str:
    return decode(content, errors="replace")[0]
