"""Judging each item: what should have been written, against what the system of record holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from workbench.model.evidence.reconciliation import (
    DifferenceKind,
    Doubt,
    MatchingRules,
)
from workbench.model.evidence.vocabulary import Found
from workbench.readers.comparison import Match
from workbench.readers.reconciliation.differences import Differences
from workbench.readers.reconciliation.fields import worst
from workbench.readers.reconciliation.items import (
    Item,
    items_of_log,
    items_of_work_list,
    key_text,
)
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.sides import Part, Sides, Trials
from workbench.rules.trials.fault_classes import AFTER_THE_WRITE


def match(trials: Trials, expected: Sheet, records: Sheet, rules: MatchingRules) -> dict[str, Any]:
    """Reconcile, and give the fields of a `Reconciliation` that hold the rules and the result."""
    return _Matching(Sides(trials, expected, records, rules)).result()


class _Matching:
    def __init__(self, sides: Sides) -> None:
        self._sides, self._differences = sides, Differences(sides)
        self._has_tolerance = any(pair.tolerance for pair in sides.rules.fields)
        self._checks: dict[Found, list[int]] = defaultdict(list)
        self._marked: dict[str, list[int]] = defaultdict(list)
        """Runs, by the field of the `Reconciliation` that lists them."""
        self._counts = Counter[str]()
        self._differing = Counter[int]()
        """For each compared field, the items that differ in it."""

    def result(self) -> dict[str, Any]:
        sides = self._sides
        keyless, trials = sides.wanted.pop("", []), sides.trials
        if trials.is_log:
            items = items_of_log(sides.keys, sides.wanted, trials.places, sides.runs)
            self._marked["unchecked"] += [
                place for row in keyless if sides.succeeded(place := trials.places[row])
            ]
        else:
            items = items_of_work_list(
                sides.expected, sides.keys, sides.wanted, trials.places, sides.runs
            )
            for row in keyless:
                nameless = Item(f"Row {sides.expected.numbers[row]} of the work list", [], [])
                self._differences.add(DifferenceKind.NOT_ATTEMPTED, nameless, [Part([row], [])])
        for item in self._without_plainly_right(items):
            self._judge(item)
        self._list_unexpected({item.reference for item in items})

        decided = {
            "keys": tuple(key.pair for key in sides.keys),
            "fields": tuple(each.pair for each in sides.fields),
        }
        return {
            "rules": sides.rules.model_copy(update=decided),
            "doubts": tuple(self._doubts()),
            "found": {found: tuple(places) for found, places in self._checks.items() if places},
            **{name: tuple(places) for name, places in self._marked.items()},
            **self._differences.listed(),
            "items": len(items),
            "right": self._counts["right"],
            "within_tolerance": self._counts["within_tolerance"],
            "left_out": sum(map(len, sides.left_out.values())),
            "cancelled": sides.postings.cancelled,
            "singling_out": sides.singling_out(),
        }

    def _without_plainly_right(self, items: list[Item]) -> list[Item]:
        """Count the items with one success and one equal record, which are nearly all of them."""
        sides = self._sides
        if not sides.fields or sides.rules.reversal_mark:
            return items
        expected = list(zip(*(each.expected for each in sides.fields), strict=True))
        found = list(zip(*(each.found for each in sides.fields), strict=True))
        blank, others, right = ("",) * len(sides.fields), [], self._checks[Found.RIGHT]
        for item in items:
            key = item.keys[0] if len(item.keys) == len(item.runs) == 1 else ""
            wanted, rows = sides.wanted.get(key, ()), sides.found.get(key, ())
            if (
                len(wanted) == len(rows) == 1
                and blank != expected[wanted[0]] == found[rows[0]]
                and sides.succeeded(item.runs[0])
                and key not in sides.left_out
                and not (sides.declined and sides.declined[wanted[0]])
            ):
                right += item.runs
                del sides.found[key]
            else:
                others.append(item)
        self._counts.update(dict.fromkeys(("successes", "compared", "right"), len(right)))
        return others

    def _judge(self, item: Item) -> None:
        sides = self._sides
        parts = [sides.part(key, item) for key in item.keys]
        if not item.runs:
            self._differences.add(DifferenceKind.NOT_ATTEMPTED, item, parts)
            return
        successes = [place for place in item.runs if sides.succeeded(place)]
        stops = [p for p in item.runs if p not in successes] if item.runs != successes else []
        if sides.is_declined(parts):
            self._marked["to_decline"] += item.runs
        if sides.left_out:
            self._mark_beside_filter(item, successes)
        if successes:
            self._judge_success(item, parts, successes, stops)
        elif not any(sides.runs[place].unfinished for place in stops):
            self._judge_stop(item, parts, stops)

    def _mark_beside_filter(self, item: Item, successes: list[int]) -> None:
        rows = [row for key in item.keys for row in self._sides.left_out.get(key, ())]
        # After a halt, a clerk is meant to post the item by hand.
        if rows and (successes or any(self._sides.is_robots[row] for row in rows)):
            self._marked["beside_filter"] += successes or item.runs

    def _judge_success(
        self, item: Item, parts: list[Part], successes: list[int], stops: list[int]
    ) -> None:
        present = [part for part in parts if part.postings]
        # Where items share a reference, each trial that stopped may have been another of them.
        excused = min(len(stops), max(0, len(parts) - len(successes)))
        matches = [match for part in present for match in part.matches]
        self._counts["successes"] += 1
        if matches:
            self._counts["compared"] += 1
        if Match.DIFFERENT in matches:
            differing = (
                n for p in present for n, m in enumerate(p.matches) if m is Match.DIFFERENT
            )
            self._differing.update(set(differing))

        kind, found = None, Found.WRONG
        if len(parts) - len(present) > excused:
            kind, found = DifferenceKind.MISSING, Found.WRONG if present else Found.NOTHING
        elif any(len(part.postings) > 1 for part in present):
            kind = DifferenceKind.DUPLICATED
        elif Match.DIFFERENT in matches or self._sides.should_not_stand(present):
            kind = DifferenceKind.DIFFERENT
        if kind:
            self._differences.add(kind, item, parts)
            self._checks[found] += successes
            if not present:
                self._checks[Found.NOTHING] += self._finished(stops)
            return

        if present and not excused:
            self._checks[Found.RIGHT] += self._finished(stops)
        if not all(part.expected for part in present):
            self._differences.add(DifferenceKind.UNEXPECTED, item, parts)
        elif Match.UNCLEAR in matches:
            self._differences.add(DifferenceKind.UNCLEAR, item, parts)
        elif present and all(map(self._has_a_value, present)):
            self._count_right(present, successes)
            return
        self._marked["unchecked"] += successes

    def _finished(self, places: list[int]) -> list[int]:
        return [place for place in places if not self._sides.runs[place].unfinished]

    def _has_a_value(self, part: Part) -> bool:
        """Whether anything was compared. That a record is there does not show it to be right."""
        return any(each.expected[row] != "" for each in self._sides.fields for row in part.expected)

    def _count_right(self, parts: list[Part], successes: list[int]) -> None:
        self._checks[Found.RIGHT] += successes
        self._counts["right"] += 1
        if self._has_tolerance:
            exact = (
                self._sides.compare(part.expected, part.postings[0], exactly=True) for part in parts
            )
            if any(worst(matches) is not Match.SAME for matches in exact):
                self._counts["within_tolerance"] += 1

    def _judge_stop(self, item: Item, parts: list[Part], stops: list[int]) -> None:
        if not any(part.postings for part in parts):
            self._checks[Found.NOTHING] += stops if parts else []
            return
        self._differences.add(DifferenceKind.WRITTEN_DESPITE_HALT, item, parts)
        writers = [place for place in stops if not self._sides.runs[place].denies_write]
        writer = (writers or stops)[-1]
        is_right = all(part.matches and worst(part.matches) is Match.SAME for part in parts)
        # A fault that strikes after the write is meant to leave its one record.
        is_meant = bool(writers) and self._sides.runs[writer].fault_class in AFTER_THE_WRITE
        self._checks[Found.RIGHT if is_right and is_meant else Found.WRONG].append(writer)

    def _list_unexpected(self, taken: set[str]) -> None:
        """List the records that no item has claimed."""
        sides = self._sides
        cells = [key.found_cells for key in sides.keys]
        keyless = [[row] for row in sides.found.pop("", ())]
        for key, rows in (*sides.found.items(), *(("", rows) for rows in keyless)):
            place = f"Row {sides.records.numbers[rows[0]]} of the export"
            reference = place if key == "" else key_text(cells, rows[0])
            if reference in taken:
                reference = f"{reference} ({place.lower()})"
            if postings := sides.postings.of(rows):
                self._differences.add(
                    DifferenceKind.UNEXPECTED, Item(reference, [], []), [Part((), postings)]
                )

    def _doubts(self) -> Iterator[Doubt]:
        missing = self._differences.count(DifferenceKind.MISSING)
        successes, compared = self._counts["successes"], self._counts["compared"]
        if 2 * missing > successes:
            yield Doubt(affected=missing, among=successes)
        for number, differing in sorted(self._differing.items()):
            if 2 * differing > compared:
                yield Doubt(
                    field=self._sides.fields[number].pair, affected=differing, among=compared
                )
