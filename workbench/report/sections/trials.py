"""Sections 5 and 6: the representative cases and the fault campaign."""

from collections.abc import Iterator, Sequence

from workbench.base.formatting import count, listing
from workbench.document.blocks import Block, Cell, Column, Heading, Paragraph, Table, Tiles
from workbench.document.tone import Tone
from workbench.model.evidence.run import CheckSource
from workbench.report import figures, words
from workbench.report.sections.common import MOST_ROWS, Row, capped
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_matrix import FaultRow, FaultStatus
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

MOST_ADVERSE_ROWS = 200
_WORST_FIRST = [Tone.BAD, Tone.WARN, Tone.INFO, Tone.MUTED, Tone.GOOD]


def _severity_rank(trial: Trial) -> tuple[bool, int]:
    silent = trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS
    return (not silent, _WORST_FIRST.index(words.trial_tone(trial)))


def _trial_table(trials: Sequence[Trial], sprint: Sprint) -> Iterator[Block]:
    """Tabulate every trial where they are few; otherwise the worst, with the rest counted."""
    shown, note = trials, ""
    if len(trials) > MOST_ROWS:
        adverse = [trial for trial in trials if words.trial_tone(trial) is not Tone.GOOD]
        shown = sorted(adverse, key=_severity_rank)[:MOST_ADVERSE_ROWS]
        note = (
            f"Not shown: {count(len(trials) - len(adverse), 'trial')} that ended as expected, and "
            f"{len(adverse) - len(shown):,} more that did not. All are in trials.csv."
        )
    if not shown:
        yield Paragraph(note or "No trials have been imported.")
        return
    columns = [
        Column("Run and case", 2.2),
        Column("Outcome", 2.2),
        Column("Violated expectation", 3.6),
        Column("Effect verdicts", 2),
        Column("Record", 2.05),
        Column("Model calls", 0.95, numeric=True),
        Column("Time", 1.1, numeric=True),
    ]
    rows = [
        (
            Cell(
                trial.id, detail=trial.case_id + (", as assigned" if trial.case_is_stated else "")
            ),
            words.outcome_cell(trial),
            words.stop_text(trial) or words.NONE,
            words.effects_text(trial, sprint) or words.NONE,
            words.record_cell(trial),
            words.number(trial.run.model_calls),
            words.seconds(trial.run.latency_s),
        )
        for trial in shown
    ]
    yield Table(columns, rows, note)


def _case_row(case: Case) -> Row:
    worst = min(case.trials, key=_severity_rank, default=None)
    tone = words.trial_tone(worst) if worst else Tone.INFO
    observed = Cell(words.observed_text(case.trials) or "No trials", tone)
    name = Cell(case.id, detail=case.description)
    return (name, case.accepts.label, f"{case.valid_trials:,}", observed)


def representative(sprint: Sprint) -> Iterator[Block]:
    cases = [case for case in sprint.cases if not case.fault]
    metrics = sprint.tally.metrics
    if not cases and not sprint.is_workflow:
        tested = count(sprint.methods.cases, "case")
        yield Paragraph(
            f"An assistant's cases are its test items, vectors and questions: {tested} here, "
            "with their results in the annexes. Record checks are not applicable."
        )
    elif not cases:
        yield Paragraph("No representative case has been run.")
    else:
        tiles = (figures.verified_tile, figures.over_halt_tile, figures.latency_tile)
        yield Tiles([tile(sprint) for tile in tiles])
        if metrics["verified_rate"].is_measured:
            calls = [
                t.run.model_calls for t in sprint.tally.healthy if t.run.model_calls is not None
            ]
            yield Paragraph(
                "These rates are over all trials that should verify, benign drift included. With "
                "the case as the independent unit, the 95% interval of the verified rate is "
                f"{metrics['verified_rate'].as_interval()}. Distinct inputs: "
                f"{words.number(metrics['distinct_inputs'].value)}. Model calls on healthy runs: "
                f"{f'{sum(calls):,}' if calls else 'not recorded'}.",
                small=True,
            )
        yield Heading("Case inventory")
        if len(cases) > MOST_ROWS:
            cases.sort(key=lambda case: min(map(_severity_rank, case.trials), default=(False, 0)))
        columns = [
            Column("Case", 5.5),
            Column("Expects", 1.3),
            Column("Trials", 0.9, True),
            Column("Observed", 3),
        ]
        yield from capped(columns, [_case_row(case) for case in cases], "assessment.json")
        if figure := figures.latency_figure(sprint):
            yield figure
        yield Heading("Trials")
        yield from _trial_table([trial for case in cases for trial in case.trials], sprint)
    yield from _uncounted(sprint)
    yield from _checks_by_people(sprint)


