"""The two sides of a reconciliation, read by its rules and indexed by key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.model.evidence.reconciliation import (
    ColumnPair,
    MatchingRules,
    ValueKind,
)
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.comparison import Match
from workbench.readers.reconciliation.fields import Field, negated, read_field, worst
from workbench.readers.reconciliation.items import (
    Item,
    Key,
    keys_of,
    rows_by_key,
)
from workbench.readers.reconciliation.postings import (
    Posting,
    Postings,
    passing_filters,
    picked,
    singles_out,
    within_period,
)
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.stakes import in_currency, money_field
from workbench.readers.reconciliation.values import kind_of


@dataclass(frozen=True)
class Trials:
    runs: Sequence[Run]
    """All of the evidence."""
    places: Sequence[int]
    """The runs that take part. Where the log serves as the expected records, one for each row."""
    is_log: bool = False


@dataclass(slots=True)
class Part:
    """What is expected under one key, and the records that are there."""

    expected: Sequence[int]
    postings: list[Posting]
    matches: list[Match] = field(default_factory=list)
    """For each compared field, where there is just one record."""


class Sides:
    def __init__(
        self, trials: Trials, expected: Sheet, records: Sheet, rules: MatchingRules
    ) -> None:
        _refuse_idle_rules(rules, expected, records)
        self.trials, self.runs, self.rules = trials, trials.runs, rules
        self.expected, self.records = expected, records
        keys = _typed_keys(rules.keys, expected, records)
        self.keys = [read_field(pair, expected, records, rules.form) for pair in keys]
        self.fields = [read_field(pair, expected, records, rules.form) for pair in rules.fields]
        if rules.negative_mark:
            _apply_signs(self.fields, picked(records, rules.negative_mark))
        self.money = money = money_field(self.fields)
        if money:
            wanted, found = money.expected, money.found
            money.expected = in_currency(wanted, expected, found)
            money.found = in_currency(found, records, wanted)
        self.postings = Postings(records, rules, money)
        self.declined = picked(expected, rules.decline) if rules.decline else None

        self.is_robots = passing = passing_filters(records, rules.where)
        if rules.period:
            passing = within_period(records, rules.period, passing, rules.form)
        found_keys = keys_of([key.found for key in self.keys])
        self.found = rows_by_key(found_keys, passing)
        """The robot's rows that no item has claimed yet."""
        self.left_out = rows_by_key(found_keys, [not passes for passes in passing])
        self.wanted = rows_by_key(keys_of([key.expected for key in self.keys]))
        if rules.document and money is None:
            self._refuse_idle_document()

    def _refuse_idle_document(self) -> None:
        """With no amount to add up, only the document number can show a second posting."""
        name, cells = self.rules.document, self.records.cells(self.rules.document)
        is_key = self.records.label(name) in {self.records.label(k.pair.record) for k in self.keys}
        documents = {cells[row] for rows in self.found.values() for row in rows}
        has_lines = any(len(rows) > 1 for rows in self.found.values())
        if has_lines and (is_key or len(documents) < len(self.found)):
            raise Refusal(
                f"{name} does not tell one posting from another, so a second posting would pass "
                "for further lines. Name the document number, or compare an amount."
            )

    def singling_out(self) -> tuple[str, ...]:
        """Name the columns by which a rule picks single rows, and so decides on them by hand."""
        rules = self.rules
        on_export = (*rules.where, rules.negative_mark, rules.reversal_mark)
        every = [*((self.records, rule) for rule in on_export), (self.expected, rules.decline)]
        named = (rule.column for sheet, rule in every if rule and singles_out(sheet, rule))
        return tuple(dict.fromkeys(named))

    def succeeded(self, place: int) -> bool:
        return self.runs[place].reported in CLAIMS_SUCCESS

    def part(self, key: Key, item: Item) -> Part:
        """Take the key's rows out of `found`, and compare them with what is expected."""
        wanted: Sequence[int] = self.wanted.get(key, ())
        rows = self.found.pop(key, None)
        if len(wanted) > 1:
            wanted = self._lines_expected(wanted, item)
        part = Part(wanted, self.postings.of(rows) if rows else [])
        if wanted and len(part.postings) == 1:
            part.matches = self.compare(wanted, part.postings[0], exactly=False)
            if Match.DIFFERENT in part.matches and len(part.postings[0]) > 1:
                self._split_repeated_lines(part)
        return part

    def compare(self, wanted: Sequence[int], found: Posting, *, exactly: bool) -> list[Match]:
        return [each.match(wanted, found, exactly=exactly) for each in self.fields]

    def _lines_expected(self, rows: Sequence[int], item: Item) -> Sequence[int]:
        """Choose among the expected rows that share a key."""
        if self.trials.is_log:
            done = [row for row in rows if self.succeeded(self.trials.places[row])]
            return (done or rows)[-1:]
        if self.rules.sums_lines or self.rules.document:
            return rows
        if len({tuple(each.expected[row] for each in self.fields) for row in rows}) > 1:
            numbers = listing(str(self.expected.numbers[row]) for row in rows)
            raise Refusal(
                f"{self.expected.name}: rows {numbers} have the same key ({item.reference}) and "
                "other values. Add a key column that tells them apart, or add up lines."
            )
        return rows[:1]  # An item that is listed twice is still to be written once.

    def _split_repeated_lines(self, part: Part) -> None:
        """Tell a second posting from a wrong sum: it repeats each line of the first."""
        alike = defaultdict(list)
        for row in part.postings[0]:
            alike[tuple(each.found[row] for each in self.fields)].append(row)
        for times in range(min(map(len, alike.values())), 1, -1):
            if all(len(rows) % times == 0 for rows in alike.values()):
                copies: list[Posting] = [
                    [row for rows in alike.values() for row in rows[start::times]]
                    for start in range(times)
                ]
                if worst(self.compare(part.expected, copies[0], exactly=False)) is Match.SAME:
                    part.postings, part.matches = copies, []
                    return

    def is_declined(self, parts: list[Part]) -> bool:
        declined = self.declined
        return declined is not None and any(declined[r] for part in parts for r in part.expected)

    def should_not_stand(self, parts: list[Part]) -> bool:
        is_reversal = self.postings.is_reversal
        return self.is_declined(parts) or any(is_reversal(part.postings[0]) for part in parts)


def _apply_signs(fields: Sequence[Field], negative: Sequence[bool]) -> None:
    for each in fields:
        if each.is_amount:
            signed = zip(each.found, negative, strict=True)
            each.found = [negated(value) if is_negative else value for value, is_negative in signed]


def _typed_keys(
    keys: Sequence[ColumnPair], expected: Sheet, records: Sheet
) -> Iterator[ColumnPair]:
    """A key is text, but one of several columns may be a date or an amount on both sides."""
    for pair in keys:
        kinds = {ValueKind.TEXT}
        if len(keys) > 1:
            kinds = {kind_of(expected.cells(pair.expected)), kind_of(records.cells(pair.record))}
        kind = kinds.pop() if len(kinds) == 1 else ValueKind.TEXT
        yield pair.model_copy(update={"kind": pair.kind or kind})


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
