"""Spelling a command for someone to paste into their own shell."""

import re
import shlex
from collections.abc import Iterable

import mslex

from workbench.base import cross_platform

STOP_PARSING = "--%"
"""PowerShell passes on untouched what follows this word. cmd.exe passes the word on as well."""

_PLAIN = re.compile(r"--[\w-]+|[\w.\\/][\w.\\/:=+-]*")
_READ_BY_POWERSHELL = re.compile(r'["“”„`$]|\\\Z|\A\Z|%\w.*%')


def command_line(words: Iterable[object]) -> str:
    """Quote the words for cmd.exe on Windows, and for sh elsewhere."""
    join = mslex.join if cross_platform.WINDOWS else shlex.join
    return join([str(word) for word in words])


def own_arguments(words: Iterable[object]) -> str:
    """Quote words for the workbench itself. On Windows, cmd.exe and PowerShell read them alike."""
    texts = [str(word) for word in words]
    if not cross_platform.WINDOWS:
        return shlex.join(texts)
    spelled = [text if _PLAIN.fullmatch(text) else _in_double_quotes(text) for text in texts]
    if any(map(_READ_BY_POWERSHELL.search, texts)):
        spelled.insert(0, STOP_PARSING)
    return " ".join(spelled)


def own_command(*words: object) -> str:
    return f"workbench {own_arguments(words)}"


def _in_double_quotes(text: str) -> str:
    """A quotation mark is doubled: after \\" cmd.exe would take what follows as unquoted."""
    # cmd.exe expands %NAME% even between quotes, but knows no %"NAME"%.
    pieces = text.split("%") if re.search(r"%\w.*%", text) else [text]
    escaped = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece).replace('"', '""') for piece in pieces)
    return "%".join(f'"{piece}"' for piece in escaped)
