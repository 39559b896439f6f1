"""Commands for the scrub review and for close-out."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.cli.console import aside, say, say_json, showing_progress, warn
from workbench.cli.projects import AsJson, Folder, OneTimeKey, open_project
from workbench.cli.screenshots import screenshots_app

if TYPE_CHECKING:
    from workbench.actions.session import Session
    from workbench.model.journal import Entry

scrub_app = typer.Typer(help="Review what a reviewer's edition holds.", no_args_is_help=True)
scrub_app.add_typer(screenshots_app, name="screenshots")
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]
_CONFIRMATION = "delete"


@scrub_app.command("list")
def list_values(
    folder: Folder,
    as_json: AsJson = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Also the text that only the pack's data files hold.")
    ] = False,
) -> None:
    """Print the report's outgoing text, whole, with what is masked in it and why."""
    from workbench.actions.review.scrub_json import scrub_list_json, text_json
    from workbench.actions.review.scrub_review import find_outgoing, printed_texts
    from workbench.cli.scrub_text import print_groups

    choose = list if everything or as_json else printed_texts
    with open_project(folder, write=False) as session, showing_progress() as progress:
        found = find_outgoing(session, progress, choose=choose)
    warn(*found.warnings)
    if as_json:
        say_json(scrub_list_json(found), lambda text: text_json(found.listed(text)))
        return
    print_groups(found)
    aside("`workbench scrub approve` takes the key of a text, or of a group for all of its texts.")
    if found.unlisted:
        aside(
            f"--all also lists the {count(found.unlisted, 'text')} that only the data files hold."
        )


@scrub_app.command("approve")
def approve(
    folder: Folder,
    keys: Annotated[
        list[str],
        typer.Argument(metavar="KEY...", help="Of a text or a group, as `scrub list` gives."),
    ],
    undo: Undo = False,
) -> None:
    """Let texts that you have read leave. Personal data stays masked until it is released."""
    from workbench.actions.review.scrub_review import (
        approve_values,
        find_texts,
        revoke_values,
        survey,
        texts_named_by,
    )

    with open_project(folder) as session:
        with showing_progress() as progress:
            found = survey(session, progress, choose=partial(texts_named_by, keys))
        warn(*found.warnings)
        chosen = find_texts(found, keys)
        (revoke_values if undo else approve_values)(session, chosen)
    say(f"{'Withdrew the approval of' if undo else 'Approved'} {count(len(chosen), 'value')}")
    held = {mask.found for text in chosen for mask in text.masks if mask.stands(approved=True)}
    if held and not undo:
        aside(f"Approval does not lift {count(len(held), 'mask')}. See `workbench scrub list`.")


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
            with showing_progress() as progress:
                targets, warnings = scrub_review.scan_targets_of(session, progress)
            warn(*warnings)
            scrub_review.refuse_unless_releasable(targets, words)
            scrub_review.release(session, words)
    say(f"{'Masked again:' if undo else 'Released'} {count(len(words), 'value')}")


@scrub_app.command("key")
def save_key(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new .xlsx or .csv.")],
    pack: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Default: the latest reviewer's edition."),
    ] = None,
) -> None:
    """Save what a pack's placeholders stand for. The file must stay with the customer."""
    from workbench.actions.exporting.placeholder_key import find_export

    with open_project(folder, write=False) as session:
        _save_key(session, find_export(session, pack), out)


def _save_key(session: "Session", export: "Entry", out: Path) -> None:
    from workbench.actions.exporting import placeholder_key

    with showing_progress() as progress:
        placeholder_key.save_key(session, export, out, progress)
    say(f"Wrote {out}: the key to {placeholder_key.describe_export(export)}.")
    aside("It undoes the scrubbing, so it must stay with the customer.")


def close_out(
    folder: Folder,
    pack: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The latest reviewer's edition.")
    ] = None,
    confirmed: Annotated[
        bool, typer.Option("--delete-raw-evidence", help="Confirm without being asked.")
    ] = False,
    one_time_key: OneTimeKey = False,
    key_file: Annotated[
        Path | None,
        typer.Option(
            "--save-key", metavar="FILE", help="First save the placeholders' key, as .xlsx or .csv."
        ),
    ] = None,
) -> None:
    """Delete the raw evidence for good. It keeps the reviewer's edition and a signed record."""
    from workbench.actions.exporting import close_out as closing_out
    from workbench.actions.exporting.placeholder_key import find_export
    from workbench.storage import closed_project

    if closed_project.is_unfinished(folder):
        say(f"Finished the close-out. Record: {closing_out.finish_close_out(folder)}")
        return
    with open_project(folder) as session:
        session.refuse_if_read_only()
        if pack is None:
            raise Refusal("Name the reviewer's edition to keep: --pack PATH.")
        with showing_progress() as progress:
            plan = closing_out.plan_close_out(session, pack, progress)
        warn(*plan.warnings)
        if plan.key_export and not (key_file or confirmed):
            key_file = _ask_where_to_save_key()
        if key_file:
            _save_key(session, find_export(session, pack), key_file)
        elif plan.key_export:
            warn(f"{closing_out.KEY_IS_DELETED} To keep it: --save-key FILE.")
        aside(plan.confirmation)
        if not (confirmed or _confirms()):
            raise Refusal("Nothing was deleted. To confirm in a script: --delete-raw-evidence.")
        with showing_progress() as progress:
            record = closing_out.close_out(session, plan, progress, one_time_key=one_time_key)
    say(f"Deleted the raw evidence of {folder}. Record: {record}")


def _ask(question: str) -> str:
    """Ask at a terminal. A script gives no answer."""
    if sys.stdin is None or not sys.stdin.isatty():
        return ""
    aside(question)
    return sys.stdin.readline().strip()


def _ask_where_to_save_key() -> Path | None:
    answer = _ask(
        "The key says what the pack's placeholders stand for. To save it for the customer, name a "
        "new .xlsx or .csv file. Or press Enter:"
    )
    return Path(answer).expanduser() if answer else None


def _confirms() -> bool:
    return _ask(f"Type ‘{_CONFIRMATION}’ to go on:") == _CONFIRMATION
