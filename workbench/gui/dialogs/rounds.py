"""Starting a new round, and choosing what to compare with."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from workbench.actions.importing.import_plan import ImportPlan
from workbench.actions.rounds.compare import Side, read_side
from workbench.actions.rounds.new_round import (
    NewRound,
    place_for_next,
    restore_signed_values,
    signed_values,
    start_round,
    triggers_of_import,
)
from workbench.actions.session import Session
from workbench.actions.snapshot import session_job
from workbench.base.errors import Refusal
from workbench.base.formatting import sentence, shorten
from workbench.decision.triggers import describe_all
from workbench.document.tone import Tone
from workbench.gui.context import Context, ProjectContext
from workbench.gui.dialogs.files import FolderPicker, ask_pack, ask_paths
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.dialogs.unsaved import once_saved
from workbench.gui.tasks import run_in_child
from workbench.gui.widgets.basic import button
from workbench.model.keys import Key
from workbench.rules.finding import Topic
from workbench.rules.sprint.identification import LABELS
from workbench.storage.project_folder import refuse_if_occupied

Then = Callable[[QWidget, Context], None]
"""Run with the window and the new round's context, once that is in view."""

_ASKED = (
    "workflow_version",
    "application_version",
    "environment",
    "engine_versions",
    "verifier_version",
)
_INTRO = (
    "The new round keeps the cases, plan, policy, deployment, economics and the risk decisions "
    "of unchanged steps. Evidence and sign-offs stay in this round. Correct what has changed."
)


def new_round(parent: QWidget, context: Context, then: Then | None = None) -> None:
    if not isinstance(context, ProjectContext):
        advice = "A round starts from a project. Open this pack's project."
        tell(parent, "Start a new round", advice)
        return
    once_saved(parent.window(), context, lambda: _ask_for_round(parent, context, then))


def _ask_for_round(parent: QWidget, context: ProjectContext, then: Then | None) -> None:
    old, place = context.session, place_for_next(context.session)
    dialog = FormDialog(parent, "Start a new round", _INTRO, "Start the round", 660)
    name = dialog.line("Name", place.name)
    folder = FolderPicker(context.preferences, "Keep it in", place.parent)
    dialog.form.add_row("Keep it in", folder)
    fields = context.sprint.identified.fields
    editors = {
        key: dialog.line(
            LABELS[key], fields[key].stated, _hint(fields[key].in_evidence), needed=False
        )
        for key in _ASKED
    }
    shown = {key: editor.text() for key, editor in editors.items()}
    can_restore = signed_values(context.assessment.facts) and not old.read_only
    restore = dialog.check("Put the signed values back in this round", checked=bool(can_restore))
    dialog.form.show_row(restore, bool(can_restore))

    def chosen() -> Path:
        path = folder.path / name.text().strip()
        if path.parent != folder.path or path.name in ("", ".."):
            raise Refusal("The name is that of one folder, without a slash.")
        refuse_if_occupied(path)
        return path

    def start() -> None:
        path, restores = chosen(), restore.isChecked()
        changes: dict[Key, str] = {
            ("identification", key): editor.text().strip()
            for key, editor in editors.items()
            if editor.text() != shown[key]
        }

        def started(result: NewRound) -> None:
            if restores:
                context.change(restore_signed_values)
            context.round_started.emit(Session.open(result.path), _arrival(result, then))

        job = session_job(old, partial(start_round, path=path, changes=changes))
        run_in_child(parent, "Starting the round", job, started)

    dialog.accepted.connect(start)
    dialog.ask(chosen)


def _hint(in_evidence: str) -> str:
    return f"From the new bundle (was {shorten(in_evidence, 40)})" if in_evidence else ""


def _arrival(started: NewRound, then: Then | None) -> Then:
    def arrive(window: QWidget, context: Context) -> None:
        notice = None
        if started.warnings:
            notice = tell(window, "About this round", "\n\n".join(started.warnings))
        if then and notice:
            notice.finished.connect(lambda: then(window, context))
        elif then:
            then(window, context)

    return arrive


def offer_new_round(dialog: FormDialog, context: Context, plan: ImportPlan, then: Then) -> None:
    """Offer a new round if this import fires a trigger. `then` imports it into that round."""
    if not (fired := triggers_of_import(context.session, plan)):
        return
    window = dialog.parentWidget()
    assert window is not None
    text = (
        f"{sentence(describe_all(fired))} The evidence that was signed off does not cover this. "
        "Importing it here voids the sign-off for good. A new round leaves this one as it is."
    )
    dialog.notice(Tone.WARN, "Requalification triggers fired", text)

    def instead() -> None:
        dialog.reject()
        new_round(window, context, then)

    offered = button("Start a new round…", instead, primary=True)
    dialog.buttons.addWidget(offered)
    dialog.confirm.setText("Import here anyway")
    dialog.confirm.setProperty("primary", False)
    dialog.confirm.setDefault(False)
    offered.setDefault(True)
    # Once the dialog is open, so that a habitual Enter or Space does not void the sign-off.
    QTimer.singleShot(0, offered, offered.setFocus)


def choose_other(parent: QWidget, context: Context) -> None:
    """Ask what to compare with: a folder or a ZIP first, since no system's dialog takes both."""
    intro = "Any project or pack. A pack is verified first, and is not compared if it fails."
    dialog = FormDialog(parent, "Compare with", intro, "Choose a folder…", 560)
    window = parent.window()

    def show(side: Side) -> None:
        context.compared = side
        context.changed.emit()
        context.go_to.emit(Topic.COMPARE, ())

    def read(path: Path) -> None:
        run_in_child(window, "Comparing", partial(read_side, path), show)

    def choose_folder() -> None:
        dialog.accept()
        ask_paths(window, context.preferences, "Choose a project or pack", lambda p: read(p[0]))

    choose_zip = partial(ask_pack, window, context.preferences, "Choose a pack", read)
    dialog.add_alternative("Choose a pack's ZIP…", choose_zip, place=2)
    dialog.ask(choose_folder)
