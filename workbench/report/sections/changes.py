"""The changes since the last qualification. The window and the terminal show these blocks too."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.base.formatting import count, day, joined, listing, percent, sentence, shorten
from workbench.decision.comparison import COVERAGE, Change, Comparison, Status, intervals_overlap
from workbench.decision.outline import is_hidden
from workbench.document.blocks import Block, Callout, Cell, Column, Heading, Paragraph, Table
from workbench.document.tone import Tone
from workbench.model.project.decision import Recommendation
from workbench.model.project.rounds import (
    CaseOutline,
    CaseResult,
    Figure,
    FindingSummary,
    Outline,
    StepOutline,
)
from workbench.model.project.subject import Trigger
from workbench.report.sections.common import Row, capped
from workbench.report.words import NONE, RECOMMENDATION_TONES
from workbench.rules.finding import Topic

TITLE = "Changes since the last qualification"

_TONES = {
    Status.NEWLY_FAILING: Tone.BAD,
    Status.STILL_FAILING: Tone.BAD,
    Status.PENDING: Tone.INFO,
    Status.MENDED: Tone.GOOD,
    Status.NOW_PASSING: Tone.GOOD,
    Status.CLOSED: Tone.GOOD,
}
_RESULT_TONES = {CaseResult.PASSING: Tone.GOOD, CaseResult.FAILING: Tone.BAD}
_COVERAGE_LABELS = {
    "identity": "Identity check",
    "effect": "Effect contract",
    "strength": "Strength",
    "idempotency": "Idempotency",
}
_ALWAYS_SHOWN = {
    "sprint.silent_incorrect_successes": "Silent incorrect successes",
    "sprint.verified_rate": "Verified rate",
    "sprint.over_halt_rate": "Over-halt rate",
    "sprint.identity_coverage": "Identity coverage",
    "sprint.effect_coverage": "Effect coverage",
    "sprint.trials": "Trials",
}
_LABELS = _ALWAYS_SHOWN | {
    "sprint.latency_p50_s": "Median latency in seconds",
    "sprint.latency_p95_s": "95th percentile latency in seconds",
    "sprint.over_halts": "Over-halts",
    "economics.net_monthly": "Net saving a month",
    "economics.first_year": "First year's saving",
    "economics.payback_months": "Payback in months",
}
_OVERLAP = {True: "The intervals overlap", False: "The intervals are apart", None: ""}
_INTERVALS = (
    "Intervals are at 95%. Where two overlap, these trials alone do not show that the rate moved. "
    "Other figures are listed only where they differ."
)


def changes(comparison: Comparison, whole: str = "assessment.json") -> Iterator[Block]:
    """Yield the section's blocks. `whole` says where the rest of a long table is."""
    yield headline(comparison)
    yield from _rounds(comparison)
    yield from _finding_changes("Blocker", Tone.BAD, comparison.blockers, whole)
    yield from _cases(comparison, whole)
    yield from _steps(comparison, whole)
    yield from _figures(comparison, whole)
    yield from _finding_changes("Condition", Tone.WARN, comparison.conditions, whole)
    yield from _terms(comparison, whole)


def headline(comparison: Comparison) -> Callout:
    old, new = (_verdict(side) for side in (comparison.old, comparison.new))
    cases = Counter(change.status for change in comparison.cases)
    blockers = Counter(change.status for change in comparison.blockers)
    conditions = Counter(change.status for change in comparison.conditions)
    steps = Counter(change.status for change in comparison.steps)
    totals = (
        (blockers[Status.NEW], "new blocker", ""),
        (cases[Status.NEWLY_FAILING], "case", " newly failing"),
        (cases[Status.STILL_FAILING], "case", " still failing"),
        (cases[Status.MENDED], "case", " mended"),
        (blockers[Status.CLOSED], "blocker", " closed"),
        (steps.total() - steps[Status.SAME], "step", " changed"),
        (conditions[Status.CLOSED], "condition", " closed"),
        (conditions[Status.NEW] + conditions[Status.OPEN], "condition", " open"),
    )
    found = [count(total, noun) + what for total, noun, what in totals if total]
    fired = listing((each.trigger.label.lower() for each in comparison.triggers), len(Trigger))
    text = f"Triggers that fired: {fired}. " if fired else "No trigger fired. "
    if not fired and (comparison.old.hidden_fields or comparison.new.hidden_fields):
        text = "No trigger fired among those that scrubbing leaves to compare. "
    signed = comparison.new.signed_at is not None
    tone = RECOMMENDATION_TONES[comparison.new.recommendation] if signed else Tone.MUTED
    return Callout(tone, f"From {old} to {new}", (text + sentence(listing(found, 8))).strip())


