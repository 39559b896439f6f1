"""The pilot's annex: the decisions first, then the figures, then the records."""

from collections.abc import Iterator

from workbench.base.formatting import count, joined, listing, lower_first, percent, sentence
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Heading,
    Headline,
    Paragraph,
    Table,
    Tile,
)
from workbench.document.tone import Tone
from workbench.methods.common.blocks import numeric
from workbench.methods.pilot.annex import records
from workbench.methods.pilot.annex.cells import DECISION_TONES, limit_text, rate_cell, rate_text
from workbench.methods.pilot.annex.human_loop import loop_blocks, planning_fields
from workbench.methods.pilot.annex.lane import (
    HOW_TO_READ,
    error_words,
    lane_blocks,
    reference_rows,
    sample_rows,
)
from workbench.methods.pilot.annex.lanes import side_by_side, stages
from workbench.methods.pilot.results import LaneResult, Results
from workbench.methods.pilot.scorecard import PilotResult
from workbench.methods.pilot.settings import ErrorKind, LaneDecision

_SCOPE = (
    "These figures estimate how one pinned configuration does on one task and population. They "
    "are no general certificate. Where the protocol is silent, as on splits, weights and "
    "intervals, the rules are the workbench's own."
)
_ALLOWS = {
    None: "Nobody has decided what it may do",
    LaneDecision.STOP: "It must not be used",
    LaneDecision.REVISE: "It must be changed and tested again before any use",
    LaneDecision.SHADOW: "It may run unseen, and nobody acts on its output",
    LaneDecision.ADVISORY: "It may advise a person, who takes every decision",
    LaneDecision.AUTHORITY_REVIEW: "It may be reviewed for more authority, which is no approval",
}
_TERM = "pilot-lane"
_SHORT = {None: "Not decided", LaneDecision.REVISE: "Retest"}
# For page one: the tile's value, and what leads in the names of the lanes.
_PLAIN = {
    None: ("Not decided", "Still open"),
    LaneDecision.STOP: ("Stop", "Not to be used"),
    LaneDecision.REVISE: ("Retest", "To be changed and tested again"),
    LaneDecision.SHADOW: ("Logged only", "Not to be acted on yet"),
    LaneDecision.ADVISORY: ("Advises only", "A person decides on"),
    LaneDecision.AUTHORITY_REVIEW: (
        "For review",
        "May be considered for more authority",
    ),
}


def headline(judged: PilotResult) -> Headline:
    """Make the pilot's tile, which the least permissive decision leads."""
    label, plain_label, verdicts = "Pilot lanes", "Its most limited tasks", judged.verdicts
    if not verdicts:
        plain = Tile(plain_label, "Not measured", "No work has been rated yet.", Tone.MUTED)
        return Headline(label, plain.value, "No items yet", plain.tone, term=_TERM, plain=plain)
    order = [LaneDecision.STOP, None, *LaneDecision]
    least = min((verdict.decision for verdict in verdicts.values()), key=order.index)
    lanes: dict[LaneDecision | None, list[str]] = {}
    for name, verdict in sorted(verdicts.items(), key=lambda lane: order.index(lane[1].decision)):
        lanes.setdefault(verdict.decision, []).append(name)
    detail = ". ".join(
        f"{decision.label if decision else 'Open'}: {listing(names, 4)}"
        for decision, names in lanes.items()
    )
    plain_value, lead = _PLAIN[least]
    said = f"{lead}: {listing(lanes[least], 4)}."
    if unsure := sum(len(result.met_by_estimate) for result in judged.results.lanes.values()):
        detail += f". {count(unsure, 'limit')} met by the estimate only"
        said += f"\n{count(unsure, 'target')} met, but not for certain."
    value = least.label if least and least not in _SHORT else _SHORT[least]
    plain = Tile(plain_label, plain_value, said, DECISION_TONES[least])
    return Headline(label, value, detail, plain.tone, term=_TERM, plain=plain)


