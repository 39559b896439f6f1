"""Following one term through the changes on record. Each method has its own rule for what binds."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from workbench.model.history import History, Snapshot, Terms

T = TypeVar("T")


def held_since(changes: Sequence[T], value_in: Callable[[T], Any], now: Any) -> Sequence[T]:
    """The last changes, from the one that gave the term the value that it has now."""
    start = len(changes)
    while start and value_in(changes[start - 1]) == now:
        start -= 1
    return changes[start:]


def first_given(
    history: History, since: datetime, value_in: Callable[[Terms], Any]
) -> Snapshot | None:
    """A term that was open at some moment binds from the change that first gave it a value."""
    later = (change for change in history.changes if change.at >= since)
    return next((change for change in later if value_in(change.terms) is not None), None)
