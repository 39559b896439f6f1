"""Sections 5 and 6: the representative cases and the fault campaign. What went wrong leads."""

from collections.abc import Iterator, Sequence
from statistics import median_low

from workbench.base.formatting import count, joined, listing
from workbench.document.blocks import Block, Cell, Column, Heading, Paragraph, Table, Tiles
from workbench.document.capping import gravity
from workbench.document.tone import Tone
from workbench.report import disclosures, figures, words
from workbench.report.edition import Edition
from workbench.report.sections.account import account
from workbench.report.sections.common import Row, capped
from workbench.report.sections.reconciliation import reconciliation
from workbench.report.sections.trial_groups import (
    adverse_trials,
    names,
    others_cell,
)
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_matrix import FaultRow, FaultStatus
from workbench.rules.trials.trial import Trial

_MOST_CASES = 25


def representative(sprint: Sprint, edition: Edition) -> Iterator[Block]:
    cases = [case for case in sprint.cases if not case.fault]
    if cases:
        tiles = (figures.verified_tile, figures.over_halt_tile, figures.latency_tile)
        yield Tiles([tile(sprint) for tile in tiles])
        yield from _basis_of_rates(sprint)
    elif sprint.is_workflow:
        yield Paragraph("No representative case has been run.")
    else:
        yield Paragraph(f"{assistants_cases(sprint)} Record checks are not applicable.")
    yield from adverse_trials((t for case in cases for t in case.trials), sprint, edition)
    yield from reconciliation(sprint)
    if cases:
        yield Heading("Case inventory")
        yield _case_table(cases, sprint)
        yield from _splits(sprint)
        yield from _business_exceptions(sprint)
    yield from account(sprint)


def assistants_cases(sprint: Sprint) -> str:
    here = "none has been imported"
    if sprint.methods.cases:
        here = f"{count(sprint.methods.cases, 'case')}, with their results in the annexes"
    return f"An assistant's cases are its test items, vectors and questions: {here}."


def _basis_of_rates(sprint: Sprint) -> Iterator[Block]:
    tally = sprint.tally
    if not tally.metrics["verified_rate"].is_measured:
        return
    inputs = "not recorded"
    if any(trial.run.inputs or trial.run.reference for trial in tally.healthy):
        inputs = words.number(tally.metrics["distinct_inputs"].value)
    has_drift = any(trial.in_fault_case for trial in tally.should_verify)
    yield Paragraph(
        f"The rates are over all trials that should verify"
        f"{', those with a seeded fault included' if has_drift else ''}. "
        "Repeats of one input are not independent, so the intervals rest on "
        f"{disclosures.units_text(sprint)}. Distinct representative inputs: {inputs}. "
        f"Model calls on healthy runs: {_model_calls(tally.healthy) or 'not recorded'}.",
        small=True,
    )


def _model_calls(trials: Sequence[Trial]) -> str:
    calls = [trial.run.model_calls for trial in trials if trial.run.model_calls is not None]
    return f"{sum(calls):,}" if calls else ""


def _case_table(cases: list[Case], sprint: Sprint) -> Table:
    # A case with no trial yet ranks with the undecided.
    ranked = sorted(cases, key=lambda case: min((t.concern for t in case.trials), default=4))
    shown, cut = ranked[:_MOST_CASES], ranked[_MOST_CASES:]
    note = ""
    if cut:
        observed = words.observed_cell([trial for case in cut for trial in case.trials])
        note = f"{count(len(cut), 'more case')} in cases.csv: {observed.text.lower()}."
    columns = [
        Column("Case", 3.5),
        Column("Trials", 1, numeric=True),
        Column("Outcomes", 2.4),
        Column("What was seen", 4.2),
        Column("Model calls", 0.9, numeric=True),
        Column("Median time", 1.05, numeric=True),
    ]
    rows = [_case_row(case, sprint) for case in shown]
    # What the tool did not record takes no column.
    kept = [n for n in range(len(columns)) if any(row[n] != words.NONE for row in rows)]
    return Table([columns[n] for n in kept], [[row[n] for n in kept] for row in rows], note)


def _outcomes(trials: Sequence[Trial]) -> Cell:
    """The worst outcome in its tone, with the others below."""
    observed = words.observed_cell(trials)
    worst, _, others = observed.text.partition(", ")
    return Cell(worst, observed.tone, others)


