"""Importing: look at what was dropped, show what was recognised, then take it in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.actions.importing.import_plan import (
    ImportPlan,
    LooseRuns,
    commit_import,
    describe_loose_runs,
    foresee_import,
    plan_import,
    store_files,
)
from workbench.actions.importing.table_preview import TableInChild, write_blank_table
from workbench.actions.snapshot import session_job
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing, shorten
from workbench.base.progress import Progress
from workbench.decision.ruling_cost import RulingCost, ruling_cost
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_new_file, ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.mapping import MappingDialog
from workbench.gui.dialogs.rounds import offer_new_round
from workbench.gui.dialogs.ruling_cost import show_cost
from workbench.gui.dialogs.rulings import FIRST_CASE_BINDS, case_fields
from workbench.gui.tasks import run_task
from workbench.gui.widgets.basic import Text, named
from workbench.gui.widgets.inputs import Choice
from workbench.jobs.runner import run_job
from workbench.methods.registry import METHODS
from workbench.readers.tables.mapping import Mapping, OwnMapping, for_file, with_own
from workbench.readers.tables.questions import NeedsAnswer, Question
from workbench.rules.sprint.table_kinds import SPRINT_TABLES

_MOST_LINES = 12
_SETTLED_BY_MAPPING = {"kind", "columns", "decimal_mark", "date_order"}


def _lines(lines: Sequence[str]) -> str:
    shown = [shorten(line, 260) for line in lines[:_MOST_LINES]]
    more = [f"And {len(lines) - _MOST_LINES:,} more."] if len(lines) > _MOST_LINES else []
    return "\n".join([*shown, *more])


def choose_evidence(parent: QWidget, context: Context) -> None:
    """Ask what to import: a folder or files first, since no system's dialog takes both."""
    intro = "You can also drop folders and files anywhere in the window."
    dialog = FormDialog(parent, "Import evidence", intro, "Choose a folder…", 640)
    kinds = (
        ("Recognise what it is", ""),
        ("The package under qualification, known by its hash", "bundle"),
    )
    kind = dialog.choice("Take it as", kinds)

    def choose(files: str) -> None:
        chosen = partial(start_import, parent, context, kind=kind.value)

        dialog.accept()
        ask_paths(parent, context.preferences, "Import evidence", chosen, kinds=files, many=True)

    dialog.add_button("Choose files…", lambda: choose("Any file (*)"), place=2)
    dialog.add_button("Blank workbook…", lambda: _save_blank_workbook(dialog, context))
    dialog.ask(lambda: choose(""))


def _save_blank_workbook(parent: QWidget, context: Context) -> None:
    intro = "A sheet for each table, with drop-down lists and help. Import it once it is filled in."
    dialog = FormDialog(parent, "Save a blank workbook", intro, "Save", 620)
    groups = [("The sprint: steps, trials and record checks", SPRINT_TABLES)]
    kinds = dialog.choice("For", [*groups, *((method.title, method.tables) for method in METHODS)])
    place = ask_new_file(dialog, context.preferences, "evidence-workbook", lambda: ".xlsx")
    dialog.ask(lambda: write_blank_table(place(), [kind.name for kind in kinds.value]))


