"""A reconciliation in words, as the report, the workbook, the window and the terminal give it."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from workbench.base.formatting import count, day, joined, listing
from workbench.document.tone import Tone
from workbench.model.evidence.reconciliation import (
    EXPLAINABLE,
    ColumnPair,
    Difference,
    DifferenceKind,
    Period,
    Reconciliation,
    RowFilter,
    ValueKind,
)
from workbench.model.project.field_types import Ruling

MEANINGS = {
    DifferenceKind.MISSING: "The robot reported success, and there is no record.",
    DifferenceKind.DUPLICATED: "The robot reported success, and the record is there again.",
    DifferenceKind.DIFFERENT: "The robot reported success, and the record is not as expected.",
    DifferenceKind.WRITTEN_DESPITE_HALT: "The robot halted or failed, yet there is a record.",
    DifferenceKind.UNEXPECTED: "There is a record that nobody asked for.",
    DifferenceKind.NOT_ATTEMPTED: "The item was expected, and the log has no trial for it.",
    DifferenceKind.UNCLEAR: "A value can be read in two ways, so the trial is still unchecked.",
}
_TONES = {DifferenceKind.NOT_ATTEMPTED: Tone.WARN, DifferenceKind.UNCLEAR: Tone.INFO}
_COMPARED_AS = {ValueKind.TEXT: "text", ValueKind.AMOUNT: "amounts", ValueKind.DATE: "dates"}
_MOST_NAMED = 20


def kind_tone(kind: DifferenceKind) -> Tone:
    return _TONES.get(kind, Tone.BAD)


def explanation_of(difference: Difference, explanations: Mapping[str, Ruling]) -> Ruling | None:
    return explanations.get(difference.reference) if difference.kind in EXPLAINABLE else None


def summary(result: Reconciliation) -> str:
    """Say in a sentence or two what it found."""
    wrong = sum(kind_tone(each.kind) is Tone.BAD for each in result.differences)
    right = f"{result.right:,} of {count(result.items, 'item')} have the right record"
    if not result.rules.fields:
        right = f"No field was compared, so none of {count(result.items, 'item')} is verified"
    stake = f", with {result.total_stake} at stake" if result.total_stake else ""
    return f"{right}. {count(wrong, 'is', 'are')} wrong{stake}." if wrong else f"{right}."


def rule_lines(result: Reconciliation) -> Iterator[tuple[str, str]]:
    """Give what was compared and how, each with its label."""
    rules, expected, records = result.rules, result.expected, result.records
    own = "The log's own columns"
    yield "Expected", f"{expected.name}, {count(expected.rows, 'row')}" if expected else own
    yield "System of record", f"{records.name}, {count(records.rows, 'row')}"
    yield "Key", "; ".join(_pair_text(pair) for pair in rules.keys)
    compared = "; ".join(_pair_text(pair, with_kind=True) for pair in rules.fields)
    yield "Compared", compared or "No field. Only whether each record is there, and only once."
    if result.not_compared:
        yield "Not compared", listing(result.not_compared, _MOST_NAMED)
    if tolerances := [_tolerance_text(pair) for pair in rules.fields if pair.tolerance]:
        thanks = f"{count(result.within_tolerance, 'record is', 'records are')} right only by it"
        yield "Tolerance", f"{'; '.join(tolerances)}. {thanks}."
    filters = [
        *map(filter_text, rules.where),
        *([_period_text(rules.period)] if rules.period else []),
    ]
    left_out = f"It leaves out {result.left_out:,} of {count(records.rows, 'row')}."
    yield "Filter", f"{'; '.join(filters)}. {left_out}" if filters else "None"
    if rules.negative_mark:
        yield "Sign", f"An amount is negative where {filter_text(rules.negative_mark)}."
    if rules.document:
        yield "Line items", f"Rows with the same {rules.document} are one record, and add up."
    elif rules.sums_lines:
        yield "Line items", "Rows with the same key are one record, and add up."
    if rules.reversals or rules.reversal_mark:
        marks = filter_text(rules.reversal_mark) if rules.reversal_mark else ""
        how = joined(marks, "an opposite amount" if rules.reversals else "", by=", or ")
        yield "Reversals", f"Known by {how}. They cancel {count(result.cancelled, 'record')}."
    if rules.decline:
        trials = count(len(result.to_decline), "trial")
        yield "To be declined", f"{filter_text(rules.decline)}: {trials}"


def _pair_text(pair: ColumnPair, *, with_kind: bool = False) -> str:
    notes = joined(
        f"as {_COMPARED_AS[pair.kind]}" if with_kind and pair.kind else "",
        "with the opposite sign" if pair.opposite_sign else "",
        "without leading zeros" if pair.padded else "",
    )
    return f"{pair.expected} = {pair.record}" + (f" ({notes})" if notes else "")


def _tolerance_text(pair: ColumnPair) -> str:
    size = f"{pair.tolerance:f}"
    if pair.kind is ValueKind.TEXT:
        return f"{pair.expected} by its first {size} characters"
    days = " day" if pair.tolerance == 1 else " days"
    unit = days if pair.kind is ValueKind.DATE else "%" if pair.is_percent else ""
    return f"{pair.expected} within {size}{unit}"


def filter_text(rule: RowFilter) -> str:
    values = listing((value or "blank" for value in rule.values), _MOST_NAMED, "or")
    return f"{rule.column} is {'not ' if rule.excludes else ''}{values}"


def _period_text(period: Period) -> str:
    def at(lead: str, time: datetime | None) -> str:
        return f"{lead} {day(time)}, {time:%H:%M}" if time else ""

    return joined(period.column, at("from", period.start), at("until", period.end), by=" ")


def remark(difference: Difference) -> str:
    """Say what the values side by side do not show."""
    kind, records, near = difference.kind, difference.records, difference.near
    is_missing = kind is DifferenceKind.MISSING
    remarks = {
        f"There are {records:,} records.": records > 1,
        f"It may be filed under {near}.": near and is_missing,
        f"It may be the missing {near}.": near and not is_missing,
        "A record is there all the same.": records and kind is DifferenceKind.NOT_ATTEMPTED,
        "The robot reported success, yet the work list lacks it.": (
            difference.runs and kind is DifferenceKind.UNEXPECTED
        ),
        f"The filter leaves out {count(difference.left_out, 'row')} with this key.": (
            difference.left_out
        ),
    }
    return " ".join(text for text, applies in remarks.items() if applies)


def side_by_side(difference: Difference) -> tuple[str, str]:
    """Give what was expected and what was found: the fields that differ, or else all of them."""
    values = [each for each in difference.values if each.differs] or difference.values
    expected = "\n".join(
        f"{v.column}: {v.expected or 'blank'}" for v in values if v.expected or v.differs
    )
    found = "\n".join(f"{v.column}: {v.found or 'blank'}" for v in values if v.found or v.differs)
    return expected, found or (
        count(difference.records, "record") if difference.records else "No record"
    )
