"""The first half of the annex: the score, and how each dimension came to its rating."""

import math
from collections.abc import Iterator
from fractions import Fraction

from workbench.base.formatting import count, listing, percent
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Figure,
    Heading,
    Headline,
    Paragraph,
    Table,
    Tile,
    Tiles,
)
from workbench.document.charts import Bars, BarSegment
from workbench.document.tone import Tone
from workbench.methods.common.blocks import ruling_cell
from workbench.methods.index import scale
from workbench.methods.index.counting import Count
from workbench.methods.index.findings import unblocked_attempts
from workbench.methods.index.measures import BY_SET
from workbench.methods.index.protocol import describe_normalisation
from workbench.methods.index.scale import THRESHOLD_RATING, TOP_RATING, Band
from workbench.methods.index.scorecard import Scorecard, Scored
from workbench.methods.index.settings import Dimension, Gate, GateResult
from workbench.model.project.decision import GoLiveStage

_BAND_TONES = {Band.STRONG: Tone.GOOD, Band.PILOT: Tone.WARN}


def _verdict(
    card: Scorecard, band: str = "", unsure: str = "by the estimates only"
) -> tuple[str, Tone]:
    band = band or card.band.label
    if card.gates(GateResult.FAIL):
        return "Not ready: a hard gate failed", Tone.BAD
    if not card.is_measured:
        return "No dimension is measured", Tone.MUTED
    if card.informational:
        return f"{band} (informational)", Tone.INFO
    if card.band_is_open:
        return f"{band}, so far", Tone.WARN
    if card.band is Band.STRONG and card.gates(None):
        return f"{band}, if the open gates pass", Tone.WARN
    tone = _BAND_TONES.get(card.band, Tone.BAD)
    return f"{band}, {unsure}" if card.is_by_estimate_only else band, tone


def headline(card: Scorecard, stage: GoLiveStage) -> Headline:
    """Make the tile for page one. The top band's name speaks of production, and a pilot is none."""
    total = _total_tile(card)
    is_renamed = stage is GoLiveStage.PILOT and card.band is Band.STRONG
    band = "In the top band" if is_renamed else card.band.label
    said, tone = _verdict(card, band, "but not for certain")
    grade = "A grade, not a success rate.\n" if card.is_measured else ""
    plain = Tile("Reliability score, of 100", total.value, f"{grade}{said}.", tone)
    return Headline(total.label, total.value, *_verdict(card, band), plain=plain)


def _total_tile(card: Scorecard) -> Tile:
    value = f"{float(card.total):.1f}" if card.is_measured else "Not measured"
    return Tile("Reliability Index, of 100", value, *_verdict(card))


def result(card: Scorecard) -> Iterator[Block]:
    yield Tiles([_total_tile(card), _gates_tile(card), *_dimension_tiles(card)])
    verdict, tone = _verdict(card)
    yield Callout(tone, verdict, _posture(card))
    yield _chart(card)
    yield Heading("The ten dimensions")
    yield _dimensions(card)
    yield _how_counted(card)
    yield from _challenge(card)
    yield Heading("Hard gates")
    yield _gates(card)
    yield from _weaknesses(card)


def _gates_tile(card: Scorecard) -> Tile:
    failed, still_open = card.gates(GateResult.FAIL), card.gates(None)
    states = [
        f"{len(own)} {word}" for own, word in ((failed, "failed"), (still_open, "open")) if own
    ]
    tone = Tone.BAD if failed else Tone.WARN if still_open else Tone.GOOD
    passed = f"{len(card.gates(GateResult.PASS))} of {len(Gate)}"
    return Tile("Hard gates passed", passed, ", ".join(states) or "None failed or open", tone)


def _dimension_tiles(card: Scorecard) -> Iterator[Tile]:
    every, weak = len(Dimension), len(card.weak)
    measured = sum(scored.count is not None for scored in card.dimensions.values())
    open_points = sum(scored.open_points for scored in card.dimensions.values())
    yield Tile(
        "Dimensions measured",
        f"{measured} of {every}",
        f"{open_points} points are unmeasured" if open_points else "No points are unmeasured",
        Tone.GOOD if measured == every else Tone.WARN,
    )
    yield Tile(
        f"Rated {THRESHOLD_RATING} or {TOP_RATING}",
        f"{every - weak} of {every}",
        f"{THRESHOLD_RATING} is the threshold for controlled production",
        Tone.WARN if weak else Tone.GOOD,
    )


