"""The bundled fonts, and what to do about a character that none of them has."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import TypeVar

from workbench.base.paths import shipped
from workbench.document.text import all_text, map_text

T = TypeVar("T")

TEXT_FONTS = ("NotoSans-Regular.ttf", "NotoSansJP-Regular.ttf")
"""In order of use: the second has what the first lacks."""
ALL_FONTS = (*TEXT_FONTS, "NotoSans-Bold.ttf", "NotoSansMono-Regular.ttf")

# These would reorder the text around them, so that a page reads otherwise than it says.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def font_path(name: str) -> Path:
    return shipped("resources", "fonts", name)


@cache
def _characters_of(name: str) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(font_path(name), lazy=True) as font:
        return frozenset(font.getBestCmap())


def _is_control(character: str) -> bool:
    if character in "\n\r\t":
        return False
    illegal_in_xml = unicodedata.category(character) in ("Cc", "Cs") or character in "\ufffe\uffff"
    return illegal_in_xml or character in _DIRECTION_CONTROLS


def _is_printable(character: str) -> bool:
    if _is_control(character):
        return False
    return character.isascii() or any(ord(character) in _characters_of(n) for n in TEXT_FONTS)


def unprintable_in(document: object) -> list[str]:
    return sorted(c for c in set("".join(all_text(document))) if not _is_printable(c))


def with_code_points(document: T, characters: list[str]) -> T:
    """Replace these characters by their code points: an empty box would hide what was written."""
    table = {ord(character): f"[U+{ord(character):04X}]" for character in characters}
    return map_text(document, lambda text: text.translate(table)) if table else document


def without_controls(document: T) -> T:
    """Replace only control characters, for a file that is opened with the reader's own fonts."""
    return with_code_points(document, list(filter(_is_control, set("".join(all_text(document))))))


def describe_unprintable(characters: list[str]) -> str:
    names = [f"U+{ord(c):04X} {unicodedata.name(c, 'control').lower()}" for c in characters[:8]]
    more = f" and {len(characters) - 8} more" if len(characters) > 8 else ""
    return (
        f"No bundled font can print {', '.join(names)}{more}. "
        "The report shows the code point in place of each."
    )
