"""Comparing the words that people type, whatever their case, spacing or punctuation."""

import re
import unicodedata
from collections.abc import Sequence

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
_WITHOUT_ASCII_SIGNS = {code: None for code in range(1, 128) if not chr(code).isalnum()}
_CONTROL_CODES = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]")


def fold(text: str) -> str:
    """Normalise a word for comparing.

    Case ID, case-id and CASE_ID are one word. A lone sign, such as a tick, stays itself.
    """
    if text.isascii() and (bare := text.replace("-", "")).isalnum():  # As most references are.
        return bare.lower()
    text = unicodedata.normalize("NFKC", text).casefold()
    return _NOT_A_LETTER_OR_DIGIT.sub("", text) or text.strip().rstrip("\ufe0f")


def fold_each(texts: Sequence[str]) -> list[str]:
    """As `fold`, and several times as fast for a column of plain references."""
    joined = "\0".join(texts)
    if not joined.isascii() or joined.count("\0") != len(texts) - 1:
        return list(map(fold, texts))
    bare = joined.translate(_WITHOUT_ASCII_SIGNS).lower().split("\0")
    if all(bare):
        return bare
    return [folded or fold(text) for folded, text in zip(bare, texts, strict=True)]


def without_control_codes(text: str) -> str:
    """Remove control codes, such as the colours of a message that was copied from a terminal."""
    return text if text.isprintable() else _CONTROL_CODES.sub("", text)


def column_letters(index: int) -> str:
    """Name a column as a spreadsheet does: A for 0, and AA for 26."""
    before, letter = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def column_index(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
