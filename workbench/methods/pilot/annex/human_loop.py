"""The human-loop experiment and the planned sample sizes, as blocks."""

from collections.abc import Callable, Iterator

from workbench.base.formatting import percent
from workbench.document.blocks import Block, Cell, Column, Fields, Heading, Paragraph, Table
from workbench.document.tone import Tone
from workbench.methods.pilot.annex.cells import difference_cell, number_cell, rate_cell, share_text
from workbench.methods.pilot.planning import sample_sizes
from workbench.methods.pilot.results import Results
from workbench.methods.pilot.settings import Assumptions, Planning
from workbench.rules.metric import Metric


def _counted(metric: Metric) -> Cell:
    shown = rate_cell(metric)
    text = f"{shown.text} ({share_text(metric)})" if metric.is_measured else shown.text
    return Cell(text, shown.tone, shown.detail)


_OUTCOMES: dict[str, tuple[str, Callable[[Metric], Cell]]] = {
    "reviewers": ("Reviewers", lambda metric: number_cell(metric, 0)),
    "accuracy": ("Right decisions (primary)", _counted),
    "seconds_p50": ("Median time", lambda metric: number_cell(metric, 0, " s")),
    "correction_rate": ("Wrong at first, then corrected", _counted),
    "spoil_rate": ("Right at first, then spoilt", _counted),
    "reliance_when_wrong": ("Followed a wrong suggestion", _counted),
    "override_rate": ("Overrode the suggestion", _counted),
    "override_when_right": ("Overrode a right suggestion", _counted),
    "usefulness": ("Mean usefulness", number_cell),
    "change_with_exposure": ("Later half against earlier", difference_cell),
}


def _reading(metric: Metric) -> Cell:
    if metric.low is None or metric.high is None:
        return Cell("Too few reviewers or items to say", Tone.MUTED)
    if metric.low > 0:
        return Cell("More often right", Tone.GOOD)
    if metric.high < 0:
        return Cell("Less often right", Tone.BAD)
    return Cell("No clear difference", detail="That does not show them equal")


def loop_blocks(results: Results) -> Iterator[Block]:
    loop, assignment = results.loop, results.settings.assignment
    yield Heading("Does it help the people who use it?")
    if loop is None:
        yield Paragraph("Not measured: no reviews have been imported.")
        return
    rows = [
        (
            Cell(first.label, detail=f"against: {second.label.lower()}"),
            difference_cell(own["accuracy"]),
            _reading(own["accuracy"]),
            difference_cell(own["seconds"], 1, " s"),
        )
        for (first, second), own in loop.differences.items()
    ]
    drawn = "No random assignment is on record, so a difference may lie in the reviewers."
    if assignment:
        drawn = f"Reviewers were assigned to arms at random, with the seed {assignment.seed}."
    if rows:
        columns = [Column("Arm", 3), Column("Accuracy", 2, True), Column("Reading", 3.2)]
        note = (
            f"{drawn} The 95% intervals allow for reviewers and items both repeating. Each stands "
            "alone: none is widened for the number of comparisons."
        )
        yield Table([*columns, Column("Mean time", 2, True)], rows, note)
    yield Table(
        [Column("Outcome", 3.2), *(Column(arm.label, 2.6, numeric=True) for arm in loop.arms)],
        [
            (label, *(show(own[name]) for own in loop.arms.values()))
            for name, (label, show) in _OUTCOMES.items()
        ],
        "Reviews are not weighted.",
    )


def planning_fields(planning: Planning, assumptions: Assumptions) -> Fields:
    sizes = sample_sizes(planning, assumptions)

    def needed(size: int, to_sample: int, why: str) -> Cell:
        among = f" on which the error can occur, out of about {to_sample:,}"
        return Cell(f"{size:,} items{'' if to_sample == size else among}", detail=why)

    bound = Cell("Withheld", Tone.MUTED, sizes.withheld)
    if sizes.for_bound and sizes.to_sample_for_bound:
        why = "With no error among them, at 95% confidence."
        bound = needed(sizes.for_bound, sizes.to_sample_for_bound, why)
    why = (
        f"At a rate near {percent(planning.expected_rate)}, with a design effect of "
        f"{planning.design_effect:g}."
    )
    return Fields(
        [
            (
                f"An interval {planning.width * 100:g} points wide",
                needed(sizes.for_width, sizes.to_sample_for_width, why),
            ),
            (f"An error below {percent(planning.bound)}", bound),
        ]
    )
