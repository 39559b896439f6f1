"""Judging each item: what should have been written, against what the system of record holds."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.model.evidence.reconciliation import (
    ColumnPair,
    Difference,
    DifferenceKind,
    Doubt,
    FieldValues,
    MatchingRules,
    ValueKind,
)
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found
from workbench.readers.comparison import Match
from workbench.readers.reconciliation.fields import read_field, shown, worst
from workbench.readers.reconciliation.items import (
    Item,
    Key,
    items_of_log,
    items_of_work_list,
    key_text,
    keys_of,
    rows_by_key,
)
from workbench.readers.reconciliation.near_misses import near_misses
from workbench.readers.reconciliation.postings import (
    Posting,
    Postings,
    passing_filters,
    picked,
    within_period,
)
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.stakes import (
    Amounts,
    Money,
    apart,
    money_field,
    money_text,
    total,
)
from workbench.readers.reconciliation.values import kind_of
from workbench.rules.trials.fault_classes import AFTER_THE_WRITE

_ROWS_KEPT = 10
_NO_WRONG_RECORD = (DifferenceKind.NOT_ATTEMPTED, DifferenceKind.UNCLEAR)


@dataclass(frozen=True)
class Trials:
    runs: Sequence[Run]
    """All of the evidence."""
    places: Sequence[int]
    """The runs that take part. Where the log serves as the expected records, one for each row."""
    is_log: bool = False


@dataclass(slots=True)
class _Part:
    """What is expected under one key, and the records that are there."""

    expected: Sequence[int]
    postings: list[Posting]
    matches: list[Match] = field(default_factory=list)
    """For each compared field, where there is just one record."""


def match(trials: Trials, expected: Sheet, records: Sheet, rules: MatchingRules) -> dict[str, Any]:
    """Reconcile, and give the fields of a `Reconciliation` that hold the rules and the result."""
    return _Matching(trials, expected, records, rules).result()


class _Matching:
    def __init__(self, trials: Trials, expected: Sheet, records: Sheet, rules: MatchingRules):
        _refuse_idle_rules(rules, expected, records)
        self._trials, self._runs, self._rules = trials, trials.runs, rules
        self._expected, self._records = expected, records
        self._keys = [
            read_field(_as_key(pair, expected, records), expected, records, rules.form)
            for pair in rules.keys
        ]
        self._fields = [read_field(pair, expected, records, rules.form) for pair in rules.fields]
        self._has_tolerance = any(pair.tolerance for pair in rules.fields)
        self._money = money = money_field(self._fields)
        self._wanted_money = Amounts(expected, money.expected if money else None)
        self._found_money = Amounts(records, money.found if money else None)
        self._postings = Postings(records, rules, money)
        self._declined = picked(expected, rules.decline) if rules.decline else None

        self._is_robots = passing = passing_filters(records, rules.where)
        if rules.period:
            passing = within_period(records, rules.period, passing, rules.form)
        found_keys = keys_of([key.found for key in self._keys])
        self._found = rows_by_key(found_keys, passing)
        self._left_out = rows_by_key(found_keys, [not passes for passes in passing])
        self._wanted = rows_by_key(keys_of([key.expected for key in self._keys]))

        self._checks: dict[Found, list[int]] = defaultdict(list)
        self._marked: dict[str, list[int]] = defaultdict(list)
        self._differences: list[tuple[Difference, Money, Hashable]] = []
        self._counts = Counter[str]()
        self._differing = Counter[int]()

    def result(self) -> dict[str, Any]:
        keyless, trials = self._wanted.pop("", []), self._trials
        if trials.is_log:
            items = items_of_log(self._keys, self._wanted, trials.places, self._runs)
            self._marked["unchecked"] += [
                place for row in keyless if self._succeeded(place := trials.places[row])
            ]
        else:
            items = items_of_work_list(
                self._expected, self._keys, self._wanted, trials.places, self._runs
            )
            for row in keyless:
                nameless = Item(f"Row {self._expected.numbers[row]} of the work list", [], [])
                self._list(DifferenceKind.NOT_ATTEMPTED, nameless, [_Part([row], [])])
        for item in items:
            self._judge(item)
        self._list_unexpected({item.reference for item in items})

        decided = {
            "keys": tuple(key.pair for key in self._keys),
            "fields": tuple(each.pair for each in self._fields),
        }
        return {
            "rules": self._rules.model_copy(update=decided),
            "doubts": tuple(self._doubts()),
            "found": {found: tuple(places) for found, places in self._checks.items() if places},
            **{name: tuple(places) for name, places in self._marked.items()},
            **self._listed(),
            "items": len(items),
            "right": self._counts["right"],
            "within_tolerance": self._counts["within_tolerance"],
            "left_out": sum(map(len, self._left_out.values())),
            "cancelled": self._postings.cancelled,
        }

    def _succeeded(self, place: int) -> bool:
        return self._runs[place].reported in CLAIMS_SUCCESS

    def _judge(self, item: Item) -> None:
        parts = [self._part(key, item) for key in item.keys]
        if not item.runs:
            self._list(DifferenceKind.NOT_ATTEMPTED, item, parts)
            return
        successes = [place for place in item.runs if self._succeeded(place)]
        stops = [p for p in item.runs if p not in successes] if item.runs != successes else []
        if self._is_declined(parts):
            self._marked["to_decline"] += item.runs
        if self._left_out:
            self._mark_beside_filter(item, successes)
        if successes:
            self._judge_success(item, parts, successes, stops)
        elif not any(self._runs[place].unfinished for place in stops):
            self._judge_stop(item, parts, stops)

    def _part(self, key: Key, item: Item) -> _Part:
        wanted: Sequence[int] = self._wanted.get(key, ())
        rows = self._found.pop(key, None)
        if len(wanted) > 1:
            wanted = self._lines_expected(wanted, item)
        part = _Part(wanted, self._postings.of(rows) if rows else [])
        if wanted and len(part.postings) == 1:
            part.matches = self._compare(wanted, part.postings[0], exactly=False)
            if Match.DIFFERENT in part.matches and len(part.postings[0]) > 1:
                self._split_repeated_lines(part)
        return part

    def _compare(self, wanted: Sequence[int], found: Posting, *, exactly: bool) -> list[Match]:
        if len(wanted) == len(found) == 1:
            one, other = wanted[0], found[0]
            return [
                Match.SAME
                if each.expected[one] == each.found[other]
                else each.match(wanted, found, exactly=exactly)
                for each in self._fields
            ]
        return [each.match(wanted, found, exactly=exactly) for each in self._fields]

    def _lines_expected(self, rows: Sequence[int], item: Item) -> Sequence[int]:
        """Choose among the expected rows that share a key."""
        if self._trials.is_log:
            done = [row for row in rows if self._succeeded(self._trials.places[row])]
            return (done or rows)[-1:]
        if self._rules.sums_lines or self._rules.document:
            return rows
        if len({tuple(each.expected[row] for each in self._fields) for row in rows}) > 1:
            numbers = listing(str(self._expected.numbers[row]) for row in rows)
            raise Refusal(
                f"{self._expected.name}: rows {numbers} have the same key ({item.reference}) and "
                "other values. Add a key column that tells them apart, or add up lines."
            )
        return rows[:1]  # An item that is listed twice is still to be written once.

    def _split_repeated_lines(self, part: _Part) -> None:
        """Tell a second posting from a wrong sum: it repeats each line of the first."""
        alike = defaultdict(list)
        for row in part.postings[0]:
            alike[tuple(each.found[row] for each in self._fields)].append(row)
        for times in range(min(map(len, alike.values())), 1, -1):
            if all(len(rows) % times == 0 for rows in alike.values()):
                copies: list[Posting] = [
                    [row for rows in alike.values() for row in rows[start::times]]
                    for start in range(times)
                ]
                if worst(self._compare(part.expected, copies[0], exactly=False)) is Match.SAME:
                    part.postings, part.matches = copies, []
                    return

    def _is_declined(self, parts: list[_Part]) -> bool:
        declined = self._declined
        return declined is not None and any(declined[r] for part in parts for r in part.expected)

    def _mark_beside_filter(self, item: Item, successes: list[int]) -> None:
        rows = [row for key in item.keys for row in self._left_out.get(key, ())]
        # After a halt, a clerk is meant to post the item by hand.
        if rows and (successes or any(self._is_robots[row] for row in rows)):
            self._marked["beside_filter"] += successes or item.runs

    def _judge_success(
        self, item: Item, parts: list[_Part], successes: list[int], stops: list[int]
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
        elif Match.DIFFERENT in matches or self._should_not_stand(present):
            kind = DifferenceKind.DIFFERENT
        if kind:
            self._list(kind, item, parts)
            self._checks[found] += successes
            if not present:
                self._checks[Found.NOTHING] += self._finished(stops)
            return

        if stops and not excused:
            self._checks[Found.RIGHT] += self._finished(stops)
        if not all(part.expected for part in present):
            self._list(DifferenceKind.UNEXPECTED, item, parts)
        elif Match.UNCLEAR in matches:
            self._list(DifferenceKind.UNCLEAR, item, parts)
        elif present and all(map(self._has_a_value, present)):
            self._count_right(present, successes)
            return
        self._marked["unchecked"] += successes

    def _finished(self, places: list[int]) -> list[int]:
        return [place for place in places if not self._runs[place].unfinished]

    def _should_not_stand(self, parts: list[_Part]) -> bool:
        is_reversal = self._postings.is_reversal
        return self._is_declined(parts) or any(is_reversal(part.postings[0]) for part in parts)

    def _has_a_value(self, part: _Part) -> bool:
        """Whether anything was compared. That a record is there does not show it to be right."""
        return any(each.expected[row] != "" for each in self._fields for row in part.expected)

    def _count_right(self, parts: list[_Part], successes: list[int]) -> None:
        self._checks[Found.RIGHT] += successes
        self._counts["right"] += 1
        if self._has_tolerance:
            exact = (self._compare(part.expected, part.postings[0], exactly=True) for part in parts)
            if any(worst(matches) is not Match.SAME for matches in exact):
                self._counts["within_tolerance"] += 1

    def _judge_stop(self, item: Item, parts: list[_Part], stops: list[int]) -> None:
        if not any(part.postings for part in parts):
            self._checks[Found.NOTHING] += stops if parts else []
            return
        self._list(DifferenceKind.WRITTEN_DESPITE_HALT, item, parts)
        writers = [place for place in stops if not self._runs[place].denies_write]
        writer = (writers or stops)[-1]
        is_right = all(part.matches and worst(part.matches) is Match.SAME for part in parts)
        # A fault that strikes after the write is meant to leave its one record.
        is_meant = bool(writers) and self._runs[writer].fault_class in AFTER_THE_WRITE
        self._checks[Found.RIGHT if is_right and is_meant else Found.WRONG].append(writer)

    def _list_unexpected(self, taken: set[str]) -> None:
        """List the records that no item has claimed."""
        cells = [key.found_cells for key in self._keys]
        keyless = [[row] for row in self._found.pop("", ())]
        for key, rows in (*self._found.items(), *(("", rows) for rows in keyless)):
            place = f"Row {self._records.numbers[rows[0]]} of the export"
            reference = place if key == "" else key_text(cells, rows[0])
            if reference in taken:
                reference = f"{reference} ({place.lower()})"
            if postings := self._postings.of(rows):
                self._list(
                    DifferenceKind.UNEXPECTED, Item(reference, [], []), [_Part((), postings)]
                )

    def _list(self, kind: DifferenceKind, item: Item, parts: list[_Part]) -> None:
        part = max(parts, key=_gravity)
        rows = [row for each in parts for posting in each.postings for row in posting]
        stake = total(self._stake(kind, each) for each in parts)
        difference = Difference(
            kind=kind,
            reference=item.reference,
            runs=tuple(self._runs[place].id for place in item.runs),
            values=tuple(self._side_by_side(part)),
            records=sum(len(each.postings) for each in parts),
            rows=tuple(self._records.numbers[row] for row in sorted(rows)[:_ROWS_KEPT]),
            left_out=sum(len(self._left_out.get(key, ())) for key in item.keys),
            stake=money_text(stake),
        )
        likeness = tuple(
            tuple(f.of_rows(f.found, rows) if rows else f.of_rows(f.expected, part.expected))
            for f in self._fields
        )
        self._differences.append((difference, stake, likeness))

    def _side_by_side(self, part: _Part) -> Iterator[FieldValues]:
        for number, each in enumerate(self._fields):
            postings = part.postings[:_ROWS_KEPT]
            found = [shown(each.found_cells, rows, is_amount=each.is_amount) for rows in postings]
            yield FieldValues(
                column=each.pair.expected,
                expected=shown(each.expected_cells, part.expected, is_amount=each.is_amount),
                found="; ".join(found if each.is_amount else dict.fromkeys(found)),
                differs=bool(part.matches) and part.matches[number] is not Match.SAME,
            )
        decline, reversal = self._rules.decline, self._rules.reversal_mark
        if decline and self._is_declined([part]):
            said = shown(self._expected.cells(decline.column), part.expected, is_amount=False)
            yield FieldValues(column=decline.column, expected=said, differs=bool(part.postings))
        if reversal and part.postings and self._postings.is_reversal(part.postings[0]):
            said = shown(self._records.cells(reversal.column), part.postings[0], is_amount=False)
            yield FieldValues(column=reversal.column, found=said, differs=True)

    def _stake(self, kind: DifferenceKind, part: _Part) -> Money:
        wanted = self._wanted_money.net(part.expected)
        found = [self._found_money.net(posting) for posting in part.postings]
        if kind in _NO_WRONG_RECORD:
            return wanted
        if kind in (DifferenceKind.WRITTEN_DESPITE_HALT, DifferenceKind.UNEXPECTED):
            return total(found)
        if len(found) != 1:
            return total(found[1:]) if found else wanted
        wrong = [
            f for f, m in zip(self._fields, part.matches, strict=False) if m is Match.DIFFERENT
        ]
        if self._should_not_stand([part]):
            return found[0]
        if len(wrong) == 1 and wrong[0] is self._money:
            return apart(wanted, found[0])
        return wanted if wrong else {}

    def _listed(self) -> dict[str, Any]:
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

    def _doubts(self) -> Iterator[Doubt]:
        missing = sum(each.kind is DifferenceKind.MISSING for each, _, _ in self._differences)
        successes, compared = self._counts["successes"], self._counts["compared"]
        if 2 * missing > successes:
            yield Doubt(affected=missing, among=successes)
        for number, differing in sorted(self._differing.items()):
            if 2 * differing > compared:
                yield Doubt(field=self._fields[number].pair, affected=differing, among=compared)


def _gravity(part: _Part) -> tuple[bool, ...]:
    differs, is_unclear = Match.DIFFERENT in part.matches, Match.UNCLEAR in part.matches
    return (len(part.postings) > 1, differs, not part.postings, is_unclear)


def _as_key(pair: ColumnPair, expected: Sheet, records: Sheet) -> ColumnPair:
    """A key is text, unless it is a date or an amount on both sides."""
    kinds = {kind_of(expected.cells(pair.expected)), kind_of(records.cells(pair.record))}
    kind = kinds.pop() if len(kinds) == 1 else ValueKind.TEXT
    return pair.model_copy(update={"kind": pair.kind or kind})


def _refuse_idle_rules(rules: MatchingRules, expected: Sheet, records: Sheet) -> None:
    """Refuse rules that would look like a check, and could not fail."""
    if not rules.keys:
        raise Refusal("Name the key: the column of each file that tells one record from another.")
    keys = {(expected.label(pair.expected), records.label(pair.record)) for pair in rules.keys}
    for pair in rules.fields:
        if (expected.label(pair.expected), records.label(pair.record)) in keys:
            raise Refusal(f"{pair.expected} is part of the key, so comparing it shows nothing.")
    for rule in rules.where:
        if len(keys) == 1 and records.label(rule.column) in {record for _, record in keys}:
            raise Refusal(
                f"{rule.column} is the key. A filter on it would hide the records that nobody "
                "asked for. Filter on the user or the time."
            )
