"""Commands for reviewing screenshots: `workbench scrub screenshots`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.cli.console import aside, say, showing_progress, warn
from workbench.cli.projects import Folder, open_project
from workbench.document.tone import Tone

screenshots_app = typer.Typer(help="Look at, box and approve screenshots.", no_args_is_help=True)
_AS_LISTED = "As `scrub screenshots list` gives."
_BOX = re.compile(r"(\d{1,6}),(\d{1,6}),([1-9]\d{0,5}),([1-9]\d{0,5})")


@screenshots_app.command("list")
def list_screenshots(folder: Folder) -> None:
    """Print each screenshot's id, whether it would leave, its first use and its boxes."""
    from workbench.actions.review.screenshot_files import id_of
    from workbench.actions.review.screenshot_review import boxes_of, screenshots

    with open_project(folder, write=False) as session:
        shots = screenshots(session)
    for shot in shots:
        approved = session.project.scrub.approves_picture(shot.sha256)
        state = ("approved      ", Tone.GOOD) if approved else ("stays behind  ", Tone.MUTED)
        boxes = (f"  {b.x},{b.y},{b.width},{b.height}" for b in boxes_of(session, shot.sha256))
        say(f"{id_of(shot)}  ", state, shot.first_use, *boxes)
    if not shots:
        aside("The evidence has no screenshots.")


@screenshots_app.command("show")
def show(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Outside the project and any pack.")],
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help=f"{_AS_LISTED} Default: all.")
    ] = None,
) -> None:
    """Write screenshots as they would leave, boxes painted in, for you to look at."""
    from workbench.actions.review.screenshot_files import find_screenshots, write_frames
    from workbench.actions.review.screenshot_review import screenshots

    with open_project(folder, write=False) as session, showing_progress() as progress:
        shots = find_screenshots(session, ids) if ids else screenshots(session)
        written, problems = write_frames(session, shots, out, progress)
    for path in written:
        say(str(path))
    warn(*problems)
    aside(
        f"Wrote {count(len(written), 'screenshot')}. Look at each, and name those that may leave "
        "to `workbench scrub screenshots approve`. Then delete the files: they are raw evidence."
    )


@screenshots_app.command("box")
def box(
    folder: Folder,
    screenshot: Annotated[str, typer.Argument(metavar="ID", help=_AS_LISTED)],
    areas: Annotated[
        list[str] | None,
        typer.Argument(metavar="[X,Y,WIDTH,HEIGHT]...", help="In pixels, from the top left."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Remove its other boxes.")] = False,
) -> None:
    """Paint boxes over parts of a screenshot. It must then be shown and approved again."""
    from workbench.actions.review.screenshot_files import find_screenshots
    from workbench.actions.review.screenshot_review import boxes_of, set_boxes
    from workbench.model.project.scrubbing import Box

    boxes = []
    for area in areas or ():
        if not (match := _BOX.fullmatch(area)):
            raise Refusal(f"A box is X,Y,WIDTH,HEIGHT in pixels, as in 0,90,640,40, not ‘{area}’.")
        x, y, width, height = map(int, match.groups())
        boxes.append(Box(x=x, y=y, width=width, height=height))
    with open_project(folder) as session:
        (shot,) = find_screenshots(session, [screenshot])
        kept = () if replace else boxes_of(session, shot.sha256)
        set_boxes(session, shot.sha256, [*kept, *boxes])
    say(f"Boxes on {screenshot}: {len(boxes_of(session, shot.sha256))}")


@screenshots_app.command("approve")
def approve(
    folder: Folder,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="As `scrub screenshots show` wrote.")
    ],
) -> None:
    """Let the screenshots leave that you have looked at in these files."""
    from workbench.actions.review.screenshot_files import approve_frames

    with open_project(folder) as session:
        approve_frames(session, files)
    say(f"Approved {count(len(files), 'screenshot')}")


@screenshots_app.command("withdraw")
def withdraw(
    folder: Folder, ids: Annotated[list[str], typer.Argument(metavar="ID...", help=_AS_LISTED)]
) -> None:
    """Keep approved screenshots behind after all."""
    from workbench.actions.review.screenshot_files import find_screenshots
    from workbench.actions.review.screenshot_review import revoke_pictures

    with open_project(folder) as session:
        revoke_pictures(session, [shot.sha256 for shot in find_screenshots(session, ids)])
    say(f"Withdrew the approval of {count(len(ids), 'screenshot')}")