@dataclass(frozen=True)
class _Request:
    """One import, with the answers given so far. Each answer reads the files again."""

    parent: QWidget
    context: Context
    paths: Sequence[Path]
    kind: str = ""
    mapping: Mapping | None = None
    replaces: str = ""

    def start(self) -> None:
        action = partial(
            plan_import,
            paths=self.paths,
            kind=self.kind,
            mapping=self.mapping,
            replaces=self.replaces,
        )
        job = session_job(self.context.session, action)

        def look(progress: Progress) -> ImportPlan | NeedsAnswer:
            try:
                return run_job(job, progress)
            except NeedsAnswer as needs:
                return needs

        run_task(self.parent, "Reading the evidence", look, self._looked)

    def _looked(self, result: ImportPlan | NeedsAnswer) -> None:
        if isinstance(result, ImportPlan):
            self._foresee(result)
        elif result.errors or {q.option for q in result.questions} & _SETTLED_BY_MAPPING:
            self.map_table(result.path, result.member, result.sheet, str(result))
        else:
            self.ask(result.questions)

    def _foresee(self, plan: ImportPlan) -> None:
        """Find what the import would cost as a ruling, and then show the preview."""
        session = self.context.session
        if not _may_be_a_ruling(plan):
            _preview_import(self, plan, None)
            return

        def cost(progress: Progress) -> RulingCost | None:
            try:
                found = ruling_cost(session.assessment, foresee_import(session, plan))
                progress.check()
            except BaseException:
                plan.close()
                raise
            return found

        run_task(self.parent, "Assessing the import", cost, partial(_preview_import, self, plan))

    def map_table(self, path: Path, member: str, sheet: str = "", why: str = "") -> None:
        """The mapping is for this table alone. Everything that came with it is still imported."""
        _, by_sheet = for_file(self.mapping or Mapping(), path, member)
        first = by_sheet.get(sheet) or Mapping(sheet=sheet, kind=self.kind)

        def read(progress: Progress) -> TableInChild:
            file = TableInChild(path, member)
            try:
                file.look(first, progress)
            except BaseException as error:
                file.close()
                if why and isinstance(error, Refusal):
                    raise Refusal(why) from None
                raise
            return file

        def mapped(mapping: Mapping) -> None:
            own = OwnMapping(
                path=str(path), member=member, mapping=mapping, is_whole_file=mapping.sheet != sheet
            )
            replace(self, mapping=with_own(self.mapping, own)).start()

        def ask(file: TableInChild) -> None:
            MappingDialog(self.parent, self.context, file, first).ask_mapping(mapped)

        run_task(self.parent, "Reading the table", read, ask)

    def ask(self, questions: Sequence[Question]) -> None:
        dialog = FormDialog(
            self.parent, "A question about this file", confirm="Continue", width=640
        )
        editors = {}
        for question in {question.option: question for question in questions}.values():
            dialog.include(Text(question.text))
            editor: Choice | QLineEdit = QLineEdit()
            if question.choices:
                # No answer is given in advance: the first would often be the most favourable.
                offered = [(c.label or c.value, c.value) for c in question.choices]
                editor = Choice([("Choose", ""), *offered])
            dialog.include(named(editor, question.text))
            editors[question.option] = editor

        def answered() -> "_Request":
            answers = {option: _answer_in(editor) for option, editor in editors.items()}
            if not all(answers.values()):
                raise Refusal("Answer each question.")
            replaces = answers.pop("replaces", self.replaces)
            mapping = (
                (self.mapping or Mapping()).with_answers(**answers) if answers else self.mapping
            )
            return replace(self, mapping=mapping, replaces=replaces)

        dialog.accepted.connect(lambda: answered().start())
        dialog.ask(answered)


def _answer_in(editor: Choice | QLineEdit) -> str:
    return str(editor.value) if isinstance(editor, Choice) else editor.text().strip()


def start_import(parent: QWidget, context: Context, paths: Sequence[Path], kind: str = "") -> None:
    context.flush()
    _Request(parent, context, paths, kind).start()


def _may_be_a_ruling(plan: ImportPlan) -> bool:
    """Only a table can replace, reword or correct anything."""
    return bool(plan.batch.tables)


def _preview_import(request: _Request, plan: ImportPlan, cost: RulingCost | None) -> None:
    parent, context = request.parent, request.context
    title = f"Import {shorten(listing(plan.reading.sources, 3), 60)}"
    dialog = FormDialog(parent, title, confirm="Import", width=660)
    recognised = "Recognised" if plan.adds_evidence else "The project holds all of this already"
    tone = Tone.GOOD if plan.adds_evidence else Tone.MUTED
    dialog.notice(tone, recognised, _lines(plan.taken()))
    if cost:
        show_cost(dialog, cost)
    problems = [problem.describe() for problem in plan.merged.problems]
    if problems or plan.warnings:
        heading = "These will show as findings" if problems else "Take note"
        dialog.notice(Tone.WARN, heading, _lines(problems + plan.warnings))
    if skipped := plan.skipped():
        left = f"{count(len(plan.reading.skipped), 'file')} will be left out"
        dialog.notice(Tone.MUTED, left, _lines(skipped))
    if plan.questions:
        dialog.add_alternative("Answer its questions…", lambda: request.ask(plan.questions))
    tables = plan.reading.tables
    if len(tables) == 1 and not tables[0].totals:
        map_it = partial(request.map_table, tables[0].file, tables[0].member, tables[0].sheet)
        dialog.add_alternative("See the rows and columns…", map_it)

    def import_into(window: QWidget, new: Context) -> None:
        replace(request, parent=window, context=new).start()

    offer_new_round(dialog, context, plan, import_into)
    described = _ask_about_loose_runs(dialog, context, plan)
    session = context.session

    def store(progress: Progress) -> None:
        with plan:
            store_files(session, plan, progress)

    def commit(_stored: None) -> None:
        context.change_at_cost(cost, lambda session: commit_import(session, plan))

    dialog.accepted.connect(lambda: run_task(parent, "Importing", store, commit))
    dialog.rejected.connect(plan.reading.close)
    dialog.ask(lambda: describe_loose_runs(session, plan, described()))


def _ask_about_loose_runs(
    dialog: FormDialog, context: Context, plan: ImportPlan
) -> Callable[[], LooseRuns]:
    if not plan.loose_runs:
        return LooseRuns
    runs = count(len(plan.loose_runs), "run")
    advice = f"No case is named for {runs}. Give one now, or assign each later."
    dialog.include(Text(f"{advice} {FIRST_CASE_BINDS}", "muted"))
    name, kind = case_fields(dialog, context, needed=False)
    return lambda: LooseRuns(name.text(), kind.value)
