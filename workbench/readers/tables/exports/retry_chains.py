"""Joining the attempts at one item, so that its last attempt is the trial."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(slots=True)
class Attempt:
    row: int
    id: str | None
    retry_of: str | None
    item: tuple[str | None, str] | None
    """Its process and input. Where no id links attempts, these and their numbers do."""
    retries: int
    """The attempts before it, as its row says."""
    started: str
    may_be_retried: bool
    """It did not succeed, and left no wrong record."""
    awaits_retry: bool
    """Its state says that another attempt follows."""


@dataclass(slots=True)
class Chain:
    last: Attempt
    earlier: list[Attempt]

    @property
    def ids(self) -> list[str]:
        """The ids of its attempts, also of those that are only named."""
        attempts = (*self.earlier, self.last)
        return list(dict.fromkeys(i for a in attempts for i in (a.retry_of, a.id) if i))

    @property
    def retries(self) -> int:
        attempts = (*self.earlier, self.last)
        # A retry by hand starts counting again, so an earlier attempt may give the higher number.
        stated = (a.retries + later for later, a in enumerate(reversed(attempts)))
        return max(*stated, len(self.ids) - 1)


def find_chains(attempts: Sequence[Attempt]) -> list[Chain]:
    """Find the items that took several attempts. A success always ends a chain."""
    by_id = {attempt.id: attempt for attempt in attempts if attempt.id}
    links = [(a.row, by_id[a.retry_of].row) for a in attempts if a.retry_of in by_id]
    links += _siblings(attempts)
    links += _by_number(attempts, {row for _, row in links}, by_id)
    by_row = {attempt.row: attempt for attempt in attempts}
    alone = [(a.row, a.row) for a in attempts if a.retries or a.retry_of]
    chains = []
    for rows in _groups([*links, *alone]):
        group = [by_row[row] for row in rows]
        earlier: list[Attempt] = []
        for attempt in (ordered := _in_order(group)):
            if attempt.may_be_retried and attempt is not ordered[-1]:
                earlier.append(attempt)
            else:
                chains.append(Chain(attempt, earlier))
                earlier = []
    return chains


def _siblings(attempts: Sequence[Attempt]) -> list[tuple[int, int]]:
    """Link the retries of one attempt to each other, since that attempt may be in another file."""
    # Rows of different items that share a value are a batch, and no retries.
    first: dict[object, int] = {}
    return [(a.row, first.setdefault((a.retry_of, a.item), a.row)) for a in attempts if a.retry_of]


def _by_number(
    attempts: Sequence[Attempt], repeated: set[int], by_id: dict[str, Attempt]
) -> list[tuple[int, int]]:
    """Link each retry that names no attempt to its item's latest one with the number before."""
    retried = {a.item for a in attempts if a.item and (a.retries or a.awaits_retry)}
    waiting: dict[tuple[object, int], list[Attempt]] = defaultdict(list)
    is_numbered = any(a.retries or a.retry_of for a in attempts)
    links = []
    for attempt in _in_order([a for a in attempts if a.item in retried]):
        before = waiting[attempt.item, attempt.retries - 1]
        if not is_numbered and (same := waiting[attempt.item, 0]) and same[-1].awaits_retry:
            before = same
        if before and not (attempt.retry_of and by_id):
            links.append((attempt.row, before.pop().row))
        if attempt.may_be_retried and attempt.row not in repeated:
            waiting[attempt.item, attempt.retries].append(attempt)
    return links


def _in_order(attempts: list[Attempt]) -> list[Attempt]:
    """Sort by start. One that has none, such as a retry that waits, goes by its number."""
    return sorted(
        attempts, key=lambda a: (not a.started, a.started, a.retries, bool(a.retry_of), a.row)
    )


def _groups(links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Gather the rows that the links join, directly or through others."""
    group_of: dict[int, list[int]] = {}
    for one, other in links:
        small, large = sorted((group_of.setdefault(r, [r]) for r in (one, other)), key=len)
        if small is not large:
            large += small
            group_of.update(dict.fromkeys(small, large))
    return list({id(group): group for group in group_of.values()}.values())
