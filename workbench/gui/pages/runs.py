"""The table of runs, and the case-by-trial grid, with what can be done to each."""

from collections.abc import Sequence

from workbench.actions.rulings import restore_runs
from workbench.base.formatting import joined
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs import rulings
from workbench.gui.dialogs.trial_viewer import TrialViewer
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import RowTable
from workbench.report import words
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

_MOST_TRIAL_COLUMNS = 6


def _run_cell(trial: Trial) -> Cell:
    if trial.status is RunStatus.COUNTED:
        return Cell(trial.id, detail=trial.case_id)
    tone = Tone.INFO if trial.status is RunStatus.UNASSIGNED else Tone.MUTED
    return Cell(
        f"{trial.id}, {trial.status}", tone, trial.case_id or trial.run.path.rpartition("/")[2]
    )


class RunTable(RowTable[Trial]):
    def __init__(self, context: Context, name: str, empty: str, *, faults: bool = False) -> None:
        columns: list[TableColumn[Trial]] = [
            TableColumn("Run and case", _run_cell, 1.9),
            TableColumn("Outcome", words.outcome_cell, 1.8),
            TableColumn("The tool said", words.tool_cell, 1.7),
            TableColumn("Violated expectation, and effects", self._why_cell, 3),
            TableColumn("Record", words.record_cell, 1.35),
            number_column("Calls", lambda t: t.run.model_calls, 0.65, words.number, "Model calls"),
            number_column("Time", lambda t: t.run.latency_s, 0.75, words.seconds),
        ]
        super().__init__(context, name, columns, lambda trial: trial.id, empty=empty)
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
            lambda rows: any(t.statement.exclusion or t.statement.before_fault for t in rows),
        )
        self.activated.connect(self._view)

    def _why_cell(self, trial: Trial) -> Cell:
        return words.stop_and_effects_cell(trial, self.context.sprint)

    def _view(self, trial: Trial) -> None:
        TrialViewer(self, self.context, trial.id, self.model.shown_ids).open()


class CaseGrid(RowTable[Case]):
    """A case a row and a trial a column. Opening a cell opens that trial."""

    def __init__(self, context: Context, name: str, empty: str) -> None:
        self._first = TableColumn[Case](
            "Case", lambda case: Cell(case.id, detail=case.description), 2
        )
        super().__init__(
            context, name, [self._first], lambda case: case.id, empty=empty, row_height=48
        )
        self.activated.connect(self._open)

    def present_cases(self, cases: Sequence[Case]) -> None:
        wanted = self.context.project.plan.targets.trials_per_case
        most = max([wanted, *(len(case.trials) for case in cases)])
        across = min(most, _MOST_TRIAL_COLUMNS)
        columns = [self._first]
        columns += [self._trial_column(place, wanted) for place in range(across)]
        if most > across:
            columns.append(
                TableColumn("All trials", lambda case: words.observed_text(case.trials), 1.6)
            )
        self.present(cases, columns)

    def _trial_column(self, place: int, wanted: int) -> TableColumn[Case]:
        def read(case: Case) -> Cell:
            if place >= len(case.trials):
                missing = place < len(case.trials) + wanted - case.valid_trials
                return Cell("To run" if missing else "", Tone.MUTED)
            trial = case.trials[place]
            outcome, run = words.outcome_cell(trial), trial.run
            calls = f"{run.model_calls} model calls" if run.model_calls else ""
            usual = joined(trial.id, words.seconds(run.latency_s), calls)
            return Cell(
                outcome.text, outcome.tone, outcome.detail or words.stop_text(trial) or usual
            )

        return TableColumn(f"Trial {place + 1}", read, 1.35, filled=True)

    def _open(self, case: Case, section: int) -> None:
        if case.trials:
            trial = case.trials[min(max(section - 1, 0), len(case.trials) - 1)]
            among = [each.id for shown in self.model.shown for each in shown.trials]
            TrialViewer(self, self.context, trial.id, among).open()
