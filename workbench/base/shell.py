"""Spelling a command for someone to paste into their own shell."""

import shlex
from collections.abc import Iterable

import mslex

from workbench.base import cross_platform


def command_line(words: Iterable[object]) -> str:
    """Quote the words for cmd.exe on Windows, and for sh elsewhere."""
    join = mslex.join if cross_platform.WINDOWS else shlex.join
    return join([str(word) for word in words])
