"""Listing the differences, with their values side by side and the money at stake."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from workbench.model.evidence.reconciliation import (
    Difference,
    DifferenceKind,
    FieldValues,
)
from workbench.readers.comparison import Match
from workbench.readers.reconciliation.fields import shown
from workbench.readers.reconciliation.items import (
    Item,
)
from workbench.readers.reconciliation.near_misses import near_misses
from workbench.readers.reconciliation.sides import Part, Sides
from workbench.readers.reconciliation.stakes import (
    Amounts,
    Money,
    apart,
    money_text,
    total,
)

_ROWS_KEPT = 10
_NO_WRONG_RECORD = (DifferenceKind.NOT_ATTEMPTED, DifferenceKind.UNCLEAR)


class Differences:
    def __init__(self, sides: Sides) -> None:
        self._sides, money = sides, sides.money
        self._wanted_money = Amounts(sides.expected, money.expected if money else None)
        self._found_money = Amounts(sides.records, money.found if money else None)
        self._differences: list[tuple[Difference, Money, Hashable]] = []
        """Each with its stake, and the values by which a near miss is known."""

    def count(self, kind: DifferenceKind) -> int:
        return sum(each.kind is kind for each, _, _ in self._differences)

    def add(self, kind: DifferenceKind, item: Item, parts: list[Part]) -> None:
        part = max(parts, key=_gravity)
        rows = [row for each in parts for posting in each.postings for row in posting]
        stake = total(self._stake(kind, each) for each in parts)
        difference = Difference(
            kind=kind,
            reference=item.reference,
            runs=tuple(self._sides.runs[place].id for place in item.runs),
            values=tuple(self._side_by_side(part)),
            records=sum(len(each.postings) for each in parts),
            rows=tuple(self._sides.records.numbers[row] for row in sorted(rows)[:_ROWS_KEPT]),
            left_out=sum(len(self._sides.left_out.get(key, ())) for key in item.keys),
            stake=money_text(stake),
        )
        likeness = tuple(
            tuple(f.of_rows(f.found, rows) if rows else f.of_rows(f.expected, part.expected))
            for f in self._sides.fields
        )
        self._differences.append((difference, stake, likeness))

    def _side_by_side(self, part: Part) -> Iterator[FieldValues]:
        for number, each in enumerate(self._sides.fields):
            postings = part.postings[:_ROWS_KEPT]
            found = [shown(each.found_cells, rows, is_amount=each.is_amount) for rows in postings]
            yield FieldValues(
                column=each.pair.expected,
                expected=shown(each.expected_cells, part.expected, is_amount=each.is_amount),
                found="; ".join(found if each.is_amount else dict.fromkeys(found)),
                differs=bool(part.matches) and part.matches[number] is not Match.SAME,
            )
        decline, reversal = self._sides.rules.decline, self._sides.rules.reversal_mark
        if decline and self._sides.is_declined([part]):
            said = shown(self._sides.expected.cells(decline.column), part.expected, is_amount=False)
            yield FieldValues(column=decline.column, expected=said, differs=bool(part.postings))
        if reversal and part.postings and self._sides.postings.is_reversal(part.postings[0]):
            said = shown(
                self._sides.records.cells(reversal.column), part.postings[0], is_amount=False
            )
            yield FieldValues(column=reversal.column, found=said, differs=True)

    def _stake(self, kind: DifferenceKind, part: Part) -> Money:
        wanted = self._wanted_money.net(part.expected)
        found = [self._found_money.net(posting) for posting in part.postings]
        if kind in _NO_WRONG_RECORD:
            return wanted
        if kind in (DifferenceKind.WRITTEN_DESPITE_HALT, DifferenceKind.UNEXPECTED):
            return total(found)
        if len(found) != 1:
            return total(found[1:]) if found else wanted
        wrong = [
            f
            for f, m in zip(self._sides.fields, part.matches, strict=False)
            if m is Match.DIFFERENT
        ]
        if self._sides.should_not_stand([part]):
            return found[0]
        if len(wrong) == 1 and wrong[0] is self._sides.money:
            return apart(wanted, found[0])
        return wanted if wrong else {}

    def listed(self) -> dict[str, Any]:
        """Give the fields of a `Reconciliation` that hold the differences and their money."""

        def likeness(kind: DifferenceKind) -> dict[str, Hashable]:
            return {d.reference: like for d, _, like in self._differences if d.kind is kind}

        pairs = near_misses(likeness(DifferenceKind.MISSING), likeness(DifferenceKind.UNEXPECTED))
        misfiled = {unexpected: missing for missing, unexpected in pairs.items()}
        lists: dict[DifferenceKind, list[Difference]] = {kind: [] for kind in DifferenceKind}
        stakes: dict[DifferenceKind, list[Money]] = defaultdict(list)
        wrong = []
        for difference, stake, _ in sorted(self._differences, key=lambda each: each[0].reference):
            near = pairs.get(difference.reference) or misfiled.get(difference.reference)
            lists[difference.kind].append(replace(difference, near=near) if near else difference)
            stakes[difference.kind].append(stake)
            if difference.kind not in _NO_WRONG_RECORD and difference.reference not in misfiled:
                wrong.append(stake)
        sums = {kind: money_text(total(stakes[kind])) for kind in DifferenceKind}
        return {
            "differences": tuple(each for listed in lists.values() for each in listed),
            "stakes": {kind: text for kind, text in sums.items() if text},
            "total_stake": money_text(total(wrong)),
        }


def _gravity(part: Part) -> tuple[bool, ...]:
    differs, is_unclear = Match.DIFFERENT in part.matches, Match.UNCLEAR in part.matches
    return (len(part.postings) > 1, differs, not part.postings, is_unclear)
