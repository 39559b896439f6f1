"""From the rows of an export to the robot's records: the filter, line items and reversals."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import (
    FileForm,
    MatchingRules,
    Period,
    RowFilter,
    ValueKind,
)
from workbench.readers.reconciliation.fields import Field, as_amount, unpadded
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.values import plain, read_values, written
from workbench.readers.tables.grid import each_cell

Posting = Sequence[int]
"""The rows of one record, by their places in the export."""

_MANY_VALUES, _FEW_ROWS = 6, 2


def picked(sheet: Sheet, rule: RowFilter) -> list[bool]:
    wanted = {unpadded(plain(value)) for value in rule.values}
    cells = sheet.cells(rule.column)
    return each_cell(lambda cell: (unpadded(plain(cell)) in wanted) != rule.excludes, cells)


def singles_out(sheet: Sheet, rule: RowFilter) -> bool:
    """Whether a rule names single rows, by a column in which most have a value of their own."""
    cells = sheet.cells(rule.column)
    if len(set(cells)) < max(_MANY_VALUES, len(cells) // 2):
        return False
    rows = Counter(each_cell(lambda cell: unpadded(plain(cell)), cells))
    return any(0 < rows[unpadded(plain(value))] <= _FEW_ROWS for value in rule.values)


def passing_filters(sheet: Sheet, filters: Sequence[RowFilter]) -> list[bool]:
    passing = [True] * len(sheet.numbers)
    for rule in filters:
        passing = list(map(bool.__and__, passing, picked(sheet, rule)))
    return passing


def within_period(
    sheet: Sheet, period: Period, passing: Sequence[bool], form: FileForm
) -> list[bool]:
    """Narrow the passing rows to the period. One without a time stays: nothing rules it out."""
    start = period.start.replace(tzinfo=None) if period.start else None
    end = period.end.replace(tzinfo=None) if period.end else None
    within = list(passing)
    for row, value in enumerate(read_values(sheet, period.column, ValueKind.DATE, form)):
        if not passing[row] or value == "":
            continue
        answers = set()
        for moment in value if isinstance(value, tuple) else ():
            at = moment.written.replace(tzinfo=None)
            if moment.has_time:
                answers.add((not start or start <= at) and (not end or at <= end))
            else:
                answers.add((not start or start.date() <= at.date()) and (not end or at <= end))
        if len(answers) != 1:
            cause = "may have its day or its month first. Say which" if answers else "is no date"
            text = written(sheet.cells(period.column)[row])
            raise Refusal(
                f"{sheet.name}, row {sheet.numbers[row]}, {period.column}: ‘{text}’ {cause}."
            )
        within[row] = answers.pop()
    return within


class Postings:
    """Makes records of the rows that share a key."""

    def __init__(self, sheet: Sheet, rules: MatchingRules, money: Field | None) -> None:
        if money is None and rules.sums_lines and not rules.document:
            raise Refusal(
                "Adding up lines needs a compared amount, or the column with the document "
                "number. Without either, a second posting would pass for further lines."
            )
        if money is None and rules.reversals:
            raise Refusal("A reversal is known by its opposite amount, so compare an amount.")
        self._sums_lines, self._by_sign, self._money = rules.sums_lines, rules.reversals, money
        self._documents = each_cell(plain, sheet.cells(rules.document)) if rules.document else None
        self._marked = picked(sheet, rules.reversal_mark) if rules.reversal_mark else None
        self.cancelled = 0

    def of(self, rows: Sequence[int]) -> list[Posting]:
        if len(rows) == 1:
            return [rows]
        postings = self._standing(self._split(rows))
        if self._sums_lines and self._documents is None and postings:
            return [[row for posting in postings for row in posting]]
        return postings

    def is_reversal(self, posting: Posting) -> bool:
        return self._marked is not None and any(self._marked[row] for row in posting)

    def _split(self, rows: Sequence[int]) -> list[Posting]:
        if self._documents is None:
            return [[row] for row in rows]
        by_document: dict[object, list[int]] = {}
        for row in rows:
            # Rows without a document number cannot be shown to belong together.
            name = (self._documents[row], self.is_reversal([row])) if self._documents[row] else row
            by_document.setdefault(name, []).append(row)
        return list(by_document.values())

    def _standing(self, postings: list[Posting]) -> list[Posting]:
        """Drop each reversal together with the one record that it cancels."""
        if self._marked is None and not self._by_sign:
            return postings
        standing: list[Posting] = []
        by_size: dict[Decimal | None, list[Posting]] = {}
        # Some systems mark the reversed record too, so marked ones meet each other first.
        for posting in sorted(postings, key=lambda each: not self.is_reversal(each)):
            amount = self._amount(posting)
            alike = by_size.setdefault(None if amount is None else abs(amount), [])
            other = next((each for each in alike if self._cancel(each, posting)), None)
            if other is None:
                alike.append(posting)
            else:
                alike.remove(other)
                self.cancelled += 1
        for alike in by_size.values():
            standing += alike
        return sorted(standing, key=lambda posting: posting[0])

    def _cancel(self, one: Posting, other: Posting) -> bool:
        marks = self.is_reversal(one) + self.is_reversal(other)
        first, second = self._amount(one), self._amount(other)
        if first is None or second is None:
            return marks == 1 and self._money is None
        return marks == 1 or (first == -second != 0 and (self._by_sign or marks == 2))

    def _amount(self, posting: Posting) -> Decimal | None:
        if self._money is None:
            return None
        readings = as_amount(self._money.of_rows(self._money.found, posting)[0]).readings
        return readings[0] if len(readings) == 1 else None
