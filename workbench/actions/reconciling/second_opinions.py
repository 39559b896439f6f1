"""Other ways to compare a field, which agree for most records and not for all.

An export may hold both what was asked for and what was posted, under any names. Only a person knows
which is which, so such a difference makes no record wrong. It is a condition.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from workbench.actions.reconciling.sampling import sampled
from workbench.actions.reconciling.sources import Inputs, with_log_as_expected
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import ColumnPair, Doubt, MatchingRules
from workbench.readers.comparison import Match
from workbench.readers.reconciliation.fields import kind_of_pair
from workbench.readers.reconciliation.proposal import is_another_figure, propose
from workbench.readers.reconciliation.sides import Sides
from workbench.readers.reconciliation.stakes import currency_cells
from workbench.readers.tables.spelling import fold

_TELLING_VALUES = 3
"""Columns with fewer values, such as two flags, agree by chance."""


def second_opinions(
    inputs: Inputs, sample: Inputs, rules: MatchingRules, proposed: MatchingRules
) -> Iterator[Doubt]:
    """Try each field with the columns that nobody compares, and as its values suggest."""
    fields = (*rules.fields, *proposed.fields)
    taken = (*rules.keys, *fields)
    ours = [name for name in inputs.expected.columns if all(p.expected != name for p in taken)]
    theirs = [name for name in inputs.records.columns if all(p.record != name for p in taken)]
    with_theirs = (pair.model_copy(update={"record": name}) for pair in fields for name in theirs)
    others = [
        *(pair.model_copy(update={"expected": name}) for pair in fields for name in ours),
        *(pair for pair in with_theirs if not is_another_figure(pair)),
        *(own for pair in rules.fields if (own := _as_its_values_suggest(pair, inputs))),
    ]
    once = {(pair.expected, pair.record): pair for pair in reversed(others)}
    return _doubts(inputs, sample, rules, reversed(once.values()))


def opinions_of_the_log(session: Session, inputs: Inputs, rules: MatchingRules) -> list[Doubt]:
    """Ask the log's own columns, where the work list may have been cut from the export."""
    is_alike = all(fold(p.expected) == fold(p.record) for p in (*rules.keys, *rules.fields))
    if inputs.trials.is_log or not is_alike:
        return []
    try:
        log = with_log_as_expected(session, inputs)
    except Refusal:
        return []
    proposed = propose(log.trials, log.expected, log.records, rules.form)
    if not proposed.keys:
        return []
    chosen = {pair.record: pair for pair in rules.fields}
    pairs = [
        chosen[pair.record].model_copy(update={"expected": pair.expected})
        for pair in proposed.fields
        if pair.record in chosen
    ]
    by_log = rules.model_copy(update={"keys": proposed.keys})
    return list(_doubts(log, sampled(log, proposed.keys[0]), by_log, pairs))


def _as_its_values_suggest(pair: ColumnPair, inputs: Inputs) -> ColumnPair | None:
    """Give the pair without a stated kind or padding, where that may change its result."""
    kind = kind_of_pair(pair, inputs.expected, inputs.records)
    if kind is not pair.kind:
        return pair.model_copy(update={"kind": kind, "padded": None, "tolerance": None})
    return pair.model_copy(update={"padded": None}) if pair.padded else None


def _doubts(
    inputs: Inputs, sample: Inputs, rules: MatchingRules, pairs: Iterable[ColumnPair]
) -> Iterator[Doubt]:
    for pair in pairs:
        with suppress(Refusal):
            if _mostly_agreeing(sample, rules, pair):
                doubt = _mostly_agreeing(inputs, rules, pair)
                if doubt and doubt.affected:
                    yield doubt


def _mostly_agreeing(inputs: Inputs, rules: MatchingRules, pair: ColumnPair) -> Doubt | None:
    """Count the records that differ in this pair. None where it is no pair of one field."""
    alone = MatchingRules(
        keys=rules.keys,
        fields=(pair,),
        where=rules.where,
        period=rules.period,
        negative_mark=rules.negative_mark,
        form=rules.form,
    )
    sides = Sides(inputs.trials, inputs.expected, inputs.records, alone)
    (field,) = sides.fields
    # A total beside its lines, or a blank, says nothing against the field.
    both = ((ours, sides.found.get(key, [])) for key, ours in sides.wanted.items() if key != "")
    single = ((ours[0], theirs[0]) for ours, theirs in both if len(ours) == len(theirs) == 1)
    rows = [(a, b) for a, b in single if "" not in (field.expected[a], field.found[b])]
    if field.is_amount and rows and (currencies := currency_cells(inputs.records)):
        # Nor does the local amount of a record in a foreign currency.
        ((usual, _),) = Counter(currencies[b] for _, b in rows).most_common(1)
        rows = [(a, b) for a, b in rows if currencies[b] == usual]
    matches = [field.match([a], [b], exactly=False) for a, b in rows]
    same = [field.expected[a] for (a, _), m in zip(rows, matches, strict=True) if m is Match.SAME]
    if 2 * len(same) <= len(rows) or len(set(same)) < _TELLING_VALUES:
        return None
    return Doubt(field=field.pair, affected=matches.count(Match.DIFFERENT), among=len(rows))
