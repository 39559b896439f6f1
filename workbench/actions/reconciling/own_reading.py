"""Holding a result against the workbench's own reading of the same two files.

A person chooses the fields, the filter and the period, and may have seen a preview first. Whatever
the proposed rules would find beyond theirs is kept with the result, and counts as found.
"""

from collections.abc import Iterator
from datetime import datetime, time, timedelta

from workbench.actions.reconciling.record_marks import record_marks
from workbench.actions.reconciling.sampling import rows_of, sampled
from workbench.actions.reconciling.second_opinions import second_opinions
from workbench.actions.reconciling.sources import Inputs
from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import (
    DifferenceKind,
    MatchingRules,
    PassedOver,
    Period,
    Reconciliation,
    ValueKind,
)
from workbench.model.evidence.vocabulary import Found
from workbench.readers.reconciliation.items import key_text
from workbench.readers.reconciliation.matching import match
from workbench.readers.reconciliation.postings import passing_filters, within_period
from workbench.readers.reconciliation.proposal import (
    decline_rule,
    document_column,
    is_known_beforehand,
    is_user,
    names_a_reversal,
    names_a_sign,
    propose,
)
from workbench.readers.reconciliation.sides import Sides
from workbench.readers.reconciliation.values import written
from workbench.readers.tables.grid import each_cell
from workbench.readers.tables.spelling import fold


def with_own_reading(inputs: Inputs, result: Reconciliation) -> Reconciliation:
    sample = sampled(inputs, result.rules.keys[0])
    proposed = propose(sample.trials, sample.expected, sample.records, result.rules.form)
    doubted = _wrong_by_own_rules(inputs, result, proposed)
    wrong = dict.fromkeys((*doubted.wrong, *_wrong_in_own_form(inputs, result)))
    unexpected = [
        *_left_out_unexpected(inputs, result, proposed),
        *_cancelled_unexpected(inputs, result),
    ]
    passed = doubted.model_copy(
        update={"wrong": tuple(wrong), "unexpected": tuple(dict.fromkeys(unexpected))}
    )
    singling_out = (*result.singling_out, *_declined_by_content(inputs, result.rules, proposed))
    return result.model_copy(
        update={
            "passed_over": passed,
            "singling_out": tuple(dict.fromkeys(singling_out)),
            "second_opinions": tuple(second_opinions(inputs, sample, result.rules, proposed)),
            "marked": record_marks(inputs, result.rules),
            "mirrors_work_list": _mirrors_work_list(inputs),
        }
    )


def _mirrors_work_list(inputs: Inputs) -> bool:
    """A file that was saved again has another hash, and the same cells in the same places."""
    ours = {fold(name): cells for name, cells in inputs.expected.columns.items()}
    theirs = {fold(name): cells for name, cells in inputs.records.columns.items()}
    if inputs.trials.is_log or not theirs.keys() <= ours.keys():
        return False
    return all(
        each_cell(written, cells) == each_cell(written, ours[name])
        for name, cells in theirs.items()
    )


def _declined_by_content(
    inputs: Inputs, rules: MatchingRules, proposed: MatchingRules
) -> list[str]:
    """Neither a column that is to be written nor one that the robot may fill said so before."""
    if rules.decline is None:
        return []
    column = inputs.expected.label(rules.decline.column)
    is_written = any(pair.expected == column for pair in proposed.fields)
    return [column] if is_written or not is_known_beforehand(column) else []


def _as_the_files_say(inputs: Inputs, rules: MatchingRules) -> MatchingRules:
    """Keep of the rules for lines, reversals, signs and declines only what the files bear out."""
    update: dict[str, object] = {}
    if rules.sums_lines or rules.document:
        update["document"] = document_column(inputs.records, rules) or rules.document
    if rules.reversal_mark and not names_a_reversal(rules.reversal_mark):
        has_amount = any(pair.kind is ValueKind.AMOUNT for pair in rules.fields)
        update |= {"reversal_mark": None, "reversals": has_amount}
    if rules.negative_mark and not names_a_sign(rules.negative_mark):
        update["negative_mark"] = None
    if not inputs.trials.is_log:
        update["decline"] = decline_rule(inputs.expected) or rules.decline
    return rules.model_copy(update=update)


def _cancelled_unexpected(inputs: Inputs, result: Reconciliation) -> list[str]:
    """Name the records that nobody asked for, and that only the chosen mark cancels."""
    mark = result.rules.reversal_mark
    if not (result.cancelled and mark) or names_a_reversal(mark):
        return []
    rules = _as_the_files_say(inputs, result.rules)
    try:
        own = match(inputs.trials, inputs.expected, inputs.records, rules)
    except Refusal:
        return []
    known = {found.reference for found in result.differences}
    unexpected = (found for found in own["differences"] if found.kind is DifferenceKind.UNEXPECTED)
    return [found.reference for found in unexpected if found.reference not in known]


