"""Importing: look at what was dropped, show what was recognised, then take it in."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions.importing import (
    ImportPlan,
    LooseRuns,
    commit_import,
    describe_loose_runs,
    plan_import,
    store_files,
)
from workbench.base.progress import Progress
from workbench.base.wording import count, listing, shorten
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.rulings import case_fields
from workbench.gui.tasks import run_task
from workbench.gui.widgets.basic import Banner, Text, button

_MOST_LINES = 12


def _lines(lines: Sequence[str]) -> str:
    shown = [shorten(line, 260) for line in lines[:_MOST_LINES]]
    more = [f"And {len(lines) - _MOST_LINES:,} more."] if len(lines) > _MOST_LINES else []
    return "\n".join([*shown, *more])


def choose_evidence(parent: QWidget, context: Context) -> None:
    """No system's file dialog takes both folders and files, so this asks which first."""
    intro = "You can also drop folders and files anywhere in the window."
    dialog = FormDialog(parent, "Import evidence", intro, "Choose a folder…", 600)
    kinds = (
        ("Recognise what it is", ""),
        ("The package under qualification, known by its hash", "bundle"),
    )
    kind = dialog.choice("Take it as", kinds)

    def choose(files: str) -> None:
        taken_as = kind.value

        def chosen(paths: list[Path]) -> None:
            start_import(parent, context, paths, taken_as)

        dialog.accept()
        ask_paths(parent, context.preferences, "Import evidence", chosen, kinds=files, many=True)

    dialog.buttons.insertWidget(2, button("Choose files…", lambda: choose("Any file (*)")))
    dialog.ask(lambda: choose(""))


def start_import(parent: QWidget, context: Context, paths: Sequence[Path], kind: str = "") -> None:
    context.flush()
    session = context.session
    run_task(
        parent,
        "Reading the evidence",
        lambda progress: plan_import(session, paths, progress, kind),
        lambda plan: preview_import(parent, context, plan),
    )


def preview_import(parent: QWidget, context: Context, plan: ImportPlan) -> None:
    title = f"Import {shorten(listing(plan.reading.sources, 3), 60)}"
    dialog = FormDialog(parent, title, confirm="Import", width=660)
    recognised = "Recognised" if plan.adds_evidence else "The project holds all of this already"
    tone = Tone.GOOD if plan.adds_evidence else Tone.MUTED
    dialog.include(Banner("strong").present(tone, recognised, _lines(plan.taken())))
    problems = [problem.describe() for problem in plan.reconciled.problems]
    if problems or plan.warnings:
        heading = "These will show as findings" if problems else "Take note"
        dialog.include(
            Banner("strong").present(Tone.WARN, heading, _lines(problems + plan.warnings))
        )
    if skipped := plan.skipped():
        left = f"{count(len(plan.reading.skipped), 'file')} will be left out"
        dialog.include(Banner("strong").present(Tone.MUTED, left, _lines(skipped)))
    described = _ask_about_loose_runs(dialog, context, plan)
    session = context.session

    def store(progress: Progress) -> None:
        with plan:
            store_files(session, plan, progress)

    dialog.accepted.connect(
        lambda: run_task(parent, "Importing", store, lambda _: commit_import(session, plan))
    )
    dialog.rejected.connect(plan.reading.close)
    dialog.ask(lambda: describe_loose_runs(session, plan, described()))


def _ask_about_loose_runs(
    dialog: FormDialog, context: Context, plan: ImportPlan
) -> Callable[[], LooseRuns]:
    if not plan.loose_runs:
        return LooseRuns
    runs = count(len(plan.loose_runs), "run")
    dialog.include(
        Text(f"No case is named for {runs}. Give one now, or assign each later.", "muted")
    )
    name, kind = case_fields(dialog, context, needed=False)
    return lambda: LooseRuns(name.text(), kind.value)