def _case_row(case: Case, sprint: Sprint) -> Row:
    expects = "" if case.expects_verified else f"(expects: {case.accepts.label.lower()})"
    assigned = sum(trial.is_labelled_by_hand for trial in case.trials)
    by_hand = f"{count(assigned, 'trial')} put here by hand." if assigned else ""
    times = [trial.run.latency_s for trial in case.trials if trial.run.latency_s is not None]
    return (
        Cell(joined(case.id, expects, by=" "), detail=joined(case.description, by_hand, by=" ")),
        f"{case.valid_trials:,}",
        _outcomes(case.trials),
        others_cell(case.trials, sprint),
        _model_calls(case.trials) or words.NONE,
        words.seconds(median_low(times) if times else None),
    )


def _splits(sprint: Sprint) -> Iterator[Block]:
    project, wholes = sprint.facts.project, {case.split_from for case in sprint.cases}
    if splits := [f"{case} by ‘{by}’" for case, by in project.splits.items() if case in wholes]:
        yield Paragraph(f"Split by a column of the log: {listing(splits)}.", small=True)


def _business_exceptions(sprint: Sprint) -> Iterator[Block]:
    project = sprint.facts.project
    rows = [
        (words.reason_cell(g), f"{len(g.trials):,}", words.exception_ruling_cell(g, project))
        for g in sprint.tally.exceptions
    ]
    columns = [Column("Reason", 5.5), Column("Items", 0.9, True), Column("Ruling", 4.3)]
    note = (
        "The tool declined these items by a rule. # stands for a number. Those ruled wrong are "
        "over-halts; the others are outside the verified and over-halt rates. All count as "
        "interventions."
    )
    yield from capped(columns, rows, "trials.csv", note, title="Business exceptions")


def _fault_row(row: FaultRow, sprint: Sprint) -> Row:
    observed = words.observed_cell(row.trials).text if row.trials else ""
    status = words.fault_status_cell(row)
    waiver = words.ruling_text(row.waiver) if row.waiver else ""
    seen = others_cell(row.trials, sprint, named=True)
    if waiver:
        seen = Cell(seen.text, detail=f"{seen.detail}\n{waiver}") if row.trials else Cell(waiver)
    return (
        Cell(row.fault.label, detail=row.fault.description),
        Cell(row.fault.accepts.label, detail="" if row.required else "An optional class"),
        Cell(status.text, status.tone, joined(observed, status.detail, by="; ")),
        seen,
    )


def _gravest_first(row: FaultRow) -> tuple[bool, int]:
    """An accepted halt may still have left a wrong record, and then it leads too."""
    has_adverse = any(trial.is_adverse for trial in row.trials)
    return not has_adverse, gravity(words.fault_status_cell(row).tone)


def _early_halts(sprint: Sprint) -> Iterator[Row]:
    groups: dict[str, list[Trial]] = {}
    for trial in sprint.tally.counted:
        if early := trial.statement.before_fault:
            groups.setdefault(words.ruling_text(early), []).append(trial)
    for ruling, group in groups.items():
        yield names(group, 12), Cell("Halted before its fault", Tone.PLAIN, ruling)


def fault_campaign(sprint: Sprint, edition: Edition) -> Iterator[Block]:
    if not sprint.faults:
        yield Paragraph("Not applicable: an assistant drives no screen in which to seed a fault.")
        return
    yield Tiles([figures.fault_tile(sprint), figures.silent_tile(sprint)])
    over_halts = sprint.tally.metrics["over_halt_rate"].as_share().lower()
    note = (
        "Silent incorrect successes are counted over all trials; the target is none. "
        f"Over-halts, as in section 5: {over_halts}."
    )
    if any(row.trials for row in sprint.faults):
        note += (
            " The faults were designed, not sampled: the results show how the workflow meets "
            "each fault, and not how often it will meet one."
        )
    yield Paragraph(note, small=True)
    yield from adverse_trials((t for row in sprint.faults for t in row.trials), sprint, edition)

    yield Heading("Acceptance matrix")
    shown = [row for row in sprint.faults if row.status is not FaultStatus.OFFERED]
    shown.sort(key=_gravest_first)
    optional = [r.fault.label.lower() for r in sprint.faults if r.status is FaultStatus.OFFERED]
    columns = [
        Column("Fault class", 3.5),
        Column("Expected", 1.7),
        Column("Result", 1.9),
        Column("Observed", 6),
    ]
    note = f"Optional and not run: {listing(optional, 30)}." if optional else ""
    yield Table(columns, [_fault_row(row, sprint) for row in shown], note)
    columns = [Column("Trials", 4), Column("Ruling", 7)]
    yield from capped(columns, list(_early_halts(sprint)), "facts.json", title="Rulings")