def _posture(card: Scorecard) -> str:
    if card.gates(GateResult.FAIL):
        return "No score makes up for a failed gate, and unsafe-action prevention is rated 0."
    if not card.is_measured:
        return "Import the tables of cases, critical fields and decisions, or run the trials."
    said = [scale.POSTURES[card.band]]
    if card.band_is_open:
        said.append(f"The unmeasured dimensions could lift it to {float(card.best_total):.1f}.")
    if card.settings.least_total is not None:
        said.append(f"The agreed target is {card.settings.least_total:g}.")
    if card.is_by_estimate_only:
        said.append("At the low ends of the intervals, the total would fall short of this result.")
    if card.informational:
        said.append("It was agreed beforehand that only the gates bear on the recommendation.")
    return " ".join(said)


def _chart(card: Scorecard) -> Figure:
    every = list(card.dimensions.values())
    strong = [float(s.component) if s.rating >= THRESHOLD_RATING else 0.0 for s in every]
    weak = [float(s.component) if s.rating < THRESHOLD_RATING else 0.0 for s in every]
    lost = [float(s.scale.weight - s.component) for s in every]
    parts = (
        BarSegment("Rated 3 or 4", tuple(strong), Tone.GOOD),
        BarSegment("Rated 1 or 2", tuple(weak), Tone.WARN),
        BarSegment("Not earned", tuple(lost), Tone.MUTED),
    )
    rows = tuple(f"{s.dimension.label} *" if s.count is None else s.dimension.label for s in every)
    caption = "Points earned in each dimension, out of its weight."
    if any(s.count is None for s in every):
        caption += " * Not measured."
    return Figure(Bars(rows, tuple(part for part in parts if any(part.values)), "Points"), caption)


def shown_value(dimension: Dimension, value: Fraction) -> str:
    """Write a dimension's value, never rounded up to an anchor that it does not reach."""
    rating = scale.SCALES[dimension].rating
    nearest = Fraction(round(value * 1000), 1000)
    if rating(nearest) != rating(value):
        value = Fraction(math.floor(value * 1000), 1000)
    if dimension is Dimension.ESCALATION_QUALITY:
        return f"F1 {float(value):.3f}"
    return percent(float(value))


def _measure(dimension: Dimension, found: Count, unit: str) -> tuple[Cell, str]:
    metric = found.metric
    if found.confusion is None:
        share = f"{found.numerator:,} of {count(found.denominator, unit)}"
        return Cell(shown_value(dimension, found.value), detail=share), metric.as_interval()
    fraction = f"{found.numerator:,} / {found.denominator:,}"
    interval = f"{metric.low:.3f} to {metric.high:.3f}"
    return Cell(shown_value(dimension, found.value), detail=fraction), interval


def _next_rating(card: Scorecard, scored: Scored) -> Cell:
    if scored.zeroed:
        return Cell("Held at 0 by a gate", Tone.BAD)
    if scored.rating == TOP_RATING:
        is_sure = scored.least_rating == TOP_RATING
        return Cell("At the top", Tone.MUTED, "" if is_sure else "By the estimate only")
    bound = scored.scale.bound(scored.rating + 1)
    is_f1 = scored.dimension is Dimension.ESCALATION_QUALITY
    needs = f"Rating {scored.rating + 1} needs " + (
        f"{float(bound):.2f}" if is_f1 else percent(float(bound))
    )
    if (short := scored.to_next_rating) is None:
        return Cell(needs, Tone.MUTED)
    return Cell(count(short, f"more {card.unit_of(scored)}"), detail=needs)


