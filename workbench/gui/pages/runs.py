"""The table of runs, and the case-by-trial grid, with what can be done to each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.actions.rulings import restore_runs
from workbench.base.formatting import joined
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs import rulings
from workbench.gui.dialogs.trial_viewer import TrialViewer
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import Contents, RowTable
from workbench.report import words
from workbench.rules.sprint.binding import Link
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

_RANKS = ("Worst trial", "2nd worst", "3rd worst", "4th worst", "5th worst", "6th worst")
_MOST_TRIAL_COLUMNS = len(_RANKS)
_BESIDE_TOTALS = 3
_SHOWN_BESIDE_A_CASE = (
    RunStatus.UNFINISHED,
    RunStatus.LEFT_OUT,
    RunStatus.EXCLUDED,
    RunStatus.COPIED,
)


def names_of(trials: Iterable[Trial]) -> list[str]:
    """The ids and references by which a filter finds the row that holds these trials."""
    return [name for trial in trials for name in (trial.id, trial.run.reference)]


def _run_cell(trial: Trial) -> Cell:
    if trial.status is RunStatus.COUNTED:
        return Cell(trial.id, detail=trial.case_id)
    tone = Tone.INFO if trial.status is RunStatus.UNASSIGNED else Tone.MUTED
    where = trial.case_id or trial.run.path.rpartition("/")[2]
    if trial.status in (RunStatus.LEFT_OUT, RunStatus.UNFINISHED):  # The outcome says so.
        return Cell(trial.id, Tone.MUTED, where)
    return Cell(f"{trial.id}, {trial.status}", tone, where)


def _adverse_first(case: Case) -> tuple[bool, int]:
    """Sort the cases that have an adverse trial to the top, and leave the rest in order."""
    if case.trials and case.worst_first[0].is_adverse:
        return False, case.worst_first[0].concern
    return True, 0


def _adverse_runs_first(trials: Sequence[Trial]) -> list[Trial]:
    adverse: list[Trial] = []
    others: list[Trial] = []
    for trial in trials:
        is_adverse = trial.status is RunStatus.COUNTED and trial.is_adverse
        (adverse if is_adverse else others).append(trial)
    return sorted(adverse, key=lambda trial: trial.concern) + others


def _totals_cell(case: Case) -> Cell:
    """Count a case's trials by outcome. The worst outcome has a line to itself."""
    if not case.trials:
        return Cell("")
    worst, _, rest = words.observed_text(case.worst_first).partition(", ")
    return Cell(worst, words.trial_tone(case.worst_first[0]), rest)


def _is_ruled_on(trial: Trial) -> bool:
    stated = trial.statement
    return bool(stated.exclusion or stated.before_fault or stated.bundle)


class RunTable(RowTable[Trial]):
    def __init__(self, context: Context, name: str, empty: str, *, faults: bool = False) -> None:
        columns: list[TableColumn[Trial]] = [
            TableColumn("Run and case", _run_cell, 1.9),
            TableColumn("Outcome", words.outcome_cell, 1.6),
            TableColumn("The tool said", words.tool_cell, 2.3),
            TableColumn("Cause, and effects", self._why_cell, 2.9),
            TableColumn("Record", words.record_cell, 1.35),
            number_column("Calls", lambda t: t.run.model_calls, 0.65, words.number, "Model calls"),
            number_column("Time", lambda t: t.run.latency_s, 0.75, words.seconds),
        ]
        super().__init__(context, name, columns, lambda trial: trial.id, empty=empty)
        # The items of a queue give the room of the tool's own outcome to their references.
        run, outcome, _, why, *rest = self._usual = columns
        reference = TableColumn[Trial]("Reference", lambda trial: trial.run.reference, 1.5)
        why = replace(why, title="What went wrong")
        self._with_reference = [run, reference, replace(outcome, width=2.4), why, *rest]
        self.add_action("View", lambda rows: self._view(rows[0]), edits=False)
        self.add_action("Record check…", lambda rows: rulings.record_check(self, context, rows))
        if faults:
            self.add_action(
                "Halted early…",
                lambda rows: rulings.flag_before_fault(self, context, rows),
                lambda rows: bool(rows) and all(trial.outcome is Outcome.HALT for trial in rows),
            ).setToolTip("The run halted before its fault was injected")
        else:
            self.add_action(
                "Assign…",
                lambda rows: rulings.assign_runs(self, context, rows),
                lambda rows: bool(rows) and all(not t.case_id or t.case_is_stated for t in rows),
            )
        self.add_action("Exclude…", lambda rows: rulings.exclude_runs(self, context, rows))
        self.add_action(
            "Restore",
            lambda rows: context.change(restore_runs, [t.id for t in rows]),
            lambda rows: any(map(_is_ruled_on, rows)),
        )
        self._count_here = self.add_action(
            "Count here…",
            lambda rows: rulings.count_for_bundle(self, context, rows),
            lambda rows: bool(rows) and all(map(self._could_count_here, rows)),
        )
        self._count_here.setToolTip("State that these ran the bundle under qualification")
        self.selection_changed.connect(self._offer_counting)
        self.activated.connect(self._view)

    def present_runs(self, trials: Sequence[Trial]) -> None:
        """Show the runs, the adverse ones first, with their references if any has one."""

        def contents() -> Contents[Trial]:
            has_references = any(trial.run.reference for trial in trials)
            columns = self._with_reference if has_references else self._usual
            return _adverse_runs_first(trials), columns

        self.prepare(len(trials), contents)

    def _could_count_here(self, trial: Trial) -> bool:
        """Whether it names no bundle, and came in while another was under qualification."""
        chosen = self.context.sprint.binding.chosen
        is_void = trial.status is RunStatus.VOID
        return is_void and chosen is not None and chosen.link(trial.run) is Link.STATEMENT

    def _offer_counting(self) -> None:
        """Show the button only where it applies, since it seldom does and room is short."""
        self._count_here.setVisible(self._count_here.isEnabled() and not self.context.read_only)

    def _why_cell(self, trial: Trial) -> Cell:
        return words.stop_and_effects_cell(trial, self.context.sprint)

    def _view(self, trial: Trial) -> None:
        TrialViewer(self, self.context, trial.id, self.model.shown_ids).open()


