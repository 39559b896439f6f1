"""One lane's figures, as blocks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from workbench.base.formatting import count, listing, percent
from workbench.document.blocks import Block, Cell, Column, Figure, Heading, Paragraph, Table
from workbench.document.charts import Lines, Series
from workbench.document.tone import Tone
from workbench.methods.common.blocks import numeric
from workbench.methods.pilot.annex.cells import (
    number_cell,
    rate_cell,
    rate_text,
    total_text,
)
from workbench.methods.pilot.lane import Lane, Stratum
from workbench.methods.pilot.reference import Basis
from workbench.methods.pilot.results import LaneResult
from workbench.methods.pilot.settings import ErrorKind, Pilot
from workbench.rules.metric import Metric

_MATRIX_SIDE = 7
_CURVE_POINTS = 200
_FEW_ITEMS = 30
_LEAST_IN_A_BIN = 5
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_JUDGING = {
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "npv": "NPV",
}
_REACHING = {
    "prevalence": "Prevalence",
    "candidate_recall": "Candidate recall",
    "retrieval_recall": "Retrieval recall",
    "end_to_end_recall": "End-to-end recall",
}
HOW_TO_READ = (
    "Each lane's first table counts its answered items by the right answer and the system's. Over "
    "those items, precision is how often the system is right when it names a class; recall, how "
    "much of the class it finds; specificity, how much of the rest it leaves alone; and NPV, how "
    "often the item is indeed not of the class when it names another. Prevalence, candidate recall "
    "and end-to-end recall are over all test items with a reference, and retrieval recall is over "
    "those put to the judge. Alpha is 1 for full agreement between raters, and 0 for chance. "
    "Calibration is shown only where confidence is declared a probability. A threshold chosen from "
    "these results needs new items to confirm it. Strata are smaller than their lane, and among "
    "many some differ by chance."
)


def error_words(result: LaneResult) -> str:
    name = result.terms.error_class or "?"
    return {
        ErrorKind.WRONG: "answers that are wrong",
        ErrorKind.MISSED: f"‘{name}’ items that are missed",
        ErrorKind.FALSE_ALARM: f"‘{name}’ answers that are false alarms",
    }[result.terms.error_kind]


def in_plain_words(result: LaneResult) -> str:
    lane, overall = result.lane, result.lane.overall
    if not overall["accuracy"].is_measured:
        return (
            f"Not measured: none of {count(lane.size, 'test item')} has an answer and a reference."
        )
    return (
        f"The system answered {overall['coverage'].as_rate()} of the items put to it, and "
        f"{rate_text(overall['accuracy'])} of its answers were right. Counting what it never saw "
        f"or declined, it got {rate_text(overall['end_to_end_accuracy'])} of all items right. "
        f"The share of {error_words(result)} is {rate_text(result.error)}."
    )


def lane_blocks(result: LaneResult, settings: Pilot) -> Iterator[Block]:
    lane = result.lane
    yield Heading(f"The lane ‘{result.name}’")
    yield Paragraph(in_plain_words(result))
    if lane.scored.any():
        yield _confusion(lane)
        yield from _classes(lane)
    if lane.curve:
        # With no wrong answer at any threshold, the curve is a flat line at zero.
        if lane.curve.risk.any():
            yield risk_figure(lane, result.terms.threshold)
        yield _thresholds(result)
        yield from _calibration(result)
    if len(lane.strata) > 1:
        yield _strata(lane.strata, settings.smallest_cell)


def sample_rows(result: LaneResult) -> Iterator[tuple[str, Cell | str]]:
    lane, overall, design = result.lane, result.lane.overall, result.lane.design
    yield "Test items", f"{lane.size:,}, beside {len(lane.items) - lane.size:,} for development"
    missing = f"{int((~lane.known).sum()):,} without a reference"
    unanswered = int((lane.candidate & ~lane.answered).sum())
    yield "Missing records", f"{missing}; {count(unanswered, 'candidate')} without an answer"
    features = {
        "weights": design.is_weighted,
        count(design.units, "cluster"): design.is_clustered,
    }
    allowed = listing(name for name, present in features.items() if present)
    yield "95% intervals", f"Allow for {allowed}" if allowed else "Wilson, for independent items"
    bound = result.bound
    if bound.value is not None:
        text = (
            f"With none in {bound.denominator:,} items, the error is below {percent(bound.value)}"
        )
        yield "Zero-failure bound", f"{text} at 95% confidence"
    elif result.error.value == 0:
        yield "Zero-failure bound", Cell("Withheld", Tone.MUTED, bound.note)
    median, slow = (number_cell(overall[f"latency_p{rank}_s"], 1, " s") for rank in (50, 95))
    timed = overall["latency_p50_s"].is_measured
    yield "Latency", f"Median {median}, 95th percentile {slow}, unweighted" if timed else median
    yield "Cost an item", number_cell(overall["cost_per_item"], 4)
    yield "Operational failures", rate_cell(overall["failure_rate"])


def _confusion(lane: Lane) -> Table:
    counts, totals = lane.confusion(_MATRIX_SIDE)
    names, is_weighted = lane.classes[: len(counts)], bool((counts != totals).any())
    note = ""
    if len(lane.classes) > len(names):
        names[-1] = "All others"
        note = "The whole matrix is in pilot-confusion.csv."

    def cell(row: int, place: int) -> Cell:
        weighted = f" (weighted {total_text(totals[row, place])})" if is_weighted else ""
        return Cell(total_text(counts[row, place]) + (weighted if counts[row, place] else ""))

    rows: list[tuple[Cell | str, ...]] = [
        (name, *(cell(r, p) for p in range(len(names)))) for r, name in enumerate(names)
    ]
    answers = (Column(f"Said {name}", 2, numeric=True) for name in names)
    return Table([Column("The right answer", 2.4), *answers], rows, note)


def _classes(lane: Lane) -> Iterator[Block]:
    def table(found: Mapping[str, Mapping[str, Metric]], measures: dict[str, str]) -> Table:
        rows = [(Cell(name), *(rate_cell(own[m]) for m in measures)) for name, own in found.items()]
        return Table([Column("Class", 2), *numeric(*measures.values(), width=2)], rows)

    yield table(lane.by_class, _JUDGING)
    if sets := int(lane.is_set.sum()):
        accuracy = rate_text(lane.overall["accuracy_without_response_sets"])
        note = (
            f"The same without the {count(sets, 'item')} on which several outcomes are acceptable. "
            f"Accuracy is then {accuracy}."
        )
        plain = {name: lane.of_class(name, ~lane.is_set) for name in lane.by_class}
        yield replace(table(plain, _JUDGING), note=note)
    yield table(lane.by_class, _REACHING)


def risk_figure(lane: Lane, threshold: float | None) -> Figure:
    xs, ys = (lane.curve.coverage, lane.curve.risk) if lane.curve else (np.zeros(0), np.zeros(0))
    kept = np.unique(np.linspace(0, len(xs) - 1, min(len(xs), _CURVE_POINTS)).astype(int))
    series = Series("", tuple(xs[kept].tolist()), tuple(ys[kept].tolist()), dots=len(kept) == 1)
    marker = None if threshold is None else lane.at_threshold(threshold)[0].value
    chart = Lines(
        (series,),
        "Share of candidates answered",
        "Share of answers wrong",
        percent=True,
        marker_x=marker,
        marker_label="" if threshold is None else f"Threshold {percent(threshold)}",
    )
    return Figure(chart, "Risk against coverage, as the confidence needed to answer is lowered.")


def _thresholds(result: LaneResult) -> Table:
    own = result.terms.threshold
    levels = sorted({*_THRESHOLDS, *([] if own is None else [own])})
    coverage, risk = zip(*(result.lane.at_threshold(level) for level in levels), strict=True)
    titles = (percent(level) + (", registered" if level == own else "") for level in levels)
    rows: list[tuple[Cell | str, ...]] = [
        ("Answered (coverage)", *map(rate_cell, coverage)),
        ("Wrong (risk)", *map(rate_cell, risk)),
    ]
    return Table([Column("Least confidence to answer", 3.2), *numeric(*titles, width=2)], rows)


def _calibration(result: LaneResult) -> Iterator[Block]:
    fit = result.lane.calibration
    if not (fit and result.terms.confidence_is_probability):
        return
    bins = [each for each in fit.bins if each.rows >= _LEAST_IN_A_BIN] or list(fit.bins)
    stated, seen = zip(*((each.confidence, each.accuracy) for each in bins), strict=True)
    ends = (min(*stated, *seen), 1.0)
    series = (
        Series("Perfect calibration", ends, ends, Tone.MUTED, dashed=True),
        Series("Measured", stated, seen, dots=True),
    )
    yield Figure(
        Lines(series, "Stated confidence", "Share right", percent=True),
        f"Calibration, in bins of {listing((f'{each.rows:,}' for each in bins), 10)} items"
        f"{'; smaller bins are not drawn' if len(bins) < len(fit.bins) else ''}. "
        f"Confidence is off by {fit.error * 100:.1f} points on average. The Brier score is "
        f"{fit.brier:.3f}: 0 is perfect, and always saying 50% gives 0.25.",
    )


def suppressed(strata: list[Stratum], smallest: int) -> set[str]:
    """Name the strata that are too small to print."""
    hidden = {stratum.name for stratum in strata if stratum.answered < smallest}
    others = [stratum for stratum in strata if stratum.name not in hidden]
    # A lone hidden stratum could be worked out from the total, so the next smallest joins it.
    if len(hidden) == 1 and others:
        hidden.add(min(others, key=lambda stratum: stratum.answered).name)
    return hidden


def _strata(strata: list[Stratum], smallest: int) -> Table:
    hidden, gone = suppressed(strata, smallest), Cell("Suppressed", Tone.MUTED)
    rows = []
    for stratum in strata:
        caution = "Few: read with care" if stratum.answered < _FEW_ITEMS else ""
        items = Cell(f"{stratum.items:,}", detail=caution)
        figures = (items, rate_cell(stratum.coverage), rate_cell(stratum.accuracy))
        if stratum.name in hidden:
            figures = (gone, gone, gone)
        rows.append((stratum.name, *figures))
    note = ""
    if hidden:
        note = (
            f"A stratum with fewer than {smallest} scored items is suppressed, and with it one "
            "more where the total would give it away."
        )
    numbers = numeric("Items", "Coverage", "Accuracy", width=2)
    return Table([Column("Stratum", 3), *numbers], rows, note)


def reference_rows(lane: Lane) -> Iterator[tuple[str, Cell | str]]:
    rated, agreed = lane.rated, lane.rated.agreement
    yield "Ratings", f"{count(rated.raters, 'rater')} on {count(len(rated.items), 'item')}"
    before = Cell("Not measured", Tone.MUTED, "No item has two ratings")
    if agreed.raw is not None:
        alpha = "not measured" if agreed.alpha is None else f"{agreed.alpha:.3f}"
        before = Cell(
            f"Raw agreement {percent(agreed.raw)}; Krippendorff's alpha {alpha}",
            detail=f"Raters disagreed on {len(rated.disputed):,} of {count(agreed.units, 'item')}, "
            f"and flagged {len(rated.ambiguous):,} as ambiguous.",
        )
    yield "Before adjudication", before
    if lane.size:
        bases = (f"{basis.label}: {lane.bases[basis]:,}" for basis in Basis if lane.bases[basis])
        yield "Source of the reference", "; ".join(bases)
    disputed = set(rated.disputed)
    after = Counter(r for item, r in lane.items.each("item_id", "reference") if item in disputed)
    if after:
        named = (f"{(r or 'open').replace('|', ' or ')}: {n:,}" for r, n in after.most_common(10))
        yield "Disputed items ended as", "; ".join(named)