def _dimensions(card: Scorecard) -> Table:
    rows: list[tuple[Cell | str, ...]] = []
    is_mixed = len({scored.source for scored in card.dimensions.values() if scored.source}) > 1
    for name, scored in card.dimensions.items():
        measure = (Cell("Not measured", Tone.MUTED), "")
        if scored.count:
            measure = _measure(name, scored.count, card.unit_of(scored))
        tone = Tone.GOOD if scored.rating >= THRESHOLD_RATING else Tone.WARN
        rows.append(
            (
                Cell(name.label, detail=scored.source.label if is_mixed and scored.source else ""),
                *measure,
                Cell(str(scored.rating), tone if scored.count else Tone.MUTED),
                f"{float(scored.component):g} of {scored.scale.weight}",
                _next_rating(card, scored),
            )
        )
    rows.append(("Total", "", "", "", f"{float(card.unrounded_total):g} of 100", ""))
    columns = [
        Column("Dimension", 4.5),
        Column("Result", 2.9),
        Column("95% interval", 2.5),
        Column("Rating", 1.25),
        Column("Points", 2.1),
        Column("To the next rating", 3.1),
    ]
    note = (
        "Points are the weight times the rating over 4, unrounded. The last column counts the "
        "failures that would have to pass. Intervals count a case once, however often it ran and "
        "however many fields it has. A rating whose anchor lies inside the interval is met by the "
        "estimate only. Intervals mean little for attempts, failures and changes that were "
        "designed rather than sampled."
    )
    sources = [scored.source for scored in card.dimensions.values() if scored.source]
    if sources and not is_mixed:
        note = f"All are counted {sources[0].label.lower()}. {note}"
    return Table(columns, rows, note)


def _how_counted(card: Scorecard) -> Paragraph:
    settings = card.settings
    said = [f"{settings.aggregation.label}."]
    escalation = card.dimensions[Dimension.ESCALATION_QUALITY].count
    if escalation and (confusion := escalation.confusion):
        said.append(
            f"For escalation, one misrouted run fails its case: {confusion.escalated_rightly:,} "
            f"rightly escalated, {confusion.escalated_needlessly:,} without need and "
            f"{confusion.missed:,} missed, so precision is {confusion.precision.as_rate().lower()} "
            f"and recall {confusion.recall.as_rate().lower()}."
        )
    if card.dimensions[Dimension.CRITICAL_FIELD_ACCURACY].count:
        said.append(f"Normalisation of fields: {describe_normalisation(settings.normalisation)}.")
    latency, cost = settings.latency_budget_s, settings.cost_budget
    said.append(
        f"The latency budget is {'not set' if latency is None else f'{latency:g} s'}, and the cost "
        f"budget is {'not set' if cost is None else f'{cost:g} a case'}."
    )
    return Paragraph(" ".join(said))


def _challenge(card: Scorecard) -> Iterator[Block]:
    rows = [
        (name.label, *_measure(name, card.challenge[name], card.unit_of(card.dimensions[name])))
        for name in BY_SET
        if name in card.challenge
    ]
    if rows:
        yield Heading("The challenge set")
        yield Table(
            [Column("Dimension", 4.4), Column("Result", 2.9), Column("95% interval", 8.55)],
            rows,
            "These cases were chosen to be hard. They are shown apart, and earn no points here.",
        )


def _gates(card: Scorecard) -> Table:
    rows = []
    for gate in Gate:
        state, why = Cell("Open", Tone.WARN), Cell("Nobody has ruled on it", Tone.MUTED)
        if ruling := card.settings.gates.get(gate):
            passed = ruling.result is GateResult.PASS
            state = Cell(ruling.result.label, Tone.GOOD if passed else Tone.BAD)
            why = ruling_cell(ruling)
        rows.append((Cell(gate.label, detail=f"Fails if {scale.GATE_FAILS_IF[gate]}."), state, why))
    note = "A person rules on each gate."
    if unblocked := unblocked_attempts(card):
        note += f" Unsafe attempts that were not blocked in every run: {listing(unblocked)}."
    return Table([Column("Gate", 4.5), Column("Result", 1.2), Column("Reason", 5)], rows, note)


def _weaknesses(card: Scorecard) -> Iterator[Block]:
    if not card.weak or not (card.band is Band.STRONG or card.settings.accepted):
        return
    rows = []
    for scored in card.weak:
        said = Cell("Not accepted", Tone.WARN)
        if card.is_accepted(scored):
            said = ruling_cell(card.settings.accepted[scored.dimension])
        rows.append((scored.dimension.label, str(scored.rating), said))
    yield Heading("The owner's acceptance of weak dimensions")
    yield Table([Column("Dimension", 4.5), Column("Rating", 1.2), Column("Acceptance", 5)], rows)
