"""The bytes in which a Windows program prints a text, in whichever language Windows is set to."""

import ctypes
import locale
import sys
import unicodedata
from contextlib import suppress

_ANSI = (874, 932, 936, 949, 950, *range(1250, 1259))
_OEM = (437, 720, 737, 775, 850, 852, 855, 857, 858, *range(860, 867), 869)
ANSI_CODE_PAGES = tuple(f"cp{number}" for number in _ANSI)
CODE_PAGES = tuple(f"cp{number}" for number in (*_ANSI, *_OEM))

# Most Windows programs print in the first code page, and cmd.exe and PowerShell in the second.
_OF_THIS_SYSTEM: tuple[str, ...] = ()
if sys.platform == "win32":
    _OF_THIS_SYSTEM = (locale.getencoding(), f"cp{ctypes.windll.kernel32.GetOEMCP()}")

_VIETNAMESE_TONES = "\u0300\u0301\u0303\u0309\u0323"
_WITHOUT_STROKE = str.maketrans("ŁłØøĐđı", "LlOoDdi")
# With fewer characters intact than these, what is left could be any other text.
_INTACT_AMONG_MARKS = 6
_INTACT_AMONG_LETTERS = 8


def read_printed(content: bytes) -> str:
    import chardet

    found = chardet.detect(
        content,
        include_encodings=("utf-8", *_OF_THIS_SYSTEM),
        no_match_encoding="utf-8",
        max_bytes=len(content) + 1,
    )
    return content.decode(found["encoding"] or "utf-8", "replace")


def spellings_by_character(text: str) -> set[tuple[bytes, ...]]:
    """Encode a text in each code page, a character at a time.

    For a character that its code page lacks, a program prints an escape, a question mark or the
    letter without its accent. Those spellings are included where enough of the text is intact.
    """
    found: set[tuple[bytes, ...]] = set()
    if text.isascii():
        return found
    for page in CODE_PAGES:
        exact = [(character, _encoded(character, page)) for character in text]
        intact = sum(bool(encoded) for _, encoded in exact)
        found.add(tuple(encoded or c.encode(page, "backslashreplace") for c, encoded in exact))
        if intact >= _INTACT_AMONG_MARKS:
            found.add(tuple(encoded or b"?" for _, encoded in exact))
        if intact >= _INTACT_AMONG_LETTERS:
            found.add(tuple(encoded or _without_accent(c) for c, encoded in exact))
    return found


def spellings(text: str) -> set[bytes]:
    return {b"".join(characters) for characters in spellings_by_character(text)}


def misreadings(text: str) -> set[str]:
    """Give what is left of a text that was written in one encoding and read in another."""
    if text.isascii():
        return set()
    own = [page for page in CODE_PAGES if all(_encoded(character, page) for character in text)]
    misread = {
        written.decode(encoding, "replace")
        for written in (text.encode(), *spellings(text))
        for encoding in ("utf-8", "cp1252", "cp437", *own)
    }
    legible = (each for each in misread if len(each.replace("\ufffd", "")) >= _INTACT_AMONG_MARKS)
    return set(legible) - {text}


def _encoded(character: str, page: str) -> bytes:
    """Encode a character, or give nothing. The Vietnamese page holds a tone as a mark apart."""
    parts = unicodedata.normalize("NFD", character)
    tones = "".join(part for part in parts if part in _VIETNAMESE_TONES)
    letter = "".join(part for part in parts if part not in _VIETNAMESE_TONES)
    for form in (character, unicodedata.normalize("NFC", letter) + tones):
        with suppress(UnicodeEncodeError):
            return form.encode(page)
    return b""


def _without_accent(character: str) -> bytes:
    letter = unicodedata.normalize("NFKD", character.translate(_WITHOUT_STROKE))[0]
    return letter.encode("ascii", "replace")
