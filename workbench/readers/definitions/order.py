"""Putting the nodes of a diagram in the order in which a person would read them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reading_order(
    following: Mapping[Node, Sequence[Node]], starts: Iterable[Node] = ()
) -> list[Node]:
    """Order every node after those that lead to it, a branch at a time. Loops are read once.

    `following` has each node, with those that come next. What `starts` does not lead to is last.
    """
    led_to = {node for nodes in following.values() for node in nodes}
    sources = [node for node in following if node not in led_to]
    seen: set[Node] = set()
    order = _reached(following, list(starts) or sources, seen)
    for node in (*sources, *following):
        order += _reached(following, [node], seen)
    return order


def _reached(
    following: Mapping[Node, Sequence[Node]], starts: list[Node], seen: set[Node]
) -> list[Node]:
    """List the unseen nodes in reverse postorder, without recursion: a chain may be long."""
    finished = []
    pending = [(node, False) for node in starts]
    while pending:
        node, is_finished = pending.pop()
        if is_finished:
            finished.append(node)
        elif node in following and node not in seen:
            seen.add(node)
            pending += [(node, True), *((after, False) for after in following[node])]
    return finished[::-1]
