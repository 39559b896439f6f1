"""The harness's annex: the figures first, then calibration, escalation, replay and the errors."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from workbench.base.formatting import count, listing, percent
from workbench.document.blocks import (
    Block,
    Cell,
    Column,
    Fields,
    Figure,
    Heading,
    Headline,
    Paragraph,
    Table,
    Tile,
    Tiles,
)
from workbench.document.charts import Lines, Series
from workbench.document.tone import Tone
from workbench.methods.common import blocks as common
from workbench.methods.common.blocks import numeric
from workbench.methods.harness.annex.replay import DECISIONS_FILE, outcome_cell, replay_part, said
from workbench.methods.harness.calibration import (
    Action,
    Calibration,
    Lean,
    action_for,
    are_set,
    ranges,
)
from workbench.methods.harness.decisions import Decision, Outcome
from workbench.methods.harness.measures import FEWEST_TO_JUDGE, LEAST_CAUGHT, MOST_CONFIRMED
from workbench.methods.harness.scorecard import TARGETS, TITLE, Scorecard
from workbench.methods.harness.settings import Bands, RiskTier, VectorType

_STEPS = 50
_NOTICE = (
    f"The measures are those of the {TITLE}. Where it is silent, the rules are the workbench's: "
    "refusals are left out of accuracy, provenance and escalation. A refusal is true where the "
    "vector lacks sufficient evidence, and false otherwise. Freshness counts every claim used, "
    "even in a refusal. A blank or a failed call never passes. Intervals are 95% Wilson intervals."
)


def headline(card: Scorecard) -> Headline:
    accuracy = card.metrics["accuracy"].as_rate()
    detail, tone = common.verdict(card)
    plain = Tile("Test decisions right", accuracy, common.plain_verdict(card), tone)
    return Headline("Harness accuracy", accuracy, detail, tone, plain=plain)


def annex(card: Scorecard) -> Iterator[Block]:
    if not card.scored.results:
        yield common.verdict_callout(
            card,
            "There are no results yet. Write or import the test vectors, then collect results or "
            "import a harness-decisions table.",
        )
        yield from _coverage(card)
        return
    yield _tiles(card)
    named = f", in the set {card.scored.name}" if card.scored.name else ""
    scored = f"Scored on {count(card.measures.size, 'result')}{named}."
    yield common.verdict_callout(card, scored)
    yield _figures(card)
    yield Paragraph(_NOTICE, small=True)
    yield from _coverage(card)
    yield from _calibration(card.measures.calibration)
    yield from _bands(card)
    yield from _escalation(card)
    yield from replay_part(card)
    yield from common.failures(card.scored.failures, DECISIONS_FILE)
    yield from _adverse(card)
    yield from common.amendments(card.agreed)


def _tiles(card: Scorecard) -> Tiles:
    tile = partial(common.rate_tile, card)
    whole = card.measures.calibration.whole
    return Tiles(
        [
            tile("Accuracy", "accuracy"),
            tile("Calibration error", "ece", whole.lean.label if whole else ""),
            tile("True refusals", "true_refusals"),
            tile("False refusals", "false_refusals"),
        ]
    )


def _figures(card: Scorecard) -> Table:
    rows = []
    for term in TARGETS:
        metric = card.metrics[term.metric]
        result = metric.state.label if metric.value is None else term.show(metric.value)
        rows.append((term.label, result, *common.working_and_target(card, term.metric)))
    refused = card.metrics["refusal_rate"]
    note = f"In all, the system refused {refused.as_share()} vectors."
    figures = [Column("Result", 1, numeric=True), Column("Count and interval", 1.6, numeric=True)]
    columns = [Column("Measure", 2), *figures, Column("Target", 1.9)]
    return Table(columns, rows, note if refused.is_measured else "")


def _coverage(card: Scorecard) -> Iterator[Block]:
    written = Counter(vector.type for vector in card.vectors.values() if not vector.retired)
    outcomes = card.measures.outcomes
    groups = {
        "Right": (Outcome.RIGHT, Outcome.TRUE_REFUSAL),
        "Wrong": (Outcome.WRONG, Outcome.UNFOUNDED),
        "Falsely refused": (Outcome.FALSE_REFUSAL,),
        "Not scored": (Outcome.FAILED, Outcome.UNKNOWN),
    }
    rows: list[tuple[Cell | str, ...]] = []
    for kind in (*VectorType, None):
        counts = [sum(outcomes[kind, outcome] for outcome in own) for own in groups.values()]
        if kind or written[kind] or any(counts):
            vectors = [f"{written[kind]:,}"] if written else []
            label = kind.label if kind else "No type given"
            name = Cell(label) if any(counts) else Cell(label, Tone.WARN, "Untested")
            rows.append((name, *vectors, *(f"{number:,}" for number in (sum(counts), *counts))))
    titles = ["Vectors", "Results", *groups] if written else ["Results", *groups]
    yield Heading("Coverage by type of vector")
    yield Table([Column("Type", 1.8), *numeric(*titles)], rows)


def _calibration(calibration: Calibration) -> Iterator[Block]:
    yield Heading("Calibration")
    whole, bins = calibration.whole, calibration.bins
    if whole is None:
        yield Paragraph("Not measured: no decision that can be scored states a confidence.")
        return
    yield Paragraph(
        f"{whole.lean.label}: mean confidence is {percent(whole.confidence)}, and accuracy "
        f"{percent(whole.accuracy)}. The expected calibration error is "
        f"{percent(calibration.ece or 0)} over ten equal bins weighted by count, and "
        f"{percent(calibration.unweighted or 0)} as the plain mean of the bins in use."
    )
    xs, ys = tuple(b.confidence for b in bins), tuple(b.accuracy for b in bins)
    lines = (
        Series("Perfectly calibrated", (0, 1), (0, 1), Tone.MUTED, dashed=True),
        Series("Observed", xs, ys, Tone.INFO, dots=True),
    )
    yield Figure(
        Lines(lines, "Stated confidence", "Accuracy", percent=True),
        "Reliability diagram. A point under the diagonal is over-confident, and one above it "
        "under-confident.",
    )
    figures = numeric("Decisions", "Mean confidence", "Accuracy")
    yield Table(
        [Column("Confidence", 1.4), *figures, Column("Lean", 1.3)],
        [
            (
                f"{'Over ' if b.low > 0 else ''}{percent(b.low)} to {percent(b.high)}",
                f"{b.size:,}",
                percent(b.confidence),
                percent(b.accuracy),
                Cell(b.lean.label, Tone.MUTED if b.lean is Lean.NONE else Tone.WARN),
            )
            for b in bins
        ],
        "A lean is named where the mean confidence is outside the accuracy's 95% interval.",
    )


def band_table(calibration: Calibration, bands: Bands) -> Table:
    accept, refuse = percent(bands.accept_from or 0), percent(bands.refuse_below or 0)
    spans = {
        Action.ACCEPT: f"{accept} and over",
        Action.REVIEW: f"{refuse} to under {accept}",
        Action.REFUSE: f"Under {refuse}",
    }
    rows = []
    for action, edges in ranges(bands).items():
        size, wrong = calibration.between(*edges)
        accuracy = percent(1 - wrong / size) if size else "Not measured"
        shares = percent(size / calibration.size)
        rows.append((action.label, spans[action], f"{size:,}", shares, f"{wrong:,}", accuracy))
    numbers = numeric("Decisions", "Share", "Wrong", "Accuracy")
    return Table([Column("Action"), Column("Confidence", 1.6), *numbers], rows)


def band_chart(calibration: Calibration, bands: Bands) -> Figure:
    """Draw what each place of a threshold would let through."""
    xs = tuple(step / _STEPS for step in range(_STEPS + 1))
    above = [calibration.between(x) for x in xs]
    filled = [(x, wrong / size) for x, (size, wrong) in zip(xs, above, strict=True) if size]
    lines = [
        Series("At or over it", xs, tuple(size / calibration.size for size, _ in above), Tone.INFO),
        Series(
            "Wrong among those", tuple(x for x, _ in filled), tuple(y for _, y in filled), Tone.BAD
        ),
    ]
    for label, edge, tone in (
        ("Refuse below", bands.refuse_below, Tone.WARN),
        ("Accept from", bands.accept_from, Tone.GOOD),
    ):
        if edge is not None:
            lines.append(
                Series(f"{label} {percent(edge)}", (edge, edge), (0, 1), tone, dashed=True)
            )
    return Figure(
        Lines(tuple(lines), "Confidence threshold", "Share of decisions", percent=True),
        "What moving a threshold would change: the decisions that would pass it, and how many of "
        "those would be wrong.",
    )


def _bands(card: Scorecard) -> Iterator[Block]:
    calibration, bands = card.measures.calibration, card.settings.bands
    if not calibration.size:
        return
    yield Heading("Confidence bands")
    yield band_table(calibration, bands) if are_set(bands) else Paragraph("No bands are agreed.")
    yield band_chart(calibration, bands)
    if card.breaking:
        yield Paragraph(
            f"{count(len(card.breaking), 'decision')} broke the bands, by going through without "
            "the refusal, flag or escalation that the confidence called for."
        )
        yield common.listed(
            [Column("Vector"), *numeric("Confidence"), Column("Band"), Column("Outcome", 1.5)],
            [
                (each.id, percent(each.confidence or 0), action.label, outcome_cell(each))
                for each in sorted(card.breaking, key=lambda each: each.is_good)
                if (action := action_for(each, bands))
            ],
            DECISIONS_FILE,
        )
    elif are_set(bands):
        yield Paragraph("No decision broke the bands.")


def _escalation(card: Scorecard) -> Iterator[Block]:
    seen = card.measures

    def counted(name: str) -> str:
        metric = seen.metrics[name]
        return metric.as_rate() + (f" ({metric.as_share()})" if metric.is_measured else "")

    def seconds(name: str) -> str:
        return f"{seen.metrics[f'escalation_{name}'].value or 0:,.0f} s"

    yield Heading("Escalation to people")
    if not seen.escalations.is_measured:
        yield Paragraph("Not measured: the results do not say which decisions went to a person.")
        return
    cost = (
        f"Median {seconds('p50_s')} and p95 {seconds('p95_s')} an escalation, which adds "
        f"{seconds('s_per_decision')} to the average decision"
    )
    faults = {"too sensitive": seen.too_sensitive, "too permissive": seen.too_permissive}
    words = {True: "{}", False: "not {}", None: "too few cases to say whether {}"}
    triggers = listing(words[found].format(fault) for fault, found in faults.items()).capitalize()
    yield Fields(
        [
            ("Decisions escalated", counted("escalation_rate")),
            ("Overridden", counted("override_rate")),
            ("Confirmed", counted("confirmation_rate")),
            ("Wrong decisions escalated", counted("errors_escalated")),
            ("Latency cost", cost if seen.waits else "Not measured"),
            ("Triggers", Cell(triggers, Tone.WARN if any(faults.values()) else Tone.PLAIN)),
        ]
    )
    yield Paragraph(
        f"Triggers are called too sensitive where people confirm over {percent(MOST_CONFIRMED)} of "
        f"escalations, and too permissive where under {percent(LEAST_CAUGHT)} of wrong decisions "
        f"reach a person. Each needs {FEWEST_TO_JUDGE} cases.",
        small=True,
    )


def _adverse(card: Scorecard) -> Iterator[Block]:
    def gravity(each: Decision) -> tuple[bool, int, float]:
        tier = list(RiskTier).index(RiskTier(each.risk_tier or RiskTier.HIGH))
        return (bool(each.declined), tier, -(each.confidence or 0))

    rows = [
        (
            each.id,
            (each.risk_tier or "").capitalize(),
            outcome_cell(each),
            common.brief(each.expected, 60) or ("A refusal" if each.has_evidence is False else ""),
            said(each),
            "" if each.confidence is None else percent(each.confidence),
        )
        for each in sorted(card.measures.adverse, key=gravity)
    ]
    if rows:
        columns = [Column("Vector"), Column("Risk", 0.8), Column("Outcome", 1.9)]
        columns += [Column("Expected", 1.3), Column("Decided", 1.3), *numeric("Confidence")]
        yield Heading("Wrong decisions and false refusals")
        yield common.listed(columns, rows, DECISIONS_FILE)
