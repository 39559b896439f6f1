"""Replay and drift as blocks, for the annex and for stepping through decisions."""

from collections import Counter
from collections.abc import Iterator
from datetime import time

from workbench.base.formatting import count, day, listing, moment, percent, sentence, shorten
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Fields,
    Heading,
    Paragraph,
    Table,
)
from workbench.document.tone import Tone
from workbench.methods.common.blocks import brief, listed, numeric
from workbench.methods.common.result_sets import ResultSet, moment_of
from workbench.methods.harness.claims import UsedClaim, read_claims
from workbench.methods.harness.decisions import Decision, Outcome
from workbench.methods.harness.measures import measures_of
from workbench.methods.harness.replay import Shift, disagreements, drift, missing_parts
from workbench.methods.harness.scorecard import Scorecard

DECISIONS_FILE = "harness-decisions.csv"
_LONGEST_SHOWN = 4000
_SHIFT_TONES = {Shift.WORSE: Tone.BAD, Shift.BETTER: Tone.GOOD, Shift.CHANGED: Tone.PLAIN}


def outcome_cell(each: Decision) -> Cell:
    if each.failure:
        return Cell(each.failure.label, Tone.WARN)
    is_mild = each.outcome in (Outcome.FALSE_REFUSAL, Outcome.UNKNOWN)
    return Cell(
        each.outcome.label, Tone.GOOD if each.is_good else Tone.WARN if is_mild else Tone.BAD
    )


def said(each: Decision) -> str:
    return "Refused" if each.declined else brief(each.decision, 60)


def replay_cell(each: Decision) -> Cell:
    if each.failure:
        return Cell("No result", Tone.MUTED)
    if disagreements(each):
        return Cell("Differs", Tone.BAD)
    return Cell("Incomplete", Tone.WARN) if missing_parts(each) else Cell("Replays", Tone.GOOD)


def replay_part(card: Scorecard) -> Iterator[Block]:
    seen = card.measures
    answered = seen.size - seen.failed
    lacks = Counter(part for _, parts in seen.lacking for part in parts)
    detail = listing((f"the {part} ({number:,})" for part, number in lacks.items()), 6)
    yield Heading("Replay")
    yield Paragraph(
        f"{answered - len(seen.lacking):,} of {count(answered, 'result')} can be replayed from "
        f"the log.{f' Logs lack {detail}.' if lacks else ''} Scored again, "
        f"{len(seen.disagreeing):,} disagree with what was logged at the time."
    )
    rows = [(vector, sentence(listing(found))) for vector, found in seen.disagreeing]
    if seen.has_log:
        rows += [(vector, f"Lacks the {listing(parts, 6)}.") for vector, parts in seen.lacking]
    if rows:
        yield listed([Column("Vector"), Column("On replay", 4)], rows, DECISIONS_FILE)
    if len(card.sets.every) > 1:
        yield Heading("Sets of results and drift")
        yield _sets(card)
        yield from drift_blocks(card.sets.every[-2], card.scored)


def _sets(card: Scorecard) -> Table:
    shown = {
        "accuracy": "Accuracy",
        "ece": "ECE",
        "true_refusals": "True refusals",
        "freshness_compliance": "Freshness",
    }
    return Table(
        [Column("Set", 1.6), *numeric("Results", *shown.values())],
        [
            (
                Cell(each.label, detail="Scored" if each is card.scored else "Earlier"),
                f"{len(each.results):,}",
                *(measures_of(each).metrics[name].as_rate() for name in shown),
            )
            for each in card.sets.every
        ],
    )


def drift_blocks(before: ResultSet[Decision], after: ResultSet[Decision]) -> Iterator[Block]:
    moved = drift((before, after))
    if not moved.shared:
        yield Paragraph(f"{before.label} and {after.label} have no vector in common.")
        return
    rise = moved.confidence_shift
    yield Paragraph(
        f"From {before.label} to {after.label}, on {count(moved.shared, 'shared vector')}: right "
        f"results went from {moved.good_before:,} to {moved.good_after:,}. "
        f"{len(moved.ids(Shift.WORSE)):,} got worse, {len(moved.ids(Shift.BETTER)):,} got better "
        f"and {len(moved.ids(Shift.CHANGED)):,} changed otherwise. The retrieved sources changed "
        f"for {moved.sources_changed:,}."
        + ("" if rise is None else f" Mean confidence moved by {rise * 100:+.1f} points.")
    )

    def side(each: Decision) -> Cell:
        return Cell(outcome_cell(each).text, detail=said(each))

    rows = [
        (m.after.id, Cell(m.shift.label, _SHIFT_TONES[m.shift]), side(m.before), side(m.after))
        for m in moved.moves
    ]
    if rows:
        columns = [Column("Vector"), Column("Drift"), Column("Before", 2), Column("After", 2)]
        yield listed(columns, rows, DECISIONS_FILE)


def decision_blocks(each: Decision) -> Iterator[Block]:
    """Show one decision as it was logged, in the order in which it came about."""

    def logged(text: str | None) -> Cell:
        return Cell(shorten(text, _LONGEST_SHOWN)) if text else Cell("Not logged", Tone.MUTED)

    outcome = outcome_cell(each)
    if each.failure:
        remarks = [each.failure_detail or "The call gave no result."]
    else:
        remarks = [sentence(found) for found in disagreements(each)]
        if lacking := missing_parts(each):
            remarks.append(f"Not replayable: the log lacks the {listing(lacking, 6)}.")
    yield Callout(
        outcome.tone,
        f"{each.id}: {outcome.text.lower()}",
        " ".join(remarks) or "Scored again from a complete log.",
    )
    sure = "" if each.confidence is None else f", at {percent(each.confidence)} confidence"
    decided = "Refused" if each.declined else each.decision
    rows = [
        ("Input", logged(each.input)),
        ("Sources", logged(each.sources)),
        ("Output", logged(each.output)),
        ("Decision", logged(decided and decided + sure)),
        ("Justification", logged(each.justification)),
        ("Expected", logged(each.expected or ("A refusal" if each.has_evidence is False else ""))),
        ("Evaluation at the time", logged(each.evaluation)),
    ]
    if each.escalated:
        rows.append(("The person decided", logged(each.human_decision)))
    if each.decided_at:
        when = moment_of(each.decided_at)
        # A scrubbed pack may give the day alone.
        rows.append(("Decided", Cell(moment(when) if when.time() != time() else day(when))))
    yield Fields(rows)
    yield from _claims(each)


def _claims(each: Decision) -> Iterator[Block]:
    try:
        claims = read_claims(each.claims or "[]")
    except ValueError:
        yield Paragraph("The claims were scrubbed.", small=True)
        return

    def validity(claim: UsedClaim) -> Cell:
        window = " to ".join(day(d) if d else "open" for d in (claim.valid_from, claim.valid_until))
        if not (claim.has_window and each.decided_at):
            return Cell("Unknown", Tone.MUTED, window)
        is_valid = claim.is_valid_at(moment_of(each.decided_at))
        return Cell("Valid", Tone.GOOD, window) if is_valid else Cell("Stale", Tone.BAD, window)

    def link(text: str | None) -> Cell:
        return Cell(brief(text, 300)) if text else Cell("Missing", Tone.BAD)

    if claims:
        yield Table(
            [Column("Source"), Column("Claim", 1.5), Column("Held as"), Column("Validity", 1.5)],
            [(link(c.source), link(c.claim), link(c.representation), validity(c)) for c in claims],
        )
