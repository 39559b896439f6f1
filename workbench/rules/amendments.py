"""Whether a term was relaxed once it had been agreed, or once results were in.

The sprint and each method declare their terms, and say which imports are their results. Those
imports and the freeze are the baselines. A term that now differs from a baseline is an amendment.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from operator import attrgetter
from typing import Any, NamedTuple

from workbench.model.facts import Facts
from workbench.model.history import History, Snapshot, Terms
from workbench.model.keys import Key


class Stricter(Enum):
    """Which way a term gets stricter."""

    HIGHER = auto()
    LOWER = auto()
    UNORDERED = auto()
    """Any change may relax it, except one to its `strictest` value."""
    NEITHER = auto()
    """It decides nothing."""


@dataclass(frozen=True)
class Term:
    """One thing that results are held against."""

    key: str
    """A dotted path within its owner's terms, such as targets.accuracy."""
    label: str
    show: Callable[[Any], str]
    stricter: Stricter = Stricter.HIGHER
    strictest: Any = None
    read: Callable[[Any], Any] | None = None
    """Gives the value, where `key` does not lead to it."""
    is_stated: Callable[[Any], bool] = lambda _: True
    """False where the value is only a default that nobody agreed."""
    binds_once_given: bool = False
    """If it was left open at a baseline, the first value that it was given binds."""

    path: Key = ()
    """The parts of `key`, where one of them may hold a dot."""

    def stored(self, owner: Any) -> Any:
        """Give the value as the project stores it, which `read` may only derive from."""
        for part in self.path or self.key.split("."):
            owner = owner.get(part) if isinstance(owner, dict) else getattr(owner, part, None)
        return owner

    def value(self, owner: Any) -> Any:
        return (self.read or attrgetter(self.key))(owner)

    def is_relaxed(self, owner: Any, new: Any) -> bool:
        """Whether `new` may pass what the value in `owner` would fail. A blank fails nothing."""
        old = self.value(owner)
        if old in (None, "") or not self.is_stated(owner) or self.stricter is Stricter.NEITHER:
            return False
        if new is None:
            return True
        if self.stricter is Stricter.UNORDERED:
            return bool(new != self.strictest)
        return bool(new < old if self.stricter is Stricter.HIGHER else new > old)


def switch(key: str, label: str, on: str, off: str, stricter: Stricter = Stricter.HIGHER) -> Term:
    """Make a term that is true or false, with the words for each."""
    return Term(key, label, lambda value: on if value else off, stricter)


def show_limit(value: Any) -> str:
    return "none" if value is None else f"{value:,}"


@dataclass(frozen=True)
class Amendment:
    """A term that is not what it was at a baseline, and who last changed it."""

    term: Term
    label: str
    old: str
    new: str
    key: Key
    """Where the project keeps the term. With `old_value`, it lets the amendment be taken back."""
    old_value: Any
    was_open: bool
    relaxed: bool
    after_results: bool
    relaxed_after_results: bool
    at: datetime
    by: str
    has_own_finding: bool = False
    """Its method raises the condition, so the sprint does not."""
    has_own_reason: bool = False
    """Its method asks for the reason, so the sprint does not."""


class Baseline(NamedTuple):
    """A moment whose terms bind."""

    snapshot: Snapshot
    after_results: bool


def baselines(history: History, results: Sequence[Snapshot]) -> list[Baseline]:
    """The freeze, and each import in `results`. A freeze after the first of them counts as one."""
    found = [Baseline(snapshot, after_results=True) for snapshot in results]
    if history.frozen is None:
        return found
    is_late = bool(results) and not _follows_freeze(history, results[0])
    return [Baseline(history.frozen, after_results=is_late), *found]


def _follows_freeze(history: History, result: Snapshot) -> bool:
    """By the order of the journal, since two entries may have one time."""
    later = {snapshot.sha256 for snapshot in history.table_imports if snapshot.after_freeze}
    return history.frozen_before_results or result.sha256 in later


def find_amendments(
    facts: Facts,
    terms: Iterable[Term],
    binding: Sequence[Baseline],
    owner: Callable[[Terms], Any] = lambda terms: terms,
) -> list[Amendment]:
    """The gravest amendment of each term. `owner` picks the section that has these terms."""
    if not binding:
        return []
    now = owner(Terms.of(facts.project))
    found = (_amendment(term, now, binding, facts.history.changes, owner) for term in terms)
    return [amendment for amendment in found if amendment]


def _amendment(
    term: Term,
    now: Any,
    binding: Sequence[Baseline],
    changes: Sequence[Snapshot],
    owner: Callable[[Terms], Any],
) -> Amendment | None:
    def value(snapshot: Snapshot) -> Any:
        return term.value(owner(snapshot.terms))

    def gravity(baseline: Baseline) -> tuple[bool, bool, bool]:
        relaxed = term.is_relaxed(owner(baseline.snapshot.terms), new)
        return relaxed and baseline.after_results, relaxed, baseline.after_results

    new = term.value(now)
    if term.binds_once_given:
        binding = [*binding, *_first_given(binding, changes, value)]
    differing = [baseline for baseline in binding if value(baseline.snapshot) != new]
    if not differing:
        return None
    gravest = max(differing, key=gravity)
    for other in (each for each in differing if gravity(each) == gravity(gravest)):
        is_stricter = term.is_relaxed(owner(other.snapshot.terms), value(gravest.snapshot))
        if is_stricter and term.stricter is not Stricter.UNORDERED:
            gravest = other
    relaxed_after_results, relaxed, _ = gravity(gravest)
    old, last_change = value(gravest.snapshot), gravest.snapshot
    for change in reversed(changes):
        if value(change) != new:
            break
        last_change = change
    return Amendment(
        term,
        term.label,
        term.show(old),
        term.show(new),
        key=term.path or tuple(term.key.split(".")),
        old_value=term.stored(owner(gravest.snapshot.terms)),
        was_open=old is None,
        relaxed=relaxed,
        after_results=any(baseline.after_results for baseline in differing),
        relaxed_after_results=relaxed_after_results,
        at=last_change.at,
        by=last_change.by,
    )


def _first_given(
    binding: Sequence[Baseline], changes: Sequence[Snapshot], value: Callable[[Snapshot], Any]
) -> Iterator[Baseline]:
    """For each baseline at which the term was open, the change that next gave it a value."""
    for snapshot, after_results in binding:
        if value(snapshot) is None:
            given = (c for c in changes if c.at >= snapshot.at and value(c) is not None)
            if first := next(given, None):
                yield Baseline(first, after_results)
