"""Commands for the measurement pilot: drawing, blinding, adjudicating and planning."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.console import say, warn
from workbench.cli.projects import Folder, open_project

app = typer.Typer(help="Sample, blind and plan a measurement pilot.", no_args_is_help=True)

Seed = Annotated[int, typer.Option(help="The same seed gives the same draw.")]
Lane = Annotated[str, typer.Option(help="The lane's name.")]
Out = Annotated[Path, typer.Option("--out", help="The folder to write to.")]
By = Annotated[str, typer.Option(help="Who answers for this. The consultant, if not given.")]


def _day(help: str) -> object:
    return typer.Option(formats=["%Y-%m-%d"], help=help)


def _written(paths: Sequence[Path]) -> None:
    for path in paths:
        say(f"Wrote {path}")
    warn("What was written is raw. Keep it inside the customer's boundary.")


@app.command()
def sample(
    folder: Folder,
    population: Annotated[Path, typer.Argument(help="item_id, and stratum, cluster and content.")],
    lane: Lane,
    size: Annotated[int, typer.Option(help="Items to draw, for both splits together.")],
    seed: Seed,
    oversample: Annotated[
        list[str] | None, typer.Option(help="A stratum and a factor, as in high_value=4.")
    ] = None,
    development: Annotated[float, typer.Option(help="The share kept for development.")] = 0.2,
) -> None:
    """Draw a stratified sample, with its weights and splits, and put it on record."""
    from workbench.methods.pilot.actions.sampling import SamplePlan, draw_sample, oversampling

    plan = SamplePlan(lane, size, seed, oversampling(oversample or ()), development)
    with open_project(folder) as session:
        for stratum in draw_sample(session, population, plan).strata:
            say(
                f"{stratum.name}: {stratum.test:,} for the test and {stratum.development:,} for "
                f"development, of {stratum.population:,}"
            )


@app.command()
def items(
    folder: Folder, out: Annotated[Path, typer.Option("--out", help="A new .xlsx file.")]
) -> None:
    """Write the drawn items, to be run through the system and imported with its answers."""
    from workbench.methods.pilot.actions.blinded_sheets import write_items

    with open_project(folder, write=False) as session:
        _written(write_items(session, out))


@app.command("rating-sheets")
def rating_sheets(
    folder: Folder,
    raters: Annotated[list[str], typer.Argument(metavar="RATER...")],
    out: Out,
    lane: Lane = "",
) -> None:
    """Write a blinded sheet for each rater."""
    from workbench.methods.pilot.actions.blinded_sheets import write_rating_sheets

    with open_project(folder, write=False) as session:
        _written(write_rating_sheets(session, raters, out, lane))


@app.command()
def assign(
    folder: Folder,
    reviewers: Annotated[list[str], typer.Argument(metavar="REVIEWER...")],
    seed: Seed,
) -> None:
    """Assign reviewers to the three arms at random."""
    from workbench.methods.pilot.actions.sampling import assign_reviewers

    with open_project(folder) as session:
        for reviewer, arm in assign_reviewers(session, reviewers, seed).arms.items():
            say(f"{reviewer}: {arm}")


@app.command("review-sheets")
def review_sheets(
    folder: Folder,
    lane: Lane,
    each: Annotated[int, typer.Option(help="Items for each reviewer.")],
    out: Out,
) -> None:
    """Write a sheet for each reviewer, with only what their arm may see."""
    from workbench.methods.pilot.actions.blinded_sheets import write_review_sheets

    with open_project(folder, write=False) as session:
        _written(write_review_sheets(session, lane, each, out))


@app.command("adjudicator-sheet")
def adjudicator_sheet(folder: Folder, adjudicator: str, out: Out) -> None:
    """Write the reviewed items for a final adjudicator, who is blind to the arms."""
    from workbench.methods.pilot.actions.blinded_sheets import write_adjudicator_sheet

    with open_project(folder, write=False) as session:
        _written(write_adjudicator_sheet(session, adjudicator, out))


@app.command("read-sheets")
def read_sheets(
    folder: Folder, sheets: Annotated[list[Path], typer.Argument(metavar="SHEET...")]
) -> None:
    """Read filled sheets back into the project."""
    from workbench.methods.pilot.actions import blinded_sheets

    with open_project(folder) as session:
        say(blinded_sheets.read_sheets(session, sheets).describe())


@app.command()
def adjudicate(
    folder: Folder,
    item: str,
    outcomes: Annotated[list[str], typer.Argument(help="Several make a response set.")],
    lane: Lane,
    reason: Annotated[str, typer.Option(help="Why.")],
    by: By = "",
) -> None:
    """Settle an item's reference."""
    from workbench.methods.pilot.actions import rulings

    with open_project(folder) as session:
        rulings.adjudicate(session, lane, [item], outcomes, by or session.user, reason)
    say(f"{item} is {' or '.join(outcomes)}")


@app.command()
def attach(
    folder: Folder,
    document: Path,
    registered: Annotated[datetime, _day("The document's date.")],
    opened: Annotated[datetime, _day("When the test set was first opened.")],
    by: By = "",
) -> None:
    """Attach a registration that was made before the test set was opened."""
    from workbench.methods.pilot.actions.rulings import attach_registration

    with open_project(folder) as session:
        attach_registration(session, document, registered.date(), opened.date(), by or session.user)
    say(f"Attached {document.name}")


@app.command()
def plan(folder: Folder) -> None:
    """Print the sample sizes that the keys under pilot.planning call for."""
    from workbench.methods.pilot.annex.human_loop import planning_fields
    from workbench.methods.pilot.settings import Pilot

    with open_project(folder, write=False) as session:
        settings = Pilot.of(session.project)
    for label, needed in planning_fields(settings.planning, settings.assumptions).rows:
        say(f"{label}: {needed}")
