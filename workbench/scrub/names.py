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

from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES
from workbench.readers.text import decode

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

FILLER = re.compile(
    r"an?|and|another|any|are|as|at|be|by|do|for|from|has|have|if|in|is|it|no|not|of|on|or|that"
    r"|the|this|to|was|were|will|with|your?",
    re.IGNORECASE,
)
_CAPITALISED = r"(?:[OD]['’])?[^\W\d_a-z][^\W\d_]{1,30}(?:['’-][^\W\d_]{1,30})?"
_PAIR = re.compile(rf"(?<![^\W_])(?=({_CAPITALISED})[ _-]({_CAPITALISED})(?![^\W\d_]))")
_RECORD_NUMBER = re.compile(
    r"(?<![^\W_])(?:[A-Z]{1,5}[-/]?\d(?:[-/]?\d){5,19}|(?<!\d\.)\d{7,20})(?![^\W_]|\.\d)"
)
_DAY = re.compile(r"20\d\d[-/]?[01]\d[-/]?[0-3]\d")
_CELL_TEXT = re.compile(r"<(?:\w+:)?t(?: [^>]*)?>([^<]+)")
_SHEETS = ("xl/sharedStrings.xml", "xl/worksheets/")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


def is_capitalised(text: str) -> bool:
    return not any(word[0].islower() for word in text.replace("_", " ").split())


def names_in(text: str) -> Iterator[str]:
    for pair in dict.fromkeys(match.groups() for match in _PAIR.finditer(text)):
        if all(word[0].isupper() and not FILLER.fullmatch(word) for word in pair):
            yield " ".join(pair)
    for number in dict.fromkeys(match[0] for match in _RECORD_NUMBER.finditer(text)):
        if not _DAY.search(number):
            yield number


def texts_of_table(content: bytes) -> Iterator[str]:
    """All the text of a table or results file, also what its reader passes over."""
    if not content.startswith(b"PK\x03\x04"):
        yield html.unescape(_decoded(content))
        return
    # A member that the import never needed may be damaged, and each method has its own errors.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            if member.file_size > MAX_DOCUMENT_BYTES:
                continue
            if member.filename.startswith(_SHEETS):
                cells = _CELL_TEXT.findall(_decoded(archive.read(member)))
                yield html.unescape("\n".join(cells))
            elif member.filename.endswith(".json"):
                text = json.dumps(parse_json(archive.read(member)), ensure_ascii=False)
                yield _ESCAPED_SPACE.sub("\n", text)


def _decoded(content: bytes) -> str:
    return decode(content, errors="replace")[0]