def _wrong_by_own_rules(
    inputs: Inputs, result: Reconciliation, proposed: MatchingRules
) -> PassedOver:
    """Give the runs that only the own reading finds wrong or unclear, and any columns left out."""
    rules = _as_the_files_say(inputs, result.rules)
    paired = {(pair.expected, pair.record) for pair in (*rules.keys, *rules.fields)}
    others = tuple(pair for pair in proposed.fields if (pair.expected, pair.record) not in paired)
    is_as_chosen = rules == result.rules
    if is_as_chosen and not others:
        return PassedOver()
    # Lines and reversals are told by the compared amount.
    joins_rows = rules.sums_lines or rules.reversals or rules.reversal_mark
    needed = rules.fields if joins_rows or not is_as_chosen else ()
    widened = rules.model_copy(update={"fields": (*needed, *others)})
    try:
        own = match(inputs.trials, inputs.expected, inputs.records, widened)
    except Refusal:
        return PassedOver()  # The proposed rules would give no result at all.
    passed = {*result.found.get(Found.RIGHT, ()), *result.unchecked}
    wrong = tuple(place for place in own["found"].get(Found.WRONG, ()) if place in passed)
    differing = {v.column for found in own["differences"] for v in found.values if v.differs}
    doubted = {
        run for d in own["differences"] if d.kind is DifferenceKind.UNCLEAR for run in d.runs
    }
    right = result.found.get(Found.RIGHT, ()) if doubted else ()
    unclear = tuple(place for place in right if inputs.trials.runs[place].id in doubted)
    columns = tuple(p.expected for p in others if (wrong or unclear) and p.expected in differing)
    return PassedOver(wrong=wrong, columns=columns, unclear=unclear)


def _wrong_in_own_form(inputs: Inputs, result: Reconciliation) -> list[int]:
    """A stated decimal mark or order of dates may settle what is open, but not overrule a file."""
    form = result.rules.form
    if not (form.decimal_mark or form.date_order):
        return []
    unstated = form.model_copy(update={"decimal_mark": None, "date_order": None})
    rules = result.rules.model_copy(update={"form": unstated})
    try:
        own = match(inputs.trials, inputs.expected, inputs.records, rules)
    except Refusal:
        return []
    return sorted(set(own["found"].get(Found.WRONG, ())) & set(result.found.get(Found.RIGHT, ())))


def _left_out_unexpected(
    inputs: Inputs, result: Reconciliation, proposed: MatchingRules
) -> Iterator[str]:
    """Name the robot's records that nobody asked for, and that the filter or period leaves out."""
    rules, records = result.rules, inputs.records
    if not result.left_out:
        return
    of_users = {rule.column for rule in proposed.where}
    by_user = tuple(
        rule
        for rule in rules.where
        if is_user(rule.column) or records.label(rule.column) in of_users
    )
    if by_user == rules.where and rules.period is None:
        return
    chosen = passing_filters(records, rules.where)
    own = passing_filters(records, by_user or proposed.where)
    if rules.period:
        chosen = within_period(records, rules.period, chosen, rules.form)
        own = _since_the_tests(inputs, rules.period, own, chosen, rules)
    if not (rows := [row for row, passes in enumerate(own) if passes and not chosen[row]]):
        return
    further = rows_of(records, rows)
    by_key = MatchingRules(keys=rules.keys, form=rules.form)
    sides = Sides(inputs.trials, inputs.expected, further, by_key)
    cells = [key.found_cells for key in sides.keys]
    for key, found in sides.found.items():
        if key == "":
            yield from (f"Row {further.numbers[row]} of the export" for row in found)
        elif key not in sides.wanted:
            yield key_text(cells, found[0])


def _since_the_tests(
    inputs: Inputs, period: Period, passing: list[bool], chosen: list[bool], rules: MatchingRules
) -> list[bool]:
    """Keep of a period only that it leaves out what came before the first trial."""
    if period.start is None:
        return passing
    start, runs = period.start.replace(tzinfo=None), inputs.trials.runs
    times = (runs[place].started_at for place in inputs.trials.places)
    # With no times in the log, the tests may have begun at any time of the period's first day.
    began = min(
        (at.replace(tzinfo=None) for at in times if at), default=datetime.combine(start, time.min)
    )
    since = Period(column=period.column, start=min(start, began))
    # A day allows for the export's time zone.
    recent = Period(column=period.column, start=began - timedelta(days=1))
    try:
        if 2 * sum(within_period(inputs.records, recent, chosen, rules.form)) < sum(chosen):
            return passing  # Like an invoice's date, it does not say when a record was written.
        return within_period(inputs.records, since, passing, rules.form)
    except Refusal:
        return passing  # A row that only the filter left out has no clear time.
