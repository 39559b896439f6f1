"""The rows of a method's tables, held and filtered by column."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any


@dataclass(frozen=True, eq=False)
class Rows:
    """Never changed once made: results are remembered by its identity."""

    columns: Mapping[str, Sequence[Any]]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Sequence[Any]:
        """A column that is absent is blank throughout."""
        return self.columns.get(name) or [None] * len(self)

    def has(self, name: str) -> bool:
        """Whether any row has a value in the column."""
        column = self.columns.get(name, ())
        return any(column) or column.count(None) < len(column)

    def each(self, *names: str) -> Iterator[tuple[Any, ...]]:
        return zip(*(self[name] for name in names), strict=True)

    def where(self, mask: Iterable[Any]) -> "Rows":
        kept = list(mask)
        if all(kept):
            return Rows(self.columns)
        return Rows({name: list(compress(values, kept)) for name, values in self.columns.items()})

    def at(self, places: Sequence[int]) -> "Rows":
        return Rows(
            {name: [values[row] for row in places] for name, values in self.columns.items()}
        )

    def only(self, *names: str) -> "Rows":
        """Fewer columns, which makes `where` quicker."""
        return Rows({name: self[name] for name in names})

    def plus(self, **columns: Sequence[Any]) -> "Rows":
        return Rows({**self.columns, **columns})


def joined(parts: Sequence[Rows], key: Sequence[str], outcomes: Sequence[str]) -> Rows:
    """Several files of one kind as one table.

    A row with the key of one in an earlier file is the same row, and fills its blanks, unless
    their outcomes disagree. Then both count, so a second file can never hide a failure.
    """
    if len(parts) == 1:
        return parts[0]
    names = dict.fromkeys(name for part in parts for name in part.columns)
    whole: dict[str, list[Any]] = {name: [] for name in names}
    for part in parts:
        earlier: dict[tuple[Any, ...], list[int]] = {}
        for place, identity in enumerate(Rows(whole).each(*key)):
            earlier.setdefault(identity, []).append(place)
        compared = [(whole[name], part[name]) for name in outcomes if name in part.columns]
        is_new = []
        for row, identity in enumerate(part.each(*key)):
            same = _agreeing(earlier.get(identity, ()), row, compared)
            is_new.append(same is None)
            if same is not None:
                earlier[identity].remove(same)
                _fill(whole, same, part, row)
        for name, values in whole.items():
            values.extend(compress(part[name], is_new))
    return Rows(whole)


def _agreeing(
    places: Iterable[int], row: int, compared: Sequence[tuple[Sequence[Any], Sequence[Any]]]
) -> int | None:
    for place in places:
        pairs = ((ours[place], theirs[row]) for ours, theirs in compared)
        if all(old is None or new is None or old == new for old, new in pairs):
            return place
    return None


def _fill(whole: dict[str, list[Any]], place: int, part: Rows, row: int) -> None:
    for name, values in part.columns.items():
        if whole[name][place] is None:
            whole[name][place] = values[row]
