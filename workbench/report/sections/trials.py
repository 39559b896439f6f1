"""Sections 5 and 6: the representative cases and the fault campaign."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from workbench.base.formatting import count, joined, listing
from workbench.document.blocks import Block, Cell, Column, Heading, Paragraph, Table, Tiles
from workbench.document.capping import gravity
from workbench.document.tone import Tone
from workbench.model.evidence.run import CheckSource
from workbench.report import disclosures, figures, words
from workbench.report.sections.common import MOST_ROWS, Row, capped
from workbench.report.sections.reconciliation import reconciliation
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_matrix import FaultRow, FaultStatus
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

MOST_ADVERSE_ROWS = 200


def _severity_rank(trial: Trial) -> tuple[bool, int]:
    silent = trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS
    return (not silent, gravity(words.trial_tone(trial)))


def _run_cell(trial: Trial) -> Cell:
    return Cell(trial.id, detail=trial.run.reference)


def _outcome_cell(trial: Trial, covered: frozenset[str]) -> Cell:
    outcome = words.outcome_cell(trial)
    return replace(outcome, detail="The sample stands for it") if trial.id in covered else outcome


def _trial_table(trials: Sequence[Trial], sprint: Sprint) -> Iterator[Block]:
    """Tabulate every trial where they are few; otherwise the worst, with the rest counted."""
    shown, note = trials, ""
    covered = sprint.tally.samples.covered
    if len(trials) > MOST_ROWS:
        rest = [t for t in trials if words.trial_tone(t) is not Tone.GOOD and t.id not in covered]
        unruled = sum(trial.awaits_ruling and not trial.is_adverse for trial in rest)
        rest = [trial for trial in rest if trial.is_adverse or not trial.awaits_ruling]
        rest.sort(key=attrgetter("concern"))
        shown, cut = rest[:MOST_ADVERSE_ROWS], rest[MOST_ADVERSE_ROWS:]
        by_sample = sum(trial.id in covered for trial in trials)
        adverse = sum(trial.is_adverse for trial in cut)
        totals = {
            "that ended as expected": len(trials) - len(rest) - by_sample - unruled,
            "for which the random sample stands": by_sample,
            "that did not end as expected": adverse,
            "that the tool declined for a reason not yet ruled on": unruled,
            "still undecided": len(cut) - adverse,
        }
        left_out = listing(f"{count(n, 'trial')} {what}" for what, n in totals.items() if n)
        note = f"Not shown: {left_out}. All are in trials.csv." if left_out else ""
    if not shown:
        yield Paragraph(note or "No trials have been imported.")
        return
    columns = [
        Column("Run and case", 2.55),
        Column("Outcome", 1.65),
        Column("The tool said", 2.85),
        Column("Violated expectation, and effect verdicts", 3.9),
        Column("Record", 1.35),
        Column("Model calls", 0.95, numeric=True),
        Column("Time", 1.1, numeric=True),
    ]
    rows = [
        (
            Cell(
                words.run_text(trial),
                detail=trial.case_id + (", as assigned" if trial.case_is_stated else ""),
            ),
            _outcome_cell(trial, covered),
            words.tool_cell(trial),
            words.stop_and_effects_cell(trial, sprint),
            words.record_cell(trial),
            words.number(trial.run.model_calls),
            words.seconds(trial.run.latency_s),
        )
        for trial in shown
    ]
    yield Table(columns, rows, note)


def _case_row(case: Case) -> Row:
    name = Cell(case.id, detail=case.description)
    return (name, case.accepts.label, f"{case.valid_trials:,}", words.observed_cell(case.trials))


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


def representative(sprint: Sprint) -> Iterator[Block]:
    cases = [case for case in sprint.cases if not case.fault]
    metrics = sprint.tally.metrics
    if not cases and not sprint.is_workflow:
        here = "none has been imported"
        if sprint.methods.cases:
            here = f"{count(sprint.methods.cases, 'case')} here, with their results in the annexes"
        yield Paragraph(
            f"An assistant's cases are its test items, vectors and questions: {here}. "
            "Record checks are not applicable."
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
            inputs = "not recorded"
            if any(t.run.inputs or t.run.reference for t in sprint.tally.healthy):
                inputs = words.number(metrics["distinct_inputs"].value)
            yield Paragraph(
                "These rates are over all trials that should verify, any of benign drift included. "
                "Repeats of one input are not independent, so the intervals rest on "
                f"{disclosures.units_text(sprint)}. Distinct representative inputs: "
                f"{inputs}. Model calls on healthy runs: "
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
        yield from _splits(sprint)
        yield from _business_exceptions(sprint)
        if figure := figures.latency_figure(sprint):
            yield figure
    yield from reconciliation(sprint)
    if cases:
        yield Heading("Trials")
        yield from _trial_table([trial for case in cases for trial in case.trials], sprint)
    if sprint.tally.counted or sprint.tally.not_counted.total():
        yield Heading("Account of executions")
        yield disclosures.account_table(sprint)
    yield from _uncounted(sprint)
    if samples := disclosures.samples_table(sprint):
        yield Heading("Random sample of record checks")
        yield samples
    yield from _checks_by_people(sprint)


def _why_not_counted(trial: Trial) -> Cell:
    exclusion = trial.statement.exclusion
    if trial.status is RunStatus.EXCLUDED and exclusion:
        title = "Excluded as a fault of the test rig" if exclusion.rig_fault else "Excluded"
        return Cell(title, detail=words.ruling_text(exclusion))
    if trial.status is RunStatus.VOID:
        explained = words.ruling_text(exclusion) if exclusion else ""
        return Cell("Void", detail=joined(trial.link.label, explained, by=". "))
    no_case = "It has no case" if trial.status is RunStatus.UNASSIGNED else ""
    return Cell(trial.status.label, detail=no_case)


def _uncounted(sprint: Sprint) -> Iterator[Block]:
    runs = [trial for trial in sprint.trials if trial.status is not RunStatus.COUNTED]
    runs.sort(key=lambda trial: (_severity_rank(trial)[0], trial.status is RunStatus.VOID))
    rows = []
    for trial in runs:
        tone = words.trial_tone(trial)
        if trial.is_adverse and tone is not Tone.BAD:
            tone = Tone.WARN
        name = words.outcome_name(trial)
        outcome, why = Cell(name, tone, words.stop_text(trial)), _why_not_counted(trial)
        rows.append(
            (_run_cell(trial), trial.case_id or words.NONE, outcome, words.record_cell(trial), why)
        )
    columns = [
        Column("Run", 1.5),
        Column("Case", 2),
        Column("Outcome", 3),
        Column("Record", 1.3),
        Column("Why", 4.4),
    ]
    yield from capped(columns, rows, "trials.csv", title="Runs that are not counted")


def _checks_by_people(sprint: Sprint) -> Iterator[Block]:
    checked = [t for t in sprint.trials if any(c.source is CheckSource.PERSON for c in t.checks)]
    rows = []
    for trial in checked:
        record = words.record_cell(trial)
        if trial.check_was_corrected and record.tone is not Tone.BAD:
            record = Cell(record.text, Tone.WARN, "As corrected")
        rows.append((_run_cell(trial), record, "\n".join(map(words.check_text, trial.checks))))
    columns = [Column("Run", 1.4), Column("Record", 1.6), Column("How, and by whom", 7.4)]
    yield from capped(columns, rows, "facts.json", title="Record checks made by people")


def _fault_row(row: FaultRow) -> Row:
    ids = listing((trial.id for trial in sorted(row.trials, key=_severity_rank)), 4)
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
            yield _run_cell(trial), Cell("Halted before its fault", detail=words.ruling_text(early))


def fault_campaign(sprint: Sprint) -> Iterator[Block]:
    if not sprint.faults:
        yield Paragraph("Not applicable: an assistant drives no screen in which to seed a fault.")
        return
    yield Tiles(figures.fault_tiles(sprint))
    note = "Silent incorrect successes are counted over all trials; the target is none."
    if any(row.trials for row in sprint.faults):
        note += (
            " The faults were designed, not sampled: the results show how the workflow meets "
            "each fault, and not how often it will meet one."
        )
    yield Paragraph(note, small=True)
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
