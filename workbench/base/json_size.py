"""Measuring JSON piece by piece, without building its values, which take many times its size."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate

from workbench.base import limits
from workbench.base.limits import OverLimit

_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_BRACKETS_AS_STEPS = bytes.maketrans(b"[]", b"\x01\xff")  # As signed bytes, 1 and -1.
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'"[]{},'))
_INNERMOST = re.compile(rb"\[,*+\]")


def refuse_oversized_json(pieces: Iterable[bytes]) -> None:
    """Refuse JSON that is too deep, too long or too large. Other faults are left to the parser."""
    too_long = b"," * limits.MAX_ROWS
    still_open, values = b"", 0
    for marks in _punctuation(pieces):
        values += marks.count(b",") + marks.count(b"[")
        steps = array("b", marks.translate(_BRACKETS_AS_STEPS, b","))
        if max(accumulate(steps, initial=still_open.count(b"["))) > limits.MAX_DEPTH:
            raise OverLimit(limits.TOO_DEEP)
        # Taking out each list that has closed leaves the commas of the list around it in a row.
        still_open, closed = still_open + marks, 1
        while closed:
            if too_long in still_open:
                raise OverLimit(limits.TOO_MANY_ROWS)
            still_open, closed = _INNERMOST.subn(b"", still_open)
        if values > limits.MAX_CELLS:
            raise OverLimit(limits.TOO_MANY_CELLS)
        if b"]" in still_open:
            return  # It closes more than it opened, and the parser will stop there.


def _punctuation(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The brackets and commas that stand outside strings."""
    escape, in_string = b"", False
    for piece in pieces:
        text = (escape + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if text.endswith(b"\\") else b""
        marks = text.translate(_BRACES_AS_BRACKETS, _NOT_PUNCTUATION)
        parts = marks.replace(b'""', b"").split(b'"')
        yield b"".join(parts[in_string::2])
        in_string ^= len(parts) % 2 == 0
