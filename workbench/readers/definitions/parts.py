"""Opening one file of a definition within the limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from workbench.base import limits
from workbench.base.errors import Refusal
from workbench.storage.file_tree import Tree, UnreadableFile


@contextmanager
def open_part(tree: Tree, path: str) -> Iterator[IO[bytes]]:
    """A refusal gives only the cause, for the caller to add the file."""
    if path in tree.refused:
        raise Refusal(tree.refused[path])
    if tree.sizes[path] > limits.MAX_DOCUMENT_BYTES:
        raise limits.OverLimit(limits.TOO_LARGE)
    try:
        with tree.open(path) as stream:
            yield stream
    except UnreadableFile as error:
        raise Refusal(error.cause) from error
