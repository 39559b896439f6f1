"""The part of the case results that holds the trials against the system of record."""

from collections.abc import Iterator, Mapping

from workbench.base.formatting import joined, listing, moment, sentence
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Heading,
    Paragraph,
    Table,
)
from workbench.document.capping import capped_table
from workbench.document.tone import Tone
from workbench.model.evidence.reconciliation import Difference, DifferenceKind, Reconciliation
from workbench.model.project.field_types import Ruling
from workbench.report import reconciliation_words as words
from workbench.report.sections.common import Row
from workbench.report.words import NONE, ruling_text
from workbench.rules.sprint.reconciliation import describe_doubts
from workbench.rules.sprint.sprint import Sprint

_MOST_DIFFERENCES = 40
_READ_AT_A_GLANCE = 8


def reconciliation(sprint: Sprint) -> Iterator[Block]:
    result = sprint.run_results.reconciled
    if result.own:
        yield Heading("Reconciliation with the system of record")
    if result.held:
        text = f"{describe_doubts(result.held.doubts)} It counts only once a person confirms it."
        yield Callout(Tone.WARN, "The last reconciliation was held back", text)
    for each in result.standing:
        yield from reconciliation_blocks(each, sprint.facts.project.explanations)
    if superseded := [e for e in result.own if not e.is_held and e not in result.standing]:
        times = listing(moment(each.at) for each in superseded)
        yield Paragraph(f"Earlier reconciliations stay on record in facts.json: {times}.", True)


def reconciliation_blocks(
    result: Reconciliation, explanations: Mapping[str, Ruling]
) -> Iterator[Block]:
    rest = "For the rest, the tool reported no success, or there was no value to compare."
    has_rest = result.items > result.right + len(result.differences)
    yield Paragraph(joined(words.summary(result), rest if has_rest else "", by=" "))
    made = f"{result.by}, {moment(result.at)}"
    if result.doubts:
        made += f". {describe_doubts(result.doubts)} They confirmed the rules."
    if result.differences:
        yield differences_table(result, explanations)
    if len(result.differences) > _READ_AT_A_GLANCE:
        yield counts_table(result)
    how = [*words.rule_lines(result), ("Reconciled by", made)]
    yield Paragraph(" ".join(sentence(f"{label}: {text}") for label, text in how), small=True)


def differences_table(result: Reconciliation, explanations: Mapping[str, Ruling]) -> Table:
    columns = [
        Column("Reference", 1.9),
        Column("Difference", 2.4),
        Column("Expected", 3.1),
        Column("In the system of record", 3.8),
        Column("At stake", 1.7, numeric=True),
    ]
    rows = [_row(difference, explanations) for difference in result.differences]
    note = "Values are given as each file writes them."
    return capped_table(columns, rows, _MOST_DIFFERENCES, "differences.csv", note)


def counts_table(result: Reconciliation) -> Table:
    rows: list[Row] = []
    for kind in DifferenceKind:
        number = len(result.of_kind(kind))
        if number:
            tone, stake = words.kind_tone(kind), result.stakes.get(kind, NONE)
            rows.append((Cell(kind.label, tone), words.MEANINGS[kind], f"{number:,}", stake))
    columns = [
        Column("Difference", 2.4),
        Column("What it means", 6.4),
        Column("Items", 0.9, numeric=True),
        Column("At stake", 1.7, numeric=True),
    ]
    has_near_miss = result.total_stake and any(each.near for each in result.differences)
    note = "The total counts once a missing record and the unexpected one that may be it."
    return Table(columns, rows, note if has_near_miss else "")


def _row(difference: Difference, explanations: Mapping[str, Ruling]) -> Row:
    explanation = words.explanation_of(difference, explanations)
    explained = f"Explained: {ruling_text(explanation)}" if explanation else ""
    tone = Tone.WARN if explanation else words.kind_tone(difference.kind)
    expected, found = words.side_by_side(difference)
    return (
        Cell(difference.reference, detail=listing(difference.runs, 3)),
        Cell(difference.kind.label, tone, joined(words.remark(difference), explained, by=" ")),
        expected or NONE,
        found,
        difference.stake or NONE,
    )
