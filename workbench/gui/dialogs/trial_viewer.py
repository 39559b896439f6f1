"""One run as a timeline of steps, with the screen before and after each."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QStackedWidget, QTabBar, QWidget

from workbench.base.formatting import count, joined, moment, sentence, shorten
from workbench.document.blocks import Cell, Fields
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs import rulings
from workbench.gui.dialogs.attachments import AttachOnDrop
from workbench.gui.widgets.basic import (
    Banner,
    Stretch,
    Text,
    button,
    column,
    holding,
    named,
    row,
    scrolling,
)
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.log_row import LogRow
from workbench.gui.widgets.picture import Picture
from workbench.gui.widgets.table.model import TableColumn, number_column
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.attachments import attachments_of
from workbench.model.evidence.run import StepResult
from workbench.model.evidence.vocabulary import IdentityVerdict, Verdict, Wrote
from workbench.report import words
from workbench.rules.trials.trial import RunStatus, Trial


class TrialViewer(QDialog):
    def __init__(
        self, parent: QWidget, context: Context, run_id: str, among: Sequence[str]
    ) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context = context
        self._ids = list(among) if run_id in among else [run_id]
        self._place = self._ids.index(run_id)
        self.banner = Banner()
        self._facts = BlockView(context)
        self.steps = RowTable(
            context,
            "Steps of this run",
            [
                TableColumn("Step", self._step_cell, 2.6),
                TableColumn("Result", _result_cell, 2.9),
                number_column("Time", lambda step: step.seconds, 0.9, words.seconds),
            ],
            empty="This tool reports no steps.",
        )
        self.steps.filter.hide()
        self.steps.selection_changed.connect(self._show_pictures)
        self.before = Picture("Screen before the step")
        self.after = Picture("Screen after the step")
        self._before = button("Previous", lambda: self._move(-1), icon="chevron-left")
        self._next = button("Next", lambda: self._move(1), icon="chevron-right")
        self._position = Text(role="muted", wrap=False)

        left = column(Stretch(self.steps, 3), Stretch(scrolling(self._facts), 2), gap=12)
        self._screenshots = self._screens()
        self._log_row = LogRow(context)
        self.finished.connect(self._log_row.forget)
        beside = (Stretch(self._screenshots, 11), Stretch(self._log_row, 9))
        body = row(Stretch(left, 10), *beside, gap=16)
        self.setLayout(column(self.banner, body, self._buttons(), margin=16, gap=12))
        room = parent.window().size()
        width, height = (1040, 540) if self.trial.run.is_table_row else (1240, 820)
        self.resize(min(width, room.width() - 60), min(height, room.height() - 40))
        context.changed.connect(self._refresh)
        AttachOnDrop(self, context, lambda: f"run:{self.trial.id}")
        self._move(0)

    def _screens(self) -> QWidget:
        tabs = self._tabs = named(QTabBar(drawBase=False, expanding=False), "Screens")
        stack = QStackedWidget()
        self._large = Picture("Screen, enlarged")
        before, after = Text("Before", "small"), Text("After", "small")
        both = column(before, Stretch(self.before), after, Stretch(self.after), gap=3)
        stack.addWidget(holding(both))
        stack.addWidget(self._large)
        for label in ("Both", "Before", "After"):
            tabs.addTab(label)
        tabs.currentChanged.connect(lambda tab: stack.setCurrentIndex(min(tab, 1)))
        tabs.currentChanged.connect(self._show_pictures)
        return holding(column(tabs, stack, gap=6))

    def _buttons(self) -> QWidget:
        context = self._context
        self._assign = button("Assign…", lambda: rulings.assign_runs(self, context, [self.trial]))
        check = button("Record check…", lambda: rulings.record_check(self, context, [self.trial]))
        exclude = button("Exclude…", lambda: rulings.exclude_runs(self, context, [self.trial]))
        line = row(self._before, self._next, self._position, None)
        for made in (check, self._assign, exclude) if not context.read_only else ():
            line.addWidget(made)
        line.addWidget(button("Close", self.accept, primary=True))
        return holding(line)

    @property
    def trial(self) -> Trial:
        return self._context.sprint.trial_by_id[self._ids[self._place]]

    def _move(self, by: int) -> None:
        self._place += by
        self._refresh()
        steps = self.trial.run.steps
        stopped = next((n for n, step in enumerate(steps) if not step.ok), len(steps) - 1)
        self.steps.select([str(stopped)])
        self.steps.setFocus()

    def _refresh(self) -> None:
        trial = self.trial
        outcome = words.outcome_cell(trial)
        where = f" in {shorten(trial.case_id, 60)}" if trial.case_id else ""
        self.setWindowTitle(f"Run {trial.id}")
        judgement = trial.judgement.label if trial.judgement and not trial.exception else ""
        lines = (judgement, words.stop_text(trial), outcome.detail)
        body = " ".join(sentence(line) for line in dict.fromkeys(lines) if line)
        self.banner.present(
            outcome.tone, f"{shorten(trial.name, 80)}{where}: {outcome.text.lower()}", body
        )
        self.steps.present(trial.run.steps)
        for part in (self.steps, self._screenshots):
            part.setHidden(trial.run.is_table_row)  # A row of a log has neither.
        self._log_row.present(trial.id if trial.run.is_table_row else "")
        self._facts.present([Fields(self._rows(trial))])
        self._before.setEnabled(self._place > 0)
        self._next.setEnabled(self._place < len(self._ids) - 1)
        self._position.setText(f"{self._place + 1:,} of {len(self._ids):,}")
        self._assign.setEnabled(not trial.case_id or trial.case_is_stated)

    def _rows(self, trial: Trial) -> list[tuple[str, Cell | str]]:
        run, exclusion = trial.run, trial.statement.exclusion
        status = trial.status.label
        if exclusion and trial.status in (RunStatus.EXCLUDED, RunStatus.VOID):
            status += f". {words.ruling_text(exclusion)}"
        calls = "" if run.model_calls is None else count(run.model_calls, "model call")
        heals = count(run.heals, "heal") if run.heals else ""
        reported = "No result" if run.unfinished else (run.as_logged or run.reported).label
        own = f"{words.tool_outcome(run)}. {words.profile_text(run)}."
        wrote = "" if trial.wrote is Wrote.UNKNOWN else f"{trial.wrote.label}."
        if run.declined and not run.as_logged:
            reported = words.tool_outcome(run)
        attached = (a for a in attachments_of(self._context.assessment.facts) if a.run == run.id)
        rows = {
            "Reference": run.reference,
            "Independent check": "\n".join(map(words.check_text, trial.checks)) or "None",
            "Attached": "\n".join(joined(a.file.name, a.caption, by=": ") for a in attached),
            "The tool reported": joined(f"{reported}.", wrote, by=" "),
            "Its own outcome": "" if run.is_table_row else own,
            "Production-eligible": "" if run.is_table_row else words.eligibility_text(run),
            "In its own words": run.stop.reason if run.stop else "",
            "Effect verdicts": words.effects_text(trial, self._context.sprint),
            "Standing": status,
            "Bound to the bundle": words.link_text(trial, self._context.sprint),
            "Took": joined(words.seconds(run.latency_s), calls, heals),
            "Started": moment(run.started_at) if run.started_at else "",
            "Source": run.path,
        }
        return [(label, text) for label, text in rows.items() if text]

    def _step_cell(self, result: StepResult) -> Cell:
        ours = self.trial.status is not RunStatus.VOID
        step = self._context.sprint.step_by_id.get(result.step_id) if ours else None
        name = result.step_id + ("" if result.row is None else f", row {result.row + 1}")
        return Cell(step.classed.step.description, detail=name) if step else Cell(name)

    def _show_pictures(self) -> None:
        chosen = self.steps.selected()
        before = self._context.image(chosen[0].before) if chosen else None
        after = self._context.image(chosen[0].after) if chosen else None
        otherwise = "No screenshot is held for this step."
        self.before.present(before, otherwise)
        self.after.present(after, otherwise)
        self._large.present((None, before, after)[self._tabs.currentIndex()], otherwise)


def _result_cell(step: StepResult) -> Cell:
    notes = []
    if step.identity:
        notes.append(f"identity {step.identity.label.lower()}")
    if step.effects:
        last = step.effects[-1].verdict
        confirmed = f"{count(len(step.effects), 'effect')} confirmed"
        notes.append(confirmed if last is Verdict.CONFIRMED else f"effect {last}")
    if step.screen_ok is False:
        notes.append("screen check failed")
    if step.healed:
        notes.append("healed")
    detail = ", ".join(notes).capitalize()
    if step.skipped:
        return Cell("Skipped", Tone.MUTED)
    if not step.ok:
        when = "after" if step.acted else "before"
        return Cell(f"Stopped {when} acting", Tone.WARN, detail)
    tone = Tone.WARN if step.identity is IdentityVerdict.MISMATCH else Tone.GOOD
    return Cell("Done", tone, detail)
