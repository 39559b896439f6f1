"""One spelling for a text, whatever its case, accents, spacing and escaping."""

import html
import re
import unicodedata
from urllib.parse import unquote

_ESCAPE = re.compile(
    r"(?:%[0-9A-Fa-f]{2})+|&#?\w{1,10};|(?:\\u[0-9A-Fa-f]{4})+|\\x[0-9A-Fa-f]{2}|\\[\\nrt]"
)
_ESCAPE_OR_CHARACTER = re.compile(f"{_ESCAPE.pattern}|.", re.DOTALL)
_IGNORED = re.compile(
    r"""[\s_+.,/\\'"`\-\x00-\x1f\u00ad\u0300-\u036f\u200b-\u201f\u202a-\u202e\u2060\u2212\ufeff]"""
)
_IGNORED_ASCII = bytes(code for code in range(128) if _IGNORED.match(chr(code)))
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")


def _unescaped(escape: str) -> str:
    if escape.startswith("%"):
        return unquote(escape)
    if escape.startswith("&"):
        return html.unescape(escape)
    if escape.startswith("\\u"):
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", errors="replace")
    return chr(int(escape[2:], 16)) if escape.startswith("\\x") else " "


def fold(text: str) -> str:
    if text.isascii():  # The same, several times as fast.
        return text.lower().encode().translate(None, _IGNORED_ASCII).decode()
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())


def zeroed(text: str) -> str:
    """Write each digit as 0. A table's rows then have few distinct texts between them."""
    content = text.encode(errors="surrogatepass")
    return content.translate(_DIGITS_TO_ZERO).decode(errors="surrogatepass")


def readings(text: str) -> dict[bool, str]:
    """The folded text, by whether escapes were undone. A backslash may be meant as it stands."""
    found = {False: fold(text)}
    if ("%" in text or "&" in text or "\\" in text) and _ESCAPE.search(text):
        found[True] = fold(_ESCAPE.sub(lambda match: _unescaped(match[0]), text))
    return found


def spans(text: str, unescape: bool) -> list[tuple[int, int]]:
    """For each character of that reading, where in the text it came from."""
    if not unescape:
        return [(at, at + 1) for at, character in enumerate(text) for _ in fold(character)]
    return [
        unit.span()
        for unit in _ESCAPE_OR_CHARACTER.finditer(text)
        for _ in fold(_unescaped(unit[0]) if len(unit[0]) > 1 else unit[0])
    ]


def is_wide(character: str) -> bool:
    """Of a script that packs a word into a character or two, and puts no space after it."""
    return unicodedata.east_asian_width(character) in "WF"


def weight(folded: str) -> int:
    return len(folded) if folded.isascii() else len(folded) + sum(map(is_wide, folded))


def is_word_edge(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return True
    before, after = text[at - 1], text[at]
    if re.search(r"\d[.,]\d", text[max(0, at - 2) : at + 2]):
        return False  # Inside a number.
    if not (before.isalnum() and after.isalnum()) or is_wide(before) or is_wide(after):
        return True
    follows_escape = any(_ESCAPE.fullmatch(text, max(0, at - size), at) for size in (2, 3))
    changes_kind = before.isdigit() != after.isdigit() or (before.islower() and after.isupper())
    return follows_escape or changes_kind
