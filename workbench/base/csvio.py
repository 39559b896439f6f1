"""Writing CSV in which text stays text."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence

Value = str | int | float | None
Sheet = list[Sequence[Value]]

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_DOUBTFUL_STARTS = frozenset((*_STARTS_A_FORMULA, " "))


def to_csv(rows: Iterable[Sequence[Value]]) -> bytes:
    text = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    csv.writer(text).writerows(
        [inert(v) if isinstance(v, str) and v[:1] in _DOUBTFUL_STARTS else v for v in row]
        for row in rows
    )
    text.flush()
    content = text.buffer.getvalue()
    # Excel takes a file for UTF-8 only if it starts with the byte-order mark.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def inert(value: Value) -> Value:
    starts_formula = isinstance(value, str) and value.lstrip(" ").startswith(_STARTS_A_FORMULA)
    return f"'{value}" if starts_formula else value