def lane_tiles(judged: PilotResult) -> list[Tile]:
    """Say for each lane what it is, what it may do, and how well it did."""
    tiles = []
    for name, result in judged.results.lanes.items():
        verdict = judged.verdicts[name]
        unit = f"Each item is: {lower_first(result.terms.unit)}" if result.terms.unit else ""
        error = f"the share of {error_words(result)} is {rate_text(result.error)}"
        error += f"; {lower_first(limit_text(result.terms.error_limit))}"
        said = (_ALLOWS[verdict.decision], unit, error if result.error.is_measured else "")
        decided = records.decision_cell(verdict)
        detail = joined(*map(sentence, said), by=" ")
        tiles.append(Tile(f"Lane ‘{name}’", decided.text, detail, decided.tone))
    return tiles


def _limited(result: LaneResult) -> str:
    terms = result.terms
    return {
        ErrorKind.WRONG: "Wrong answers",
        ErrorKind.MISSED: f"Missed: {terms.error_class}",
        ErrorKind.FALSE_ALARM: f"False alarms: {terms.error_class}",
    }[terms.error_kind]


def _agreed(result: LaneResult) -> str:
    said = [_limited(result)]
    said += [f"{name.capitalize()} at least {percent(least)}" for name, least, _ in result.floors]
    if unsure := [name for name, *_ in result.met_by_estimate]:
        said.append(f"Met by the estimate only: {listing(unsure)}")
    return ". ".join(said)


def overview(judged: PilotResult) -> Iterator[Block]:
    results = judged.results
    if results.registered.informational:
        text = "That was agreed before its results. Its stops still decide."
        yield Callout(Tone.INFO, "The pilot is informational", text)
    rows = [
        (
            Cell(name, detail=count(result.lane.size, "test item")),
            records.decision_cell(judged.verdicts[name]),
            rate_cell(result.lane.overall["coverage"]),
            rate_cell(result.lane.overall["accuracy"]),
            rate_cell(result.error, Tone.BAD if result.exceeds_limit else Tone.PLAIN),
            Cell(limit_text(result.terms.error_limit), detail=_agreed(result)),
        )
        for name, result in results.lanes.items()
    ]
    if rows:
        numbers = numeric("Answered", "Right", "Error", width=2.1)
        columns = [Column("Lane", 1.9), Column("Decision", 2.6), *numbers, Column("Agreed", 3.2)]
        note = "Under each rate is its 95% interval: the range that the sample cannot rule out."
        yield Table(columns, rows, note)
    else:
        yield Paragraph("No lane yet. Add one to the registration, or import a pilot-items table.")
    yield records.standing_callout(results)
    yield Paragraph(_SCOPE, small=True)


def _sizes(results: Results) -> Table:
    planned = results.planned_size
    rows = []
    for name, result in results.lanes.items():
        short = planned - result.at_risk
        standing = Cell(f"{short:,} short", Tone.WARN) if short > 0 else Cell("Reached", Tone.GOOD)
        rows.append((name, f"{result.at_risk:,}", f"{planned:,}", standing))
    numbers = numeric("Items on which the error can occur", "Planned", width=1.5)
    return Table([Column("Lane"), *numbers, Column("Size")], rows)


def _all_lanes(results: Results) -> Iterator[Block]:
    measured = {name: result for name, result in results.lanes.items() if result.lane.size}
    if measured:
        yield Heading("From arrival to judgment")
        yield from stages({name: result.lane for name, result in measured.items()})
    if results.lanes:
        yield Heading("The samples and their reference answers")
        yield from side_by_side(
            {
                name: dict(
                    [*(sample_rows(own) if own.lane.size else ()), *reference_rows(own.lane)]
                )
                for name, own in results.lanes.items()
            }
        )
        yield Paragraph(HOW_TO_READ, small=True)


def blocks(judged: PilotResult) -> Iterator[Block]:
    results, settings = judged.results, judged.results.settings
    yield from overview(judged)
    yield from _all_lanes(results)
    for result in results.lanes.values():
        yield from lane_blocks(result, settings)
    yield from loop_blocks(results)
    yield Heading("Challenges")
    yield records.challenge_table(results)
    yield Heading("Stop conditions")
    yield records.stop_table(judged)
    yield from records.decision_records(judged)
    yield from records.registration_blocks(results)
    yield Heading("Sample sizes needed")
    yield planning_fields(settings.planning, settings.assumptions)
    if results.lanes:
        yield _sizes(results)
    yield from records.draw_blocks(results)
    yield from records.adjudication_blocks(results)
