"""The command that runs planned trials and collects results."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.cli.console import aside, say, showing_progress, warn
from workbench.cli.projects import Folder, open_project
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.actions.running.work import Work
    from workbench.actions.session import Session


def run(
    folder: Folder,
    yes: Annotated[
        bool, typer.Option("--yes", help="Agree to the commands and targets that it shows.")
    ] = False,
    record_only: Annotated[
        bool,
        typer.Option("--record-only", help="Import what an unfinished run left, and call nothing."),
    ] = False,
    fault_removed: Annotated[
        bool,
        typer.Option("--fault-removed", help="You have taken away the fault that a run left."),
    ] = False,
) -> None:
    """Run the planned trials that are missing, and collect the results that are."""
    from workbench.actions.running.left_fault import confirm_fault_removed
    from workbench.actions.running.work import run_work

    with open_project(folder) as session:
        session.refuse_if_read_only()
        if fault_removed:
            confirm_fault_removed(session)
        left = _left_to_record(session) if record_only else _agreed(session, yes)
        imports = session.evidence.imports
        try:
            with showing_progress() as progress, _cancelled_by_signals(progress):
                for work in left:
                    run_work(work, progress, say)
        except Cancelled:
            aside("Stopped. What had ended is kept, and `workbench run` goes on from there.")
            raise
        except Refusal as refusal:
            if session.evidence.imports == imports:
                raise
            left[-1].problems.append(str(refusal))  # Exit 2 would say that nothing changed.
        finally:
            problems = [problem for work in left for problem in work.problems]
            warn(*problems)
        say(("Recommendation: ", Tone.PLAIN), session.assessment.recommendation.label)
    if problems:
        raise typer.Exit(1)


def _left_to_record(session: "Session") -> list["Work"]:
    from workbench.actions.running.import_pending import RecordingWork

    work = RecordingWork(session)
    if not work.total:
        say("No run is unfinished.")
    return [work]


def _agreed(session: "Session", yes: bool) -> list["Work"]:
    planned = _planned(session)
    for work in planned:
        say((f"{work.title}: ", Tone.PLAIN), work.summary)
        if work.total:
            say(work.disclosure.text())
    left = [work for work in planned if work.total]
    if left and not yes:
        _ask_to_agree(left)
    for work in left:
        work.disclosure.agree()
    return left


def _planned(session: "Session") -> list["Work"]:
    from workbench.actions.running.campaign import CampaignWork, interrupted
    from workbench.actions.running.collect import CollectWork, planned_subjects

    planned: list[Work] = []
    if session.project.running.campaign.cases or interrupted(session):
        planned.append(CampaignWork(session))
    planned += [CollectWork(session, subject) for subject in planned_subjects(session)]
    if not planned:
        raise Refusal(
            f"{session.folder.path} plans nothing to run. Fill in the Run or Collect tab in the "
            "window, or set the keys under `running`."
        )
    return planned


def _ask_to_agree(left: list["Work"]) -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("Nothing was run. To agree to the above, run again with --yes.")
    if any(work.disclosure.has_changed for work in left):
        warn("This has changed since you last agreed to it.")
    if not all(work.disclosure.is_agreed for work in left) and not _confirmed():
        raise Refusal("Nothing was run.")


def _confirmed() -> bool:
    try:
        return input("Run this, with your rights on this computer? [y/N] ").lower() in ("y", "yes")
    except EOFError:
        return False


@contextmanager
def _cancelled_by_signals(progress: Progress) -> Iterator[None]:
    """Ctrl+C is Cancel, so that the trial under way is ended, checked and recorded."""
    names = ("SIGINT", "SIGTERM", "SIGHUP")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    earlier = {n: signal.getsignal(n) for n in numbers if signal.getsignal(n) != signal.SIG_IGN}
    for number in earlier:
        signal.signal(number, lambda *_: progress.cancel())
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
