"""What the export's other columns say against records whose compared fields may all agree.

Only a person knows what a system means by them, so they make no record wrong. They are a condition.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from itertools import compress
from typing import Any

from workbench.actions.reconciling.sources import Inputs
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import Mark, MarkedRecords, MatchingRules, Period
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.reconciliation.fields import unpadded
from workbench.readers.reconciliation.postings import passing_filters, within_period
from workbench.readers.reconciliation.proposal import are_debit_and_credit, is_robot, is_user
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.values import plain, written
from workbench.readers.tables.grid import each_cell
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.trouble_words import WORDS_FOR_NO
from workbench.rules.sprint.binding import bind

_STATUS_NAME = re.compile("status|state$|statut|zustand")
_UNDONE = re.compile("cancel|void|revers|storn|annul|delet|gelöscht")
_NOT_POSTED = re.compile("reject|error|fail|fehler|abgelehnt|park|draft|entwurf|unposted|notposted")
_NOT_OF_THE_ENTRY = re.compile(
    "(approved|released|reviewed|ordered)by|(vendor|supplier|customer|invoice|order)creat"
)
_NEVER_MEANT = re.compile("revers|error|fail|fehler")
_POSTED_NAME = re.compile("(is)?(posted|gebucht)")
_WHEN_WRITTEN = re.compile("entered|entry(date|time)|created|creation|erfass|angelegt|cpudt")
_WHEN_CHANGED = re.compile("changed|modified|updated|geändert|aedat")
_SIDE_NAME = re.compile("^(dc|cd|sh|drcr|side|type|sign)$|debit|credit|soll|haben|shkzg")
_DAY = re.compile(r"(.*?)(?:[ T]\d\d?:.*)?", re.DOTALL)
_UNMARKED = ("", *WORDS_FOR_NO, "none", "null", "na", "-", "00000000")


def record_marks(inputs: Inputs, rules: MatchingRules) -> tuple[MarkedRecords, ...]:
    return tuple(_Marks(inputs, rules).found())


def missing_when_set_aside(
    session: Session, inputs: Inputs, rules: MatchingRules
) -> Iterator[MarkedRecords]:
    """Look for the records of successes that were withdrawn, or that name an unknown bundle."""
    runs, places = inputs.trials.runs, inputs.trials.places
    others = sorted(set(range(len(runs))).difference(places)) if len(places) < len(runs) else []
    claimed = [runs[p] for p in others if runs[p].reference and runs[p].reported in CLAIMS_SUCCESS]
    if not claimed:
        return
    binding = bind(session.facts)
    aside = {_key(run.reference) for run in claimed if not binding.is_of_another(run)}
    counted = {_key(runs[place].reference) for place in places}
    for pair in rules.keys if aside - counted else ():
        held = set(each_cell(_key, inputs.records.cells(pair.record)))
        if 2 * len(counted & held) > len(counted) and (missing := aside - counted - held):
            yield MarkedRecords(mark=Mark.MISSING, column=pair.record, records=len(missing))


def _key(cell: Any) -> Any:
    return unpadded(plain(cell))


class _Marks:
    def __init__(self, inputs: Inputs, rules: MatchingRules) -> None:
        self._inputs, self._rules, self._records = inputs, rules, inputs.records

    @cached_property
    def _passing(self) -> list[bool]:
        rules = self._rules
        passing = passing_filters(self._records, rules.where)
        if rules.period:
            return within_period(self._records, rules.period, passing, rules.form)
        return passing

    def found(self) -> Iterator[MarkedRecords]:
        rules = self._rules
        named = [pair.record for pair in (*rules.keys, *rules.fields)]
        taken = set(map(self._records.label, named))
        # A reversal and its original are both marked, and the rules have dealt with them.
        is_netted = rules.reversals or rules.reversal_mark
        for column in (name for name in self._records.columns if name not in taken):
            name = fold(column)
            if _NOT_OF_THE_ENTRY.search(name):
                continue
            if is_user(column):
                yield from self._by_a_person(column)
            elif _WHEN_WRITTEN.search(name):
                yield from self._too_early(column)
            elif _STATUS_NAME.search(name):
                yield from self._some(Mark.NOT_STANDING, column, _NOT_POSTED.search)
                if not is_netted:
                    yield from self._some(Mark.NOT_STANDING, column, _UNDONE.search)
            elif _POSTED_NAME.fullmatch(name):
                yield from self._some(Mark.NOT_STANDING, column, WORDS_FOR_NO.__contains__)
            elif _SIDE_NAME.search(name) and not (rules.negative_mark or is_netted):
                yield from self._on_the_other_side(column)
            elif _UNDONE.search(name) and "charge" not in name and not is_netted:
                yield from self._some(Mark.NOT_STANDING, column, lambda v: v not in _UNMARKED)

    def _values(self, column: str) -> Counter[str]:
        values = Counter[str]()
        for cell, rows in Counter(compress(self._records.cells(column), self._passing)).items():
            values[written(cell)] += rows
        return values

    def _some(
        self, mark: Mark, column: str, is_marked: Callable[[str], object]
    ) -> Iterator[MarkedRecords]:
        """What every record has is what the workflow does, if it is to park or to cancel."""
        values = self._values(column)
        marked = sum(rows for value, rows in values.items() if is_marked(fold(value)))
        said = fold(" ".join((column, *values)))
        is_the_work = marked == values.total() and not _NEVER_MEANT.search(said)
        if marked and not is_the_work:
            yield MarkedRecords(mark=mark, column=column, records=marked)

    def _by_a_person(self, column: str) -> Iterator[MarkedRecords]:
        values = self._values(column)
        robots = sum(rows for user, rows in values.items() if is_robot(user))
        others = values.total() - robots - values[""]
        if robots and others:
            yield MarkedRecords(mark=Mark.BY_A_PERSON, column=column, records=others)

    def _on_the_other_side(self, column: str) -> Iterator[MarkedRecords]:
        values, rules = self._values(column), self._rules
        # The lines of one record may well lie on both sides.
        if are_debit_and_credit(values) and not (rules.sums_lines or rules.document):
            yield MarkedRecords(mark=Mark.OTHER_SIDE, column=column, records=min(values.values()))

    def _too_early(self, column: str) -> Iterator[MarkedRecords]:
        trials = self._inputs.trials
        starts = [trials.runs[place].started_at for place in trials.places]
        if not all(starts):
            return
        # A day allows for the export's time zone.
        began = min(filter(None, starts)).replace(tzinfo=None) - timedelta(days=1)
        days = Counter[str]()
        for value, rows in self._values(column).items():
            days[_DAY.sub(r"\1", value, count=1)] += rows
        sheet = Sheet(
            self._records.name,
            {column: list(days)},
            range(len(days)),
            counts_from_1904=self._records.counts_from_1904,
        )
        since = Period(column=column, start=began)
        with suppress(Refusal):
            recent = within_period(sheet, since, [True] * len(days), self._rules.form)
            early = days.total() - sum(compress(days.values(), recent))
            # A workflow may change records that exist, and then the export says when.
            has_changes = any(_WHEN_CHANGED.search(fold(name)) for name in self._records.columns)
            if early and not (has_changes and 2 * early > days.total()):
                yield MarkedRecords(mark=Mark.TOO_EARLY, column=column, records=early)
