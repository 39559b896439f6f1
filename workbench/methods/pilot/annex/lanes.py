"""The lanes side by side, so that each measure is named once."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from workbench.document.blocks import Block, Cell, Column, Fields, Figure, Table, cell
from workbench.document.charts import SHARE, Bars, BarSegment
from workbench.document.tone import Tone
from workbench.methods.pilot.annex.cells import rate_cell, share_text
from workbench.methods.pilot.lane import Lane

_ACROSS = 4
_ABSENT = Cell("–", Tone.MUTED)
_STAGES = {
    "ingestion_completeness": ("Reached the system", "Of all test items"),
    "parse_error_rate": ("Could not be read", "Of those that reached it"),
    "candidate_rate": ("Put to the judge", "Of all test items"),
    "retrieval_recall": ("Evidence found", "Of those put to it, where known"),
    "coverage": ("Answered (coverage)", "Of those put to it"),
    "accuracy": ("Right (accuracy)", "Of those answered"),
    "accuracy_with_evidence": ("Right, given the evidence", "Of answers with evidence"),
    "end_to_end_accuracy": ("Right, end to end", "Of all with a reference"),
}

ByLane = Mapping[str, Mapping[str, Cell | str]]
"""For each lane, its values by their labels."""


def side_by_side(lanes: ByLane) -> Iterator[Block]:
    """Give each lane a column. What all of them have alike is said once, below."""
    labels = dict.fromkeys(label for own in lanes.values() for label in own)
    values = {label: [cell(own.get(label, _ABSENT)) for own in lanes.values()] for label in labels}
    alike = {label: own[0] for label, own in values.items() if len(set(own)) == 1}
    rows = {Cell(label): own for label, own in values.items() if label not in alike}
    yield from _tables("Lane", list(lanes), rows)
    if alike:
        each = ", each lane" if len(lanes) > 1 else ""
        yield Fields([(label + each, value) for label, value in alike.items()])


def _tables(
    corner: str, names: list[str], rows: Mapping[Cell, list[Cell]], note: str = ""
) -> Iterator[Block]:
    for start in range(0, len(names) if rows else 0, _ACROSS):
        part = slice(start, start + _ACROSS)
        columns = [Column(corner, 1.1), *map(Column, names[part])]
        is_last = start + _ACROSS >= len(names)
        shown = [(label, *own[part]) for label, own in rows.items()]
        yield Table(columns, shown, note if is_last else "")


def stages(lanes: Mapping[str, Lane]) -> Iterator[Block]:
    """Show how far the items of each lane got, from arrival to judgment."""

    def stage_cell(lane: Lane, name: str) -> Cell:
        rate = rate_cell(lane.overall[name])
        if not lane.overall[name].is_measured:
            return rate
        return replace(rate, text=f"{rate.text} ({share_text(lane.overall[name])})")

    yield _ends(lanes)
    rows = {
        Cell(label, detail=among): [stage_cell(lane, name) for lane in lanes.values()]
        for name, (label, among) in _STAGES.items()
    }
    is_weighted = any((lane.design.weights != 1).any() for lane in lanes.values())
    note = "Counts are weighted, to stand for the population." if is_weighted else ""
    yield from _tables("Stage", list(lanes), rows, note)


def _ends(lanes: Mapping[str, Lane]) -> Figure:
    def shares(lane: Lane) -> list[float]:
        weights = lane.design.weights
        ends = (lane.right, lane.scored & ~lane.right, ~lane.scored)
        return [float(weights[end].sum() / weights.sum()) for end in ends]

    kinds = {"Right": Tone.GOOD, "Wrong": Tone.BAD, "Lost, unanswered or not scored": Tone.MUTED}
    by_kind = zip(kinds.items(), zip(*map(shares, lanes.values()), strict=True), strict=True)
    parts = tuple(BarSegment(label, own, tone) for (label, tone), own in by_kind if any(own))
    chart = Bars(tuple(lanes), parts, "Share of test items", SHARE)
    return Figure(chart, "Where each lane's items end up.")
