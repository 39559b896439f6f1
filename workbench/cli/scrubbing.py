"""Commands for the scrub review and for close-out."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import count, shorten
from workbench.cli.console import aside, say, say_json, showing_progress, warn
from workbench.cli.projects import AsJson, Folder, OneTimeKey, open_project
from workbench.cli.screenshots import screenshots_app
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.actions.review.scrub_review import ScrubSurvey
    from workbench.actions.session import Session

scrub_app = typer.Typer(help="Review what a scrubbed pack would hold.", no_args_is_help=True)
scrub_app.add_typer(screenshots_app, name="screenshots")
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]
_CONFIRMATION = "delete"


def _survey(session: "Session") -> "ScrubSurvey":
    from workbench.actions.review.scrub_review import survey

    with showing_progress() as progress:
        found = survey(session, progress)
    warn(*found.warnings)
    return found


@scrub_app.command("list")
def list_values(folder: Folder, as_json: AsJson = False) -> None:
    """Print each value beside its placeholder, and what is masked in your own text."""
    from workbench.actions.review.scrub_json import printable_text, scrub_list_json

    with open_project(folder, write=False) as session:
        found = _survey(session)
    if as_json:
        say_json(scrub_list_json(found))
        return
    for group in found.values:
        state = ("approved ", Tone.GOOD) if group.approved else ("replaced ", Tone.MUTED)
        text = shorten(" ".join(printable_text(group).split()), 100)
        say(f"{group.key[:8]}  ", state, f"{group.placeholder:<12}{group.count:>6,}×  {text}")
    for hit in found.hits:
        state = ("released ", Tone.GOOD) if hit.released else ("masked   ", Tone.WARN)
        quoted = f", ‘{hit.found}’" if hit.can_be_released else ""
        say(" " * 10, state, f"{hit.key}: {hit.concern.label}{quoted}")


@scrub_app.command("approve")
def approve(
    folder: Folder,
    keys: Annotated[list[str], typer.Argument(metavar="KEY...", help="As `scrub list` gives.")],
    undo: Undo = False,
) -> None:
    """Let values of the evidence leave as they are."""
    from workbench.actions.review.scrub_review import approve_values, revoke_values

    with open_project(folder) as session:
        values, chosen = _survey(session).values, []
        for key in keys:
            matching = [group for group in values if len(key) >= 8 and group.key.startswith(key)]
            if len(matching) != 1:
                raise Refusal(f"No one value has the key {key}. See `workbench scrub list`.")
            chosen += matching
        (revoke_values if undo else approve_values)(session, chosen)
    say(f"{'Withdrew the approval of' if undo else 'Approved'} {count(len(chosen), 'value')}")


@scrub_app.command("release")
def release(
    folder: Folder,
    words: Annotated[list[str], typer.Argument(metavar="TEXT...")],
    undo: Undo = False,
) -> None:
    """Let harmless words pass the scan. Typed text, secrets and listed words never do."""
    from workbench.actions.review import scrub_review

    with open_project(folder) as session:
        if undo:
            scrub_review.unrelease(session, words)
        else:
            scrub_review.refuse_unless_releasable(_survey(session), words)
            scrub_review.release(session, words)
    say(f"{'Masked again:' if undo else 'Released'} {count(len(words), 'value')}")


def close_out(
    folder: Folder,
    pack: Annotated[
        Path | None, typer.Option(metavar="PATH", help="This project's latest scrubbed pack.")
    ] = None,
    confirmed: Annotated[
        bool, typer.Option("--delete-raw-evidence", help="Confirm without being asked.")
    ] = False,
    one_time_key: OneTimeKey = False,
) -> None:
    """Delete the raw evidence for good. The scrubbed pack and a signed record are kept."""
    from workbench.actions.exporting import close_out as closing_out
    from workbench.storage import closed_project

    if closed_project.is_unfinished(folder):
        say(f"Finished the close-out. Record: {closing_out.finish_close_out(folder)}")
        return
    with open_project(folder) as session:
        session.refuse_if_read_only()
        if pack is None:
            raise Refusal("Name the scrubbed pack to keep: --pack PATH.")
        with showing_progress() as progress:
            plan = closing_out.plan_close_out(session, pack, progress)
        warn(*plan.warnings)
        aside(plan.confirmation)
        if not (confirmed or _confirms()):
            raise Refusal("Nothing was deleted. To confirm in a script: --delete-raw-evidence.")
        with showing_progress() as progress:
            record = closing_out.close_out(session, plan, progress, one_time_key=one_time_key)
    say(f"Deleted the raw evidence of {folder}. Record: {record}")


def _confirms() -> bool:
    if sys.stdin is None or not sys.stdin.isatty():
        return False
    aside(f"Type ‘{_CONFIRMATION}’ to go on:")
    return sys.stdin.readline().strip() == _CONFIRMATION