def _verdict(outline: Outline) -> str:
    """Name a round's decision. A draft recommends nothing, so it is only called a draft."""
    if outline.signed_at:
        return outline.recommendation.label.lower()
    is_incomplete = outline.recommendation is Recommendation.INCOMPLETE
    return "an incomplete draft" if is_incomplete else "a draft"


def _sides(first: Column, *last: Column) -> list[Column]:
    return [first, Column("Before", 3.2), Column("Now", 3.2), *last]


def _status(change: Change[Any], standing: Tone = Tone.WARN) -> Cell:
    """The cell for a change's status. `standing` is the tone of what is new or still open."""
    stands = change.status in (Status.NEW, Status.OPEN)
    return Cell(change.status.label, standing if stands else _TONES.get(change.status, Tone.PLAIN))


def _rounds(comparison: Comparison) -> Iterator[Block]:
    old, new = comparison.old, comparison.new

    def standing(side: Outline) -> Cell:
        if side.signed_at is None:
            return Cell("Draft, not signed off", detail=f"As of {day(side.as_of)}")
        signed = f"{shorten(side.signed_by, 60)}, {day(side.signed_at)}"
        return Cell(side.recommendation.label, RECOMMENDATION_TONES[side.recommendation], signed)

    rows: list[Row] = [
        ("Round", f"{old.number}", f"{new.number}"),
        ("Decision", standing(old), standing(new)),
    ]
    if old.expires or new.expires:
        rows.append(("Expires", *(day(s.expires) if s.expires else NONE for s in (old, new))))
    for fired in comparison.triggers:
        label = Cell(fired.trigger.label, Tone.WARN)
        rows.append((label, fired.shown(fired.old), fired.shown(fired.new)))
    yield Table(_sides(Column("What", 2.4)), rows)
    if old.report_sha256:
        yield Paragraph(f"The SHA-256 of the earlier report is {old.report_sha256}.", small=True)
    if hidden := sorted({field.label.lower() for s in (old, new) for field in s.hidden_fields}):
        yield Paragraph(
            f"Withheld by scrubbing, and not compared: {listing(hidden, len(Trigger))}.", True
        )


def _finding_changes(
    noun: str, tone: Tone, listed: Sequence[Change[FindingSummary]], whole: str
) -> Iterator[Block]:
    yield Heading(f"{noun}s")
    if not listed:
        yield Paragraph("None, before or now.")
    rows = [(shorten(c.latest.text or c.latest.title, 300), _status(c, tone)) for c in listed]
    pending = any(change.status is Status.PENDING for change in listed)
    note = "One that is no longer raised counts as closed once no gap is left." if pending else ""
    yield from capped([Column(noun, 7), Column("Change", 2.2)], rows, whole, note)


def _differing(listed: Sequence[Change[Any]], noun: str, hidden: int) -> tuple[list[Any], str]:
    differing = [change for change in listed if change.status is not Status.SAME]
    notes = []
    if same := len(listed) - len(differing):
        notes.append(f"No change in {count(same, f'other {noun}' if differing else noun)}.")
    if hidden:
        notes.append(f"Scrubbing hid the name of {count(hidden, noun)}, so no match can be made.")
    return differing, " ".join(notes)


def _cases(comparison: Comparison, whole: str) -> Iterator[Block]:
    hidden = max(comparison.old.hidden_cases, comparison.new.hidden_cases)
    differing, note = _differing(comparison.cases, "case", hidden)
    rows = [(c.latest.id, _case(c.old), _case(c.new), _status(c)) for c in differing]
    yield Heading("Cases")
    yield from capped(_sides(Column("Case", 3), Column("Change", 2.2)), rows, whole, note)
    if not rows:
        yield Paragraph(note or "None, before or now.")


def _case(case: CaseOutline | None) -> Cell:
    if case is None:
        return Cell(NONE)
    detail = count(case.trials, "trial") if case.trials else ""
    if case.silent:
        detail = f"{case.silent:,} of {case.trials:,} silently incorrect"
    elif case.adverse:
        detail = f"{case.adverse:,} of {case.trials:,} not as expected"
    excluded = f"{case.excluded:,} adverse excluded" if case.excluded else ""
    # A placeholder means nothing outside the pack that gave it.
    references = listing(reference for reference in case.references if not is_hidden(reference))
    such_as = f"such as {references}" if references else ""
    tone = _RESULT_TONES.get(case.result, Tone.PLAIN)
    return Cell(case.result.label, tone, joined(detail, such_as, excluded))


