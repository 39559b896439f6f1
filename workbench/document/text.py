"""Visiting every piece of text in a document, to check or replace it."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

from workbench.document.prose import Line

T = TypeVar("T")


def map_text(node: T, change: Callable[[str], str]) -> T:
    """Copy a document with `change` applied to each string. Enumerations are not text."""
    if type(node) is str:
        return cast(T, change(str(node)))
    if isinstance(node, list | tuple):
        return cast(T, type(node)(map_text(item, change) for item in node))
    if dataclasses.is_dataclass(node) and not isinstance(node, type):
        values = {f.name: map_text(getattr(node, f.name), change) for f in dataclasses.fields(node)}
        return cast(T, dataclasses.replace(node, **values))
    return node


def all_text(node: Any) -> Iterator[str]:
    if type(node) is str:
        yield node
    elif isinstance(node, Line):
        yield from (node.marker, node.text)  # Whole, as it reads on the page.
    elif isinstance(node, list | tuple):
        for item in node:
            yield from all_text(item)
    else:
        kind: type = type(node)
        for name in _field_names(kind):
            yield from all_text(getattr(node, name))


@cache
def _field_names(kind: Any) -> list[str]:
    return (
        [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
