"""One lane's figures, as blocks."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from workbench.base.formatting import count, listing, percent
from workbench.document.blocks import Block, Cell, Column, Fields, Figure, Heading, Paragraph, Table
from workbench.document.charts import Bars, BarSegment, Lines, Series
from workbench.document.tone import Tone
from workbench.methods.common.blocks import numeric
from workbench.methods.pilot.annex.cells import (
    number_cell,
    rate_cell,
    rate_text,
    share_text,
    total_text,
)
from workbench.methods.pilot.lane import Lane, Stratum
from workbench.methods.pilot.reference import Basis
from workbench.methods.pilot.results import LaneResult
from workbench.methods.pilot.settings import ErrorKind, Pilot

_MATRIX_SIDE = 7
_CURVE_POINTS = 200
_FEW_ITEMS = 30
_LEAST_IN_A_BIN = 5
_THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_STAGES = {
    "ingestion_completeness": ("Reached the system", "All test items"),
    "parse_error_rate": ("Could not be read", "Items that reached it"),
    "candidate_rate": ("Put to the judge", "All test items"),
    "retrieval_recall": ("Evidence found", "Candidates where that is known"),
    "coverage": ("Answered (coverage)", "Candidates"),
    "accuracy": ("Right (accuracy)", "Answered items"),
    "accuracy_with_evidence": ("Right, given the evidence", "Answered, with evidence found"),
    "end_to_end_accuracy": ("Right, end to end", "All items with a reference"),
}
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
    lane, name = result.lane, result.name
    yield Heading(f"Lane {name}")
    yield Paragraph(in_plain_words(result))
    if lane.size:
        yield Fields(list(_sample(result)))
        yield from _funnel(lane)
    if lane.scored.any():
        yield Heading(f"Lane {name}: results by class")
        yield _confusion(lane)
        yield from _classes(lane)
    if lane.curve:
        yield Heading(f"Lane {name}: abstaining when unsure")
        yield risk_figure(lane, result.terms.threshold)
        yield _thresholds(result)
        yield from _calibration(result)
    if lane.strata:
        yield Heading(f"Lane {name}: strata")
        yield _strata(lane.strata, settings.smallest_cell)
    yield Heading(f"Lane {name}: the reference")
    yield Fields(list(reference_rows(lane)))


def _sample(result: LaneResult) -> Iterator[tuple[str, Cell | str]]:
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


def _funnel(lane: Lane) -> Iterator[Block]:
    weights, lost = lane.design.weights, ~lane.candidate
    wrong, no_evidence = lane.scored & ~lane.right, lane.retrieval_known & ~lane.retrieved
    ends = (
        ("Never arrived", lost & ~lane.ingested, Tone.MUTED),
        ("Could not be read", lost & lane.ingested & ~lane.parsed, Tone.MUTED),
        ("Not put to the judge", lost & lane.parsed, Tone.MUTED),
        ("Not answered", lane.candidate & ~lane.answered, Tone.MUTED),
        ("Answered, with no reference", lane.answered & ~lane.known, Tone.MUTED),
        ("Wrong, evidence not found", wrong & no_evidence, Tone.BAD),
        ("Wrong", wrong & ~no_evidence, Tone.BAD),
        ("Right", lane.right, Tone.GOOD),
    )
    shown = [(n, float(100 * weights[m].sum() / weights.sum()), t) for n, m, t in ends if m.any()]
    labels = {Tone.MUTED: "Not scored", Tone.BAD: "Wrong", Tone.GOOD: "Right"}
    parts = tuple(
        BarSegment(label, tuple(size if own is tone else 0 for _, size, own in shown), tone)
        for tone, label in labels.items()
    )
    chart = Bars(tuple(name for name, _, _ in shown), parts, "Of every 100 items")
    yield Figure(chart, "Where the items end up, from arrival to judgment.")
    rows = [
        (label, among, share_text(lane.overall[name]), rate_cell(lane.overall[name]))
        for name, (label, among) in _STAGES.items()
    ]
    counted = "Weighted count" if (weights != 1).any() else "Count"
    columns = [Column("Stage", 3), Column("Out of", 3.4), Column(counted, 2.2, numeric=True)]
    yield Table([*columns, Column("Rate", 2, numeric=True)], rows)


def _confusion(lane: Lane) -> Table:
    counts, totals = lane.confusion(_MATRIX_SIDE)
    names, is_weighted = lane.classes[: len(counts)], bool((counts != totals).any())
    note = "Answered items only. Rows are the reference, and columns the system's answer."
    if len(lane.classes) > len(names):
        names[-1] = "All others"
        note += " The whole matrix is in pilot-confusion.csv."

    def cell(row: int, place: int) -> Cell:
        weighted = f"weighted {total_text(totals[row, place])}" if is_weighted else ""
        return Cell(total_text(counts[row, place]), detail=weighted)

    rows: list[tuple[Cell | str, ...]] = [
        (name, *(cell(r, p) for p in range(len(names)))) for r, name in enumerate(names)
    ]
    answers = (Column(f"Said {name}", 2, numeric=True) for name in names)
    return Table([Column("Reference", 2.4), *answers], rows, note)


def _classes(lane: Lane) -> Iterator[Block]:
    def table(measures: dict[str, str], plain: bool, note: str) -> Table:
        found = lane.by_class
        if plain:
            found = {name: lane.of_class(name, ~lane.is_set) for name in found}
        rows = [(Cell(name), *(rate_cell(own[m]) for m in measures)) for name, own in found.items()]
        columns = numeric(*measures.values(), width=2)
        return Table([Column("Class", 2.4), *columns], rows, note)

    yield table(
        _JUDGING,
        False,
        "Over answered items. Precision: when it says this class, how often it is right. Recall: "
        "how much of the class it finds. Specificity: how much of the rest it leaves alone. NPV: "
        "when it says another class, how often the item is indeed not of this one.",
    )
    yield table(
        _REACHING,
        False,
        "Over all test items with a reference; retrieval recall is over candidates. What is never "
        "put to the judge cannot be found, so end-to-end recall cannot exceed candidate recall.",
    )
    if sets := int(lane.is_set.sum()):
        accuracy = rate_text(lane.overall["accuracy_without_response_sets"])
        note = (
            f"The same without the {count(sets, 'item')} on which several outcomes are acceptable. "
            f"Accuracy is then {accuracy}."
        )
        yield table(_JUDGING, True, note)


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
    rows = [
        (
            Cell(percent(threshold), detail="Registered" if threshold == own else ""),
            *map(rate_cell, result.lane.at_threshold(threshold)),
        )
        for threshold in sorted({*_THRESHOLDS, *([] if own is None else [own])})
    ]
    numbers = numeric("Coverage", "Risk", width=2)
    note = "A threshold chosen from these test results needs new items to confirm it."
    return Table([Column("Least confidence to answer", 3), *numbers], rows, note)


def _calibration(result: LaneResult) -> Iterator[Block]:
    fit = result.lane.calibration
    if not (fit and result.terms.confidence_is_probability):
        yield Paragraph("No calibration is shown: confidence is not declared a probability.", True)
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
    note = "Strata are smaller than the lane, and among many some differ by chance."
    if hidden:
        note += (
            f" A stratum with fewer than {smallest} scored items is suppressed, and with it one "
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
            f"and flagged {len(rated.ambiguous):,} as ambiguous. Alpha is 1 for full agreement, "
            "and 0 for chance.",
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
