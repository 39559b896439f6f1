"""Turning the bytes of a user's file into text."""

from workbench.base.errors import Refusal

ASSUMED_ENCODING = "cp1252"
_MARKED = ("utf-8-sig", "utf-16", "utf-32")
_ENCODINGS = ("ascii", "utf-8", "utf-16-le", "utf-16-be", ASSUMED_ENCODING, *_MARKED)
_MISREAD_MARKS = ("ï»¿", "ÿþ", "þÿ")
ASSUMED_NOTE = (
    "It is not UTF-8, and was read as Windows-1252. If letters look wrong, give --encoding."
)


def encoding_of(content: bytes, given: str = "") -> str:
    """Name the encoding. The user's choice overrules all but a byte-order mark."""
    import chardet

    found = chardet.detect(
        content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1, compat_names=False
    )["encoding"]
    # chardet names none for text with many control characters, such as padded exports.
    return found if found in _MARKED else given or found or ASSUMED_ENCODING


def decode(content: bytes, given: str = "", errors: str = "strict") -> tuple[str, list[str]]:
    """Return the text, and a note where its encoding had to be assumed."""
    encoding = encoding_of(content, given)
    try:
        text = content.decode(encoding, errors).lstrip("\ufeff")
    except UnicodeError as error:
        if given or encoding != ASSUMED_ENCODING:
            raise Refusal(f"it is not valid {encoding.removesuffix('-sig')} text") from error
        raise Refusal("it is neither UTF-8, UTF-16 nor Windows-1252. Give --encoding") from error
    if errors == "strict" and text.startswith(_MISREAD_MARKS):
        raise Refusal("it is marked as Unicode, but is not valid UTF-8 or UTF-16 text")
    is_assumed = encoding == ASSUMED_ENCODING and not given and not text.isascii()
    return text, [ASSUMED_NOTE] if is_assumed else []


def is_utf8(content: bytes) -> bool:
    """UTF-16 without a mark may be valid UTF-8 too, and shows by its zero bytes."""
    try:
        return "\0" not in content.decode()
    except UnicodeError:
        return False