def _steps(comparison: Comparison, whole: str) -> Iterator[Block]:
    old, new = comparison.old, comparison.new
    differing, note = _differing(comparison.steps, "step", max(old.hidden_steps, new.hidden_steps))
    if comparison.steps and (old.scrubbed or new.scrubbed):
        note += " Scrubbing hides what a step does, so only its class and guards are compared."
    rows = [(c.latest.id, _step(c.old, c.new), _step(c.new, c.old), _status(c)) for c in differing]
    yield Heading("Steps and coverage")
    yield from capped(_sides(Column("Step", 3), Column("Change", 2.2)), rows, whole, note.strip())
    if not rows:
        yield Paragraph(note.strip() or "There are no steps to compare.")


def _step(step: StepOutline | None, other: StepOutline | None) -> Cell:
    """The cell for a step: its class, and the guards in which it differs from the other."""
    if step is None:
        return Cell(NONE)
    if other is None:
        named = ["identity", "effect"] if step.risk.is_consequential else []
    else:
        named = [name for name in COVERAGE[1:] if getattr(step, name) != getattr(other, name)]
    values = ((name, getattr(step, name)) for name in named)
    guards = (f"{_COVERAGE_LABELS[n]}: {v.label.lower() if v else 'none'}" for n, v in values)
    return Cell(step.risk.label, detail="; ".join(guards))


def _figures(comparison: Comparison, whole: str) -> Iterator[Block]:
    by_name = {change.latest.name: change for change in comparison.figures}
    first = [by_name.pop(name) for name in _ALWAYS_SHOWN if name in by_name]
    # In an unfinished round most figures are simply not there yet.
    quiet = (Status.SAME, Status.REMOVED) if comparison.new.has_gaps else (Status.SAME,)
    rest = [change for change in by_name.values() if change.status not in quiet]
    rows = [
        (_label(c.latest.name), _figure(c.old), _figure(c.new), _movement(c))
        for c in (*first, *rest)
    ]
    note = _INTERVALS
    if hidden := max(comparison.old.hidden_figures, comparison.new.hidden_figures):
        note += f" Scrubbing hid the name of {count(hidden, 'figure')}, so no match can be made."
    yield Heading("Metrics")
    yield from capped(_sides(Column("Metric", 3.4), Column("Change", 2.8)), rows, whole, note)


def _label(name: str) -> str:
    plain = name.removeprefix("sprint.").replace(".", ": ").replace("_", " ").capitalize()
    for acronym in (topic.label for topic in Topic if topic.label.isupper()):
        plain = plain.replace(f"{acronym.capitalize()}:", f"{acronym}:")
    return _LABELS.get(name, plain)


def _figure(figure: Figure | None) -> Cell:
    if figure is None:
        return Cell("Not measured", Tone.MUTED)
    part, among = figure.numerator, figure.denominator
    is_share = part is not None and among and abs(figure.value - part / among) < 1e-12
    shown = percent if is_share and 0 <= figure.value <= 1 else _number
    text = _number(figure.value)
    if part is not None and among and (is_share or figure.value == part):
        text = f"{_number(part)} of {_number(among)}"
    if figure.low is None or figure.high is None:
        return Cell(text)
    interval = f"{shown(figure.low)} to {shown(figure.high)}"
    lead = "Interval" if text == shown(figure.value) else f"{shown(figure.value)}, interval"
    return Cell(text, detail=f"{lead} {interval}")


def _number(value: float) -> str:
    return f"{value:,.{3 if abs(value) < 10 else 1}f}".rstrip("0").rstrip(".")


def _movement(change: Change[Figure]) -> Cell:
    if change.old is None or change.new is None:
        return Cell("")
    if change.status is Status.SAME or change.new.value == change.old.value:
        return Cell("No change", Tone.MUTED)
    direction = "Higher" if change.new.value > change.old.value else "Lower"
    return Cell(direction, detail=_OVERLAP[intervals_overlap(change)])


def _terms(comparison: Comparison, whole: str) -> Iterator[Block]:
    rows = [
        (label, old, new, Cell("Relaxed", Tone.WARN) if relaxed else Cell("Stricter"))
        for label, old, new, relaxed in comparison.terms
    ]
    columns = _sides(Column("Term", 4), Column("Change", 2.2))
    yield from capped(columns, rows, whole, title="Targets and policy")
