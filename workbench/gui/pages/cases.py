"""The representative cases and their trials, and every run of the project."""

from collections.abc import Iterator

from workbench.actions.splitting import join_case
from workbench.actions.work_list import describe_progress, sampled_trials
from workbench.base.formatting import count
from workbench.document.tone import Tone
from workbench.gui.dialogs.check_sample import sample_checks, sample_label
from workbench.gui.dialogs.splitting import split_case
from workbench.gui.pages.campaign.tab import CampaignTabs
from workbench.gui.pages.exceptions import ExceptionTable
from workbench.gui.pages.page import Page
from workbench.gui.pages.runs import CaseGrid, RunTable
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Banner, button, scrolling
from workbench.gui.widgets.chart import ChartView
from workbench.gui.widgets.tiles import TileRow
from workbench.report import figures
from workbench.rules.finding import refs
from workbench.rules.trials.trial import Outcome, RunStatus

_NO_LATENCY = "No representative trial has a latency yet."
_TILES = (figures.verified_tile, figures.silent_tile, figures.over_halt_tile, figures.latency_tile)


class CasesPage(Page):
    lead = "Ordinary work, run several times a case and checked in the system of record."

    def build(self) -> Iterator[None]:
        context = self.context
        self.tiles = TileRow(context)
        self.body.addWidget(self.tiles)
        self._loose = Banner("strong")
        self._loose.line.addWidget(button("Show them", self._show_loose))
        self._unchecked = Banner("strong")
        self._sample = self.action("Draw a sample…", lambda: sample_checks(self, context))
        self._unchecked.line.addWidget(button("Show the runs", self._show_unchecked))
        self._unchecked.line.addWidget(self._sample)
        self.grid = self.tables["case"] = CaseGrid(
            context, "Cases", "No cases yet. Name them on the Plan step, or import runs."
        )
        self._add_split_actions()
        self.add_tab("Cases", self._loose, self._unchecked, self.grid)
        self.exceptions = self.tables["exception"] = ExceptionTable(context)
        self._exceptions_tab = self.add_tab("Business exceptions", self.exceptions)
        self.runs = self.tables["run"] = RunTable(
            context, "Runs", "No runs yet. Drop a run or campaign folder on this window."
        )
        self.add_tab("All runs", self.runs)
        self._latency = ChartView()
        self._dots = DebouncedTask(self)
        self._dots.succeeded.connect(lambda figure: self._latency.present(figure, _NO_LATENCY))
        self.refresh_in_view(self.add_tab("Latency", scrolling(self._latency)), self._draw_latency)
        yield
        self.campaign = None if context.read_only else CampaignTabs(self)

    def _add_split_actions(self) -> None:
        context = self.context
        self.grid.add_action(
            "Split…",
            lambda rows: split_case(self, context, rows[0].whole),
            lambda rows: len(rows) == 1 and any(t.run.is_table_row for t in rows[0].trials),
        ).setToolTip("Make a case of each value in a column of the log")
        self.grid.add_action(
            "Join again",
            lambda rows: context.change(join_case, rows[0].whole),
            lambda rows: (
                len({case.whole for case in rows}) == 1 and rows[0].whole in context.project.splits
            ),
        ).setToolTip("Undo the split that made this case")

    def _draw_latency(self) -> None:
        sprint = self.context.sprint
        self._dots.work_out(lambda: figures.latency_figure(sprint), at_once=self.context.is_small)

    def _show_loose(self) -> None:
        loose = self.context.sprint.tally.by_status[RunStatus.UNASSIGNED]
        self.reveal(refs("run", (trial.id for trial in loose)))

    def _to_check(self) -> list[str]:
        """The runs of the sample if there is one, and else every unchecked success."""
        sprint = self.context.sprint
        unchecked = (t for t in sprint.tally.counted if t.outcome is Outcome.UNVERIFIED)
        return [trial.id for trial in sampled_trials(sprint) or unchecked]

    def _show_unchecked(self) -> None:
        self.reveal(refs("run", self._to_check()))

    def _present_checks(self) -> None:
        sprint = self.context.sprint
        sample = sampled_trials(sprint)
        unchecked = int(sprint.tally.metrics["unverified"].value or 0)
        self._unchecked.setHidden(not (sample or unchecked))
        if sample:
            title, advice = describe_progress(sprint), "Import the work list once it is filled in."
            if all(trial.found for trial in sample):
                advice = "The sample is complete."
        elif not unchecked:
            return
        else:
            title = f"{count(unchecked, 'success', 'successes')} not checked yet"
            advice = "Check each record, or a random sample of them."
        self._unchecked.present(Tone.INFO, title, advice)
        label = "" if self.context.read_only else sample_label(sprint)
        self._sample.setText(label)
        self._sample.setHidden(not label)

    def refresh(self) -> None:
        sprint = self.context.sprint
        self.tiles.work_out(lambda: [tile(sprint) for tile in _TILES])
        self.grid.present_cases([case for case in sprint.cases if not case.fault])
        self.runs.present_runs(sprint.trials)
        self.exceptions.present(sprint.tally.exceptions)
        self.show_tab(self._exceptions_tab, bool(sprint.tally.exceptions))
        self._present_checks()
        loose = sprint.tally.by_status[RunStatus.UNASSIGNED]
        self._loose.setHidden(not loose)
        self._loose.present(
            Tone.INFO,
            f"{count(len(loose), 'run')} with no case",
            "A run counts only once it is assigned.",
        )