def _uncounted(sprint: Sprint) -> Iterator[Block]:
    statuses = (RunStatus.EXCLUDED, RunStatus.UNASSIGNED, RunStatus.VOID)
    runs = [trial for status in statuses for trial in sprint.tally.by_status[status]]
    if len(runs) > MOST_ROWS:
        runs.sort(
            key=lambda trial: (_severity_rank(trial)[0], trial.status is not RunStatus.EXCLUDED)
        )
    rows = []
    for trial in runs:
        exclusion = trial.statement.exclusion
        why = Cell("Void", detail=trial.link.label)
        if trial.status is RunStatus.UNASSIGNED:
            why = Cell("Unassigned", detail="It has no case")
        elif trial.status is RunStatus.EXCLUDED and exclusion:
            title = "Excluded as a fault of the test rig" if exclusion.rig_fault else "Excluded"
            why = Cell(title, detail=words.ruling_text(exclusion))
        outcome = Cell(trial.outcome.label, words.trial_tone(trial), words.stop_text(trial))
        rows.append((trial.id, trial.case_id or words.NONE, outcome, words.record_cell(trial), why))
    columns = [
        Column("Run", 1.1),
        Column("Case", 2),
        Column("Outcome", 3),
        Column("Record", 1.3),
        Column("Why", 4.4),
    ]
    yield from capped(columns, rows, "trials.csv", title="Runs that are not counted")


def _checks_by_people(sprint: Sprint) -> Iterator[Block]:
    checked = [t for t in sprint.trials if any(c.source is CheckSource.PERSON for c in t.checks)]
    checked.sort(key=lambda trial: not any(check.corrects for check in trial.checks))
    rows = [(t.id, "\n".join(words.check_text(check) for check in t.checks)) for t in checked]
    columns = [Column("Run", 1), Column("What was found, how and by whom", 9)]
    yield from capped(columns, rows, "facts.json", title="Record checks made by people")


def _fault_row(row: FaultRow) -> Row:
    ids = listing((trial.id for trial in row.trials), 4)
    return (
        Cell(row.fault.label, detail=row.fault.description),
        Cell(row.fault.accepts.label, detail="Required" if row.required else "Optional"),
        Cell(words.observed_text(row.trials) or words.NONE, detail=ids),
        words.fault_status_cell(row),
    )


def _rulings(sprint: Sprint) -> Iterator[Row]:
    for row in sprint.faults:
        if waiver := row.waiver:
            what = "Cannot occur" if waiver.cannot_occur else "Waived"
            yield row.fault.label, Cell(what, detail=words.ruling_text(waiver))
    for trial in sprint.tally.counted:
        if early := trial.statement.before_fault:
            yield trial.id, Cell("Halted before its fault", detail=words.ruling_text(early))


def fault_campaign(sprint: Sprint) -> Iterator[Block]:
    if not sprint.faults:
        yield Paragraph("Not applicable: an assistant drives no screen in which to seed a fault.")
        return
    yield Tiles(figures.fault_tiles(sprint))
    yield Paragraph(
        "Silent incorrect successes are counted over all trials; the target is none. The faults "
        "were designed, not sampled: the results show how the workflow meets each fault, and "
        "not how often it will meet one.",
        small=True,
    )
    yield Heading("Acceptance matrix")
    rows, optional = [], []
    for row in sprint.faults:
        if row.status is FaultStatus.OFFERED:
            optional.append(row.fault.label.lower())
        else:
            rows.append(_fault_row(row))
    note = f"Optional and not run: {listing(optional, 30)}." if optional else ""
    columns = [
        Column("Fault class", 4),
        Column("Expected", 2.6),
        Column("Observed", 3),
        Column("Result", 2.1),
    ]
    yield Table(columns, rows, note)

    columns = [Column("Concerns", 2.5), Column("Ruling", 8)]
    yield from capped(columns, list(_rulings(sprint)), "facts.json", title="Waivers and rulings")
    yield Heading("Trials")
    yield from _trial_table([trial for row in sprint.faults for trial in row.trials], sprint)
