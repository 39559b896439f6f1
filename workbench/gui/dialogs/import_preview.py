"""The one preview of an import: what each file seems to be, and what to do with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from workbench.actions.importing.import_plan import (
    ImportPlan,
    LooseRuns,
    commit_import,
    describe_attachments,
    describe_loose_runs,
    store_files,
)
from workbench.actions.importing.import_preview import ImportPreview, ImportRequest, preview_import
from workbench.actions.importing.table_preview import is_settled_by_mapping
from workbench.actions.importing.tables.versions import NOTHING
from workbench.actions.rounds.new_round import triggers_of_import
from workbench.actions.snapshot import session_job
from workbench.base.advice import for_the_window
from workbench.base.formatting import count, listing, lower_first, shorten
from workbench.base.progress import Progress
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.import_questions import ask_questions
from workbench.gui.dialogs.mapping import open_mapping
from workbench.gui.dialogs.rounds import offer_new_round
from workbench.gui.dialogs.rulings import FIRST_CASE_BINDS, case_fields
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.turns import in_next_turn
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Banner, Text, button, column, named
from workbench.gui.widgets.inputs import Choice
from workbench.jobs.runner import run_job
from workbench.model.attachments import target_label
from workbench.model.evidence.batch import FileRole
from workbench.readers.guessing.guess import Guess, Use, grouped
from workbench.readers.tables.mapping import Mapping, OwnMapping, for_file, with_own
from workbench.readers.tables.questions import NeedsAnswer, Question
from workbench.rules.finding import Topic, refs

_WIDTH = 900
_NARROW = 620
_MARGINS = 60
_MOST_LINES = 12
_MOST_PINNED = 3
_WAIT_MS = 150
_READ = (Use.EVIDENCE, Use.RUN_LOG)


def show_preview(parent: QWidget, context: Context, request: ImportRequest) -> None:
    def show(preview: ImportPreview) -> None:
        PreviewDialog(parent, context, request, preview).begin()

    run_task(parent, "Reading the evidence", _looking(context, request), show)


def _looking(context: Context, request: ImportRequest) -> Callable[[Progress], ImportPreview]:
    return partial(run_job, session_job(context.session, partial(preview_import, request=request)))


def lead_on(context: Context, plan: ImportPlan) -> None:
    """Go to where the work continues, once an import has kept an export of the system of record."""
    evidence = context.assessment.facts.evidence
    if exports := plan.kept_in(evidence, FileRole.RECORDS):
        kept = (*plan.kept_in(evidence, FileRole.EXPECTED), *exports)
        context.go_to.emit(Topic.RECONCILIATION, refs("file", (file.id for file in kept)))


@dataclass
class _Row:
    """A file, or many like files."""

    guesses: list[Guess]
    about: Text
    needs: Text
    use: Choice
    details: QPushButton

    @property
    def leading(self) -> Guess:
        return next((guess for guess in self.guesses if guess.needs), self.guesses[0])


class PreviewDialog(FormDialog):
    """Each choice or answer reads the files again. Import waits for that."""

    def __init__(
        self, parent: QWidget, context: Context, request: ImportRequest, preview: ImportPreview
    ) -> None:
        names = listing((path.name for path in request.paths), 3)
        width = _WIDTH if preview.guesses else _NARROW
        verb = "Attach" if request.kind == FileRole.ATTACHMENT else "Import"
        what = "It" if request.kind == FileRole.ATTACHMENT else "Any attachment"
        to = (
            f"{what} will belong to {lower_first(target_label(request.target))}."
            if request.target
            else ""
        )
        super().__init__(parent, f"{verb} {shorten(names, 60)}", to, verb, width)
        self._window, self._context = parent.window(), context
        self._request, self._preview = request, preview
        self.looking = DebouncedTask(self, _WAIT_MS)
        self.looking.succeeded.connect(self._show)
        self.looking.refused.connect(self.error.show_text)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(7)
        self._grid.setColumnStretch(0, 1)
        self._rows: list[_Row] = []
        self._notices = column()
        self._area = basic.scrolling(self._grid, self._notices)
        self.include(self._area, 1)
        self._pinned = column()
        """What must be seen before importing, however long the list of files is."""
        self.include(self._pinned)
        self._answer = button("Answer its questions…", lambda: self._ask(self._open_questions()))
        self.buttons.insertWidget(0, self._answer)
        self._described: Callable[[], LooseRuns] = LooseRuns
        self._caption = None
        if request.kind == FileRole.ATTACHMENT:
            self._caption = self.line("Caption", hint="What it shows", needed=False)
        self._replaces = self._ask_about_earlier_tables()
        self._extras = self._extras_of(preview)
        if plan := preview.plan:
            offer_new_round(self, context, plan, self._import_into)
            self._ask_about_loose_runs(plan)
        self.accepted.connect(self._import)
        self.finished.connect(self.looking.stop)
        self.rejected.connect(self._close_plan)
        self._show(preview)

    def begin(self) -> None:
        self.ask(self._describe)
        self._fit()
        if self._caption:
            self._caption.setFocus()
        for row in self._rows:
            if row.leading.needs:
                (row.use if row.details.isHidden() else row.details).setFocus()
                break
        if len(self._rows) == 1 and isinstance(self._rows[0].leading.needs, NeedsAnswer):
            self._open_details(self._rows[0])
        elif len(self._rows) == 1 and isinstance(self._preview.refusal, NeedsAnswer):
            self._ask(self._preview.refusal.questions)

    def _extras_of(self, preview: ImportPreview) -> tuple[bool, int]:
        """What the dialog was built for: the offer of a new round, and runs that need a case."""
        plan = preview.plan
        if plan is None:
            return False, 0
        return bool(triggers_of_import(self._context.session, plan)), len(plan.loose_runs)

    def _ask_about_earlier_tables(self) -> Choice:
        evidence = self._context.session.evidence
        kinds = dict.fromkeys(table.kind for table in evidence.tables)
        tables = [table for kind in kinds for table in evidence.current_tables(kind)]
        choice = self.choice(
            "Earlier tables",
            [
                ("Tell from the rows whether this corrects one", ""),
                ("Keep them: these are further rows", NOTHING),
                *((f"Replace {table.id}, {shorten(table.path, 60)}", table.id) for table in tables),
            ],
        )
        choice.activated.connect(
            lambda: self._look_again(replace(self._request, replaces=choice.value))
        )
        return choice

    def _show_earlier_tables(self, preview: ImportPreview) -> None:
        has_table = bool(preview.plan and preview.plan.reading.tables)
        could_replace = has_table and bool(self._context.session.evidence.tables)
        self._replaces.choose(self._request.replaces)
        self.form.show_row(self._replaces, could_replace or bool(self._request.replaces))

    def _ask_about_loose_runs(self, plan: ImportPlan) -> None:
        if plan.loose_runs:
            runs = count(len(plan.loose_runs), "run")
            advice = f"No case is named for {runs}. Give one now, or assign each later."
            self.include(Text(f"{advice} {FIRST_CASE_BINDS}", "muted"))
            name, kind = case_fields(self, self._context, needed=False)
            self._described = lambda: LooseRuns(name.text(), kind.value)

    def _import_into(self, window: QWidget, new: Context) -> None:
        show_preview(window, new, self._request)

    def _close_plan(self) -> None:
        if self._preview.plan:
            self._preview.plan.close()

    def _look_again(self, request: ImportRequest) -> None:
        self._request = request
        self.confirm.setEnabled(False)
        self.error.show_text("")
        self.looking.start(_looking(self._context, request))

    def _show(self, preview: ImportPreview) -> None:
        if preview.plan and self._extras_of(preview) != self._extras:
            self.reject()
            PreviewDialog(self._window, self._context, self._request, preview).begin()
            return
        if preview is not self._preview:
            self._close_plan()
        self._preview = preview
        self._show_rows(grouped(preview.guesses))
        self._show_notices(preview)
        self._show_earlier_tables(preview)
        self._answer.setHidden(not self._open_questions())
        self.confirm.setEnabled(preview.plan is not None)
        if self.isVisible():
            self._fit()

    def _fit(self) -> None:
        """Be as tall as the content, while the buttons stay within the window's height."""
        content, width = self._area.widget(), self._width - 40
        assert content is not None
        for child in content.findChildren(QWidget):
            child.ensurePolished()
        self._area.setMinimumHeight(0)
        wanted = content.heightForWidth(width) + 4
        others = self.heightForWidth(self._width) - self._area.sizeHint().height()
        room = self._window.geometry()
        self.resize(self.width(), min(others + wanted, room.height() - _MARGINS))
        if (below := self.geometry().bottom() - room.bottom() + _MARGINS // 4) > 0:
            self.move(self.x(), self.y() - below)

    def _show_rows(self, groups: list[list[Guess]]) -> None:
        """Make the rows anew only if the files changed, so that the keyboard keeps its place."""

        def shape(group: list[Guess]) -> object:
            return [guess.key for guess in group], group[0].uses

        if list(map(shape, groups)) != [shape(row.guesses) for row in self._rows]:
            basic.clear(self._grid)
            if groups:
                self._grid.addWidget(Text("What each file seems to be", "muted"), 0, 0)
                self._grid.addWidget(Text("Take it as", "muted"), 0, 1)
            self._rows = [self._add_row(place, group) for place, group in enumerate(groups, 1)]
        for row, group in zip(self._rows, groups, strict=True):
            row.guesses = group
            guess = row.leading
            about = f"{guess.seems}. {guess.why}"
            if len(group) > 1:
                about = f"Such as {_name(guess)}: {lower_first(about)}"
            row.about.setText(shorten(for_the_window(about), 300))
            row.needs.show_text(shorten(for_the_window(guess.what_it_needs()), 300))
            row.use.choose(guess.use)
            is_question = bool(_questions_of(guess))
            row.details.setText("Answer…" if is_question else "Columns…")
            row.details.setHidden(not (is_question or (guess.is_table and guess.use in _READ)))

    def _add_row(self, place: int, group: list[Guess]) -> _Row:
        title = _name(group[0]) if len(group) == 1 else count(len(group), group[0].noun)
        name = Text(shorten(title, 100), "strong")
        name.setToolTip(basic.plain_tip(listing((guess.shown for guess in group), 12)))
        use = named(Choice((use.label, use) for use in group[0].uses), f"Take {title} as")
        use.setFixedWidth(180)
        details = named(button("", lambda: self._open_details(row)), f"Details of {title}")
        details.setFixedWidth(104)
        row = _Row(group, Text(role="small"), Text(role="error"), use, details)
        use.activated.connect(lambda: self._choose(row))
        self._grid.addLayout(column(name, row.about, row.needs, None, gap=0), place, 0)
        self._grid.addWidget(use, place, 1, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(details, place, 2, Qt.AlignmentFlag.AlignTop)
        return row

    def _choose(self, row: _Row) -> None:
        chosen = dict.fromkeys((guess.key for guess in row.guesses), row.use.value)
        self._look_again(replace(self._request, choices=self._request.choices | chosen))

    def _show_notices(self, preview: ImportPreview) -> None:
        notice, pin = partial(_add_notice, self._notices), partial(_add_notice, self._pinned)
        basic.clear(self._notices)
        basic.clear(self._pinned)
        plan = preview.plan
        if waiting := [_name(guess) for guess in preview.guesses if guess.needs]:
            advice = f"Settle {listing(waiting)}, or choose Leave out. Then you can import."
            pin(Tone.INFO, "One thing first", [advice])
        if isinstance(preview.refusal, NeedsAnswer) and not preview.refusal.errors:
            pin(Tone.INFO, "One thing first", [q.text for q in preview.refusal.questions])
        elif preview.refusal:
            causes = str(preview.refusal).split("\n")
            show = pin if len(causes) <= _MOST_PINNED else notice
            show(Tone.BAD, "Nothing can be imported yet", causes)
        if plan is None:
            return
        pin(Tone.WARN, "Some runs will not count", plan.voided)
        if cost := preview.cost:
            body = "\n\n".join(cost.describe())
            self._pinned.addWidget(Banner("strong").present(Tone.WARN, cost.headline, body))
        if plan.adds_evidence:
            notice(Tone.GOOD, "This will be imported", plan.taken())
        else:
            notice(Tone.MUTED, "The project holds all of this already", plan.taken())
        problems = [problem.describe() for problem in plan.merged.problems]
        notice(Tone.WARN, "These will show as findings", problems)
        notice(Tone.WARN, "Take note", [line for line in plan.warnings if line not in plan.voided])
        left = f"{count(len(plan.reading.skipped), 'file')} will be left out"
        notice(Tone.MUTED, left, plan.skipped())

    def _open_questions(self) -> list[Question]:
        refusal, plan = self._preview.refusal, self._preview.plan
        if isinstance(refusal, NeedsAnswer):
            return refusal.questions
        return plan.questions if plan else []

    def _ask(self, questions: Sequence[Question]) -> None:
        ask_questions(self, questions, self._request.with_answers, self._look_again)

    def _open_details(self, row: _Row) -> None:
        guess = row.leading
        if questions := _questions_of(guess):
            waiting = [each for each in row.guesses if _questions_of(each) == questions]
            answered = partial(self._request.with_answers_for, waiting)
            ask_questions(self, questions, answered, self._look_again)
        elif guess.file:
            _, by_sheet = for_file(self._request.mapping, guess.file, guess.member)
            # The sheet to show is the one that needs something.
            sheet = guess.needs.sheet if isinstance(guess.needs, NeedsAnswer) else guess.sheet
            first = (by_sheet.get(sheet) or guess.mapping or Mapping()).with_answers(sheet=sheet)
            # Files that were grouped by their columns are all read in one way.
            alike = row.guesses if guess.columns else [guess]
            done = partial(self._mapped, alike)
            open_mapping(self, self._context, guess.file, guess.member, first, done)

    def _mapped(self, guesses: Sequence[Guess], mapping: Mapping) -> None:
        """The mapping is for these tables alone. Everything that came with them is still read."""
        every, sheets = self._request.mapping, {guess.sheet for guess in guesses}
        is_other_sheet = mapping.sheet not in sheets.union(*(g.like_sheets for g in guesses))
        for guess in guesses:
            for sheet in [mapping.sheet] if is_other_sheet else [guess.sheet, *guess.like_sheets]:
                own = OwnMapping(
                    path=str(guess.file),
                    member=guess.member,
                    mapping=mapping.with_answers(sheet=sheet),
                    is_whole_file=is_other_sheet,
                )
                every = with_own(every, own)
        self._look_again(replace(self._request, mapping=every))

    def _describe(self) -> None:
        session, plan = self._context.session, self._preview.plan
        assert plan is not None
        describe_loose_runs(session, plan, self._described())
        if self._caption:
            describe_attachments(session, plan, self._request.target, self._caption.text())

    def _import(self) -> None:
        context, window, plan, cost = (
            self._context,
            self._window,
            self._preview.plan,
            self._preview.cost,
        )
        assert plan is not None
        self._preview = ImportPreview([])  # A closed dialog lingers, and must not keep the plan.

        def store(progress: Progress) -> None:
            with plan:
                store_files(context.session, plan, progress)

        def commit(_stored: None) -> None:
            change = context.change_at_cost(cost, lambda session: commit_import(session, plan))
            change.then(window, lambda _: in_next_turn(context, partial(lead_on, context, plan)))

        run_task(window, "Importing", store, commit)


def _add_notice(to: QVBoxLayout, tone: Tone, title: str, lines: Sequence[str]) -> None:
    if lines:
        to.addWidget(Banner("strong").present(tone, title, _lines(lines)))


def _name(guess: Guess) -> str:
    return PurePosixPath(guess.shown).name


def _questions_of(guess: Guess) -> list[Question]:
    """The questions that stand in a file's way, unless its columns have to be settled first."""
    needs = guess.needs
    if not isinstance(needs, NeedsAnswer) or needs.errors:
        return []
    return [] if any(map(is_settled_by_mapping, needs.questions)) else needs.questions


def _lines(lines: Sequence[str]) -> str:
    shown = [shorten(for_the_window(line), 400) for line in lines[:_MOST_LINES]]
    more = [f"And {len(lines) - _MOST_LINES:,} more."] if len(lines) > _MOST_LINES else []
    return "\n".join([*shown, *more])
