"""Parts that the annexes and pack files of several methods have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from workbench.base.csvio import to_csv
from workbench.base.formatting import moment, shorten
from workbench.document.blocks import Block, Callout, Cell, Column, Heading, Paragraph, Table, Tile
from workbench.document.capping import capped_table
from workbench.document.tone import Tone
from workbench.methods.common.result_sets import Result, ResultSets
from workbench.methods.common.table_rows import csv_value
from workbench.methods.common.targets import Agreed, Card, TargetStatus
from workbench.model.project.field_types import Ruling

MOST_ROWS = 200
STANDING_TONES = {
    TargetStatus.MET: Tone.GOOD,
    TargetStatus.MISSED: Tone.BAD,
    TargetStatus.OPEN: Tone.WARN,
    TargetStatus.NOT_APPLICABLE: Tone.MUTED,
}


def _standings(card: Card) -> list[TargetStatus]:
    return [j.standing for j in card.judged if j.standing is not TargetStatus.NOT_APPLICABLE]


def _met(card: Card) -> str:
    return f"{_standings(card).count(TargetStatus.MET)} of {len(_standings(card))}"


def _unsure(card: Card) -> int:
    return sum(each.is_by_estimate_only for each in card.judged)


def verdict(card: Card) -> tuple[str, Tone]:
    standings = _standings(card)
    if card.agreed.is_informational:
        return "Informational", Tone.INFO
    if not standings:
        return "No agreed target", Tone.WARN
    worst = next(
        s for s in (TargetStatus.MISSED, TargetStatus.OPEN, TargetStatus.MET) if s in standings
    )
    caveat = f", {_unsure(card)} by the estimate only" if _unsure(card) else ""
    return f"Targets met: {_met(card)}{caveat}", STANDING_TONES[worst]


def plain_verdict(card: Card) -> str:
    """Give the verdict in the customer's words."""
    if card.agreed.is_informational:
        return "For information only."
    if not _standings(card):
        return "No target was agreed."
    caveat = f", {_unsure(card)} of them not for certain" if _unsure(card) else ""
    return f"{_met(card)} targets met{caveat}."


def verdict_callout(card: Card, scored: str) -> Callout:
    title, tone = verdict(card)
    return Callout(tone, title, scored)


def numeric(*titles: str, width: float = 1) -> list[Column]:
    return [Column(title, width, numeric=True) for title in titles]


def ruling_cell(ruling: Ruling) -> Cell:
    return Cell(ruling.reason, detail=f"{ruling.by}, {moment(ruling.at)}")


def rate_tile(card: Card, label: str, name: str, detail: str = "") -> Tile:
    metric, target = card.metrics[name], card.target_of(name)
    shown = (detail or metric.as_share()) if metric.is_measured else ""
    if target and (interval := metric.as_interval()):
        shown += f" ({interval})"
    tone = STANDING_TONES[target.standing] if target else Tone.PLAIN
    return Tile(label, metric.as_rate(), shown, tone)


def working_and_target(card: Card, name: str) -> tuple[Cell, Cell]:
    metric, target = card.metrics[name], card.target_of(name)
    is_counted = metric.numerator is not None
    working = Cell(metric.as_share(), detail=metric.as_interval()) if is_counted else Cell("")
    if target is None:
        return working, Cell("None", Tone.MUTED)
    standing = target.standing
    label = "Met by the estimate only" if target.is_by_estimate_only else standing.label
    return working, Cell(label, STANDING_TONES[standing], target.term.bound(target.goal))


def brief(text: str | None, limit: int = 90) -> str:
    return shorten(" ".join((text or "").split()), limit)


def listed(columns: Sequence[Column], rows: Sequence[Sequence[Cell | str]], file: str) -> Table:
    """Make a table of the gravest rows, with a note on which file of the pack has the rest."""
    return capped_table(columns, rows, MOST_ROWS, f"the pack's {file}")


def failures(failed: Sequence[Result], file: str) -> Iterator[Block]:
    if failed:
        yield Heading("Operational failures")
        yield Paragraph("These calls gave no result. None counts as a refusal or as a pass.")
        rows = [(r.id, r.failure.label, brief(r.failure_detail)) for r in failed if r.failure]
        yield listed([Column("Id"), Column("Cause"), Column("Detail", 3)], rows, file)


def amendments(agreed: Agreed) -> Iterator[Block]:
    rows = []
    for each in agreed.amendments:
        new = Cell(each.new, Tone.WARN, "Relaxed") if each.relaxed else each.new
        when = "After results" if each.after_results else "After the freeze"
        rows.append((each.label, each.old, new, Cell(moment(each.at), detail=when), each.by))
    if rows:
        yield Heading("Amendments to the terms")
        yield Table(
            [Column("Term", 2), Column("Was"), Column("Is"), Column("When", 2), Column("By", 1.5)],
            rows,
        )


def metrics_csv(card: Card) -> bytes:
    targets = {each.term.metric: (each.goal, each.standing.value) for each in card.judged}
    parts = ("value", "numerator", "denominator", "low", "high")
    rows = (
        (name, m.state.value, *(getattr(m, part) for part in parts), *targets.get(name, ("", "")))
        for name, m in card.metrics.items()
    )
    return to_csv([("metric", "state", *parts, "target", "standing"), *rows])


def results_csv(sets: ResultSets[Any], verdicts: Iterable[str]) -> bytes:
    """Write every set: the columns that hold something, and the properties named in `verdicts`."""
    every = [(each, result) for each in sets.every for result in each.results]
    stored = [field.name for field in fields(sets.scored.results[0])]
    names = [n for n in stored if any(getattr(r, n) is not None for _, r in every)] + [*verdicts]
    rows = (
        [csv_value(v) for v in (own.name, own is sets.scored, *(getattr(r, n) for n in names))]
        for own, r in every
    )
    return to_csv([["result_set", "scored", *(name.removesuffix("_") for name in names)], *rows])