class CaseGrid(RowTable[Case]):
    """A case a row and a trial a column, the worst trials first. Opening a cell opens its trial."""

    def __init__(self, context: Context, name: str, empty: str) -> None:
        self._first = TableColumn[Case](
            "Case", self._case_cell, 2, unseen=lambda case: names_of(case.trials)
        )
        self._uncounted: dict[RunStatus, Counter[str]] = {}
        self._across = 0
        super().__init__(
            context, name, [self._first], lambda case: case.id, empty=empty, row_height=48
        )
        self.view.whole = [_RANKS[0], "All trials"]
        self.activated.connect(self._open)

    def _case_cell(self, case: Case) -> Cell:
        uncounted = (
            f"{totals[case.id]:,} {status.label.lower()}"
            for status, totals in self._uncounted.items()
            if totals[case.id]
        )
        return Cell(case.id, detail=joined(*uncounted, case.description))

    def present_cases(self, cases: Sequence[Case]) -> None:
        by_status = self.context.sprint.tally.by_status
        self._uncounted = {
            status: Counter(trial.case_id for trial in by_status[status])
            for status in _SHOWN_BESIDE_A_CASE
        }
        wanted = self.context.project.plan.targets.trials_per_case
        most = max([wanted, *(len(case.trials) for case in cases)])
        across = self._across = most if most <= _MOST_TRIAL_COLUMNS else _BESIDE_TOTALS

        def contents() -> Contents[Case]:
            columns = [self._first]
            columns += [self._trial_column(place, wanted) for place in range(across)]
            if most > across:
                totals = {case.id: _totals_cell(case) for case in cases}
                columns.append(TableColumn("All trials", lambda case: totals[case.id], 2.6))
            if across > 1:
                columns[1] = replace(columns[1], width=2.6)  # Room for the longest outcome.
            return sorted(cases, key=_adverse_first), columns

        self.prepare(sum(len(case.trials) for case in cases), contents)

    def _trial_column(self, place: int, wanted: int) -> TableColumn[Case]:
        def read(case: Case) -> Cell:
            if place >= len(case.trials):
                missing = place < len(case.trials) + wanted - case.valid_trials
                return Cell("To run" if missing else "", Tone.MUTED)
            trial = case.worst_first[place]
            outcome, run = words.outcome_cell(trial), trial.run
            calls = f"{run.model_calls} model calls" if run.model_calls else ""
            usual = joined(trial.id, words.seconds(run.latency_s), calls)
            detail = outcome.detail or words.stop_text(trial)
            if run.reference:
                return Cell(outcome.text, outcome.tone, joined(run.reference, detail))
            return Cell(outcome.text, outcome.tone, detail or usual)

        return TableColumn(_RANKS[place], read, 1.6, filled=True)

    def _sought(self, case: Case) -> Trial | None:
        """The trial whose id or reference is what the filter holds."""
        wanted = self.filter.text().strip().casefold()
        named = (t for t in case.worst_first if wanted in map(str.casefold, names_of([t])))
        return next(named, None) if wanted else None

    def _open(self, case: Case, section: int) -> None:
        if case.trials:
            if 0 < section <= self._across:
                trial = case.worst_first[min(section, len(case.trials)) - 1]
            else:
                trial = self._sought(case) or case.worst_first[0]
            among = [each.id for shown in self.model.shown for each in shown.worst_first]
            TrialViewer(self, self.context, trial.id, among).open()
